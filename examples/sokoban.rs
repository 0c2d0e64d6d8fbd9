//! Sokoban: push every crate onto a goal.

use bevy::{color::palettes::tailwind::*, prelude::*};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

/// `#` wall, `.` goal, `$` crate, `*` crate on a goal, `@` keeper, `+` keeper on a goal.
const PUZZLES: [&str; 3] = [
    "########\n#      #\n# @ $ .#\n#   #  #\n########",
    "  ######\n###    #\n# $ $ .#\n#@  #*.#\n########",
    "#########\n#   #   #\n# $ + $ #\n#  .#$  #\n##    .##\n #######",
];
const FLOOR: Terrain = Terrain::floor("floor");
const GOAL: Terrain = Terrain::floor("goal");

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Go(Direction);

/// Lays a puzzle out. It is an action, so even a restart can be undone.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Begin {
    Again,
    Next,
}

#[derive(Component, Serialize, Deserialize)]
struct Crate;

#[derive(Resource, Default, Serialize, Deserialize)]
struct Tally {
    puzzle: usize,
    moves: u32,
    pushes: u32,
}

fn main() -> AppExit {
    launch("sokoban", |launch: &Launch<()>| {
        let mut app = launch.app()?;
        app.add_plugins((TroupePlugins, DebugUiPlugin::default(), sokoban));
        Ok(app)
    })
}

fn sokoban(app: &mut App) {
    let bindings = Bindings::default()
        .steps("Walk", Movement::Straight, Go)
        .message("Undo", HistoryRequest::Undo)
        .key(Typed('z'))
        .action("Restart", Begin::Again)
        .key(Typed('r'))
        .message("New game", NewGame)
        .key(Typed('n'));
    app.init_resource::<Tally>()
        .register_state::<Tally>("tally")
        .register_state::<Crate>("crate")
        .add_rule("go", can_go, go)
        .add_rule("begin", allow, begin)
        .add_systems(Start, start)
        .add_systems(Step, advance)
        .add_bindings(bindings)
        .set_map_style(MapStyle { cell_size: 64.0, ..default() })
        .add_look("wall", Look::new(' ', SLATE_600, SLATE_600))
        .add_look("floor", Look::new(' ', Color::NONE, Color::NONE))
        .add_look("goal", Look::new('○', EMERALD_400, EMERALD_950))
        .add_glyph::<Seat>(Glyph::new('☺', SKY_300))
        .add_glyph::<Crate>(Glyph::new('■', AMBER_500))
        .add_log_lines(log_verdicts)
        .add_stats(show_stats)
        .add_systems(EguiPrimaryContextPass, show_win);
}

fn start(mut commands: Commands, mut later: Later) {
    commands.spawn((Seat(0), Turn::default(), MapFocus));
    later.queue(Begin::Again);
}

fn begin(
    act: Act<Begin>,
    keeper: Single<Entity, With<Seat>>,
    crates: Query<Entity, With<Crate>>,
    mut levels: ResMut<Levels>,
    mut tally: ResMut<Tally>,
    mut commands: Commands,
) -> Result {
    let puzzle = tally.puzzle + usize::from(matches!(*act, Begin::Next));
    let legend = Legend::default().with(' ', FLOOR).with('.', GOAL);
    let legend = legend.with_mark('@', FLOOR).with_mark('+', GOAL);
    let legend = legend.with_mark('$', FLOOR).with_mark('*', GOAL);
    let map = MapFile::parse(PUZZLES[puzzle], &legend)?;
    crates.iter().for_each(|old| commands.entity(old).despawn());
    levels.clear();
    let level = levels.add("Warehouse", map.grid);
    for (mark, cell) in map.marks {
        match mark {
            '@' | '+' => _ = commands.entity(*keeper).insert(level.at(cell)),
            _ => _ = commands.spawn((Crate, Solid, level.at(cell))),
        }
    }
    *tally = Tally { puzzle, ..default() };
    Ok(())
}

/// Only crates are `Solid`, so whatever stands ahead is one.
fn can_go(act: Act<Go>, places: Places) -> Result<(), Refusal> {
    let ahead = places.of(act.actor()?)?.step(act.0);
    if places.solid_at(ahead).is_none() {
        return Ok(places.check_free(ahead)?);
    }
    places.check_free(ahead.step(act.0)).map_err(|_| Refusal::new("Something is behind the crate."))
}

fn go(act: Act<Go>, places: Places, mut tally: ResMut<Tally>, mut commands: Commands) -> Result {
    let keeper = act.actor()?;
    let ahead = places.of(keeper)?.step(act.0);
    if let Some(pushed) = places.solid_at(ahead) {
        commands.entity(pushed.entity).insert(ahead.step(act.0));
        tally.pushes += 1;
    }
    commands.entity(keeper).insert(ahead);
    tally.moves += 1;
    Ok(())
}

/// Runs in every step, once the rules have had their say.
fn advance(
    crates: Query<&Position, With<Crate>>,
    levels: Res<Levels>,
    tally: Res<Tally>,
    mut later: Later,
    mut commands: Commands,
) {
    match crates.iter().all(|&at| levels.is(at, &GOAL)) {
        true if tally.puzzle + 1 < PUZZLES.len() => _ = later.queue(Begin::Next),
        true => commands.end_game(Outcome::won(Seat(0), "Every crate is home. You win!")),
        false => {}
    }
}

fn show_stats(
    tally: Res<Tally>,
    crates: Query<&Position, With<Crate>>,
    levels: Res<Levels>,
    mut sheet: ResMut<StatSheet>,
) {
    let home = crates.iter().filter(|&&at| levels.is(at, &GOAL)).count();
    sheet.heading(format!("Level {} of {}", tally.puzzle + 1, PUZZLES.len()));
    sheet.value("Moves", tally.moves).value("Pushes", tally.pushes);
    sheet.bar("Crates home", home, crates.count(), EMERALD_600);
    sheet.heading("Keys").value("Walk", "arrows").value("Undo", "z").value("Restart", "r");
}

fn show_win(outcome: If<Res<Outcome>>, mut panels: Panels) {
    panels.dialog("win", egui::Align2::CENTER_TOP, |ui| {
        ui.heading(&outcome.summary);
        ui.label("Press n to play again.");
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy_troupe::testing::TestGame;

    /// All three puzzles, in the vi keys.
    const SOLUTION: &str = "lllllkllkljhhhjhhkllllhkhjhjljlllkllkkhjhlj";

    #[test]
    fn a_recorded_win_replays_exactly() {
        let mut game = TestGame::new(1, (TroupePlugins, sokoban));
        let recording = game.record(|game| _ = game.type_text(SOLUTION).settle());
        assert_eq!(game.resource::<Outcome>().winners, [Seat(0)]);

        let mut other = TestGame::new(2, (TroupePlugins, sokoban));
        assert_eq!(other.replay(&recording).checksum(), game.checksum());
        assert_eq!(game.type_text("n").settle().resource::<Tally>().puzzle, 0);
    }

    #[test]
    fn undo_brings_a_solved_puzzle_back() {
        let mut game = TestGame::new(1, (TroupePlugins, sokoban));
        let before = game.type_text("ll").settle().checksum();
        assert_eq!(game.type_text("l").settle().resource::<Tally>().puzzle, 1);
        assert_eq!(game.type_text("z").settle().checksum(), before);
        assert_eq!(game.single::<Glyph, With<Crate>>().glyph, '■');
    }
}
