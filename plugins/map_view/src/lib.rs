//! A view of the level and who is on it, with a camera that follows.
//!
//! Give terrain its [`Look`] and entities their [`Glyph`], and put [`MapFocus`] on the hero. What
//! is to be shown is in [`MapView`], which is plain data; the `draw` feature draws it.

mod compose;
#[cfg(feature = "draw")]
mod draw;
#[cfg(feature = "draw")]
mod font;
mod look;
mod view;

use bevy::prelude::*;
use troupe_flow::FrameSystems;
use troupe_levels::LevelsPlugin;
use troupe_modules::{Module, ModuleAppExt, OnModule};
use troupe_screen::ScreenPlugin;

#[cfg(feature = "draw")]
pub use draw::MapCamera;
pub use look::{Glyph, Look, MapFocus, MapStyle};
pub use view::{Light, MapView, Tile};

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{
        Glyph, Light, Look, MapFocus, MapStyle, MapView, MapViewAppExt, MapViewPlugin,
        MapViewSystems,
    };
}

/// The map view's stages, in [`FrameSystems::Output`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MapViewSystems {
    /// Fills [`MapView`]. Change a [`Glyph`] before this, and place your own sprites after it.
    Compose,
    /// Moves the camera and draws the glyphs.
    Draw,
}

/// Adds the module `map_view`. While it is off the map is gone and [`MapView`] is empty; the game
/// goes on, and so does exploring.
#[derive(Default)]
pub struct MapViewPlugin;

impl MapViewPlugin {
    /// The module's name.
    pub const NAME: &str = "map_view";
}

impl Plugin for MapViewPlugin {
    fn build(&self, app: &mut App) {
        let module = Module::new(Self::NAME).about("Shows the map and who is on it");
        app.add_plugins((LevelsPlugin, ScreenPlugin)).add_module(module, |app: &mut App| {
            use MapViewSystems::*;
            app.init_resource::<MapStyle>()
                .init_resource::<MapView>()
                .configure_sets(Update, (Compose, Draw).chain().in_set(FrameSystems::Output))
                .add_systems(Update, compose::compose_map.in_set(Compose))
                .add_systems(OnModule::off(Self::NAME), |mut view: ResMut<MapView>| {
                    *view = default()
                });
            #[cfg(feature = "draw")]
            app.add_plugins(draw::plugin);
        });
    }
}

/// Tells the map view how the game looks.
pub trait MapViewAppExt {
    /// Sets the look of the terrain of that name. One that has none is drawn as `·` or `#`.
    fn add_look(&mut self, terrain: impl Into<String>, look: Look) -> &mut Self;
}

impl MapViewAppExt for App {
    fn add_look(&mut self, terrain: impl Into<String>, look: Look) -> &mut Self {
        self.world_mut().get_resource_or_init::<MapStyle>().looks.insert(terrain.into(), look);
        self
    }
}
