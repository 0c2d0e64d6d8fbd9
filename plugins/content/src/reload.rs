use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use troupe_flow::FrameSystems;
use troupe_modules::KeepAwake;
use troupe_referee::{
    Act, Action, GameState, NextSetup, Outcome, Pace, RefereeAppExt, Refusal, Refused, Restored,
    Seats,
};

use crate::{ContentError, Files};

const LOOK_EVERY: Duration = Duration::from_millis(400);

/// A resource that holds a game's models. It is game state, so a replay has the models that the game had.
pub trait Content: GameState + Resource + Action + PartialEq {
    /// Parses the files, and checks whatever they say of one another.
    fn read(files: &Files) -> Result<Self, ContentError>;

    /// Brings the rest of the game's state in line with models that have just been reloaded.
    fn adapt(_: &mut World) -> Result {
        Ok(())
    }
}

/// The action that replaces the models. No actor can do it. Add a guard that refuses models which
/// lack something that the running game has, and observe `Insert` to rebuild what follows from them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reload<C>(pub C);

impl<C> std::fmt::Debug for Reload<C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Reload(..)")
    }
}

/// What has come of a change to the files, in words for whoever edits them.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct ContentNotice {
    /// The words.
    pub text: String,
    /// Whether the game goes on with the models that it had.
    pub is_problem: bool,
}

/// Gives a game its models.
pub trait ContentAppExt {
    /// Makes `content`, as [read](Content::read) from `files`, the state of this name. Whenever the
    /// files come to differ from that state, by an edit or by a load, a [`Reload`] follows.
    fn add_content_files<C: Content>(
        &mut self,
        name: &'static str,
        content: C,
        files: Files,
    ) -> &mut Self;
}

impl ContentAppExt for App {
    fn add_content_files<C: Content>(
        &mut self,
        name: &'static str,
        content: C,
        files: Files,
    ) -> &mut Self {
        let can_reload = |act: Act<Reload<C>>| match act.actor() {
            Ok(_) => Err(Refusal::new("Nobody in the game can do that.")),
            Err(_) => Ok(()),
        };
        let reload = |act: Act<Reload<C>>, mut commands: Commands| {
            commands.insert_resource(act.0.clone());
            commands.queue(C::adapt);
        };
        let watch = Watch::<C> {
            stamps: files.stamps(),
            files,
            looked: default(),
            is_due: false,
            content: default(),
        };
        self.add_setup(name, content)
            .add_rule(name, can_reload, reload)
            .add_message::<ContentNotice>()
            .insert_resource(watch)
            .add_observer(|_: On<Restored>, mut watch: ResMut<Watch<C>>| watch.is_due = true)
            .add_systems(
                PreUpdate,
                (read_changes::<C>, submit::<C>).chain().in_set(FrameSystems::Input),
            )
            .add_systems(Update, report_refusal::<C>)
    }
}

#[derive(Resource)]
struct Watch<C: Content> {
    files: Files,
    stamps: Vec<Option<(SystemTime, u64)>>,
    looked: Duration,
    /// Whether the game's models may not be those of the files.
    is_due: bool,
    content: std::marker::PhantomData<C>,
}

fn read_changes<C: Content>(
    time: Res<Time<Real>>,
    mut watch: ResMut<Watch<C>>,
    mut next: ResMut<NextSetup<C>>,
    mut notices: MessageWriter<ContentNotice>,
) {
    if time.elapsed() < watch.looked + LOOK_EVERY {
        return;
    }
    watch.looked = time.elapsed();
    let stamps = watch.files.stamps();
    if std::mem::replace(&mut watch.stamps, stamps) != watch.stamps {
        let notice = match C::read(&watch.files) {
            Ok(content) => {
                (next.0, watch.is_due) = (content, true);
                ContentNotice {
                    text: "The game's files are reloaded.".to_owned(),
                    is_problem: false,
                }
            }
            Err(ContentError(text)) => ContentNotice { text, is_problem: true },
        };
        notices.write(notice);
    }
}

fn submit<C: Content>(
    mut watch: ResMut<Watch<C>>,
    (next, now): (Res<NextSetup<C>>, Res<C>),
    (pace, outcome): (Res<Pace>, Option<Res<Outcome>>),
    mut seats: ResMut<Seats>,
    mut awake: MessageWriter<KeepAwake>,
) {
    let is_playing = !pace.scripted && outcome.is_none() && !seats.is_guest();
    if is_playing && std::mem::take(&mut watch.is_due) && next.0 != *now {
        seats.intervene(Reload(next.0.clone()));
        awake.write(KeepAwake);
    }
}

fn report_refusal<C: Content>(
    mut refusals: MessageReader<Refused>,
    mut notices: MessageWriter<ContentNotice>,
) {
    for refused in refusals.read().filter(|refused| refused.action.get::<Reload<C>>().is_some()) {
        let text = format!("This game keeps the models that it had. {}", refused.reason);
        notices.write(ContentNotice { text, is_problem: true });
    }
}
