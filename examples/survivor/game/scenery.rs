//! Terrain with its model, for the rules that look at it and those that change it.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;

use super::{
    creatures::Kind,
    models::{Ground, Models, is_open},
    news::{News, What},
    pack::Pack,
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SceneryRefusal {
    #[error("There is nothing to {0}.")]
    NothingTo(&'static str),
    #[error("That takes hands.")]
    NoHands,
}

/// Whether a creature could stand there, with no door to open first.
pub fn check_open(places: &Places, at: Position) -> Result<(), Blocked> {
    match places.terrain(at) {
        Some(terrain) if !is_open(terrain) => Err(Blocked::Terrain(terrain.name.clone())),
        _ => places.check_free(at),
    }
}

#[derive(SystemParam)]
pub struct Scenery<'w, 's> {
    pub places: Places<'w, 's>,
    pub models: Peek<'w, Models>,
    hands: Query<'w, 's, (), With<Pack>>,
}

impl Scenery<'_, '_> {
    pub fn at(&self, position: Position) -> Option<&Ground> {
        self.models.ground(self.places.terrain(position)?)
    }

    pub fn has_hands(&self, actor: Entity) -> Result<(), SceneryRefusal> {
        self.hands.contains(actor).then_some(()).ok_or(SceneryRefusal::NoHands)
    }

    /// Checks that something beside the actor `suits` a verb, with nobody on it.
    pub fn allows(
        &self,
        actor: Entity,
        way: Direction,
        verb: &'static str,
        suits: fn(&Ground) -> bool,
    ) -> Result<(), Refusal> {
        let at = self.places.of(actor)?.step(way);
        self.at(at).filter(|ground| suits(ground)).ok_or(SceneryRefusal::NothingTo(verb))?;
        self.places.solid_at(at).map_or(Ok(()), |other| Err(Blocked::Occupied(other).into()))
    }
}

#[derive(SystemParam)]
pub struct Works<'w, 's> {
    pub models: Res<'w, Models>,
    pub levels: ResMut<'w, Levels>,
    actors: Query<'w, 's, (&'static Position, &'static Kind)>,
    news: MessageWriter<'w, News>,
}

/// What an actor works on.
pub struct Site {
    pub by: Kind,
    pub at: Position,
    pub name: Symbol,
    pub ground: Ground,
}

impl Works<'_, '_> {
    pub fn site(&self, actor: Entity, way: Direction) -> Result<Site> {
        let (position, &by) = self.actors.get(actor)?;
        let at = position.step(way);
        let name = Symbol::from(&*self.levels.terrain(at).ok_or(Blocked::Edge)?.name);
        Ok(Site { by, at, name, ground: self.models.terrain[&name].clone() })
    }

    pub fn change(&mut self, at: Position, into: impl Into<Option<Symbol>>) -> Result {
        Ok(into.into().map_or(Ok(()), |name| self.levels.set(at, &self.models.lay(&name)))?)
    }

    pub fn tell(&mut self, site: &Site, what: What) {
        self.news.write(News::at(site.at, what));
    }
}
