mod determinism;
mod fighting;
mod living;
mod minds;
mod models;
mod prompts;
mod scenery;
mod screens;
mod soak;
mod switching;

use crate::{
    common::*,
    example::game::{
        Setup, SurvivorPlugin,
        creatures::{Health, Kind},
        pack::Pack,
        walking::{Wait, Walk},
    },
};

const EAST: Direction = Direction::East;

pub fn survivor(setup: Setup) -> SurvivorPlugin {
    SurvivorPlugin { setup, ..SurvivorPlugin::read(None).unwrap() }
}

pub fn on_map(text: &str) -> TestGame {
    on_map_with(SurvivorPlugin::read(None).unwrap(), text)
}

fn on_map_with(mut game: SurvivorPlugin, text: &str) -> TestGame {
    game.setup.map = Some(MapFile::parse(text, &game.models.legend()).unwrap());
    TestGame::new(1, (TroupePlugins, game))
}

pub fn without_actors(text: &str) -> TestGame {
    let mut game = on_map(text);
    game.switch("actors", ModuleState::Off);
    game
}

/// A small town in which the hero cannot die.
pub fn town<M>(seed: u64, plugins: impl ModuleContents<M>) -> TestGame {
    let endless = |app: &mut App| app.world_mut().resource_mut::<NextGame>().endless = true;
    TestGame::new(
        seed,
        (plugins, survivor(Setup { size: 40, actors: Some(30), map: None }), endless),
    )
}

pub fn hero(game: &mut TestGame) -> Position {
    game.single::<Position, With<Seat>>()
}

pub fn others(game: &mut TestGame) -> Vec<Position> {
    game.all::<Position, With<Mind>>()
}

pub fn log(game: &TestGame) -> Vec<String> {
    game.resource::<MessageLog>().lines().map(ToString::to_string).collect()
}

pub fn wait(game: &mut TestGame, turns: usize) {
    (0..turns).for_each(|_| game.act(Wait).unwrap());
}

fn has_logged(game: &TestGame, words: &str) -> bool {
    log(game).iter().any(|line| line.contains(words))
}

/// The name of the terrain in the town's first row.
fn terrain(game: &TestGame, x: i32) -> String {
    game.resource::<Levels>()
        .terrain(LevelId::default().at(IVec2::new(x, 0)))
        .unwrap()
        .name
        .to_string()
}

fn pack(game: &mut TestGame) -> Vec<&'static str> {
    game.single::<Pack, With<Seat>>().iter().map(|item| item.kind.as_str()).collect()
}

fn kinds(game: &mut TestGame) -> Vec<&'static str> {
    game.all::<Kind, With<Mind>>().iter().map(|kind| kind.0.as_str()).collect()
}

fn health(game: &mut TestGame) -> u32 {
    game.single::<Health, With<Seat>>().0
}

fn change_hero<C: Component<Mutability = bevy::ecs::component::Mutable>>(
    game: &mut TestGame,
    change: impl FnOnce(&mut C),
) {
    let world = game.app.world_mut();
    change(&mut world.query_filtered::<&mut C, With<Seat>>().single_mut(world).unwrap());
}

fn refusal(game: &mut TestGame, action: impl Into<AnyAction>) -> String {
    game.act(action).unwrap_err().to_string()
}

/// The rules that an action has set off, indented by depth.
fn chain(game: &mut TestGame, action: impl Into<AnyAction>) -> Vec<String> {
    game.watch::<Applied>().take::<Applied>();
    game.act(action).unwrap();
    game.take::<Applied>().iter().map(|applied| ">".repeat(applied.depth) + applied.rule).collect()
}
