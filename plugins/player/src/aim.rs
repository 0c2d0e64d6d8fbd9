//! A cursor on the map, for looking and for any action that has a target.

use std::sync::Arc;

use bevy::prelude::*;
use troupe_grid::{Direction, Spread, in_range};
use troupe_levels::{Cursor, InView, Levels, MapClick, Occupancy, Position, Threat};
use troupe_referee::AnyAction;

use crate::{
    Prompt, Prompting,
    bindings::Effect,
    mouse::Mouse,
    presses::{Answer, Press},
    prompt::Asked,
};

const LOOK_RANGE: u32 = 60;

/// Asks for a cell. The direction keys and the mouse move the cursor, Tab goes to the next
/// [`Threat`], and the action's own check says all the while whether it would do.
#[derive(Clone)]
pub struct Aim {
    /// The question.
    pub title: String,
    /// Why the referee would refuse the action where the cursor is.
    pub refusal: Option<String>,
    range: u32,
    always_asks: bool,
    spread: Spread,
    /// From the actor's position and the cursor's. Looking has none.
    action: Option<Arc<dyn Fn(Position, Position) -> Option<AnyAction> + Send + Sync>>,
    cursor: Option<Position>,
    cells: Vec<IVec2>,
}

impl Aim {
    /// For an action on a cell within `range`. `spread` is what the preview marks.
    pub fn at<A: Into<AnyAction>>(
        title: impl Into<String>,
        range: u32,
        spread: Spread,
        action: impl Fn(Position) -> A + Send + Sync + 'static,
    ) -> Prompt {
        Self::prompt(
            title.into(),
            range,
            spread,
            Some(Arc::new(move |_, target| Some(action(target).into()))),
        )
    }

    /// For an action in a direction. One key answers it, and none is needed if only one direction would do.
    pub fn beside<A: Into<AnyAction>>(
        title: impl Into<String>,
        action: impl Fn(Direction) -> A + Send + Sync + 'static,
    ) -> Prompt {
        let towards = move |here: Position, there: Position| {
            Some(action(Direction::of(there.cell - here.cell)?).into())
        };
        Self::prompt(title.into(), 1, Spread::Cell, Some(Arc::new(towards)))
    }

    /// The same for what should not be done by mistake: it asks even if only one direction would do.
    pub fn always_beside<A: Into<AnyAction>>(
        title: impl Into<String>,
        action: impl Fn(Direction) -> A + Send + Sync + 'static,
    ) -> Prompt {
        match Self::beside(title, action) {
            Prompt::Aim(aim) => Prompt::Aim(Self { always_asks: true, ..aim }),
            other => other,
        }
    }

    /// A cursor that only shows what is there.
    pub fn look() -> Prompt {
        Self::prompt("Look".to_owned(), LOOK_RANGE, Spread::Cell, None)
    }

    fn prompt(
        title: String,
        range: u32,
        spread: Spread,
        action: Option<Arc<dyn Fn(Position, Position) -> Option<AnyAction> + Send + Sync>>,
    ) -> Prompt {
        Prompt::Aim(Self {
            title,
            refusal: None,
            range,
            always_asks: false,
            spread,
            action,
            cursor: None,
            cells: Vec::new(),
        })
    }

