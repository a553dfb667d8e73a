//! The scanner of `xml` and `tv`: it divides XML into tags and text, and quick-xml reads what is in them.
//! Unlike quick-xml's reader it takes bytes that may be damaged or end anywhere, and it never looks for a
//! tag's end beyond the next `<`, so a fault stays where it is.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memmem};
use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attributes;
use quick_xml::parser::{ElementParser, Parser};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Start,
    Empty,
    End,
    Text,
    CData,
    /// A comment, a processing instruction or a DTD, whose entities are never used.
    Aside,
    Broken,
    /// The text ends before the token does.
    Unfinished,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    /// Where a tag's name is.
    pub name: Range<usize>,
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = Token> {
    std::iter::successors(Token::at(text, 0), |token| Token::at(text, token.range.end))
}

impl Token {
    /// The token that starts at `start`, unless the text ends there.
    #[inline]
    pub fn at(text: &[u8], start: usize) -> Option<Self> {
        let rest = &text[start..];
        let until =
            |close: &[u8], from: usize| memmem::find(&rest[from..], close).map(|at| from + at + close.len());
        let (kind, length) = match rest {
            [] => return None,
            _ if rest[0] != b'<' => (Kind::Text, Some(memchr(b'<', rest).unwrap_or(rest.len()))),
            [_, b'!', b'-', b'-', ..] => (Kind::Aside, until(b"-->", 4)),
            [_, b'!', ..] if rest.starts_with(b"<![CDATA[") => (Kind::CData, until(b"]]>", 9)),
            [_, b'!', ..] if rest.starts_with(b"<!DOCTYPE") => (Kind::Aside, doctype_length(rest)),
            [_, b'?', ..] => (Kind::Aside, until(b"?>", 2)),
            _ => return Some(Self::tag(text, start)),
        };
        let kind = if length.is_some() { kind } else { Kind::Unfinished };
        Some(Self { kind, range: start..start + length.unwrap_or(rest.len()), name: start..start })
    }

    #[inline]
    fn tag(text: &[u8], start: usize) -> Self {
        let next = memchr(b'<', &text[start + 1..]).map(|length| start + 1 + length);
        let tag = &text[start..next.unwrap_or(text.len())];
        let is_end = tag.get(1) == Some(&b'/');
        let from = 1 + usize::from(is_end);
        let length = tag[from..].iter().take_while(|&&byte| !ends_name(byte)).count();
        let close = match tag.get(from + length) {
            Some(b'>') => Some(from + length),
            _ => ElementParser::Outside.feed(tag),
        };
        let kind = match close {
            None if next.is_none() => Kind::Unfinished,
            None => Kind::Broken,
            _ if length == 0 || tag[from] == b'!' => Kind::Broken,
            _ if is_end => Kind::End,
            Some(close) if tag[close - 1] == b'/' => Kind::Empty,
            _ => Kind::Start,
        };
        Self {
            kind,
            range: start..start + close.map_or(tag.len(), |close| close + 1),
            name: start + from..start + from + length,
        }
    }

    /// Whether this is a start tag or an empty element of that name.
    pub fn opens(&self, text: &[u8], name: &str) -> bool {
        matches!(self.kind, Kind::Start | Kind::Empty) && text[self.name.clone()] == *name.as_bytes()
    }

    /// The text between a start tag's name and its end.
    pub fn attributes(&self) -> Range<usize> {
        let end = self.range.end - 1 - usize::from(self.kind == Kind::Empty);
        self.name.end.min(end)..end
    }
}

pub fn ends_name(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b'/' | b'>' | b'"' | b'\'')
}

fn doctype_length(text: &[u8]) -> Option<usize> {
    let first = memchr::memchr2(b'[', b'>', text)?;
    let closes = |&at: &usize| text[..at].trim_ascii_end().ends_with(b"]");
    let end = if text[first] == b'>' { first } else { memchr::memchr_iter(b'>', text).find(closes)? };
    Some(end + 1)
}

/// The names and values in the text after a tag's name. Only XML's own entities are expanded.
pub fn attributes(text: &str) -> impl Iterator<Item = Result<(&str, Cow<'_, str>), String>> {
    let mut attributes = Attributes::new(text, 0);
    // The check for repeated names allocates for every tag; callers meet such names anyway.
    attributes.with_checks(false);
    attributes.map(|attribute| {
        let attribute = attribute.map_err(|_| "An attribute is not well-formed.")?;
        let name = attribute.key.into_inner();
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        Ok((
            name,
            value.map_err(|_| {
                format!("The attribute {name} has an & that is not one of XML's own entities.")
            })?,
        ))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
    use quick_xml::Reader;
    use quick_xml::events::Event;

    use super::*;

    const PIECES: &[&str] = &[
        "<a>",
        "</a >",
        "<树 b='>' c=\"'/\"\n/>",
        "<a b='/'>",
        "x > y",
        "<!-- <a> -->",
        "<![CDATA[<a>]]]>",
        "<?a <b> ?>",
        "<!DOCTYPE a [<!ELEMENT a ANY>]>",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn sound_tokens_are_the_events_of_quick_xml(pieces in proptest::collection::vec(select(PIECES), 0..20)) {
            let text = pieces.concat();
            let mut reader = Reader::from_str(&text);
            (reader.config_mut().check_end_names, reader.config_mut().allow_unmatched_ends) = (false, true);
            for token in tokens(text.as_bytes()) {
                let kind = match reader.read_event().unwrap() {
                    Event::Start(_) => Kind::Start,
                    Event::Empty(_) => Kind::Empty,
                    Event::End(_) => Kind::End,
                    Event::Text(_) => Kind::Text,
                    Event::CData(_) => Kind::CData,
                    _ => Kind::Aside,
                };
                prop_assert!(token.kind == kind && token.range.end as u64 == reader.buffer_position());
            }
            prop_assert_eq!(reader.read_event().unwrap(), Event::Eof);
        }
    }
}
