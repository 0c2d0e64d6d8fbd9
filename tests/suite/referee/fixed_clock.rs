//! A tiny real-time game: a ball falls, bounces at random, and can be kicked.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;

use super::*;

actions!(Kick);

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Ball {
    height: f32,
    speed: f32,
}

#[derive(Message, Debug)]
struct Impulse(f32);

#[derive(Component, Serialize, Deserialize)]
struct Kicker;

fn ball_game() -> TestGame {
    fn fly(
        mut ball: Single<&mut Ball>,
        mut kicks: MessageReader<Impulse>,
        time: Res<Time>,
        dice: Res<Dice>,
    ) {
        ball.speed += kicks.read().map(|kick| kick.0).sum::<f32>() - 9.8 * time.delta_secs();
        ball.height += ball.speed * time.delta_secs();
        if ball.height < 0.0 {
            **ball = Ball { height: 0.0, speed: dice.stream("bounce").random_range(1.0..5.0) };
        }
    }
    fn kick_now_and_then(_: Think<Kicker>, progress: Res<Progress>) -> Decision<Kicker> {
        Decision { action: progress.steps.is_multiple_of(40).then(|| Kick.into()), memory: Kicker }
    }
    ticking(|app| {
        app.register_state::<Ball>("ball").add_channel::<Impulse>().add_systems(Step, fly);
        app.add_rule("kick", allow::<Kick>, |_: Act<Kick>, mut kicks: MessageWriter<Impulse>| {
            _ = kicks.write(Impulse(2.0))
        });
        app.add_brain("kicker", kick_now_and_then).add_systems(Start, |mut commands: Commands| {
            commands.spawn((Ball::default(), Seat(0)));
            commands.spawn(Kicker);
        });
    })
}

fn frame_of(game: &mut TestGame, length: Duration) {
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(length));
    game.frame();
}

#[test]
fn it_steps_at_its_own_rate_and_waits_for_nobody() {
    for rate in [30, 60, 144] {
        let mut game = ball_game();
        (0..rate).for_each(|_| {
            frame_of(&mut game, Duration::from_secs(1) / rate + Duration::from_nanos(1))
        });
        assert_eq!(
            (game.progress().steps, game.progress().actions),
            (60, 1),
            "{rate} frames a second"
        );
    }
}

proptest! {
    #![proptest_config(cases(10))]

    #[test]
    fn the_state_does_not_depend_on_the_frame_rate(stutter in vec(1..120_u64, 1..12)) {
        let (mut flat_out, mut stuttering) = (ball_game(), ball_game());
        flat_out.run_steps(300);
        stuttering.resource_mut::<Pace>().stop_at = Some(300);
        for millis in stutter.into_iter().cycle() {
            frame_of(&mut stuttering, Duration::from_millis(millis * 2));
            if stuttering.status() == Status::Stopped {
                break;
            }
        }
        prop_assert_eq!(flat_out.snapshot(), stuttering.snapshot());
    }
}

#[test]
fn actions_wait_for_a_step_and_all_land_in_it() {
    let mut game = ball_game();
    (0..3).for_each(|_| game.resource_mut::<Seats>().submit(Seat(0), Kick));
    frame_of(&mut game, Duration::from_millis(1));
    assert_eq!(game.progress().inputs, 0);
    game.run_steps(1);
    assert_eq!(game.progress().inputs, 3);
    assert!(game.single::<Ball, ()>().speed > 5.8);
}
