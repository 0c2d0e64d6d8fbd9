//! A game's models as RON files: built in, overridden from a folder, checked, and reloaded while
//! the game runs.

mod catalog;
mod files;
mod reload;
pub mod text;

pub use catalog::Catalog;
pub use files::{Files, Place};
pub use reload::{Content, ContentAppExt, ContentNotice, Reload};
pub use text::ContentError;

/// What most users of this crate need.
pub mod prelude {
    pub use crate::{Catalog, Content, ContentAppExt, ContentError, ContentNotice, Files, Reload};
}
