//! Turns delimited records into rows: runs of regular records a column at a time, any other on its own.

use std::ops::Range;
use std::sync::Arc;

use super::dialect::{Ending, unquote};
use super::index::Index;
use super::{Sheet, footer};
use crate::error::Result;
use crate::format::rows::without_returns;
use crate::format::{Delimiter, Parser, Rows, Slot};

pub struct CsvParser {
    sheet: Arc<Sheet>,
    /// See [`Sheet::suspect_starts`].
    suspects: [bool; 256],
    index: Index,
    /// The wanted columns' places in a record.
    wanted: Vec<(usize, Slot)>,
    fields: Vec<Range<usize>>,
    scratch: String,
}

impl Parser for CsvParser {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let (text, dialect) = (rows.chunk.text().as_bytes(), self.sheet.dialect);
        if dialect.delimiter == Delimiter::Character(';') {
            rows.prefer_decimal_comma();
        }
        let slot = |(place, name): (usize, &String)| Some((place, rows.guessed(name)?));
        self.wanted = self.sheet.names.iter().enumerate().filter_map(slot).collect();

        let preamble = (self.sheet.preamble_lines + 1).saturating_sub(rows.chunk.place.line) as usize;
        let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1));
        let mut at = { line_starts }.nth(preamble).unwrap_or(text.len());
        let last_row =
            dialect.last_row(text).filter(|_| rows.chunk.place.is_last && self.sheet.header.is_some());
        while at < text.len() {
            if last_row == Some(at)
                && let Some(end) = footer::read(rows, at, &self.sheet)
            {
                at = end;
                continue;
            }
            let until = last_row.filter(|&last| at < last).unwrap_or(text.len());
            let indexed = dialect.byte().and_then(|delimiter| self.read_indexed(rows, at..until, delimiter));
            at = indexed.unwrap_or_else(|| self.read_record(rows, at));
        }
        Ok(())
    }
}

impl CsvParser {
    pub fn new(sheet: Arc<Sheet>) -> Self {
        Self {
            suspects: sheet.suspect_starts(),
            sheet,
            index: Index::default(),
            wanted: Vec::new(),
            fields: Vec::new(),
            scratch: String::new(),
        }
    }

    /// Reads the records that the index can find at the start of `range`, if any, and gives their end.
    fn read_indexed(&mut self, rows: &mut Rows, range: Range<usize>, delimiter: u8) -> Option<usize> {
        let (chunk, width) = (rows.chunk, self.sheet.names.len());
        let mut index = std::mem::take(&mut self.index);
        let text = chunk.text().as_bytes();
        index.build(&text[..range.end], range.start, delimiter);
        let (starts, ends) = (index.starts(), index.record_ends());
        if let (0, Some(&end)) = (rows.count(), ends.last()) {
            let expected =
                chunk.text().len() / ((end as usize - range.start) / ends.len()).max(width) * 9 / 8;
            self.wanted.iter().for_each(|&(_, slot)| rows.cells(slot).expect(expected));
        }
        let (mut run, mut field) = (0, 0);
        for &end in ends {
            let record = starts[field] as usize..end as usize;
            let is_regular = starts.get(field + width) == Some(&end);
            if is_regular
                && !(self.suspects[usize::from(text[record.start])]
                    && self.sheet.may_skip(&text[record.clone()], delimiter))
                && !chunk.is_damaged(&record)
            {
                field += width;
                continue;
            }
            self.read_run(rows, &starts[run..=field], index.has_doubled_quotes);
            self.read_record(rows, record.start);
            field += starts[field..].iter().take_while(|&&start| start < end).count();
            run = field;
        }
        self.read_run(rows, &starts[run..=field], index.has_doubled_quotes);
        let end = ends.last().map(|&end| end as usize);
        self.index = index;
        end
    }

    /// Reads regular records, given where each of their fields starts and where the last one ends.
    fn read_run(&mut self, rows: &mut Rows, starts: &[u32], has_doubled_quotes: bool) {
        let (text, width) = (rows.chunk.text(), self.sheet.names.len());
        let count = starts.len() / width - usize::from(width == 1);
        for &(place, slot) in self.wanted.iter().filter(|_| count > 0) {
            let (cells, is_last) = (rows.cells(slot), place + 1 == width);
            for bounds in starts[place..].windows(2).step_by(width) {
                let (start, mut end) = (bounds[0] as usize, bounds[1] as usize - 1);
                if is_last {
                    end = start + without_returns(&text.as_bytes()[start..end]).len();
                }
                if start == end {
                    cells.push_null();
                    continue;
                }
                let is_quoted = text.as_bytes()[start] == b'"';
                if is_quoted && has_doubled_quotes {
                    cells.push(unquote(&text[start..end], &mut self.scratch));
                } else {
                    cells.push(&text[start + usize::from(is_quoted)..end - usize::from(is_quoted)]);
                }
            }
        }
        rows.add_each((0..count).map(|record| starts[record * width] as usize));
    }

    /// Reads, skips or rejects the record at `start`, and gives the start of the next.
    fn read_record(&mut self, rows: &mut Rows, start: usize) -> usize {
        let (text, sheet, fields) = (rows.chunk.text(), &self.sheet, &mut self.fields);
        let split = sheet.dialect.split(text.as_bytes(), start, fields);
        let (record, width) = (start..split.next, sheet.names.len());
        let is_blank = |field: &Range<usize>| matches!(text[field.clone()].trim_ascii(), "" | "\"\"");
        if !rows.decodes(&record) {
            return split.next;
        }
        if sheet.repeats_preamble(&text[record.clone()]) {
            rows.note("Repeated header rows passed over");
        } else if split.ending != Ending::Sound {
            rows.reject(
                record,
                "A quote opens a field, and no quote before a delimiter or a line end closes it.",
            );
        } else if fields.iter().all(is_blank) && (width > 1 || text[record.clone()].trim_ascii() != "\"\"") {
            rows.note("Blank rows passed over");
        } else if let (false, false) = (fields.iter().skip(width).all(is_blank), sheet.keeps_overflow) {
            let count = fields.len();
            let advice = "The reading option overflow=last keeps the surplus in the last column.";
            rows.reject(record, &format!("It has {count} fields, and the table has {width}. {advice}"));
        } else {
            let has_surplus = !fields.iter().skip(width).all(is_blank);
            for &(place, slot) in &self.wanted {
                let cells = rows.cells(slot);
                match (fields.get(place), fields.last()) {
                    (Some(first), Some(last)) if has_surplus && place + 1 == width => {
                        cells.push(&text[first.start..last.end])
                    }
                    (Some(field), _) if !field.is_empty() => {
                        cells.push(unquote(&text[field.clone()], &mut self.scratch))
                    }
                    _ => cells.push_null(),
                }
            }
            if fields.len() < width {
                rows.note("Short rows padded with NULL");
            }
            rows.add(start, 1);
        }
        split.next
    }
}
