use std::sync::Arc;

use serde::Serialize;

use super::Table;
use super::files::Files;
use super::scan::{FileScan, Purpose};
use crate::batch::{Batch, Field};
use crate::error::{Code, Result};
use crate::input::Entry;
use crate::job::Job;
use crate::lock::lock;

const LISTED_FILES: usize = 100;

/// What the start of a table shows. The encoding, the delimiter and the header are those of its first file.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    pub format: String,
    pub encoding: Option<String>,
    /// A character, or `whitespace`.
    pub delimiter: Option<String>,
    pub header: Option<bool>,
    pub columns: Vec<Field>,
    /// The first hundred.
    pub files: Vec<Entry>,
    pub file_count: usize,
    pub bytes: u64,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub rows: Batch,
}

impl Files {
    /// Reads no further than the first `rows` rows.
    pub fn inspect(&self, rows: usize, job: &Arc<Job>) -> Result<Inspection> {
        loop {
            match self.glance(rows, job) {
                Err(error) if error.code == Code::Replan => {}
                outcome => return outcome,
            }
        }
    }

    fn glance(&self, rows: usize, job: &Arc<Job>) -> Result<Inspection> {
        let (indices, columns): (Vec<_>, Vec<_>) =
            self.columns().into_iter().enumerate().filter(|(_, column)| !column.hidden).unzip();
        let scan = FileScan::new(self, indices, Purpose::Glance, job);
        let (mut batches, mut left) = (Vec::new(), rows);
        scan.each(|morsel, _| {
            let taken = morsel.batch.rows.min(left);
            batches.push(morsel.batch.slice(0, taken).compact());
            left -= taken;
            Ok(left > 0)
        })?;
        let types: Vec<_> = columns.iter().map(|column| column.field.ty.clone()).collect();
        let mut reading = scan.reading();
        reading.warnings.extend(columns.iter().filter_map(|column| column.doubt.clone()));
        let tally = lock(&scan.feed.tally);
        let entries = self.items.iter().map(|item| Entry { name: item.name.clone(), size: item.size });
        Ok(Inspection {
            format: self.format().into(),
            encoding: self.encoding.map(Into::into),
            delimiter: tally.decision("delimiter").map(Into::into),
            header: tally.decision("header").map(|header| header == "true"),
            columns: columns.into_iter().map(|column| column.field).collect(),
            files: entries.take(LISTED_FILES).collect(),
            file_count: self.items.len(),
            bytes: self.size(),
            notes: reading.notes,
            warnings: reading.warnings,
            rows: Batch::concat(&batches, &types)?,
        })
    }
}
