//! Functions of arrays. Most only choose elements by index, so they serve every element type alike.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, UInt32Array};

use super::binding::{Binding, common_type};
use super::call::{Call, Operand, Rows};
use super::order::{comparator, span};
use super::rows::{Cell, Miss, list};
use super::texts::append;
use crate::batch::Type::{self, Bigint, Boolean};
use crate::batch::{self, take};
use crate::error::Result;

fn array_of(element: Type) -> Type {
    Type::Array(Box::new(element))
}

/// The element type of the first argument.
fn element(binding: Binding) -> Result<Type> {
    match binding.ty(0) {
        Type::Array(element) => Ok((**element).clone()),
        Type::Null => Ok(Type::Null),
        _ => Err(binding.mismatch(" It needs an array.")),
    }
}

/// An operand's elements, and which of them belong to a row.
fn lists(operand: &Operand) -> (&ArrayRef, impl Fn(usize) -> Range<usize>) {
    let lists = operand.array.as_list::<i32>();
    (lists.values(), move |row| span(lists, operand.index(row)))
}

fn is_valid(elements: &ArrayRef) -> impl Fn(usize) -> bool + use<> {
    let nulls = elements.logical_nulls();
    move |index| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(index))
}

pub fn array(binding: Binding) -> Result<Call> {
    let ty = binding.common()?;
    binding.call(std::slice::from_ref(&ty), array_of(ty.clone()), {
        let ty = ty.clone();
        move |rows| {
            let (width, starts) = (rows.operands.len(), starts(rows.operands.iter().map(|part| &part.array)));
            let row = |row| {
                rows.operands.iter().zip(&starts).map(move |(part, start)| (start + part.index(row)) as u32)
            };
            let all = batch::concat(rows.operands.iter().map(|part| &part.array), &ty)?;
            let elements = take(&all, &(0..rows.count).flat_map(row).collect())?;
            Ok(list((0..=rows.count).map(|row| (row * width) as i32).collect(), elements, None))
        }
    })
}

/// Where each part starts once they are joined.
fn starts<'a>(parts: impl Iterator<Item = &'a ArrayRef>) -> Vec<usize> {
    parts.scan(0, |next, part| Some(std::mem::replace(next, *next + part.len()))).collect()
}

/// An array of the `elements` whose indices `choose` appends for each row.
fn chosen(
    rows: Rows,
    elements: &ArrayRef,
    choose: &mut dyn FnMut(usize, &mut Vec<u32>) -> Cell<()>,
) -> Result<ArrayRef> {
    let mut indices = Vec::new();
    let (offsets, nulls) = rows.offsets(&mut |row| choose(row, &mut indices).map(|()| indices.len()))?;
    Ok(list(offsets, take(elements, &indices.into())?, nulls))
}

/// The element of the first operand whose index `choose` gives for each row.
fn picked(rows: Rows, choose: &mut dyn FnMut(usize, Range<usize>) -> Cell<usize>) -> Result<ArrayRef> {
    let ((elements, span), mut indices) = (lists(&rows.operands[0]), vec![0; rows.count]);
    let nulls =
        rows.visit(rows.nulls(), &mut |row| choose(row, span(row)).map(|index| indices[row] = index as u32))?;
    if elements.is_empty() {
        return Ok(arrow_array::new_null_array(elements.data_type(), rows.count));
    }
    take(elements, &UInt32Array::new(indices.into(), nulls))
}

