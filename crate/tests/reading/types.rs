use dropreduce::table::{Files, Table};

use crate::outcome::{job, options, scan, source};
use crate::read;

/// A column's type and values, from values with `/ ` between them.
fn column(values: &str, delimiter: char, pairs: &str) -> String {
    let rows: String = values.split(" / ").map(|value| format!("x{delimiter}\"{value}\"\n")).collect();
    // Enough text follows the last value for the quick ways, which read ahead, to take it.
    let outcome = read(format!("k{delimiter}v\n{rows}{}", "\n".repeat(64)), &format!("header=true {pairs}"));
    let values: Vec<_> = outcome.rows.iter().map(|row| row[1].as_str()).collect();
    format!("{}: {}", &outcome.columns[1][2..], values.join(" / "))
}

#[test]
fn values_settle_the_type() {
    for (values, expected) in [
        ("1 / -20 /  3  / +4 / 123456789012345", "BIGINT: 1 / -20 / 3 / 4 / 123456789012345"),
        ("1 / NA / - / \\N / NULL / N/A / ", "BIGINT: 1 / ∅ / ∅ / ∅ / ∅ / ∅ / ∅"),
        ("1 / 2.5 / 1e3 / .5 / −0.1", "DOUBLE: 1.0 / 2.5 / 1000.0 / 0.5 / -0.1"),
        ("1.234 / 5.678", "DOUBLE: 1.234 / 5.678"),
        ("1.234 / 5,6", "DOUBLE: 1234.0 / 5.6"),
        ("1,234 / 1,234.5", "DOUBLE: 1234.0 / 1234.5"),
        ("1,234 / 1,234,567", "BIGINT: 1234 / 1234567"),
        ("1 234 / 12'345", "BIGINT: 1234 / 12345"),
        ("１２．５ / NaN", "DOUBLE: 12.5 / NaN"),
        ("true / FALSE", "BOOLEAN: true / false"),
        ("2020-01-05 / 2020/1/5 / 2020年1月5日", "DATE: 2020-01-05 / 2020-01-05 / 2020-01-05"),
        ("5 Jan 2020 / 05-Jan-20 / January 5, 2020", "DATE: 2020-01-05 / 2020-01-05 / 2020-01-05"),
        ("01/02/2024 / 13/02/2024", "DATE: 2024-02-01 / 2024-02-13"),
        ("01/02/2024 / 2/29/24", "DATE: 2024-01-02 / 2024-02-29"),
        ("2020-01-05 / 2020-01-05 23:59:58", "TIMESTAMP: 2020-01-05T00:00:00 / 2020-01-05T23:59:58"),
        (
            "2020-01-05T08:00:00.25+08:00 / 2020/1/5 1:02 PM",
            "TIMESTAMP: 2020-01-05T00:00:00.25 / 2020-01-05T13:02:00",
        ),
    ] {
        assert_eq!(column(values, ',', ""), expected);
    }
}

#[test]
fn what_would_be_changed_by_a_type_stays_text() {
    for values in [
        "1 / 007",
        "1 / 9007199254740993",
        "1.5 / 1234567890123456",
        "+8613800138000",
        "1 / 12e999",
        "NA / -",
        "1 / true",
        "1.5 / 1,5",
        "1,234 / 12",
        "1,23,4",
        "01/02/2024",
        "2023-02-28 / 2023-02-29",
        "1.2.10",
        "2020-01-05 10:00:00.123456789",
    ] {
        assert_eq!(column(values, ',', ""), format!("STRING: {values}"));
    }
}

#[test]
fn the_delimiter_and_the_options_bear_on_doubts() {
    assert_eq!(column("1.234", ';', ""), "STRING: 1.234");
    assert_eq!(column("1.234", ';', "decimal=comma"), "BIGINT: 1234");
    assert_eq!(column("1,234", ',', "decimal=point"), "BIGINT: 1234");
    assert_eq!(column("01/02/2024", ',', "dates=dmy"), "DATE: 2024-02-01");
    assert_eq!(column("1 / NA", ',', "types=text"), "STRING: 1 / NA");
}

#[test]
fn doubts_are_settled_or_explained_before_any_query() {
    let text = format!("a,b\n{}13/02/2024,01/02/2024\n", "01/02/2024,01/02/2024\n".repeat(9_000));
    let columns = Files::open(source(&[("data", text.as_bytes())]), options("").unwrap(), &job(4096))
        .unwrap()
        .columns();
    assert_eq!((columns[0].field.ty.to_string(), &columns[0].doubt), ("DATE".into(), &None));
    assert!(columns[1].doubt.as_ref().unwrap().contains("day first or month first"));
}

#[test]
fn late_surprises_cost_one_restart() {
    let usual = "1,1,2020-01-05,\n".repeat(9_000);
    let text = format!("a,b,c,d\n{usual}1.5,1,2020-01-05,\n{usual}1,x,2020-01-05 10:00:00,7\n");
    let job = job(4096);
    let files = Files::open(source(&[("data", text.as_bytes())]), options("").unwrap(), &job).unwrap();
    assert!(!files.is_settled(&[0]));
    let (outcome, replans) = scan(&*files, &job, 3).unwrap();
    assert_eq!((outcome.columns.join("|").as_str(), replans), ("a DOUBLE|b STRING|c TIMESTAMP|d BIGINT", 1));
    assert!(files.is_settled(&[0, 1, 2, 3]));
}
