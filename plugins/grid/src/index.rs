//! What the searches read in place of the terrain. An edit keeps it true by flipping a few bits.

use bevy_math::IVec2;

use crate::{Direction, Terrain, lanes::Lanes, regions::LazyRegions};

#[derive(Clone)]
pub(crate) struct Index {
    /// In the order of [`Direction::STRAIGHT`].
    pub(crate) walkable: [Lanes; 4],
    /// Eastwards, and southwards.
    pub(crate) transparent: [Lanes; 2],
    /// By terrain id: what it costs to enter, or 0 if that cannot be done.
    pub(crate) costs: [u8; 256],
    /// The same for each cell, with a border of zeros, in rows of `stride`.
    pub(crate) tolls: Vec<u8>,
    pub(crate) stride: usize,
    /// How many cells cost more than an ordinary step.
    pub(crate) weighted: usize,
    /// Without, and with, steps between cells that meet only at a corner.
    pub(crate) regions: [LazyRegions; 2],
}

impl Index {
    pub(crate) fn new(size: IVec2, palette: &[Terrain], cells: &[u8]) -> Self {
        let costs: [u8; 256] = std::array::from_fn(|id| palette.get(id).map_or(0, Terrain::toll));
        let clear: [bool; 256] =
            std::array::from_fn(|id| palette.get(id).is_some_and(|terrain| terrain.transparent));
        let open = costs.map(|cost| cost > 0);
        let stride = padded(size.x) as usize;
        let mut tolls = vec![0; stride * (size.y as usize + 2)];
        for (ids, row) in cells.chunks(size.x as usize).zip(tolls[stride + 1..].chunks_mut(stride))
        {
            ids.iter().zip(row).for_each(|(&id, toll)| *toll = costs[usize::from(id)]);
        }
        Self {
            tolls,
            stride,
            walkable: Direction::STRAIGHT.map(|way| Lanes::new(size, way, cells, &open)),
            transparent: [Direction::East, Direction::South]
                .map(|way| Lanes::new(size, way, cells, &clear)),
            costs,
            weighted: cells.iter().filter(|&&id| costs[usize::from(id)] > 1).count(),
            regions: Default::default(),
        }
    }

    /// Where a cell of the grid is among the tolls.
    #[inline]
    pub(crate) fn place(&self, cell: IVec2) -> usize {
        (cell.y + 1) as u32 as usize * self.stride + (cell.x + 1) as u32 as usize
    }

    /// The walkable cells, row by row.
    #[inline]
    pub(crate) fn rows(&self) -> &Lanes {
        &self.walkable[1]
    }

    /// A bit for each of [`Direction::ALL`] in which the neighbour is walkable.
    #[inline]
    pub(crate) fn open_around(&self, cell: IVec2) -> usize {
        let rows = self.rows();
        let west = rows.bit(cell) - 1;
        let [above, level, below] =
            [-rows.stride, 0, rows.stride].map(|down| rows.ahead(west + down) as usize);
        (above & 0b110) >> 1
            | level & 0b100
            | (below & 0b100) << 1
            | (below & 0b10) << 3
            | (below & 1) << 5
            | (level & 1) << 6
            | (above & 1) << 7
    }

    pub(crate) fn note_change(&mut self, cell: IVec2, old: &Terrain, new: &Terrain) {
        if old.walkable != new.walkable {
            self.walkable.iter_mut().for_each(|lanes| lanes.flip(cell));
            self.regions.iter_mut().for_each(LazyRegions::forget);
        }
        if old.transparent != new.transparent {
            self.transparent.iter_mut().for_each(|lanes| lanes.flip(cell));
        }
        let place = self.place(cell);
        self.tolls[place] = new.toll();
        self.weighted = self.weighted + usize::from(new.toll() > 1) - usize::from(old.toll() > 1);
    }
}

/// A row's length with its border. Rows a power of two apart would fight for the same cache lines.
pub(crate) fn padded(width: i32) -> i32 {
    (width + 2 + 7) & !7 | 8
}

/// It follows from the rest of the grid.
impl PartialEq for Index {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Index {}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("..")
    }
}
