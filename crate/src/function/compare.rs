//! Comparisons, `IN`, `greatest` and `least`.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::DataType;

use super::binding::Binding;
use super::call::{Call, Operand, Rows};
use super::order::{Ordered, comparator};
use super::rows::{Cells, Native, bits, zip};
use super::texts::Texts;
use crate::batch::{Type, Value, concat, take};
use crate::error::Result;

/// Whether `left` is less than `right`, or else equal to it. What it says under a NULL means nothing.
fn test(left: &Operand, right: &Operand, less: bool, rows: usize) -> BooleanBuffer {
    fn fixed<T: Ordered>(left: &Operand, right: &Operand, less: bool, rows: usize) -> BooleanBuffer {
        let cells = (Cells::<T>::of(left), Cells::<T>::of(right));
        let (flags, _) = match less {
            true => zip(cells, rows, |left, right| Some(left.precedes(right))),
            false => zip(cells, rows, |left, right| Some(left.equals(right))),
        };
        bits(flags)
    }
    match left.array.data_type() {
        DataType::Int64 | DataType::Timestamp(..) => fixed::<i64>(left, right, less, rows),
        DataType::Date32 => fixed::<i32>(left, right, less, rows),
        DataType::Float64 => fixed::<f64>(left, right, less, rows),
        DataType::Utf8View if !less => {
            let (left, right) = (Texts::of(left), Texts::of(right));
            // A view starts with the length and four bytes, and holds the whole of a short text.
            BooleanBuffer::collect_bool(rows, |row| match (left.view(row), right.view(row)) {
                (a, b) if (a as u32).min(b as u32) <= 12 => a == b,
                (a, b) => a as u64 == b as u64 && left.at(row) == right.at(row),
            })
        }
        _ => {
            let compare = comparator(&left.array, &right.array);
            let wanted = if less { std::cmp::Ordering::Less } else { std::cmp::Ordering::Equal };
            BooleanBuffer::collect_bool(rows, |row| compare(left.index(row), right.index(row)) == wanted)
        }
    }
}

fn valid(operand: &Operand, rows: usize) -> BooleanBuffer {
    operand.nulls(rows).map_or_else(|| BooleanBuffer::new_set(rows), NullBuffer::into_inner)
}

pub fn comparison(binding: Binding) -> Result<Call> {
    let less = !matches!(binding.name, "=" | "<>");
    let swapped = usize::from(matches!(binding.name, ">" | "<="));
    let negated = matches!(binding.name, "<>" | "<=" | ">=");
    binding.call(&[binding.common()?], Type::Boolean, move |rows| {
        let flags = test(&rows.operands[swapped], &rows.operands[1 - swapped], less, rows.count);
        Ok(Arc::new(BooleanArray::new(if negated { !&flags } else { flags }, rows.nulls())))
    })
}

pub fn null_safe_equal(binding: Binding) -> Result<Call> {
    binding.call(&[binding.common()?], Type::Boolean, |rows| {
        let (left, right) = (&rows.operands[0], &rows.operands[1]);
        let equal = test(left, right, false, rows.count);
        let (left, right) = (valid(left, rows.count), valid(right, rows.count));
        Ok(Arc::new(BooleanArray::new(&(&equal & &(&left & &right)) | &!&(&left | &right), None)))
    })
}

/// Up to this many candidates, a vectorised pass for each beats a search for each row.
const SHORT_LIST: usize = 8;

