use bevy_math::IVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Blocks, Direction, Grid, Movement};

/// When the scent in each cell of a block will be gone.
type Block = Option<Box<[u64; 64]>>;
const BITS: i32 = Blocks::<Block>::BITS;
const SHORTEST_SWEEP: u64 = 500;

/// Trails that fade by 1 for each unit of time, with no work as time passes. It can be game state.
///
/// Time is whatever count you pass as `now`, such as turns or ticks.
#[derive(Clone, Debug, Default)]
pub struct Scent {
    until: Blocks<Block>,
    /// What has faded is forgotten after so many more marks.
    next_sweep: u64,
}

#[inline]
fn place(cell: IVec2) -> usize {
    ((cell.y & 7) << BITS | cell.x & 7) as usize
}

impl Scent {
    /// Marks a cell, unless it smells more strongly already.
    #[inline]
    pub fn leave(&mut self, cell: IVec2, strength: u32, now: u64) {
        self.next_sweep = self.next_sweep.checked_sub(1).unwrap_or_else(|| self.sweep(now));
        let until = &mut self.until.get_mut(cell >> BITS).get_or_insert_with(|| Box::new([0; 64]))
            [place(cell)];
        *until = now.saturating_add(strength.into()).max(*until);
    }

    /// Asks the processor to bring a cell into its cache, and does not wait for it.
    #[inline]
    pub fn prefetch(&self, cell: IVec2) {
        if let Some(Some(block)) = self.until.get(cell >> BITS) {
            branches::prefetch_read_data::<_, 0>(&raw const block[place(cell)]);
        }
    }

    fn sweep(&mut self, now: u64) -> u64 {
        let mut left = 0;
        for block in self.until.values_mut() {
            let before = left;
            for until in block.iter_mut().flat_map(|cells| cells.iter_mut()) {
                *until = if *until > now { *until } else { 0 };
                left += u64::from(*until > 0);
            }
            block.take_if(|_| left == before);
        }
        left + SHORTEST_SWEEP
    }

    /// How strongly a cell smells.
    #[inline]
    pub fn strength(&self, cell: IVec2, now: u64) -> u32 {
        let until = self
            .until
            .get(cell >> BITS)
            .and_then(Option::as_ref)
            .map_or(0, |block| block[place(cell)]);
        until.saturating_sub(now).try_into().unwrap_or(u32::MAX)
    }

    /// The step to the neighbour that smells most, if that is more than this cell does.
    pub fn follow(
        &self,
        grid: &Grid,
        movement: Movement,
        cell: IVec2,
        now: u64,
    ) -> Option<Direction> {
        grid.index(cell)?;
        let here = self.strength(cell, now);
        let ways =
            movement.directions().iter().map(|&way| (self.strength(cell + way.offset(), now), way));
        let stronger =
            ways.filter(|&(strength, way)| strength > here && movement.allows(grid, cell, way));
        stronger.max().map(|(_, way)| way)
    }

    fn stored(&self) -> Stored {
        let mut stored =
            Stored { blocks: Vec::new(), until: Vec::new(), next_sweep: self.next_sweep };
        for (block, cells) in
            self.until.iter().filter_map(|(block, cells)| Some((block, cells.as_ref()?)))
        {
            let marked = (0..)
                .zip(cells.iter())
                .fold(0, |marked, (place, &until)| marked | u64::from(until > 0) << place);
            stored.blocks.extend((marked > 0).then_some((block, marked)));
            stored.until.extend(cells.iter().filter(|&&until| until > 0));
        }
        stored
    }
}

/// Each block with a bit for each of its marked cells, and then all their values.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stored {
    blocks: Vec<(IVec2, u64)>,
    until: Vec<u64>,
    next_sweep: u64,
}

impl PartialEq for Scent {
    fn eq(&self, other: &Self) -> bool {
        self.stored() == other.stored()
    }
}

impl Serialize for Scent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { blocks, until, next_sweep } = Stored::deserialize(deserializer)?;
        let (mut scent, mut until) =
            (Self { until: Blocks::default(), next_sweep }, until.into_iter());
        for (block, marked) in blocks {
            let cell =
                |place: usize| if marked >> place & 1 == 1 { until.next().unwrap_or(0) } else { 0 };
            *scent.until.get_mut(block) = Some(Box::new(std::array::from_fn(cell)));
        }
        Ok(scent)
    }
}
