//! What guests get to see. Nothing leaves the host that is not named here.

use std::{any::TypeId, collections::BTreeMap, sync::Arc};

use bevy::{ecs::message::MessageCursor, prelude::*};
use serde::{Serialize, de::DeserializeOwned};
use troupe_modules::{Findings, Preflight, PreflightSystems, short_name};
use troupe_referee::{Action, Clock, GameState, Seat, StateRegistry};

use crate::{NetPlugin, protocol::encode};

pub(crate) type Adopt =
    Arc<dyn Fn(&mut World, &[u8]) -> Result<(), Box<dyn std::error::Error>> + Send + Sync>;
/// The new messages of one type, each with the place of an observer who may hear it.
type Overhear = Box<dyn FnMut(&World, &[Option<Seat>]) -> Vec<(usize, Vec<u8>)> + Send + Sync>;

pub(crate) struct View {
    pub(crate) look: Box<dyn Fn(&World, Option<Seat>) -> Vec<u8> + Send + Sync>,
    pub(crate) adopt: Adopt,
}

pub(crate) struct Broadcast {
    pub(crate) overhear: Overhear,
    pub(crate) adopt: Adopt,
}

#[derive(Resource, Default)]
pub(crate) struct Sharing {
    shares_all: bool,
    /// Whether each is shared, with its type's name. They become `named` before the first frame.
    types: Vec<(TypeId, &'static str, bool)>,
    named: BTreeMap<&'static str, bool>,
    pub(crate) views: BTreeMap<&'static str, View>,
    pub(crate) broadcasts: BTreeMap<&'static str, Broadcast>,
    pub(crate) host_only: Vec<TypeId>,
}

impl Sharing {
    pub(crate) fn shares(&self, state: &str) -> bool {
        let by_choice = self.named.get(state).copied().unwrap_or(self.shares_all);
        state != StateRegistry::SECRET && (by_choice || StateRegistry::OPEN.contains(&state))
    }

    /// Two builds that differ in these would misread each other.
    pub(crate) fn names(&self) -> [Vec<&'static str>; 2] {
        [self.views.keys().copied().collect(), self.broadcasts.keys().copied().collect()]
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Sharing>().add_systems(Preflight, check.in_set(PreflightSystems::Check));
}

fn check(
    mut sharing: ResMut<Sharing>,
    registry: Res<StateRegistry>,
    clock: Res<Clock>,
    findings: Res<Findings>,
) {
    if !sharing.shares_all && sharing.types.is_empty() && sharing.views.is_empty() {
        findings.error(
            "the game has `NetPlugin`, but guests would see nothing of it",
            "Call `publish_all_state` if it has no secrets, or else `publish_state` and `publish_view`.",
        );
    }
    if *clock != Clock::Turns {
        findings
            .error("`NetPlugin` is for turn-based games", "Leave it out, or use `Clock::Turns`.");
    }
    for (kind, type_name, is_shared) in sharing.types.clone() {
        match registry.name_of(kind) {
            Some(name) => *sharing.named.entry(name).or_insert(true) &= is_shared,
            None => findings.error(
                format!(
                    "`{}` is named to the network, but is no game state",
                    short_name(type_name)
                ),
                "Register it with `register_state`.",
            ),
        }
    }
}

/// Says what guests may see and do. Each of these adds [`NetPlugin`]. The seed is never sent.
pub trait NetAppExt {
    /// Shows everybody all game state, but for what you [`keep_secret`](Self::keep_secret).
    fn publish_all_state(&mut self) -> &mut Self;

    /// Shows everybody this state.
    fn publish_state<T: GameState>(&mut self) -> &mut Self;

    /// Keeps this state on the host, whatever else is said of it.
    fn keep_secret<T: GameState>(&mut self) -> &mut Self;

    /// Sends each seat what `look` gives for it. `None` is a spectator. On the guest, `adopt` gets
    /// that after each change of the game, and may write game state.
    fn publish_view<V: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        look: fn(&World, Option<Seat>) -> V,
        adopt: fn(&mut World, V),
    ) -> &mut Self;

    /// Writes each of the host's `M`s again on those guests for whom `may_hear` holds.
    fn publish_message<M: Message + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
        may_hear: fn(&M, Option<Seat>) -> bool,
    ) -> &mut Self;

    /// Refuses this action from guests. Do so for any that only consequences should cause.
    fn keep_to_host<A: Action>(&mut self) -> &mut Self;
}

impl NetAppExt for App {
    fn publish_all_state(&mut self) -> &mut Self {
        sharing(self).shares_all = true;
        self
    }

    fn publish_state<T: GameState>(&mut self) -> &mut Self {
        sharing(self).types.push((TypeId::of::<T>(), std::any::type_name::<T>(), true));
        self
    }

    fn keep_secret<T: GameState>(&mut self) -> &mut Self {
        sharing(self).types.push((TypeId::of::<T>(), std::any::type_name::<T>(), false));
        self
    }

    fn publish_view<V: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        look: fn(&World, Option<Seat>) -> V,
        adopt: fn(&mut World, V),
    ) -> &mut Self {
        let view = View {
            look: Box::new(move |world, seat| encode(&look(world, seat))),
            adopt: Arc::new(move |world, bytes| {
                Ok(postcard::from_bytes(bytes).map(|view| adopt(world, view))?)
            }),
        };
        let is_twice = sharing(self).views.insert(name, view).is_some();
        refuse_twins(self, is_twice, name)
    }

    fn publish_message<M: Message + Serialize + DeserializeOwned>(
        &mut self,
        name: &'static str,
        may_hear: fn(&M, Option<Seat>) -> bool,
    ) -> &mut Self {
        let mut cursor = MessageCursor::<M>::default();
        let overhear = move |world: &World, observers: &[Option<Seat>]| {
            let mut heard = Vec::new();
            for message in world.get_resource().map(|all| cursor.read(all)).into_iter().flatten() {
                let hearers = (0..).zip(observers).filter(|&(_, &seat)| may_hear(message, seat));
                heard.extend(hearers.map(|(place, _)| (place, encode(message))));
            }
            heard
        };
        let adopt = |world: &mut World, bytes: &[u8]| {
            Ok(postcard::from_bytes::<M>(bytes).map(|message| _ = world.write_message(message))?)
        };
        let broadcast = Broadcast { overhear: Box::new(overhear), adopt: Arc::new(adopt) };
        let is_twice = sharing(self).broadcasts.insert(name, broadcast).is_some();
        refuse_twins(self, is_twice, name)
    }

    fn keep_to_host<A: Action>(&mut self) -> &mut Self {
        sharing(self).host_only.push(TypeId::of::<A>());
        self
    }
}

fn sharing(app: &mut App) -> Mut<'_, Sharing> {
    app.add_plugins(NetPlugin).world_mut().resource_mut()
}

fn refuse_twins<'a>(app: &'a mut App, is_twice: bool, name: &str) -> &'a mut App {
    if is_twice {
        let findings = app.world().resource::<Findings>();
        findings
            .error(format!("two things are shared as {name:?}"), "Give each a name of its own.");
    }
    app
}
