use crate::sandbox::{Sandbox, numbers};

const ALL: &str = "select * from input";
/// Fails on the last of `numbers(50_000)`, long after the first rows were written.
const FAILS_LATE: &str = "select parity, 1 div (49999 - n) as q from input";

#[test]
fn the_name_gives_format_and_compression() {
    let sandbox = Sandbox::with(&[("t.csv", "a,b\n1,x\n")]);
    for (name, text) in [
        ("o.CSV", "\u{feff}a,b\n1,x\n"),
        ("o.jsonl.gz", "{\"a\":1,\"b\":\"x\"}\n"),
        ("o.tsv.bz2", "a\tb\n1\tx\n"),
        ("o", "a\tb\n1\tx\n"),
    ] {
        assert_eq!(sandbox.run(&["sql", ALL, "t.csv", "-o", name]).text(), "");
        assert_eq!(sandbox.read(name), text);
    }
    sandbox.run(&["sql", ALL, "t.csv", "-o", "o.parquet"]).fails(2, ".parquet");
    sandbox.run(&["sql", ALL, "t.csv", "-o", "o.gz", "--compress", "bz2"]).fails(2, "contradicts");
    sandbox.run(&["sql", ALL, "t.csv", "-o", "no/such/o.csv"]).fails(1, "no/such/o.csv");
}

#[test]
fn a_failed_run_leaves_earlier_output_as_it_was() {
    let sandbox =
        Sandbox::with(&[("t.csv", &numbers(50_000)), ("o.csv", "earlier"), ("bad.jsonl", "earlier")]);
    sandbox.run(&["sql", ALL, "t.csv", "-o", "parts", "--partition-by", "parity"]).succeeds();
    let (files, part) = (sandbox.files(), sandbox.read("parts/parity=odd/part-00000.tsv"));
    let fail =
        |more: &[&str]| sandbox.run(&[&["sql", FAILS_LATE, "t.csv", "--chunk-size", "4K"], more].concat());
    fail(&["-o", "o.csv", "--rejects", "bad.jsonl"]).fails(1, "zero");
    fail(&["-o", "parts", "--partition-by", "parity"]).fails(1, "zero");
    fail(&["-o", "table", "--to", "hive"]).fails(1, "zero");
    assert_eq!(sandbox.files(), files);
    assert_eq!([sandbox.read("o.csv"), sandbox.read("bad.jsonl")], ["earlier", "earlier"]);
    assert_eq!(sandbox.read("parts/parity=odd/part-00000.tsv"), part);
}

#[test]
fn an_input_is_never_written_over() {
    let sandbox = Sandbox::with(&[("logs/t.csv", "a,b\n1,x\n")]);
    let sql = |more: &[&str]| sandbox.run(&[&["sql", ALL, "logs"], more].concat());
    sql(&["-o", "logs/../logs/t.csv"]).fails(2, "would destroy the input");
    sql(&["--rejects", "logs/t.csv"]).fails(2, "would destroy the input");
    sql(&["-o", "logs", "--partition-by", "b"]).fails(2, "would destroy the input");
    sql(&["-o", "o.csv", "--rejects", "./o.csv"]).fails(2, "--rejects");
    assert_eq!(
        (sandbox.files(), sandbox.read("logs/t.csv")),
        (vec!["logs/t.csv".into()], "a,b\n1,x\n".into())
    );
}

#[test]
fn only_a_folder_of_our_own_is_replaced() {
    let files = [
        ("t.csv", "a,b\n1,x\n"),
        ("spark/_SUCCESS", ""),
        ("spark/part-00000.tsv", "1"),
        ("q.sql", "select 1"),
    ];
    let sandbox = Sandbox::with(&files);
    let write = |folder, key| sandbox.run(&["sql", ALL, "t.csv", "-o", folder, "--partition-by", key]);
    write("spark", "b").fails(1, "did not write");
    write("q.sql", "b").fails(1, "it is a file");
    sandbox.run(&["sql", ALL, "t.csv", "-o", "q", "--to", "hive"]).fails(1, "q.sql");
    write("out", "a").succeeds();
    write("out", "b").succeeds();
    assert!(!sandbox.path("out/a=1").exists() && sandbox.path("out/b=x").exists());
    sandbox.write("out/b=x/notes.txt", "mine");
    write("out", "a").fails(1, "notes.txt");
    assert_eq!([sandbox.read("out/b=x/notes.txt"), sandbox.read("q.sql")], ["mine", "select 1"]);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn links_are_followed_and_permissions_kept() {
        let sandbox = Sandbox::with(&[("t.csv", "a\n1\n"), ("private.tsv", "earlier")]);
        fs::set_permissions(sandbox.path("private.tsv"), Permissions::from_mode(0o600)).unwrap();
        symlink("private.tsv", sandbox.path("latest.tsv")).unwrap();
        symlink("t.csv", sandbox.path("alias.csv")).unwrap();
        sandbox.run(&["sql", ALL, "t.csv", "-o", "latest.tsv"]).succeeds();
        assert_eq!(sandbox.read("private.tsv"), "a\n1\n");
        assert_eq!(sandbox.path("private.tsv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        sandbox.run(&["sql", ALL, "t.csv", "-o", "alias.csv"]).fails(2, "would destroy the input");
    }

    #[test]
    fn a_run_that_is_told_to_stop_leaves_nothing_behind() {
        let sandbox = Sandbox::with(&[("t.csv", &numbers(100_000)), ("o.csv", "earlier")]);
        let endless = "select sum(a.n ^ b.n) from input a cross join input b";
        let mut command = sandbox.command(&["sql", endless, "t.csv", "-o", "o.csv"]);
        let as_under_nohup = || {
            // SAFETY: ignoring a signal runs no code of ours.
            unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
            Ok(())
        };
        // SAFETY: `signal` may be called between fork and exec.
        let mut child = unsafe { command.pre_exec(as_under_nohup) }.spawn().unwrap();
        while sandbox.files().len() == 2 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        assert!(Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(
            (sandbox.files(), sandbox.read("o.csv")),
            (vec!["o.csv".into(), "t.csv".into()], "earlier".into())
        );
    }
}
