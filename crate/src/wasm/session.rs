//! Carries out commands.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, Weak};

use serde::Serialize;
use serde_json::json;

use super::command::{Command, Pairs};
use super::kept::{self, Kept};
use super::pipe::Pipe;
use super::rows::Json;
use super::source::{HostFiles, Listing};
use super::workspace::{Held, Workspace};
use crate::analyzer::{Report, Request};
use crate::batch::Field;
use crate::error::{Code, Error, Result};
use crate::input::Source;
use crate::job::Job;
use crate::output::{self, Output};
use crate::table::{self, Files, Table};
use crate::{format, function, memory, recipe};

#[derive(Default)]
pub struct Session {
    workspace: Workspace,
    /// What `Enter` has set aside.
    outer: Vec<Workspace>,
    results: HashMap<u32, Kept>,
    sources: Vec<Weak<HostFiles>>,
}

impl Session {
    /// The reply is JSON.
    pub fn perform(&mut self, command: Command, job: &Arc<Job>) -> Result<String> {
        let sql = command.sql().map(str::to_owned);
        self.workspace.analyzer.keep_views = true;
        let outcome = self.dispatch(command, job);
        self.sources.retain(|source| source.upgrade().inspect(|source| source.rest()).is_some());
        outcome.map_err(|error| in_utf16(error, sql.as_deref()))
    }

    pub fn views(&self) -> String {
        self.workspace.analyzer.definitions()
    }

    fn dispatch(&mut self, command: Command, job: &Arc<Job>) -> Result<String> {
        match command {
            Command::Add { name, files, options, pick } => {
                let files = self.open(files, &options, pick, job)?;
                reply(&self.workspace.add(&name, Held::Files(files), job)?)
            }
            Command::Drop { files } => self.sort(files, job),
            Command::Configure { name, options } => {
                let files =
                    self.workspace.files(&name)?.with_options(format::Options::parse(&options)?, job)?;
                reply(&self.workspace.add(&name, Held::Files(files), job)?)
            }
            Command::Inspect { name, rows } => {
                let inspection = self.workspace.get(&name)?.inspect(rows, job)?;
                let rows = [inspection.rows.clone()];
                reply(&(self.workspace.describe(&name, inspection), Json(&rows)))
            }
            Command::Remove { name } => reply(&self.workspace.remove(&name)),
            Command::Rejects { query } => {
                write_rejects(&self.workspace.analyzer.tables_of(&query.into(), job)?, job)
            }

            Command::Run { result, query, keep } => {
                self.results.remove(&result);
                let (kept, report) = Kept::run(&mut self.workspace.analyzer, &query.into(), keep, job)?;
                let is_whole =
                    kept.first == 0 && report.as_ref().is_some_and(|report| report.rows == kept.end);
                let answer = json!({ "columns": distinct(&kept.fields), "kept": is_whole, "report": report });
                self.results.insert(result, kept);
                reply(&answer)
            }
            Command::Rows { result, offset, limit } => {
                let kept = self.results.get(&result).filter(|kept| kept.first <= offset);
                let rows = kept.map(|kept| kept::slice(&kept.batches, offset - kept.first, limit));
                reply(&Json(&rows.unwrap_or_default()))
            }
            Command::Write { result, options } => {
                let Kept { fields, batches, .. } = self.result(result)?;
                export(options, job, |output| output.write_all(fields, batches).map(|()| None))
            }
            Command::AsTable { result, name } => {
                let Kept { fields, batches, .. } = self.result(result)?;
                let rows = Held::Rows(distinct(fields), batches.clone());
                reply(&self.workspace.add(&name, rows, job)?)
            }
            Command::Release { result } => reply(&self.results.remove(&result).map(drop)),
            Command::Export { query, options } => {
                let (analyzer, request) = (&mut self.workspace.analyzer, Request::from(query));
                export(options, job, |output| analyzer.stream(&request, job, output).map(Some))
            }

            Command::Check { sql } => reply(&distinct(&self.workspace.analyzer.check(&sql, job)?)),
            Command::RecipeSql { recipe, parameters } => {
                reply(&self.workspace.analyzer.recipe_sql(&recipe, &parameters, job)?)
            }
            Command::Recipes {} => reply(&recipe::list()?),
            Command::Functions {} => reply(&function::FUNCTIONS),
            Command::Memory {} => {
                let reserved = (core::arch::wasm32::memory_size::<0>() as u64) << 16;
                reply(&json!({ "used": memory::used(), "reserved": reserved }))
            }

            Command::Enter {} => reply(&self.outer.push(std::mem::take(&mut self.workspace))),
            Command::Leave {} => reply(&self.outer.pop().map(|outer| self.workspace = outer)),
        }
    }

