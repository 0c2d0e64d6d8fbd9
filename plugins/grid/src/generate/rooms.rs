use std::collections::BTreeMap;

use bevy_math::{IRect, IVec2};
use rand::RngExt;

use super::{Builder, DOOR, FLOOR, Layout, WALL, plots};
use crate::{GridError, Terrain, cells_in};

const PLOT: IVec2 = IVec2::new(13, 10);

/// A dungeon of rooms with doors, joined by corridors with a few loops.
pub fn rooms(size: IVec2, seed: u64) -> Result<Layout, GridError> {
    let mut dungeon = Builder::new(size, WALL, seed)?;
    let mut hubs = BTreeMap::new();
    for (place, plot) in plots(IRect { min: IVec2::ZERO, max: size - 1 }, PLOT) {
        let space = plot.inflate(-1);
        let extent = dungeon.cell_in(IRect { min: IVec2::new(3, 2), max: space.size() - 1 });
        let corner = dungeon.cell_in(IRect { min: space.min, max: space.max - extent });
        let room = IRect { min: corner, max: corner + extent };
        dungeon.grid.fill(room, &FLOOR)?;
        dungeon.rooms.push(room);

        let hub = dungeon.cell_in(room.inflate(-1));
        hubs.insert(place.to_array(), hub);
        // Each room is joined to the one on its left or the one above, and so to the first.
        let mut earlier: Vec<_> = [IVec2::X, IVec2::Y]
            .iter()
            .filter_map(|back| hubs.get(&(place - back).to_array()))
            .collect();
        if earlier.len() == 2 && dungeon.dice.random_ratio(4, 5) {
            earlier.remove(usize::from(dungeon.dice.random::<bool>()));
        }
        for &other in earlier {
            let bend =
                if dungeon.dice.random() { hub.with_x(other.x) } else { hub.with_y(other.y) };
            dungeon.grid.fill(IRect::from_corners(hub, bend), &FLOOR)?;
            dungeon.grid.fill(IRect::from_corners(bend, other), &FLOOR)?;
        }
    }
    for room in dungeon.rooms.clone() {
        for cell in cells_in(room.inflate(1)).filter(|&cell| !room.contains(cell)) {
            let is_both = |way: IVec2, terrain: &Terrain| {
                dungeon.grid.is(cell + way, terrain) && dungeon.grid.is(cell - way, terrain)
            };
            let is_gap = [IVec2::X, IVec2::Y]
                .iter()
                .any(|&way| is_both(way, &WALL) && is_both(way.perp(), &FLOOR));
            if is_gap && dungeon.grid.is(cell, &FLOOR) {
                dungeon.grid.set(cell, &DOOR)?;
            }
        }
    }
    Ok(dungeon.finish())
}
