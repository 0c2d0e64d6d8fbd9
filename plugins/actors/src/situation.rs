//! What a behaviour knows. How it moves is in `steps`.

use std::cell::{Cell, OnceCell};

use bevy::{ecs::system::SystemParam, prelude::*};
use troupe_grid::{Grid, Pathfinder, line_of_sight};
use troupe_levels::{Explored, Occupant, Places, Position, Sight};
use troupe_referee::{AnyAction, May, Progress, Stream, Symbol, Think};

use crate::{
    Behaviour, Behaviours, Considered, Explanation, Faction, Feuds, Memory, Mind,
    faction::{Grudges, Roll},
};

/// What [`Behaviours`] read of the world. Take it in a brain or a bot of your own to use them there.
#[derive(SystemParam)]
pub struct Senses<'w, 's> {
    pub(crate) world: &'w World,
    places: Places<'w, 's>,
    roll: Res<'w, Roll>,
    own: Query<
        'w,
        's,
        (
            &'static Position,
            Option<&'static Sight>,
            Option<&'static Explored>,
            Option<&'static Explanation>,
        ),
    >,
    pub(crate) minds: Query<'w, 's, &'static Mind>,
    feuds: Res<'w, Feuds>,
    progress: Res<'w, Progress>,
    may: May<'w, 's>,
    scratch: Local<'s, Scratch>,
}

/// What one decision leaves for the next, to spare it some work.
#[derive(Default)]
struct Scratch {
    pathfinder: Pathfinder,
    grudges: Grudges,
    enemies: Vec<Occupant>,
}

/// One actor's view of the moment, as a [`Behaviour`] gets it.
pub struct Situation<'a, 'w, 's> {
    /// The actor.
    pub actor: Entity,
    /// Where it is.
    pub position: Position,
    /// Its level's terrain.
    pub grid: &'a Grid,
    /// What is where.
    pub places: &'a Places<'w, 's>,
    /// Everything else. A behaviour has to go by game state alone.
    pub world: &'w World,
    /// The tick.
    pub now: u64,
    /// How far it sees.
    pub sight: u32,
    /// What it has seen of the map, if it keeps track of that.
    pub explored: Option<&'a Explored>,
    /// What it will remember after this turn.
    pub memory: Memory,
    /// The random stream of this decision.
    pub dice: Stream,
    /// Whether a step onto a free cell goes unchecked. The referee checks it anyway, and asks again.
    pub(crate) is_hasty: bool,
    entity: EntityRef<'w>,
    pub(crate) behaviours: &'a Behaviours,
    pub(crate) pathfinder: &'a mut Pathfinder,
    roll: &'a Roll,
    feuds: &'a Feuds,
    may: &'a mut May<'w, 's>,
    grudges: &'a Grudges,
    enemies: OnceCell<&'a [Occupant]>,
    room_for_enemies: Cell<Option<&'a mut Vec<Occupant>>>,
    explanation: Option<&'a Explanation>,
    steps: Vec<Considered>,
    depth: usize,
}

impl<'a, 'w, 's> Situation<'a, 'w, 's> {
    /// For following behaviours in a brain or bot of your own. It is `None` if the actor is on no level.
    pub fn new<M>(
        think: &Think<M>,
        memory: Memory,
        behaviours: &'a Behaviours,
        senses: &'a mut Senses<'w, 's>,
    ) -> Option<Self> {
        let Senses { world, places, roll, own, feuds, progress, may, scratch, .. } = senses;
        let Scratch { pathfinder, grudges, enemies } = &mut **scratch;
        grudges.follow(feuds, roll);
        let (&position, sight, explored, explanation) = own.get(think.actor).ok()?;
        Some(Self {
            actor: think.actor,
            position,
            grid: &places.levels.get(position.level)?.grid,
            places,
            world,
            now: progress.ticks,
            sight: sight.map_or(0, |sight| sight.0),
            explored,
            memory,
            dice: think.dice("troupe.behaviour"),
            is_hasty: false,
            entity: world.get_entity(think.actor).ok()?,
            behaviours,
            pathfinder,
            roll,
            feuds,
            may,
            grudges,
            enemies: OnceCell::new(),
            room_for_enemies: Cell::new(Some(enemies)),
            explanation,
            steps: Vec::new(),
            depth: 0,
        })
    }

