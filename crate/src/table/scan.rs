//! One pass over a table's files.
//!
//! A chunk may prove the table's columns wrong. The scan then yields no more rows, but reads on to learn all
//! that it can, so that the query is planned again once and not once for each surprise.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashMap;

use super::feed::{Feed, Piece, Place};
use super::files::Files;
use super::{Morsel, Reader, Reading, Reject, Scan, Table, hive, sample};
use crate::error::{Code, Error, Result};
use crate::format::{Columns, FILE, Known, LINE, Layout, Parser, Rejected, Room, Rows, Selection};
use crate::input::{Item, Pass, in_file, limits};
use crate::job::Job;
use crate::lock::lock;

/// A batch has a cell for each column in each row, however few a record fills. This bounds the product of
/// the columns and the chunk size, and so the batch of a table with thousands of sparse columns.
const COLUMN_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Query {
        in_order: bool,
    },
    /// The start of the table is wanted, in order. It stops at the first surprise.
    Glance,
    Rejects,
}

/// What was learnt of a column, after the position and the rank in its chunk at which it was first met.
type Lesson = ((u64, usize), Known);

pub struct FileScan<'a> {
    files: &'a Files,
    purpose: Purpose,
    selection: Selection,
    pub feed: Feed<'a>,
    /// By name in lower case.
    lessons: Mutex<HashMap<String, Lesson>>,
    is_stale: AtomicBool,
    failure: OnceLock<Error>,
}

impl<'a> FileScan<'a> {
    pub fn new(files: &'a Files, columns: Vec<usize>, purpose: Purpose, job: &Arc<Job>) -> Self {
        let is_glance = purpose == Purpose::Glance;
        if !is_glance {
            job.expect_bytes(files.size());
            Item::announce(&files.items);
        }
        let chunk_size = if is_glance { sample::BYTES } else { job.settings.chunk_size };
        let chunk_size = chunk_size.min(COLUMN_BYTES / columns.len().max(1));
        let pass = Pass::new(job, files.recogniser.options.encoding, is_glance);
        let mut selection = files.select(columns);
        selection.learns_names &= purpose != Purpose::Rejects;
        Self {
            files,
            purpose,
            selection,
            feed: Feed::new(files, pass, chunk_size, purpose != Purpose::Query { in_order: false }),
            lessons: Mutex::default(),
            is_stale: AtomicBool::new(false),
            failure: OnceLock::new(),
        }
    }

    /// Reads on this thread alone, for as long as `visit` says to go on.
    pub fn each(&self, mut visit: impl FnMut(Morsel, Vec<Reject>) -> Result<bool>) -> Result<()> {
        let mut reader = FileReader { scan: self, place: None, parser: None };
        while let Some((morsel, rejects)) = reader.read()? {
            if !visit(morsel, rejects)? {
                break;
            }
        }
        Ok(())
    }

    pub fn reading(&self) -> Reading {
        lock(&self.feed.tally).reading(self.files.format.name(), self.files.encoding, self.feed.pass.bytes())
    }

    fn note_lessons(&self, position: u64, lessons: &[Known]) -> Result<()> {
        let mut all = lock(&self.lessons);
        for (rank, lesson) in lessons.iter().enumerate() {
            let (first, known) =
                all.entry(lesson.name.to_lowercase()).or_insert(((position, rank), lesson.clone()));
            known.learn(lesson);
            if (position, rank) < *first {
                (*first, known.name) = ((position, rank), lesson.name.clone());
            }
        }
        let schema = &self.selection.schema;
        let new = all.keys().filter(|name| schema.find(name).is_none()).count();
        limits::check_columns((schema.columns().len() + new).saturating_sub([FILE, LINE].len()))
    }

    /// Tells the table what was learnt. It waits until the readers are gone, so that new columns come in
    /// input order whichever thread met them.
    fn teach(&self) {
        let mut lessons: Vec<_> = lock(&self.lessons).drain().map(|(_, lesson)| lesson).collect();
        lessons.sort_by_key(|(first, _)| *first);
        self.files.learn(lessons.into_iter().map(|(_, lesson)| lesson));
    }

    fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(failure) => Err(failure.clone()),
            None if self.is_stale.load(Relaxed) => {
                Err(Error::new(Code::Replan, "A table's columns have changed."))
            }
            None => Ok(()),
        }
    }
}

