//! Aggregates whose state is a few numbers, and two states of which add up to one. That is all that grouping,
//! merging threads and sliding a window's frame need.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use rayon::prelude::*;

use super::accumulator::{Accumulator, Rows, own_kind};
use super::precise::Precise;
use crate::batch::Type;
use crate::error::{Error, Result};
use crate::exec::keys::{from_words, words};
use crate::plan::{Aggregate, AggregateKind};

trait Fold: Copy + Send + 'static {
    const EMPTY: Self;

    /// The state of each row alone; it is not asked about null ones.
    fn rows(columns: &[ArrayRef]) -> impl Fn(usize) -> Self;

    fn add(self, other: Self) -> Self;

    fn finish(states: Vec<Self>, kind: AggregateKind, returns: &Type) -> Result<ArrayRef>;
}

/// Runs `$run::<F>(...)` with the fold that an aggregate needs, if it is one.
macro_rules! with_fold {
    ($aggregate:expr, $run:ident $arguments:tt) => {
        match ($aggregate.kind, &$aggregate.arguments[..]) {
            (AggregateKind::Count, _) => Some($run::<Count<false>> $arguments),
            (AggregateKind::CountIf, _) => Some($run::<Count<true>> $arguments),
            (AggregateKind::Sum | AggregateKind::Avg, [x]) if x.ty == Type::Bigint => Some($run::<WholeSum> $arguments),
            (AggregateKind::Sum | AggregateKind::Avg, _) => Some($run::<DoubleSum> $arguments),
            (AggregateKind::BitOr, _) => Some($run::<Word<ANY_BITS>> $arguments),
            (AggregateKind::Variance { .. }, _) => Some($run::<Moments> $arguments),
            (AggregateKind::Extreme { greatest }, [x]) if !matches!(x.ty, Type::String | Type::Array(_)) => {
                Some(if greatest { $run::<Word<GREATEST>> $arguments } else { $run::<Word<LEAST>> $arguments })
            }
            _ => None,
        }
    };
}

pub(super) fn accumulator(aggregate: &Aggregate, returns: &Type) -> Option<Box<dyn Accumulator>> {
    fn new<F: Fold>(kind: AggregateKind, returns: &Type) -> Box<dyn Accumulator> {
        Box::new(Folded::<F> { states: Vec::new(), kind, returns: returns.clone() })
    }
    with_fold!(aggregate, new(aggregate.kind, returns))
}

/// The aggregate over each of `frames`, if it is a fold.
pub(super) fn slide(
    aggregate: &Aggregate,
    returns: &Type,
    columns: &[ArrayRef],
    frames: &[Range<u32>],
) -> Option<Result<ArrayRef>> {
    fn run<F: Fold>(
        kind: AggregateKind,
        returns: &Type,
        columns: &[ArrayRef],
        frames: &[Range<u32>],
    ) -> Result<ArrayRef> {
        let (state, nulls) = (F::rows(columns), nulls(columns));
        let state =
            |row| if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) { F::EMPTY } else { state(row) };
        F::finish(super::sliding::sums(frames, F::EMPTY, state, F::add), kind, returns)
    }
    with_fold!(aggregate, run(aggregate.kind, returns, columns, frames))
}

fn nulls(columns: &[ArrayRef]) -> Option<NullBuffer> {
    columns
        .iter()
        .fold(None, |nulls, column| NullBuffer::union(nulls.as_ref(), column.logical_nulls().as_ref()))
}

struct Folded<F> {
    states: Vec<F>,
    kind: AggregateKind,
    returns: Type,
}

impl<F: Fold> Accumulator for Folded<F> {
    fn update(&mut self, rows: Rows) {
        self.states.resize(rows.groups, F::EMPTY);
        let (state, states) = (F::rows(rows.columns), &mut self.states[..]);
        let mut add = |(start, end): (usize, usize)| {
            for (&id, row) in rows.ids[start..end].iter().zip(start..) {
                states[id as usize] = states[id as usize].add(state(row));
            }
        };
        match nulls(rows.columns) {
            Some(nulls) => nulls.valid_slices().for_each(add),
            None => add((0, rows.ids.len())),
        }
    }

    fn merge(&mut self, other: Box<dyn Any>, renumbering: &[u32], groups: usize) {
        // Touching fresh memory is most of a large merge, so every thread helps.
        let missing = rayon::iter::repeat_n(F::EMPTY, groups - self.states.len());
        self.states.par_extend(missing.with_min_len(1 << 16));
        for (state, &id) in own_kind::<Self>(other).states.into_iter().zip(renumbering) {
            self.states[id as usize] = self.states[id as usize].add(state);
        }
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<ArrayRef> {
        self.states.resize(groups, F::EMPTY);
        F::finish(self.states, self.kind, &self.returns)
    }
}

fn present<F>(states: &[F], has_value: impl Fn(&F) -> bool) -> Option<NullBuffer> {
    let nulls = NullBuffer::new(BooleanBuffer::collect_bool(states.len(), |at| has_value(&states[at])));
    Some(nulls).filter(|nulls| nulls.null_count() > 0)
}

#[derive(Clone, Copy)]
struct Count<const IF: bool>(i64);

impl<const IF: bool> Fold for Count<IF> {
    const EMPTY: Self = Self(0);

