//! The engine as hosts see it: named tables, and requests that become rows.

mod answer;

use std::sync::Arc;

pub use answer::{Answer, Commit, Report, Request, RuleCount, Sink};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::table::Table;

/// Jobs run on the rayon pool that is current, and block until they end.
#[derive(Default)]
pub struct Analyzer {
    tables: Vec<(String, Arc<dyn Table>)>,
}

impl Analyzer {
    /// Adds a table, or replaces the one of that name.
    pub fn set_table(&mut self, name: &str, table: Arc<dyn Table>) {
        self.tables.retain(|(known, _)| known != name);
        self.tables.push((name.into(), table));
    }

    /// Runs a request and keeps its rows.
    pub fn collect(&mut self, _request: &Request, _job: &Arc<Job>) -> Result<Answer> {
        Err(Error::query("Queries are not supported yet."))
    }

    /// Runs a request and passes its rows on as they come.
    pub fn stream(&mut self, _request: &Request, _job: &Arc<Job>, _sink: &mut dyn Sink) -> Result<Report> {
        Err(Error::query("Queries are not supported yet."))
    }
}
