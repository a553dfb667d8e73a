//! Rounding and the usual functions of real numbers.

use super::arithmetic::numeric;
use super::binding::Binding;
use super::call::Call;
use super::print;
use super::rows::{Miss, OVERFLOW};
use crate::batch::Type::{Bigint, Boolean, Double};
use crate::error::Result;

/// Drops the fraction, if what is left fits.
#[inline]
pub fn whole(number: f64) -> Option<i64> {
    (i64::MIN as f64..=i64::MAX as f64).contains(&number).then_some(number as i64)
}

/// Rounds the number as it is written, halves away from zero: 1.005 becomes 1.01, though in binary it is less.
pub fn round_double(number: f64, places: i64) -> f64 {
    const POWERS: [f64; 13] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
    if let Some(power) = usize::try_from(places).ok().and_then(|places| POWERS.get(places)) {
        let scaled = number * power;
        if scaled.abs() < 1e12 && (scaled - scaled.round()).abs() < 0.499 {
            // Adding zero drops the sign of a negative zero, which decimals do not have.
            return scaled.round() / power + 0.0;
        }
    }
    if !number.is_finite() {
        return number;
    }
    let ((digits, point), places) = (print::digits(number), places.clamp(-400, 400));
    let Ok(kept) = usize::try_from(i64::from(point) + places) else { return 0.0 };
    let Some(&next) = digits.as_bytes().get(kept) else { return number + 0.0 };
    let rounded = digits[..kept].parse().unwrap_or(0) + u64::from(next >= b'5');
    let mut buffer = [0; 32];
    let mut text = std::io::Cursor::new(&mut buffer[..]);
    std::io::Write::write_fmt(&mut text, format_args!("{rounded}e{}", -places)).ok();
    fast_float2::parse_partial(buffer)
        .map_or(number, |(magnitude, _): (f64, _)| magnitude.copysign(number) + 0.0)
}

fn round_bigint(number: i64, places: i64) -> Option<i64> {
    if places >= 0 {
        return Some(number);
    }
    let (number, unit) = (i128::from(number), 10i128.pow(places.unsigned_abs().min(30) as u32));
    ((number + number.signum() * unit / 2) / unit * unit).try_into().ok()
}

pub fn round(binding: Binding) -> Result<Call> {
    let ty = numeric(Binding { arguments: &binding.arguments[..1], ..binding })?;
    binding.call(&[ty.clone(), Bigint], ty, |rows| {
        let places = rows.bigint_or(1, &0);
        if rows.call.returns == Bigint {
            let numbers = rows.cells(0);
            return rows
                .each(|row| round_bigint(numbers.at(row), places.at(row)).ok_or(Miss::Fault(OVERFLOW)));
        }
        let numbers = rows.cells(0);
        rows.each(|row| Ok(round_double(numbers.at(row), places.at(row))))
    })
}

/// `floor` and `ceil`. As in Spark, NaN becomes 0.
pub fn to_whole(binding: Binding, op: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Result<Call> {
    match numeric(binding)? {
        Bigint => binding.call(&[Bigint], Bigint, |rows| rows.operands[0].column(rows.count)),
        _ => {
            binding.call(&[Double], Bigint, move |rows| {
                rows.unary(0, Miss::Fault(OVERFLOW), |number: f64| {
                    if number.is_nan() { Some(0) } else { whole(op(number)) }
                })
            })
        }
    }
}

pub fn abs(binding: Binding) -> Result<Call> {
    match numeric(binding)? {
        Bigint => {
            binding.call(&[Bigint], Bigint, |rows| rows.unary(0, Miss::Fault(OVERFLOW), i64::checked_abs))
        }
        _ => binding.call(&[Double], Double, |rows| rows.map(0, f64::abs)),
    }
}

pub fn isnan(binding: Binding) -> Result<Call> {
    binding.call(&[Double], Boolean, |rows| {
        let (numbers, nulls) = (rows.cells::<f64>(0), rows.nulls());
        let is_nan = |row| numbers.at(row).is_nan() && nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        Ok(super::rows::Native::array((0..rows.count).map(is_nan).collect(), None, &Boolean))
    })
}

pub fn real(binding: Binding, op: fn(f64) -> f64) -> Result<Call> {
    binding.call(&[Double], Double, move |rows| rows.map(0, op))
}

pub fn pow(binding: Binding) -> Result<Call> {
    binding.call(&[Double], Double, |rows| rows.binary([0, 1], Miss::Null, |a: f64, b| Some(a.powf(b))))
}

/// NULL for zero and below. A first argument of two is the base.
pub fn logarithm(binding: Binding, op: fn(f64) -> f64) -> Result<Call> {
    let log = move |number: f64| (number > 0.0 || number.is_nan()).then(|| op(number));
    binding.call(&[Double], Double, move |rows| match rows.operands.len() {
        1 => rows.unary(0, Miss::Null, log),
        _ => rows.binary([0, 1], Miss::Null, |base, number| Some(log(number)? / log(base)?)),
    })
}
