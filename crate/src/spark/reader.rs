//! What an executor runs: pieces of files in, and their rows or their rejects out.

use std::io::{BufRead, Write};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::Schema;
use jiff::fmt::temporal::DateTimeParser;

use super::pieces::{self, Piece};
use super::shape::{Shape, VERSION, settle};
use crate::batch::{Type, Value, compact, plain};
use crate::error::{Error, Result};
use crate::format::{FILE, LINE, Options};
use crate::input::Memory;
use crate::job::{Job, Settings};
use crate::table::{Files, Reject, ScanRequest, Table};

const REJECT_COLUMNS: [(&str, Type); 5] = [
    ("file", Type::String),
    ("offset", Type::Bigint),
    ("line", Type::Bigint),
    ("reason", Type::String),
    ("text", Type::String),
];
const REJECTS_PER_BATCH: usize = 4096;

/// How near the end of a split a quote that is left open suggests a field that the split has cut.
const LAST_LINES: u64 = 100;

type Emit<'a> = &'a mut dyn FnMut(Vec<ArrayRef>) -> Result<()>;

/// `shape` is the JSON in the job. The output is one Arrow stream.
pub fn read(shape: &str, rejects: bool, input: &mut dyn BufRead, output: impl Write) -> Result<()> {
    let shape = serde_json::from_str::<Shape>(shape).ok().filter(|shape| shape.version == VERSION);
    let shape =
        shape.ok_or_else(|| Error::usage(format!("Print the job again with this version, {VERSION}.")))?;
    let timezone = DateTimeParser::new().parse_time_zone(&shape.timezone);
    let timezone = timezone
        .map_err(|_| Error::usage(format!("This machine lacks the time zone {}.", shape.timezone)))?;
    let job = Arc::new(Job::new(Settings { timezone, ..Settings::default() }));

    let field = |name: &str, ty: &Type| arrow_schema::Field::new(name, ty.arrow(), true);
    let fields: Vec<_> = match rejects {
        true => REJECT_COLUMNS.iter().map(|(name, ty)| field(name, ty)).collect(),
        false => shape.columns.iter().map(|column| field(&column.name, &column.ty)).collect(),
    };
    let schema = Arc::new(Schema::new(fields));
    let mut writer = StreamWriter::try_new_buffered(output, &schema)?;
    let mut emit = |columns: Vec<ArrayRef>| {
        let options = RecordBatchOptions::new().with_row_count(columns.first().map(Array::len));
        Ok(writer.write(&RecordBatch::try_new_with_options(schema.clone(), columns, &options)?)?)
    };
    pieces::read(input, &mut |piece| {
        let read = open(&piece, &shape, &job).and_then(|files| match files {
            Some(files) if rejects => emit_rejects(&files, &piece, &job, &mut emit),
            Some(files) => emit_rows(&files, &piece, &shape, &job, &mut emit),
            None => Ok(()),
        });
        let split = piece.offset.map(|offset| format!(", from byte {offset}")).unwrap_or_default();
        read.map_err(|error| Error::new(error.code, format!("In {}{split}: {error}", piece.name)))
    })?;
    Ok(writer.finish()?)
}

fn open(piece: &Piece, shape: &Shape, job: &Arc<Job>) -> Result<Option<Arc<Files>>> {
    let cut_options = if piece.offset.is_some() { &shape.cut_options[..] } else { &[] };
    let mut options = Options::parse(&[cut_options, &shape.options].concat())?;
    let is_cut_csv = piece.offset.is_some() && options.format == Some("csv");
    let is_start = piece.offset.unwrap_or(0) == 0 && piece.lines_before == 0;
    let is_in_file =
        |name: &String| ![FILE, LINE].contains(&&**name) && !piece.name.contains(&format!("/{name}="));
    let names: Vec<_> = shape.columns.iter().map(|column| column.name.clone()).filter(is_in_file).collect();
    if is_cut_csv && !is_start {
        (options.header, options.columns) = (Some(false), Some(names.clone()));
    }
    let source = Arc::new(Memory::file(&piece.name, piece.bytes.clone()));
    let Some(files) = Files::open_unless_blank(source, options, job)? else { return Ok(None) };
    let own = files.columns().into_iter().map(|column| column.field.name).filter(is_in_file);
    if is_cut_csv && own.map(|name| name.to_lowercase()).ne(names.iter().map(|name| name.to_lowercase())) {
        return Err(cannot_cut("its columns are not those of the sample, in that order"));
    }
    for column in &shape.columns {
        files.assume(&column.name, &column.ty, column.guess);
    }
    Ok(Some(files))
}

