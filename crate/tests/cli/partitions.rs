use std::fs::File;

use serde_json::json;

use crate::sandbox::{Sandbox, numbers};

const ALL: &str = "select * from input";

#[test]
fn no_key_leaves_the_folder() {
    let table = "k,n\n../../up,1\n..,2\na=b%:\\,3\n北京,4\n,5\n\"\",6\n\"two\nlines\",7\n";
    let sandbox = Sandbox::with(&[("t.csv", table)]);
    sandbox
        .run(&["sql", ALL, "t.csv", "-o", "out", "--partition-by", "K", "--to", "jsonl"])
        .says("6 files")
        .succeeds();
    let folders = [
        "k=.%2E",
        "k=..%2F..%2Fup",
        "k=__HIVE_DEFAULT_PARTITION__",
        "k=a%3Db%25%3A%5C",
        "k=two%0Alines",
        "k=北京",
    ];
    let parts = folders.map(|folder| format!("out/{folder}/part-00000.jsonl"));
    assert_eq!(sandbox.files(), [&["out/_SUCCESS".into()], &parts[..], &["t.csv".into()]].concat());
    assert_eq!(sandbox.read(&parts[2]), "{\"n\":5}\n{\"n\":6}\n");
    let keys = json!([["../../up"], [".."], ["a=b%:\\"], ["北京"], [null], [null], ["two\nlines"]]);
    assert_eq!(sandbox.values(&["sql", "select k from input order by n", "out"]), keys);
}

#[test]
fn each_key_gets_one_file_with_its_rows_in_order() {
    let sandbox = Sandbox::with(&[("t.csv", &numbers(60_000))]);
    let query = "select n, parity, n % 3 as third from input";
    let options =
        ["--partition-by", "parity", "--partition-by", "third", "--compress", "gz", "--chunk-size", "16K"];
    sandbox.run(&[&["sql", query, "t.csv", "-o", "out"][..], &options].concat()).says("6 files").succeeds();
    let rows: String = (5..60_000).step_by(6).map(|n| format!("{n}\n")).collect();
    assert_eq!(sandbox.read("out/parity=odd/third=2/part-00000.tsv.gz"), format!("n\n{rows}"));
}

#[test]
fn a_zip_holds_the_same_tree_and_the_ddl() {
    let sandbox = Sandbox::with(&[("t.csv", &numbers(4))]);
    sandbox
        .run(&["sql", ALL, "t.csv", "-o", "my data.zip", "--partition-by", "parity", "--to", "hive"])
        .succeeds();
    zip::ZipArchive::new(File::open(sandbox.path("my data.zip")).unwrap())
        .unwrap()
        .extract(sandbox.path(""))
        .unwrap();
    assert_eq!(sandbox.read("my data/parity=odd/part-00000.txt"), "1\n3\n");
    let sums = sandbox.values(&[
        "sql",
        "select parity, sum(n) from input group by 1 order by 1",
        "my data.zip",
        "--strict",
    ]);
    assert_eq!(sums, json!([["even", 2], ["odd", 4]]));
    let ddl = sandbox.read("my data.sql");
    assert!(ddl.starts_with(
        "CREATE EXTERNAL TABLE `my_data` (\n  `n` BIGINT\n)\nPARTITIONED BY (\n  `parity` STRING\n)"
    ));
    assert!(ddl.ends_with("MSCK REPAIR TABLE `my_data`;\n"));
}

#[test]
fn unusable_keys_are_refused() {
    let sandbox = Sandbox::with(&[("t.csv", &numbers(50_001))]);
    let by = |query, key| sandbox.run(&["sql", query, "t.csv", "-o", "out", "--partition-by", key]);
    by(ALL, "party").fails(2, "Did you mean parity?");
    by("select n from input", "n").fails(2, "every column");
    by("select n, split(parity, 'v') as a from input", "a").fails(2, "array");
    by(ALL, "n").fails(1, "over 50000 folders");
    assert_eq!(sandbox.files(), ["t.csv"]);
}
