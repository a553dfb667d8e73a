//! The columns of formats whose records each name their own fields.

use hashbrown::HashMap;

use super::{Cells, Rows, Slot};
use crate::batch::same_bytes;

/// The names met in one chunk. Records mostly repeat one order, so a name is first sought where that leads.
#[derive(Default)]
pub struct Keys {
    keys: Vec<Key>,
    /// By the name in lower case.
    numbers: HashMap<String, usize>,
    last: usize,
    scratch: String,
}

struct Key {
    name: String,
    slot: Option<Slot>,
    /// The key that followed this one last time.
    next: usize,
    /// The last row that had it, and how many times.
    seen: (usize, usize),
}

impl Keys {
    /// The column for a field of the row being built, if it is wanted. It is ready for one cell. A name
    /// that recurs within a row gets a number, so that no value is lost.
    #[inline(always)]
    pub fn cells<'r, 'a>(&mut self, rows: &'r mut Rows<'a>, name: &str) -> Option<&'r mut Cells<'a>> {
        let (row, name) = (rows.count(), if name.is_empty() { "_" } else { name });
        let expected = self
            .keys
            .get(self.last)
            .map(|last| last.next)
            .filter(|&next| same_bytes(self.keys[next].name.as_bytes(), name.as_bytes()));
        let first = expected.unwrap_or_else(|| self.find(rows, name));
        let mut number = first;
        while self.keys[number].seen.0 == row {
            self.keys[first].seen.1 += 1;
            number = self.find(rows, &format!("{name}_{}", self.keys[first].seen.1));
        }
        self.keys[self.last].next = first;
        self.last = first;
        self.keys[number].seen = (row, 1);
        let cells = rows.cells(self.keys[number].slot?);
        cells.pad_to(row);
        (cells.count() == row).then_some(cells)
    }

    #[inline(never)]
    fn find(&mut self, rows: &mut Rows, name: &str) -> usize {
        self.scratch.clear();
        self.scratch.extend(name.chars().flat_map(char::to_lowercase));
        *self.numbers.entry_ref(&self.scratch).or_insert_with(|| {
            let slot = rows.guessed(name);
            self.keys.push(Key { name: name.into(), slot, next: 0, seen: (usize::MAX, 0) });
            self.keys.len() - 1
        })
    }
}
