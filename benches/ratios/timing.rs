use std::time::{Duration, Instant};

use bevy::{prelude::*, time::TimeUpdateStrategy};

pub fn millis(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn percentile(times: &mut [f64], percent: usize) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) * percent / 100]
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// Takes the two in turns, so that a drifting machine slows both alike, prints their medians, and
/// returns the ratio of those.
pub fn compare(
    name: &str,
    baseline: &str,
    target: f64,
    samples: usize,
    mut ours: impl FnMut() -> f64,
    mut plain: impl FnMut() -> f64,
) -> f64 {
    let (mut ours, mut plain): (Vec<_>, Vec<_>) = (0..samples).map(|_| (ours(), plain())).unzip();
    let (ours, plain) = (percentile(&mut ours, 50), percentile(&mut plain, 50));
    let verdict = verdict(ours / plain <= target);
    println!(
        "{name}: {ours:.4} ms, {baseline} {plain:.4} ms, {:.3}x (target {target}x, {verdict})",
        ours / plain
    );
    ours / plain
}

/// An app in each of whose frames this many of Bevy's fixed steps are due.
pub fn app(steps_per_frame: u32) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 64 * steps_per_frame,
    ));
    app
}

pub fn start(mut app: App) -> App {
    app.finish();
    app.cleanup();
    app.update();
    assert_eq!(app.should_exit(), None);
    app
}

/// The bytes of memory that the process holds, on Linux.
pub fn resident() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}