fn indices(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

pub fn size(binding: Binding) -> Result<Call> {
    binding.call(&[array_of(element(binding)?)], Bigint, |rows| {
        let (_, span) = lists(&rows.operands[0]);
        rows.each(|row| Ok(span(row).len() as i64))
    })
}

/// `a[i]` and `get`, from 0. `outside` is what an index beyond the array gives.
pub fn get(binding: Binding, outside: Miss) -> Result<Call> {
    let ty = element(binding)?;
    binding.call(&[array_of(ty.clone()), Bigint], ty, move |rows| {
        let positions = rows.cells::<i64>(1);
        picked(rows, &mut |row, mut span| {
            positions.at(row).try_into().ok().and_then(|index| span.nth(index)).ok_or(outside)
        })
    })
}

pub fn element_at(binding: Binding) -> Result<Call> {
    let ty = element(binding)?;
    binding.call(&[array_of(ty.clone()), Bigint], ty, |rows| {
        let positions = rows.cells::<i64>(1);
        picked(rows, &mut |row, mut span| {
            let position = positions.at(row);
            let skipped =
                position.unsigned_abs().checked_sub(1).ok_or(Miss::Fault("positions start at 1"))?;
            let skipped = skipped.try_into().unwrap_or(usize::MAX);
            let index = if position > 0 { span.nth(skipped) } else { span.nth_back(skipped) };
            index.ok_or(Miss::Fault("the array has no such element"))
        })
    })
}

/// `array_min` and `array_max`.
pub fn extreme(binding: Binding) -> Result<Call> {
    let (ty, max) = (element(binding)?, binding.name == "array_max");
    binding.call(&[array_of(ty.clone())], ty, move |rows| {
        let (elements, _) = lists(&rows.operands[0]);
        let (compare, is_valid) = (comparator(elements, elements), is_valid(elements));
        let order = |&i: &usize, &j: &usize| if max { compare(j, i) } else { compare(i, j) };
        picked(rows, &mut |_, span| span.filter(|&index| is_valid(index)).min_by(order).ok_or(Miss::Null))
    })
}

/// `array_contains`, `array_position` and `array_remove`.
pub fn search(binding: Binding) -> Result<Call> {
    let ty = common_type(&element(binding)?, binding.ty(1)).ok_or_else(|| binding.mismatch(""))?;
    let returns = match binding.name {
        "array_contains" => Boolean,
        "array_position" => Bigint,
        _ => array_of(ty.clone()),
    };
    binding.call(&[array_of(ty.clone()), ty], returns, |rows| {
        let ((elements, span), wanted) = (lists(&rows.operands[0]), &rows.operands[1]);
        let (compare, is_valid) = (comparator(elements, &wanted.array), is_valid(elements));
        let matches = |row, index| compare(index, wanted.index(row)).is_eq();
        let position = |row| span(row).position(|index| matches(row, index));
        match rows.call.returns {
            Bigint => rows.each(|row| Ok(position(row).map_or(0, |position| position as i64 + 1))),
            Boolean => rows.each(|row| match position(row) {
                None if !span(row).all(&is_valid) => Err(Miss::Null),
                position => Ok(position.is_some()),
            }),
            _ => chosen(rows, elements, &mut |row, kept| {
                kept.extend(indices(span(row)).filter(|&index| !matches(row, index as usize)));
                Ok(())
            }),
        }
    })
}

pub fn sort(binding: Binding) -> Result<Call> {
    let ty = array_of(element(binding)?);
    binding.call(&[ty.clone(), Boolean], ty, |rows| {
        let (elements, span) = lists(&rows.operands[0]);
        let compare = comparator(elements, elements);
        chosen(rows, elements, &mut |row, sorted| {
            let start = sorted.len();
            sorted.extend(indices(span(row)));
            sorted[start..].sort_unstable_by(|&i, &j| compare(i as usize, j as usize));
            if rows
                .operands
                .get(1)
                .is_some_and(|ascending| !ascending.array.as_boolean().value(ascending.index(row)))
            {
                sorted[start..].reverse();
            }
            Ok(())
        })
    })
}

pub fn distinct(binding: Binding) -> Result<Call> {
    let ty = array_of(element(binding)?);
    binding.call(std::slice::from_ref(&ty), ty.clone(), |rows| {
        let ((elements, span), mut firsts) = (lists(&rows.operands[0]), Vec::new());
        let compare = comparator(elements, elements);
        chosen(rows, elements, &mut |row, kept| {
            firsts.extend(indices(span(row)));
            firsts.sort_unstable_by(|&i, &j| compare(i as usize, j as usize).then(i.cmp(&j)));
            firsts.dedup_by(|i, j| compare(*i as usize, *j as usize).is_eq());
            firsts.sort_unstable();
            kept.append(&mut firsts);
            Ok(())
        })
    })
}

pub fn slice(binding: Binding) -> Result<Call> {
    let ty = array_of(element(binding)?);
    binding.call(&[ty.clone(), Bigint], ty, |rows| {
        let ((elements, span), starts, lengths) =
            (lists(&rows.operands[0]), rows.cells::<i64>(1), rows.cells::<i64>(2));
        chosen(rows, elements, &mut |row, kept| {
            let (start, length, span) = (starts.at(row), lengths.at(row), span(row));
            if start == 0 || length < 0 {
                return Err(Miss::Fault("positions start at 1, and a length cannot be negative"));
            }
            let count = |count: i64| usize::try_from(count).unwrap_or(usize::MAX);
            let skipped = if start > 0 { start - 1 } else { span.len() as i64 + start };
            kept.extend(indices(span).skip(count(skipped)).take(count(length)));
            Ok(())
        })
    })
}

pub fn reverse(binding: Binding) -> Result<Call> {
    let ty = binding.ty(0);
    binding.call(std::slice::from_ref(ty), ty.clone(), |rows| {
        let (elements, span) = lists(&rows.operands[0]);
        chosen(rows, elements, &mut |row, kept| {
            kept.extend(indices(span(row)).rev());
            Ok(())
        })
    })
}

pub fn concat(binding: Binding) -> Result<Call> {
    let (ty, element) =
        (
            binding.common()?,
            |ty: &Type| if let Type::Array(element) = ty { (**element).clone() } else { Type::Null },
        );
    binding.call(std::slice::from_ref(&ty), ty.clone(), move |rows| {
        let parts: Vec<_> = rows.operands.iter().map(lists).collect();
        let starts = starts(parts.iter().map(|part| part.0));
        let all = batch::concat(parts.iter().map(|part| part.0), &element(&rows.call.returns))?;
        chosen(rows, &all, &mut |row, kept| {
            for ((_, span), start) in parts.iter().zip(&starts) {
                kept.extend(span(row).map(|index| (start + index) as u32));
            }
            Ok(())
        })
    })
}

pub fn join(binding: Binding) -> Result<Call> {
    binding.call(&[array_of(Type::String), Type::String], Type::String, |rows| {
        let ((elements, span), separators) = (lists(&rows.operands[0]), rows.texts(1));
        let (elements, for_null) = (elements.as_string_view(), rows.operands.get(2).map(|_| rows.texts(2)));
        rows.written(|row, result| {
            let text = |index| {
                if elements.is_valid(index) { Some(elements.value(index)) } else { Some(for_null?.at(row)) }
            };
            let mut separator = "";
            span(row).filter_map(text).try_for_each(|text| {
                result.push_str(std::mem::replace(&mut separator, separators.at(row)));
                append(result, text)
            })
        })
    })
}
