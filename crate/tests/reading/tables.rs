//! Several files as one table, or as several.

use std::sync::Arc;

use dropreduce::batch::Value;
use dropreduce::job::{Job, Settings};
use dropreduce::table::{Files, ScanRequest, Table, sort_into_tables};

use crate::containers::{gzip, tar_of};
use crate::outcome::{job, options, scan, source};
use crate::{CLEAN, TABLE, read_files};

const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01";

#[test]
fn files_line_up_by_name_whatever_their_dialect() {
    let files: [(_, &[u8]); 6] = [
        ("a", b"name,n\nash,1.5\n"),
        ("b", b"N;Name;age\n2,5;elm;40\n"),
        ("c", b"name,n\n"),
        ("d", b"fir,3\n"),
        ("e", b""),
        (".a.crc", b"crc\0\0\0"),
    ];
    let outcome = read_files(&files, "").unwrap();
    assert_eq!(outcome.table(), "name STRING|n DOUBLE|age BIGINT / ash|1.5|∅ / elm|2.5|40 / fir|3.0|∅");
    assert!(outcome.notes.contains(&"Delimiter: ; (b)".into()) && outcome.warnings.is_empty());
}

#[test]
fn columns_of_unsampled_files_come_in_input_order_after_one_restart() {
    let content = |index| {
        if index % 50 == 1 { format!("n,x{index}\n1,2\n") } else { "n,pad\n1,some longer text\n".into() }
    };
    let files: Vec<_> = (0..200).map(|index| (index.to_string(), content(index))).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    let job = job(64);
    let (outcome, replans) =
        scan(&*Files::open(source(&files), options("").unwrap(), &job).unwrap(), &job, 3).unwrap();
    assert_eq!(outcome.columns[2..], ["x1 BIGINT", "x51 BIGINT", "x101 BIGINT", "x151 BIGINT"]);
    assert_eq!((outcome.records, replans), (200, 1));
}

#[test]
fn strays_are_named_and_fail_a_strict_run() {
    let files = [("a.txt", &b"Read me\n"[..]), ("b.csv", CLEAN.as_bytes()), ("c.png", PICTURE)];
    let outcome = read_files(&files, "").unwrap();
    assert_eq!(outcome.table(), TABLE);
    assert_eq!(
        outcome.warnings,
        ["Skipped c.png: it is not text.", "Skipped a.txt: it is text, and the table is csv."]
    );

    let job = Arc::new(Job::new(Settings { strict: true, chunk_size: 8, ..Settings::default() }));
    let fail = |files| {
        scan(&*Files::open(source(files), options("").unwrap(), &job).unwrap(), &job, 3).unwrap_err().message
    };
    assert!(fail(&files[..2]).contains("a.txt"));
    assert!(
        fail(&[("bad.csv", b"a,b\n1,2\n1,2\n1,2\n1,2,3\n1,2,3\n")])
            .starts_with("Cannot read bad.csv, line 5")
    );
}

#[test]
fn folders_and_file_names_are_columns() {
    let files: [(_, &[u8]); 2] =
        [("t/y=2020/c=a%2Fb/p", b"n\n1\n"), ("t/y=2021/c=__HIVE_DEFAULT_PARTITION__/p", b"n\n2\n")];
    assert_eq!(read_files(&files, "").unwrap().table(), "n BIGINT|y BIGINT|c STRING / 1|2020|a/b / 2|2021|∅");

    let job = job(64);
    let table = Files::open(source(&files), options("").unwrap(), &job).unwrap();
    let scan = table.scan(ScanRequest { columns: vec![3], in_order: true }, &job).unwrap();
    let mut reader = scan.reader();
    for (position, (name, _)) in files.iter().enumerate() {
        let morsel = reader.next().unwrap().unwrap();
        assert_eq!(
            (morsel.position, Value::at(&morsel.batch.columns[0], 0)),
            (position as u64, Value::String(name.to_string()))
        );
    }
}

#[test]
fn a_recipe_rereads_only_what_the_user_left_open() {
    let job = job(64);
    let open =
        |pairs| Files::open(source(&[("a", CLEAN.as_bytes())]), options(pairs).unwrap(), &job).unwrap();
    let as_text = |files: &Files| files.read_as(&[("format".into(), "text".into())], &job).unwrap();
    let files = open("");
    assert_eq!(
        scan(&*as_text(&files).unwrap(), &job, 1).unwrap().0.table(),
        "line STRING / name,n / ash,1 / elm,2"
    );
    assert!(Arc::ptr_eq(&as_text(&files).unwrap(), &as_text(&files).unwrap()));
    assert!(as_text(&open("format=csv")).is_none());
}

