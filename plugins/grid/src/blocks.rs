use std::collections::BTreeMap;

use bevy_math::IVec2;

use crate::Grid;

/// A value for each square block of cells, 8 a side by default, for an index that needs no size in
/// advance. It grows to hold the blocks that are written.
#[derive(Clone, Debug, Default)]
pub struct Blocks<T, const BITS: i32 = 3> {
    size: IVec2,
    rows: Vec<T>,
    /// Those that no grid has.
    outside: BTreeMap<[i32; 2], T>,
}

impl<T: Default, const BITS: i32> Blocks<T, BITS> {
    /// A cell's block is the cell shifted right by this.
    pub const BITS: i32 = BITS;

    #[inline]
    fn index(&self, block: IVec2) -> Option<usize> {
        let is_inside = block.as_uvec2().cmplt(self.size.as_uvec2()).all();
        is_inside.then(|| (block.y * self.size.x + block.x) as usize)
    }

    /// A block's value. One that was never written has none, or the default.
    #[inline]
    pub fn get(&self, block: IVec2) -> Option<&T> {
        match self.index(block) {
            Some(index) => self.rows.get(index),
            None => self.get_outside(block),
        }
    }

    #[cold]
    fn get_outside(&self, block: IVec2) -> Option<&T> {
        self.outside.get(&block.to_array())
    }

    /// The same, to write.
    #[inline]
    pub fn get_mut(&mut self, block: IVec2) -> &mut T {
        match self.index(block) {
            Some(index) => &mut self.rows[index],
            None => self.add(block),
        }
    }

    #[cold]
    fn add(&mut self, block: IVec2) -> &mut T {
        self.grow(block);
        match self.index(block) {
            Some(index) => &mut self.rows[index],
            None => self.outside.entry(block.into()).or_default(),
        }
    }

    fn grow(&mut self, block: IVec2) {
        if block.min_element() < 0 || block.max_element() >= Grid::LARGEST >> Self::BITS {
            return;
        }
        let size = self.size.max((block | IVec2::splat(15)) + 1);
        let mut old = std::mem::take(&mut self.rows).into_iter();
        for _ in 0..size.y {
            let end = self.rows.len() + size.x as usize;
            self.rows.extend(old.by_ref().take(self.size.x as usize));
            self.rows.resize_with(end, T::default);
        }
        self.size = size;
    }

    /// Every block that may have been written, in an order that does not depend on when.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, &T)> {
        let block = |index: i32| IVec2::new(index % self.size.x, index / self.size.x);
        let inside = (0..).zip(&self.rows).map(move |(index, value)| (block(index), value));
        inside.chain(self.outside.iter().map(|(&block, value)| (block.into(), value)))
    }

    /// Their values, to write.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.rows.iter_mut().chain(self.outside.values_mut())
    }
}
