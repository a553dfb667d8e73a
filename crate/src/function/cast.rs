//! `CAST` and `TRY_CAST`. Spark's narrower types are checked as such, and then held as BIGINT or DOUBLE.

use std::ops::RangeInclusive;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, new_null_array};

use super::binding::Context;
use super::call::{Call, Kernel, Operand, Rows, kernel};
use super::maths::{round_double, whole};
use super::rows::{Cell, Miss, OVERFLOW, list};
use super::zone::Zone;
use super::{parse, print};
use crate::batch::calendar::{day_of, midnight};
use crate::batch::{Cells, MICROS_PER_SECOND, Type, plain};
use crate::error::{Error, Result, suggestion};

/// What a type's name asks for beyond the type that holds it.
#[derive(Clone)]
enum Narrowing {
    Range(RangeInclusive<i64>),
    Decimal { precision: i32, scale: i32 },
}

const NAMES: [&str; 10] =
    ["BIGINT", "INT", "DOUBLE", "DECIMAL", "BOOLEAN", "DATE", "TIMESTAMP", "STRING", "VARCHAR", "ARRAY"];

fn element_name(target: &str) -> Option<&str> {
    target.strip_prefix("ARRAY<")?.strip_suffix('>')
}

fn resolve(target: &str) -> Option<(Type, Option<Narrowing>)> {
    if let Some(element) = element_name(target) {
        return Some((Type::Array(Box::new(resolve(element)?.0)), None));
    }
    let (name, size) = target.trim_end_matches(')').split_once('(').unwrap_or((target, "10"));
    let bits = |bits: u32| (Type::Bigint, Some(Narrowing::Range(-1 << (bits - 1)..=(1 << (bits - 1)) - 1)));
    Some(match name.trim() {
        "VOID" => (Type::Null, None),
        "BOOLEAN" | "BOOL" => (Type::Boolean, None),
        "TINYINT" | "BYTE" => bits(8),
        "SMALLINT" | "SHORT" => bits(16),
        "INT" | "INTEGER" => bits(32),
        "BIGINT" | "LONG" => (Type::Bigint, None),
        "DOUBLE" | "DOUBLE PRECISION" | "FLOAT" | "REAL" => (Type::Double, None),
        "DECIMAL" | "DEC" | "NUMERIC" => {
            let (precision, scale) = size.split_once(',').unwrap_or((size, "0"));
            let (precision, scale) = (precision.trim().parse().ok()?, scale.trim().parse().ok()?);
            let valid = precision <= 38 && (0..=precision).contains(&scale);
            valid.then_some((Type::Double, Some(Narrowing::Decimal { precision, scale })))?
        }
        "DATE" => (Type::Date, None),
        "TIMESTAMP" | "TIMESTAMP_NTZ" | "TIMESTAMP_LTZ" => (Type::Timestamp, None),
        "STRING" | "VARCHAR" | "CHAR" => (Type::String, None),
        _ => return None,
    })
}

/// The type that holds values of the SQL type with this name, in upper case.
pub fn type_named(name: &str) -> Option<Type> {
    resolve(name).map(|(ty, _)| ty)
}

/// `target` is a SQL type's name in upper case, such as `INT` or `DECIMAL(10,2)`. A lenient cast is `TRY_CAST`.
pub fn cast(from: &Type, target: &str, lenient: bool, context: &Context) -> Result<Call> {
    let unknown = || Error::query(format!("There is no type {target}.{}", suggestion(target, NAMES)));
    let (to, narrowing) = resolve(target).ok_or_else(unknown)?;
    let convert = match (from, element_name(target)) {
        (Type::Array(from), Some(element)) => Some(elements(cast(from, element, lenient, context)?)),
        _ => conversion(from, &to, Zone::new(&context.timezone)),
    };
    let convert = convert.ok_or_else(|| Error::query(format!("{from} cannot be cast to {target}.")))?;
    let kernel = match narrowing {
        None => convert,
        Some(narrowing) => kernel(move |rows| {
            let operands = [Operand { array: convert(rows)?, constant: false }];
            narrow(Rows { operands: &operands, ..rows }, &narrowing)
        }),
    };
    let name = if lenient { "try_cast" } else { "cast" };
    Ok(Call { name, parameters: vec![from.clone()], returns: to, target: Some(target.into()), kernel })
}

