use leafwing_input_manager::{clashing_inputs::BasicInputs, prelude::Buttonlike};

use crate::{Pad, Typed};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Super", "Shift"];

/// A key's name, as the player reads it.
pub(crate) fn label(key: &dyn Buttonlike) -> String {
    let any = key.as_reflect();
    if let Some(Typed(character)) = any.downcast_ref() {
        character.to_string()
    } else if let Some(pad) = any.downcast_ref() {
        match pad {
            Pad::Button(button) => {
                format!("🎮{button:?}").replace("DPad", "").replace("Trigger", "T")
            }
            Pad::Plus(axis) => format!("🎮{axis:?}+"),
            Pad::Minus(axis) => format!("🎮{axis:?}-"),
            Pad::Stick(x, y) => format!(
                "🎮{}",
                ["↖↑↗", "←·→", "↙↓↘"][(y.signum() + 1) as usize]
                    .chars()
                    .nth((x.signum() + 1) as usize)
                    .unwrap_or('·')
            ),
        }
    } else if let BasicInputs::Chord(parts) = key.decompose() {
        // A modifier comes apart into its left and right key.
        let sideless = |name: String| {
            let modifier = MODIFIERS.into_iter().find(|modifier| name.starts_with(modifier));
            modifier.map_or(name, str::to_owned)
        };
        let mut names: Vec<_> = parts.iter().map(|part| sideless(label(part.as_ref()))).collect();
        names.dedup();
        names.join("+")
    } else {
        let name = format!("{key:?}").replace("Numpad", "Pad ");
        let short = ["Arrow", "Key", "Digit"].iter().find_map(|prefix| name.strip_prefix(prefix));
        short.unwrap_or(&name).to_owned()
    }
}
