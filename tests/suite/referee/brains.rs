use super::*;

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tries(u32);

fn crowd(count: usize, app: &mut App) {
    app.add_systems(Start, move |mut commands: Commands| {
        commands.spawn_batch((0..count).map(|_| (Tries(0), Coins(0), Turn::default())));
    });
}

#[test]
fn a_brain_returns_an_action_and_its_new_memory() {
    fn count_up(think: Think<Tries>) -> Decision<Tries> {
        Decision {
            action: Some(Earn(think.memory.0 as i32).into()),
            memory: Tries(think.memory.0 + 1),
        }
    }
    let mut game = bank(|app| crowd(1, app.add_brain("tries", count_up)));
    (0..4).for_each(|_| game.act(Earn(0)).unwrap());
    assert_eq!(
        (game.single::<Tries, ()>(), game.single::<Coins, With<Tries>>()),
        (Tries(4), Coins(6))
    );
}

#[test]
fn a_refused_brain_is_asked_again_twice_and_then_waits() {
    fn stubborn(_: Think<Tries>) -> Decision<Tries> {
        Decision { action: Some(Earn(-1).into()), memory: Tries(9) }
    }
    let mut game = bank(|app| crowd(1, app.add_brain("tries", stubborn)));
    game.act(Earn(0)).unwrap();
    assert_eq!(game.take::<Refused>().len(), 3);
    assert_eq!(game.single::<Tries, ()>(), Tries(0), "a refusal changes nothing");
    assert_eq!(game.single::<Turn, With<Tries>>().wait(), Some(100));
}

#[test]
fn a_brain_that_is_asked_again_is_told_why() {
    fn learner(think: Think<Tries>) -> Decision<Tries> {
        let short = think.refused.and_then(Refusal::get).map(|&Short(short)| short);
        Decision { action: Some(Earn(short.unwrap_or(-7)).into()), memory: Tries(1) }
    }
    let mut game = bank(|app| crowd(1, app.add_brain("tries", learner)));
    game.act(Earn(0)).unwrap();
    assert_eq!((game.single::<Coins, With<Tries>>(), game.progress().steps), (Coins(7), 1));
}

#[test]
fn brains_that_are_due_together_see_one_world_and_are_resolved_by_id() {
    fn copy_total(_: Think<Tries>, purses: Query<&Coins>) -> Decision<Tries> {
        let total: i32 = purses.iter().map(|coins| coins.0).sum();
        Decision { action: Some(Earn(total + 1).into()), memory: Tries(0) }
    }
    let mut game = bank(|app| crowd(500, app.add_brain("tries", copy_total)));
    // Another archetype puts this actor last in every query.
    let first = game.all::<Id, With<Tries>>()[0];
    let entity = game.resource::<Ids>().entity(first).unwrap();
    game.app.world_mut().entity_mut(entity).insert(Name::new("moved"));

    game.watch::<Applied>().act(Earn(0)).unwrap();
    assert_eq!(game.all::<Coins, With<Tries>>(), vec![Coins(1); 500]);
    let actors: Vec<_> =
        game.take::<Applied>().iter().skip(1).filter_map(|applied| applied.actor).collect();
    assert_eq!(actors, game.all::<Id, With<Tries>>());
}

#[test]
fn many_brains_decide_on_several_threads() {
    #[derive(Resource, Default)]
    struct Threads(std::sync::Mutex<std::collections::HashSet<std::thread::ThreadId>>);
    fn slow(_: Think<Tries>, threads: Res<Threads>) -> Decision<Tries> {
        threads.0.lock().unwrap().insert(std::thread::current().id());
        std::thread::yield_now();
        Decision { action: None, memory: Tries(0) }
    }
    let mut game = bank(|app| crowd(2000, app.init_resource::<Threads>().add_brain("tries", slow)));
    let pool = bevy::tasks::ComputeTaskPool::get().thread_num();
    let is_parallel = (0..200).any(|_| {
        game.act(Earn(0)).unwrap();
        game.resource::<Threads>().0.lock().unwrap().len() > 1
    });
    assert_eq!(is_parallel, pool > 1);
}

#[test]
fn a_bot_takes_the_path_of_a_human_who_makes_the_same_moves() {
    fn bot(think: Think, purses: Query<&Coins>, mut may: May) -> Option<AnyAction> {
        may.ask(think.actor, Earn(-3))
            .ok()
            .or(Some(Earn(purses.get(think.actor).ok()?.0 + 1).into()))
    }
    let (mut by_bot, mut by_hand) = (bank(|app| _ = app.add_bot(bot)), bank(|_| {}));
    by_bot.resource_mut::<Seats>().set_bots(true);
    by_bot.run_steps(4);
    [1, 2, -3, 1].into_iter().for_each(|amount| by_hand.act(Earn(amount)).unwrap());
    assert_eq!(by_bot.snapshot(), by_hand.snapshot());
}

#[test]
fn handing_the_seats_to_a_bot_that_is_not_there_is_an_error() {
    let mut game = bank(|_| {});
    game.resource_mut::<Seats>().set_bots(true);
    assert!(text_of(&game.try_frame()).contains("add_bot"));
    assert_eq!((game.status(), game.progress().steps), (Status::Waiting, 0));
}
