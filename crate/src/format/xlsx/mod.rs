//! Excel workbooks. A sheet is spelled out as CSV, so that titles, headers and types follow the same rules.

mod grid;
mod memo;
mod workbook;

use std::sync::Arc;

use super::cells::Mark;
use super::csv::Csv;
use super::{Columns, Delimiter, Format, Layout, Options, Parser, Rows};
use crate::error::Result;
use crate::input::{Cutter, Document, Head, in_file};
use memo::Memo;
use workbook::Origin;

pub struct Xlsx;

impl Format for Xlsx {
    fn name(&self) -> &'static str {
        "xlsx"
    }

    fn columns(&self) -> Columns {
        Columns::PerFile
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn recognises(&self, head: &Head, _: &Options) -> bool {
        head.bytes.starts_with(b"PK\x03\x04") && memchr::memmem::find(head.bytes, b"xl/").is_some()
    }

    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>> {
        let (name, job) = (document.entry.name.clone(), document.job());
        let (csv, origin, memo) = memo::to_csv(document.read_whole()?, options.sheet.as_deref(), &job)
            .map_err(|error| in_file(&name, error))?;
        document.replace(csv);
        let options = Options {
            delimiter: Some(Delimiter::Character(',')),
            decimal: Some(Mark::Point),
            ..options.clone()
        };
        Ok(Arc::new(Sheet { csv: Csv.layout(document, &options)?, origin, _memo: memo }))
    }
}

struct Sheet {
    csv: Arc<dyn Layout>,
    origin: Origin,
    _memo: Option<Arc<Memo>>,
}

impl Layout for Sheet {
    fn decisions(&self) -> Vec<(&'static str, String)> {
        let decisions = self.csv.decisions().into_iter().filter(|(key, _)| *key != "delimiter");
        [("sheet", self.origin.read.join(", "))].into_iter().chain(decisions).collect()
    }

    fn warning(&self) -> Option<String> {
        let unread = self.origin.unread.join(", ");
        (!unread.is_empty())
            .then(|| format!("these sheets were not read: {unread}. The reading option sheet chooses one"))
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        self.csv.cutter()
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(SheetParser { csv: self.csv.clone().parser(), sheet: self })
    }
}

struct SheetParser {
    csv: Box<dyn Parser>,
    sheet: Arc<Sheet>,
}

impl Parser for SheetParser {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        self.csv.parse(rows)?;
        rows.renumber(&mut |line| {
            line - self.sheet.origin.inner_lines.partition_point(|&inner| inner <= line) as u64
        });
        Ok(())
    }
}
