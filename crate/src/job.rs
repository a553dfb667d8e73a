//! What the threads of one run share with its host: settings, progress and the wish to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use jiff::tz::TimeZone;
use serde::Serialize;

use crate::error::{Code, Error, Result};
use crate::memory;

#[derive(Debug, Clone)]
pub struct Settings {
    /// The bytes of input that a thread takes at a time. Never changes a result.
    pub chunk_size: usize,
    pub memory_limit: usize,
    /// Fail at the first unreadable record or skipped file.
    pub strict: bool,
    /// The zone in which Unix times are read and written.
    pub timezone: TimeZone,
}

impl Default for Settings {
    fn default() -> Self {
        Self { chunk_size: 1 << 20, memory_limit: usize::MAX, strict: false, timezone: TimeZone::UTC }
    }
}

/// Bytes of input as stored, before any decompression. The total grows if a job has to read again.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Progress {
    pub bytes: u64,
    pub total: u64,
}

#[derive(Debug, Default)]
pub struct Job {
    pub settings: Settings,
    aborted: AtomicBool,
    bytes: AtomicU64,
    total: AtomicU64,
}

impl Job {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn abort(&self) {
        self.aborted.store(true, Relaxed);
    }

    /// Fails if the job was aborted or is over its budget. Long loops call this every few milliseconds.
    pub fn check(&self) -> Result<()> {
        self.reserve(0)
    }

    /// Like [`Self::check`], before an allocation of about `bytes`.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if self.aborted.load(Relaxed) {
            return Err(Error::aborted());
        }
        if memory::used().saturating_add(bytes) <= self.settings.memory_limit {
            return Ok(());
        }
        let message = format!(
            "This job needs more than its {} MB of memory. Filter earlier, select fewer columns or group by \
             fewer keys; or run it on the dropreduce command line, with a larger --memory-limit; or on \
             a cluster, with `dropreduce spark`.",
            self.settings.memory_limit >> 20
        );
        Err(Error::new(Code::Memory, message))
    }

    /// Like [`Self::reserve`], for one batch of `rows` rows of `width` bytes. Rows are numbered in 31 bits.
    pub fn reserve_rows(&self, rows: usize, width: usize) -> Result<()> {
        if rows >= i32::MAX as usize {
            return Err(Error::new(Code::Memory, "One step of a query can hold at most 2,147,483,646 rows."));
        }
        self.reserve(rows.saturating_mul(width))
    }

    pub fn expect_bytes(&self, bytes: u64) {
        self.total.fetch_add(bytes, Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.bytes.fetch_add(bytes, Relaxed);
    }

    pub fn progress(&self) -> Progress {
        Progress { bytes: self.bytes.load(Relaxed), total: self.total.load(Relaxed) }
    }
}
