//! The engine as hosts see it: named tables, and requests that become rows.

mod answer;
mod catalog;
mod recipes;
mod run;
mod statements;

use std::sync::Arc;

pub use answer::{Answer, Report, Request, RuleCount, Sink};

use crate::batch::Field;
use crate::error::Result;
pub use crate::exec::Commit;
use crate::job::Job;
use crate::sql::{self, Definition};
use crate::table::{Reject, Table};
use answer::Collector;
use catalog::Catalog;

/// Jobs run on the rayon pool that is current, and block until they end.
#[derive(Default)]
pub struct Analyzer {
    /// Keep the views that recipes share, such as Viewing, for later requests.
    pub keep_views: bool,
    catalog: Catalog,
    /// The tables behind the last request.
    scanned: Vec<Arc<dyn Table>>,
}

impl Analyzer {
    /// Adds a table, or replaces the table or view of that name.
    pub fn set_table(&mut self, name: &str, table: Arc<dyn Table>) {
        self.catalog.define(name, Definition::Table(table), None);
    }

    pub fn remove_table(&mut self, name: &str) {
        self.catalog.remove(name);
        self.scanned.clear();
    }

    pub fn table(&self, name: &str) -> Option<Arc<dyn Table>> {
        self.catalog.table(name)
    }

    /// Runs a request and keeps its rows.
    pub fn collect(&mut self, request: &Request, job: &Arc<Job>) -> Result<Answer> {
        let mut collector = Collector::default();
        let report = self.stream(request, job, &mut collector)?;
        Ok(collector.into_answer(report))
    }

    /// Runs a request and passes its rows on as they come.
    pub fn stream(&mut self, request: &Request, job: &Arc<Job>, sink: &mut dyn Sink) -> Result<Report> {
        match request {
            Request::Sql(text) => {
                self.run_statements(text, job, sink).map_err(|error| sql::underline(error, text))
            }
            Request::Recipe { name, parameters } => self.run_recipe(name, parameters, job, sink),
        }
    }

    /// The columns that statements would give, or what is wrong with them. Nothing is read or changed.
    pub fn check(&self, text: &str, job: &Arc<Job>) -> Result<Vec<Field>> {
        statements::check(self.catalog.clone(), text, job).map_err(|error| sql::underline(error, text))
    }

    /// Statements that make the temporary views and caches again.
    pub fn definitions(&self) -> String {
        self.catalog.definitions()
    }

    /// The tables that a request would read. Nothing is run or changed.
    pub fn tables_of(&self, request: &Request, job: &Arc<Job>) -> Result<Vec<Arc<dyn Table>>> {
        let text = match request {
            Request::Sql(text) => text,
            Request::Recipe { name, parameters } => &self.recipe_sql(name, parameters, job)?,
        };
        statements::tables(self.catalog.clone(), text, job)
    }

    /// Passes on every reject of the tables behind the last request, which are read again.
    pub fn rejects(&self, job: &Arc<Job>, each: &mut dyn FnMut(Reject) -> Result<()>) -> Result<()> {
        self.scanned.iter().try_for_each(|table| table.rejects(job, each))
    }
}