fn cannot_cut(reason: &str) -> Error {
    Error::input(format!("The file cannot be split, because {reason}. Give the job a larger --split-size."))
}

/// The index in `files` of each of the shape's columns.
fn indices(files: &Files, shape: &Shape) -> Vec<usize> {
    let names: Vec<_> = files.columns().into_iter().map(|column| column.field.name.to_lowercase()).collect();
    let find = |name: String| names.iter().position(|known| *known == name);
    shape.columns.iter().filter_map(|column| find(column.name.to_lowercase())).collect()
}

fn ascending(mut indices: Vec<usize>) -> Vec<usize> {
    indices.sort_unstable();
    indices
}

fn emit_rows(files: &Files, piece: &Piece, shape: &Shape, job: &Arc<Job>, emit: Emit) -> Result<()> {
    let wanted = || ascending(indices(files, shape));
    // Rows cannot be taken back, so guessed types are borne out first.
    if !files.is_settled(&wanted()) {
        settle(files, job, wanted)?;
    }
    let (columns, indices, wanted) = (files.columns(), indices(files, shape), wanted());
    if let Some((column, &index)) =
        shape.columns.iter().zip(&indices).find(|(column, index)| columns[**index].field.ty != column.ty)
    {
        return Err(Error::input(format!(
            "The column {} is {} here, but {} in the sample. Add this file to the sample, and print the job again.",
            column.name, columns[index].field.ty, column.ty
        )));
    }
    let places: Vec<_> = indices.iter().map(|index| wanted.partition_point(|other| other < index)).collect();
    let scan = files.scan(ScanRequest { columns: wanted, in_order: true }, job)?;
    let mut reader = scan.reader();
    while let Some(morsel) = reader.next()? {
        emit(places.iter().map(|&place| compact(&plain(&morsel.batch.columns[place]))).collect())?;
    }
    drop(reader);
    let reading = scan.finish()?;
    if let Some(skipped) = reading.warnings.iter().find(|warning| warning.starts_with("Skipped")) {
        return Err(Error::input(skipped));
    }
    match reading.rejects.first() {
        Some(Reject { line, reason, .. }) if shape.is_strict => {
            Err(Error::input(format!("Line {} cannot be read: {reason}", piece.lines_before + line)))
        }
        Some(_) if piece.offset.is_some() && files.format() == "csv" => check_last_quote(files, piece, job),
        _ => Ok(()),
    }
}

fn check_last_quote(files: &Files, piece: &Piece, job: &Arc<Job>) -> Result<()> {
    let lines = memchr::memchr_iter(b'\n', &piece.bytes).count() as u64;
    files.rejects(job, &mut |reject| match reject.line + LAST_LINES > lines
        && reject.text.matches('"').count() % 2 == 1
    {
        true => Err(cannot_cut("a quoted field seems to hold line breaks")),
        false => Ok(()),
    })
}

fn emit_rejects(files: &Files, piece: &Piece, job: &Arc<Job>, emit: Emit) -> Result<()> {
    let mut columns: [Vec<Value>; 5] = Default::default();
    let mut flush = |columns: [Vec<Value>; 5]| match columns[0].is_empty() {
        true => Ok(()),
        false => emit(
            columns.iter().zip(&REJECT_COLUMNS).map(|(values, (_, ty))| Value::column(values, ty)).collect(),
        ),
    };
    files.rejects(job, &mut |Reject { file, line, reason, text }| {
        let (offset, line) = (piece.offset.unwrap_or(0), (piece.lines_before + line) as i64);
        let row = [
            Value::String(file),
            Value::Bigint(offset),
            Value::Bigint(line),
            Value::String(reason),
            Value::String(text),
        ];
        columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        if columns[0].len() == REJECTS_PER_BATCH { flush(std::mem::take(&mut columns)) } else { Ok(()) }
    })?;
    flush(columns)
}
