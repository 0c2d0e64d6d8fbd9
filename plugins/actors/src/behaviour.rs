use troupe_grid::{Direction, Movement};
use troupe_referee::AnyAction;

use crate::Situation;

/// One thing that an actor may want to do. Any `fn(&mut Situation) -> Option<AnyAction>` is one.
pub trait Behaviour: Send + Sync + 'static {
    /// The action, or `None` to leave the turn to the next behaviour.
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction>;
}

impl<F: Fn(&mut Situation) -> Option<AnyAction> + Send + Sync + 'static> Behaviour for F {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        self(situation)
    }
}

/// A list of behaviours, most urgent first. The first that gives an action wins; if none does, the
/// actor waits.
pub struct Behaviours {
    pub(crate) walk: Box<dyn Fn(Direction) -> AnyAction + Send + Sync>,
    pub(crate) movement: Movement,
    list: Vec<Box<dyn Behaviour>>,
}

impl Behaviours {
    /// An empty list for actors that move with the game's action `walk`.
    pub fn walking_with<A: Into<AnyAction>>(
        walk: impl Fn(Direction) -> A + Send + Sync + 'static,
    ) -> Self {
        Self {
            walk: Box::new(move |direction| walk(direction).into()),
            movement: Movement::default(),
            list: Vec::new(),
        }
    }

    /// Sets which steps the actors try. It is all eight by default.
    pub fn moving(mut self, movement: Movement) -> Self {
        self.movement = movement;
        self
    }

    /// Adds a behaviour that is less urgent than those before it.
    pub fn then(mut self, behaviour: impl Behaviour) -> Self {
        self.list.push(Box::new(behaviour));
        self
    }
}

impl Behaviour for Behaviours {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        self.list.iter().find_map(|behaviour| behaviour.consider(situation))
    }
}