    fn result(&self, id: u32) -> Result<&Kept> {
        self.results.get(&id).ok_or_else(|| Error::usage("This result has been released."))
    }

    fn sources(&mut self, listing: Listing) -> Vec<Arc<dyn Source>> {
        let source = HostFiles::new(listing);
        self.sources.push(Arc::downgrade(&source));
        vec![source]
    }

    fn open(
        &mut self,
        files: Listing,
        options: &Pairs,
        pick: Option<String>,
        job: &Arc<Job>,
    ) -> Result<Arc<Files>> {
        let (sources, options) = (self.sources(files), format::Options::parse(options)?);
        let Some(pick) = pick else { return Files::open(sources, options, job) };
        let sorted = table::sort_into_tables(sources, &format::Options::default(), job)?;
        let picked = sorted.tables.iter().find(|(name, _)| *name == pick);
        picked.ok_or_else(|| Error::input("The files have changed."))?.1.with_options(options, job)
    }

    /// Adds every table of a drop, or none.
    fn sort(&mut self, files: Listing, job: &Arc<Job>) -> Result<String> {
        let sorted = table::sort_into_tables(self.sources(files), &format::Options::default(), job)?;
        let inspections = sorted.tables.iter().map(|(_, files)| files.inspect(0, job));
        let inspections = inspections.collect::<Result<Vec<_>>>()?;
        let add = |((pick, files), inspection): ((String, _), _)| {
            let name = self.workspace.free_name(&pick);
            (pick, self.workspace.insert(&name, Held::Files(files), inspection))
        };
        let tables: Vec<_> = sorted.tables.into_iter().zip(inspections).map(add).collect();
        reply(&json!({ "tables": tables, "warnings": sorted.warnings }))
    }
}

fn export(
    options: output::Options,
    job: &Arc<Job>,
    write: impl FnOnce(&mut Output) -> Result<Option<Report>>,
) -> Result<String> {
    let mut output = Output::to_stream(options, Box::new(Pipe::open(job)));
    let report = write(&mut output)?;
    let written = output.finish()?;
    reply(&json!({ "report": report, "ddl": written.ddl, "guarded": written.guarded }))
}

fn write_rejects(tables: &[Arc<dyn Table>], job: &Arc<Job>) -> Result<String> {
    let (mut pipe, mut report) = (Pipe::open(job), Report::default());
    let failed = |error: std::io::Error| Error::output(error.to_string());
    for table in tables {
        table.rejects(job, &mut |reject| {
            report.rows += 1;
            writeln!(pipe, "{}", reply(&reject)?).map_err(failed)
        })?;
    }
    pipe.flush().map_err(failed)?;
    report.reading.rejected = report.rows;
    reply(&json!({ "report": report, "ddl": null, "guarded": 0 }))
}

/// Rows become objects, in which a repeated name would hide a column.
fn distinct(fields: &[Field]) -> Vec<Field> {
    output::rename(fields, output::Format::Jsonl)
}

fn reply(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::new(Code::Internal, error.to_string()))
}

/// JavaScript counts a string's UTF-16 units, and has no use for a span in text that it has not seen.
fn in_utf16(error: Error, sql: Option<&str>) -> Error {
    let units = |bytes| Some(sql?.get(..bytes)?.encode_utf16().count());
    let span = error.span.and_then(|span| Some(units(span.start)?..units(span.end)?));
    Error { span, ..error }
}
