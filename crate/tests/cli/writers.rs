use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use crate::sandbox::{Ran, Sandbox, numbers};

const EVERY_TYPE: &str = r"select 'a\tb\n\\|,\042' as s, '' as e, null as z, -7 as i, cast('0.1' as double) * 3 as d,
    true as b, to_date('2012-09-17') as day, to_timestamp('2012-09-17 23:51:45') as t, split('x;y', ';') as a";

fn write(query: &str, options: &[&str]) -> Ran {
    Sandbox::with(&[]).run(&[&["sql", query, "--to"], options].concat())
}

#[test]
fn tsv_escapes_with_backslashes() {
    let row = "a\\tb\\n\\\\|,\"\t\t\t-7\t0.30000000000000004\ttrue\t2012-09-17\t2012-09-17 23:51:45\t[\"x\",\"y\"]\n";
    assert_eq!(write(EVERY_TYPE, &["tsv"]).text(), format!("s\te\tz\ti\td\tb\tday\tt\ta\n{row}"));
}

#[test]
fn jsonl_is_typed_and_loses_no_column() {
    let row = r#"{"s":"a\tb\n\\|,\"","e":"","z":null,"i":-7,"d":0.30000000000000004,"b":true,"day":"2012-09-17","t":"2012-09-17 23:51:45","a":["x","y"]}"#;
    assert_eq!(write(EVERY_TYPE, &["jsonl"]).text(), format!("{row}\n"));
    let odd = "select 1 as id, 2 as id, cast('NaN' as double) as id_2";
    assert_eq!(write(odd, &["jsonl"]).text(), "{\"id\":1,\"id_3\":2,\"id_2\":\"NaN\"}\n");
}

#[test]
fn csv_is_for_spreadsheets_unless_exact() {
    let text = |double| {
        let rest = "true,2012-09-17,2012-09-17 23:51:45,\"[\"\"x\"\",\"\"y\"\"]\"";
        format!("s,e,z,i,d,b,day,t,a\n\"a\tb\n\\|,\"\"\",\"\",,-7,{double},{rest}\n")
    };
    assert_eq!(write(EVERY_TYPE, &["csv"]).text(), format!("\u{feff}{}", text("0.3")));
    assert_eq!(write(EVERY_TYPE, &["csv", "--exact"]).text(), text("0.30000000000000004"));
}

#[test]
fn csv_guards_formulas_and_not_numbers() {
    let query = r"select '=1+1' as `@a`, '\t+cmd' as b, '-2+3' as c, '-1.5e3' as d, '+86' as e, '-' as f, '-inf' as g";
    let guarded = "\u{feff}\"'@a\",b,c,d,e,f,g\n\"'=1+1\",\"'\t+cmd\",\"'-2+3\",-1.5e3,+86,-,\"'-inf\"\n";
    assert_eq!(write(query, &["csv"]).says("5 cells").text(), guarded);
    assert_eq!(
        write(query, &["csv", "--exact"]).text(),
        "@a,b,c,d,e,f,g\n=1+1,\t+cmd,-2+3,-1.5e3,+86,-,-inf\n"
    );
}

#[test]
fn a_statement_without_columns_writes_no_header() {
    for format in ["table", "tsv", "csv"] {
        assert_eq!(write("create temporary view v as select 1", &[format]).text(), "");
    }
}

#[test]
fn hive_comes_with_its_ddl() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run(&["sql", EVERY_TYPE, "--to", "hive", "--compress", "bz2", "-o", "it's"]).succeeds();
    let row = "a\tb\\n\\\\\\|,\"||\\N|-7|0.30000000000000004|true|2012-09-17|2012-09-17 23:51:45|x\x02y\n";
    assert_eq!(sandbox.read("it's/part-00000.txt.bz2"), row);
    let ddl = sandbox.read("it's.sql");
    for words in ["TABLE `it_s` (", "`z` STRING,", "`t` TIMESTAMP,", "`a` ARRAY<STRING>\n)", "/it\\'s';"] {
        assert!(ddl.contains(words), "{words:?} is not in {ddl}");
    }
    write("select split('', ',') as a", &["hive"]).fails(1, "only element is empty");
}

