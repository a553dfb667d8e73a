//! SQL statements: queries, and those that change or show the catalog.

use std::sync::Arc;

use super::answer::Collector;
use super::catalog::Catalog;
use super::run::Task;
use super::{Analyzer, Report, Sink};
use crate::batch::{Batch, Field, Type, Value};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::plan::Query;
use crate::sql::{self, Definition, Statement, View, quote_name};
use crate::table::Table;

/// What is left to do once a statement has been applied to the catalog.
enum Effect {
    Query(View),
    /// A query that is run only to fill a cache.
    Fill(View),
    /// Rows of text about the catalog or a query, under these names.
    Listing(&'static [&'static str], Vec<Vec<String>>),
}

impl Analyzer {
    pub(super) fn run_statements(
        &mut self,
        text: &str,
        job: &Arc<Job>,
        sink: &mut dyn Sink,
    ) -> Result<Report> {
        let mut statements = sql::parse(text)?.into_iter().peekable();
        let mut report = Report::default();
        while let Some(statement) = statements.next() {
            let mut unseen = Collector::default();
            let sink = if statements.peek().is_none() { &mut *sink } else { &mut unseen };
            match apply(&mut self.catalog, statement, job)? {
                Effect::Query(view) => report = self.run_view(view, job, sink)?,
                Effect::Fill(view) => {
                    report = Report { rows: 0, ..self.run_view(view, job, &mut Collector::default())? };
                    sink.begin(&[])?;
                }
                Effect::Listing(names, rows) => {
                    sink.begin(&fields(names))?;
                    let column =
                        |at: usize| rows.iter().map(|row| Value::String(row[at].clone())).collect::<Vec<_>>();
                    let columns =
                        (0..names.len()).map(|at| Value::column(&column(at), &Type::String)).collect();
                    if !rows.is_empty() {
                        sink.prepare(Batch { columns, rows: rows.len() })?()?;
                    }
                    report.rows = rows.len() as u64;
                }
            }
        }
        Ok(report)
    }

    fn run_view(&mut self, view: View, job: &Arc<Job>, sink: &mut dyn Sink) -> Result<Report> {
        let view = Arc::new(view);
        self.run(&|_| Ok(Task { view: view.clone(), rules: Vec::new() }), job, sink)
    }
}

pub fn check(mut catalog: Catalog, text: &str, job: &Arc<Job>) -> Result<Vec<Field>> {
    sql::parse(text)?.into_iter().try_fold(Vec::new(), |_, statement| {
        Ok(match apply(&mut catalog, statement, job)? {
            Effect::Query(view) => plan(&catalog, &view, job)?.fields,
            Effect::Fill(_) => Vec::new(),
            Effect::Listing(names, _) => fields(names),
        })
    })
}

/// The tables that statements would read.
pub fn tables(mut catalog: Catalog, text: &str, job: &Arc<Job>) -> Result<Vec<Arc<dyn Table>>> {
    sql::parse(text)?.into_iter().try_fold(Vec::new(), |_, statement| {
        Ok(match apply(&mut catalog, statement, job)? {
            Effect::Query(view) | Effect::Fill(view) => plan(&catalog, &view, job)?.tables(),
            Effect::Listing(..) => Vec::new(),
        })
    })
}

fn fields(names: &[&str]) -> Vec<Field> {
    names.iter().map(|name| Field::new(*name, Type::String)).collect()
}

fn plan(catalog: &Catalog, view: &View, job: &Arc<Job>) -> Result<Query> {
    catalog.plan(view, false, job).0
}

fn apply(catalog: &mut Catalog, statement: Statement, job: &Arc<Job>) -> Result<Effect> {
    let is_view =
        |name: &str| catalog.definition(name).map(|definition| matches!(definition, Definition::View(_)));
    match statement {
        Statement::Query(view) => return Ok(Effect::Query(view)),
        Statement::Explain(view) => {
            let lines = plan(catalog, &view, job)?.explain();
            return Ok(Effect::Listing(&["plan"], lines.into_iter().map(|line| vec![line]).collect()));
        }
        Statement::Describe(view) => {
            let fields = plan(catalog, &view, job).map_err(Error::unplaced)?.fields;
            let row = |field: Field| vec![field.name, field.ty.to_string().to_lowercase()];
            return Ok(Effect::Listing(&["col_name", "data_type"], fields.into_iter().map(row).collect()));
        }
        Statement::ShowTables => {
            let mut rows: Vec<_> = catalog
                .list()
                .into_iter()
                .map(|(name, is_view)| vec![name, if is_view { "view" } else { "table" }.into()])
                .collect();
            rows.sort();
            return Ok(Effect::Listing(&["tableName", "kind"], rows));
        }
        Statement::CreateView { name, view, text, replace, if_not_exists } => match is_view(&name) {
            Some(_) if if_not_exists => {}
            Some(false) => {
                return Err(Error::query(format!("{name} is a table. Give the view another name.")));
            }
            Some(true) if !replace => {
                return Err(Error::query(format!("There is a view {name} already. Use CREATE OR REPLACE.")));
            }
            _ => {
                let (query, uses) = catalog.plan(&view, false, job);
                query?;
                if uses.iter().any(|used| sql::same(used, &name)) {
                    return Err(Error::query(format!("The view {name} cannot use itself.")));
                }
                catalog.define(&name, Definition::View(Arc::new(view)), Some(text));
            }
        },
        Statement::DropView { name, if_exists } => match is_view(&name) {
            Some(true) => catalog.remove(&name),
            None if if_exists => {}
            _ => return Err(Error::query(format!("There is no view {name}."))),
        },
        Statement::Cache(name) => {
            let count = View::parse(&format!("select count(*) from {}", quote_name(&name)))?;
            plan(catalog, &count, job).map_err(Error::unplaced)?;
            catalog.set_cached(&name, true);
            return Ok(Effect::Fill(count));
        }
        Statement::Uncache { name, if_exists } => {
            if !if_exists {
                plan(catalog, &View::of(&name)?, job).map_err(Error::unplaced)?;
            }
            catalog.set_cached(&name, false);
        }
    }
    Ok(Effect::Listing(&[], Vec::new()))
}
