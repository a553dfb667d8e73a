//! What every target checks: no panic, valid columns, and one outcome at any chunk size.

#[path = "../crate/tests/reading/outcome.rs"]
mod outcome;

pub fn read(bytes: &[u8], options: &str) {
    read_files(&[("input", bytes)], options);
}

pub fn read_files(files: &[(&str, &[u8])], options: &str) {
    let size: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    let _ = outcome::read_both_ways(files, options, 1 + size % 61, 1);
}
