//! Batches in memory, as a table.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Column, Morsel, Reader, Reading, Scan, ScanRequest, Table};
use crate::batch::{Batch, Field};
use crate::error::Result;
use crate::job::Job;

pub struct Rows {
    fields: Vec<Field>,
    batches: Vec<Batch>,
}

impl Rows {
    pub fn new(fields: Vec<Field>, batches: Vec<Batch>) -> Self {
        Self { fields, batches }
    }

    fn count(&self) -> u64 {
        self.batches.iter().map(|batch| batch.rows as u64).sum()
    }
}

impl Table for Rows {
    fn columns(&self) -> Vec<Column> {
        self.fields.iter().map(|field| Column { field: field.clone(), hidden: false, doubt: None }).collect()
    }

    fn format(&self) -> &str {
        "rows"
    }

    fn size(&self) -> u64 {
        self.count() * 8 * self.fields.len() as u64
    }

    fn is_settled(&self, _: &[usize]) -> bool {
        true
    }

    fn scan(&self, request: ScanRequest, _: &Arc<Job>) -> Result<Box<dyn Scan + '_>> {
        let batch = move |number: usize| Ok(self.batches[number].select(&request.columns));
        Ok(Box::new(Numbered::new(
            self.batches.len(),
            batch,
            Reading { records: self.count(), ..Reading::default() },
        )))
    }
}

/// A scan of `count` batches, each made from its number by the thread that takes it.
pub struct Numbered<F> {
    count: usize,
    batch: F,
    next: AtomicUsize,
    reading: Reading,
}

impl<F> Numbered<F> {
    pub fn new(count: usize, batch: F, reading: Reading) -> Self {
        Self { count, batch, next: AtomicUsize::new(0), reading }
    }
}

impl<F: Fn(usize) -> Result<Batch> + Sync> Scan for Numbered<F> {
    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(self)
    }

    fn finish(&self) -> Result<Reading> {
        Ok(self.reading.clone())
    }
}

impl<F: Fn(usize) -> Result<Batch>> Reader for &Numbered<F> {
    fn next(&mut self) -> Result<Option<Morsel>> {
        let number = self.next.fetch_add(1, Relaxed);
        let morsel = |batch| Morsel { position: number as u64, batch };
        (number < self.count).then(|| (self.batch)(number).map(morsel)).transpose()
    }
}
