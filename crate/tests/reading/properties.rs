//! Seeded properties. Each read also holds the outcome equal across chunk sizes and threads.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::containers::PACKS;
use crate::outcome::{Outcome, read_both_ways};

fn read(text: impl AsRef<[u8]>, options: &str, chunk_size: usize) -> Result<Outcome, String> {
    read_both_ways(&[("data", text.as_ref())], options, chunk_size, 2)
}

fn soup(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

/// Whole records, some of them cut short to a prefix that is still recognisably a start.
fn records(whole: &'static str) -> impl Strategy<Value = (String, usize, usize)> {
    vec(proptest::option::weighted(0.3, 8..whole.len() - 1), 0..30).prop_map(move |cuts| {
        let lines = cuts.iter().map(|cut| format!("{}\n", &whole[..cut.unwrap_or(whole.len())]));
        let text = format!("{whole}\n").repeat(4) + &lines.collect::<String>();
        (text, 4 + cuts.len(), cuts.iter().flatten().count())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn csv_reads_back_what_the_csv_crate_wrote(
        cells in vec(vec(soup(&["a", "树", ",", "\"", "\n", "\r\n", "0123456789"], 6), 2), 1..40),
        is_all_quoted: bool,
        is_crlf: bool,
        chunk_size in 1..200_usize,
    ) {
        let mut writer = csv::WriterBuilder::new()
            .quote_style(if is_all_quoted { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
            .terminator(if is_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
            .from_writer(Vec::new());
        let rows: Vec<_> = cells.into_iter().map(|row| [&row[..1], &["k".into()], &row[1..]].concat()).collect();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let outcome = read(writer.into_inner().unwrap(), "delimiter=, header=false types=text", chunk_size).unwrap();
        let show = |cell: String| if cell.is_empty() && !is_all_quoted { "∅".into() } else { cell };
        prop_assert_eq!(outcome.rows, rows.into_iter().map(|row| row.into_iter().map(show).collect()).collect::<Vec<Vec<_>>>());
    }

    /// A delimiter outside ASCII never takes the indexed way.
    #[test]
    fn the_csv_index_agrees_with_the_splitter(
        text in soup(&["a", "bbbbbbbbbbb", ",", ",", "\"", "\"\"", "\n", "\r\n", "\"x\"", ",\"\r", "\nq,r,s\n"], 120),
        chunk_size in 1..200_usize,
    ) {
        let read = |mark: &str| {
            let options = format!("delimiter={mark} header=false columns=a,b,c overflow=last");
            let outcome = read(format!("a,b,c\n{text}").replace(',', mark), &options, chunk_size).unwrap();
            (outcome.table().replace(mark, ","), outcome.rejected_lines())
        };
        prop_assert_eq!(read(","), read("¦"));
    }

    #[test]
    fn numbers_are_what_the_standard_library_reads(values in vec("-?(0|[1-9][0-9]{0,11})\\.[0-9]{1,12}", 1..30)) {
        let outcome = read(format!("v\n0.5\n{}\n", values.join("\n")), "format=csv", 100).unwrap();
        let expected: Vec<_> = values.iter().map(|value| format!("{:?}", value.parse::<f64>().unwrap() + 0.0)).collect();
        prop_assert_eq!(&outcome.rows.concat()[1..], expected);
    }

    #[test]
    fn dates_are_what_jiff_writes(offsets in vec(0..3_652_000, 1..50)) {
        let dates: Vec<_> = offsets.iter().map(|&days| (jiff::civil::date(1, 1, 1) + jiff::Span::new().days(days)).to_string()).collect();
        let outcome = read(format!("v\n{}\n", dates.join("\n")), "format=csv", 100).unwrap();
        prop_assert_eq!((outcome.columns[0].as_str(), outcome.rows.concat()), ("v DATE", dates));
    }

    #[test]
    fn records_read_and_rejected_are_the_records_present(
        (options, (text, present, cut)) in select(&[
            ("format=tv", "<GHApp><WIC stbNum='1' date='2012-09-17'><A e='00:00:09' s='00:00:01' p='x' sn='y'/></WIC></GHApp>"),
            ("format=jsonl", "{\"a\":{\"b\":[1,2]},\"c\":\"x\\\"y\"}"),
            ("row=row", "<row id='1'><a>x &amp; y</a><b c=\"2\"/></row>"),
            ("delimiter=, header=false", "1,2,\"a field that is quoted, and long\""),
        ][..]).prop_flat_map(|(options, whole)| (Just(options), records(whole))),
        chunk_size in 1..300_usize,
    ) {
        let outcome = read(text, options, chunk_size).unwrap();
        prop_assert_eq!((outcome.records as usize, outcome.rejects.len()), (present - cut, cut));
    }

    #[test]
    fn json_is_what_serde_json_reads(
        values in vec(soup(&["\"", "\"", "\"x\"", "1", "0", "-", ".", "e", "[", "]", "[]", "{\"k\":", "}", ",", " ", "null", "\\", "\\n", "\\u6811", "0123456789abcdefg"], 6), 200),
    ) {
        let lines: Vec<_> = values.iter().map(|value| format!("{{\"v\":[{value}]}}\n{{\"v\":\"{value}\"}}\n")).collect();
        let text = ["{\"v\":\"\"}\n".repeat(4), lines.concat()].concat();
        let is_sound = |line: &&str| serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok();
        let expected: Vec<_> = text.lines().filter(is_sound).collect();
        let outcome = read(&text, "types=text", 500).unwrap();
        prop_assert_eq!(outcome.rows.len(), expected.len());
        for (row, line) in outcome.rows.iter().zip(expected) {
            let written = &line[5..line.len() - 1];
            prop_assert_eq!(&row[0], &serde_json::from_str(written).unwrap_or(written.to_owned()));
        }
    }

    #[test]
    fn every_object_of_an_array_is_read_or_rejected(
        objects in vec(select(&[r#"{"a":[{"b":"}"}]}"#, r#"{"a":tru}"#, r#"{"a":1"#, "{\"a\":\"x\n}"][..]), 0..30),
        chunk_size in 1..60_usize,
    ) {
        let outcome = read(format!("[{{\"a\":1}},\n{},{{}}]", objects.join(",\n")), "", chunk_size).unwrap();
        let sound = objects.iter().filter(|object| object.ends_with("]}")).count();
        prop_assert_eq!((outcome.rows.len(), outcome.rejects.len()), (2 + sound, objects.len() - sound));
    }

    #[test]
    fn every_line_of_text_is_read_or_rejected(
        lines in vec(select(vec![&b"a"[..], b"", b"\xe6\xa0\x91", b"\xe6\xa0", b"a\r"]), 0..40),
        chunk_size in 1..30_usize,
    ) {
        let text = [b"a\n", &lines.join(&b'\n')[..], b"\n"].concat();
        let outcome = read(text, "format=text encoding=utf-8", chunk_size).unwrap();
        prop_assert_eq!(outcome.rows.len() + outcome.rejects.len(), 1 + lines.len().max(1));
    }

    #[test]
    fn every_row_of_a_sheet_is_read_as_it_was_written(
        cells in proptest::collection::btree_map(1..60_u32, (0..3_u16, "x[a树,\"\n]{0,4}"), 0..20),
        chunk_size in 1..60_usize,
    ) {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet().write_row(0, 1, ["a", "b", "c"]).unwrap();
        let mut expected = Vec::new();
        for (row, (column, text)) in cells {
            sheet.write(row, column + 1, &text).unwrap().write(row, (column + 1) % 3 + 1, "k").unwrap();
            let mut written = [text, "k".into(), "∅".into()];
            written.rotate_right(column.into());
            expected.push(((row + 1).to_string(), written.to_vec()));
        }
        let outcome = read(workbook.save_to_buffer().unwrap(), "header=true types=text", chunk_size).unwrap();
        prop_assert_eq!(outcome.lines.into_iter().zip(outcome.rows).collect::<Vec<_>>(), expected);
    }

    /// Damage to its signature makes an archive some other file, and a tar has no checksum of its content.
    /// Nor has a zip of its directory, where a file may turn into a link and leave nothing to read.
    #[test]
    fn a_damaged_archive_gives_all_its_records_or_fails(
        pack in select(&PACKS[..]),
        edits in vec((any::<Index>(), 1..=255_u8), 0..3),
        cut in proptest::option::of(any::<Index>()),
    ) {
        let mut packed = pack("ash\nelm\n".repeat(20).as_bytes());
        let signature = if packed.starts_with(b"_SUCCESS") { 265 } else { 10 };
        let content = memchr::memmem::find(&packed, b"ash").filter(|_| signature > 10).map_or(0..0, |at| at..at + 160);
        for (place, bits) in edits {
            let at = signature + place.index(packed.len() - signature);
            packed[at] ^= if content.contains(&at) { 0 } else { bits };
        }
        packed.truncate(cut.map_or(usize::MAX, |cut| signature + cut.index(packed.len() - signature)));
        match read(packed, "", 50) {
            Ok(outcome) => prop_assert_eq!(outcome.records, 40),
            Err(message) => prop_assert!(message.contains("data") || message.contains("nothing"), "{message}"),
        }
    }

    #[test]
    fn any_json_has_one_outcome(
        text in soup(&["{\"a\":1}", "{\"b\":[\"x\"]}", "{", "}", "[", "]", "\"", "\\", ":", ",", "\n", "\"a\":", "树"], 60),
        start in select(&["{\"a\":1}\n", "[{\"a\":1},", "{\n\"a\":1}"][..]),
        chunk_size in 1..60_usize,
    ) {
        prop_assert!(read([start, &text].concat(), "format=jsonl", chunk_size).unwrap().records > 0);
    }

    #[test]
    fn any_xml_has_one_outcome(
        text in soup(&["<r a='1'/>", "<r>", "</r>", "<g b='2'>", "</g>", "<", ">", "'", "<!--", "-->", "<![CDATA[", "]]>", "&", "树", "\n"], 50),
        chunk_size in 1..60_usize,
    ) {
        prop_assert!(read(["<t><r a='0'/>", &text].concat(), "row=r", chunk_size).unwrap().records > 0);
    }
}
