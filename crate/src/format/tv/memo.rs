//! Looks an `A` element up, with its two times blanked, among those that the scanner has read. One lookup
//! both proves it well-formed and decodes five of its attributes.

use hashbrown::HashTable;
use wide::u8x16;

use super::record::Viewing;
use super::stations::Stations;
use crate::batch::hash;
use crate::format::cells::date::iso_time;
use crate::format::markup::Token;
use crate::format::simd::{Positions, lanes};

/// The longest element, in blocks of 16 bytes.
const BLOCKS: usize = 64;

struct Entry {
    /// The first block of its key.
    key: u32,
    hash: u32,
    station: u32,
    length: u16,
    /// Where its two times are.
    places: [u16; 2],
    ends_first: bool,
}

pub struct Memo {
    entries: HashTable<Entry>,
    keys: Vec<u8x16>,
    /// The element at hand, zeroed at its times and after its end.
    key: [u8x16; BLOCKS],
    /// Where the times were in the latest element, and a mask that is zero there.
    places: [u16; 2],
    kept: [u8x16; BLOCKS],
}

pub struct Found {
    pub station: u32,
    pub start: u32,
    pub end: u32,
    pub length: usize,
}

impl Default for Memo {
    fn default() -> Self {
        let (key, kept) = ([u8x16::splat(0); BLOCKS], [u8x16::splat(255); BLOCKS]);
        Self { entries: HashTable::new(), keys: Vec::new(), key, places: [0; 2], kept }
    }
}

impl Memo {
    /// Reads the `A` tag at `at`, unless it is unusual.
    #[inline(always)]
    pub fn read(&mut self, text: &str, at: usize, stations: &mut Stations) -> Option<Found> {
        let rest = &text.as_bytes()[at..];
        let (first, second) = match times(rest, self.places) {
            Some(times) => times,
            None => self.find_times(rest)?,
        };
        let (length, hash) = self.take_key(rest)?;
        let key = &self.key[..length.div_ceil(16)];
        let is_same = |entry: &Entry| {
            let mut differences = u8x16::splat(0);
            for (left, right) in key.iter().zip(&self.keys[entry.key as usize..]) {
                differences |= *left ^ *right;
            }
            usize::from(entry.length) == length
                && entry.places == self.places
                && differences == u8x16::splat(0)
        };
        let (station, ends_first) = match self.entries.find(hash::widen(hash), is_same) {
            Some(entry) => (entry.station, entry.ends_first),
            None => self.learn(&text[at..at + length], hash, stations)?,
        };
        let (start, end) = if ends_first { (second, first) } else { (first, second) };
        Some(Found { station, start, end, length })
    }

    /// Makes the key of the text up to and including the next `>`, and gives its length and its hash.
    #[inline(always)]
    fn take_key(&mut self, text: &[u8]) -> Option<(usize, u32)> {
        const LANES: u8x16 = u8x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        // No block's product waits for the one before, as it would in a chain of `mix`.
        let fold = |sum: u64, block: u8x16| {
            let [low, high]: [u64; 2] = bytemuck::cast(block);
            sum.rotate_left(23)
                .wrapping_add(hash::mix(1, low))
                .rotate_left(19)
                .wrapping_add(hash::mix(2, high))
        };
        let mut sum = 0;
        for (index, (key, kept)) in self.key.iter_mut().zip(&self.kept).enumerate() {
            let bytes = lanes(text, 16 * index);
            let closes = bytes.simd_eq(u8x16::splat(b'>')).to_bitmask();
            if closes != 0 {
                let last = closes.trailing_zeros() as u8;
                *key = bytes & *kept & LANES.min(u8x16::splat(last)).simd_eq(LANES);
                return Some((16 * index + usize::from(last) + 1, hash::finish(fold(sum, *key))));
            }
            *key = bytes & *kept;
            sum = fold(sum, *key);
        }
        None
    }

    /// Seeks the times, which are not where they last were.
    #[inline(never)]
    fn find_times(&mut self, text: &[u8]) -> Option<(u32, u32)> {
        let text = &text[..text.len().min(16 * BLOCKS)];
        let is_time =
            |&start: &usize| matches!(text[start - 1..], [b'"' | b'\'', _, _, _, _, _, b':', _, _, ..]);
        let mut starts =
            Positions::new(text, b':').filter(|&colon| colon > 2).map(|colon| colon - 2).filter(is_time);
        let places = [starts.next()? as u16, starts.next()? as u16];
        let kept: &mut [u8] = bytemuck::cast_slice_mut(&mut self.kept);
        for (places, byte) in [(self.places, 255), (places, 0)] {
            places.iter().for_each(|&place| kept[place.into()..][..8].fill(byte));
        }
        self.places = places;
        times(text, places)
    }

    /// Has the scanner read the tag, and remembers it if what was blanked is just `s` and `e`.
    #[inline(never)]
    fn learn(&mut self, tag: &str, hash: u32, stations: &mut Stations) -> Option<(u32, bool)> {
        let token = Token::at(tag.as_bytes(), 0).filter(|token| token.opens(tag.as_bytes(), "A"))?;
        let viewing = Viewing::read(&tag[token.attributes()]).ok()?;
        let [start, end] =
            viewing.times.each_ref().map(|time| super::place(tag, time).filter(|_| time.len() == 8));
        let (start, end) = (start? as u16, end? as u16);
        if self.places != [start.min(end), start.max(end)] {
            return None;
        }
        let (station, ends_first, key) =
            (stations.add(&viewing), end < start, &self.key[..tag.len().div_ceil(16)]);
        let entry = Entry {
            key: self.keys.len() as u32,
            hash,
            station,
            length: tag.len() as u16,
            places: self.places,
            ends_first,
        };
        self.keys.extend_from_slice(key);
        self.entries.insert_unique(hash::widen(hash), entry, |entry| hash::widen(entry.hash));
        Some((station, ends_first))
    }
}

#[inline(always)]
fn times(tag: &[u8], places: [u16; 2]) -> Option<(u32, u32)> {
    let (first, second) = (tag.get(places[0].into()..)?, tag.get(places[1].into()..)?);
    Some((iso_time(first.first_chunk()?)?, iso_time(second.first_chunk()?)?))
}
