//! Matches the start of a record, up to the end of its `WIC` tag, against starts that the scanner has read.
//! Any order of attributes, quotes and spacing is as quick as the usual one.

use std::ops::Range;

use wide::u8x16;

use super::record::Heading;
use super::reports::Report;
use crate::format::cells::date::iso_date;
use crate::format::markup::{Kind, Token};
use crate::format::simd::lanes;

const LONGEST: usize = 256;

/// Ids of several lengths need a stencil each.
const STENCILS: usize = 32;

/// A start in which any digit may be another, and any letter or digit of an id too.
struct Stencil {
    blocks: Vec<Block>,
    length: usize,
    viewer: Range<u32>,
    card: Range<u32>,
    date: usize,
}

/// A byte matches if it is at most `span` above `low`, or is a letter where `letters` is set.
#[derive(Clone)]
struct Block {
    low: u8x16,
    span: u8x16,
    letters: u8x16,
}

#[derive(Default)]
pub struct Headings {
    /// The latest to match comes first.
    stencils: Vec<Stencil>,
    /// The latest date as written, and as days.
    date: ([u8; 10], Option<i32>),
}

impl Headings {
    /// The report whose record starts at `at`, and the end of its `WIC` tag.
    #[inline(always)]
    pub fn read(&mut self, text: &str, at: usize) -> Option<(Report, usize)> {
        if !self.stencils.first().is_some_and(|stencil| stencil.matches(text.as_bytes(), at)) {
            self.seek(text, at)?;
        }
        let stencil = &self.stencils[0];
        let date = text.as_bytes().get(at + stencil.date..)?.first_chunk()?;
        if *date != self.date.0 {
            self.date = (*date, iso_date(date));
        }
        let place = |range: &Range<u32>| range.start + at as u32..range.end + at as u32;
        Some((
            Report { viewer: place(&stencil.viewer), card: place(&stencil.card), date: self.date.1? },
            at + stencil.length,
        ))
    }

    /// Brings a stencil that matches to the front, making one if need be.
    #[inline(never)]
    fn seek(&mut self, text: &str, at: usize) -> Option<()> {
        if let Some(index) = self.stencils.iter().position(|stencil| stencil.matches(text.as_bytes(), at)) {
            self.stencils[..=index].rotate_right(1);
        } else {
            self.stencils.insert(0, Stencil::of(&text[at..text.floor_char_boundary(at + LONGEST)])?);
            self.stencils.truncate(STENCILS);
        }
        Some(())
    }
}

impl Stencil {
    fn of(text: &str) -> Option<Self> {
        let inner = text.strip_prefix("<GHApp>")?.trim_ascii_start();
        let tag = Token::at(text.as_bytes(), text.len() - inner.len())?;
        let length = tag.range.end;
        if tag.kind != Kind::Start || !tag.opens(text.as_bytes(), "WIC") || text[..length].contains('&') {
            return None;
        }
        let heading =
            Heading::read(&text[tag.attributes()]).ok().filter(|heading| heading.written_date.len() == 10)?;
        let place =
            |value: &str| super::place(text, value).map(|start| start as u32..(start + value.len()) as u32);
        let (viewer, card) = (place(&heading.viewer)?, heading.card.as_deref().map_or(Some(0..0), place)?);

        let anything = Block { low: u8x16::splat(0), span: u8x16::splat(255), letters: u8x16::splat(0) };
        let mut blocks = vec![anything; length.div_ceil(16)];
        for (index, byte) in text[..length].bytes().enumerate() {
            let is_id = byte.is_ascii_alphanumeric()
                && (viewer.contains(&(index as u32)) || card.contains(&(index as u32)));
            let (low, span) = if is_id || byte.is_ascii_digit() { (b'0', 9) } else { (byte, 0) };
            let (block, lane) = (&mut blocks[index / 16], index % 16);
            block.low.as_mut_array()[lane] = low;
            block.span.as_mut_array()[lane] = span;
            block.letters.as_mut_array()[lane] = if is_id { 255 } else { 0 };
        }
        Some(Self { blocks, length, viewer, card, date: place(&heading.written_date)?.start as usize })
    }

    #[inline(always)]
    fn matches(&self, text: &[u8], at: usize) -> bool {
        let mut excess = u8x16::splat(0);
        for (index, block) in self.blocks.iter().enumerate() {
            let bytes = lanes(text, at + 16 * index);
            let as_letter =
                ((bytes | u8x16::splat(0x20)) - u8x16::splat(b'a')).saturating_sub(u8x16::splat(25));
            excess |= (bytes - block.low).saturating_sub(block.span).min(as_letter | !block.letters);
        }
        excess == u8x16::splat(0)
    }
}
