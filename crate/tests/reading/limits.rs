use std::io::{self, Read};
use std::sync::Arc;

use dropreduce::error::Code;
use dropreduce::input::{Disk, Entry, Source};
use dropreduce::job::{Job, Settings};
use dropreduce::table::Files;

use crate::containers::gzip;
use crate::outcome::{job, options, scan, source};
use crate::{CLEAN, failure, read};

#[test]
fn depth_and_width() {
    let packed = |layers| (0..layers).fold(CLEAN.as_bytes().to_vec(), |bytes, _| gzip(&bytes));
    assert_eq!(read(packed(8), "").records, 2);
    assert!(failure(packed(9), "").contains("8 layers"));
    assert!(failure("<a>".repeat(70) + "<r/>", "row=r").contains("64 levels"));
    assert!(failure(format!("{}1{}", "{\"a\":".repeat(70), "}".repeat(70)), "").contains("64 levels"));
    assert!(failure(format!("<GHApp>{}</GHApp>", "<a>".repeat(70)), "").contains("64 levels"));
    assert!(failure("1,".repeat(17_000), "format=csv").contains("16384 columns"));
    let keys: String = (0..17_000).map(|key| format!("\"k{key}\":1,")).collect();
    assert!(failure(format!("{{{keys}\"z\":1}}"), "").contains("16384 columns"));
}

#[test]
fn a_workbook_is_held_within_the_memory_budget() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for row in 0..500 {
        sheet.write(row, 0, 1).unwrap().write(row, 16_000, 1).unwrap();
    }
    let job = Arc::new(Job::new(Settings { memory_limit: 4 << 20, ..Settings::default() }));
    let files = source(&[("wide", &workbook.save_to_buffer().unwrap())]);
    assert_eq!(Files::open(files, options("").unwrap(), &job).err().unwrap().code, Code::Memory);
}

/// A line that never ends.
struct Endless([Entry; 1]);

impl Source for Endless {
    fn entries(&self) -> &[Entry] {
        &self.0
    }

    fn open(&self, _: usize, _: u64) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(io::repeat(b'a')))
    }
}

#[test]
fn an_endless_record_is_refused() {
    let endless = Arc::new(Endless([Entry { name: "endless".into(), size: 1 << 50 }]));
    let error = Files::open(vec![endless], options("format=text encoding=utf-8").unwrap(), &job(1 << 20))
        .err()
        .unwrap();
    assert_eq!(
        error.message,
        "Cannot read endless: the record at line 1 is longer than the limit of 128 MB."
    );
}

#[test]
fn entities_from_a_dtd_are_never_expanded() {
    let outcome =
        read("<!DOCTYPE r [<!ENTITY e \"boom\">]>\n<r><i a=\"1\"/>\n<i a=\"&e;\"/>\n<i>&e;</i></r>", "");
    assert_eq!((outcome.table().as_str(), outcome.rejected_lines()), ("a BIGINT / 1", vec![3, 4]));
}

#[test]
fn a_file_that_changes_or_vanishes_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let (path, job) = (folder.path().join("live.csv"), job(1 << 20));
    std::fs::write(&path, CLEAN).unwrap();
    let files =
        Files::open(vec![Arc::new(Disk::new(&[folder.path().into()]).unwrap())], options("").unwrap(), &job)
            .unwrap();
    for changed in [CLEAN.repeat(2), CLEAN[..13].into(), CLEAN.to_uppercase()] {
        std::fs::write(&path, changed).unwrap();
        std::fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        assert!(scan(&*files, &job, 2).unwrap_err().message.contains("live.csv: it changed"));
    }
    std::fs::remove_file(&path).unwrap();
    assert!(scan(&*files, &job, 2).unwrap_err().message.contains("live.csv"));
}

#[test]
fn a_cancelled_job_stops_a_scan() {
    let job = job(1 << 20);
    let files =
        Files::open(source(&[("data", &gzip(CLEAN.as_bytes()))]), options("").unwrap(), &job).unwrap();
    job.abort();
    assert_eq!(scan(&*files, &job, 2).unwrap_err().code, Code::Aborted);
}
