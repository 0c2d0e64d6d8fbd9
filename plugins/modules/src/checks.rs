//! Finds the mistakes in modules' needs, alternatives and fallbacks.

use bevy::prelude::*;

use crate::{Findings, Modules};

pub(crate) fn check_modules(modules: Res<Modules>, findings: Res<Findings>) {
    let name_of = |index: usize| modules.entries[index].handle.name();
    for (index, module) in modules.iter().enumerate() {
        let (name, options) = (module.name(), module.module());
        let named = module.needs().map(|need| ("needs", need));
        let named = named.chain(module.alternative_to().map(|head| ("is an alternative to", head)));
        for (verb, other) in
            named.chain(options.tuning.fallback.as_deref().map(|next| ("falls back to", next)))
        {
            if let Err(unknown) = modules.index(other) {
                findings.error(
                    format!("module `{name}` {verb} `{other}`, which is not in the app"),
                    unknown.hint(),
                );
            }
        }
        if let Some(head) =
            modules.get(module.family()).filter(|head| head.family() != module.family())
        {
            findings.error(
                format!(
                    "module `{name}` is an alternative to `{}`, itself an alternative",
                    head.name()
                ),
                format!("Make it an alternative to `{}`.", head.family()),
            );
        }
        let starts_on = |index: usize| modules.entries[index].handle.module().initial.is_showing();
        if let Some(rival) = (0..index)
            .find(|&other| modules.are_rivals(index, other) && starts_on(index) && starts_on(other))
        {
            findings.error(
                format!("the alternatives `{}` and `{name}` both start on", name_of(rival)),
                "Add `.starting(ModuleState::Off)` to one of them.",
            );
        }

        let closure = modules.closure(index);
        let needed_by =
            |&at: &usize| closure.iter().find(|&&(need, _)| need == at).map(|&(_, by)| by);
        let way_back: Vec<_> =
            std::iter::successors(needed_by(&index), |at| needed_by(at).filter(|_| *at != index))
                .collect();
        // Every member of a cycle finds it, and the first one reports it.
        if way_back.iter().min() == Some(&index) {
            let path: Vec<_> = way_back
                .iter()
                .rev()
                .chain([&index])
                .map(|&at| format!("`{}`", name_of(at)))
                .collect();
            findings.error(
                format!("modules need each other: {}", path.join(" needs ")),
                "Remove one of these needs.",
            );
        }
        let together: Vec<_> = modules.all_needs(index).chain([index]).collect();
        let mut pairs = together.iter().flat_map(|&a| together.iter().map(move |&b| (a, b)));
        if let Some((a, b)) = pairs.find(|&(a, b)| modules.are_rivals(a, b)) {
            findings.error(
                format!("module `{name}` can never be on: that takes both of the alternatives `{}` and `{}`", name_of(a), name_of(b)),
                "Remove one of the needs that lead to them.",
            );
        }
    }
}