    /// Which keys answer it, in words.
    pub fn hint(&self) -> &'static str {
        match (self.action.is_some(), self.range) {
            (true, 1) => "Press a direction, or Esc.",
            (true, _) => "Enter confirms, Tab takes the next target, Esc cancels.",
            (false, _) => "Move the cursor. Tab finds enemies, Esc ends.",
        }
    }

    fn action_at(&self, asked: &Asked, target: Position) -> Option<AnyAction> {
        self.action.as_ref()?(*asked.world.get(asked.actor)?, target)
    }

    fn targets(&self, asked: &mut Asked, here: Position) -> Vec<Position> {
        if self.range > 1 {
            return threats(asked.world, asked.actor, self.range)
                .into_iter()
                .map(|(_, at)| at)
                .collect();
        }
        let around = Direction::ALL.into_iter().map(|way| here.step(way));
        around
            .filter(|&at| {
                self.action_at(asked, at).is_some_and(|action| asked.refusal(&action).is_none())
            })
            .collect()
    }

    pub(crate) fn open(mut self, asked: &mut Asked) -> Prompt {
        let Some(&here) = asked.world.get::<Position>(asked.actor) else {
            return Prompt::Aim(self);
        };
        let targets = self.targets(asked, here);
        if self.range == 1 && targets.len() <= usize::from(!self.always_asks) {
            let only = targets.first().copied().unwrap_or_else(|| self.odd_one_out(asked, here));
            if let Some(action) = self.action_at(asked, only) {
                return Prompt::Act(action);
            }
        }
        let first = targets.first().filter(|_| self.action.is_some() && self.range > 1);
        self.point(asked, here, first.copied().unwrap_or(here));
        if self.range == 1 {
            (self.cells, self.refusal) = (targets.iter().map(|at| at.cell).collect(), None);
        }
        Prompt::Aim(self)
    }

    /// When all neighbours are refused, the rarest reason tells most: that somebody stands in
    /// the doorway, and not that the walls are no doors.
    fn odd_one_out(&self, asked: &mut Asked, here: Position) -> Position {
        let refusals = Direction::ALL.map(|way| {
            let action = self.action_at(asked, here.step(way));
            (here.step(way), action.and_then(|action| asked.refusal(&action)))
        });
        let count = |reason| refusals.iter().filter(|(_, other)| other == reason).count();
        let refused = refusals.iter().filter(|(_, reason)| reason.is_some());
        refused.min_by_key(|(_, reason)| count(reason)).map_or(here, |&(at, _)| at)
    }

    fn point(&mut self, asked: &mut Asked, here: Position, at: Position) {
        let level = asked.world.resource::<Levels>().get(here.level);
        let Some(grid) =
            level.map(|level| &level.grid).filter(|grid| grid.index(at.cell).is_some())
        else {
            return;
        };
        if in_range(at.cell - here.cell, self.range) {
            let action = self.action_at(asked, at);
            self.cursor = Some(at);
            self.cells = if action.is_some() {
                self.spread.cells(grid, here.cell, at.cell)
            } else {
                Vec::new()
            };
            self.refusal = action.and_then(|action| asked.refusal(&action));
        }
    }

    pub(crate) fn answer(mut self, asked: &mut Asked, press: &Press) -> Option<Prompt> {
        let (here, cursor) = (*asked.world.get::<Position>(asked.actor)?, self.cursor?);
        let mouse = asked.world.resource::<Mouse>();
        let is_mouse = press.effect.is_none() && press.answer.is_none() && !press.is_shifted;
        let (moved, click) = if is_mouse { (mouse.moved, mouse.click) } else { (None, None) };
        let mut confirms =
            press.answer == Some(Answer::Confirm) || matches!(press.effect, Some(Effect::Ask(_)));
        let target = match (press.way, click) {
            (_, Some(MapClick { button: MouseButton::Left, position })) => {
                confirms = in_range(position.cell - here.cell, self.range);
                position
            }
            (_, Some(_)) => return None,
            (Some(way), _) if self.range == 1 => {
                confirms = true;
                here.level.at(here.cell + way)
            }
            (Some(way), _) => here.level.at(cursor.cell + way),
            _ if press.answer == Some(Answer::Next) => {
                let targets = self.targets(asked, here);
                let next = targets.iter().position(|&at| at == cursor).map_or(0, |place| place + 1);
                targets.get(next).or(targets.first()).copied().unwrap_or(cursor)
            }
            _ => moved.filter(|_| self.range > 1).unwrap_or(cursor),
        };
        if confirms {
            return self.action_at(asked, target).map(Prompt::Act);
        } else if self.range > 1 || target != cursor {
            self.point(asked, here, target);
        }
        Some(Prompt::Aim(self))
    }
}

/// The threats that an actor sees, nearest first.
pub(crate) fn threats(world: &World, actor: Entity, range: u32) -> Vec<(Entity, Position)> {
    let (Some(&here), Some(view)) = (world.get::<Position>(actor), world.get::<InView>(actor))
    else {
        return Vec::new();
    };
    let near = world.resource::<Occupancy>().near(here, range.min(LOOK_RANGE));
    let seen = near.map(|who| (who.entity, here.level.at(who.cell)));
    let mut seen: Vec<_> =
        seen.filter(|&(who, at)| view.contains(at) && world.get::<Threat>(who).is_some()).collect();
    seen.sort_by_key(|(_, at)| at.cell.distance_squared(here.cell));
    seen
}

pub(crate) fn show_cursor(prompting: Res<Prompting>, mut cursor: ResMut<Cursor>) {
    cursor.set_if_neq(match prompting.get() {
        Some(Prompt::Aim(aim)) => Cursor {
            position: aim.cursor,
            cells: aim.cells.clone(),
            is_refused: aim.refusal.is_some(),
        },
        _ => default(),
    });
}