impl Drop for FileScan<'_> {
    fn drop(&mut self) {
        self.teach();
    }
}

impl Scan for FileScan<'_> {
    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(FileReader { scan: self, place: None, parser: None })
    }

    fn finish(&self) -> Result<Reading> {
        self.teach();
        self.check()?;
        let reading = self.reading();
        if self.feed.is_spent() {
            let format = self.files.format.name();
            if let Some(other) =
                lock(&self.feed.tally).heavier_than(format).filter(|_| self.files.is_format_presumed)
            {
                return Err(Error::input(format!(
                    "The files that were sampled are {format}, but more of the bytes are {other}. Give each kind as a table of its own."
                )));
            }
            self.files.verify(&self.selection);
            if let (0, Some(Reject { file, line, reason, .. })) = (reading.records, reading.rejects.first()) {
                return Err(Error::input(format!(
                    "No record could be read. The first is at {file}, line {line}: {reason}"
                )));
            }
        }
        Ok(reading)
    }
}

struct FileReader<'a> {
    scan: &'a FileScan<'a>,
    place: Option<Place>,
    parser: Option<(Arc<dyn Layout>, Box<dyn Parser>)>,
}

impl Reader for FileReader<'_> {
    fn next(&mut self) -> Result<Option<Morsel>> {
        let read = self.read().inspect_err(|error| {
            if error.code != Code::Replan {
                self.scan.failure.get_or_init(|| error.clone());
            }
        });
        Ok(read?.map(|(morsel, _)| morsel))
    }
}

impl FileReader<'_> {
    fn read(&mut self) -> Result<Option<(Morsel, Vec<Reject>)>> {
        let scan = self.scan;
        while scan.failure.get().is_none() {
            scan.feed.pass.job.check()?;
            let Some(piece) = scan.feed.next(&mut self.place)? else { break };
            match self.parse(piece)? {
                Some(read) if !scan.is_stale.load(Relaxed) => return Ok(Some(read)),
                _ => scan.is_stale.store(true, Relaxed),
            }
            if scan.purpose == Purpose::Glance {
                break;
            }
        }
        scan.check().map(|()| None)
    }

    /// Gives nothing if the chunk proves the columns wrong.
    fn parse(&mut self, Piece { position, file, chunk }: Piece) -> Result<Option<(Morsel, Vec<Reject>)>> {
        let FileScan { files, selection, purpose, feed, .. } = self.scan;
        let (chunk, job) = (chunk.check(), &feed.pass.job);
        self.parser.take_if(|(layout, _)| !Arc::ptr_eq(layout, &file.layout));
        let (_, parser) =
            self.parser.get_or_insert_with(|| (file.layout.clone(), file.layout.clone().parser()));

        let room = if *purpose == Purpose::Rejects { Room::ALL } else { Room::REPORT };
        let mut rows = Rows::new(&chunk, selection, &files.recogniser.options, &job.settings.timezone, room);
        let failed = |error| in_file(&file.name, error);
        let declare_constants = |rows: &mut Rows| {
            hive::fill_partitions(&file.name, rows);
            rows.constant(FILE, Some(&file.name));
        };
        // Only some records may have a field of such a name, and the others must not depend on their chunk.
        if files.format.columns() == Columns::PerRecord {
            declare_constants(&mut rows);
        }
        parser.parse(&mut rows).map_err(failed)?;
        declare_constants(&mut rows);
        let mut parsed = rows.finish().map_err(failed)?;

        if parsed.rejected > 0 && job.settings.strict && matches!(purpose, Purpose::Query { .. }) {
            // Another thread may yet meet an earlier one, so the first is found by reading in order.
            files.rejects(job, &mut |Reject { file, line, reason, .. }| {
                Err(Error::input(format!("Cannot read {file}, line {line}: {reason}")))
            })?;
        }
        let place = |Rejected { line, reason, text }| Reject { file: file.name.clone(), line, reason, text };
        let rejects: Vec<_> = parsed.rejects.drain(..).map(place).collect();
        lock(&feed.tally).add_chunk(position, &parsed, &rejects);
        if !parsed.lessons.is_empty() {
            self.scan.note_lessons(position, &parsed.lessons).map_err(failed)?;
        }
        Ok(parsed.batch.map(|batch| (Morsel { position, batch }, rejects)))
    }
}
