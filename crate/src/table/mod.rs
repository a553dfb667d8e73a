//! What the planner and the executor know of a table: its columns, and a scan that threads share.

#[cfg(not(target_arch = "wasm32"))]
mod assumed;
mod feed;
mod files;
mod hive;
mod inspection;
mod naming;
mod rows;
mod sample;
mod scan;
mod sorting;
mod tally;

use std::sync::Arc;

pub use files::Files;
pub use inspection::Inspection;
pub use rows::{Numbered, Rows};
use serde::Serialize;
pub use sorting::{Sorted, sort_into_tables};

use crate::batch::{Batch, Field};
use crate::error::Result;
use crate::job::Job;

#[derive(Debug, Clone)]
pub struct Column {
    pub field: Field,
    /// Left out by `*`, like `_file`.
    pub hidden: bool,
    /// Why a column that looks like dates or numbers stayed text; shown when it is used as one.
    pub doubt: Option<String>,
}

pub trait Table: Send + Sync {
    /// The columns as now known. They change only when a scan fails with `Code::Replan`.
    fn columns(&self) -> Vec<Column>;

    /// The name of the format, such as `tv`.
    fn format(&self) -> &str;

    /// Its bytes as stored.
    fn size(&self) -> u64;

    /// Whether a scan of these columns can no longer fail with `Code::Replan`: their types are fixed by the
    /// format, or a whole scan has borne them out.
    fn is_settled(&self, columns: &[usize]) -> bool;

    /// The same files under the reading options that a recipe asks for, where the user has not chosen
    /// otherwise; `None` if that is how they are read already. Asking twice gives the same table.
    fn read_as(&self, _options: &[(String, String)], _job: &Arc<Job>) -> Result<Option<Arc<dyn Table>>> {
        Ok(None)
    }

    fn scan(&self, request: ScanRequest, job: &Arc<Job>) -> Result<Box<dyn Scan + '_>>;

    /// Passes on every reject in input order, in a scan of its own.
    fn rejects(&self, _job: &Arc<Job>, _each: &mut dyn FnMut(Reject) -> Result<()>) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct ScanRequest {
    /// Indices into [`Table::columns`], ascending. Batches hold these and no others.
    pub columns: Vec<usize>,
    /// Hand morsels out in input order, numbered 0, 1, 2... with no gap, so that rows can be streamed out.
    /// Otherwise positions only sort into input order, and several files may be read at once.
    pub in_order: bool,
}

pub trait Scan: Sync {
    /// A reader for one thread. Together the readers see every row once.
    fn reader(&self) -> Box<dyn Reader + '_>;

    /// Called once the readers are gone, also if they stopped early. Fails if nothing could be read.
    fn finish(&self) -> Result<Reading>;
}

pub trait Reader {
    /// The next morsel, which may have no rows. After an error no reader is left waiting.
    fn next(&mut self) -> Result<Option<Morsel>>;
}

/// The rows of one chunk.
pub struct Morsel {
    pub position: u64,
    pub batch: Batch,
}

/// What a scan met on its way.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Reading {
    pub files: u64,
    pub bytes: u64,
    pub records: u64,
    pub rejected: u64,
    /// The first rejects in input order.
    pub rejects: Vec<Reject>,
    /// Decisions, such as the format, the encoding and the delimiter.
    pub notes: Vec<String>,
    /// What a user should not miss, such as a file that was skipped.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Reject {
    pub file: String,
    pub line: u64,
    pub reason: String,
    pub text: String,
}
