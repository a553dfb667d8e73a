//! Runs the .slt files. Those in spark/ hold Spark's answers; own.slt holds what differs from Spark.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::UInt32Array;
use dropreduce::analyzer::{Analyzer, Answer, Request};
use dropreduce::batch::{Batch, Interner, Text, Type, coded};
use dropreduce::job::Job;
use dropreduce::table::Rows;
use sqllogictest::{ColumnType, DB, DBOutput, Record, Runner, parse_file, strict_column_validator};

use crate::render;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Letter(char);

impl ColumnType for Letter {
    fn from_char(letter: char) -> Option<Self> {
        Some(Self(letter))
    }

    fn to_char(&self) -> char {
        self.0
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Failure(String);

struct Database {
    analyzer: Analyzer,
    /// Turns the files' views into tables of many small batches with coded text, as files are read.
    scattered: bool,
    pool: Arc<rayon::ThreadPool>,
}

impl Database {
    fn collect(&mut self, sql: &str) -> Result<Answer, Failure> {
        let run = || self.analyzer.collect(&Request::Sql(sql.into()), &Arc::new(Job::default()));
        let outcome = catch_unwind(AssertUnwindSafe(|| self.pool.install(run)));
        outcome
            .map_err(|_| Failure("panic".into()))?
            .map_err(|error| Failure(format!("{:?}: {error}", error.code)))
    }
}

impl DB for Database {
    type Error = Failure;
    type ColumnType = Letter;

    fn run(&mut self, sql: &str) -> Result<DBOutput<Letter>, Failure> {
        let view =
            sql.strip_prefix("create or replace temporary view ").and_then(|rest| rest.split_once(" as"));
        if let Some((name, query)) = view.filter(|_| self.scattered) {
            let answer = self.collect(query)?;
            self.analyzer.set_table(name, Arc::new(scatter(answer)));
            return Ok(DBOutput::StatementComplete(0));
        }
        let answer = self.collect(sql)?;
        Ok(DBOutput::Rows {
            types: answer.fields.iter().map(|field| Letter(render::letter(&field.ty))).collect(),
            rows: render::rows(&answer).iter().map(|row| row.iter().map(render::value).collect()).collect(),
        })
    }
}

/// Every other batch has coded text, with a dictionary of its own that also holds a text that no row uses.
fn scatter(answer: Answer) -> Rows {
    let types: Vec<_> = answer.fields.iter().map(|field| field.ty.clone()).collect();
    let all = Batch::concat(&answer.batches, &types).unwrap();
    let size = 3 + all.rows / 20;
    let batch = |(index, start): (usize, usize)| {
        let mut batch = all.slice(start, size.min(all.rows - start));
        for (column, _) in
            batch.columns.iter_mut().zip(&types).filter(|(_, ty)| **ty == Type::String && index % 2 == 0)
        {
            let mut interner = Interner::default();
            interner.intern("unused % text");
            let codes: UInt32Array =
                Text::of(column).iter().map(|text| Some(interner.intern(text?))).collect();
            *column = coded(codes, interner.finish());
        }
        batch
    };
    Rows::new(answer.fields, (0..all.rows).step_by(size).enumerate().map(batch).collect())
}

/// `SLT_FOLDER` names other files to run, such as random queries.
fn files() -> Vec<PathBuf> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/slt");
    let folders = std::env::var_os("SLT_FOLDER")
        .map_or_else(|| vec![here.join("spark"), here], |folder| vec![folder.into()]);
    let paths =
        folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "slt")).collect()
}

fn run(threads: usize, scattered: bool) {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (mut queries, mut failures) = (0, Vec::new());
    for path in files() {
        let mut runner = Runner::new(|| {
            std::future::ready(Ok(Database { analyzer: Analyzer::default(), scattered, pool: pool.clone() }))
        });
        runner.with_column_validator(strict_column_validator);
        for record in parse_file(path).unwrap() {
            queries += usize::from(matches!(record, Record::Query { .. }));
            failures.extend(runner.run(record).err().map(|error| error.to_string()));
        }
    }
    assert!(
        queries > 0 && failures.is_empty(),
        "{}\n{} of {queries} failed",
        failures.join("\n"),
        failures.len()
    );
}

#[test]
fn on_one_thread() {
    run(1, false);
}

#[test]
fn on_two_threads_in_small_batches() {
    run(2, true);
}

#[test]
fn on_five_threads_in_small_batches() {
    run(5, true);
}
