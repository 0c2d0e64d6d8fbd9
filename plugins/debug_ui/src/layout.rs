//! Where each tab is, kept from one run to the next.

use std::path::Path;

use bevy::prelude::*;
use egui_dock::{DockState, NodeIndex};
use serde::{Deserialize, Serialize};
use troupe_screen::egui;

const FILE: &str = "debug_layout.ron";
const BELOW: [&str; 4] = ["Timeline", "Referee", "Messages", "Speed"];

#[derive(Resource, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub(crate) width: f32,
    pub(crate) dock: DockState<String>,
    /// The titles of the panels whose modules are off.
    pub(crate) closed: Vec<String>,
    #[serde(skip)]
    on_file: String,
}

impl Layout {
    pub(crate) const WIDTH: f32 = 440.0;

    pub(crate) fn new(titles: impl Iterator<Item = &'static str>) -> Self {
        let (mut below, above): (Vec<_>, Vec<_>) =
            titles.map(str::to_owned).partition(|title| BELOW.contains(&&**title));
        below.sort_by_key(|title| BELOW.iter().position(|own| own == title));
        let mut dock = DockState::new(above);
        if !below.is_empty() {
            dock.main_surface_mut().split_below(NodeIndex::root(), 0.56, below);
        }
        Self { width: Self::WIDTH, dock, closed: Vec::new(), on_file: String::new() }
    }

    /// One that cannot be read is as good as none.
    pub(crate) fn read(folder: &Path) -> Option<Self> {
        let on_file = std::fs::read_to_string(folder.join(FILE)).ok()?;
        let mut layout: Self = ron::from_str(&on_file).ok()?;
        // egui_dock keeps where a floating window's tabs were, and not where it was.
        for surface in layout.dock.iter_surfaces_mut() {
            if let egui_dock::Surface::Window(tree, window) = surface
                && let Some(area) =
                    tree.root_node().and_then(|node| node.rect()).filter(|area| area.is_finite())
            {
                let frame = egui::Frame::window(&default()).total_margin();
                let area = area + frame;
                window.set_position(area.min).set_size(area.size());
            }
        }
        Some(Self { on_file, ..layout })
    }

    pub(crate) fn write(&mut self, folder: &Path) {
        if let Some(text) = ron::to_string(self).ok().filter(|text| *text != self.on_file) {
            let written = std::fs::create_dir_all(folder)
                .and_then(|()| std::fs::write(folder.join(FILE), &text));
            written.unwrap_or_else(|error| {
                warn!("{}: cannot keep the layout: {error}.", folder.join(FILE).display())
            });
            self.on_file = text;
        }
    }
}
