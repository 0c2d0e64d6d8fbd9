//! The one mechanism for things that happen later in game time.

use std::{any::TypeId, collections::BTreeMap};

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use troupe_modules::{Findings, short_name};

use crate::{
    AnyAction, Id, Progress, StoredAction,
    codec::{self, CodecError},
    rulebook::Rulebook,
};

/// Names something on the [`Agenda`], to cancel it by. It can be kept in game state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticket {
    due: u64,
    serial: u64,
}

impl Ticket {
    /// The tick at which it is due.
    pub fn due(self) -> u64 {
        self.due
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Entry {
    Action { actor: Option<Id>, action: StoredAction },
    Message { channel: String, bytes: Vec<u8> },
}

/// The actions and messages that wait for their time. It is game state; add to it with [`Later`].
#[derive(Resource, Debug, Default, Serialize, Deserialize)]
pub struct Agenda {
    issued: u64,
    entries: BTreeMap<Ticket, Entry>,
}

impl Agenda {
    /// What is waiting, soonest first.
    pub fn tickets(&self) -> impl Iterator<Item = Ticket> {
        self.entries.keys().copied()
    }

    fn add(&mut self, due: u64, entry: Result<Entry, String>, findings: &Findings) -> Ticket {
        self.issued += 1;
        let ticket = Ticket { due, serial: self.issued };
        match entry {
            Ok(entry) => _ = self.entries.insert(ticket, entry),
            Err(problem) => findings.error(problem, CURE),
        }
        ticket
    }
}

const CURE: &str = "An action needs `add_rule`, a message needs `add_delayed_channel`, and both \
                    need serde's plain derives.";

/// Queues actions and messages from inside a step, or from `Start`.
///
/// A delay of 0 means the next step. On the turn clock that step comes before anybody's next turn;
/// what it queues in its turn goes with the step after, so that a loop cannot stop time.
#[derive(SystemParam)]
pub struct Later<'w> {
    agenda: ResMut<'w, Agenda>,
    progress: Res<'w, Progress>,
    rulebook: Res<'w, Rulebook>,
    postbox: Res<'w, Postbox>,
    findings: Res<'w, Findings>,
}

impl Later<'_> {
    /// Has the referee resolve an action with no actor in the next step.
    pub fn queue(&mut self, action: impl Into<AnyAction>) -> Ticket {
        self.act_after(0, None, action)
    }

    /// Has the referee resolve an action after some ticks. It costs the actor no time.
    pub fn act_after(
        &mut self,
        ticks: u64,
        actor: Option<Id>,
        action: impl Into<AnyAction>,
    ) -> Ticket {
        let action = action.into();
        let entry = self.rulebook.store(&action).map(|action| Entry::Action { actor, action });
        let entry =
            entry.ok_or_else(|| format!("the action `{}` cannot be queued", action.type_name()));
        self.agenda.add(self.progress.ticks.saturating_add(ticks), entry, &self.findings)
    }

    /// Writes a message after some ticks, at the start of that step.
    pub fn write_after<M: Message + Serialize>(&mut self, ticks: u64, message: M) -> Ticket {
        let entry = self.postbox.wrap(&message);
        self.agenda.add(self.progress.ticks.saturating_add(ticks), entry, &self.findings)
    }

    /// Takes something off the agenda, and says whether it was still there.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        self.agenda.entries.remove(&ticket).is_some()
    }
}

type Deliver = fn(&mut World, &[u8]) -> Result<(), CodecError>;

/// The message types that can wait on the agenda.
#[derive(Resource, Default)]
pub(crate) struct Postbox(Vec<(TypeId, &'static str, Deliver)>);

impl Postbox {
    pub(crate) fn register<M: Message + DeserializeOwned>(world: &mut World, name: &'static str) {
        let known = &mut world.resource_mut::<Self>().into_inner().0;
        match known.iter().find(|known| known.0 == TypeId::of::<M>() || known.1 == name) {
            None => known.push((TypeId::of::<M>(), name, |world, bytes| {
                world.write_message(codec::decode::<M>(bytes)?);
                Ok(())
            })),
            Some(known) if (known.0, known.1) == (TypeId::of::<M>(), name) => {}
            Some(&(_, other, _)) => world.resource::<Findings>().error(
                format!(
                    "the channel `{}`, added as {name:?}, clashes with the one added as {other:?}",
                    short_name(std::any::type_name::<M>())
                ),
                "Give each delayed or next-step channel exactly one name of its own.",
            ),
        }
    }

    fn wrap<M: Message + Serialize>(&self, message: &M) -> Result<Entry, String> {
        let known = self.0.iter().find(|known| known.0 == TypeId::of::<M>());
        let entry = known.zip(codec::encode(message).ok());
        entry
            .map(|(known, bytes)| Entry::Message { channel: known.1.to_owned(), bytes })
            .ok_or_else(|| {
                format!(
                    "the message `{}` cannot be delayed",
                    short_name(std::any::type_name::<M>())
                )
            })
    }
}

pub(crate) fn postpone<M: Message + Serialize>(world: &mut World, messages: Vec<M>) {
    let now = world.resource::<Progress>().ticks;
    world.resource_scope(|world, mut agenda: Mut<Agenda>| {
        for message in messages {
            agenda.add(now, world.resource::<Postbox>().wrap(&message), world.resource());
        }
    });
}

/// Writes the messages that are due, and returns the actions that are.
pub(crate) fn take_due(world: &mut World, now: u64) -> Vec<(u64, Option<Id>, AnyAction)> {
    let mut actions = Vec::new();
    while world.resource::<Agenda>().tickets().next().is_some_and(|ticket| ticket.due <= now)
        && let Some((ticket, entry)) = world.resource_mut::<Agenda>().entries.pop_first()
    {
        let (name, read) = match &entry {
            Entry::Action { actor, action: stored } => {
                let action = stored.read(world);
                (&*stored.rule, action.map(|action| actions.push((ticket.serial, *actor, action))))
            }
            Entry::Message { channel, bytes } => {
                let known = world.resource::<Postbox>().0.iter().find(|known| known.1 == channel);
                let deliver = known.map(|known| known.2);
                (channel.as_str(), deliver.and_then(|deliver| deliver(world, bytes).ok()))
            }
        };
        if read.is_none() {
            let problem = format!("{name:?} was put on the agenda, and cannot be read back");
            world.resource::<Findings>().error(problem, CURE);
        }
    }
    actions
}
