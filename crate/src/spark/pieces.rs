//! What a task is given to read: whole files, and runs of lines from files that Spark has cut.

use std::io::BufRead;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use arrow_ipc::reader::StreamReader;
use bytes::Bytes;
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};

/// A compressed file comes to one task however large it is, so its lines are read in runs of this size.
const RUN_BYTES: usize = 64 << 20;

pub struct Piece {
    pub name: String,
    pub bytes: Bytes,
    /// Where in the file Spark's split starts, unless this is a whole file.
    pub offset: Option<i64>,
    /// The lines of the split that earlier pieces held.
    pub lines_before: u64,
}

/// The lines so far of one split.
#[derive(Default)]
struct Run {
    uri: Vec<u8>,
    offset: i64,
    bytes: Vec<u8>,
    lines_before: u64,
    lines: u64,
}

/// Spark writes text and bytes with 32-bit or 64-bit offsets, as it is set up.
fn cell(column: &ArrayRef, row: usize) -> Result<&[u8]> {
    let text = || column.as_string_opt::<i32>().map(|texts| texts.value(row).as_bytes());
    let long_text = || column.as_string_opt::<i64>().map(|texts| texts.value(row).as_bytes());
    let bytes = || column.as_binary_opt::<i32>().map(|bytes| bytes.value(row));
    let long_bytes = || column.as_binary_opt::<i64>().map(|bytes| bytes.value(row));
    bytes().or_else(text).or_else(long_bytes).or_else(long_text).ok_or_else(malformed)
}

fn malformed() -> Error {
    Error::usage(
        "This command reads Arrow streams of file, offset and bytes from a job that dropreduce printed.",
    )
}

fn name(uri: &[u8]) -> String {
    percent_decode_str(&String::from_utf8_lossy(uri)).decode_utf8_lossy().into()
}

impl Run {
    fn flush(&mut self, each: &mut dyn FnMut(Piece) -> Result<()>) -> Result<()> {
        let lines_before = std::mem::replace(&mut self.lines_before, self.lines);
        match std::mem::take(&mut self.bytes) {
            bytes if bytes.is_empty() => Ok(()),
            bytes => each(Piece {
                name: name(&self.uri),
                bytes: bytes.into(),
                offset: Some(self.offset),
                lines_before,
            }),
        }
    }
}

/// `input` is any number of Arrow streams, whose rows are a file's URI, its split's offset, and a line or,
/// with no offset, all of the file.
pub fn read(input: &mut dyn BufRead, each: &mut dyn FnMut(Piece) -> Result<()>) -> Result<()> {
    let mut run = Run::default();
    while !input.fill_buf().map_err(|error| Error::input(error.to_string()))?.is_empty() {
        for batch in StreamReader::try_new(&mut *input, None).map_err(|_| malformed())? {
            let batch = batch?;
            let [uris, offsets, contents] = batch.columns() else { return Err(malformed()) };
            let offsets = offsets.as_primitive_opt::<Int64Type>().ok_or_else(malformed)?;
            for row in 0..batch.num_rows() {
                let (uri, content) = (cell(uris, row)?, cell(contents, row)?);
                if offsets.is_null(row) {
                    let bytes = Bytes::copy_from_slice(content);
                    each(Piece { name: name(uri), bytes, offset: None, lines_before: 0 })?;
                    continue;
                }
                if (uri, offsets.value(row)) != (&run.uri, run.offset) {
                    run.flush(each)?;
                    run = Run { uri: uri.into(), offset: offsets.value(row), ..Run::default() };
                } else if run.bytes.len() >= RUN_BYTES {
                    run.flush(each)?;
                }
                run.bytes.extend_from_slice(content);
                run.bytes.push(b'\n');
                run.lines += 1;
            }
        }
    }
    run.flush(each)
}
