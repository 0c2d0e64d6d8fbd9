use crate::{
    common::*,
    example::game::{
        creatures::Health,
        walking::{Wait, Walk},
    },
    survivor::*,
};

#[test]
fn a_chaser_goes_round_an_obstacle_and_strikes() {
    let mut game = on_map("..=..\n@.=.z\n..=..\n.....");
    wait(&mut game, 12);
    assert!(others(&mut game)[0].is_next_to(hero(&mut game)));
    assert!(game.single::<Health, With<Seat>>().0 < 30);
}

#[test]
fn a_chaser_goes_to_where_it_last_saw_its_prey() {
    let mut game = on_map("z......@\n#######.\n#######.\n#######.\n#######.\n#######.");
    game.type_text(".jjjjj").settle();
    assert!(!game.single::<InView, ()>().contains(others(&mut game)[0]));
    assert_eq!(game.single::<Memory, ()>().goal.map(|goal| goal.cell), Some(IVec2::new(7, 0)));
    wait(&mut game, 8);
    assert!(others(&mut game)[0].is_next_to(hero(&mut game)));
}

#[test]
fn what_cannot_be_seen_is_not_chased() {
    let mut game = on_map("@#z..");
    wait(&mut game, 10);
    assert_eq!(game.single::<Memory, ()>().goal, None);
}

#[test]
fn an_actor_is_chased_for_the_faction_that_it_has_now() {
    let is_hurt_after = |change: fn(&mut EntityWorldMut)| {
        let mut game = on_map("@z");
        let id = game.single::<Id, With<Seat>>();
        let hero = game.resource::<Ids>().entity(id).unwrap();
        change(&mut game.app.world_mut().entity_mut(hero));
        wait(&mut game, 8);
        game.single::<Health, With<Seat>>().0 < 30
    };
    assert!(is_hurt_after(|hero| _ = hero.insert(Faction::new("raiders"))));
    assert!(!is_hurt_after(|hero| _ = hero.insert(Faction::new("dead"))));
    assert!(!is_hurt_after(|hero| _ = hero.remove::<Faction>()));
}

#[test]
fn among_a_hundred_factions_each_sees_just_the_enemies_that_it_has_now() {
    const COUNT: usize = 100;
    let side = |number: usize| Faction::new(number.to_string().as_str());
    let (sender, seen) = std::sync::mpsc::channel();
    let mut game = TestGame::new(1, move |app: &mut App| {
        let start = move |mut levels: ResMut<Levels>, mut commands: Commands| {
            let level =
                levels.add("Hall", Grid::new(IVec2::splat(10), Terrain::floor("floor")).unwrap());
            for number in 0..COUNT {
                let at = level.at(IVec2::new(number as i32 % 10, number as i32 / 10));
                commands.spawn((Mind::new("watcher"), side(number), Sight(20), at));
            }
        };
        let sender = sender.clone();
        let watch = move |situation: &mut Situation| {
            let number = |cell: IVec2| (cell.y * 10 + cell.x) as usize;
            for enemy in situation.enemies() {
                sender.send([number(situation.position.cell), number(enemy.cell)]).unwrap();
            }
            None
        };
        app.add_plugins(ActorsPlugin)
            .add_mind("watcher", Behaviours::walking_with(Walk).then_named("watch", watch))
            .add_systems(Start, start);
    });
    for [a, b] in [[0, 1], [2, 66], [63, 99]] {
        game.resource_mut::<Feuds>().set(side(a), side(b), true);
        game.run_steps(1);
        let mut pairs: Vec<_> = seen.try_iter().collect();
        pairs.sort();
        assert_eq!(pairs, [[a, b], [b, a]]);
        game.resource_mut::<Feuds>().set(side(a), side(b), false);
    }
}

#[test]
fn a_civilian_flees_and_fights_only_when_cornered() {
    let mut game = on_map("@#s.c...");
    wait(&mut game, 3);
    assert_eq!(others(&mut game)[0].cell.x, 7);
    assert_eq!(game.all::<Health, With<Mind>>(), [Health(14), Health(7)]);
    while game.all::<Health, With<Mind>>()[1] == Health(7) {
        assert!(game.act(Wait).is_ok() && game.progress().inputs < 60);
    }
    assert_eq!(others(&mut game)[0].cell.x, 7);
}

#[test]
fn a_wanderer_gets_about_and_is_never_refused() {
    let mut game = on_map("@#....\n##.c..\n##....");
    let cells: std::collections::HashSet<_> =
        (0..40).map(|_| game.act(Wait).map(|()| others(&mut game)[0]).unwrap()).collect();
    assert!(cells.len() > 5 && game.take::<Refused>().is_empty());
}

#[test]
fn a_plain_function_is_a_behaviour_and_the_first_that_acts_wins() {
    fn go_east(situation: &mut Situation) -> Option<AnyAction> {
        situation.step(Direction::East)
    }
    fn go_south(situation: &mut Situation) -> Option<AnyAction> {
        situation.step(Direction::South)
    }
    let mut game = on_map("@#c..\n##...");
    game.app.add_mind(
        "civilian",
        Behaviours::walking_with(Walk).moving(Movement::Straight).then(go_east).then(go_south),
    );
    wait(&mut game, 6);
    assert_eq!(others(&mut game)[0].cell, IVec2::new(4, 1));
}

#[test]
fn an_actor_whose_step_is_refused_takes_another_in_the_same_turn() {
    let only_south = |act: Act<Walk>| match act.0 {
        Direction::South => Ok(()),
        _ => Err(Refusal::new("It is steep.")),
    };
    let mut game = TestGame::new(1, move |app: &mut App| {
        let start = |mut levels: ResMut<Levels>, mut commands: Commands| {
            let level =
                levels.add("Slope", Grid::new(IVec2::splat(9), Terrain::floor("floor")).unwrap());
            commands.spawn((Mind::new("goat"), level.at(IVec2::ONE)));
        };
        let walk = |act: Act<Walk>, places: Places, mut commands: Commands| -> Result {
            commands.entity(act.actor()?).insert(places.of(act.actor()?)?.step(act.0));
            Ok(())
        };
        app.add_plugins(ActorsPlugin)
            .add_rule("walk", only_south, walk)
            .add_mind("goat", Behaviours::walking_with(Walk).then(Wander { rest_percent: 0 }))
            .add_systems(Start, start);
    });
    game.run_steps(6);
    assert_eq!(game.single::<Position, ()>().cell, IVec2::new(1, 7));
}
