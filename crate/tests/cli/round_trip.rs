//! Formats that are both written and read.

use std::sync::Arc;

use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{
    ArrayRef, BinaryArray, DictionaryArray, Float32Array, LargeListArray, RecordBatch, TimestampSecondArray,
    UInt16Array,
};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{IpcWriteOptions, StreamWriter};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, numbers};

const ALL: &str = "select * from input";
const OUTPUTS: [&[&str]; 6] = [
    &["-o", "out.csv.gz", "--exact"],
    &["-o", "out.jsonl"],
    &["-o", "out.arrow"],
    &["-o", "out.xlsx"],
    &["-o", "out", "--to", "hive"],
    &["-o", "out", "--to", "hive", "--compress", "bz2"],
];

/// The rows of a query over `t.jsonl`, and the same after they were written and read back.
#[track_caller]
fn round_trip(sandbox: &Sandbox, query: &str, output: &[&str]) -> (Value, Value) {
    sandbox.run(&[&["sql", query, "t.jsonl", "--chunk-size", "256"], output].concat()).succeeds();
    (sandbox.rows(&["sql", query, "t.jsonl"]), sandbox.rows(&["sql", ALL, output[1], "--strict"]))
}

fn table_of(texts: &[impl AsRef<str>]) -> Sandbox {
    let row = |(n, text): (usize, &_)| {
        format!(
            "{}\n",
            json!({ "n": n, "first": AsRef::<str>::as_ref(text), "last": AsRef::<str>::as_ref(text) })
        )
    };
    Sandbox::with(&[("t.jsonl", &texts.iter().enumerate().map(row).collect::<String>())])
}

#[test]
fn awkward_text_survives() {
    let texts = [
        "a|b",
        "a,b",
        "\"",
        "line\nbreak",
        "cr\rlf\r\n",
        r"\N",
        r"\n",
        "ends\\",
        " pad ",
        "\t",
        "=1+1",
        "007",
        "NULL",
        "北京😀",
        "\x02",
        "_x0041_",
        "<&>",
    ];
    let sandbox = table_of(&texts);
    for output in OUTPUTS {
        let (written, read) =
            round_trip(&sandbox, "select first, n, nullif(last, 'a|b') as last from input", output);
        assert_eq!(read, written, "{output:?}");
    }
}

#[test]
fn types_survive() {
    let query = "select n, n / 7 as d, n = 1 as b, date_add(to_date('1969-12-31'), n) as day,
        to_timestamp('2012-09-17 23:51:45.25') as t, nullif(n, 1) as gap from input";
    let sandbox = table_of(&["a", "b", "c"]);
    for output in OUTPUTS {
        let (written, read) = round_trip(&sandbox, query, output);
        assert_eq!(read, written, "{output:?}");
    }
}

#[test]
fn hive_and_arrow_keep_arrays_empty_text_and_digits_as_text() {
    let query =
        "select split(first, ';') as a, substr(last, 9) as empty, cast(n as string) as digits from input";
    for output in [OUTPUTS[2], OUTPUTS[4]] {
        let (written, read) = round_trip(&table_of(&["a;;b|", "\x02;\\N"]), query, output);
        assert_eq!(read, written, "{output:?}");
    }
}

#[test]
fn hive_is_read_without_a_ddl_or_by_a_pasted_one() {
    let sandbox = Sandbox::with(&[("000000_0", "1\x01a\\b\n\\N\x01\"\nx\x01c\n")]);
    assert_eq!(sandbox.rows(&["sql", ALL, "000000_0"])[1], json!({ "c1": null, "c2": "\"" }));
    let ddl = "ddl=create table t (id int comment 'key', name varchar(9))";
    assert_eq!(sandbox.values(&["sql", ALL, "000000_0", "--read", ddl]), json!([[1, "a\\b"], [null, "\""]]));
    sandbox.run(&["sql", "select name from input", "000000_0", "--read", ddl]).says("000000_0:3: Its id");
}