fn narrow(rows: Rows, narrowing: &Narrowing) -> Result<ArrayRef> {
    let miss = Miss::Fault(OVERFLOW);
    match *narrowing {
        Narrowing::Range(ref range) => {
            rows.unary(0, miss, |number: i64| range.contains(&number).then_some(number))
        }
        Narrowing::Decimal { precision, scale } => {
            let (numbers, limit) = (rows.cells::<f64>(0), 10f64.powi(precision - scale));
            rows.each(|row| match round_double(numbers.at(row), scale.into()) {
                number if !number.is_finite() => Err(Miss::Null),
                number if number.abs() < limit => Ok(number),
                _ => Err(miss),
            })
        }
    }
}

fn elements(cast: Call) -> Kernel {
    kernel(move |rows| {
        let lists = rows.operands[0].array.as_list::<i32>();
        // A slice of an array still holds the elements of other rows, which must not raise errors.
        let (first, last) = (lists.offsets()[0], lists.offsets()[lists.len()]);
        let array = lists.values().slice(first as usize, (last - first) as usize);
        let converted = cast.apply(&[Operand { array, constant: false }], (last - first) as usize)?;
        let offsets = lists.offsets().iter().map(|offset| offset - first).collect();
        Ok(list(offsets, plain(&converted), lists.nulls().cloned()))
    })
}

/// The kernel that casts the first operand, if such a cast exists.
pub(super) fn conversion(from: &Type, to: &Type, zone: Zone) -> Option<Kernel> {
    use Type::*;
    const MISS: Miss = Miss::Fault(OVERFLOW);
    let flags = |rows: Rows| rows.operands[0].array.as_boolean().values().clone();
    Some(match (from, to) {
        _ if from == to => kernel(|rows| rows.operands[0].column(rows.count)),
        (Null, _) => kernel(|rows| Ok(new_null_array(&rows.call.returns.arrow(), rows.count))),
        (String, Boolean) => kernel(|rows| read(rows, parse::boolean)),
        (String, Bigint) => kernel(|rows| read(rows, parse::bigint)),
        (String, Double) => kernel(|rows| read(rows, parse::double)),
        (String, Date) => kernel(|rows| read(rows, parse::date)),
        (String, Timestamp) => kernel(move |rows| read(rows, |text| parse::timestamp(text, &zone))),
        (_, String) => kernel(|rows| {
            let cells = Cells::of(&rows.operands[0].array);
            rows.written(|row, text| {
                print::value(text, cells.get(row));
                Ok(())
            })
        }),
        (Boolean, Bigint | Double) => kernel(move |rows| match (flags(rows), &rows.call.returns) {
            (flags, Bigint) => rows.each(|row| Ok(i64::from(flags.value(row)))),
            (flags, _) => rows.each(|row| Ok(f64::from(flags.value(row)))),
        }),
        (Bigint, Boolean) => kernel(|rows| rows.map(0, |number: i64| number != 0)),
        (Double, Boolean) => kernel(|rows| rows.map(0, |number: f64| number != 0.0)),
        (Bigint, Double) => kernel(|rows| rows.map(0, |number: i64| number as f64)),
        (Double, Bigint) => kernel(|rows| rows.unary(0, MISS, whole)),
        (Date, Timestamp) => kernel(|rows| rows.map(0, midnight)),
        (Timestamp, Date) => kernel(|rows| rows.map(0, day_of)),
        (Bigint, Timestamp) => kernel(move |rows| {
            rows.unary(0, MISS, |seconds: i64| zone.to_wall(seconds.checked_mul(MICROS_PER_SECOND)?))
        }),
        (Double, Timestamp) => {
            kernel(move |rows| rows.unary(0, MISS, |seconds: f64| zone.to_wall(whole(seconds * 1e6)?)))
        }
        (Timestamp, Bigint) => kernel(move |rows| {
            rows.unary(0, MISS, |wall| Some(zone.to_unix(wall)?.div_euclid(MICROS_PER_SECOND)))
        }),
        (Timestamp, Double) => {
            kernel(move |rows| rows.unary(0, MISS, |wall| Some(zone.to_unix(wall)? as f64 / 1e6)))
        }
        _ => return None,
    })
}

fn read<O: super::rows::Native>(rows: Rows, parse: impl Fn(&str) -> Cell<O>) -> Result<ArrayRef> {
    let texts = rows.texts(0);
    rows.each(|row| parse(texts.at(row)))
}
