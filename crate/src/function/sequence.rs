//! `sequence`: arrays that count from one number, date or time to another.

use arrow_array::ArrayRef;

use super::binding::Binding;
use super::call::{Call, Rows};
use super::rows::{Cell, MAX_ELEMENTS, Miss, Native, list};
use super::unit::Unit;
use crate::batch::Type::{self, Bigint, Date, Null, Timestamp};
use crate::batch::calendar::{day_of, midnight};
use crate::error::Result;

/// An `INTERVAL` step comes as two arguments: the count and the unit.
pub fn sequence(binding: Binding) -> Result<Call> {
    let ty = match Binding::common(&Binding { arguments: &binding.arguments[..2], ..binding })? {
        Bigint | Null if !binding.has(3) => Bigint,
        ty @ (Date | Timestamp) if binding.arguments.len() != 3 => ty,
        _ => return Err(binding.mismatch(" It needs whole numbers, or dates or times and an INTERVAL.")),
    };
    let unit = match ty {
        Bigint => Unit::Micros(1),
        _ => Unit::named(binding.constant_text(3).unwrap_or("DAY"))?,
    };
    let parameters = [ty.clone(), ty.clone(), Bigint, Type::String];
    binding.call(&parameters, Type::Array(Box::new(ty.clone())), move |rows| {
        if ty == Date {
            let (starts, stops) = (rows.cells(0), rows.cells(1));
            return generate(
                rows,
                &ty,
                unit,
                |row| (midnight(starts.at(row)), midnight(stops.at(row))),
                day_of,
            );
        }
        let (starts, stops) = (rows.cells(0), rows.cells(1));
        generate(rows, &ty, unit, |row| (starts.at(row), stops.at(row)), |value| value)
    })
}

fn generate<T: Native>(
    rows: Rows,
    ty: &Type,
    unit: Unit,
    bounds: impl Fn(usize) -> (i64, i64),
    element: impl Fn(i64) -> T,
) -> Result<ArrayRef> {
    let steps = rows.operands.get(2).map(|_| rows.cells::<i64>(2));
    let mut elements = Vec::with_capacity(rows.count);
    let mut append = |row| -> Cell<usize> {
        let (start, stop) = bounds(row);
        let direction = stop.cmp(&start) as i64;
        let step = steps.map_or(direction, |steps| steps.at(row));
        if direction == 0 {
            elements.push(element(start));
        } else if direction != step.signum() {
            return Err(Miss::Fault("the step does not lead from the start to the stop"));
        } else if let Unit::Micros(size) = unit {
            let step = step.saturating_mul(size);
            let last = stop.abs_diff(start) / step.unsigned_abs();
            if last >= MAX_ELEMENTS.saturating_sub(elements.len()) as u64 {
                return Err(Miss::TooLarge);
            }
            elements.extend(
                (0..last as i64 + 1).map(|index| element(start.wrapping_add(index.wrapping_mul(step)))),
            );
        } else {
            let times = (0i64..).map_while(|index| unit.add(index.checked_mul(step)?, start));
            elements.extend(times.take_while(|time| time.cmp(&stop) as i64 != direction).map(&element));
        }
        Ok(elements.len())
    };
    let (offsets, nulls) = rows.offsets(&mut append)?;
    Ok(list(offsets, T::array(elements, None, ty), nulls))
}
