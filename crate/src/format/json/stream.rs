//! Finds the extent of objects that are not one to a line.

use std::ops::Range;

use memchr::{memchr2, memchr3};

use crate::input::Cutter;

pub struct Found {
    pub range: Range<usize>,
    /// Whether it ends before the text does.
    pub is_whole: bool,
}

/// The next object after `from`, or the next stretch of what is not one.
pub fn next(text: &[u8], from: usize) -> Option<Found> {
    let start =
        from + text[from..].iter().position(|byte| !byte.is_ascii_whitespace() && !b"[],".contains(byte))?;
    let end = if text[start] == b'{' {
        object_end(text, start)
    } else {
        memchr2(b'{', b'\n', &text[start..]).map(|length| start + length)
    };
    let end_of_text = start + text[start..end.unwrap_or(text.len())].trim_ascii_end().len();
    Some(Found { range: start..end_of_text, is_whole: end.is_some() })
}

/// Where an object ends, or where a damaged one gives way to the next: at a brace where a key should be.
fn object_end(text: &[u8], start: usize) -> Option<usize> {
    // A bit for each open bracket, innermost lowest: whether it is an object's.
    let (mut objects, mut depth, mut at, mut follows_colon) = (1_u128, 1_usize, start + 1, false);
    while depth > 0 {
        let byte = *text.get(at)?;
        match byte {
            b'"' => at = string_end(text, at + 1)?,
            b'{' if objects & 1 == 1 && !follows_colon => return Some(at),
            b'{' | b'[' => (objects, depth) = (objects << 1 | u128::from(byte == b'{'), depth + 1),
            b'}' | b']' => (objects, depth) = (objects >> 1, depth - 1),
            _ => {}
        }
        follows_colon = byte == b':' || follows_colon && byte.is_ascii_whitespace();
        at += 1;
    }
    Some(at)
}

/// The closing quote, or the line's end: no string holds a raw one.
fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr3(b'"', b'\\', b'\n', text.get(at..)?)?;
        if text[at] != b'\\' {
            return Some(at);
        }
        at += 2;
    }
}

/// Cuts between objects.
pub struct Between;

impl Cutter for Between {
    fn cut(&mut self, text: &[u8]) -> usize {
        let mut end = 0;
        while let Some(Found { range, is_whole: true }) = next(text, end) {
            end = range.end;
        }
        end
    }
}
