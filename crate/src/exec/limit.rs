//! `LIMIT` and `OFFSET`. Reading stops when enough rows have come.

use std::sync::Mutex;

use super::ordered;
use super::stream::Stream;
use crate::batch::Batch;
use crate::error::{Code, Error, Result};
use crate::lock::lock;

struct Window {
    skip: usize,
    wanted: usize,
    batches: Vec<Batch>,
}

pub fn compile(input: Stream, offset: usize, limit: Option<usize>) -> Result<Stream> {
    let (executor, columns) = (input.executor, input.columns.clone());
    let window =
        Mutex::new(Window { skip: offset, wanted: limit.unwrap_or(usize::MAX), batches: Vec::new() });
    let keep = |batch: Batch| {
        let mut window = lock(&window);
        let skipped = window.skip.min(batch.rows);
        let kept = window.wanted.min(batch.rows - skipped);
        window.skip -= skipped;
        window.wanted -= kept;
        window.batches.extend((kept > 0).then(|| batch.slice(skipped, kept).compact()));
        if window.wanted == 0 { Err(Error::aborted()) } else { Ok(()) }
    };
    let outcome = ordered::drive(input, &|batch| Ok(Box::new(|| keep(batch))));
    let mut window = lock(&window);
    match outcome {
        Err(error) if window.wanted > 0 || error.code == Code::Replan => Err(error),
        _ => Ok(Stream::of(executor, columns, std::mem::take(&mut window.batches))),
    }
}
