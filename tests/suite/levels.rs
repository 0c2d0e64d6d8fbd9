use crate::common::*;

fn two_levels() -> (TestGame, [LevelId; 2]) {
    let game = ticking(|app| {
        app.add_plugins(LevelsPlugin).add_systems(Start, |mut levels: ResMut<Levels>| {
            for name in ["up", "down"] {
                levels.add(name, Grid::new(IVec2::splat(30), Terrain::floor("floor")).unwrap());
            }
        });
    });
    let ids: Vec<_> = game.resource::<Levels>().iter().map(|(id, _)| id).collect();
    (game, [ids[0], ids[1]])
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn occupancy_follows_spawns_moves_despawns_and_restores(is_crowded: bool, edits in vec((0..9, any::<Index>(), 0..2_usize, -3..20, -3..20), 80)) {
        let (mut game, levels) = two_levels();
        let mut cut = game.snapshot();
        for (edit, which, level, x, y) in edits {
            // The crowd shares its cells, at a corner of the index's blocks.
            let cell = if is_crowded { 31 + IVec2::new(x, y).rem_euclid(IVec2::splat(3)) } else { 2 * IVec2::new(x, y) };
            let position = levels[level].at(cell);
            let ids = game.all::<Id, With<Position>>();
            let entity = (!ids.is_empty()).then(|| game.resource::<Ids>().entity(*which.get(&ids)).unwrap());
            match (edit, entity) {
                (0 | 6..9, Some(entity)) => _ = game.app.world_mut().entity_mut(entity).insert(position),
                (1, Some(entity)) if x < 5 => _ = game.app.world_mut().despawn(entity),
                (1, Some(entity)) if x < 9 => _ = game.app.world_mut().entity_mut(entity).remove::<Position>(),
                (2, _) if x < 3 => _ = game.restore(&cut),
                (2, _) => cut = game.snapshot(),
                _ => _ = game.app.world_mut().spawn(position),
            }
            let everyone = game.all::<Id, With<Position>>().into_iter().zip(game.all::<Position, ()>());
            let is_near = |other: &Position| other.level == position.level && bevy_troupe::grid::in_range(other.cell - position.cell, 9);
            let near: Vec<_> = everyone.filter(|(_, other)| is_near(other)).collect();
            let occupancy = game.resource::<Occupancy>();
            let mut found: Vec<_> = occupancy.near(position, 9).map(|who| (who.id, position.level.at(who.cell))).collect();
            found.sort_by_key(|&(id, _)| id);
            prop_assert_eq!(&found, &near);
            let (mut sifted, is_odd) = (Vec::new(), |who: &bevy_troupe::levels::Occupant| u64::from(who.id) % 2 == 1);
            occupancy.sift_near(position, 9, is_odd, |who| sifted.push(who));
            prop_assert!(occupancy.near(position, 9).filter(is_odd).eq(sifted));
            let here = near.iter().filter(|(_, other)| *other == position).map(|&(id, _)| id);
            prop_assert!(occupancy.at(position).map(|who| who.id).eq(here));
        }
    }
}

#[test]
fn cells_are_remembered_as_they_were_seen() {
    let (mut game, [up, down]) = two_levels();
    let scout =
        game.app.world_mut().spawn((up.at(IVec2::ZERO), Explored::default(), Sight(2))).id();
    game.run_steps(1);
    let door = up.at(IVec2::X);
    game.app.world_mut().entity_mut(scout).insert(down.at(IVec2::ZERO));
    game.resource_mut::<Levels>().set(door, &Terrain::wall("door")).unwrap();
    game.run_steps(1);

    let (explored, in_view) = (game.single::<Explored, ()>(), game.single::<InView, ()>());
    let grid = &game.resource::<Levels>().get(up).unwrap().grid;
    assert_eq!(grid.palette()[usize::from(explored.remembered(door).unwrap().0)].name, "floor");
    assert_eq!((explored.count(up), explored.remembered(up.at(IVec2::splat(2)))), (8, None));
    assert!(!in_view.contains(door) && in_view.contains(down.at(IVec2::X)));
}

#[test]
fn what_is_in_view_is_rebuilt_after_a_restore() {
    let (mut game, [up, _]) = two_levels();
    game.app.world_mut().spawn((up.at(IVec2::ZERO), Explored::default()));
    game.run_steps(1);
    let (mut other, _) = two_levels();
    assert!(other.restore(&game.snapshot()).single::<InView, ()>().contains(up.at(IVec2::ONE)));
}

#[test]
fn thawing_a_level_wakes_only_those_that_it_froze() {
    let (mut game, [up, down]) = two_levels();
    game.app.world_mut().spawn((down.at(IVec2::ZERO), Turn::default()));
    game.app.world_mut().spawn((down.at(IVec2::ONE), Turn::default(), Frozen));
    for (active, frozen) in [(up, 2), (down, 1)] {
        game.resource_mut::<Levels>().freeze_all_but(active);
        game.run_steps(1);
        assert_eq!(game.all::<Frozen, ()>().len(), frozen);
    }
}