    fn rows(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
        let conditions = IF.then(|| columns[0].as_boolean().values());
        move |row| Self(conditions.filter(|_| IF).is_none_or(|conditions| conditions.value(row)).into())
    }

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    fn finish(states: Vec<Self>, _: AggregateKind, _: &Type) -> Result<ArrayRef> {
        Ok(Arc::new(Int64Array::from(states.into_iter().map(|count| count.0).collect::<Vec<_>>())))
    }
}

/// Wide enough that only the total can overflow, whatever order it is added in.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
struct WholeSum {
    sum: i128,
    count: i64,
}

impl Fold for WholeSum {
    const EMPTY: Self = Self { sum: 0, count: 0 };

    fn rows(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
        let values = words(&columns[0]);
        move |row| Self { sum: values[row].into(), count: 1 }
    }

    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }

    fn finish(states: Vec<Self>, kind: AggregateKind, _: &Type) -> Result<ArrayRef> {
        let nulls = present(&states, |state| state.count > 0);
        if kind == AggregateKind::Avg {
            let means = states.iter().map(|state| state.sum as f64 / state.count as f64);
            return Ok(Arc::new(Float64Array::new(means.collect(), nulls)));
        }
        if let Some(sum) = states.iter().map(|state| state.sum).find(|&sum| i64::try_from(sum).is_err()) {
            return Err(Error::value(format!(
                "The sum {sum} overflows BIGINT. Cast the column to DOUBLE first."
            )));
        }
        Ok(Arc::new(Int64Array::new(states.iter().map(|state| state.sum as i64).collect(), nulls)))
    }
}

#[derive(Clone, Copy)]
struct DoubleSum {
    sum: Precise,
    count: i64,
}

impl Fold for DoubleSum {
    const EMPTY: Self = Self { sum: Precise::ZERO, count: 0 };

    fn rows(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
        let values = columns[0].as_primitive::<Float64Type>().values();
        |row| Self { sum: values[row].into(), count: 1 }
    }

    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count }
    }

    fn finish(states: Vec<Self>, kind: AggregateKind, _: &Type) -> Result<ArrayRef> {
        let divisor = |state: &Self| if kind == AggregateKind::Avg { state.count as f64 } else { 1.0 };
        let values = states.iter().map(|state| state.sum.value() / divisor(state));
        Ok(Arc::new(Float64Array::new(values.collect(), present(&states, |state| state.count > 0))))
    }
}

/// Sums of differences from one of the values, so that large values close together lose no digits.
#[derive(Clone, Copy)]
struct Moments {
    count: f64,
    origin: f64,
    sum: Precise,
    squares: Precise,
}

impl Fold for Moments {
    const EMPTY: Self = Self { count: 0.0, origin: 0.0, sum: Precise::ZERO, squares: Precise::ZERO };

    fn rows(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
        let values = columns[0].as_primitive::<Float64Type>().values();
        |row| Self { count: 1.0, origin: values[row], ..Self::EMPTY }
    }

    fn add(self, other: Self) -> Self {
        if self.count == 0.0 || other.count == 0.0 {
            return if self.count == 0.0 { other } else { self };
        }
        let shift = Precise::from(other.origin) + Precise::from(-self.origin);
        let sum = other.sum + shift * other.count.into();
        let squares = other.squares + shift * (other.sum + sum);
        Self {
            count: self.count + other.count,
            origin: self.origin,
            sum: self.sum + sum,
            squares: self.squares + squares,
        }
    }

    fn finish(states: Vec<Self>, kind: AggregateKind, _: &Type) -> Result<ArrayRef> {
        let lost = if matches!(kind, AggregateKind::Variance { sample: true, .. }) { 1.0 } else { 0.0 };
        let values = states.iter().map(|state| {
            let spread = state.squares * state.count.into() + state.sum * state.sum * (-1.0).into();
            let variance = spread.value().abs() / (state.count * (state.count - lost));
            if matches!(kind, AggregateKind::Variance { root: true, .. }) {
                variance.sqrt()
            } else {
                variance
            }
        });
        Ok(Arc::new(Float64Array::new(values.collect(), present(&states, |state| state.count > lost))))
    }
}

const LEAST: u8 = 0;
const GREATEST: u8 = 1;
const ANY_BITS: u8 = 2;

/// One word, which `KEPT` says how to make of two.
#[derive(Clone, Copy)]
struct Word<const KEPT: u8> {
    word: i64,
    seen: bool,
}

impl<const KEPT: u8> Fold for Word<KEPT> {
    const EMPTY: Self = Self {
        word: match KEPT {
            LEAST => i64::MAX,
            GREATEST => i64::MIN,
            _ => 0,
        },
        seen: false,
    };

    fn rows(columns: &[ArrayRef]) -> impl Fn(usize) -> Self {
        let words = words(&columns[0]);
        move |row| Self { word: words[row], seen: true }
    }

    fn add(self, other: Self) -> Self {
        let word = match KEPT {
            LEAST => self.word.min(other.word),
            GREATEST => self.word.max(other.word),
            _ => self.word | other.word,
        };
        Self { word, seen: self.seen | other.seen }
    }

    fn finish(states: Vec<Self>, _: AggregateKind, returns: &Type) -> Result<ArrayRef> {
        Ok(from_words(
            states.iter().map(|state| state.word).collect(),
            present(&states, |state| state.seen),
            returns,
        ))
    }
}
