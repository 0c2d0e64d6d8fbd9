use bevy_math::{IRect, IVec2};
use branches::prefetch_read_data;
use serde::{Deserialize, Serialize};

use crate::{Direction, Movement, Terrain, TerrainId, index::Index};

/// A rectangle of terrain. Everything outside it is blocked and opaque.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Grid {
    size: IVec2,
    palette: Vec<Terrain>,
    cells: Vec<u8>,
    #[serde(skip)]
    pub(crate) lookup: Index,
}

/// Why a grid could not be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GridError {
    /// A side is not between 1 and [`Grid::LARGEST`].
    #[error("a map of {0} by {1} cells is not possible: each side must be from 1 to {largest}", largest = Grid::LARGEST)]
    Size(i64, i64),
    /// The cell is not on the grid.
    #[error("the cell {0} is outside the map")]
    Outside(IVec2),
    /// A generator has no room.
    #[error("a generated map needs at least {least} cells a side", least = crate::generate::SMALLEST)]
    TooSmall,
    /// The palette is full.
    #[error("a map can have {most} kinds of terrain at most", most = Grid::MOST_TERRAINS)]
    TooManyTerrains,
    /// Stored cells do not fit their size or palette.
    #[error("the map's cells do not match its size and terrains")]
    Inconsistent,
}

impl Grid {
    /// The most cells on a side.
    pub const LARGEST: i32 = 8192;
    /// The most kinds of terrain in one grid.
    pub const MOST_TERRAINS: usize = 255;

    /// A grid that is all of one terrain.
    pub fn new(size: IVec2, terrain: Terrain) -> Result<Self, GridError> {
        let size = Self::checked_size(size.x.into(), size.y.into())?;
        Unchecked { size, palette: vec![terrain], cells: vec![0; size.element_product() as usize] }
            .try_into()
    }

    /// Its width and height.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        cells_in(IRect { min: IVec2::ZERO, max: self.size - 1 })
    }

    /// The cell's place in [`cells`](Self::cells), for data kept beside the grid.
    #[inline]
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        index(self.size, cell)
    }

    /// Every terrain that the grid has ever had, indexed by [`TerrainId`].
    pub fn palette(&self) -> &[Terrain] {
        &self.palette
    }

    /// The id of the cell's terrain.
    #[inline]
    pub fn id(&self, cell: IVec2) -> Option<TerrainId> {
        self.index(cell).map(|index| TerrainId(self.cells[index]))
    }

    /// The id of each cell's terrain in the part of `area` that is on the grid, a row at a time.
    /// Both corners are included.
    #[inline]
    pub fn rows_in(
        &self,
        area: IRect,
    ) -> impl Iterator<Item = impl Iterator<Item = (IVec2, TerrainId)>> {
        let (min, max) = (area.min.max(IVec2::ZERO), area.max.min(self.size - 1));
        (min.y..max.y + 1).map(move |y| {
            let ids = self.row(y).get(min.x as usize..(max.x + 1) as usize).unwrap_or_default();
            (min.x..).zip(ids).map(move |(x, &id)| (IVec2::new(x, y), TerrainId(id)))
        })
    }

    /// The cell's terrain.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<&Terrain> {
        self.id(cell).map(|id| &self.palette[usize::from(id.0)])
    }

    /// Whether the cell has this terrain.
    pub fn is(&self, cell: IVec2, terrain: &Terrain) -> bool {
        self.get(cell) == Some(terrain)
    }

    /// Whether a path may cross the cell.
    #[inline]
    pub fn is_walkable(&self, cell: IVec2) -> bool {
        self.toll(cell) > 0
    }

    /// Whether sight passes through the cell.
    #[inline]
    pub fn is_transparent(&self, cell: IVec2) -> bool {
        self.get(cell).is_some_and(|terrain| terrain.transparent)
    }

    /// Asks the processor to bring a cell and its neighbours into its cache, and does not wait for them.
    #[inline]
    pub fn prefetch(&self, cell: IVec2) {
        let Some(index) = self.index(cell) else { return };
        for rows in -1..=1 {
            let offset = rows * self.size.x as isize;
            prefetch_read_data::<_, 0>(
                self.cells.as_ptr().wrapping_add(index).wrapping_offset(offset),
            );
        }
    }

    /// A number that two walkable cells share if and only if a path joins them. It holds until the
    /// next change of what is walkable, after which the first call looks at the whole grid.
    pub fn region(&self, movement: Movement, cell: IVec2) -> Option<u32> {
        let joins_corners = movement == Movement::Diagonal;
        let regions = &self.lookup.regions[usize::from(joins_corners)];
        self.is_walkable(cell)
            .then(|| regions.get(self.lookup.rows(), self.size, joins_corners).of(cell))
    }

    /// Changes one cell. It takes the same short time on any grid.
    pub fn set(&mut self, cell: IVec2, terrain: &Terrain) -> Result<(), GridError> {
        self.index(cell).ok_or(GridError::Outside(cell))?;
        self.fill(IRect { min: cell, max: cell }, terrain)
    }

    /// Changes the part of `area` that is on the grid. Both corners are included.
    pub fn fill(&mut self, area: IRect, terrain: &Terrain) -> Result<(), GridError> {
        let id = self.intern(terrain)?;
        let (min, max) = (area.min.max(IVec2::ZERO), area.max.min(self.size - 1));
        for cell in cells_in(IRect { min, max }) {
            let place = self.place(cell);
            let old = std::mem::replace(&mut self.cells[place], id);
            self.lookup.note_change(cell, &self.palette[usize::from(old)], terrain);
        }
        Ok(())
    }

    fn intern(&mut self, terrain: &Terrain) -> Result<u8, GridError> {
        let id =
            self.palette.iter().position(|known| known == terrain).unwrap_or(self.palette.len());
        if id == Self::MOST_TERRAINS {
            return Err(GridError::TooManyTerrains);
        } else if id == self.palette.len() {
            self.lookup.costs[id] = terrain.toll();
            self.palette.push(terrain.clone());
        }
        Ok(id as u8)
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.cells.len()
    }

    /// The index of a cell that is known to be on the grid.
    #[inline]
    pub(crate) fn place(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as u32 as usize
    }

    #[inline]
    pub(crate) fn row(&self, y: i32) -> &[u8] {
        &self.cells[self.place(IVec2::new(0, y))..][..self.size.x as usize]
    }

    /// How many ordinary steps it costs to enter the cell, or 0 if that cannot be done.
    #[inline]
    pub(crate) fn toll(&self, cell: IVec2) -> u64 {
        self.index(cell).map_or(0, |place| self.lookup.costs[usize::from(self.cells[place])].into())
    }

    pub(crate) fn knows_regions(&self, movement: Movement) -> bool {
        self.lookup.regions[usize::from(movement == Movement::Diagonal)].is_known()
    }

    pub(crate) fn checked_size(width: i64, height: i64) -> Result<IVec2, GridError> {
        let allowed = 1..=i64::from(Self::LARGEST);
        if allowed.contains(&width) && allowed.contains(&height) {
            Ok(IVec2::new(width as i32, height as i32))
        } else {
            Err(GridError::Size(width, height))
        }
    }
}

