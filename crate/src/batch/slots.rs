//! The hash table under every grouping: it numbers keys 0, 1, 2... and leaves holding them to its caller.
//!
//! Linear probing lets a caller [`Slots::guess`] for a run of rows in a loop with no branch, so that their
//! cache misses overlap. hashbrown offers no such step, and has no SIMD on wasm.

#[derive(Clone)]
pub struct Slots {
    /// Each holds a number in the bits that index the table, and that key's hash in the rest. Lookups wait on
    /// the cache, so slots are as small as can be.
    slots: Vec<u32>,
    hashes: Vec<u32>,
}

/// A table is never full, so no number has all its bits set.
const EMPTY: u32 = u32::MAX;

/// How many rows to guess for at a time.
pub const RUN: usize = 256;

/// Some of the places in a run, in order.
pub struct Picked {
    places: [u8; RUN],
    count: usize,
}

impl Default for Picked {
    fn default() -> Self {
        Self { places: [0; RUN], count: 0 }
    }
}

impl Picked {
    /// Takes the places that are wanted, without a branch.
    #[inline(always)]
    pub fn pick(&mut self, wanted: impl Iterator<Item = bool>) {
        let mut count = 0;
        for (place, is_wanted) in wanted.enumerate() {
            self.places[count % RUN] = place as u8;
            count += usize::from(is_wanted);
        }
        self.count = count;
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.places[..self.count].iter().map(|&place| place.into())
    }
}

impl Default for Slots {
    fn default() -> Self {
        Self { slots: vec![EMPTY; 64], hashes: Vec::new() }
    }
}

impl Slots {
    /// The hash of each key, by number.
    pub fn hashes(&self) -> &[u32] {
        &self.hashes
    }

    pub fn clear(&mut self) {
        // Clearing must cost no more than filling did.
        if self.slots.len() > 64 * (self.hashes.len() + 1) {
            *self = Self::default();
        }
        self.slots.fill(EMPTY);
        self.hashes.clear();
    }

    /// The number that a key with this hash most likely has. It may be wrong, or past every number.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        let mask = self.mask();
        self.slots[(hash & mask) as usize] & mask
    }

    /// The number of the key that `is_key` accepts; or else the next number, which the key now has.
    #[inline(always)]
    pub fn number(&mut self, hash: u32, is_key: impl Fn(usize) -> bool) -> u32 {
        let mask = self.mask();
        let home = (hash & mask) as usize;
        let mut at = home;
        while self.slots[at] != EMPTY {
            let slot = self.slots[at];
            if slot ^ hash <= mask && is_key((slot & mask) as usize) {
                // The next guess will be right, so frequent keys stay where they are looked for first.
                self.slots.swap(home, at);
                return slot & mask;
            }
            at = (at + 1) & mask as usize;
        }
        let number = self.hashes.len() as u32;
        self.slots[at] = hash & !mask | number;
        self.hashes.push(hash);
        // A small table is kept emptier, since each collision costs a mispredicted branch.
        let spread = match mask {
            ..0x4000 => 3,
            0x4000..0x20000 => 2,
            _ => 1,
        };
        if number >= mask >> spread {
            self.grow();
        }
        number
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    #[inline(never)]
    fn grow(&mut self) {
        let size = 2 * std::mem::take(&mut self.slots).len();
        self.slots = vec![EMPTY; size];
        let mask = self.mask();
        for (&hash, number) in self.hashes.iter().zip(0..) {
            let mut at = (hash & mask) as usize;
            while self.slots[at] != EMPTY {
                at = (at + 1) & mask as usize;
            }
            self.slots[at] = hash & !mask | number;
        }
    }
}
