use std::cmp::Reverse;

use smallvec::SmallVec;
use troupe_grid::{Direction, Movement};
use troupe_modules::short_name;
use troupe_referee::{AnyAction, Symbol};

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

fn name_of<B>() -> Symbol {
    short_name(std::any::type_name::<B>()).to_lowercase().as_str().into()
}

/// A list of behaviours, most urgent first. The first that gives an action wins; if none does, the
/// actor waits.
pub struct Behaviours {
    pub(crate) walk: Box<dyn Fn(Direction) -> AnyAction + Send + Sync>,
    pub(crate) movement: Movement,
    list: Vec<(Symbol, Box<dyn Behaviour>)>,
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

    /// Adds a behaviour that is less urgent than those before it, under the name of its type or function.
    pub fn then<B: Behaviour>(self, behaviour: B) -> Self {
        self.then_named(name_of::<B>(), behaviour)
    }

    /// The same under a name of your choice.
    pub fn then_named(mut self, name: impl Into<Symbol>, behaviour: impl Behaviour) -> Self {
        self.list.push((name.into(), Box::new(behaviour)));
        self
    }
}

impl Behaviour for Behaviours {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        self.list.iter().find_map(|(name, behaviour)| situation.consult(*name, None, &**behaviour))
    }
}

type Scorer = Box<dyn Fn(&Situation) -> u32 + Send + Sync>;

/// Behaviours that are ranked afresh in each turn. The highest score goes first, a tie goes by the
/// order of adding, and one that scores 0 is left out.
#[derive(Default)]
pub struct ByScore(Vec<(Symbol, Scorer, Box<dyn Behaviour>)>);

impl ByScore {
    /// Adds a behaviour, with how much it matters now.
    pub fn or(
        mut self,
        name: impl Into<Symbol>,
        score: impl Fn(&Situation) -> u32 + Send + Sync + 'static,
        behaviour: impl Behaviour,
    ) -> Self {
        self.0.push((name.into(), Box::new(score), Box::new(behaviour)));
        self
    }
}

impl Behaviour for ByScore {
    fn consider(&self, situation: &mut Situation) -> Option<AnyAction> {
        let scored =
            self.0.iter().map(|(name, score, behaviour)| (score(situation), *name, behaviour));
        let mut ranked: SmallVec<_, 8> = scored.filter(|&(score, ..)| score > 0).collect();
        ranked.sort_by_key(|&(score, ..)| Reverse(score));
        ranked
            .into_iter()
            .find_map(|(score, name, behaviour)| situation.consult(name, Some(score), &**behaviour))
    }
}
