//! Formats recognise a file by its content, and turn its chunks into rows.
//!
//! A new format is a file that implements [`Format`], and a line in [`FORMATS`]. `text.rs` is the shortest.

mod access;
mod arrow;
mod cells;
mod csv;
mod hive;
mod json;
mod keys;
mod markup;
mod options;
mod parsed;
mod recogniser;
mod rows;
mod schema;
mod simd;
mod text;
mod tv;
#[cfg(feature = "xlsx")]
mod xlsx;
mod xml;

use std::sync::Arc;

pub use cells::{Cells, Guess};
pub use options::{Delimiter, Options};
pub use parsed::{Parsed, Rejected, Room};
pub use recogniser::{Recogniser, Verdict};
pub use rows::{Rows, Slot};
pub use schema::{FILE, Known, LINE, Schema, Selection};

use crate::error::Result;
use crate::input::{Cutter, Document, Head, Lines};

/// The first format that recognises a file has it, so the least choosy come last.
pub static FORMATS: &[&dyn Format] = &[
    &tv::Tv,
    &xml::Xml,
    &json::Json,
    &access::Access,
    &hive::Hive,
    &arrow::Arrow,
    #[cfg(feature = "xlsx")]
    &xlsx::Xlsx,
    // These two take nearly anything.
    &csv::Csv,
    &text::Text,
];

pub trait Format: Sync {
    fn name(&self) -> &'static str;

    fn columns(&self) -> Columns;

    /// Whether this format reads files that are not text. A format sees only files of its own kind.
    fn is_binary(&self) -> bool {
        false
    }

    /// Whether a file is in this format. It is asked of every file, so it should be quick.
    fn recognises(&self, head: &Head, options: &Options) -> bool;

    /// Whether a file can be read in this format, which a user or a recipe has named.
    fn accepts(&self, head: &Head, options: &Options) -> bool {
        self.recognises(head, options)
    }

    /// Why a file that this format does not accept is skipped.
    fn refusal(&self, _head: &Head, _options: &Options) -> String {
        format!("it holds no {} records", self.name())
    }

    /// Whether `*` leaves this column out.
    fn hides(&self, _column: &str) -> bool {
        false
    }

    /// Decides how to read a file, as a rule from its head alone.
    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>>;
}

/// What may bring a column that a sample has not shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Columns {
    /// Nothing: every chunk, even an empty one, declares the same columns with [`Rows::typed`].
    Fixed,
    PerFile,
    PerRecord,
}

/// How a file is read, and other files like it.
pub trait Layout: Send + Sync {
    /// The layout of another file, if it follows from this one. Files that share a layout share a parser.
    fn adapt(self: Arc<Self>, _head: &Head) -> Option<Arc<dyn Layout>> {
        None
    }

    /// What was decided, for the report: a reading option's key, where there is one, and its value.
    fn decisions(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// What a user should not miss about the file. It follows "FILE: ".
    fn warning(&self) -> Option<String> {
        None
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        Box::new(Lines)
    }

    /// A parser for one thread. It lives from chunk to chunk, so it may keep buffers and memos.
    fn parser(self: Arc<Self>) -> Box<dyn Parser>;
}

pub trait Parser {
    /// Reads or rejects every record of [`Rows::chunk`]. Which of the two must not depend on the columns
    /// that are wanted. An error ends the job; its message follows "Cannot read FILE: ".
    fn parse(&mut self, rows: &mut Rows) -> Result<()>;
}
