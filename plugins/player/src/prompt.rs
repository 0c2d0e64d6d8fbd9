//! Questions to the player, whose answer is an action. While one is open it has the keys.

use bevy::{ecs::system::SystemState, prelude::*};
use troupe_modules::KeepAwake;
use troupe_referee::{AnyAction, May, Seat, Seats};

use crate::{
    PlayerNotice,
    bindings::Effect,
    presses::{Answer, Press, Presses},
};

/// A question, or its answer.
#[derive(Clone)]
pub enum Prompt {
    /// Nothing is left to ask. This is submitted.
    Act(AnyAction),
    /// Which of these?
    Menu(Menu),
    /// Where?
    #[cfg(feature = "levels")]
    Aim(crate::Aim),
}

/// A list to choose from, with the direction keys and Enter, a digit or the mouse.
#[derive(Clone, Default)]
pub struct Menu {
    /// The question.
    pub title: String,
    /// The answers.
    pub choices: Vec<Choice>,
    /// The one that Enter would give.
    pub selected: usize,
}

/// One line of a [`Menu`].
#[derive(Clone)]
pub struct Choice {
    /// Its words.
    pub label: String,
    /// Small print, which shows while it is selected.
    pub about: String,
    /// What follows from it.
    pub then: Prompt,
    /// Why the referee would refuse that. It is filled in for you.
    pub refusal: Option<String>,
}

impl Menu {
    /// One with no choices yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..default() }
    }

    /// Adds a choice.
    pub fn choice(
        mut self,
        label: impl Into<String>,
        about: impl Into<String>,
        then: Prompt,
    ) -> Self {
        self.choices.push(Choice { label: label.into(), about: about.into(), then, refusal: None });
        self
    }
}

/// The open prompt, for a UI to show.
#[derive(Resource, Default)]
pub struct Prompting {
    pub(crate) open: Option<(Seat, Prompt)>,
    clicked: Option<usize>,
    /// What was typed ahead of a question that has to wait for earlier moves.
    pub(crate) ahead: Vec<Press>,
}

impl Prompting {
    /// The prompt, if there is one.
    pub fn get(&self) -> Option<&Prompt> {
        self.open.as_ref().map(|(_, prompt)| prompt)
    }

    /// Chooses from an open menu, as a click does.
    pub fn choose(&mut self, index: usize) {
        self.clicked = Some(index);
    }
}

/// Who is being asked.
pub(crate) struct Asked<'a, 'w, 's> {
    pub(crate) world: &'w World,
    pub(crate) may: &'a mut May<'w, 's>,
    pub(crate) actor: Entity,
}

impl Asked<'_, '_, '_> {
    pub(crate) fn refusal(&mut self, action: &AnyAction) -> Option<String> {
        self.may.ask(self.actor, action.clone()).err().map(|refusal| refusal.to_string())
    }

    fn open(&mut self, prompt: Prompt) -> Prompt {
        match prompt {
            Prompt::Menu(mut menu) => {
                for choice in &mut menu.choices {
                    if let Prompt::Act(action) = &choice.then {
                        choice.refusal = self.refusal(action);
                    }
                }
                Prompt::Menu(menu)
            }
            #[cfg(feature = "levels")]
            Prompt::Aim(aim) => aim.open(self),
            act => act,
        }
    }

    fn answer(&mut self, prompt: Prompt, press: &Press) -> Option<Prompt> {
        match prompt {
            _ if press.answer == Some(Answer::Cancel) => None,
            Prompt::Menu(mut menu) => {
                let step =
                    press.way.map_or(i32::from(press.answer == Some(Answer::Next)), |way| way.y);
                menu.selected = (menu.selected as i32 + step)
                    .rem_euclid(menu.choices.len().max(1) as i32)
                    as usize;
                match press.answer {
                    Some(Answer::Number(index)) => Some(self.choose(menu, index)),
                    Some(Answer::Confirm) => Some(self.choose(menu.clone(), menu.selected)),
                    // The key that has opened it closes it again.
                    _ if matches!(press.effect, Some(Effect::Ask(_))) => None,
                    _ => Some(Prompt::Menu(menu)),
                }
            }
            #[cfg(feature = "levels")]
            Prompt::Aim(aim) => aim.answer(self, press),
            act => Some(act),
        }
    }

    fn choose(&mut self, mut menu: Menu, index: usize) -> Prompt {
        if index < menu.choices.len() {
            self.open(menu.choices.swap_remove(index).then)
        } else {
            Prompt::Menu(menu)
        }
    }
}

pub(crate) fn is_needed(prompting: Res<Prompting>, presses: Res<Presses>) -> bool {
    prompting.open.is_some()
        || !prompting.ahead.is_empty()
        || presses.iter().any(|press| matches!(press.effect, Some(Effect::Ask(_))))
}

pub(crate) fn actor_of(world: &mut World, seat: Seat) -> Option<Entity> {
    world
        .query::<(Entity, &Seat)>()
        .iter(world)
        .find(|&(_, &own)| own == seat)
        .map(|(actor, _)| actor)
}

/// Takes the presses in order, so that a quick typist's keys go to the prompt that they were meant for.
pub(crate) fn work_prompts(world: &mut World, may: &mut SystemState<May>) -> Result {
    let Prompting { mut open, clicked, ahead: mut presses } =
        std::mem::take(&mut *world.resource_mut());
    presses.append(&mut world.resource_mut::<Presses>());
    let answer = clicked.map(Answer::Number);
    if let Some(seat) = open.as_ref().map(|&(seat, _)| seat) {
        // This one also gives the mouse its turn.
        presses.insert(
            0,
            Press { seat, effect: None, way: None, answer, is_repeat: false, is_shifted: false },
        );
    }
    let (mut left, mut ahead) = (Vec::<Press>::new(), Vec::<Press>::new());
    for mut press in presses {
        let is_move = |other: &Press| {
            other.seat == press.seat && matches!(other.effect, Some(Effect::Submit(_)))
        };
        let has_moves =
            left.iter().any(is_move) || world.resource::<Seats>().pending(press.seat) > 0;
        let must_wait = has_moves && open.is_none() && matches!(press.effect, Some(Effect::Ask(_)));

        if must_wait || ahead.iter().any(|other| other.seat == press.seat) {
            ahead.extend((!press.is_repeat).then_some(press));
            continue;
        }
        let own = open.take_if(|(seat, _)| *seat == press.seat).map(|(_, prompt)| prompt);
        let is_ours = own.is_some() || matches!(press.effect, Some(Effect::Ask(_)));
        let Some(actor) = actor_of(world, press.seat).filter(|_| is_ours) else {
            left.push(press);
            continue;
        };
        let mut asked = Asked { world, may: &mut may.get(world)?, actor };
        let next = match (own, &press.effect) {
            (Some(prompt), _) => Ok(asked.answer(prompt, &press)),
            (None, Some(Effect::Ask(ask))) => {
                ask(asked.world, actor).map(|prompt| Some(asked.open(prompt)))
            }
            _ => Ok(None),
        };
        match next {
            Ok(Some(Prompt::Act(action))) => {
                (press.effect, press.way, press.is_repeat) =
                    (Some(Effect::Submit(action)), None, false);
                left.push(press);
                world.write_message(KeepAwake);
            }
            Ok(prompt) => open = prompt.map(|prompt| (press.seat, prompt)).or(open),
            Err(words) => _ = world.write_message(PlayerNotice(words)),
        }
    }
    **world.resource_mut::<Presses>() = left;
    *world.resource_mut() = Prompting { open, ahead, clicked: None };
    Ok(())
}
