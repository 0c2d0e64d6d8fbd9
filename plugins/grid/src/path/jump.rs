//! Jump point search (Harabor and Grastien), which scans a word of cells at a time.

use std::iter::repeat_n;

use bevy_math::IVec2;

use super::{
    Frontier, Path, Quest,
    frontier::{pack, unpack},
    queue::Queue,
};
use crate::{Direction, Movement, lanes::WINDOW, onward::ANY_WAY};

/// A slant is put off once it promises this much less than where it began. Otherwise it would scan
/// a whole open map for a short path.
const DETOUR: u64 = 3 * Movement::STRAIGHT_COST;

#[derive(Default)]
pub(super) struct Jumps {
    queue: Queue,
    /// Where each cell was reached from.
    parents: Vec<u32>,
}

struct Jumper<'a> {
    jumps: &'a mut Jumps,
    frontier: &'a mut Frontier,
    quest: Quest<'a>,
    to: IVec2,
    /// The cell that is being expanded.
    parent: IVec2,
}

pub(super) fn search(
    frontier: &mut Frontier,
    jumps: &mut Jumps,
    quest: Quest,
    to: IVec2,
    path: &mut Path,
) -> Option<()> {
    let Quest { grid, movement, from, .. } = quest;
    if jumps.parents.len() < grid.lookup.tolls.len() {
        jumps.parents = vec![0; grid.lookup.tolls.len()];
    }
    frontier.begin(quest);
    jumps.queue.restart(movement.estimate(from, to));
    jumps.queue.push(movement.estimate(from, to), pack(from));
    let mut jumper = Jumper { frontier, jumps, quest, to, parent: from };
    path.cost = loop {
        let cell = unpack(jumper.jumps.queue.pop()?);
        let place = grid.lookup.place(cell);
        if !jumper.frontier.close(place) {
            continue;
        } else if jumper.frontier.is_hopeless(&quest, 1) {
            return None;
        }
        let cost = jumper.frontier.cost(place);
        jumper.parent = cell;
        if cell == to {
            break cost;
        }
        let came = if cell == from { ANY_WAY } else { jumper.frontier.step_into(place) };
        let mut ways = movement.onward()[came][grid.lookup.open_around(cell)];
        while ways != 0 {
            jumper.go(cell, cost, Direction::ALL[ways.trailing_zeros() as usize]);
            ways &= ways - 1;
        }
    };

    path.steps.clear();
    let mut cell = to;
    while cell != from {
        let parent = unpack(jumps.parents[frontier.slot(grid.lookup.place(cell))]);
        let way = cell - parent;
        let slant = match movement {
            Movement::Straight => way.with_x(0),
            _ => way.signum() * way.abs().min_element(),
        };
        for leg in [way - slant, slant] {
            let count = leg.abs().max_element() as usize;
            path.steps.extend(repeat_n(Direction::of(leg).unwrap_or(Direction::North), count));
        }
        cell = parent;
    }
    path.steps.reverse();
    Some(())
}

impl Jumper<'_> {
    fn is_slant(&self, way: Direction) -> bool {
        way.is_diagonal() || (self.quest.movement == Movement::Straight && way.offset().x == 0)
    }

    #[inline]
    fn go(&mut self, cell: IVec2, cost: u64, way: Direction) {
        if self.is_slant(way) { self.slant(cell, cost, way) } else { self.scan(cell, cost, way) }
    }

    /// Steps along, and scans to both sides from each cell.
    fn slant(&mut self, mut cell: IVec2, mut cost: u64, way: Direction) {
        let (movement, rows, step) =
            (self.quest.movement, self.quest.grid.lookup.rows(), way.offset());
        let bound = cost + movement.estimate(cell, self.to) + DETOUR;
        let fan = if way.is_diagonal() { 1 } else { 2 };
        let (across, down) = (step.with_y(0), step.with_x(0));
        loop {
            let (first, second) = (rows.has(cell + across), rows.has(cell + down));
            let squeezes = way.is_diagonal() & !(first & second);
            cell += step;
            cost += Movement::base_cost(way);
            if !rows.has(cell) | (squeezes & (movement != Movement::Diagonal)) {
                return;
            }
            let turns_corner = squeezes
                && ((!first && rows.has(cell + across - down))
                    || (!second && rows.has(cell + down - across)));
            if turns_corner || cell == self.to || cost + movement.estimate(cell, self.to) > bound {
                return self.reach(cell, cost, way);
            }
            self.scan(cell, cost, way.turned(-fan));
            self.scan(cell, cost, way.turned(fan));
        }
    }

    /// Looks straight ahead for the goal, or a corner to go round.
    #[inline]
    fn scan(&mut self, cell: IVec2, cost: u64, way: Direction) {
        const LEAP: i32 = WINDOW - 2;
        let lanes = &self.quest.grid.lookup.walkable[way as usize / 2];
        let (start, cuts_corners) = (lanes.bit(cell), self.quest.movement == Movement::Diagonal);
        let corners =
            |side: u64| if cuts_corners { !side & side >> 1 } else { side & !(side << 1) };
        let mut gone = 0;
        let (mut length, mut is_corner) = loop {
            let bit = start + gone;
            let blocked = !lanes.ahead(bit);
            let stops = blocked
                | corners(lanes.ahead(bit - lanes.stride))
                | corners(lanes.ahead(bit + lanes.stride));
            let stop = (stops & !1 | 1 << (LEAP + 1)).trailing_zeros() as i32;
            if stop <= LEAP {
                let is_wall = (blocked >> stop & 1) as i32;
                break (gone + stop - is_wall, is_wall == 0);
            }
            gone += LEAP;
        };
        let goal = lanes.bit(self.to) - start;
        if (goal.wrapping_sub(1) as u32) < length as u32 {
            (length, is_corner) = (goal, true);
        }
        if is_corner {
            self.reach(
                cell + way.offset() * length,
                cost + Movement::STRAIGHT_COST * length as u64,
                way,
            );
        }
    }

    #[inline]
    fn reach(&mut self, cell: IVec2, cost: u64, way: Direction) {
        let (place, left) =
            (self.quest.grid.lookup.place(cell), self.quest.movement.estimate(cell, self.to));
        if cost + left <= self.quest.limit && self.frontier.offer(place, cost, way) {
            self.jumps.parents[self.frontier.slot(place)] = pack(self.parent);
            self.jumps.queue.push(cost + left, pack(cell));
        }
    }
}
