//! What a sample fixes about a table, so that every task reads its piece alike.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use crate::analyzer::{Analyzer, Request};
use crate::batch::{Type, Value};
use crate::error::{Code, Result};
use crate::format::{Guess, LINE, Options};
use crate::job::Job;
use crate::table::{Files, Reading, ScanRequest, Table};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

type Pairs = Vec<(String, String)>;

#[derive(Serialize, Deserialize)]
pub struct Shape {
    /// A guess means something only to the version that made it.
    pub version: String,
    pub timezone: String,
    pub is_strict: bool,
    pub options: Pairs,
    /// Whether a file may be cut at any line.
    pub has_line_records: bool,
    /// Further options for a file that is cut: what its start would have shown.
    pub cut_options: Pairs,
    pub columns: Vec<Column>,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    #[serde(rename = "type", deserialize_with = "type_named")]
    pub ty: Type,
    /// `None` if the format declares the type.
    pub guess: Option<Guess>,
}

fn type_named<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Type, D::Error> {
    crate::function::type_named(&String::deserialize(deserializer)?)
        .ok_or_else(|| serde::de::Error::custom("unknown type"))
}

/// Reads the whole table until the types of the `wanted` columns hold. Their indices may shift meanwhile.
pub fn settle(files: &Files, job: &Arc<Job>, wanted: impl Fn() -> Vec<usize>) -> Result<Reading> {
    loop {
        let scan = files.scan(ScanRequest { columns: wanted(), in_order: false }, job)?;
        let mut reader = scan.reader();
        let read = std::iter::from_fn(|| reader.next().transpose()).try_for_each(|morsel| morsel.map(drop));
        drop(reader);
        match read.and_then(|()| scan.finish()) {
            Err(error) if error.code == Code::Replan => {}
            outcome => return outcome,
        }
    }
}

impl Shape {
    /// Reads the whole sample. A column that `*` leaves out is kept only if the query `mentions` it.
    pub fn of(
        files: &Files,
        mut options: Pairs,
        timezone: String,
        mentions: impl Fn(&str) -> bool,
        job: &Arc<Job>,
    ) -> Result<Self> {
        let reading = settle(files, job, || (0..files.columns().len()).collect())?;
        let inspection = files.inspect(0, job)?;
        let pair = |key: &str, value: String| (key.to_owned(), value);
        options.push(pair("format", files.format().into()));
        options.extend(files.definition().map(|ddl| pair("ddl", ddl.into())));

        let mut cut_options = Vec::new();
        cut_options.extend(
            inspection.delimiter.filter(|_| files.format() == "csv").map(|mark| pair("delimiter", mark)),
        );
        let encoding = inspection.encoding.unwrap_or_default();
        let is_wide = encoding.starts_with("UTF-16");
        // A piece may hold too little to tell one legacy encoding from another.
        cut_options.extend((!encoding.is_empty() && encoding != "UTF-8").then(|| pair("encoding", encoding)));

        let headers = if inspection.header == Some(true) { reading.files } else { 0 };
        // A split does not know how many lines come before it.
        let has_line_records = !is_wide
            && !mentions(LINE)
            && match files.format() {
                "text" | "access" | "hive" => true,
                "csv" | "jsonl" | "tv" => lines(files, job)? <= reading.records + reading.rejected + headers,
                _ => false,
            };
        let columns = files.columns().into_iter().zip(files.guesses());
        let columns = columns.filter(|(column, _)| !column.hidden || mentions(&column.field.name));
        let columns =
            columns.map(|(column, guess)| Column { name: column.field.name, ty: column.field.ty, guess });
        Ok(Self {
            version: VERSION.into(),
            timezone,
            is_strict: job.settings.strict,
            options,
            has_line_records,
            cut_options,
            columns: columns.collect(),
        })
    }
}

/// The lines that are not blank.
fn lines(files: &Files, job: &Arc<Job>) -> Result<u64> {
    let mut analyzer = Analyzer::default();
    analyzer
        .set_table("input", files.with_options(Options { format: Some("text"), ..Options::default() }, job)?);
    let answer =
        analyzer.collect(&Request::Sql(r"select count_if(line rlike '\\S') from input".into()), job)?;
    Ok(
        match answer.batches.iter().find(|batch| batch.rows > 0).map(|batch| Value::at(&batch.columns[0], 0))
        {
            Some(Value::Bigint(lines)) => lines as u64,
            _ => 0,
        },
    )
}
