//! Runs one query to its end, planning it again when a guess proves wrong or kept rows do not fit.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::catalog::Kept;
use super::{Analyzer, Report, RuleCount, Sink};
use crate::error::{Code, Result};
use crate::exec::{self, Executor, Outcome};
use crate::job::Job;
use crate::plan::{Node, Query};
use crate::recipe::Rule;
use crate::sql::{self, View};

pub struct Task {
    pub view: Arc<View>,
    pub rules: Vec<Rule>,
}

impl Analyzer {
    pub(super) fn run(
        &mut self,
        task: &dyn Fn(&mut Self) -> Result<Task>,
        job: &Arc<Job>,
        sink: &mut dyn Sink,
    ) -> Result<Report> {
        let mut begun = false;
        loop {
            let task = task(self)?;
            match self.attempt(&task, job, sink, &mut begun) {
                Err(error) if error.code == Code::Replan && (!begun || sink.can_restart()) => {}
                Err(error) if error.code == Code::Replan => {
                    return Err(crate::error::Error::input(error.message));
                }
                outcome => return outcome,
            }
        }
    }

    fn attempt(
        &mut self,
        task: &Task,
        job: &Arc<Job>,
        sink: &mut dyn Sink,
        begun: &mut bool,
    ) -> Result<Report> {
        let (query, uses) = self.catalog.plan(&task.view, self.keep_views, job);
        let query = match query {
            // The column may be in a file, or on a line, that has not been looked at.
            Err(error) if sql::lacks_column(&error) => {
                return self.look_for_columns(&uses, job).and(Err(error));
            }
            query => query?,
        };
        let keys = kept_keys(&query);
        self.scanned = query.tables();
        let rows = |key: &String| Some((key.clone(), self.catalog.kept.get(key)?.rows.clone()?));
        let known: HashMap<_, _> = keys.iter().filter_map(rows).collect();
        let is_hopeless =
            self.scanned.iter().map(|table| table.size()).sum::<u64>() > job.settings.memory_limit as u64;
        if is_hopeless && known.len() < keys.len() {
            return self.stop_keeping(keys.iter().filter(|key| !known.contains_key(*key)), &uses);
        }
        let executor = Executor::new(&query, job, known);
        let rows = deliver(&query, &executor, sink, begun);
        let outcome = executor.finish();
        for (key, rows) in outcome.shared.iter().filter(|(key, _)| keys.contains(key)) {
            self.catalog
                .kept
                .entry(key.clone())
                .or_insert_with(|| Kept { rows: Some(rows.clone()), uses: uses.clone() });
        }
        let holds_rows = !keys.is_empty() || self.catalog.kept.values().any(|kept| kept.rows.is_some());
        match rows {
            Err(error) if error.code == Code::Memory && holds_rows && (!*begun || sink.can_restart()) => {
                // Rows that never fitted are not tried again; those that were only in the way may be.
                let all_fitted = keys.iter().all(|key| outcome.shared.contains_key(key));
                self.catalog.kept.retain(|_, kept| kept.rows.is_none());
                self.stop_keeping(
                    keys.iter().filter(|key| all_fitted || !outcome.shared.contains_key(*key)),
                    &uses,
                )
            }
            rows => Ok(report(outcome, &task.rules, rows?)),
        }
    }

    fn stop_keeping<'k>(
        &mut self,
        keys: impl Iterator<Item = &'k String>,
        uses: &[String],
    ) -> Result<Report> {
        self.catalog.kept.extend(keys.map(|key| (key.clone(), Kept { rows: None, uses: uses.to_vec() })));
        Err(crate::error::Error::new(Code::Replan, "The rows are too many to keep."))
    }

    fn look_for_columns(&self, names: &[String], job: &Arc<Job>) -> Result<()> {
        for name in names.iter().filter(|name| self.table(name).is_some()) {
            let query = self.catalog.plan(&View::of(name)?, false, job).0?;
            settle(&query, &Executor::new(&query, job, HashMap::new()))?;
        }
        Ok(())
    }
}

/// Hands the query's rows to the sink, and counts them.
fn deliver(query: &Query, executor: &Executor, sink: &mut dyn Sink, begun: &mut bool) -> Result<u64> {
    let rows = AtomicU64::new(0);
    let outcome = executor.start().and_then(|started| {
        if !sink.can_restart() {
            settle(query, executor)?;
        }
        *begun = true;
        sink.begin(&query.fields)?;
        started.stream(&|batch| {
            rows.fetch_add(batch.rows as u64, Relaxed);
            sink.prepare(batch)
        })
    });
    // A `LIMIT` or a failure may have cut a scan short of the value that changes a column's type.
    if outcome.as_ref().err().is_none_or(|error| error.code == Code::Value) {
        settle(query, executor)?;
    }
    outcome.map(|()| rows.into_inner())
}

fn settle(query: &Query, executor: &Executor) -> Result<()> {
    query.scans().into_iter().try_for_each(|(name, table, indices)| executor.settle(name, &**table, indices))
}

/// The keys of the rows that outlive the query.
fn kept_keys(query: &Query) -> Vec<String> {
    let mut keys = Vec::new();
    query.walk(&mut |plan| {
        if let Node::Shared { key, .. } = &*plan.node
            && !key.starts_with(sql::LOCAL_KEY)
            && !keys.contains(key)
        {
            keys.push(key.clone());
        }
        true
    });
    keys
}

fn report(Outcome { trace, threads, .. }: Outcome, rules: &[Rule], rows: u64) -> Report {
    let count = |rule: &Rule| {
        let (before, after) = (trace.tallies.get(&rule.after)?, trace.tallies.get(&rule.name)?);
        let removed = |total: fn(&exec::Tally) -> i64| total(before) - total(after);
        Some(RuleCount {
            name: rule.name.clone(),
            description: rule.description.clone(),
            rows: removed(exec::Tally::rows),
            seconds: rule.measure.as_ref().map(|_| removed(exec::Tally::measure)),
        })
    };
    let mut report =
        Report { rules: rules.iter().filter_map(count).collect(), rows, threads, ..Report::default() };
    let is_one = trace.readings.len() == 1;
    for (name, reading) in trace.readings {
        let total = &mut report.reading;
        total.files += reading.files;
        total.bytes += reading.bytes;
        total.records += reading.records;
        total.rejected += reading.rejected;
        total.rejects.extend(reading.rejects);
        total.notes.extend(
            reading.notes.into_iter().map(|note| if is_one { note } else { format!("{name}: {note}") }),
        );
        total.warnings.extend(reading.warnings);
    }
    report
}