pub fn is_in(binding: Binding) -> Result<Call> {
    let ty = binding.common()?;
    let constants: Option<Vec<_>> =
        binding.arguments[1..].iter().map(|argument| argument.constant.clone()).collect();
    let Some(mut constants) = constants.filter(|constants| constants.len() > SHORT_LIST) else {
        return binding.call(&[ty], Type::Boolean, |rows| {
            let (mut found, mut certain) =
                (BooleanBuffer::new_unset(rows.count), BooleanBuffer::new_set(rows.count));
            for candidate in &rows.operands[1..] {
                let valid = valid(candidate, rows.count);
                found = &found | &(&test(&rows.operands[0], candidate, false, rows.count) & &valid);
                certain = &certain & &valid;
            }
            Ok(membership(rows, found, &certain))
        });
    };
    let has_null = constants.contains(&Value::Null);
    constants.retain(|constant| *constant != Value::Null);
    let candidates = Value::column(&constants, &ty);
    let mut sorted: Vec<_> = (0..candidates.len()).collect();
    let compare = comparator(&candidates, &candidates);
    sorted.sort_unstable_by(|&i, &j| compare(i, j));
    drop(compare);
    binding.call(&[ty], Type::Boolean, move |rows| {
        let compare = comparator(&candidates, &rows.operands[0].array);
        let search = |row| sorted.binary_search_by(|&candidate| compare(candidate, row)).is_ok();
        let certain = if has_null { BooleanBuffer::new_unset } else { BooleanBuffer::new_set };
        Ok(membership(rows, BooleanBuffer::collect_bool(rows.count, search), &certain(rows.count)))
    })
}

/// A value that is not found is only `certain` to be absent if no candidate is NULL.
fn membership(rows: Rows, found: BooleanBuffer, certain: &BooleanBuffer) -> ArrayRef {
    let known = &valid(&rows.operands[0], rows.count) & &(&found | certain);
    Arc::new(BooleanArray::new(found, Some(NullBuffer::new(known)).filter(|nulls| nulls.null_count() > 0)))
}

/// `greatest` and `least`.
pub fn extreme(binding: Binding) -> Result<Call> {
    let (ty, greatest) = (binding.common()?, binding.name == "greatest");
    binding.call(std::slice::from_ref(&ty), ty.clone(), move |rows| {
        let (ty, count) = (&rows.call.returns, rows.count);
        let better = |best: Operand, next: &Operand| {
            let array = match ty {
                Type::Bigint | Type::Timestamp => fixed_extreme::<i64>(&best, next, greatest, rows),
                Type::Date => fixed_extreme::<i32>(&best, next, greatest, rows),
                Type::Double => fixed_extreme::<f64>(&best, next, greatest, rows),
                _ => {
                    let wins = if greatest {
                        test(&best, next, true, count)
                    } else {
                        test(next, &best, true, count)
                    };
                    let wins = &(&wins | &!&valid(&best, count)) & &valid(next, count);
                    either(&wins, next, &best, ty)?
                }
            };
            Ok(Operand { array, constant: false })
        };
        rows.operands[1..].iter().try_fold(rows.operands[0].clone(), better).map(|best| best.array)
    })
}

fn fixed_extreme<T: Ordered + Native>(
    left: &Operand,
    right: &Operand,
    greatest: bool,
    rows: Rows,
) -> ArrayRef {
    let cells = (Cells::<T>::of(left), Cells::<T>::of(right));
    let (mut values, _) = match greatest {
        true => zip(cells, rows.count, |left, right| Some(if left.precedes(right) { right } else { left })),
        false => zip(cells, rows.count, |left, right| Some(if right.precedes(left) { right } else { left })),
    };
    let nulls = (left.nulls(rows.count), right.nulls(rows.count));
    for (nulls, other) in [(&nulls.0, cells.1), (&nulls.1, cells.0)] {
        if let Some(nulls) = nulls {
            (!nulls.inner()).set_indices().for_each(|row| values[row] = other.at(row));
        }
    }
    let both = nulls.0.zip(nulls.1).map(|(left, right)| NullBuffer::new(left.inner() | right.inner()));
    T::array(values, both, &rows.call.returns)
}

/// `yes` in the rows whose flag is set, and `no` in the others.
fn either(flags: &BooleanBuffer, yes: &Operand, no: &Operand, ty: &Type) -> Result<ArrayRef> {
    let place = |(row, flag)| if flag { yes.index(row) } else { yes.array.len() + no.index(row) } as u32;
    take(&concat([&yes.array, &no.array], ty)?, &flags.iter().enumerate().map(place).collect())
}

pub fn nvl2(binding: Binding) -> Result<Call> {
    let ty = Binding { arguments: &binding.arguments[1..], ..binding }.common()?;
    binding.call(&[binding.ty(0).clone(), ty.clone()], ty, |rows| {
        either(
            &valid(&rows.operands[0], rows.count),
            &rows.operands[1],
            &rows.operands[2],
            &rows.call.returns,
        )
    })
}
