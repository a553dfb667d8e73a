//! The meaning of delimited text, a record at a time, and where such text may be cut.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memrchr};

use crate::format::Delimiter;
use crate::format::rows::without_returns;
use crate::input::{Cutter, limits};

/// One starts a record where files were joined end to end.
pub const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: Delimiter,
    /// Spaces around a field are not part of it.
    pub is_padded: bool,
}

/// A record's extent. `next` is where the following one starts.
pub struct Split {
    pub next: usize,
    pub ending: Ending,
}

#[derive(PartialEq)]
pub enum Ending {
    Sound,
    /// A quote opens a field that is not closed properly. The record ends with that quote's line.
    Unclosed,
    /// The same, but more text could yet close it.
    Open,
}

impl Dialect {
    /// The delimiter, if the fields are simply what lies between such bytes.
    pub fn byte(self) -> Option<u8> {
        match self.delimiter {
            Delimiter::Character(mark) if mark.is_ascii() && mark != ' ' && !self.is_padded => {
                Some(mark as u8)
            }
            _ => None,
        }
    }

    /// Finds the fields, with their quotes, of the record at `start`.
    pub fn split(self, text: &[u8], start: usize, fields: &mut Vec<Range<usize>>) -> Split {
        fields.clear();
        let (mut end, mut next) = line_end(text, start);
        let mut at = start + if text[start..].starts_with(BOM) { BOM.len() } else { 0 };
        loop {
            at = self.skip_padding(&text[..end], at);
            let (field_end, after) = if text.get(at) == Some(&b'"') {
                let reach = text.len().min(at + limits::QUOTED_FIELD);
                let Some(close) = closing_quote(text, at + 1..reach) else {
                    return Split {
                        next,
                        ending: if reach == text.len() { Ending::Open } else { Ending::Unclosed },
                    };
                };
                let opening_next = next;
                if close >= end {
                    (end, next) = line_end(text, close);
                }
                let after =
                    if self.is_padded { self.skip_padding(&text[..end], close + 1) } else { close + 1 };
                if after < end && self.find_delimiter(&text[after..end.min(after + 4)]) != Some(0) {
                    return Split { next: opening_next, ending: Ending::Unclosed };
                }
                (close + 1, after)
            } else {
                let after = self.find_delimiter(&text[at..end]).map_or(end, |length| at + length);
                (after - text[at..after].iter().rev().take_while(|&&byte| self.pads(byte)).count(), after)
            };
            // No table is wider, so the rest can count as one field.
            if fields.len() > limits::COLUMNS {
                fields[limits::COLUMNS].end = field_end;
            } else {
                fields.push(at..field_end);
            }
            at = match self.delimiter {
                Delimiter::Character(mark) if after < end => after + mark.len_utf8(),
                Delimiter::Whitespace if self.skip_padding(&text[..end], after) < end => after,
                _ => return Split { next, ending: Ending::Sound },
            };
        }
    }

    #[inline]
    fn find_delimiter(self, text: &[u8]) -> Option<usize> {
        match self.delimiter {
            Delimiter::Whitespace => memchr2(b' ', b'\t', text),
            Delimiter::Character(mark) if mark.is_ascii() => memchr(mark as u8, text),
            Delimiter::Character(mark) => {
                let mut bytes = [0; 4];
                let mark = mark.encode_utf8(&mut bytes).as_bytes();
                memchr_iter(mark[0], text).find(|&at| text[at..].starts_with(mark))
            }
        }
    }

    #[inline]
    fn pads(self, byte: u8) -> bool {
        match self.delimiter {
            Delimiter::Whitespace => matches!(byte, b' ' | b'\t'),
            Delimiter::Character(_) => self.is_padded && byte == b' ',
        }
    }

    #[inline]
    fn skip_padding(self, line: &[u8], at: usize) -> usize {
        at + line[at..].iter().take_while(|&&byte| self.pads(byte)).count()
    }

    /// The start of the last line that is not blank.
    pub fn last_row(self, text: &[u8]) -> Option<usize> {
        let is_blank =
            |byte: u8| byte <= b' ' || byte == b'"' || self.delimiter == Delimiter::Character(byte.into());
        let last = text.iter().rposition(|&byte| !is_blank(byte))?;
        Some(memrchr(b'\n', &text[..last]).map_or(0, |at| at + 1))
    }

    /// Whether a quote that follows `before` could open a field.
    fn may_open(self, before: &[u8]) -> bool {
        let Some(&last) = before.last() else { return true };
        let follows = |mark: char| before.ends_with(mark.encode_utf8(&mut [0; 4]).as_bytes());
        last == b'\n'
            || before.ends_with(BOM)
            || self.pads(last)
            || matches!(self.delimiter, Delimiter::Character(mark) if follows(mark))
    }

    /// A late place in whole lines where a record surely starts, found without parsing from the top.
    ///
    /// Only an odd run of quotes leads into or out of a quoted field. If a line's last such run cannot open
    /// one, it closes one or is ordinary text, and either way the line's end is a record's end.
    fn sure_start(self, text: &[u8]) -> usize {
        let (mut end, mut is_unquoted) = (text.len(), true);
        let mut sure = 0;
        while let Some(last) = memrchr(b'"', &text[..end]) {
            let run = text[..=last].iter().rev().take_while(|&&byte| byte == b'"').count();
            end = last + 1 - run;
            if run % 2 == 0 {
                continue;
            }
            if !self.may_open(&text[..end]) {
                sure = line_end(text, last).1;
                break;
            }
            (end, is_unquoted) = (memrchr(b'\n', &text[..end]).unwrap_or(0), false);
        }
        if is_unquoted { text.len() } else { sure }
    }
}

impl Cutter for Dialect {
    fn cut(&mut self, text: &[u8]) -> usize {
        // A file's last row stays for its last chunk, where it may turn out to be a footer.
        let text = &text[..self.last_row(text).or_else(|| Some(memrchr(b'\n', text)? + 1)).unwrap_or(0)];
        let (mut start, mut fields) = (self.sure_start(text), Vec::new());
        while let Some(quote) = memchr(b'"', &text[start..]) {
            start += memrchr(b'\n', &text[start..start + quote]).map_or(0, |at| at + 1);
            match self.split(text, start, &mut fields) {
                Split { ending: Ending::Open, .. } => return start,
                Split { next, .. } => start = next,
            }
        }
        text.len()
    }
}

/// The end of the text of the line that `at` is in, and the start of the next.
fn line_end(text: &[u8], at: usize) -> (usize, usize) {
    let end = memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
    (at + without_returns(&text[at..end]).len(), text.len().min(end + 1))
}

/// The first quote within `reach` that is not doubled.
fn closing_quote(text: &[u8], mut reach: Range<usize>) -> Option<usize> {
    loop {
        let quote = reach.start + memchr(b'"', text.get(reach.clone())?)?;
        if text.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        reach.start = quote + 2;
    }
}

/// A field's text without its quotes. `scratch` holds it if it had doubled ones.
#[inline]
pub fn unquote<'a>(field: &'a str, scratch: &'a mut String) -> &'a str {
    let Some(inner) = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return field };
    if !inner.as_bytes().contains(&b'"') {
        return inner;
    }
    scratch.clear();
    scratch.extend(inner.split_inclusive('"').step_by(2));
    scratch
}
