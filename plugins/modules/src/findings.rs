use std::{
    fmt,
    sync::{Mutex, MutexGuard},
};

use bevy::prelude::*;

use crate::lock;

/// A mistake that repeats with new details every frame must not fill the memory.
const MOST_FINDINGS: usize = 1000;

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The game is wrong. Found before the first frame, it stops the app.
    Error,
    /// The game runs, but probably not as intended.
    Warning,
}

/// One mistake in how a game is put together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong, with the names involved.
    pub problem: String,
    /// What to do about it.
    pub cure: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        write!(f, "{label}: {}\n  cure: {}", self.problem, self.cure)
    }
}

/// The mistakes found so far. Each is printed once, to standard error.
///
/// Reporting needs only `Res<Findings>`, so read-only systems can do it too.
#[derive(Resource, Default)]
pub struct Findings(Mutex<List>);

#[derive(Default)]
struct List {
    findings: Vec<Finding>,
    printed: usize,
    silent: bool,
}

impl Findings {
    /// Reports a mistake that makes the game wrong.
    pub fn error(&self, problem: impl Into<String>, cure: impl Into<String>) {
        self.report(Severity::Error, problem, cure);
    }

    /// Reports something that is probably a mistake.
    pub fn warning(&self, problem: impl Into<String>, cure: impl Into<String>) {
        self.report(Severity::Warning, problem, cure);
    }

    /// Passes over one that is known already.
    fn report(&self, severity: Severity, problem: impl Into<String>, cure: impl Into<String>) {
        let finding = Finding { severity, problem: problem.into(), cure: cure.into() };
        let findings = &mut self.list().findings;
        let alike = findings.iter().filter(|known| known.severity == severity);
        if alike.count() < MOST_FINDINGS && !findings.contains(&finding) {
            findings.push(finding);
        }
    }

    /// Every finding, oldest first.
    pub fn all(&self) -> Vec<Finding> {
        self.list().findings.clone()
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        let findings = &self.list().findings;
        findings.iter().any(|f| f.severity == Severity::Error)
    }

    /// Stops the printing, for a caller that shows the findings itself.
    pub fn silence(&self) {
        self.list().silent = true;
    }

    fn list(&self) -> MutexGuard<'_, List> {
        lock(&self.0)
    }
}

pub(crate) fn has_unprinted(findings: Res<Findings>) -> bool {
    let list = findings.list();
    list.printed < list.findings.len()
}

/// Not through the log: an app without `LogPlugin` would exit and never say why.
pub(crate) fn print_new(findings: Res<Findings>) {
    let mut list = findings.list();
    if !list.silent {
        for finding in &list.findings[list.printed..] {
            eprintln!("{finding}\n");
        }
    }
    list.printed = list.findings.len();
}

/// A type's or function's name without its module path.
pub fn short_name(path: &str) -> String {
    let function = path.trim_end_matches("::{{closure}}");
    let name = ShortName(function).to_string();
    if function.len() < path.len() { format!("a closure in {name}") } else { name }
}
