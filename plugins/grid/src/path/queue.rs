use std::{cmp::Reverse, collections::BinaryHeap};

/// Keys nearer than this to the last one taken have a bucket each.
const RING: usize = 8192;
const END: u32 = u32::MAX;

/// A priority queue for keys that never fall below the last one taken. Of equal keys the newest
/// comes first, which keeps a search going towards its goal.
pub(super) struct Queue {
    now: u64,
    /// Which buckets hold anything, and the newest link of each that does.
    filled: [u64; RING / 64],
    heads: Box<[u32; RING]>,
    /// An item, and the link before it in its bucket.
    links: Vec<(u32, u32)>,
    in_ring: usize,
    far: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            now: 0,
            filled: [0; _],
            heads: Box::new([END; _]),
            links: Vec::new(),
            in_ring: 0,
            far: BinaryHeap::new(),
        }
    }
}

impl Queue {
    pub(super) fn restart(&mut self, now: u64) {
        self.filled.fill(0);
        self.links.clear();
        self.far.clear();
        (self.now, self.in_ring) = (now, 0);
    }

    #[inline]
    pub(super) fn push(&mut self, key: u64, item: u32) {
        if key - self.now >= RING as u64 {
            return self.far.push(Reverse((key, item)));
        }
        let bucket = key as usize % RING;
        let (word, bit) = (&mut self.filled[bucket / 64], 1 << (bucket % 64));
        let before = self.heads[bucket] | u32::from(*word & bit == 0).wrapping_neg();
        *word |= bit;
        self.heads[bucket] = self.links.len() as u32;
        self.links.push((item, before));
        self.in_ring += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u32> {
        if self.in_ring == 0 {
            return self.pop_far();
        }
        let mut key = self.now;
        while self.filled[key as usize % RING / 64] >> (key % 64) == 0 {
            key += 64 - key % 64;
        }
        key += u64::from((self.filled[key as usize % RING / 64] >> (key % 64)).trailing_zeros());
        if self.far.peek().is_some_and(|far| far.0.0 < key) {
            return self.pop_far();
        }
        let bucket = key as usize % RING;
        let (item, before) = self.links[self.heads[bucket] as usize];
        self.heads[bucket] = before;
        self.filled[bucket / 64] ^= u64::from(before == END) << (bucket % 64);
        (self.now, self.in_ring) = (key, self.in_ring - 1);
        Some(item)
    }

    fn pop_far(&mut self) -> Option<u32> {
        let Reverse((key, item)) = self.far.pop()?;
        self.now = key;
        Some(item)
    }
}
