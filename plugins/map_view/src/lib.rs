//! A view of the level and who is on it, with a camera that follows.
//!
//! Give terrain its [`Look`] and entities their [`Glyph`], and put [`MapFocus`] on the hero. What
//! is to be shown is in [`MapView`], which is plain data; the `draw` feature draws it.

mod compose;
#[cfg(feature = "draw")]
mod draw;
#[cfg(feature = "draw")]
mod font;
mod light;
mod look;
#[cfg(feature = "draw")]
mod minimap;
#[cfg(feature = "draw")]
mod overlay;
mod pointer;
mod sheet;
mod sightings;
mod slides;
mod tooltip;
mod view;

use bevy::prelude::*;
use troupe_flow::FrameSystems;
use troupe_levels::LevelsPlugin;
use troupe_modules::{Module, ModuleAppExt, OnModule};
use troupe_screen::{ScreenPlugin, ScreenSystems};

#[cfg(feature = "draw")]
pub use draw::MapCamera;
pub use look::{Flash, Glyph, Look, MapFocus, MapStyle};
#[cfg(feature = "draw")]
pub use minimap::MinimapPlugin;
pub use pointer::MapRequest;
pub use sheet::TileSheet;
pub use tooltip::MapTooltip;
pub use view::{Figure, Light, MapView, Tile};

/// What most users of this crate need.
pub mod prelude {
    #[cfg(feature = "draw")]
    pub use crate::MinimapPlugin;
    pub use crate::{
        Flash, Glyph, Light, Look, MapFocus, MapRequest, MapStyle, MapTooltip, MapView,
        MapViewAppExt, MapViewPlugin, MapViewSystems, TileSheet,
    };
}

/// The map view's stages, in [`FrameSystems::Output`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MapViewSystems {
    /// Fills [`MapView`]. Change a [`Glyph`] before this, and place your own sprites after it.
    Compose,
    /// It is empty. Add to the [`MapTooltip`] here.
    Describe,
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
        let module = Module::new(Self::NAME).about("Shows the map");
        app.add_shared(map_core).add_module(module, |app: &mut App| {
            use MapViewSystems::*;
            let compose = (
                pointer::answer_requests,
                sightings::forget,
                compose::compose_map,
                tooltip::describe,
            )
                .chain();
            app.add_systems(
                PreUpdate,
                pointer::read_mouse.after(ScreenSystems).before(FrameSystems::Input),
            )
            .add_systems(Update, compose.in_set(Compose))
            .add_systems(
                OnModule::off(Self::NAME),
                |mut view: ResMut<MapView>, mut seen: ResMut<sightings::Sightings>| {
                    (*view, *seen) = default()
                },
            );
            #[cfg(feature = "draw")]
            app.add_plugins(draw::plugin).add_systems(
                troupe_screen::EguiPrimaryContextPass,
                overlay::draw_overlay.in_set(Draw),
            );
        });
    }
}

/// What a game may write to, whether or not anything shows it.
fn map_core(app: &mut App) {
    use MapViewSystems::*;
    app.add_plugins((LevelsPlugin, ScreenPlugin))
        .init_resource::<MapStyle>()
        .init_resource::<MapView>()
        .init_resource::<MapTooltip>()
        .init_resource::<sightings::Sightings>()
        .add_message::<bevy::input::mouse::MouseWheel>()
        .add_message::<MapRequest>()
        .add_message::<Flash>()
        .configure_sets(Update, (Compose, Describe, Draw).chain().in_set(FrameSystems::Output));
}

/// Tells the map view how the game looks.
pub trait MapViewAppExt {
    /// Sets the look of the terrain of that name. One that has none is drawn as `·` or `#`.
    fn add_look(&mut self, terrain: impl Into<String>, look: Look) -> &mut Self;

    /// Gives this glyph to each entity that gets a `C`, also through a load or an undo.
    fn add_glyph<C: Component>(&mut self, glyph: Glyph) -> &mut Self;

    /// Sets how the map is drawn. Earlier looks stay, unless it has others for their terrains.
    fn set_map_style(&mut self, style: MapStyle) -> &mut Self;
}

impl MapViewAppExt for App {
    fn add_look(&mut self, terrain: impl Into<String>, look: Look) -> &mut Self {
        self.add_shared(map_core)
            .world_mut()
            .resource_mut::<MapStyle>()
            .looks
            .insert(terrain.into(), look);
        self
    }

    fn add_glyph<C: Component>(&mut self, glyph: Glyph) -> &mut Self {
        self.add_observer(move |added: On<Add<C>>, mut commands: Commands| {
            commands.entity(added.entity).try_insert(glyph);
        })
    }

    fn set_map_style(&mut self, mut style: MapStyle) -> &mut Self {
        let mut old = self.add_shared(map_core).world_mut().resource_mut::<MapStyle>();
        style.looks = old.looks.drain().chain(style.looks).collect();
        self.insert_resource(style)
    }
}
