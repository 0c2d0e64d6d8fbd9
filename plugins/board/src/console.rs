//! Plays any game through standard input and output.

mod input;

use std::{
    io::{self, IsTerminal, Write},
    marker::PhantomData,
};

use bevy::prelude::*;
use troupe_history::{HistoryNotice, HistoryRequest};
use troupe_modules::{Findings, KeepAwake};
use troupe_referee::{GameStarted, Refused, Restored, Seat, Seats, Status};

use crate::{
    Match, NewMatch, Play, Resign, Stage, Stop, Words,
    game::seats,
    players::has_match,
    words::{News, is_ours, name_of, status},
};

/// So many empty lines scroll another player's secrets out of sight.
const SCREENFUL: usize = 100;
const COMMANDS: &str = "Or: undo, redo, resign, stop, new, save FILE, load FILE, quit.";

/// The console, for a headless app that has the game's [`BoardPlugin`](crate::BoardPlugin). It waits
/// for a line whenever a human is due, and ends the app at the end of its input.
pub struct ConsolePlugin<G>(PhantomData<G>);

impl<G> Default for ConsolePlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: Words> Plugin for ConsolePlugin<G> {
    fn build(&self, app: &mut App) {
        app.init_resource::<Console>()
            .add_systems(Update, (report::<G>, ask::<G>).chain().run_if(has_match::<G>));
    }
}

#[derive(Resource, Default)]
struct Console {
    /// Whose view was printed last, unless the position has changed since.
    shown: Option<Option<Seat>>,
    has_hinted: bool,
    /// Who has the keyboard, where several humans share it.
    holder: Option<Seat>,
    has_prompted: bool,
    input: input::Input,
}

/// A pipe whose reader has gone is no reason to stop a game, and what was typed stays text.
fn say(text: &str) {
    let plain: String =
        text.chars().map(|c| if c.is_control() && c != '\n' { '?' } else { c }).collect();
    let _ = write!(io::stdout(), "{plain}").and_then(|()| io::stdout().flush());
}

fn humans(count: u8, all: &Seats) -> Vec<Seat> {
    seats(count).filter(|&seat| all.is_local_human(seat)).collect()
}

/// The seat whose secrets may be shown whoever is due. A guest is told of no other's moves.
fn listener(count: u8, all: &Seats) -> Option<Seat> {
    match &all.company {
        Some(company) => company.local.first().copied(),
        None => <[_; 1]>::try_from(humans(count, all)).ok().map(|[seat]| seat),
    }
}

fn report<G: Words>(
    sitting: Res<Match<G>>,
    seats: Res<Seats>,
    mut news: News<G>,
    mut refusals: MessageReader<Refused>,
    mut notices: MessageReader<HistoryNotice>,
    (mut started, mut restored): (MessageReader<GameStarted>, MessageReader<Restored>),
    mut console: ResMut<Console>,
) {
    let news = news.read(&sitting);
    if news.len() + started.read().count() + restored.read().count() > 0 || sitting.is_changed() {
        console.shown = None;
    }
    // Several humans share one screen, so they hear only what anybody may.
    let listener = listener(sitting.seats(), &seats);
    let heard = news.into_iter().filter(|(reader, _)| *reader == listener);
    let lines = heard.map(|(_, line)| line).chain(
        refusals
            .read()
            .filter(|refused| is_ours(refused, &seats))
            .map(|refused| refused.reason.to_string()),
    );
    lines.chain(notices.read().map(|notice| notice.text.clone())).for_each(|line| {
        let start = if std::mem::take(&mut console.has_prompted) { "\n" } else { "" };
        say(&format!("{start}{line}\n"))
    });
}

fn ask<G: Words>(
    sitting: Res<Match<G>>,
    mut seats: ResMut<Seats>,
    mut running: ResMut<Status>,
    mut console: ResMut<Console>,
    findings: Res<Findings>,
    mut commands: Commands,
) {
    let humans = humans(sitting.seats(), &seats);
    let due = sitting.due().find(|seat| humans.contains(seat));
    let seat = due.or(humans.first().copied()).filter(|_| !findings.has_errors());
    let looker = if humans.len() > 1 { due } else { listener(sitting.seats(), &seats) };
    let view = sitting.game().view(looker);
    if *running != Status::Running && console.shown.replace(looker) != Some(looker) {
        let is_secret = !G::IS_OPEN && humans.len() > 1 && io::stdin().is_terminal();
        if let Some(next) =
            looker.filter(|&next| is_secret && console.holder.replace(next) != Some(next))
        {
            say(&format!(
                "{}{}, press Enter when nobody else is looking. ",
                "\n".repeat(SCREENFUL),
                name_of(&sitting, next)
            ));
            console.input.next(true);
        }
        console.has_prompted = false;
        say(&format!("\n{}\n\n{}\n", G::describe(&view).trim_end(), status(&sitting)));
    }
    let (Some(seat), Status::Waiting | Status::Over) = (seat, *running) else { return };
    let (is_over, is_alone) = (sitting.stage() == Stage::Over, seats.company.is_none());
    // Piped moves wait for their turn. Somebody at a terminal can quit or resign at any time.
    let is_asked = is_alone || is_over || (due.is_some() && !seats.is_held());
    if !is_asked && !io::stdin().is_terminal() {
        return;
    }
    let hint = if is_over {
        "Type new, undo or quit.".to_owned()
    } else {
        format!("{}\n{}", G::HINT, if seats.is_guest() { "Or: resign, quit." } else { COMMANDS })
    };
    if !std::mem::replace(&mut console.has_hinted, true) {
        say(&format!("{hint}\n"));
    }
    // It keeps a headless run from ending as idle.
    *running = Status::Running;
    if is_asked && !std::mem::replace(&mut console.has_prompted, true) {
        say(&format!("{}> ", if is_over { String::new() } else { name_of(&sitting, seat) }));
    }
    let Some(line) = console.input.next(is_alone) else { return };
    console.has_prompted = false;
    commands.write_message(KeepAwake);
    let (word, file) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
    match (&*word.to_lowercase(), file.trim()) {
        ("", "") => {}
        _ if line.contains('\0') => say("The input is not UTF-8. Save it as UTF-8 text.\n"),
        ("quit" | "exit", "") => _ = commands.write_message(AppExit::Success),
        ("undo", "") => _ = commands.write_message(HistoryRequest::Undo),
        ("redo", "") => _ = commands.write_message(HistoryRequest::Redo),
        ("save", file) if !file.is_empty() => {
            _ = commands.write_message(HistoryRequest::Save(typed_path(file)))
        }
        ("load", file) if !file.is_empty() => {
            _ = commands.write_message(HistoryRequest::Load(typed_path(file)))
        }
        ("save" | "load", _) => say("Name a file, as in `save my-game`.\n"),
        ("new" | "reset", "") => _ = commands.write_message(NewMatch),
        ("resign", "") => seats.submit(seat, Resign),
        ("stop", "") => seats.submit(seat, Stop),
        _ => match G::parse(&view, &line.to_lowercase()) {
            Some(play) => seats.submit(seat, Play(play)),
            None => say(&format!("That is not a move. {hint}\n")),
        },
    }
}

/// Takes quotes and `~` as a shell would.
fn typed_path(typed: &str) -> std::path::PathBuf {
    let bare = ['"', '\''].iter().find_map(|&quote| typed.strip_prefix(quote)?.strip_suffix(quote));
    let path = std::path::Path::new(bare.unwrap_or(typed));
    let at_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    at_home.map_or(path.into(), |(rest, home)| home.join(rest))
}
