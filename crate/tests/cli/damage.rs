//! Damaged files of the formats that are also written: a message or rejects, and never a panic.

#[path = "../reading/outcome.rs"]
mod outcome;

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use zip::write::SimpleFileOptions;

use crate::sandbox::Sandbox;

fn written(format: &str) -> Vec<u8> {
    let query = "select n, repeat('树', n) as s, sequence(0, n) as a, n / 3 as d, timestamp_seconds(n) as t, n > 2 as b
        from (select explode(sequence(1, 9)) as n)";
    Sandbox::with(&[]).run(&["sql", query, "--to", format]).succeeds().stdout
}

static ARROW: LazyLock<Vec<u8>> = LazyLock::new(|| written("arrow"));
static XLSX: LazyLock<Vec<u8>> = LazyLock::new(|| written("xlsx"));

fn damaged(bytes: &[u8], edits: &[(Index, u8)]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    edits.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
    bytes
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn arrow_has_one_outcome(edits in vec((any::<Index>(), any::<u8>()), 1..4), chunk_size in 1..900_usize) {
        match outcome::read_both_ways(&[("t", &damaged(&ARROW, &edits))], "format=arrow", chunk_size, 1) {
            Ok(read) => prop_assert_eq!(read.records as usize, read.rows.len()),
            Err(message) => prop_assert!(message.contains("read"), "{message}"),
        }
    }

    #[test]
    fn a_sheet_has_one_outcome(edits in vec((any::<Index>(), select(&b"019AZ-e.\"<"[..])), 1..4)) {
        let mut sound = zip::ZipArchive::new(Cursor::new(&*XLSX)).unwrap();
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..sound.len() {
            let mut bytes = Vec::new();
            if sound.by_index(index).unwrap().name_raw() == b"xl/worksheets/sheet1.xml" {
                sound.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
                zip.start_file("xl/worksheets/sheet1.xml", SimpleFileOptions::default()).unwrap();
                zip.write_all(&damaged(&bytes, &edits)).unwrap();
            } else {
                zip.raw_copy_file(sound.by_index(index).unwrap()).unwrap();
            }
        }
        match outcome::read_both_ways(&[("book", zip.finish().unwrap().get_ref())], "", 64, 1) {
            Ok(read) => prop_assert_eq!(read.format, "xlsx"),
            Err(message) => prop_assert!(message.contains("book"), "{message}"),
        }
    }

    #[test]
    fn every_hive_line_is_read_or_rejected(
        lines in vec(r"([|\\\x02N1树]|\\N){1,8}", 0..30),
        options in select(&["format=hive", "ddl=(`a`int,`b`array<string>)'field.delim'='|','escape.delim'='\\\\'"][..]),
        chunk_size in 1..60_usize,
    ) {
        let text = format!("{}{}", "1|x\n".repeat(40), lines.join("\n"));
        let read = outcome::read_both_ways(&[("t", text.as_bytes())], options, chunk_size, 1).unwrap();
        prop_assert_eq!(read.rows.len() + read.rejects.len(), 40 + lines.len());
    }
}
