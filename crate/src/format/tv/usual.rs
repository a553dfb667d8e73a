//! The quick way through a record of the usual build: one `WIC` of `A` elements and simple `I` elements.
//! It takes a record only if it has checked every byte, and leaves any other to [`super::record`].

use memchr::memchr2;

use super::heading::Headings;
use super::memo::Memo;
use super::reports::Reports;
use super::stations::Stations;

#[derive(Default)]
pub struct Usual {
    headings: Headings,
    memo: Memo,
}

impl Usual {
    /// Adds the rows of the record at `at` and gives its end. If it gives nothing, some rows may be left
    /// for the caller to take back.
    #[inline(always)]
    pub fn read(
        &mut self,
        text: &str,
        at: usize,
        stations: &mut Stations,
        reports: &mut Reports,
    ) -> Option<usize> {
        let (report, mut at) = self.headings.read(text, at)?;
        let bytes = text.as_bytes();
        loop {
            match bytes.get(at..)? {
                [b'<', b'A', ..] => {
                    let found = self.memo.read(text, at, stations)?;
                    reports.add_row(found.station, found.start, found.end);
                    at += found.length;
                    if bytes[at - 2] != b'/' {
                        at = past(bytes, at, b"</A>")?;
                    }
                }
                [b'<', b'/', ..] => {
                    reports.add(report);
                    return past(bytes, past(bytes, at, b"</WIC>")?, b"</GHApp>");
                }
                [b'<', b'I', b' ', ..] => at = past_interaction(bytes, at)?,
                [b' ' | b'\t' | b'\r' | b'\n', ..] => at += 1,
                _ => return None,
            }
        }
    }
}

/// The end of `expected`, if it comes next but for white space.
#[inline(always)]
fn past<const N: usize>(text: &[u8], at: usize, expected: &[u8; N]) -> Option<usize> {
    let rest = text[at..].trim_ascii_start();
    (rest.first_chunk() == Some(expected)).then(|| text.len() - rest.len() + N)
}

/// The end of an element like `<I s="23:58:58"><URI><![CDATA[ui://standby.htm]]></URI></I>`.
fn past_interaction(text: &[u8], at: usize) -> Option<usize> {
    let close = |from: usize| {
        memchr2(b'<', b'>', &text[from..]).map(|length| from + length).filter(|&end| text[end] == b'>')
    };
    let end = close(at + 1)?;
    let mut quotes = text[at..end].iter().filter(|byte| matches!(byte, b'"' | b'\''));
    while let Some(opening) = quotes.next() {
        quotes.find(|quote| *quote == opening)?;
    }
    if text[end - 1] == b'/' {
        return Some(end + 1);
    }
    let start = past(text, past(text, end + 1, b"<URI>")?, b"<![CDATA[")?;
    let end = close(start).filter(|&end| text[start..end].ends_with(b"]]"))?;
    past(text, past(text, end + 1, b"</URI>")?, b"</I>")
}
