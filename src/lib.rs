#![doc = include_str!("../docs/guide.md")]
#![doc = include_str!("../docs/troubleshooting.md")]

mod group;
#[cfg(feature = "referee")]
pub mod testing;

pub use group::TroupePlugins;
#[cfg(feature = "actors")]
pub use troupe_actors as actors;
#[cfg(feature = "board")]
pub use troupe_board as board;
#[cfg(feature = "content")]
pub use troupe_content as content;
#[cfg(feature = "debug_ui")]
pub use troupe_debug_ui as debug_ui;
#[cfg(feature = "flow")]
pub use troupe_flow as flow;
#[cfg(feature = "grid")]
pub use troupe_grid as grid;
#[cfg(feature = "history")]
pub use troupe_history as history;
#[cfg(feature = "launcher")]
pub use troupe_launcher as launcher;
#[cfg(feature = "levels")]
pub use troupe_levels as levels;
#[cfg(feature = "map_view")]
pub use troupe_map_view as map_view;
#[cfg(feature = "messages")]
pub use troupe_messages as messages;
#[cfg(feature = "mix")]
pub use troupe_mix as mix;
pub use troupe_modules as modules;
#[cfg(feature = "net")]
pub use troupe_net as net;
#[cfg(feature = "player")]
pub use troupe_player as player;
#[cfg(feature = "referee")]
pub use troupe_referee as referee;
#[cfg(feature = "screen")]
pub use troupe_screen as screen;
#[cfg(feature = "stats")]
pub use troupe_stats as stats;

/// What most games need, from every plugin that is enabled.
pub mod prelude {
    #[cfg(feature = "actors")]
    pub use crate::actors::prelude::*;
    #[cfg(feature = "board")]
    pub use crate::board::prelude::*;
    #[cfg(feature = "content")]
    pub use crate::content::prelude::*;
    #[cfg(feature = "debug_ui")]
    pub use crate::debug_ui::prelude::*;
    #[cfg(feature = "flow")]
    pub use crate::flow::prelude::*;
    #[cfg(feature = "grid")]
    pub use crate::grid::prelude::*;
    #[cfg(feature = "history")]
    pub use crate::history::prelude::*;
    #[cfg(feature = "launcher")]
    pub use crate::launcher::prelude::*;
    #[cfg(feature = "levels")]
    pub use crate::levels::prelude::*;
    #[cfg(feature = "map_view")]
    pub use crate::map_view::prelude::*;
    #[cfg(feature = "messages")]
    pub use crate::messages::prelude::*;
    #[cfg(feature = "mix")]
    pub use crate::mix::prelude::*;
    #[cfg(feature = "net")]
    pub use crate::net::prelude::*;
    #[cfg(feature = "player")]
    pub use crate::player::prelude::*;
    #[cfg(feature = "referee")]
    pub use crate::referee::prelude::*;
    #[cfg(feature = "screen")]
    pub use crate::screen::prelude::*;
    #[cfg(feature = "stats")]
    pub use crate::stats::prelude::*;
    pub use crate::{TroupePlugins, modules::prelude::*};
}

/// Has `cargo test` compile and run the code in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/modules.md")]
#[doc = include_str!("../docs/flow.md")]
#[doc = include_str!("../docs/referee.md")]
#[doc = include_str!("../docs/history.md")]
#[doc = include_str!("../docs/concerns.md")]
#[doc = include_str!("../docs/content.md")]
#[doc = include_str!("../docs/debug-ui.md")]
#[doc = include_str!("../docs/grid.md")]
#[doc = include_str!("../docs/board.md")]
#[doc = include_str!("../docs/mix.md")]
#[doc = include_str!("../docs/net.md")]
#[doc = include_str!("../docs/command-line.md")]
#[doc = include_str!("../docs/existing-game.md")]
#[doc = include_str!("../docs/testing.md")]
#[doc = include_str!("../docs/shipping.md")]
struct Manual;
