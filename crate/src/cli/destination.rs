//! Turns the writing options into an output and the files behind it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};

use super::arguments::Writing;
use super::staged::{self, Staged, unwritable};
use super::terminal::Stdout;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::output::{Compression, Format, Options, Output};

/// Endings that promise something which is not written.
const FOREIGN_ENDINGS: [&str; 9] = ["xls", "parquet", "orc", "avro", "xml", "zst", "xz", "7z", "zip"];

/// The files that a command writes, none of which appears before [`Self::publish`].
pub struct Destination<'a> {
    inputs: &'a [PathBuf],
    staged: Vec<Staged>,
}

impl<'a> Destination<'a> {
    pub fn new(inputs: &'a [PathBuf]) -> Self {
        Self { inputs, staged: Vec::new() }
    }

    /// The output, and for a Hive table the file beside it that takes its DDL.
    pub fn output(
        &mut self,
        writing: &Writing,
        mut options: Options,
    ) -> Result<(Output, Option<Box<dyn Write + Send>>)> {
        let Some(path) = output_path(writing) else {
            return Ok((Output::to_stream(options, Box::new(Stdout)), None));
        };
        let is_tree = options.format == Format::Hive || !options.partition_by.is_empty();
        options.table = path.file_stem().unwrap_or_default().to_string_lossy().into();
        if !is_tree || is_device(path) || ending(path) == "zip" {
            return Ok((Output::to_stream(options, self.file(path)?), None));
        }
        let folder = Staged::folder(path, self.inputs)?;
        let (draft, mut beside) = (folder.draft(), folder.target().as_os_str().to_owned());
        options.location = format!("file:{}", folder.target().display());
        beside.push(".sql");
        self.add(folder)?;
        let ddl = (options.format == Format::Hive).then(|| self.ddl_file(beside.as_ref())).transpose()?;
        Ok((Output::to_folder(options, draft), ddl))
    }

    pub fn file(&mut self, path: &Path) -> Result<Box<dyn Write + Send>> {
        if is_stdout(path) {
            return Ok(Box::new(Stdout));
        } else if is_device(path) {
            return Ok(Box::new(
                File::options().append(true).open(path).map_err(|error| unwritable(path, &error))?,
            ));
        }
        let (staged, file) = Staged::file(path, self.inputs)?;
        self.add(staged)?;
        Ok(Box::new(file))
    }

    pub fn publish(self, job: &Job) -> Result<()> {
        staged::publish(&self.staged, job)
    }

    /// The user did not name this file, so it replaces only an earlier DDL.
    fn ddl_file(&mut self, path: &Path) -> Result<Box<dyn Write + Send>> {
        let is_ddl =
            |text: String| text.starts_with("CREATE EXTERNAL TABLE `") && text.contains("escape.crlf");
        if path.exists() && !fs::read_to_string(path).is_ok_and(is_ddl) {
            let path = path.display();
            return Err(Error::output(format!(
                "The table's DDL would replace {path}, which dropreduce did not write."
            )));
        }
        self.file(path)
    }

    fn add(&mut self, new: Staged) -> Result<()> {
        let overlaps =
            |old: &Staged| old.target().starts_with(new.target()) || new.target().starts_with(old.target());
        if self.staged.iter().any(overlaps) {
            return Err(Error::usage("--rejects needs a path of its own, outside the output."));
        }
        self.staged.push(new);
        Ok(())
    }
}

/// The format and compression that were asked for, or that the output's name implies.
pub fn options(writing: &Writing) -> Result<Options> {
    let path = output_path(writing);
    let name = path.unwrap_or(Path::new(""));
    let packed = ending(name).parse::<Compression>().ok();
    if packed.is_some() && writing.compress.is_some_and(|compress| Some(compress) != packed) {
        return Err(Error::usage(format!("--compress contradicts the name {}.", name.display())));
    }
    let ending = if packed.is_some() { ending(&name.with_extension("")) } else { ending(name) };
    let is_zipped_tree = ending == "zip" && !writing.partition_by.is_empty();
    if FOREIGN_ENDINGS.contains(&ending.as_str()) && !is_zipped_tree {
        return Err(Error::usage(format!(
            "dropreduce does not write .{ending} files. End the name in .csv, .tsv, .jsonl, .xlsx or .arrow, \
             and then in .gz or .bz2 to compress it."
        )));
    }
    let named = match ending.as_str() {
        "json" | "ndjson" => Some(Format::Jsonl),
        "feather" => Some(Format::Arrow),
        ending => ending.parse().ok(),
    };
    let on_terminal = path.is_none() && stdout().is_terminal();
    let options = Options {
        format: writing.to.or(named).unwrap_or(if on_terminal { Format::Table } else { Format::Tsv }),
        compress: writing.compress.or(packed),
        exact: writing.exact,
        partition_by: writing.partition_by.clone(),
        ..Options::default()
    };
    let is_text = options.compress.is_none() && !matches!(options.format, Format::Xlsx | Format::Arrow);
    if on_terminal && !(is_text && options.partition_by.is_empty()) {
        return Err(Error::usage("This output is not text. Name a file with -o, or send it down a pipe."));
    }
    Ok(options)
}

/// `None` for standard output.
pub fn output_path(writing: &Writing) -> Option<&Path> {
    writing.output.as_deref().filter(|path| !is_stdout(path))
}

fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

fn ending(path: &Path) -> String {
    path.extension().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase()
}

/// A pipe or the like, which is written to and never replaced. `/dev/stderr` may lead to an open file.
fn is_device(path: &Path) -> bool {
    ["/dev/stderr", "/dev/fd"].iter().any(|device| path.starts_with(device))
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}