#[test]
fn a_table_aligns_numbers_to_the_right() {
    let table =
        "┌──────┬────────┐\n│ 城市 ┆ amount │\n╞══════╪════════╡\n│ NULL ┆    0.3 │\n└──────┴────────┘\n";
    assert_eq!(write("select null as 城市, cast('0.1' as double) * 3 as amount", &["table"]).text(), table);
}

#[test]
fn xlsx_keeps_as_text_what_excel_would_change() {
    let query = "select '=1+1', '007', 42, 1234567890123456789, to_date('1850-01-02'), to_date('2012-09-17')";
    let mut workbook = Xlsx::new(Cursor::new(write(query, &["xlsx"]).succeeds().stdout)).unwrap();
    let cells = workbook.worksheet_range("Sheet1").unwrap();
    let (row, text) = (cells.rows().nth(1).unwrap(), |text: &str| Data::String(text.into()));
    assert_eq!(
        row[..5],
        [text("=1+1"), text("007"), Data::Float(42.0), text("1234567890123456789"), text("1850-01-02")]
    );
    assert!(matches!(row[5], Data::DateTime(date) if date.as_f64() == 41169.0));
    write("select lpad('', 40000, 'x') as essay", &["xlsx"]).fails(1, "Row 2 of essay");
}

#[test]
fn a_full_sheet_continues_on_the_next() {
    // Empty cells keep the file small; the last rows show where the sheets part.
    let query = "select if(n > 1048573, n, null) as n from (select explode(sequence(1, 1048577)) as n)";
    let bytes = write(query, &["xlsx"]).succeeds().stdout;
    let read = Sandbox::with(&[]).feed(&bytes, &["sql", "select count(n) as n from input", "-"]);
    assert_eq!(read.text(), "n\n4\n");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).unwrap();
    let mut cells = |name| {
        let cells = workbook.worksheet_range(name).unwrap();
        cells.used_cells().map(|(row, _, cell)| format!("{}:{cell}", row + 1)).collect::<Vec<_>>()
    };
    assert_eq!(cells("Sheet1"), ["1:n", "1048575:1048574", "1048576:1048575"]);
    assert_eq!(cells("Sheet2"), ["1:n", "2:1048576", "3:1048577"]);
}

#[test]
fn arrow_holds_nothing_that_the_query_left_out() {
    let sandbox = Sandbox::with(&[(
        "t.csv",
        "name,note\nsomeone with a long name,a secret column\na secret row left out,x\n",
    )]);
    let query = "select name, split(name, ';') as parts from input limit 1";
    let bytes = sandbox.run(&["sql", query, "t.csv", "--to", "arrow"]).succeeds().stdout;
    let holds = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
    assert!(bytes.starts_with(b"ARROW1") && holds("someone with a long name") && !holds("secret"));
}

#[test]
fn compressed_batches_stay_in_order() {
    let table = numbers(40_000);
    let sandbox = Sandbox::with(&[("t.csv", &table)]);
    for (name, chunk) in [("o.csv.gz", "1K"), ("o.csv.gz", "64K"), ("o.csv.bz2", "64K")] {
        let options = ["-o", name, "--exact", "--threads", "3", "--chunk-size", chunk];
        sandbox.run(&[&["sql", "select * from input", "t.csv"][..], &options].concat()).succeeds();
        assert!(sandbox.read(name) == table, "{name} in chunks of {chunk}");
    }
    sandbox.run(&["sql", "select * from input where n < 0", "t.csv", "-o", "none.jsonl.gz"]).succeeds();
    assert_eq!(sandbox.read("none.jsonl.gz"), "");
}
