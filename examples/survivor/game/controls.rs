use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    cellars::Climb,
    dialogs::Request,
    doors::Close,
    walking::{Wait, Walk},
};

pub fn plugin(app: &mut App) {
    let bindings = Bindings::default().directions("Walk", |offset| Direction::of(offset).map(Walk));
    let bindings = bindings.action("Wait a turn", Wait).key(Typed('.')).key(KeyCode::Numpad5);
    let bindings = bindings.action("Close a door", Close).key(Typed('c'));
    let bindings = bindings.action("Take the stairs", Climb).once().key(Typed('>')).key(Typed('<'));
    let bindings = bindings.message("Undo", HistoryRequest::Undo).key(Typed('z'));
    let bindings = bindings.message("Redo", HistoryRequest::Redo).key(Typed('x'));
    let bindings = bindings.message("Save", HistoryRequest::QuickSave).key(KeyCode::F5);
    let bindings = bindings.message("Load", HistoryRequest::QuickLoad).key(KeyCode::F9);
    let bindings = bindings.message("New game", Request::NewGame).key(Typed('r'));
    app.add_bindings(bindings.message("Help", Request::Help).key(Typed('?')).key(KeyCode::F1));
}
