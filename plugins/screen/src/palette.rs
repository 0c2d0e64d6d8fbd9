//! The colours that all of Troupe's panels share.

use bevy_egui::egui::Color32;

/// For titles and notices.
pub const GOLD: Color32 = Color32::from_rgb(226, 186, 106);
/// For what has gone wrong.
pub const RED: Color32 = Color32::from_rgb(255, 128, 118);
/// For the text that matters most.
pub const BRIGHT: Color32 = Color32::from_rgb(236, 238, 242);
