//! Measures each speed target beside its baseline, in one run.
//!
//! `cargo bench --bench ratios [-- NAME]` runs them all, or those whose name contains `NAME`.

mod channels;
mod derived_order;
mod history;
mod mix;
mod modules;
mod net;
mod timing;

#[path = "../../tests/support/messy.rs"]
mod messy;

#[path = "../../examples/space/mod.rs"]
mod space;

#[path = "../../examples/asteroids"]
mod asteroids_example {
    pub mod game;
}

#[path = "../../tests/support/relay.rs"]
mod relay;

#[path = "../../examples/connect_four/game.rs"]
#[expect(dead_code, reason = "the front ends use the rest")]
mod connect_four;

fn main() {
    let benchmarks: [(&str, fn()); 10] = [
        ("modules", modules::run),
        ("channels", channels::run),
        ("build", derived_order::build),
        ("frame", derived_order::frame),
        ("files", history::files),
        ("recording", history::recording),
        ("pairs", mix::pairs),
        ("rocks", mix::rocks),
        ("soak", mix::soak),
        ("net", net::run),
    ];
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    benchmarks.iter().filter(|(name, _)| name.contains(&wanted)).for_each(|(_, run)| run());
}
