use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dropreduce");

/// A folder of files, in which commands run.
pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| sandbox.write(name, content));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// A file's text, unpacked if its name says so.
    pub fn read(&self, name: &str) -> String {
        let file = fs::File::open(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let reader: Box<dyn Read> = match name.rsplit('.').next() {
            Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Some("bz2") => Box::new(bzip2::read::MultiBzDecoder::new(file)),
            _ => Box::new(file),
        };
        std::io::read_to_string(reader).unwrap()
    }

    /// Every file under the sandbox, and every empty folder.
    pub fn files(&self) -> Vec<String> {
        let is_leaf = |path: &Path| path.read_dir().map_or(true, |mut entries| entries.next().is_none());
        let paths = WalkDir::new(self.0.path()).min_depth(1).sort_by_file_name().into_iter();
        let paths = paths.map(|entry| entry.unwrap().into_path()).filter(|path| is_leaf(path));
        paths
            .map(|path| path.strip_prefix(self.0.path()).unwrap().to_str().unwrap().replace('\\', "/"))
            .collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path()).env("TZ", "UTC");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.feed(b"", arguments)
    }

    pub fn feed(&self, input: &[u8], arguments: &[&str]) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        Ran {
            status: output.status.code(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The rows of a command that succeeds, which are the same at any thread count and chunk size.
    #[track_caller]
    pub fn rows(&self, arguments: &[&str]) -> Value {
        let run = |strategy: &[&str]| self.run(&[arguments, strategy, &["--to", "jsonl"]].concat()).text();
        let text = run(&["--threads", "1"]);
        assert_eq!(text, run(&["--threads", "3", "--chunk-size", "64"]));
        text.split_terminator('\n').map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
    }

    /// Like [`Self::rows`], with each row as an array.
    #[track_caller]
    pub fn values(&self, arguments: &[&str]) -> Value {
        let values = |row: &Value| row.as_object().unwrap().values().cloned().collect::<Value>();
        self.rows(arguments).as_array().unwrap().iter().map(values).collect()
    }
}

impl Ran {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn text(self) -> String {
        String::from_utf8(self.succeeds().stdout).unwrap()
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "{words:?} is not in {:?}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &str) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        self.says(words);
    }
}

/// A table of `n` and `parity` that is long enough to take many batches.
pub fn numbers(rows: usize) -> String {
    let lines = (0..rows).map(|n| format!("{n},{}\n", ["even", "odd"][n % 2]));
    lines.fold("n,parity\n".into(), |text: String, line| text + &line)
}
