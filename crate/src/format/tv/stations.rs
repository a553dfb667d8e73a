//! What boxes were tuned to: the attributes of an `A` element other than its times. A log repeats a few
//! thousand of these millions of times, so each is decoded once and rows hold its number.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use hashbrown::HashMap;

use super::record::{self, Viewing};
use crate::batch::{TextBuilder, coded};

/// The code of a blank name.
const BLANK: u32 = 0;

#[derive(Default)]
pub struct Stations {
    /// The codes of each station's channel and programme.
    names: Vec<[u32; 2]>,
    numbers: Vec<[Option<i64>; 3]>,
    codes: HashMap<Arc<str>, u32>,
    /// By code, from 1.
    texts: Vec<Arc<str>>,
    scratch: String,
}

impl Stations {
    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn add(&mut self, viewing: &Viewing) -> u32 {
        let mut programme = std::mem::take(&mut self.scratch);
        record::decode(viewing.programme.as_deref().unwrap_or_default(), &mut programme);
        let names =
            [viewing.channel.as_deref().unwrap_or_default(), &programme].map(|name| self.code(name.trim()));
        self.scratch = programme;
        self.names.push(names);
        self.numbers.push(viewing.numbers);
        self.names.len() as u32 - 1
    }

    fn code(&mut self, name: &str) -> u32 {
        match self.codes.get(name) {
            Some(&code) => code,
            None if name.is_empty() => BLANK,
            None => {
                let name = Arc::<str>::from(name);
                self.texts.push(name.clone());
                self.codes.insert(name, self.texts.len() as u32);
                self.texts.len() as u32
            }
        }
    }

    /// The channels (0) or the programmes (1) of these stations, with a dictionary of just those.
    pub fn names(&self, which: usize, stations: &[u32]) -> ArrayRef {
        const UNUSED: u32 = u32::MAX - 1;
        const NULL: u32 = u32::MAX;
        let (mut renumbered, mut dictionary, mut used) =
            (vec![UNUSED; self.texts.len() + 1], TextBuilder::new(256), 0);
        renumbered[BLANK as usize] = NULL;
        let renumber = |&station: &u32| {
            let code = self.names[station as usize][which] as usize;
            if renumbered[code] == UNUSED {
                dictionary.push(&self.texts[code - 1]);
                (renumbered[code], used) = (used, used + 1);
            }
            renumbered[code]
        };
        let mut codes: Vec<u32> = stations.iter().map(renumber).collect();
        let nulls = NullBuffer::new(BooleanBuffer::collect_bool(codes.len(), |row| codes[row] != NULL));
        codes.iter_mut().for_each(|code| *code = if *code == NULL { 0 } else { *code });
        coded(
            UInt32Array::new(codes.into(), Some(nulls).filter(|nulls| nulls.null_count() > 0)),
            dictionary.finish(),
        )
    }

    /// `n` (0), `t` (1) or `pi` (2) of these stations.
    pub fn numbers(&self, which: usize, stations: &[u32]) -> ArrayRef {
        Arc::new(
            stations.iter().map(|&station| self.numbers[station as usize][which]).collect::<Int64Array>(),
        )
    }
}
