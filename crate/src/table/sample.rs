//! What a table's first look at its files finds. Reading a file is slow in a browser, so it looks at few.

use std::sync::Arc;

use super::hive;
use crate::error::Result;
use crate::format::{Columns, Format, Known, Options, Recogniser, Room, Rows, Schema, Selection, Verdict};
use crate::input::{Chunk, Document, Documents, Item, Pass, Source, in_file};
use crate::job::Job;

const FILES: usize = 8;

/// The bytes of a file whose values are looked at.
pub const BYTES: usize = 32 << 10;

/// How far into a tar to look: passing a member means unpacking it.
const MEMBERS: usize = 32;
const MEMBER_BYTES: u64 = 8 << 20;

/// The share of the sampled bytes below which a format's lead is checked against every file.
const CLEAR_LEAD: f64 = 0.8;

/// A file so large that one more read of it is nothing.
const LARGE: u64 = 32 << 20;

/// The sources' files, with the zips that matter replaced by their members so that threads can share them.
/// A scan unpacks any other zip by itself.
pub fn items(sources: &[Arc<dyn Source>]) -> Result<Vec<Item>> {
    let listed = Item::list(sources);
    let chosen = choose(&listed);
    let mut items = Vec::with_capacity(listed.len());
    for (index, item) in listed.into_iter().enumerate() {
        let matters = item.size >= LARGE || chosen.iter().any(|(chosen, _)| *chosen == index);
        match if matters { item.members()? } else { None } {
            Some(members) => items.extend(members),
            None => items.push(item),
        }
    }
    Ok(items)
}

/// Items spread evenly over the bytes, in order, each with the bytes that it stands for.
fn choose(items: &[Item]) -> Vec<(usize, f64)> {
    let sizes = items.iter().map(|item| item.size as f64);
    if items.len() <= FILES {
        return sizes.enumerate().collect();
    }
    let step = sizes.clone().sum::<f64>() / (FILES - 1) as f64;
    let mut passed = step / 2.0;
    let weigh = |size: f64| {
        let before = (passed / step).floor();
        passed += size;
        ((passed / step).floor() - before) * step
    };
    sizes.map(weigh).enumerate().filter(|&(index, weight)| index == 0 || weight > 0.0).collect()
}

pub struct Sample {
    /// The one that holds most of the bytes.
    pub format: &'static dyn Format,
    pub recogniser: Recogniser,
    pub encoding: Option<&'static str>,
    pub schema: Schema,
    pub has_all_names: bool,
    /// Whether every file had a say in the format.
    pub has_seen_all: bool,
}

/// What the sampled files of one format have shown.
struct Candidate {
    format: &'static dyn Format,
    weight: f64,
    encoding: Option<&'static str>,
    /// A failure matters only if this format wins.
    schema: Result<Schema>,
}

struct Sampler<'a> {
    job: &'a Arc<Job>,
    recogniser: Recogniser,
    candidates: Vec<Candidate>,
    unreadable: Vec<String>,
    /// Whether to go through all of an archive.
    is_thorough: bool,
    has_seen_all: bool,
    has_packed_partitions: bool,
}

impl Sample {
    /// If no file is readable, gives the name of each with the reason.
    pub fn of(items: &[Item], options: Options, job: &Arc<Job>) -> Result<Result<Self, Vec<String>>> {
        let pass = Pass::new(job, options.encoding, true);
        let chosen = choose(items);
        let mut sampler =
            Sampler { has_seen_all: chosen.len() == items.len(), ..Sampler::new(&options, job) };
        for &(index, weight) in &chosen {
            sampler.look_at(&items[index], weight, &pass)?;
        }
        // Readable files may be few among pictures, or among files that a named format does not fit.
        for index in (0..items.len()).filter(|index| chosen.iter().all(|(chosen, _)| chosen != index)) {
            if sampler.candidates.is_empty() {
                sampler.look_at(&items[index], 1.0, &pass)?;
            }
        }
        if !sampler.has_seen_all && sampler.is_close() {
            sampler = Sampler { is_thorough: true, ..Sampler::new(&options, job) };
            items.iter().try_for_each(|item| sampler.look_at(item, item.size as f64, &pass))?;
        }
        sampler.conclude(items)
    }

    pub fn of_document(
        document: &mut Document,
        options: &Options,
        job: &Arc<Job>,
    ) -> Result<Result<Self, Vec<String>>> {
        let mut sampler = Sampler::new(options, job);
        sampler.look_into(document);
        sampler.conclude(&[])
    }
}

impl<'a> Sampler<'a> {
    fn new(options: &Options, job: &'a Arc<Job>) -> Self {
        Self {
            job,
            recogniser: Recogniser::new(options.clone()),
            candidates: Vec::new(),
            unreadable: Vec::new(),
            is_thorough: false,
            has_seen_all: true,
            has_packed_partitions: false,
        }
    }

