//! Spelling a workbook out is slow, and a table asks for it to sample, to inspect and for each scan.
//! So the CSV is remembered by the workbook's content, for as long as a layout holds on to it.

use std::sync::{Arc, Mutex, Weak};

use super::workbook::{self, Origin};
use crate::error::Result;
use crate::job::Job;
use crate::lock::lock;

/// The most that all memos hold together.
const BYTES: usize = 64 << 20;

static MEMOS: Mutex<Vec<Weak<Memo>>> = Mutex::new(Vec::new());

pub struct Memo {
    workbook: Vec<u8>,
    wanted: Option<String>,
    csv: String,
    origin: Origin,
}

/// [`workbook::to_csv`], and what to hold so that asking again is quick.
pub fn to_csv(bytes: &[u8], wanted: Option<&str>, job: &Job) -> Result<(String, Origin, Option<Arc<Memo>>)> {
    let is_same = |memo: &Arc<Memo>| memo.workbook == bytes && memo.wanted.as_deref() == wanted;
    let known = lock(&MEMOS).iter().filter_map(Weak::upgrade).find(is_same);
    if let Some(memo) = known {
        job.reserve(memo.csv.len())?;
        return Ok((memo.csv.clone(), memo.origin.clone(), Some(memo)));
    }
    let (csv, origin) = workbook::to_csv(bytes, wanted, job)?;
    let (mut memos, size) = (lock(&MEMOS), bytes.len() + csv.len());
    memos.retain(|memo| memo.strong_count() > 0);
    let held: usize =
        memos.iter().filter_map(Weak::upgrade).map(|memo| memo.workbook.len() + memo.csv.len()).sum();
    // A memo must leave the query room, since nothing gives it up.
    let memo = (held + size <= BYTES && job.reserve(8 * size).is_ok()).then(|| {
        let wanted = wanted.map(Into::into);
        Arc::new(Memo { workbook: bytes.into(), wanted, csv: csv.clone(), origin: origin.clone() })
    });
    memos.extend(memo.as_ref().map(Arc::downgrade));
    Ok((csv, origin, memo))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn workbook(cells: [&str; 2]) -> Vec<u8> {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        for cell in cells {
            workbook.add_worksheet().write(0, 0, cell).unwrap();
        }
        workbook.save_to_buffer().unwrap()
    }

    #[test]
    fn a_memo_serves_only_its_own_workbook_and_sheet_and_goes_with_its_holder() {
        let (first, second, job) = (workbook(["a", "b"]), workbook(["c", "d"]), Job::default());
        let asked = [(&first, None), (&first, Some("Sheet2")), (&second, None), (&first, None)];
        let answers = asked.map(|(bytes, sheet)| to_csv(bytes, sheet, &job).unwrap());
        assert_eq!(answers.each_ref().map(|(csv, ..)| csv.trim()), ["\"a\"", "\"b\"", "\"c\"", "\"a\""]);
        let memos = answers.map(|(.., memo)| memo.unwrap());
        assert!(Arc::ptr_eq(&memos[0], &memos[3]));
        let weak = Arc::downgrade(&memos[0]);
        drop(memos);
        assert!(weak.upgrade().is_none());
    }
}
