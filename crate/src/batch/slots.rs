//! The hash table under every grouping: it numbers keys 0, 1, 2... and leaves holding them to its caller.
//!
//! Linear probing lets a caller [`Slots::guess`] for a run of rows in a loop with no branch, so that their
//! cache misses overlap. hashbrown offers no such step, and has no SIMD on wasm.

#[derive(Clone)]
pub struct Slots {
    slots: Vec<Slot>,
    count: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: u32,
}

const EMPTY: Slot = Slot { hash: 0, id: u32::MAX };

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
        Self { slots: vec![EMPTY; 64], count: 0 }
    }
}

impl Slots {
    pub fn clear(&mut self) {
        // Clearing must cost no more than filling did.
        if self.slots.len() > 64 * (self.count as usize + 1) {
            *self = Self::default();
        }
        self.slots.fill(EMPTY);
        self.count = 0;
    }

    /// The number that a key with this hash most likely has. It may be wrong, or past every number.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        self.slots[hash as usize & (self.slots.len() - 1)].id
    }

    /// The number of the key that `is_key` accepts; or else the next number, which the key now has.
    #[inline(always)]
    pub fn number(&mut self, hash: u32, is_key: impl Fn(usize) -> bool) -> u32 {
        let mask = self.slots.len() - 1;
        let home = hash as usize & mask;
        let mut at = home;
        while self.slots[at].id != EMPTY.id {
            let slot = self.slots[at];
            if slot.hash == hash && is_key(slot.id as usize) {
                // The next guess will be right, so frequent keys stay where they are looked for first.
                self.slots.swap(home, at);
                return slot.id;
            }
            at = (at + 1) & mask;
        }
        self.slots[at] = Slot { hash, id: self.count };
        self.count += 1;
        // A small table is kept emptier, since each collision costs a mispredicted branch.
        if self.count as usize
            > mask
                / if mask < 1 << 13 {
                    8
                } else if mask < 1 << 17 {
                    4
                } else {
                    2
                }
        {
            self.grow();
        }
        self.count - 1
    }

    #[inline(never)]
    fn grow(&mut self) {
        let mask = self.slots.len() * 2 - 1;
        for slot in std::mem::replace(&mut self.slots, vec![EMPTY; mask + 1]) {
            if slot.id != EMPTY.id {
                let mut at = slot.hash as usize & mask;
                while self.slots[at].id != EMPTY.id {
                    at = (at + 1) & mask;
                }
                self.slots[at] = slot;
            }
        }
    }
}
