//! The command line of a board game.

use std::hash::Hash;

use bevy::prelude::*;
use troupe_launcher::{CommandLine, Launch, LaunchError, Options, launch_with};

use crate::{BoardPlugin, Budget, ConsolePlugin, Player, Players, RoundEnded, Words, count};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Flags {
    /// Play in the terminal, with moves from standard input
    #[arg(long, conflicts_with = "screenshot")]
    console: bool,
    /// Who has each seat: human, random, search or mcts
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["load", "replay"])]
    players: Vec<Player>,
    /// How much the bots think, in percent of the usual
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=1000))]
    effort: u16,
    /// Play every line for so many moves, print the counts as JSON, and exit
    #[arg(long, value_name = "PLIES", conflicts_with_all = ["load", "replay"])]
    count: Option<u32>,
}

/// Runs a game with every flag of the launcher, and `--console`, `--players`, `--effort` and `--count`. Return
/// the result from `main`.
///
/// `game` is its name, or a [`CommandLine`]; one that is shipped has no `--count`.
/// `front_end` adds the window's plugins, and is told whether to begin with a set-up screen.
pub fn launch_board<G: Words + Hash + Eq>(
    game: impl Into<CommandLine>,
    front_end: fn(&mut App, bool),
) -> AppExit {
    let adjust = |options: &mut Options, flags: &Flags| {
        options.headless |= flags.console;
        options.has_console = flags.console;
        // Those that set a game up are refused with a file.
        options.setup_flags.clear();
    };
    let command_line: CommandLine = game.into();
    launch_with(command_line.without_by_default("count"), adjust, move |launch: &Launch<Flags>| {
        let Flags { console, players, effort, count: plies } = &launch.flags;
        let mut board = BoardPlugin::<G> { options: launch.setup()?, ..default() };
        let blame_file = |problem| match &launch.options.setup {
            Some(file) => LaunchError::failure(format!("{}: {problem}", file.display())),
            None => LaunchError::from(problem),
        };
        Players(board.players.clone()).check::<G>(&board.options).map_err(blame_file)?;
        if launch.options.is_guest() && !players.is_empty() {
            return Err(LaunchError::usage("the host chooses the players. Leave out --players."));
        } else if launch.options.is_host() {
            board.players.fill(Player::Human);
        }
        if !players.is_empty() {
            let checked = Players(players.clone()).check::<G>(&board.options);
            checked.map_err(|problem| LaunchError::usage(format!("--players: {problem}")))?;
            board.players.clone_from(players);
        }
        if let Some(plies) = *plies {
            let count = count::<G>(&board.options, plies)
                .map_err(|problem| LaunchError::usage(format!("--count: {problem}")))?;
            troupe_launcher::print_and_exit([serde_json::to_string(&count)?]);
        }
        let mut app = launch.app()?;
        app.add_plugins(board);
        let mut budget = app.world_mut().resource_mut::<Budget>();
        budget.playouts = budget.playouts * u32::from(*effort) / 100;
        budget.positions = budget.positions * u64::from(*effort) / 100;
        #[cfg(feature = "net")]
        app.add_plugins(crate::BoardNetPlugin::<G>::default());
        if *console {
            app.add_plugins(ConsolePlugin::<G>::default());
        } else if launch.options.headless {
            app.add_systems(Update, tell_results);
        } else {
            let is_chosen = launch.options.skips_title() || launch.options.is_host();
            front_end(&mut app, !is_chosen && players.is_empty());
            #[cfg(all(feature = "net", feature = "draw"))]
            app.add_plugins(troupe_net::LobbyPlugin);
        }
        Ok(app)
    })
}

fn tell_results(mut rounds: MessageReader<RoundEnded>) {
    for round in rounds.read() {
        eprintln!("{}", round.outcome.summary.replace(char::is_control, " "));
    }
}
