//! Aggregates that choose one row's value: `min` and `max` of text, `min_by`, `max_by`, `first` and `last`.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::Range;

use arrow_array::ArrayRef;

use super::accumulator::{Accumulator, Rows, own_kind};
use crate::batch::{self, Type, Value};
use crate::error::Result;
use crate::exec::keys::{Key, compare_values};
use crate::exec::stream::Position;
use crate::plan::AggregateKind;

#[derive(Clone, Copy)]
struct Rule {
    /// How a better row's last argument compares; `None` if only the order of rows counts.
    better: Option<Ordering>,
    /// As in Spark, a tie goes to the later row, except for `first`.
    later_wins: bool,
    skips_nulls: bool,
}

impl Rule {
    fn of(kind: AggregateKind) -> Self {
        match kind {
            AggregateKind::Edge { last, ignore_nulls } => {
                Self { better: None, later_wins: last, skips_nulls: ignore_nulls }
            }
            _ => {
                let greatest = kind == AggregateKind::Extreme { greatest: true };
                let better = Some(if greatest { Ordering::Greater } else { Ordering::Less });
                Self { better, later_wins: true, skips_nulls: true }
            }
        }
    }

    fn wins(self, is_later: bool, order: impl FnOnce() -> Ordering) -> bool {
        match self.better.map(|better| (better, order())) {
            Some((better, order)) if order.is_ne() => order == better,
            _ => is_later == self.later_wins,
        }
    }

    fn candidate(self, key: &Key, row: usize) -> Option<u32> {
        (!(self.skips_nulls && key.is_null(row))).then_some(row as u32)
    }

    fn winner(self, key: &Key, earlier: Option<u32>, later: Option<u32>) -> Option<u32> {
        match (earlier, later) {
            (Some(a), Some(b)) if !self.wins(true, || key.compare(b as usize, key, a as usize)) => earlier,
            _ => later.or(earlier),
        }
    }
}

pub(super) fn slide(
    kind: AggregateKind,
    columns: &[ArrayRef],
    frames: &[Range<u32>],
) -> Option<Result<ArrayRef>> {
    matches!(kind, AggregateKind::Extreme { .. } | AggregateKind::Edge { .. }).then(|| {
        let (rule, key) = (Rule::of(kind), Key::new(&columns[columns.len() - 1]));
        let rows = super::sliding::sums(
            frames,
            None,
            |row| rule.candidate(&key, row),
            |a, b| rule.winner(&key, a, b),
        );
        batch::take(&columns[0], &rows.into())
    })
}

pub(super) struct Pick {
    rule: Rule,
    returns: Type,
    best: Vec<Option<Choice>>,
    /// Each group's best row in the batch at hand, so that only that one is copied.
    leaders: Vec<Option<u32>>,
}

#[derive(Clone)]
struct Choice {
    value: Value,
    key: Value,
    position: Position,
}

impl Pick {
    pub fn new(kind: AggregateKind, returns: Type) -> Self {
        Self { rule: Rule::of(kind), returns, best: Vec::new(), leaders: Vec::new() }
    }

    fn offer(&mut self, id: u32, choice: Choice) {
        let best = &mut self.best[id as usize];
        let wins = |best: &Choice| {
            self.rule.wins(choice.position >= best.position, || compare_values(&choice.key, &best.key))
        };
        if best.as_ref().is_none_or(wins) {
            *best = Some(choice);
        }
    }
}

impl Accumulator for Pick {
    fn update(&mut self, Rows { ids, groups, columns, position }: Rows) {
        self.best.resize(groups, None);
        self.leaders.resize(groups, None);
        let last = &columns[columns.len() - 1];
        let key = Key::new(last);
        for (row, &id) in ids.iter().enumerate() {
            let leader = &mut self.leaders[id as usize];
            *leader = self.rule.winner(&key, *leader, self.rule.candidate(&key, row));
        }
        for &id in ids {
            if let Some(row) = self.leaders[id as usize].take() {
                let key = self.rule.better.map_or(Value::Null, |_| Value::at(last, row as usize));
                self.offer(id, Choice { value: Value::at(&columns[0], row as usize), key, position });
            }
        }
    }

    fn merge(&mut self, other: Box<dyn Any>, renumbering: &[u32], groups: usize) {
        self.best.resize(groups, None);
        for (choice, &id) in own_kind::<Self>(other).best.into_iter().zip(renumbering) {
            choice.into_iter().for_each(|choice| self.offer(id, choice));
        }
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<ArrayRef> {
        self.best.resize(groups, None);
        let values: Vec<_> =
            self.best.into_iter().map(|best| best.map_or(Value::Null, |best| best.value)).collect();
        Ok(Value::column(&values, &self.returns))
    }
}
