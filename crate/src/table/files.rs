//! A table made of a host's files.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use hashbrown::HashSet;

use super::sample::Sample;
use super::scan::{FileScan, Purpose};
use super::tally::listed;
use super::{Column, Reject, Scan, ScanRequest, Table};
use crate::batch::{Field, Type};
use crate::error::{Code, Error, Result};
use crate::format::{FILE, Format, Known, LINE, Options, Recogniser, Schema, Selection};
use crate::input::{Item, Source};
use crate::job::Job;
use crate::lock::lock;

pub struct Files {
    pub(super) items: Vec<Item>,
    pub(super) format: &'static dyn Format,
    pub(super) recogniser: Recogniser,
    /// That of the first file, as far as it was sampled.
    pub(super) encoding: Option<&'static str>,
    /// Whether only some of the files had a say in the format.
    pub(super) is_format_presumed: bool,
    knowledge: Mutex<Knowledge>,
    /// The same files under the options of recipes.
    variants: Mutex<Vec<Arc<Files>>>,
}

struct Knowledge {
    schema: Schema,
    /// The columns that a whole scan has borne out.
    verified: HashSet<usize>,
    has_all_names: bool,
    /// The indices of [`FILE`] and [`LINE`], unless the files have such columns of their own.
    hidden: Range<usize>,
}

impl Knowledge {
    fn lacks_names_for(&self, columns: &[usize]) -> bool {
        let visible = self.schema.columns().len() - self.hidden.len();
        !self.has_all_names
            && columns.iter().filter(|column| !self.hidden.contains(column)).count() == visible
    }
}

impl Files {
    /// Samples a few of the files for the format and the columns. Scans correct the rest.
    pub fn open(sources: Vec<Arc<dyn Source>>, options: Options, job: &Arc<Job>) -> Result<Arc<Self>> {
        Self::of_items(super::sample::items(&sources)?, options, job)
    }

    /// The same files read afresh, under these options in place of the present ones.
    pub fn with_options(&self, mut options: Options, job: &Arc<Job>) -> Result<Arc<Self>> {
        options.ddl = options.ddl.or_else(|| self.recogniser.options.ddl.clone());
        Self::of_items(self.items.clone(), options, job)
    }

    pub(super) fn of_items(items: Vec<Item>, options: Options, job: &Arc<Job>) -> Result<Arc<Self>> {
        let (items, options) = super::hive::take_definition(items, options, job)?;
        let sample = Sample::of(&items, options, job)?.map_err(|unreadable| match unreadable.len() {
            0 => Error::input("There is nothing to read: there are no files, or they are empty."),
            count => Error::input(format!("Nothing could be read: {}.", listed(&unreadable, count))),
        });
        let Sample { format, recogniser, encoding, mut schema, has_all_names, has_seen_all } = sample?;
        let shown = schema.columns().len();
        schema.learn(&Known::declared(FILE, Type::String));
        schema.learn(&Known::declared(LINE, Type::Bigint));
        let hidden = shown..schema.columns().len();
        let knowledge = Mutex::new(Knowledge { schema, verified: HashSet::new(), has_all_names, hidden });
        let files = Self {
            items,
            format,
            recogniser,
            encoding,
            is_format_presumed: !has_seen_all,
            knowledge,
            variants: Mutex::default(),
        };
        files.settle_doubts(job)?;
        Ok(Arc::new(files))
    }

    pub(super) fn select(&self, columns: Vec<usize>) -> Selection {
        let knowledge = lock(&self.knowledge);
        Selection {
            schema: knowledge.schema.clone(),
            learns_names: knowledge.lacks_names_for(&columns),
            columns,
        }
    }

    pub(super) fn learn(&self, lessons: impl Iterator<Item = Known>) {
        let mut knowledge = lock(&self.knowledge);
        for lesson in lessons {
            knowledge.schema.learn(&lesson);
        }
    }

    pub(super) fn verify(&self, selection: &Selection) {
        let mut knowledge = lock(&self.knowledge);
        knowledge.verified.extend(&selection.columns);
        knowledge.has_all_names |= selection.learns_names;
    }

    /// Reads on until the values show whether dates are day first and the like. A query may be refused for
    /// such a doubt before it scans, and a sorted file shows nothing for its first twelve days.
    fn settle_doubts(&self, job: &Arc<Job>) -> Result<()> {
        loop {
            let columns = self.columns();
            let doubtful: Vec<_> =
                (0..columns.len()).filter(|&index| columns[index].doubt.is_some()).collect();
            if doubtful.is_empty() {
                return Ok(());
            }
            let scan = FileScan::new(self, doubtful, Purpose::Glance, job);
            match scan.each(|_, _| Ok(true)) {
                Err(error) if error.code == Code::Replan => {}
                outcome => return outcome,
            }
        }
    }
}

impl Table for Files {
    fn columns(&self) -> Vec<Column> {
        let knowledge = lock(&self.knowledge);
        let column = |(index, known): (usize, &Known)| Column {
            field: Field::new(&known.name, known.ty()),
            hidden: knowledge.hidden.contains(&index) || self.format.hides(&known.name),
            doubt: known.doubt(),
        };
        knowledge.schema.columns().iter().enumerate().map(column).collect()
    }

    fn format(&self) -> &str {
        self.format.name()
    }

    fn size(&self) -> u64 {
        self.items.iter().map(|item| item.size).sum()
    }

    fn is_settled(&self, columns: &[usize]) -> bool {
        let knowledge = lock(&self.knowledge);
        let is_settled = |column: &usize| {
            knowledge.verified.contains(column) || knowledge.schema.columns()[*column].is_final()
        };
        columns.iter().all(is_settled) && !knowledge.lacks_names_for(columns)
    }

    fn read_as(&self, options: &[(String, String)], job: &Arc<Job>) -> Result<Option<Arc<dyn Table>>> {
        let own = &self.recogniser.options;
        let options = own.clone().or(Options::parse(options)?);
        // Naming `text` takes in files of every format, so it is a change even for a table of text.
        let is_same_format = options.format == Some(self.format()) && self.format() != "text";
        if options == *own || is_same_format && (Options { format: own.format, ..options.clone() }) == *own {
            return Ok(None);
        }
        let mut variants = lock(&self.variants);
        if let Some(variant) = variants.iter().find(|variant| variant.recogniser.options == options) {
            return Ok(Some(variant.clone()));
        }
        let variant = Self::of_items(self.items.clone(), options, job)?;
        variants.push(variant.clone());
        Ok(Some(variant))
    }

    fn scan(&self, request: ScanRequest, job: &Arc<Job>) -> Result<Box<dyn Scan + '_>> {
        Ok(Box::new(FileScan::new(self, request.columns, Purpose::Query { in_order: request.in_order }, job)))
    }

    fn rejects(&self, job: &Arc<Job>, each: &mut dyn FnMut(Reject) -> Result<()>) -> Result<()> {
        let scan = FileScan::new(self, Vec::new(), Purpose::Rejects, job);
        scan.each(|_, rejects| rejects.into_iter().try_for_each(&mut *each).map(|()| true))
    }
}
