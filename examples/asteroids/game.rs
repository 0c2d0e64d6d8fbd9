//! The game: its first objects, and its modules.

pub mod bot;
pub mod fate;
pub mod high_score;
pub mod hud;
pub mod rocks;
pub mod saucer;
pub mod tuning;
pub mod waves;

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use crate::space::{
    Side, SpacePlugin, VIEW, pilot,
    respawn::{Berth, ShipMaker},
    score::ScoreKeeper,
    screens::Title,
    tuning::ShipTuning,
};
pub use tuning::{Setup, Tuning};

pub const SHIP: &str = include_str!("../../assets/asteroids/ship.ron");
pub const RULES: &str = include_str!("../../assets/asteroids/rules.ron");
pub const PLAYER: Side = Side(0);

/// The usual density is that of the fullest wave.
const ROCKS_IN_VIEW: f32 = 11.0;

pub struct AsteroidsPlugin {
    pub setup: Setup,
    pub ships: ShipTuning,
    pub tuning: Tuning,
    pub is_demo: bool,
}

impl Plugin for AsteroidsPlugin {
    fn build(&self, app: &mut App) {
        use KeyCode::*;
        let title = Title { name: "ASTEROIDS", prompt: "Press Enter to play" };
        let keys =
            [[ArrowLeft, ArrowRight, ArrowUp, Space, ArrowDown], [KeyA, KeyD, KeyW, KeyF, KeyS]];
        let module = |name, about| Module::new(name).about(about);
        app.add_bindings(pilot::bindings(PLAYER, &keys))
            .add_plugins(SpacePlugin { ships: self.ships.clone(), title, is_demo: self.is_demo })
            .add_setup("setup", self.setup)
            .add_setup("tuning", self.tuning.clone())
            .add_systems(Start, begin)
            .add_plugins((fate::plugin, bot::plugin, hud::plugin))
            .add_module(module("rocks", "Rocks hit, split and are drawn"), rocks::plugin)
            .add_module(
                module("waves", "More rocks once all are gone").needs("rocks"),
                waves::plugin,
            )
            .add_module(module("saucer", "Saucers come, shoot and are hit"), saucer::plugin);
    }
}

impl Setup {
    /// A whole number of views, so that the stars go on across its edges.
    pub fn field_size(self) -> Vec2 {
        let views = (self.rocks.unwrap_or(0) as f32 / ROCKS_IN_VIEW).max(1.0);
        let across = views.sqrt().round();
        VIEW * Vec2::new(across, (views / across).round())
    }
}

fn begin(
    setup: Res<Setup>,
    demo: Res<Demo>,
    tuning: Res<ShipTuning>,
    mut commands: Commands,
    mut mix: Transact<(Adds<ShipMaker>, Adds<ScoreKeeper>)>,
) {
    let berth = Berth(Body { angle: -FRAC_PI_2, ..Body::new(setup.field_size() / 2.0, 0.0) });
    commands.insert_resource(Field::wrapping(setup.field_size()));
    pilot::hire(&mut commands, PLAYER, !demo.0);
    mix.add(ShipMaker::new(PLAYER, berth, 0.0, &tuning))
        .add((ScoreKeeper { points: 0, ships: tuning.ships.get().into() }, PLAYER));
}