/// Every cell of an area, row by row. Both corners are included.
pub fn cells_in(area: IRect) -> impl Iterator<Item = IVec2> {
    (area.min.y..=area.max.y)
        .flat_map(move |y| (area.min.x..=area.max.x).map(move |x| IVec2::new(x, y)))
}

/// From a cell's index to each neighbour's, in rows of this width.
pub(crate) fn hops(width: i32) -> [isize; 8] {
    Direction::ALL.map(|way| (way.offset().y * width + way.offset().x) as isize)
}

/// The values of a cell's neighbours, in the order of [`Direction::ALL`].
#[inline]
pub(crate) fn around<T: Copy>(values: &[T], place: usize, stride: usize) -> [T; 8] {
    let [above, level, below] =
        [place - stride, place, place + stride].map(|middle| &values[middle - 1..][..3]);
    [above[1], above[2], level[2], below[2], below[1], below[0], level[0], above[0]]
}

#[inline]
pub(crate) fn index(size: IVec2, cell: IVec2) -> Option<usize> {
    let inside = (cell.x as u32) < size.x as u32 && (cell.y as u32) < size.y as u32;
    inside.then(|| (cell.y * size.x + cell.x) as usize)
}

#[derive(Deserialize)]
#[serde(rename = "Grid")]
pub(crate) struct Unchecked {
    pub(crate) size: IVec2,
    pub(crate) palette: Vec<Terrain>,
    pub(crate) cells: Vec<u8>,
}

impl TryFrom<Unchecked> for Grid {
    type Error = GridError;

    fn try_from(Unchecked { size, palette, cells }: Unchecked) -> Result<Self, GridError> {
        let size = Self::checked_size(size.x.into(), size.y.into())?;
        if palette.len() > Self::MOST_TERRAINS {
            return Err(GridError::TooManyTerrains);
        }
        let highest = cells.iter().copied().max().map_or(usize::MAX, usize::from);
        if cells.len() != size.element_product() as usize || highest >= palette.len() {
            return Err(GridError::Inconsistent);
        }
        Ok(Self { size, lookup: Index::new(size, &palette, &cells), palette, cells })
    }
}
