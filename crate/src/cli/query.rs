//! The commands `run` and `sql`.

use std::io::{self, BufWriter, IsTerminal, Write, stdout};
use std::sync::Arc;
use std::time::Instant;

use super::arguments::{Reading, Writing};
use super::destination::{self, Destination};
use super::progress::Bar;
use super::report;
use super::session::Session;
use super::terminal::tell;
use crate::analyzer::{Analyzer, Report, Request};
use crate::error::{Error, Result};
use crate::format::Room;
use crate::job::Job;
use crate::output::Format;
use crate::table::Reject;

pub fn run(request: &Request, reading: &Reading, writing: &Writing) -> Result<()> {
    let started = Instant::now();
    let options = destination::options(writing)?;
    let Session { job, mut analyzer, paths, .. } = Session::open(reading)?;
    let mut destination = Destination::new(&paths);
    let (mut output, ddl_file) = destination.output(writing, options.clone())?;
    let rejects = writing.rejects.as_deref().map(|path| destination.file(path)).transpose()?;

    // Rows that are streamed to the terminal would tear the bar, but a table comes at the end.
    let shares_terminal = destination::output_path(writing).is_none() && stdout().is_terminal();
    let bar = Bar::start(&job, !writing.quiet && (!shares_terminal || options.format == Format::Table));
    let report = rayon::scope(|_| analyzer.stream(request, &job, &mut output))?;
    if let Some(file) = rejects {
        write_rejects(file, &report, &analyzer, &job)?;
    }
    drop(bar);

    let written = output.finish()?;
    match (&written.ddl, ddl_file) {
        (Some(ddl), Some(mut file)) => file.write_all(ddl.as_bytes()).map_err(failed("The DDL"))?,
        (Some(ddl), None) if !writing.quiet && writing.partition_by.is_empty() => tell(ddl),
        _ => {}
    }
    destination.publish(&job)?;
    report::show(&report, &written, writing, started.elapsed());
    Ok(())
}

fn write_rejects(file: impl Write, report: &Report, analyzer: &Analyzer, job: &Arc<Job>) -> Result<()> {
    let mut file = BufWriter::new(file);
    let mut write = |reject: Reject| {
        serde_json::to_writer(&mut file, &reject)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(file))
            .map_err(failed("The rejects"))
    };
    let kept = &report.reading.rejects;
    if kept.len() as u64 == report.reading.rejected
        && kept.iter().all(|reject| reject.text.len() < Room::REPORT.text / 2)
    {
        kept.iter().cloned().try_for_each(write)?;
    } else {
        // The report holds only the first rejects, and only the start of a long one.
        analyzer.rejects(job, &mut write)?;
    }
    file.flush().map_err(failed("The rejects"))
}

fn failed(what: &str) -> impl Fn(io::Error) -> Error {
    move |error| Error::output(format!("{what} cannot be written: {error}."))
}
