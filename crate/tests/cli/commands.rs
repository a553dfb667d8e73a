use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, numbers};

const SALES: &str = "brand,units\nacme,2\nzeta,5\nacme,4\n";
const TOTAL: &str = "select sum(units) as units from input";

#[test]
fn a_pipe_gets_tsv_and_the_report_goes_to_standard_error() {
    let sandbox = Sandbox::with(&[("sales.csv", SALES)]);
    let ran = sandbox.run(&["sql", TOTAL, "sales.csv"]).says("Read 3 records from 1 file");
    assert!(!ran.stderr.contains(['\r', '\x1b']), "no progress bar without a terminal");
    assert_eq!(ran.text(), "units\n11\n");
    assert_eq!(sandbox.run(&["sql", TOTAL, "sales.csv", "--quiet"]).stderr, "");
}

#[test]
fn standard_input_takes_its_place_among_the_files() {
    let sandbox = Sandbox::with(&[("a.csv", "x\n1\n"), ("b.csv", "x\n3\n")]);
    let ran = sandbox.feed(b"x\n2\n", &["sql", "select x from input", "a.csv", "-", "b.csv"]);
    assert_eq!(ran.text(), "x\n1\n2\n3\n");
}

#[test]
fn names_make_tables_unless_the_whole_is_a_path() {
    let sandbox =
        Sandbox::with(&[("sales.csv", SALES), ("makers.txt", "acme;1\nzeta;2\n"), ("a=b.csv", SALES)]);
    let query = "select sum(units * rank) from input join makers using (brand)";
    let arguments = ["sql", query, "a=b.csv", "Makers=makers.txt", "--read", "makers.columns=brand,rank"];
    assert_eq!(sandbox.values(&arguments), json!([[16]]));
    assert_eq!(sandbox.values(&["sql", "select count(*) from t", "t=sales.csv", "t=a=b.csv"]), json!([[6]]));
}

#[test]
fn wrong_usage_exits_with_2_and_a_failed_job_with_1() {
    let sandbox = Sandbox::with(&[("sales.csv", SALES)]);
    let sql = |more: &[&str]| sandbox.run(&[&["sql", TOTAL, "sales.csv"], more].concat());
    sql(&["--to", "pdf"]).fails(2, "jsonl");
    sql(&["--threads", "0"]).fails(2, "--threads");
    sql(&["--chunk-size", "lots"]).fails(2, "such as");
    sql(&["--timezone", "Mars/Olympus"]).fails(2, "Asia/Shanghai");
    sql(&["--read", "inptu.header=true"]).fails(2, "Did you mean input?");
    sql(&["--read", "colour=red"]).fails(2, "colour");
    sql(&["--partition-by", "units"]).fails(2, "--output");
    sql(&["-", "-"]).fails(2, "only once");
    sandbox.run(&["run", "word-cuont", "missing.txt"]).fails(2, "Did you mean word-count?");
    sandbox.run(&["run", "word-count"]).fails(2, "INPUT");
    sql(&["missing.csv"]).fails(1, "missing.csv");
    sandbox.run(&["sql", "select unit from input", "sales.csv"]).fails(1, "units");
}

#[test]
fn every_reject_is_written_once_and_strict_stops_at_the_first() {
    let sandbox = Sandbox::with(&[("t.csv", &("a,b\n".to_owned() + &"1,2\n3,4\n5,6\n7,8,9\n".repeat(500)))]);
    let query = "select (select count(*) from input) + count(*) as n from input";
    let ran = sandbox.run(&["sql", query, "t.csv", "--rejects", "bad.jsonl", "--chunk-size", "256", "-q"]);
    assert_eq!(ran.says("Rejected 500").says("t.csv:5").text(), "n\n3000\n");
    let rejects: Vec<Value> = sandbox.read("bad.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert!(rejects.iter().map(|reject| reject["line"].as_u64().unwrap()).eq((5..=2001).step_by(4)));
    assert_eq!((&rejects[0]["file"], &rejects[0]["text"]), (&json!("t.csv"), &json!("7,8,9")));
    sandbox.run(&["sql", query, "t.csv", "--strict"]).fails(1, "t.csv");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::with(&[("t.csv", &numbers(200_000))]);
    let mut child = sandbox.command(&["sql", "select * from input", "t.csv"]).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((first.as_str(), ended.status.code(), ended.stderr), ("n\tparity", Some(0), Vec::new()));
}

#[test]
fn a_job_over_its_memory_limit_stops_with_advice() {
    let sandbox = Sandbox::with(&[("t.csv", &numbers(200_000))]);
    sandbox
        .run(&["sql", "select * from input order by n desc", "t.csv", "--memory-limit", "2M"])
        .fails(1, "--memory-limit");
}

#[test]
fn unix_times_follow_the_zone() {
    let time = |zone| Sandbox::with(&[]).values(&["sql", "select from_unixtime(0)", "--timezone", zone]);
    assert_eq!(time("Asia/Shanghai"), json!([["1970-01-01 08:00:00"]]));
    assert_eq!(time("-01:30"), json!([["1969-12-31 22:30:00"]]));
}

#[test]
fn inspect_shows_what_was_recognised() {
    let shown = Sandbox::with(&[("sales", SALES)]).run(&["inspect", "sales"]).text();
    for fact in ["format     csv", "encoding   UTF-8", "brand STRING, units BIGINT", "clean", "│ zeta "] {
        assert!(shown.contains(fact), "{fact:?} is not in {shown}");
    }
}

#[test]
fn recipes_help_and_completions_describe_the_tool() {
    let sandbox = Sandbox::with(&[]);
    for (arguments, words) in [
        (&["recipes"][..], "access-traffic"),
        (&["recipes", "tv-top"], "min_viewers"),
        (&["--help"], "Examples:"),
        (&["run", "--help"], "log_format"),
        (&["completions", "bash"], "--partition-by"),
    ] {
        assert!(sandbox.run(arguments).text().contains(words), "{arguments:?}");
    }
}

#[test]
fn a_file_cannot_send_commands_to_the_terminal() {
    let sandbox = Sandbox::with(&[("t.csv", "a,b\n1,\x1b[2J\n2,y\n3,z\n4,\x1b[2J,5\n")]);
    let ran = sandbox.run(&["sql", "select * from input", "t.csv", "--to", "table"]).says("\\u{1b}[2J");
    assert!(!ran.stderr.contains('\x1b') && !ran.text().contains('\x1b'));
}

#[test]
fn a_long_reject_is_written_whole() {
    let long = format!("1,2,{}", "x".repeat(5000));
    let sandbox = Sandbox::with(&[("t", &format!("a,b\n1,2\n3,4\n{long}\n5,6\n"))]);
    sandbox.run(&["sql", "select count(*) from input", "t", "--rejects", "bad"]).succeeds();
    assert!(sandbox.read("bad").contains(&long));
}