#[test]
fn an_inspection_states_the_decisions() {
    let job = job(64);
    let files = Files::open(source(&[("a", b"name;n\nash;1\nelm;2\n")]), options("").unwrap(), &job).unwrap();
    let seen = files.inspect(1, &job).unwrap();
    assert_eq!(
        (seen.encoding.as_deref(), seen.delimiter.as_deref(), seen.header),
        (Some("UTF-8"), Some(";"), Some(true))
    );
    assert_eq!((seen.format.as_str(), seen.columns.len(), seen.rows.rows), ("csv", 2, 1));
}

#[test]
fn a_drop_becomes_named_tables() {
    let sort = |files: &[(&str, &[u8])]| {
        let sorted = sort_into_tables(source(files), &options("").unwrap(), &job(64)).unwrap();
        (sorted.tables.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(" "), sorted.warnings)
    };
    let (names, warnings) = sort(&[
        ("drop/Trees 2023.csv", CLEAN.as_bytes()),
        ("drop/Trees 2024.csv", CLEAN.as_bytes()),
        ("drop/销售.csv", b"name,price,units\nash,1,2\n"),
        ("drop/events/part-0", b"{\"a\":1}\n"),
        ("drop/events/part-1", b"{\"a\":2}\n"),
        ("drop/logo.png", PICTURE),
    ]);
    assert_eq!(
        (names.as_str(), warnings),
        ("trees 销售 events", vec!["Skipped drop/logo.png (it is not text).".into()])
    );
    assert_eq!(
        sort(&[("a.csv", CLEAN.as_bytes()), ("b.csv", CLEAN.as_bytes()), ("README", b"Read me")]).0,
        "input readme"
    );
}

#[test]
fn a_tar_becomes_the_tables_that_its_folder_would() {
    let names: Vec<_> = (0..70).map(|index| format!("events/part-{index}")).collect();
    let mut files: Vec<(&str, &[u8])> = vec![("trees 1.csv", CLEAN.as_bytes()), ("logo.png", PICTURE)];
    files.extend(names.iter().map(|name| (name.as_str(), &b"{\"a\":1}\n"[..])));
    files.extend([("prices.csv", &b"kind,price,units\nlog,1,2\n"[..]), ("trees 2.csv", CLEAN.as_bytes())]);
    let sort = |files: &[(&str, &[u8])]| {
        let job = job(64);
        let sorted = sort_into_tables(source(files), &options("").unwrap(), &job).unwrap();
        let read = |(name, table): (String, Arc<Files>)| {
            let outcome = scan(&*table, &job, 2).unwrap().0;
            format!("{name} {} {}", outcome.records, outcome.warnings.len())
        };
        (sorted.tables.into_iter().map(read).collect::<Vec<_>>().join(", "), sorted.warnings.len())
    };
    assert_eq!(sort(&files), ("events 70 0, trees 4 0, prices 1 0".into(), 1));
    assert_eq!(sort(&[("all.tgz", &gzip(&tar_of(&files)))]), sort(&files));
}

#[test]
fn a_sample_that_misleads_does_not_decide_the_format() {
    let (json, csv) = (b"{\"a\":12345678901234}\n", CLEAN.replace("ash", "alder").into_bytes());
    assert_eq!(json.len(), csv.len());
    let read = |is_json: fn(usize) -> bool| {
        let names: Vec<_> = (0..70).map(|index| index.to_string()).collect();
        let file = |index: usize| (names[index].as_str(), if is_json(index) { &json[..] } else { &csv });
        read_files(&(0..70).map(file).collect::<Vec<_>>(), "")
    };
    // The sample is the first file, and those next to the middle of every ten.
    assert_eq!(read(|index| index < 50 && matches!(index % 10, 4 | 5)).unwrap().format, "csv");
    assert!(read(|index| matches!(index % 10, 4 | 5)).unwrap_err().contains("more of the bytes are csv"));
}

#[test]
fn wrong_options_say_what_is_right() {
    assert!(options("delimeter=;").unwrap_err().message.contains("Did you mean delimiter?"));
    for wrong in ["format=pdf", "encoding=klingon", "delimiter=ab", "header=maybe", "columns=a,A", "row="] {
        assert!(options(wrong).unwrap_err().message.contains("must be"), "{wrong}");
    }
}
