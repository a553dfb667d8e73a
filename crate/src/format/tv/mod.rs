//! Set-top-box logs. A record runs from `<GHApp` to `</GHApp>`, or to the next record if it is cut short.

mod heading;
mod memo;
mod record;
mod reports;
mod stations;
#[cfg(test)]
mod tests;
mod usual;

use std::sync::Arc;

use memchr::{memchr, memmem, memrchr};
use reports::Reports;
use stations::Stations;
use usual::Usual;

use super::{Columns, Format, Layout, Options, Parser, Rows};
use crate::error::Result;
use crate::input::{Cutter, Document, Head};

const START: &[u8] = b"<GHApp";
const END: &str = "</GHApp>";

/// A parser that has met more stations than this starts afresh, so that its memory stays bounded.
const STATIONS: usize = 1 << 16;

pub struct Tv;

impl Format for Tv {
    fn name(&self) -> &'static str {
        "tv"
    }

    fn columns(&self) -> Columns {
        Columns::Fixed
    }

    /// A file that was split may start within a record.
    fn recognises(&self, head: &Head, _: &Options) -> bool {
        let start = &head.bytes[..head.bytes.len().min(8 << 10)];
        memmem::find(start, START).is_some_and(|at| matches!(start[..at].trim_ascii_end(), [] | [.., b'>']))
    }

    fn accepts(&self, head: &Head, _: &Options) -> bool {
        memmem::find(head.bytes, START).is_some()
    }

    fn layout(&self, _: &mut Document, _: &Options) -> Result<Arc<dyn Layout>> {
        Ok(Arc::new(Self))
    }
}

impl Layout for Tv {
    fn adapt(self: Arc<Self>, head: &Head) -> Option<Arc<dyn Layout>> {
        self.accepts(head, &Options::default()).then_some(self)
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        Box::new(Self)
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(TvParser { usual: Some(Usual::default()), ..TvParser::default() })
    }
}

impl Cutter for Tv {
    fn cut(&mut self, text: &[u8]) -> usize {
        let last_line = || memrchr(b'\n', text).map_or(0, |at| at + 1);
        let Some(start) = memmem::rfind(text, START) else { return last_line() };
        match memmem::find(&text[start..], END.as_bytes()) {
            Some(length) => last_line().max(start + length + END.len()),
            None => start,
        }
    }
}

#[derive(Default)]
struct TvParser {
    /// Tests leave it out, to hold it equal to the slow way.
    usual: Option<Usual>,
    stations: Stations,
    reports: Reports,
}

impl Parser for TvParser {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        if self.stations.count() > STATIONS {
            (self.usual, self.stations) = (Some(Usual::default()), Stations::default());
        }
        let (chunk, text) = (rows.chunk, rows.chunk.text());
        let mut at = 0;
        while let Some(byte) = text.as_bytes().get(at) {
            if byte.is_ascii_whitespace() {
                at += 1;
                continue;
            }
            let before = self.reports.counts();
            let end = self
                .usual
                .as_mut()
                .and_then(|usual| usual.read(text, at, &mut self.stations, &mut self.reports));
            if let Some(end) = end.filter(|&end| !chunk.is_damaged(&(at..end))) {
                rows.add(at, self.reports.counts().1 - before.1);
                at = end;
            } else {
                self.reports.truncate(before);
                at = self.read_unusual(rows, at);
            }
        }
        self.reports.drain_into(rows, &self.stations);
        Ok(())
    }
}

impl TvParser {
    /// Reads or rejects the record at `start`, or what stands there between records. Gives its end.
    #[inline(never)]
    fn read_unusual(&mut self, rows: &mut Rows, start: usize) -> usize {
        let rest = &rows.chunk.text()[start..];
        let is_record = rest.as_bytes().starts_with(START);
        let mut marks = memchr::memchr2_iter(b'<', b'\n', rest.as_bytes()).filter(|&at| at > 0);
        let end = marks.find_map(|at| match &rest.as_bytes()[at..] {
            [b'\n', ..] if !is_record => Some(at),
            tag if is_record && tag.starts_with(END.as_bytes()) => Some(at + END.len()),
            tag => tag.starts_with(START).then_some(at),
        });
        let written = rest[..end.unwrap_or(rest.len())].trim_ascii_end();
        let (range, before) = (start..start + written.len(), self.reports.counts());
        if !rows.decodes(&range) {
        } else if !is_record {
            if !is_aside(written.trim_start_matches('\u{feff}')) {
                rows.reject(range.clone(), "It is not a TV record.");
            }
        } else if let Err(fault) = record::read(written, &mut self.stations, &mut self.reports) {
            self.reports.truncate(before);
            rows.reject(range.clone(), &fault);
        } else {
            rows.add(start, self.reports.counts().1 - before.1);
        }
        range.end
    }
}

/// Whether text between records is an XML declaration or a comment.
fn is_aside(text: &str) -> bool {
    let is_one_tag = memchr(b'>', text.as_bytes()) == text.len().checked_sub(1);
    is_one_tag && (text.is_empty() || text.starts_with("<?xml") || text.starts_with("<!--"))
}

/// Where `part` starts in `text`, if it is a slice of it and not a decoded copy.
fn place(text: &str, part: &str) -> Option<usize> {
    part.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|&start| start < text.len())
}
