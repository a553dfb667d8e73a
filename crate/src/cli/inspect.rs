//! The command `inspect`.

use indicatif::DecimalBytes;

use super::arguments::Reading;
use super::report::count;
use super::session::Session;
use super::terminal::{Stdout, print};
use crate::analyzer::Analyzer;
use crate::error::Result;
use crate::output::{Format, Options, Output};

const ROWS: usize = 5;

pub fn run(reading: &Reading) -> Result<()> {
    let session = Session::open(reading)?;
    for (name, files) in &session.tables {
        let seen = files.inspect(ROWS, &session.job)?;
        let fact = |label: &str, value: &str| print(&format!("{label:<10} {value}"));
        fact("table", name)?;
        fact("files", &format!("{}, {}", count(seen.file_count as u64, "file"), DecimalBytes(seen.bytes)))?;
        fact("format", &seen.format)?;
        seen.encoding.iter().try_for_each(|encoding| fact("encoding", encoding))?;
        seen.delimiter.iter().try_for_each(|delimiter| fact("delimiter", delimiter))?;
        seen.header.iter().try_for_each(|header| fact("header", &header.to_string()))?;
        seen.notes.iter().try_for_each(|note| fact("note", note))?;
        seen.warnings.iter().try_for_each(|warning| fact("warning", warning))?;
        let columns: Vec<_> =
            seen.columns.iter().map(|field| format!("{} {}", field.name, field.ty)).collect();
        fact("columns", &columns.join(", "))?;
        fact("recipes", &Analyzer::fitting_recipes(&seen).join(", "))?;

        let mut output =
            Output::to_stream(Options { format: Format::Table, ..Options::default() }, Box::new(Stdout));
        output.write_all(&seen.columns, &[seen.rows])?;
        output.finish()?;
    }
    Ok(())
}
