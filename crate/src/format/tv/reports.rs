//! The rows of one chunk in compact form, and the columns made from them.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, Date32Array, Int64Array, StringViewArray, TimestampMicrosecondArray};
use arrow_buffer::{Buffer, NullBuffer};

use super::stations::Stations;
use crate::batch::{MICROS_PER_SECOND, Type, view};
use crate::format::Rows;

const DAY: i64 = 86_400;

/// One `WIC` element. Its texts lie in the chunk, or from [`KEPT`] on in what [`Reports::keep`] copied.
pub struct Report {
    pub viewer: Range<u32>,
    /// Empty if there is none.
    pub card: Range<u32>,
    pub date: i32,
}

const KEPT: u32 = 1 << 31;

#[derive(Default)]
pub struct Reports {
    /// Each with the end of its last row.
    reports: Vec<(Report, u32)>,
    kept: String,
    /// For each row.
    owners: Vec<u32>,
    stations: Vec<u32>,
    times: Vec<(u32, u32)>,
}

impl Reports {
    /// Adds a row to the report that [`Self::add`] will be given next.
    #[inline(always)]
    pub fn add_row(&mut self, station: u32, start: u32, end: u32) {
        self.owners.push(self.reports.len() as u32);
        self.stations.push(station);
        self.times.push((start, end));
    }

    #[inline(always)]
    pub fn add(&mut self, report: Report) {
        self.reports.push((report, self.times.last().map_or(0, |(_, end)| *end)));
    }

    pub fn keep(&mut self, text: &str) -> Range<u32> {
        self.kept.push_str(text);
        let end = KEPT + self.kept.len() as u32;
        end - text.len() as u32..end
    }

    /// The numbers of reports and of rows.
    #[inline(always)]
    pub fn counts(&self) -> (usize, usize) {
        (self.reports.len(), self.owners.len())
    }

    pub fn truncate(&mut self, (reports, rows): (usize, usize)) {
        self.reports.truncate(reports);
        self.owners.truncate(rows);
        self.stations.truncate(rows);
        self.times.truncate(rows);
    }

    /// Makes the wanted columns, and is then empty.
    pub fn drain_into(&mut self, rows: &mut Rows, stations: &Stations) {
        let chunk = rows.chunk.buffer();
        let mut column = |name, ty, build: &dyn Fn() -> ArrayRef| {
            if let Some(slot) = rows.typed(name, ty) {
                rows.set(slot, build());
            }
        };
        column("box", Type::String, &|| self.texts(chunk, |report| &report.viewer));
        column("card", Type::String, &|| self.texts(chunk, |report| &report.card));
        column("date", Type::Date, &|| {
            Arc::new(Date32Array::from_iter_values(self.owners().map(|(report, _)| report.date)))
        });
        column("channel", Type::String, &|| stations.names(0, &self.stations));
        column("programme", Type::String, &|| stations.names(1, &self.stations));
        column("seconds", Type::Bigint, &|| {
            Arc::new(Int64Array::from_iter_values(self.times.iter().map(seconds)))
        });
        column("end_time", Type::Timestamp, &|| self.clock(0));
        column("start_time", Type::Timestamp, &|| self.clock(1));
        for (which, name) in ["n", "t", "pi"].into_iter().enumerate() {
            column(name, Type::Bigint, &|| stations.numbers(which, &self.stations));
        }
        self.truncate((0, 0));
        self.kept.clear();
    }

    fn owners(&self) -> impl Iterator<Item = &(Report, u32)> {
        self.owners.iter().map(|&owner| &self.reports[owner as usize])
    }

    /// Each row's end, less this many times its length.
    fn clock(&self, lengths: i64) -> ArrayRef {
        let moment = |((report, last_end), times): (&(Report, u32), &(u32, u32))| {
            let is_day_before = i64::from(times.1) - i64::from(*last_end) > DAY / 2;
            let end = (i64::from(report.date) - i64::from(is_day_before)) * DAY + i64::from(times.1);
            (end - lengths * seconds(times)) * MICROS_PER_SECOND
        };
        Arc::new(TimestampMicrosecondArray::from_iter_values(self.owners().zip(&self.times).map(moment)))
    }

    fn texts(&self, chunk: &Buffer, field: impl Fn(&Report) -> &Range<u32>) -> ArrayRef {
        let sources = [chunk.clone(), Buffer::from(self.kept.as_bytes())];
        let view_of = |(report, _): &(Report, u32)| {
            let Range { start, end } = *field(report);
            view(
                &sources[(start / KEPT) as usize],
                start / KEPT,
                (start % KEPT) as usize..(end % KEPT) as usize,
            )
        };
        let views: Vec<u128> = self.owners().map(view_of).collect();
        let nulls = views.contains(&0).then(|| views.iter().map(|&view| view != 0).collect::<NullBuffer>());
        // SAFETY: each view is of a whole attribute value, in the chunk's text or in a `String`.
        Arc::new(unsafe { StringViewArray::new_unchecked(views.into(), sources.into(), nulls) })
    }
}

#[inline(always)]
fn seconds(&(start, end): &(u32, u32)) -> i64 {
    i64::from(end) - i64::from(start) + if end < start { DAY } else { 0 }
}
