use std::time::Duration;

use super::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Worker;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Toil(u32);

fn workshop(speeds: Vec<u32>) -> TestGame {
    bank(move |app| {
        let speeds = speeds.clone();
        app.add_brain("worker", |_: Think<Worker>| Decision {
            action: Some(Earn(1).into()),
            memory: Worker,
        })
        .add_rule("toil", allow::<Toil>, |act: Act<Toil>| act.set_cost(act.0))
        .add_systems(Start, move |mut commands: Commands| {
            commands.spawn_batch(
                speeds.clone().into_iter().map(|speed| (Worker, Coins(0), Turn::new(speed))),
            );
        });
    })
}

fn work(game: &mut TestGame) -> Vec<i32> {
    game.all::<Coins, With<Worker>>().iter().map(|coins| coins.0).collect()
}

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn actors_act_in_exact_proportion_to_their_speed(speeds in vec(0..400_u32, 1..5)) {
        let mut game = workshop(speeds.clone());
        game.act(Toil(10_000)).unwrap();
        prop_assert_eq!(work(&mut game), speeds.iter().map(|&speed| speed as i32).collect::<Vec<_>>());
    }
}

#[test]
fn a_free_action_lets_no_time_pass() {
    let mut game = workshop(vec![100]);
    (0..3).for_each(|_| game.act(Toil(0)).unwrap());
    assert_eq!((game.progress().ticks, work(&mut game)), (0, vec![1]));
}

#[test]
fn everybody_acts_within_one_frame_and_then_the_game_waits() {
    let mut game = workshop((41..100).collect());
    assert_eq!((game.frame().status(), game.progress().steps), (Status::Waiting, 0));
    game.resource_mut::<Seats>().submit(Seat(0), Toil(100));
    assert_eq!((game.frame().status(), work(&mut game)), (Status::Waiting, vec![1; 59]));
}

#[test]
fn steps_stop_when_the_budget_is_spent_and_while_output_holds_them() {
    let mut game = workshop(vec![100]);
    game.resource_mut::<Pace>().budget = Duration::ZERO;
    game.resource_mut::<Seats>().submit(Seat(0), Toil(1000));
    assert_eq!((game.frame().frame().progress().steps, game.status()), (2, Status::Running));
    game.resource_mut::<Pace>().hold();
    assert_eq!(game.frame().progress().steps, 2);
    assert_eq!(game.frame().progress().steps, 3);
}

#[test]
fn time_is_game_time_inside_a_step_and_frame_time_outside() {
    let clock = |time: Res<Time>, mut trace: ResMut<Trace>| {
        trace.0.push(format!("{}+{}", time.elapsed().as_millis(), time.delta().as_millis()));
    };
    let mut game = bank(move |app| {
        app.add_rule("toil", allow::<Toil>, |act: Act<Toil>| act.set_cost(act.0))
            .add_systems(Step, clock);
    });
    [250, 50, 1].into_iter().for_each(|cost| game.act(Toil(cost)).unwrap());
    assert_eq!(traced(&mut game), "0+0 2500+2500 3000+500");
    assert_eq!(game.resource::<Time>().delta(), Duration::from_secs(1) / 60);
}

#[test]
fn brains_wait_for_every_seat_that_is_due() {
    let mut game = workshop(vec![100]);
    game.app.world_mut().spawn((Seat(1), Turn::default(), Coins(0)));
    game.resource_mut::<Seats>().submit(Seat(1), Earn(5));
    game.resource_mut::<Seats>().submit(Seat(1), Earn(5));
    assert_eq!(game.settle().all::<Coins, With<Seat>>(), [Coins(0), Coins(5)]);
    assert_eq!(work(&mut game), [0]);
    game.act(Earn(1)).unwrap();
    assert_eq!(
        (game.all::<Coins, With<Seat>>(), work(&mut game)),
        (vec![Coins(1), Coins(10)], vec![1])
    );
}

#[test]
fn a_seat_with_no_turn_acts_at_any_time() {
    let mut game = game(|app| {
        app.register_state::<Coins>("coins").add_rule("earn", can_earn, earn);
        app.add_systems(Start, |mut commands: Commands| _ = commands.spawn((Seat(0), Coins(0))));
    });
    (0..3).for_each(|_| game.act(Earn(2)).unwrap());
    assert_eq!((coins(&mut game), game.progress().steps, game.status()), (6, 3, Status::Waiting));
}
