//! The state that each creature has, and how creatures and items come to be.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    eyes::sight_of,
    models::{Creature, Models},
    needs::Needs,
    pack::{Item, Pack},
};

pub const SURVIVOR: &str = "survivor";

pub fn plugin(app: &mut App) {
    app.register_state::<Kind>("kind")
        .register_state::<Health>("health")
        .register_state::<Needs>("needs")
        .register_state::<Item>("item")
        .register_state::<Pack>("pack");
}

/// A creature's name among the models.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kind(pub Symbol);

impl Kind {
    pub fn of(self, models: &Models) -> &Creature {
        &models.creatures[&self.0]
    }

    pub fn is_hero(self) -> bool {
        &*self.0 == SURVIVOR
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health(pub u32);

#[derive(SystemParam)]
pub struct Spawner<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub models: Res<'w, Models>,
    pub ids: ResMut<'w, Ids>,
    pub progress: Res<'w, Progress>,
}

impl Spawner<'_, '_> {
    pub fn item(&mut self, kind: Symbol) -> Item {
        Item {
            kind,
            serial: self.ids.reserve(),
            charges: self.models.items[&kind].charges,
            is_in_use: false,
        }
    }

    pub fn lay_down(&mut self, kind: Symbol, at: Position) {
        let item = self.item(kind);
        self.commands.spawn((item, at));
    }

    pub fn creature(
        &mut self,
        kind: Symbol,
        at: Position,
        dice: &mut Stream,
    ) -> EntityCommands<'_> {
        let (kind, now, mut pack) = (Kind(kind), self.progress.ticks, Pack::default());
        for item in kind.of(&self.models).carries.clone().into_iter().take(Pack::SLOTS) {
            pack.stow(self.item(item), &self.models);
        }
        let (creature, sight) =
            (kind.of(&self.models), sight_of(&self.models, kind, Some(&pack), at, now));
        let turn = Turn::new(creature.speed.into());
        let body = (
            kind,
            at,
            Solid,
            sight,
            Health(creature.health.into()),
            Faction(creature.faction),
            Hearing::default(),
        );
        if kind.is_hero() {
            return self.commands.spawn((
                body,
                turn,
                Seat(0),
                Explored::default(),
                pack,
                Needs::of_hero(),
            ));
        }
        // A tick behind the hero, so that they decide after seeing the hero's move. Half of the
        // slow ones start a turn later, so that all rounds take about as long.
        let is_late = creature.speed < 100 && dice.random();
        let body = (body, turn.after(if is_late { 101 } else { 1 }), Mind(creature.mind));
        match creature.alive {
            true => self.commands.spawn((body, pack, Needs::random(now, dice))),
            false => self.commands.spawn(body),
        }
    }
}
