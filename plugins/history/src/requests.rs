use std::path::PathBuf;

use bevy::prelude::*;
use troupe_modules::KeepAwake;
use troupe_referee::Progress;

use crate::{Autosave, History, HistoryError, HistoryWorldExt, autosave, replay};

/// Asks for something after this frame's steps. It suits a key binding, and is answered by a
/// [`HistoryNotice`].
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub enum HistoryRequest {
    /// See [`HistoryWorldExt::undo`].
    Undo,
    /// See [`HistoryWorldExt::redo`].
    Redo,
    /// See [`HistoryWorldExt::rewind`].
    Rewind(u64),
    /// Rewinds by so many steps, or as far as it can. This is undo for a real-time game.
    RewindBy(u64),
    /// See [`HistoryWorldExt::save`].
    Save(PathBuf),
    /// See [`HistoryWorldExt::load`].
    Load(PathBuf),
    /// Saves to [`Autosave::quick_save_path`].
    QuickSave,
    /// Loads [`Autosave::quick_save_path`].
    QuickLoad,
    /// Takes up the [`ContinueOffer`](crate::ContinueOffer).
    Continue,
    /// Turns it down. That game is set aside as `autosave.old-1.troupe`.
    Discard,
    /// See [`HistoryWorldExt::seek`].
    Seek(u64),
    /// Ends the replay, and plays on from where it stands.
    PlayFromHere,
}

/// Something that the player should be told. With the `draw` feature it is shown for a moment.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct HistoryNotice {
    /// The words.
    pub text: String,
    /// Whether something has gone wrong. Unless this answers a request, it is logged as a warning too.
    pub is_problem: bool,
}

impl HistoryNotice {
    fn of(error: &HistoryError) -> Self {
        let is_problem = matches!(
            error,
            HistoryError::File { .. } | HistoryError::State(_) | HistoryError::Diverged(_)
        );
        Self { text: error.to_string(), is_problem }
    }

    /// For what nobody has asked for, and so nobody may be listening for.
    pub(crate) fn failure(world: &mut World, error: &HistoryError) {
        Self::warning(world, error.to_string());
    }

    pub(crate) fn warning(world: &mut World, text: String) {
        warn!("{text}");
        world.write_message(Self { text, is_problem: true });
    }
}

pub(crate) fn answer(
    world: &mut World,
    mut cursor: Local<bevy::ecs::message::MessageCursor<HistoryRequest>>,
) {
    for request in cursor.read(world.resource()).cloned().collect::<Vec<_>>() {
        match fulfil(world, request) {
            Ok(text) if text.is_empty() => {}
            Ok(text) => _ = world.write_message(HistoryNotice { text, is_problem: false }),
            Err(error) => {
                info!("{error}");
                world.write_message(HistoryNotice::of(&error));
            }
        }
    }
    world.write_message(KeepAwake);
}

/// Returns what to tell the player, if anything.
fn fulfil(world: &mut World, request: HistoryRequest) -> Result<String, HistoryError> {
    let quick_save = world
        .get_resource::<Autosave>()
        .map(Autosave::quick_save_path)
        .ok_or(HistoryError::NoFolder);
    let say = |text: &'static str| move |()| text.to_owned();
    match request {
        HistoryRequest::Undo => world.undo().map(say("Undone.")),
        HistoryRequest::Redo => world.redo().map(say("Redone.")),
        HistoryRequest::Rewind(step) => world.rewind(step).map(say("")),
        HistoryRequest::RewindBy(steps) => {
            let first = *world.resource::<History>().reach().start();
            let step = world.resource::<Progress>().steps.saturating_sub(steps).max(first);
            world.rewind(step).map(say("Rewound."))
        }
        HistoryRequest::Save(path) => world.save(path).map(say("Saved.")),
        HistoryRequest::Load(path) => world.load(path).map(|loaded| loaded.to_string()),
        // What is being watched must not replace the player's own save.
        HistoryRequest::QuickSave
            if world.contains_resource::<crate::Replay>() || autosave::is_demo(world) =>
        {
            Err(HistoryError::NotPlaying)
        }
        HistoryRequest::QuickSave => fulfil(world, HistoryRequest::Save(quick_save?)),
        HistoryRequest::QuickLoad => match world.load(quick_save?) {
            Err(HistoryError::File { problem: crate::FileError::Read(error), .. })
                if error.kind() == std::io::ErrorKind::NotFound =>
            {
                Ok("Nothing has been saved yet.".to_owned())
            }
            loaded => loaded.map(|loaded| loaded.to_string()),
        },
        HistoryRequest::Continue => autosave::resume(world).map(say("")),
        HistoryRequest::Seek(position) => world.seek(position).map(say("")),
        HistoryRequest::Discard => {
            autosave::discard(world);
            Ok(String::new())
        }
        HistoryRequest::PlayFromHere => {
            replay::stop(world);
            Ok(String::new())
        }
    }
}
