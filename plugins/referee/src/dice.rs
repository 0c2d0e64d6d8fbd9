use bevy::prelude::*;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

/// A random number generator. Draw from it with [`rand::RngExt`], which the prelude brings in.
pub type Stream = Pcg64Mcg;

/// The source of a game's randomness.
///
/// It holds no generator. Each stream is computed from the seed, the step, a name and a key, so
/// neither threads nor another stream's use can shift it.
#[derive(Resource, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Dice {
    pub(crate) seed: u64,
    pub(crate) step: u64,
}

impl Dice {
    /// The seed of the running game.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The named stream of this step. Each call starts it afresh, so keep it for several draws.
    ///
    /// In a rule, use [`Act::dice`](crate::Act::dice), which differs from one action to the next.
    pub fn stream(&self, name: &str) -> Stream {
        self.keyed(name, [0; 3])
    }

    /// The named stream of this step for one key, such as an [`Id`](crate::Id). In a loop over a
    /// query, this keeps the draws apart from the query's order.
    pub fn stream_for(&self, name: &str, key: impl Into<u64>) -> Stream {
        self.keyed(name, [key.into(), u64::MAX, 0])
    }

    /// A stream for sparks and shakes. It has nothing to do with the seed, so never use it in a step.
    pub fn cosmetic() -> Stream {
        Stream::new(fastrand::u128(..))
    }

    #[inline]
    pub(crate) fn keyed(&self, name: &str, [a, b, c]: [u64; 3]) -> Stream {
        let words = [self.step, a, b, c].map(u64::to_le_bytes);
        let named = xxh3_64_with_seed(name.as_bytes(), self.seed);
        Stream::new(xxh3_128_with_seed(words.as_flattened(), named))
    }
}
