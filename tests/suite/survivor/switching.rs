//! What each of the five concerns does when it is off, in every combination.

use bevy_troupe::modules::ModuleState::{Off, On};

use super::*;

const FIVE: [&str; 5] = ["player", "actors", "map_view", "messages", "stats"];

fn combinations() -> impl Iterator<Item = [bool; 5]> {
    (0..32).map(|bits| std::array::from_fn(|index| bits >> index & 1 == 1))
}

/// Taps keys until 200 more steps have run, and says whether they did. The hero walks to and fro
/// through the door of home, and bumps into things on the way.
fn play_by_keys(game: &mut TestGame) -> bool {
    let last = game.progress().steps + 200;
    // Where keys do nothing, a few show it.
    let most = if game.resource::<Modules>().state("player") == Some(On) { 1000 } else { 10 };
    let mut keys = "kkkkkjjjjjjjjjkkkkkkkkhhllc.".chars().cycle().take(most);
    keys.any(|key| {
        let left = last - game.progress().steps;
        game.type_text(&key.to_string()).run_steps(left) == Status::Stopped
    })
}

fn explored(game: &mut TestGame) -> Vec<IVec2> {
    let (explored, level) = (game.single::<Explored, ()>(), hero(game).level);
    let cells = game.resource::<Levels>().get(level).unwrap().grid.cells();
    cells.filter(|&cell| explored.remembered(level.at(cell)).is_some()).collect()
}

fn assert_shown(game: &TestGame, [_, _, map_view, messages, stats]: [bool; 5]) {
    let screen = game.resource::<Screen>();
    assert_eq!(
        (screen.area("messages").is_some(), screen.area("stats").is_some()),
        (messages, stats)
    );
    let room = Vec2::new(if stats { 1040.0 } else { 1280.0 }, if messages { 588.0 } else { 720.0 });
    assert_eq!(screen.room(), Rect::from_corners(Vec2::ZERO, room));
    let view = game.app.world().get_resource::<MapView>();
    assert_eq!(view.is_some_and(|view| view.tiles().any(|(_, tile)| tile.glyph == '@')), map_view);
    assert_eq!(view.is_some_and(|view| view.screen_to_position(room - 1.0).is_some()), map_view);
}

/// Plays with these concerns on, by keys or else by the bot, and asserts the table.
fn play(game: &mut TestGame, on @ [player, actors, ..]: [bool; 5], hand_to_bot: fn(&mut TestGame)) {
    // Few and large cells are quick to compose.
    if let Some(mut style) = game.app.world_mut().get_resource_mut::<MapStyle>() {
        style.cell_size = 96.0;
    }
    let (start, crowd, lines) = (
        game.snapshot(),
        game.all::<Id, With<Mind>>().into_iter().zip(others(game)).collect::<Vec<_>>(),
        log(game),
    );
    assert_eq!(play_by_keys(game), player, "{on:?}");
    if !player {
        assert_eq!((game.status(), game.snapshot()), (Status::Waiting, start), "keys do nothing");
        hand_to_bot(game);
        assert_eq!(game.run_steps(200), Status::Stopped);
    }
    assert!(game.progress().steps == 200 && game.progress().inputs > 20, "the hero plays on");
    let now = game.all::<Id, With<Mind>>().into_iter().zip(others(game));
    // The hero may have changed places with one or two.
    let moved = now.filter(|actor| !crowd.contains(actor)).count();
    assert!(if actors { moved > 15 } else { moved <= 2 }, "{moved} moved with {on:?}");
    assert_ne!(log(game), lines, "lines are logged whatever shows them");
    assert_shown(game, on);
}

#[test]
fn every_combination_does_what_the_table_says_and_can_be_undone() {
    for on in combinations() {
        let mut game = town(3, TroupePlugins);
        FIVE.iter()
            .zip(on)
            .for_each(|(name, is_on)| _ = game.switch(name, if is_on { On } else { Off }));
        // The hero starts out knowing the neighbourhood, and would find nothing new in it.
        let world = game.app.world_mut();
        *world.query::<&mut Explored>().single_mut(world).unwrap() = default();
        play(&mut game, on, |game| _ = game.switch("autopilot", On));

        let (lines, found) = (log(&game), explored(&mut game));
        FIVE.iter().for_each(|name| _ = game.switch(name, On));
        assert_shown(&game, [true; 5]);
        assert_eq!(log(&game), lines);
        game.resource_mut::<MapStyle>().cell_size = 8.0;
        let shown: Vec<_> =
            game.still_frame().resource::<MapView>().tiles().map(|(cell, _)| cell).collect();
        assert!(
            found.len() > 100 && shown == found,
            "cells explored meanwhile are there with {on:?}"
        );

        let crowd = others(&mut game);
        assert!(play_by_keys(&mut game) && others(&mut game) != crowd);
    }
}

#[test]
fn any_of_them_can_be_left_out_of_the_app_and_the_game_is_as_if_they_were_off() {
    for on @ [player, actors, map_view, messages, stats] in combinations() {
        let mut plugins = TroupePlugins.build();
        plugins = if player { plugins } else { plugins.disable::<PlayerPlugin>() };
        plugins = if actors { plugins } else { plugins.disable::<ActorsPlugin>() };
        plugins = if map_view { plugins } else { plugins.disable::<MapViewPlugin>() };
        plugins = if messages { plugins } else { plugins.disable::<MessagesPlugin>() };
        plugins = if stats { plugins } else { plugins.disable::<StatsPlugin>() };
        let (mut left_out, mut off) = (town(3, plugins), town(3, TroupePlugins));
        FIVE.iter()
            .zip(on)
            .filter(|(_, is_on)| !is_on)
            .for_each(|(name, _)| _ = off.switch(name, Off));
        for game in [&mut left_out, &mut off] {
            play(game, on, |game| game.resource_mut::<Seats>().set_bots(true));
        }
        assert_eq!(left_out.snapshot(), off.snapshot(), "{on:?}");
    }
}