    fn is_close(&self) -> bool {
        let weights = || self.candidates.iter().map(|candidate| candidate.weight);
        weights().fold(0.0, f64::max) < CLEAR_LEAD * weights().sum::<f64>()
    }

    fn look_at(&mut self, item: &Item, weight: f64, pass: &Arc<Pass>) -> Result<()> {
        let mut documents = Documents::new(item, pass);
        let (mut votes, mut count, mut bytes) = (Vec::new(), 0, 0_u64);
        while let Some(mut document) = documents.next_document()? {
            let size = document.entry.size;
            (count, bytes) = (count + 1, bytes.saturating_add(size));
            votes.extend(self.look_into(&mut document).map(|candidate| (candidate, size)));
            if !documents.is_in_archive() {
                break;
            }
            self.has_packed_partitions |= hive::partitions(&document.entry.name).next().is_some();
            if !self.is_thorough && !votes.is_empty() && (count >= MEMBERS || bytes >= MEMBER_BYTES) {
                self.has_seen_all = false;
                break;
            }
        }
        for (candidate, size) in votes {
            self.candidates[candidate].weight += weight * size as f64 / bytes.max(1) as f64;
        }
        Ok(())
    }

    /// Gives the index of the candidate that the document is for.
    fn look_into(&mut self, document: &mut Document) -> Option<usize> {
        let (format, layout) = match self.recogniser.recognise(&document.head()) {
            Verdict::Format(format, layout) => (format, layout),
            Verdict::Blank => return None,
            Verdict::Unreadable(why) => {
                self.unreadable.push(format!("{} ({why})", document.entry.name));
                return None;
            }
        };
        let known = self.candidates.iter().position(|candidate| candidate.format.name() == format.name());
        let index = known.unwrap_or_else(|| {
            let (encoding, schema) = (document.encoding(), Ok(Schema::default()));
            self.candidates.push(Candidate { format, weight: 0.0, encoding, schema });
            self.candidates.len() - 1
        });
        let candidate = &mut self.candidates[index];
        let learn = |schema: Schema| {
            let layout = match layout {
                Some(_) if format.columns() == Columns::Fixed => return Ok(schema),
                Some(layout) => layout,
                None => {
                    let layout = format.layout(document, &self.recogniser.options)?;
                    self.recogniser.remember(format, layout.clone());
                    layout
                }
            };
            let (mut selection, mut cutter) = (everything(schema, &[]), layout.cutter());
            let mut parser = layout.parser();
            while let Some(chunk) = document.next_chunk(&mut *cutter, BYTES)? {
                let chunk = chunk.check();
                let mut rows = Rows::new(
                    &chunk,
                    &selection,
                    &self.recogniser.options,
                    &self.job.settings.timezone,
                    Room::NONE,
                );
                let parsed = parser.parse(&mut rows).and_then(|()| rows.finish());
                let parsed = parsed.map_err(|error| in_file(&document.entry.name, error))?;
                selection = everything(selection.schema, &parsed.lessons);
                // A long header or preamble may be all of the first chunk.
                if parsed.records + parsed.rejected > 0 {
                    break;
                }
            }
            Ok(selection.schema)
        };
        candidate.schema = std::mem::replace(&mut candidate.schema, Ok(Schema::default())).and_then(learn);
        Some(index)
    }

    fn conclude(self, items: &[Item]) -> Result<Result<Sample, Vec<String>>> {
        let heaviest =
            self.candidates.into_iter().rev().max_by(|left, right| left.weight.total_cmp(&right.weight));
        let Some(Candidate { format, encoding, schema, .. }) = heaviest else {
            return Ok(Err(self.unreadable));
        };
        let mut selection = everything(schema?, &[]);
        let (options, nothing) = (&self.recogniser.options, Chunk::default());
        let mut last_folder = "";
        for item in items {
            let folder = item.name.rsplit_once('/').map_or("", |(folder, _)| folder);
            if std::mem::replace(&mut last_folder, folder) != folder && folder.contains('=') {
                let mut rows =
                    Rows::new(&nothing, &selection, options, &self.job.settings.timezone, Room::NONE);
                hive::fill_partitions(&item.name, &mut rows);
                let lessons = rows.finish()?.lessons;
                selection = everything(selection.schema, &lessons);
            }
        }
        let has_all_names = !self.has_packed_partitions
            && match format.columns() {
                Columns::Fixed => true,
                Columns::PerFile => self.has_seen_all,
                Columns::PerRecord => false,
            };
        Ok(Ok(Sample {
            format,
            recogniser: self.recogniser,
            encoding,
            schema: selection.schema,
            has_all_names,
            has_seen_all: self.has_seen_all,
        }))
    }
}

/// All the columns of a schema that has taken these lessons, and any others.
fn everything(mut schema: Schema, lessons: &[Known]) -> Selection {
    for lesson in lessons {
        schema.learn(lesson);
    }
    Selection { columns: (0..schema.columns().len()).collect(), schema, learns_names: true }
}
