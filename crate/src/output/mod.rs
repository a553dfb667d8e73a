//! Batches become files. Threads split, encode and compress them; only the writing happens in turn.

mod document;
mod encoding;
mod lines;
mod options;
mod part;
mod partition;
mod spelling;
mod tree;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::Serialize;

#[cfg(not(target_arch = "wasm32"))]
pub use document::table::printable;
pub use encoding::rename;
use encoding::{Encoding, Piece, Writer};
pub use options::{Compression, Format, Options};
use part::Part;
use partition::Partitioning;
use tree::{Stream, Tree, failed};

use crate::analyzer::{Commit, Sink};
use crate::batch::{Batch, Field};
use crate::error::{Error, Result};
use crate::lock::lock;

/// The most keys that an output may be partitioned by.
const MOST_KEYS: usize = 50_000;

pub struct Output {
    options: Options,
    /// Known once the fields are.
    layout: Option<(Partitioning, Encoding)>,
    ddl: Option<String>,
    /// What paths start with, if there may be several files. In a zip, a Hive table has a folder of its own,
    /// so that its DDL can lie beside it.
    root: Option<String>,
    files: Mutex<Files>,
}

struct Files {
    tree: Box<dyn Tree>,
    /// By folder.
    open: BTreeMap<String, Part>,
    /// The number in the names of the open files.
    round: usize,
    count: u64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Written {
    /// For `hive`: the statements that read the files back.
    pub ddl: Option<String>,
    /// For `csv`: the cells that were given a `'`, so that a spreadsheet does not run them.
    pub guarded: u64,
    pub files: u64,
}

impl Output {
    /// Writes one file or, if the result is partitioned, a zip of the folders.
    pub fn to_stream(options: Options, stream: Stream) -> Self {
        if options.partition_by.is_empty() {
            return Self::new(options, Box::new(tree::Single(stream)), None);
        }
        let zip = tree::Zip::new(stream, options.compress.is_none());
        let mut root = String::new();
        if options.format == Format::Hive {
            partition::escape(options.table_name(), &mut root);
            root.push('/');
        }
        Self::new(options, Box::new(zip), Some(root))
    }

    /// Writes `part-00000` files into an empty folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn to_folder(options: Options, folder: std::path::PathBuf) -> Self {
        Self::new(options, Box::new(tree::Folder(folder)), Some(String::new()))
    }

    fn new(options: Options, tree: Box<dyn Tree>, root: Option<String>) -> Self {
        let files = Mutex::new(Files { tree, open: BTreeMap::new(), round: 0, count: 0 });
        Self { options, layout: None, ddl: None, root, files }
    }

    /// Writes a result that is at hand, on the current pool.
    pub fn write_all(&mut self, fields: &[Field], batches: &[Batch]) -> Result<()> {
        const ROWS: usize = 8192;
        self.begin(fields)?;
        let slices = batches.iter().flat_map(|batch| {
            (0..batch.rows).step_by(ROWS).map(|offset| batch.slice(offset, ROWS.min(batch.rows - offset)))
        });
        for slices in slices.collect::<Vec<_>>().chunks(2 * rayon::current_num_threads()) {
            let commits: Vec<_> = slices.par_iter().map(|slice| self.prepare(slice.clone())).collect();
            commits.into_iter().try_for_each(|commit| commit?())?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Written> {
        if self.options.partition_by.is_empty() {
            // A result with no rows is still a file, with its header.
            self.commit(vec![(String::new(), Piece::Bytes(Vec::new()))])?;
        }
        let (_, encoding) = self.layout.as_ref().expect("a sink begins before it is used");
        let mut files = self.files.into_inner().expect("no panic while writing");
        files.end_round(encoding)?;
        if let (Some(ddl), Some(root)) = (&self.ddl, &self.root) {
            // The copy inside, which Hive and Spark pass over, gives names and types to format `hive`.
            let beside = root.strip_suffix('/').map(|table| format!("{table}.sql"));
            for path in beside.into_iter().chain([format!("{root}_schema")]) {
                files
                    .tree
                    .create(&path)
                    .and_then(|()| files.tree.append(&path, ddl.as_bytes()))
                    .map_err(failed)?;
            }
        }
        files.tree.finish().map_err(failed)?;
        let guarded = if let Writer::Lines(lines) = &encoding.writer { lines.guarded() } else { 0 };
        Ok(Written { ddl: self.ddl, guarded, files: files.count })
    }

    fn layout(&self) -> &(Partitioning, Encoding) {
        self.layout.as_ref().expect("a sink begins before it is used")
    }

    fn commit(&self, pieces: Vec<(String, Piece)>) -> Result<()> {
        let (_, encoding) = self.layout();
        let files = &mut *lock(&self.files);
        if files.tree.is_full() {
            files.end_round(encoding)?;
        }
        for (folder, piece) in pieces {
            let keys = files.open.len();
            let part = match files.open.entry(folder) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(_) if keys == MOST_KEYS => {
                    let columns = self.options.partition_by.join(", ");
                    return Err(Error::output(format!(
                        "Partitioning by {columns} would make over {MOST_KEYS} folders. Choose a coarser key."
                    )));
                }
                Entry::Vacant(entry) => {
                    let name = format!("part-{:05}.{}", files.round, self.options.part_extension());
                    let part = Part::new(
                        format!("{}{}{name}", self.root.as_deref().unwrap_or_default(), entry.key()),
                        encoding,
                    )?;
                    files.count += 1;
                    entry.insert(part)
                }
            };
            part.add(piece, encoding, &mut *files.tree)?;
        }
        Ok(())
    }
}

impl Files {
    fn end_round(&mut self, encoding: &Encoding) -> Result<()> {
        std::mem::take(&mut self.open)
            .into_values()
            .try_for_each(|part| part.end(encoding, &mut *self.tree))?;
        self.round += 1;
        self.tree.seal().map_err(failed)
    }
}

impl Sink for Output {
    fn begin(&mut self, fields: &[Field]) -> Result<()> {
        let fields = rename(fields, self.options.format);
        let partitioning = Partitioning::new(&self.options.partition_by, &fields)?;
        let encoding = Encoding::new(&self.options, partitioning.kept_fields(&fields))?;
        if self.options.format == Format::Hive {
            let (table, location) = (self.options.table_name(), self.options.location.as_str());
            let location = if location.is_empty() { table } else { location };
            self.ddl =
                Some(lines::hive::ddl(table, location, &encoding.fields, &partitioning.key_fields(&fields)));
        }
        self.layout = Some((partitioning, encoding));
        Ok(())
    }

    fn prepare(&self, batch: Batch) -> Result<Commit<'_>> {
        let (partitioning, encoding) = self.layout();
        let folders = if batch.rows == 0 { Vec::new() } else { partitioning.split(batch)? };
        let encode = |(folder, batch)| Ok((folder, encoding.encode(batch)?));
        let pieces = folders.into_iter().map(encode).collect::<Result<_>>()?;
        Ok(Box::new(move || self.commit(pieces)))
    }
}
