//! docs/functions.md is the table of functions, with the results that its examples give.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use dropreduce::analyzer::{Analyzer, Request};
use dropreduce::function::{FUNCTIONS, Function, Kind};
use dropreduce::job::Job;

use crate::render;

const INTRODUCTION: &str = "# Functions

<!-- Generated from crate/src/function/catalog.rs by `UPDATE=1 cargo test --test slt reference`. -->

Names and results are Spark's. A NULL argument gives NULL unless the entry says otherwise. [SQL](sql.md) covers
casts, regular expressions, date patterns and the differences from Spark.

The examples ran in UTC. Those of aggregates and windows read the rows `('a', 1), ('a', 2), ('b', 4)`, whose
columns are `k` and `x`.
";

fn query(function: &Function) -> String {
    let rows = "from values ('a', 1), ('a', 2), ('b', 4) as t(k, x)";
    match function.kind {
        Kind::Aggregate => format!("select {} {rows}", function.example),
        Kind::Window => format!("select {} {rows} order by x", function.example),
        _ => format!("select {}", function.example),
    }
}

fn result(function: &Function) -> String {
    let answer = Analyzer::default().collect(&Request::Sql(query(function)), &Arc::new(Job::default()));
    let answer = answer.unwrap_or_else(|error| panic!("{}: {error}", function.example));
    render::rows(&answer)
        .iter()
        .map(|row| row.iter().map(render::value).collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn is_current() {
    let mut page = String::from(INTRODUCTION);
    for topic in FUNCTIONS.chunk_by(|a, b| a.topic == b.topic) {
        write!(
            page,
            "\n## {}\n\n| function | meaning | example | result |\n|---|---|---|---|\n",
            topic[0].topic
        )
        .unwrap();
        for function in topic {
            let aliases: Vec<_> = function.aliases.iter().map(|alias| format!("`{alias}`")).collect();
            let also =
                if aliases.is_empty() { String::new() } else { format!(" Also {}.", aliases.join(", ")) };
            let cells = [
                format!("`{}`", function.signature),
                format!("{}{also}", function.summary.replace('*', "\\*")),
                format!("`{}`", function.example),
                format!("`{}`", result(function)),
            ];
            writeln!(page, "| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | ")).unwrap();
        }
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/functions.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run `UPDATE=1 cargo test --test slt reference`");
}
