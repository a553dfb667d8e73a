//! Reads a table the way the analyzer does, and gives all that came of it as text. The fuzz targets use it too.

use std::sync::Arc;

use dropreduce::batch::Value;
use dropreduce::error::{Code, Result};
use dropreduce::format::{LINE, Options};
use dropreduce::input::{Memory, Source};
use dropreduce::job::{Job, Settings};
use dropreduce::table::{Files, Morsel, Reject, ScanRequest, Table};

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub format: String,
    /// Each as `name TYPE`.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Each row's `_line`.
    pub lines: Vec<String>,
    pub records: u64,
    pub rejects: Vec<Reject>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// Options written as `key=value key=value`.
pub fn options(pairs: &str) -> Result<Options> {
    let pairs = pairs.split(' ').filter_map(|pair| pair.split_once('='));
    Options::parse(&pairs.map(|(key, value)| (key.into(), value.into())).collect::<Vec<_>>())
}

pub fn job(chunk_size: usize) -> Arc<Job> {
    Arc::new(Job::new(Settings { chunk_size, ..Settings::default() }))
}

pub fn source(files: &[(&str, &[u8])]) -> Vec<Arc<dyn Source>> {
    vec![Arc::new(Memory::new(
        files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec().into())).collect(),
    ))]
}

/// The outcome, and how many times the scan had to start again.
pub fn scan(table: &dyn Table, job: &Arc<Job>, threads: usize) -> Result<(Outcome, usize)> {
    for replans in 0..20 {
        match scan_once(table, job, threads) {
            Err(error) if error.code == Code::Replan => {}
            outcome => return Ok((outcome?, replans)),
        }
    }
    panic!("the columns never settle");
}

/// Reads files in one chunk and in small ones, and insists on one outcome. A failure is its message.
pub fn read_both_ways(
    files: &[(&str, &[u8])],
    pairs: &str,
    chunk_size: usize,
    threads: usize,
) -> Result<Outcome, String> {
    let read = |job: Arc<Job>, threads| {
        Ok(scan(&*Files::open(source(files), options(pairs)?, &job)?, &job, threads)?.0)
    };
    let (whole, pieces): (Result<_>, Result<_>) = (read(job(1 << 20), 1), read(job(chunk_size), threads));
    assert_eq!(whole.as_ref().map_err(|error| error.code), pieces.as_ref().map_err(|error| error.code));
    whole.map_err(|error| error.message)
}

fn scan_once(table: &dyn Table, job: &Arc<Job>, threads: usize) -> Result<Outcome> {
    let (indices, mut columns): (Vec<_>, Vec<_>) = table
        .columns()
        .into_iter()
        .enumerate()
        .filter(|(_, column)| !column.hidden || column.field.name == LINE)
        .unzip();
    let scan = table.scan(ScanRequest { columns: indices, in_order: false }, job)?;
    let drain = || {
        let mut reader = scan.reader();
        std::iter::from_fn(|| reader.next().transpose()).collect::<Result<Vec<Morsel>>>()
    };
    let shares = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(drain)).collect();
        [drain()]
            .into_iter()
            .chain(others.into_iter().map(|other| other.join().unwrap()))
            .collect::<Result<Vec<_>>>()
    });
    let mut morsels: Vec<_> = shares?.into_iter().flatten().collect();
    let reading = scan.finish()?;
    morsels.sort_by_key(|morsel| morsel.position);
    let mut rows = Vec::<Vec<_>>::new();
    for Morsel { batch, .. } in morsels {
        for column in &batch.columns {
            column.to_data().validate_full().unwrap();
            assert_eq!(column.len(), batch.rows);
        }
        rows.extend(
            (0..batch.rows)
                .map(|row| batch.columns.iter().map(|column| show(Value::at(column, row))).collect()),
        );
    }
    let mut lines = Vec::new();
    if let Some(line) = columns.iter().position(|column| column.hidden) {
        columns.remove(line);
        lines.extend(rows.iter_mut().map(|row| row.remove(line)));
    }
    let mut rejects = Vec::new();
    table.rejects(job, &mut |reject| {
        rejects.push(reject);
        Ok(())
    })?;
    assert_eq!(rejects.len() as u64, reading.rejected, "rejects depend on the columns asked for");
    assert!(reading.rejects.iter().zip(&rejects).all(|(kept, streamed)| kept.line == streamed.line));
    Ok(Outcome {
        format: table.format().into(),
        columns: columns.iter().map(|column| format!("{} {}", column.field.name, column.field.ty)).collect(),
        rows,
        lines,
        records: reading.records,
        rejects,
        notes: reading.notes,
        warnings: reading.warnings,
    })
}

fn show(value: Value) -> String {
    let clock = |micros| {
        jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0).saturating_add(jiff::SignedDuration::from_micros(micros))
    };
    match value {
        Value::Null => "∅".into(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Bigint(whole) => whole.to_string(),
        Value::Double(decimal) => format!("{decimal:?}"),
        Value::Date(days) => clock(i64::from(days) * 86_400_000_000).date().to_string(),
        Value::Timestamp(micros) => clock(micros).to_string(),
        Value::String(text) => text,
        Value::Array(elements) => {
            format!("[{}]", elements.into_iter().map(show).collect::<Vec<_>>().join(" "))
        }
    }
}
