//! Arithmetic and bit operators. Overflow and division by zero are errors.

use super::binding::Binding;
use super::call::Call;
use super::maths::whole;
use super::rows::{Miss, OVERFLOW};
use crate::batch::Type::{self, Bigint, Date, Double, Null, Timestamp};
use crate::batch::calendar::checked_date;
use crate::error::Result;

const RANGE: Miss = Miss::Fault(OVERFLOW);
const BY_ZERO: Miss = Miss::Fault("division by zero");

/// Whole numbers stay whole; text alone is read as DOUBLE.
pub fn numeric(binding: Binding) -> Result<Type> {
    match binding.common()? {
        Bigint => Ok(Bigint),
        Double | Null | Type::String => Ok(Double),
        Date | Timestamp => Err(binding.mismatch(" Use datediff, timestampdiff or an INTERVAL.")),
        _ => Err(binding.mismatch("")),
    }
}

/// An operator with one formula for whole numbers and one for doubles.
fn operator(
    binding: Binding,
    miss: Miss,
    bigint: impl Fn(i64, i64) -> Option<i64> + Send + Sync + 'static,
    double: impl Fn(f64, f64) -> Option<f64> + Send + Sync + 'static,
) -> Result<Call> {
    match numeric(binding)? {
        Bigint => binding.call(&[Bigint], Bigint, move |rows| rows.binary([0, 1], miss, &bigint)),
        _ => binding.call(&[Double], Double, move |rows| rows.binary([0, 1], miss, &double)),
    }
}

// These test signs where `checked_add` would use a flag, which does not vectorise.
#[inline(always)]
fn sum(a: i64, b: i64) -> Option<i64> {
    let sum = a.wrapping_add(b);
    ((a ^ sum) & (b ^ sum) >= 0).then_some(sum)
}

#[inline(always)]
fn difference(a: i64, b: i64) -> Option<i64> {
    let difference = a.wrapping_sub(b);
    ((a ^ b) & (a ^ difference) >= 0).then_some(difference)
}

/// In wasm, `checked_mul` is a call that makes a 128-bit product.
#[inline(always)]
fn product(a: i64, b: i64) -> Option<i64> {
    if i32::try_from(a).is_ok() && i32::try_from(b).is_ok() { Some(a * b) } else { a.checked_mul(b) }
}

pub fn add(binding: Binding) -> Result<Call> {
    match (binding.ty(0), binding.ty(1)) {
        (Date, Bigint | Null) => date_add(binding),
        (Bigint | Null, Date) => {
            binding.call(&[Bigint, Date], Date, |rows| rows.binary([1, 0], RANGE, days_after))
        }
        _ => operator(binding, RANGE, sum, |a, b| Some(a + b)),
    }
}

pub fn subtract(binding: Binding) -> Result<Call> {
    match (binding.ty(0), binding.ty(1)) {
        (Date, Bigint | Null) => date_sub(binding),
        _ => operator(binding, RANGE, difference, |a, b| Some(a - b)),
    }
}

fn days_after(date: i32, days: i64) -> Option<i32> {
    checked_date(days.wrapping_add(date.into()))
}

pub fn date_add(binding: Binding) -> Result<Call> {
    binding.call(&[Date, Bigint], Date, |rows| rows.binary([0, 1], RANGE, days_after))
}

pub fn date_sub(binding: Binding) -> Result<Call> {
    let days_before = |date, days: i64| days_after(date, days.wrapping_neg());
    binding.call(&[Date, Bigint], Date, move |rows| rows.binary([0, 1], RANGE, days_before))
}

pub fn multiply(binding: Binding) -> Result<Call> {
    operator(binding, RANGE, product, |a, b| Some(a * b))
}

pub fn divide(binding: Binding) -> Result<Call> {
    binding.call(&[Double], Double, |rows| {
        rows.binary([0, 1], BY_ZERO, |a: f64, b: f64| (b != 0.0).then_some(a / b))
    })
}

pub fn div(binding: Binding) -> Result<Call> {
    const MISS: Miss = Miss::Fault("division by zero, or a result out of range");
    match numeric(binding)? {
        Bigint => binding.call(&[Bigint], Bigint, |rows| rows.binary([0, 1], MISS, i64::checked_div)),
        _ => binding.call(&[Double], Bigint, |rows| rows.binary([0, 1], MISS, |a: f64, b: f64| whole(a / b))),
    }
}

pub fn remainder(binding: Binding) -> Result<Call> {
    operator(binding, BY_ZERO, |a, b| (b != 0).then(|| a.wrapping_rem(b)), |a, b| (b != 0.0).then(|| a % b))
}

pub fn pmod(binding: Binding) -> Result<Call> {
    let bigint = |a: i64, b: i64| {
        let rest = (b != 0).then(|| a.wrapping_rem(b))?;
        Some(if rest < 0 { rest.wrapping_add(b).wrapping_rem(b) } else { rest })
    };
    operator(binding, BY_ZERO, bigint, |a, b| {
        (b != 0.0).then(|| if a % b < 0.0 { (a % b + b) % b } else { a % b })
    })
}

pub fn negative(binding: Binding) -> Result<Call> {
    match numeric(binding)? {
        Bigint => binding.call(&[Bigint], Bigint, |rows| rows.unary(0, RANGE, i64::checked_neg)),
        _ => binding.call(&[Double], Double, |rows| rows.map(0, |number: f64| -number)),
    }
}

/// A bit operator; with one argument, `op` gets it twice.
pub fn bitwise(binding: Binding, op: impl Fn(i64, i64) -> i64 + Send + Sync + 'static) -> Result<Call> {
    if binding.arguments.iter().any(|argument| argument.ty == Double) {
        return Err(binding.mismatch(" It needs whole numbers."));
    }
    binding.call(&[Bigint], Bigint, move |rows| {
        rows.binary([0, rows.operands.len() - 1], Miss::Null, |a, b| Some(op(a, b)))
    })
}
