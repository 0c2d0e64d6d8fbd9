//! What the tests share.

pub use bevy::prelude::*;
pub use bevy_troupe::{
    modules::{Finding, ModuleContents},
    prelude::*,
    testing::TestGame,
};
use proptest::test_runner::{Config, RngSeed};
pub use proptest::{
    collection::vec,
    prelude::{Strategy, any},
    prop_assert, prop_assert_eq, proptest,
    sample::Index,
};
pub use serde::{Deserialize, Serialize};

/// A property test that tries the same cases in every run.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Systems note here that they ran. It is no game state.
#[derive(Resource, Default)]
pub struct Trace(pub Vec<String>);

pub fn note(word: &'static str) -> impl Fn(ResMut<Trace>) + Clone {
    move |mut trace| trace.0.push(word.to_owned())
}

/// The notes since the last call, with spaces between them.
pub fn traced(game: &mut TestGame) -> String {
    std::mem::take(&mut game.resource_mut::<Trace>().0).join(" ")
}

/// A game with a [`Trace`].
pub fn game(build: impl Fn(&mut App) + Send + Sync + 'static) -> TestGame {
    TestGame::new(1, move |app: &mut App| build(app.init_resource::<Trace>()))
}

/// A game on the fixed clock, where steps need no actor.
pub fn ticking(build: impl Fn(&mut App) + Send + Sync + 'static) -> TestGame {
    game(move |app| build(app.insert_resource(Clock::hz(60))))
}

/// The text of everything that the checks find, errors and warnings.
pub fn findings_of<M>(plugins: impl ModuleContents<M>) -> String {
    text_of(&TestGame::try_new(1, plugins).map_or_else(|errors| errors, |game| game.findings()))
}

pub fn text_of(findings: &[Finding]) -> String {
    findings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// An app with no Troupe plugin yet.
pub fn plain_app() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins).init_resource::<Trace>();
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
        std::time::Duration::from_secs(1) / 64,
    ));
    app
}

/// Finishes the plugins and runs the first frame.
pub fn start(app: &mut App) {
    app.finish();
    app.cleanup();
    app.update();
}
