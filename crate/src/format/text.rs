//! Any text: one column, `line`.

use std::sync::Arc;

use super::{Columns, Format, Layout, Options, Parser, Rows};
use crate::batch::{TextBuilder, Type};
use crate::error::Result;
use crate::input::{Document, Head};

pub struct Text;

impl Format for Text {
    fn name(&self) -> &'static str {
        "text"
    }

    fn columns(&self) -> Columns {
        Columns::Fixed
    }

    fn recognises(&self, _: &Head, _: &Options) -> bool {
        true
    }

    fn layout(&self, _: &mut Document, _: &Options) -> Result<Arc<dyn Layout>> {
        Ok(Arc::new(Self))
    }
}

impl Layout for Text {
    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(Self)
    }
}

impl Parser for Text {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let (slot, buffer) = (rows.typed("line", Type::String), rows.chunk.buffer());
        let mut lines = TextBuilder::over(buffer.clone(), buffer.len() / 64);
        rows.each_line(|rows, line| {
            rows.add(line.start, 1);
            if slot.is_some() {
                // SAFETY: a line of the chunk's text starts and ends beside ASCII.
                unsafe { lines.push_range(line) };
            }
        });
        if let Some(slot) = slot {
            rows.set(slot, lines.finish());
        }
        Ok(())
    }
}
