//! The game: its options, its pilots and its modules.

pub mod bot;
pub mod duel;
pub mod hud;
pub mod rival;
pub mod star;
pub mod umpire;

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use crate::space::{
    Side, SpacePlugin, VIEW, pilot,
    screens::Title,
    tuning::{Amount, ShipTuning},
};

pub const SHIP: &str = include_str!("../../assets/spacewar/ship.ron");
pub const RULES: &str = include_str!("../../assets/spacewar/rules.ron");
pub const SIDES: [Side; 2] = [Side(0), Side(1)];

pub fn name_of(side: Side) -> &'static str {
    ["Wedge", "Needle"][usize::from(side.0 % 2)]
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    Human,
    Bot,
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    pub players: (Player, Player),
}

impl Default for Setup {
    fn default() -> Self {
        Self { players: (Player::Human, Player::Bot) }
    }
}

/// The figures of `rules.ron`.
#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub star_radius: Amount,
    pub gravity: Amount,
    pub start_distance: Amount,
    pub start_speed: Amount,
    pub risk_per_jump: Amount,
    pub rounds_to_win: std::num::NonZeroU32,
    pub longest_round: Amount,
    pub round_delay: Amount,
}

pub struct SpacewarPlugin {
    pub setup: Setup,
    pub ships: ShipTuning,
    pub tuning: Tuning,
    pub is_demo: bool,
}

impl Plugin for SpacewarPlugin {
    fn build(&self, app: &mut App) {
        use KeyCode::*;
        let title = Title {
            name: "SPACEWAR",
            prompt: "Press Enter to play\n1: against the bot    2: two players",
        };
        let module = |name, about| Module::new(name).about(about);
        app.add_bindings(pilot::bindings(SIDES[0], &[[KeyA, KeyD, KeyW, Space, KeyS]]))
            .add_bindings(pilot::bindings(
                SIDES[1],
                &[[ArrowLeft, ArrowRight, ArrowUp, Period, ArrowDown]],
            ))
            .add_plugins(SpacePlugin { ships: self.ships.clone(), title, is_demo: self.is_demo })
            .insert_resource(Field::wrapping(VIEW))
            .add_setup("setup", self.setup)
            .add_setup("tuning", self.tuning.clone())
            .add_systems(Start, hire_pilots)
            .add_plugins((umpire::plugin, bot::plugin, rival::plugin, hud::plugin))
            .add_module(
                module("star", "The star pulls ships, and burns what it touches"),
                star::plugin,
            )
            .add_module(module("duel", "Ships ram, torpedoes meet, and jumps fail"), duel::plugin);
    }
}

fn hire_pilots(setup: Res<Setup>, demo: Res<Demo>, mut commands: Commands) {
    for (side, player) in SIDES.into_iter().zip(<[_; 2]>::from(setup.players)) {
        pilot::hire(&mut commands, side, player == Player::Human && !demo.0);
    }
}
