//! A* that takes its cells in batches of nearly equal promise, so that the processor can work on
//! several at once. A cell that turns out cheaper after all is expanded again.

use bevy_math::IVec2;

use super::{
    Frontier, Path, Quest,
    frontier::{pack, unpack},
};
use crate::{Direction, grid::around, onward::ANY_WAY};

const BUCKET: u64 = 256;
/// More than the dearest step can add to an estimate.
const BUCKETS: usize = 1024;
/// The newest cells of a bucket go first, which keeps a search going towards its goal.
const BATCH: usize = 32;

#[derive(Default)]
pub(super) struct Buckets(Vec<Vec<u32>>);

pub(super) fn search(
    frontier: &mut Frontier,
    Buckets(buckets): &mut Buckets,
    quest: Quest,
    estimate: impl Fn(IVec2) -> u64,
    is_open: impl Fn(IVec2) -> bool,
    is_goal: impl Fn(IVec2) -> bool,
    path: &mut Path,
) -> Option<()> {
    let Quest { grid, movement, from, mut limit, .. } = quest;
    let (lookup, exits) = (&grid.lookup, &movement.onward()[ANY_WAY]);
    buckets.resize_with(BUCKETS, Vec::new);
    let (buckets, ring) = (&mut buckets[..BUCKETS], |bucket: u64| bucket as usize % BUCKETS);
    let mut now = estimate(from) / BUCKET;
    let (mut last, mut best) = (now, None);
    frontier.begin(quest);
    buckets[ring(now)].push(pack(from));

    let (mut batch, mut improved) = ([0; BATCH], [0; 8 * BATCH]);
    while now <= last && now * BUCKET <= limit {
        let bucket = &mut buckets[ring(now)];
        if bucket.is_empty() {
            now += 1;
            continue;
        }
        let mut count = 0;
        for packed in bucket.drain(bucket.len().saturating_sub(BATCH)..) {
            batch[count % BATCH] = packed;
            count += usize::from(frontier.close(lookup.place(unpack(packed))));
        }
        if frontier.is_hopeless(&quest, count) {
            break;
        }
        let mut found = 0;
        for &packed in &batch[..count] {
            let (cell, place) = (unpack(packed), lookup.place(unpack(packed)));
            let cost = frontier.cost(place);
            if best.is_some() && cost + estimate(cell) >= limit {
                continue;
            } else if is_goal(cell) {
                (best, limit) = (Some(cell), cost);
                continue;
            }
            let tolls = around(&lookup.tolls, place, lookup.stride);
            let open = tolls.iter().rev().fold(0, |open, &toll| 2 * open + u8::from(toll != 0));
            frontier.offer_around(
                place,
                lookup.stride,
                tolls,
                exits[usize::from(open)],
                |way, is_better| {
                    improved[found % (8 * BATCH)] = packed.wrapping_add(pack(way.offset()));
                    found += usize::from(is_better);
                },
            );
        }
        for &packed in &improved[..found] {
            let cell = unpack(packed);
            let whole = frontier.cost(lookup.place(cell)) + estimate(cell);
            if whole <= limit && is_open(cell) {
                buckets[ring(whole / BUCKET)].push(packed);
                last = last.max(whole / BUCKET);
            }
        }
    }
    (now..=last).for_each(|bucket| buckets[ring(bucket)].clear());

    let mut cell = best?;
    path.cost = limit;
    path.steps.clear();
    while cell != from {
        let step = Direction::ALL[frontier.step_into(lookup.place(cell))];
        path.steps.push(step);
        cell -= step.offset();
    }
    path.steps.reverse();
    Some(())
}