    /// Goes through the behaviours that it was made with.
    pub fn decide(&mut self) -> Option<AnyAction> {
        self.memory.doing = None;
        let action = self.behaviours.consider(self);
        if let Some(explanation) = self.explanation {
            explanation.set(std::mem::take(&mut self.steps));
        }
        action
    }

    #[inline(always)]
    pub(crate) fn consult(
        &mut self,
        name: Symbol,
        score: Option<u32>,
        behaviour: &dyn Behaviour,
    ) -> Option<AnyAction> {
        let place = self.steps.len();
        if self.explanation.is_some() {
            self.steps.push(Considered {
                name,
                depth: self.depth,
                score,
                notes: Vec::new(),
                action: None,
            });
        }
        self.depth += 1;
        let action = behaviour.consider(self);
        self.depth -= 1;
        let action = action?;
        self.memory.doing.get_or_insert(name);
        self.steps.get_mut(place).into_iter().for_each(|step| step.action = Some(action.clone()));
        Some(action)
    }

    /// Adds some words to the [`Explanation`]. They are not even made unless there is one.
    pub fn note(&mut self, words: impl FnOnce() -> String) {
        if let Some(step) = self.steps.last_mut() {
            step.notes.push(words());
        }
    }

    /// One of the actor's own components.
    pub fn own<C: Component>(&self) -> Option<&'w C> {
        self.entity.get()
    }

    /// Those that the actor can see within `range` and for whom `is_wanted` holds, nearest first.
    pub fn in_sight(&self, range: u32, is_wanted: impl Fn(Occupant) -> bool) -> Vec<Occupant> {
        let near = self.places.occupancy.near(self.position, range.min(self.sight));
        let mut seen = near.filter(|&other| is_wanted(other)).collect();
        self.keep_visible(&mut seen);
        seen
    }

    fn keep_visible(&self, others: &mut Vec<Occupant>) {
        let here = self.position.cell;
        others.retain(|other| {
            other.entity != self.actor && line_of_sight(self.grid, here, other.cell)
        });
        others.sort_unstable_by_key(|other| (other.cell.distance_squared(here), other.id));
    }

    /// The members of these factions that the actor can see within `range`, nearest first.
    pub fn seen(&self, factions: &[Faction], range: u32) -> Vec<Occupant> {
        self.in_sight(range, |other| {
            self.roll.of(other.entity).is_some_and(|theirs| factions.contains(&theirs))
        })
    }

    /// The enemies of its faction that it can see, nearest first. They are looked for once a turn.
    pub fn enemies(&self) -> &[Occupant] {
        self.enemies.get_or_init(|| self.look_for_enemies().unwrap_or_default())
    }

    fn look_for_enemies(&self) -> Option<&'a [Occupant]> {
        let (ours, seen) = (self.roll.of(self.actor)?, self.room_for_enemies.take()?);
        let is_suspect = self.grudges.of(self.actor, self.roll);
        let is_sure = self.grudges.are_exact();
        let is_enemy = |other: &Occupant| {
            is_sure || self.roll.of(other.entity).is_some_and(|it| self.feuds.between(ours, it))
        };
        seen.clear();
        self.places.occupancy.sift_near(
            self.position,
            self.sight,
            |other| is_suspect(other.entity),
            |other| seen.extend(Some(other).filter(is_enemy)),
        );
        self.keep_visible(seen);
        Some(seen)
    }

    /// The action, if the referee would allow it.
    pub fn allowed(&mut self, action: impl Into<AnyAction>) -> Option<AnyAction> {
        let action = action.into();
        match self.may.ask(self.actor, action.clone()) {
            Ok(_) => Some(action),
            Err(refusal) => {
                self.note(|| format!("{action:?} is refused: {refusal}"));
                None
            }
        }
    }
}
