use std::path::PathBuf;

use clap::{Args, ValueEnum};

/// The flags that every game has.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Options of every Troupe game", about = None, long_about = None)]
pub struct Options {
    /// The run's seed; random, and shown, when absent
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The game's options, in RON
    #[arg(long, value_name = "FILE")]
    pub setup: Option<PathBuf>,
    /// Run with no window, as fast as possible, until only a human could go on
    #[arg(long)]
    pub headless: bool,
    /// Let bots take the human seats
    #[arg(long)]
    pub bot: bool,
    /// Stop once the step counter reaches N, or at game over
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Play on past what would end the game
    #[arg(long)]
    pub endless: bool,
    /// Start with this module off; may repeat
    #[arg(long, value_name = "NAME")]
    pub off: Vec<String>,
    /// Start with this module on; may repeat
    #[arg(long, value_name = "NAME")]
    pub on: Vec<String>,
    /// Read module chains from this RON file, in place of the game's own
    #[arg(long, value_name = "FILE")]
    pub modules: Option<PathBuf>,
    /// Start with this chain of modules; with --modules, its first one when absent
    #[arg(long, value_name = "NAME")]
    pub chain: Option<String>,
    /// Print the architecture report and exit; the status is 1 after a violation
    #[arg(long, conflicts_with = "graph")]
    pub check: bool,
    /// Print the graph of systems and messages and exit
    #[arg(long, value_name = "FORMAT")]
    pub graph: Option<GraphFormat>,
    /// Start from a save or the end of a recording, with the seed and setup that it holds
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Save on exit
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Write a recording
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a recording, and fail where it differs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["load", "record", "autosave"])]
    pub replay: Option<PathBuf>,
    /// Autosave into this folder, and not the platform's
    #[arg(long, value_name = "DIR")]
    pub autosave: Option<PathBuf>,
    /// Prove while running that every step repeats exactly from a snapshot
    #[arg(long)]
    pub verify: bool,
    /// The size of the compute pool; one for each core when absent
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    /// Files in this folder override the game's built-in ones, under the same paths
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// Write a PNG of the last frame on exit
    #[arg(long, value_name = "FILE", value_parser = png_path, conflicts_with_all = ["headless", "check", "graph"])]
    pub screenshot: Option<PathBuf>,
    /// On exit, print one JSON object as the last line of standard output
    #[arg(long, conflicts_with_all = ["check", "graph"])]
    pub report: bool,
    /// The flags of network play
    #[cfg(feature = "net")]
    #[command(flatten)]
    pub net: crate::NetOptions,
    /// Whether a human plays a headless run, as on a console. A game's own flag sets it.
    #[arg(skip)]
    pub has_console: bool,
    /// Those of the game's own flags that were given, as in `--size`. A game that is loaded or
    /// replayed is said to ignore them, so take out any that set nothing up.
    #[arg(skip)]
    pub setup_flags: Vec<String>,
}

impl Options {
    /// Whether the flags say which game to play, so that no title screen or offer should come first.
    pub fn skips_title(&self) -> bool {
        self.seed.is_some()
            || self.bot
            || self.headless
            || self.load.is_some()
            || self.replay.is_some()
            || self.is_guest()
    }

    /// Whether no human is there to play.
    pub fn is_unattended(&self) -> bool {
        self.headless && !self.has_console
    }

    /// Whether `--host` was given.
    pub fn is_host(&self) -> bool {
        cfg_select! { feature = "net" => self.net.host.is_some(), _ => false }
    }

    /// Whether `--join` was given.
    pub fn is_guest(&self) -> bool {
        cfg_select! { feature = "net" => self.net.join.is_some(), _ => false }
    }

    /// Whether the run opens a window.
    pub(crate) fn has_window(&self) -> bool {
        !self.headless && !self.check && self.graph.is_none()
    }
}

/// What `--graph` prints.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// Graphviz's DOT language
    Dot,
    /// A Mermaid flowchart
    Mermaid,
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("the file's name has to end in .png")
}
