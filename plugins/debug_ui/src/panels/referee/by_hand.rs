//! Submits an action that is typed as RON.

use bevy::prelude::*;
use troupe_modules::KeepAwake;
use troupe_referee::{AnyAction, Roster, Seat, Seats};
use troupe_screen::egui;

use crate::{DebugUi, widgets::*};

#[derive(Default)]
pub(super) struct Form {
    rule: Option<&'static str>,
    text: String,
    has_no_seat: bool,
    problem: String,
}

pub(super) fn show(ui: &mut egui::Ui, world: &mut World, form: &mut Form) {
    let selected =
        world.resource::<DebugUi>().selected.and_then(|entity| world.get::<Seat>(entity).copied());
    let seat = selected
        .or(world.query::<&Seat>().iter(world).min().copied())
        .filter(|_| !form.has_no_seat);
    ui.horizontal(|ui| {
        let entered = field(ui, &mut form.text, "as in Walk(East)", ui.available_width() - 230.0)
            .lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let (rules, chosen) = (Roster::of(world).rules, form.rule.unwrap_or("Any rule"));
        egui::ComboBox::from_id_salt("rule")
            .selected_text(chosen)
            .width(80.0)
            .truncate()
            .height(300.0)
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut form.rule, None, "Any rule");
                rules
                    .iter()
                    .for_each(|&rule| _ = ui.selectable_value(&mut form.rule, Some(rule), rule));
            });
        ui.checkbox(&mut form.has_no_seat, "No seat")
            .on_hover_text("It has no actor, and takes no time.");
        if ui.button("Submit").clicked() || entered {
            form.problem.clear();
            match (read_action(world, &rules, form), seat) {
                (Ok(action), Some(seat)) => world.resource_mut::<Seats>().submit(seat, action),
                (Ok(action), None) => world.resource_mut::<Seats>().intervene(action),
                (Err(problem), _) => form.problem = problem,
            }
            world.write_message(KeepAwake);
        }
    });
    if !form.problem.is_empty() {
        ui.colored_label(RED, &form.problem);
    }
}

/// Unless a rule is chosen, it is the one that has the action's name, or the only one that can read it.
fn read_action(world: &World, rules: &[&'static str], form: &Form) -> Result<AnyAction, String> {
    let name = form.text.split('(').next().unwrap_or_default().trim();
    let mut readings =
        rules.iter().filter_map(|rule| AnyAction::parse(world, rule, &form.text).ok());
    match form.rule.or(rules.iter().copied().find(|rule| rule.eq_ignore_ascii_case(name))) {
        Some(rule) => AnyAction::parse(world, rule, &form.text),
        None => readings
            .next()
            .filter(|_| readings.next().is_none())
            .ok_or("Choose the rule that this is for.".to_owned()),
    }
}
