//! What every target checks: no panic, valid columns, and one outcome at any chunk size.

#[path = "../crate/tests/reading/outcome.rs"]
mod outcome;

pub fn read(bytes: &[u8], options: &str) {
    let _ = outcome::read_both_ways(&[("input", bytes)], options, 1 + bytes.len() % 61, 1);
}
