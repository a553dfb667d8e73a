//! Runs the `console` examples of the manual in docs/examples, and compares what they print.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::sandbox::{BINARY, Sandbox};

fn check(page: &str) {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let sandbox = Sandbox::with(&[]);
    for example in fs::read_dir(docs.join("examples")).unwrap().map(Result::unwrap) {
        fs::copy(example.path(), sandbox.path("").join(example.file_name())).unwrap();
    }
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let text = fs::read_to_string(docs.join(page)).unwrap();
    let blocks = text.split("```console").skip(1).map(|block| block.split_once("\n```").unwrap().0);
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!examples.is_empty());
    for example in examples {
        // A command runs on while its lines are indented.
        let mut ends = example.match_indices('\n').map(|(at, _)| at);
        let (command, shown) =
            example.split_at(ends.find(|at| !example[at + 1..].starts_with("    ")).unwrap_or(example.len()));
        let as_on_terminal = if shown.starts_with("\n┌") { " --to table" } else { "" };
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{command}{as_on_terminal}")])
            .current_dir(sandbox.path(""))
            .env("PATH", &path);
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{command}\n{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(String::from_utf8(output.stdout).unwrap().trim(), shown.trim(), "{command}");
    }
}

#[test]
fn the_command_line_page_is_true() {
    check("command-line.md");
}

#[test]
fn the_access_log_page_is_true() {
    check("access-logs.md");
}

#[test]
fn the_recipe_page_is_true() {
    check("recipes.md");
}
