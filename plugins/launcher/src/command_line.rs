//! Which flags a build offers, and how they are parsed.

use std::ffi::OsString;

use clap::{Arg, Args, FromArgMatches, error::ErrorKind, parser::ValueSource};

use crate::Options;

/// What a shipped game does not offer.
const DEVELOPER_FLAGS: [&str; 14] = [
    "headless",
    "bot",
    "steps",
    "endless",
    "off",
    "on",
    "modules",
    "chain",
    "check",
    "graph",
    "verify",
    "assets",
    "screenshot",
    "report",
];

/// A game's name, and the flags that it offers. A name alone converts into one with every flag.
///
/// To ship a game, pass `CommandLine::new("dice").shipped(true)` in place of its name.
#[derive(Clone, Debug)]
pub struct CommandLine {
    pub(crate) game: &'static str,
    is_shipped: bool,
    /// Each with whether a shipped game offers it. The last word on a flag holds.
    choices: Vec<(&'static str, bool)>,
}

impl From<&'static str> for CommandLine {
    fn from(game: &'static str) -> Self {
        Self::new(game)
    }
}

impl CommandLine {
    /// With every flag.
    pub fn new(game: &'static str) -> Self {
        Self { game, is_shipped: false, choices: DEVELOPER_FLAGS.map(|flag| (flag, false)).into() }
    }

    /// Whether the flags that cheat or serve development are absent from `--help`, and refused.
    pub fn shipped(self, is_shipped: bool) -> Self {
        Self { is_shipped, ..self }
    }

    /// Keeps such a flag in the shipped game, as in `keeping("assets")`.
    pub fn keeping(mut self, flag: &'static str) -> Self {
        self.choices.push((flag, true));
        self
    }

    /// Takes another flag out of the shipped game, be it the launcher's or the game's own.
    pub fn without(mut self, flag: &'static str) -> Self {
        self.choices.push((flag, false));
        self
    }

    /// The same as a default, which [`keeping`](Self::keeping) overrides even if it came first. It is
    /// for a library that adds a flag of its own.
    pub fn without_by_default(mut self, flag: &'static str) -> Self {
        self.choices.insert(0, (flag, false));
        self
    }

    pub(crate) fn offers(&self, flag: &str) -> bool {
        let choice = self.choices.iter().rfind(|(name, _)| *name == flag);
        !self.is_shipped || choice.is_none_or(|&(_, is_kept)| is_kept)
    }

    /// Parses arguments, of which the first is the program's name. `--help` comes back as an error.
    pub fn parse<Flags: Args>(
        &self,
        arguments: impl IntoIterator<Item: Into<OsString> + Clone>,
    ) -> Result<(Options, Flags), clap::Error> {
        let own = Flags::augment_args(clap::Command::new(self.game));
        let own_flags: Vec<Arg> = own.get_arguments().cloned().collect();
        let about = own.get_about().cloned().unwrap_or_default();
        let hide = |flag: Arg| if self.offers(name(&flag)) { flag } else { flag.hide(true) };
        let mut command = Options::augment_args(own).about(about).mut_args(hide);
        let flags: Vec<Arg> = command.get_arguments().cloned().collect();
        let is_known = |chosen: &str| flags.iter().any(|flag| name(flag) == chosen);
        if let Some((unknown, _)) = self.choices.iter().find(|(chosen, _)| !is_known(chosen)) {
            let problem = format!("the game's `CommandLine` names {unknown:?}, which is no flag");
            return Err(command.error(ErrorKind::InvalidValue, problem));
        }

        let matches = command.try_get_matches_from_mut(arguments)?;
        let is_given = |flag: &&Arg| {
            matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        if let Some(flag) = flags.iter().filter(is_given).find(|flag| !self.offers(name(flag))) {
            let problem = format!("unexpected argument '--{}' found", name(flag));
            return Err(command.error(ErrorKind::UnknownArgument, problem));
        }
        let mut options = Options::from_arg_matches(&matches)?;
        let given = own_flags.iter().filter(is_given).filter_map(Arg::get_long);
        options.setup_flags = given.map(|long| format!("--{long}")).collect();
        Ok((options, Flags::from_arg_matches(&matches)?))
    }
}

fn name(flag: &Arg) -> &str {
    flag.get_long().unwrap_or(flag.get_id().as_str())
}
