use std::sync::Mutex;

use serde::Serialize;

use crate::batch::{Batch, Field};
use crate::error::Result;
use crate::exec::Commit;
use crate::lock::lock;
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

/// Takes a result's rows as they come.
pub trait Sink: Sync {
    /// Called before any rows; once, unless [`Self::can_restart`].
    fn begin(&mut self, fields: &[Field]) -> Result<()>;

    /// Whether it can forget its rows and begin again. If not, guessed types are checked in a scan of their own.
    fn can_restart(&self) -> bool {
        false
    }

    /// Does the heavy work on a batch, on any thread. Commits then run one at a time, in row order.
    fn prepare(&self, batch: Batch) -> Result<Commit<'_>>;
}

#[derive(Default)]
pub(super) struct Collector {
    fields: Vec<Field>,
    batches: Mutex<Vec<Batch>>,
}

impl Collector {
    pub fn into_answer(self, report: Report) -> Answer {
        Answer { fields: self.fields, batches: std::mem::take(&mut lock(&self.batches)), report }
    }
}

impl Sink for Collector {
    fn begin(&mut self, fields: &[Field]) -> Result<()> {
        *self = Self { fields: fields.to_vec(), ..Self::default() };
        Ok(())
    }

    fn can_restart(&self) -> bool {
        true
    }

    fn prepare(&self, batch: Batch) -> Result<Commit<'_>> {
        let batch = batch.compact();
        Ok(Box::new(|| {
            lock(&self.batches).push(batch);
            Ok(())
        }))
    }
}
