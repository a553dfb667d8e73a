//! Looks an `A` element up, with its two times blanked, among those that quick-xml has read. One lookup
//! both proves it well-formed and decodes five of its attributes.

use hashbrown::HashTable;
use quick_xml::Reader;
use quick_xml::events::Event;
use wide::u8x16;

use super::record::Viewing;
use super::stations::Stations;
use crate::batch::hash;
use crate::format::cells::date::iso_time;
use crate::format::simd::{Positions, lanes};

/// The longest element, in blocks of 16 bytes.
const BLOCKS: usize = 64;

struct Entry {
    /// The first block of its key.
    key: u32,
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
    key: [u8x16; BLOCKS + 1],
    /// Where the times were in the latest element.
    places: [u16; 2],
}

pub struct Found {
    pub station: u32,
    pub start: u32,
    pub end: u32,
    pub length: usize,
}

impl Default for Memo {
    fn default() -> Self {
        Self {
            entries: HashTable::new(),
            keys: Vec::new(),
            key: [u8x16::splat(0); BLOCKS + 1],
            places: [0; 2],
        }
    }
}

impl Memo {
    /// Reads the `A` tag at `at`, unless it is unusual.
    #[inline(always)]
    pub fn read(&mut self, text: &str, at: usize, stations: &mut Stations) -> Option<Found> {
        let length = self.copy(text.as_bytes(), at)?;
        let tag = &text.as_bytes()[at..at + length];
        let (first, second) = times(tag, self.places).or_else(|| self.find_times(tag))?;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.key);
        for place in self.places {
            bytes[place.into()..][..8].fill(0);
        }
        let key = &self.key[..length.div_ceil(16)];
        let is_same = |entry: &Entry| {
            let differences = |sum, (left, right): (&u8x16, &u8x16)| sum | (*left ^ *right);
            let known = self.keys[entry.key as usize..].iter();
            usize::from(entry.length) == length
                && entry.places == self.places
                && key.iter().zip(known).fold(u8x16::splat(0), differences) == u8x16::splat(0)
        };
        let (station, ends_first) = match self.entries.find(hash_of(key), is_same) {
            Some(entry) => (entry.station, entry.ends_first),
            None => self.learn(&text[at..at + length], stations)?,
        };
        let (start, end) = if ends_first { (second, first) } else { (first, second) };
        Some(Found { station, start, end, length })
    }

    /// Copies the text up to and including the next `>` into the key, and gives its length.
    #[inline(always)]
    fn copy(&mut self, text: &[u8], at: usize) -> Option<usize> {
        const LANES: u8x16 = u8x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        for index in 0..BLOCKS {
            let bytes = lanes(text, at + 16 * index);
            let closes = bytes.simd_eq(u8x16::splat(b'>')).to_bitmask();
            if closes != 0 {
                let last = closes.trailing_zeros() as u8;
                self.key[index] = bytes & LANES.min(u8x16::splat(last)).simd_eq(LANES);
                return Some(16 * index + usize::from(last) + 1);
            }
            self.key[index] = bytes;
        }
        None
    }

    #[inline(never)]
    fn find_times(&mut self, tag: &[u8]) -> Option<(u32, u32)> {
        let starts = Positions::new(tag, b':').filter_map(|colon| colon.checked_sub(2));
        let mut places = starts.filter(|&start| {
            tag.get(start + 5) == Some(&b':') && start > 0 && matches!(tag[start - 1], b'"' | b'\'')
        });
        self.places = [places.next()? as u16, places.next()? as u16];
        times(tag, self.places)
    }

    /// Has quick-xml read the tag, and remembers it if what was blanked is just `s` and `e`.
    #[inline(never)]
    fn learn(&mut self, tag: &str, stations: &mut Stations) -> Option<(u32, bool)> {
        let Ok(Event::Empty(element) | Event::Start(element)) = Reader::from_str(tag).read_event() else {
            return None;
        };
        let viewing = Viewing::read(&element)
            .ok()
            .filter(|_| element.name().into_inner() == "A" && !element.contains('<'))?;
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
            station,
            length: tag.len() as u16,
            places: self.places,
            ends_first,
        };
        self.keys.extend_from_slice(key);
        let rehash = |entry: &Entry| {
            hash_of(&self.keys[entry.key as usize..][..usize::from(entry.length).div_ceil(16)])
        };
        self.entries.insert_unique(hash_of(key), entry, rehash);
        Some((station, ends_first))
    }
}

#[inline(always)]
fn times(tag: &[u8], places: [u16; 2]) -> Option<(u32, u32)> {
    let time = |place: u16| iso_time(tag.get(place.into()..)?.first_chunk()?);
    Some((time(places[0])?, time(places[1])?))
}

#[inline(always)]
fn hash_of(key: &[u8x16]) -> u64 {
    let words: &[[u64; 2]] = bytemuck::cast_slice(key);
    let (low, high) =
        words.iter().fold((0, 1), |(low, high), block| (hash::mix(low, block[0]), hash::mix(high, block[1])));
    hash::widen(hash::finish(low.rotate_left(17) ^ high))
}
