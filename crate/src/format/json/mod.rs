//! JSON objects: one on each line, or spread over lines, or in an array.

mod object;
mod stream;
mod syntax;

use std::sync::Arc;

use object::Objects;

use super::{Columns, Format, Layout, Options, Parser, Rows};
use crate::error::Result;
use crate::input::{Cutter, Document, Head, Lines};

pub struct Json;

#[derive(Clone, Copy, PartialEq)]
enum Framing {
    Lines,
    Objects,
    Array,
}

impl Framing {
    fn of(head: &Head) -> Option<Self> {
        // Text pasted from a chat or an editor may start with a fence or comments, which are then rejected.
        let mut start = head.bytes.trim_ascii_start();
        while start.starts_with(b"```") || start.starts_with(b"//") {
            start = start[memchr::memchr(b'\n', start)?..].trim_ascii_start();
        }
        let lines = start.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let is_object = |line: &[u8]| opens_object(line) && line.trim_ascii_end().ends_with(b"}");
        let (count, objects) = lines.take(4).fold((0, 0), |(count, objects), line| {
            (count + 1, objects + usize::from(is_object(line.trim_ascii())))
        });
        match start.strip_prefix(b"[") {
            Some(rest) if opens_object(rest.trim_ascii_start()) => Some(Self::Array),
            _ if objects * 2 >= count
                && objects > 0
                && !start.starts_with(b"{\n")
                && !start.starts_with(b"{\r") =>
            {
                Some(Self::Lines)
            }
            _ => opens_object(start).then_some(Self::Objects),
        }
    }
}

fn opens_object(text: &[u8]) -> bool {
    text.strip_prefix(b"{").is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
}

impl Format for Json {
    fn name(&self) -> &'static str {
        "jsonl"
    }

    fn columns(&self) -> Columns {
        Columns::PerRecord
    }

    fn recognises(&self, head: &Head, _: &Options) -> bool {
        Framing::of(head).is_some()
    }

    fn accepts(&self, _: &Head, _: &Options) -> bool {
        true
    }

    fn layout(&self, document: &mut Document, _: &Options) -> Result<Arc<dyn Layout>> {
        Ok(Arc::new(Framing::of(&document.head()).unwrap_or(Framing::Lines)))
    }
}

impl Layout for Framing {
    fn cutter(&self) -> Box<dyn Cutter> {
        if *self == Self::Lines { Box::new(Lines) } else { Box::new(stream::Between) }
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(*self)
    }
}

impl Parser for Framing {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let (text, mut objects) = (rows.chunk.text(), Objects::default());
        if *self == Self::Lines {
            rows.each_line(|rows, line| {
                if !text[line.clone()].trim_ascii_start().is_empty() {
                    objects.read(rows, line);
                }
            });
            return Ok(());
        }
        let (mut end, mut is_whole) = (0, true);
        while let Some(found) = stream::next(text.as_bytes(), end) {
            (end, is_whole) = (found.range.end, found.is_whole);
            if rows.decodes(&found.range) {
                objects.read(rows, found.range);
            }
        }
        if *self == Self::Array && rows.chunk.place.is_last && is_whole && !text[end..].contains(']') {
            rows.reject(text.len()..text.len(), "The file ends before its array does, so it was cut short.");
        }
        Ok(())
    }
}
