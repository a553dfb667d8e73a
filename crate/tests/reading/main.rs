//! From files to tables. Every case is read whole on one thread and in small chunks on three, and a lone
//! file also packed and with other line endings.

mod containers;
mod delimited;
mod encodings;
mod limits;
mod lines;
mod outcome;
mod properties;
mod structured;
mod tables;
mod types;

use outcome::Outcome;

fn read_files(files: &[(&str, &[u8])], options: &str) -> Result<Outcome, String> {
    let size: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    outcome::read_both_ways(files, options, 7 + size / 50, 3)
}

/// The file has a meaningless name, so only its content can tell its format.
#[track_caller]
fn read(content: impl AsRef<[u8]>, options: &str) -> Outcome {
    let read = |bytes: &[u8]| read_files(&[("data", bytes)], options).unwrap();
    let (content, outcome) = (content.as_ref(), read(content.as_ref()));
    let mut variants = Vec::new();
    if !content.starts_with(b"\x1f\x8b") {
        variants.push(containers::PACKS[content.len() % containers::PACKS.len()](content));
    }
    if !content.iter().any(|byte| b"\r\0".contains(byte)) && !content.starts_with(b"BZh") {
        let lines: Vec<_> = content.split(|&byte| byte == b'\n').collect();
        variants.extend(["\r\n", "\r"].map(|ending| lines.join(ending.as_bytes())));
    }
    let gist =
        |read: &Outcome| (read.table().replace("\r\n", "\n"), read.lines.clone(), read.rejected_lines());
    for variant in variants {
        assert_eq!(
            gist(&read(&variant)),
            gist(&outcome),
            "{:.200}",
            String::from_utf8_lossy(&variant).escape_debug()
        );
    }
    outcome
}

#[track_caller]
fn failure(content: impl AsRef<[u8]>, options: &str) -> String {
    read_files(&[("data", content.as_ref())], options).unwrap_err()
}

impl Outcome {
    /// The columns and the rows on one line, with `∅` for NULL.
    fn table(&self) -> String {
        let rows = self.rows.iter().map(|row| row.join("|"));
        [self.columns.join("|")].into_iter().chain(rows).collect::<Vec<_>>().join(" / ")
    }

    fn rejected_lines(&self) -> Vec<u64> {
        self.rejects.iter().map(|reject| reject.line).collect()
    }
}

/// The table that most cases come to, however they are saved.
const CLEAN: &str = "name,n\nash,1\nelm,2\n";
const TABLE: &str = "name STRING|n BIGINT / ash|1 / elm|2";
