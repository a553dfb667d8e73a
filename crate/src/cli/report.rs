//! What a run tells on standard error.

use std::time::Duration;

use indicatif::{DecimalBytes, HumanCount};

use super::arguments::Writing;
use super::terminal::tell;
use crate::analyzer::Report;
use crate::output::{Written, printable};

const REJECTS_SHOWN: usize = 3;
const REJECT_LETTERS: usize = 100;

pub fn show(report: &Report, written: &Written, writing: &Writing, elapsed: Duration) {
    let reading = &report.reading;
    if !writing.quiet {
        let (files, records) = (count(reading.files, "file"), count(reading.records, "record"));
        let (bytes, seconds) = (DecimalBytes(reading.bytes), elapsed.as_secs_f64());
        let rows = count(report.rows, "row");
        let parts =
            if written.files > 1 { format!(" in {}", count(written.files, "file")) } else { String::new() };
        tell(&format!("Read {records} from {files} ({bytes}) and wrote {rows}{parts}, in {seconds:.2} s."));
        reading.notes.iter().for_each(|note| tell(&format!("  {note}")));
        for rule in &report.rules {
            let seconds =
                rule.seconds.map(|seconds| format!(", {}", count(seconds.unsigned_abs(), "second")));
            let rows = count(rule.rows.unsigned_abs(), "row");
            tell(&format!(
                "  Rule {} removed {rows}{}: {}",
                rule.name,
                seconds.unwrap_or_default(),
                rule.description
            ));
        }
    }
    reading.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
    if written.guarded > 0 {
        let cells = count(written.guarded, "cell");
        tell(&format!(
            "warning: Put ' before {cells} that a spreadsheet would run as a formula; --exact does not."
        ));
    }
    if reading.rejected > 0 {
        let all = match &writing.rejects {
            Some(path) => format!("see {}", path.display()),
            None => "--rejects PATH writes them all".into(),
        };
        tell(&format!("warning: Rejected {}; {all}.", count(reading.rejected, "unreadable record")));
        for reject in reading.rejects.iter().take(REJECTS_SHOWN) {
            let text: String = reject.text.chars().take(REJECT_LETTERS).collect();
            tell(&format!("  {}:{}: {}\n    {}", reject.file, reject.line, reject.reason, printable(&text)));
        }
    }
}

pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}