#[test]
fn arrow_from_other_tools_is_converted() {
    let columns: [(&str, ArrayRef); 6] = [
        ("small", Arc::new(UInt16Array::from(vec![Some(7), None]))),
        ("single", Arc::new(Float32Array::from(vec![0.5, 2.0]))),
        ("category", Arc::new(DictionaryArray::<Int8Type>::from_iter([None, Some("x")]))),
        ("instant", Arc::new(TimestampSecondArray::from(vec![0, 1]).with_timezone("+00:00"))),
        ("list", Arc::new(LargeListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1)]), None]))),
        ("blob", Arc::new(BinaryArray::from_vec(vec![b"a", b"b"]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::LZ4_FRAME)).unwrap();
    let mut writer = StreamWriter::try_new_with_options(Vec::new(), &batch.schema(), options).unwrap();
    (0..200).for_each(|_| writer.write(&batch).unwrap());
    let sandbox = Sandbox::with(&[]);
    sandbox.write("stream", writer.into_inner().unwrap());
    let query = "select * from input limit 2 offset 398";
    let rows =
        json!([[7, 0.5, null, "1970-01-01 08:00:00", [1]], [null, 2.0, "x", "1970-01-01 08:00:01", null]]);
    assert_eq!(sandbox.values(&["sql", query, "stream", "--timezone", "+08:00"]), rows);
    sandbox.run(&["sql", ALL, "stream"]).says("blob (Binary)").succeeds();
}

#[test]
fn a_binary_file_that_is_cut_short_fails_the_run() {
    let sandbox = Sandbox::with(&[("t.csv", &numbers(5000))]);
    for format in ["arrow", "xlsx"] {
        let whole =
            sandbox.run(&["sql", ALL, "t.csv", "--to", format, "--chunk-size", "4K"]).succeeds().stdout;
        for length in [whole.len() / 2, whole.len() - 30] {
            sandbox.write("cut", &whole[..length]);
            sandbox.run(&["sql", "select count(*) from input", "cut"]).fails(1, "cut");
        }
    }
}

#[test]
fn a_workbook_is_read_like_a_typed_table_and_other_sheets_are_named() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Exported today").unwrap();
    let sales = workbook.add_worksheet().set_name("销售").unwrap();
    let (day, dated) =
        (ExcelDateTime::from_ymd(2024, 2, 29).unwrap(), Format::new().set_num_format("d/m/yy"));
    sales.write(0, 0, "Sales in February").unwrap().write_row(2, 0, ["day", "price", "note"]).unwrap();
    sales.write_with_format(3, 0, &day, &dated).unwrap().write(3, 1, 1.234).unwrap();
    sales.write(5, 1, 2).unwrap().write(5, 2, "a \"b\",\nc").unwrap();
    workbook.add_worksheet().set_name("Notes").unwrap().write_row_matrix(1, 2, [["who"], ["ann"]]).unwrap();
    let sandbox = Sandbox::with(&[]);
    workbook.save(sandbox.path("book")).unwrap();
    let rows = json!([{ "day": "2024-02-29", "price": 1.234, "note": null }, { "day": null, "price": 2.0, "note": "a \"b\",\nc" }]);
    assert_eq!(sandbox.rows(&["sql", ALL, "book"]), rows);
    sandbox.run(&["sql", ALL, "book", "-q"]).says("not read: Cover, Notes");
    assert_eq!(sandbox.rows(&["sql", ALL, "book", "--read", "sheet=notes"]), json!([{ "who": "ann" }]));
    sandbox.run(&["sql", ALL, "book", "--read", "sheet=Note"]).fails(1, "Did you mean Notes?");
}

proptest! {
    #![proptest_config(Config { cases: 4, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_survives(texts in prop::collection::vec(r#"[\\|,"\n\r\t Nnr\x02é山😀]{1,24}"#, 60)) {
        let sandbox = table_of(&texts);
        for output in OUTPUTS {
            let (written, read) = round_trip(&sandbox, ALL, output);
            prop_assert_eq!(read, written, "{:?}", output);
        }
    }
}
