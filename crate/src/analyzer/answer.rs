use serde::Serialize;

use crate::batch::{Batch, Field};
use crate::error::Result;
use crate::table::Reading;

#[derive(Debug, Clone)]
pub enum Request {
    /// One or more statements; the rows are those of the last.
    Sql(String),
    Recipe {
        name: String,
        parameters: Vec<(String, String)>,
    },
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub fields: Vec<Field>,
    pub batches: Vec<Batch>,
    pub report: Report,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    /// The sum over the tables that the request used.
    #[serde(flatten)]
    pub reading: Reading,
    pub rules: Vec<RuleCount>,
    /// The rows of the result.
    pub rows: u64,
    /// How many threads took a share of the work.
    pub threads: usize,
}

/// What one of a recipe's rules removed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RuleCount {
    pub name: String,
    pub description: String,
    pub rows: i64,
    /// For rules about viewing.
    pub seconds: Option<i64>,
}

/// The part of writing a batch that has to happen in order.
pub type Commit<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Takes a result's rows as they come.
pub trait Sink: Sync {
    /// Called once, before any rows.
    fn begin(&mut self, fields: &[Field]) -> Result<()>;

    /// Does the heavy work on a batch, on any thread. Commits then run one at a time, in row order.
    fn prepare(&self, batch: Batch) -> Result<Commit<'_>>;
}
