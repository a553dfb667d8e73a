//! What came of one chunk.

use super::Known;
use crate::batch::Batch;

#[derive(Default)]
pub struct Parsed {
    /// Nothing if the chunk proved the schema wrong.
    pub batch: Option<Batch>,
    /// The columns that are new, or of which more is now known.
    pub lessons: Vec<Known>,
    pub rows: usize,
    pub records: u64,
    pub rejected: u64,
    pub rejects: Vec<Rejected>,
    pub counts: Vec<(&'static str, u64)>,
}

/// The most rejects to keep, and the most bytes of each one's text.
#[derive(Clone, Copy)]
pub struct Room {
    pub rejects: usize,
    pub text: usize,
}

impl Room {
    pub const NONE: Self = Self { rejects: 0, text: 0 };
    pub const REPORT: Self = Self { rejects: 100, text: 2_000 };
    pub const ALL: Self = Self { rejects: usize::MAX, text: usize::MAX };
}

pub struct Rejected {
    pub line: u64,
    pub reason: String,
    pub text: String,
}
