//! Arrow's many types become our seven.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, GenericListArray, ListArray, OffsetSizeTrait, PrimitiveArray,
    StringViewArray, new_null_array,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field, TimeUnit};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::batch::{MICROS_PER_DAY, MICROS_PER_SECOND, Type};

/// Nothing for the types that are not read, such as structs and bytes.
pub fn ty(data_type: &DataType) -> Option<Type> {
    Some(match data_type {
        DataType::Boolean => Type::Boolean,
        integer if integer.is_integer() => Type::Bigint,
        DataType::Float32 | DataType::Float64 | DataType::Decimal128(..) => Type::Double,
        DataType::Date32 | DataType::Date64 => Type::Date,
        DataType::Timestamp(..) => Type::Timestamp,
        DataType::Null | DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Type::String,
        DataType::List(element) | DataType::LargeList(element) => {
            Type::Array(Box::new(ty(element.data_type())?))
        }
        DataType::Dictionary(_, values) => ty(values)?,
        _ => return None,
    })
}

/// The column as [`ty`] says, or else what is wrong with it.
pub fn column(array: &ArrayRef, zone: &TimeZone) -> Result<ArrayRef, String> {
    match array.data_type() {
        DataType::Boolean | DataType::Int64 | DataType::Float64 | DataType::Utf8View => Ok(array.clone()),
        DataType::Null => Ok(new_null_array(&DataType::Utf8View, array.len())),
        DataType::Int8 => integers::<Int8Type>(array),
        DataType::Int16 => integers::<Int16Type>(array),
        DataType::Int32 => integers::<Int32Type>(array),
        DataType::UInt8 => integers::<UInt8Type>(array),
        DataType::UInt16 => integers::<UInt16Type>(array),
        DataType::UInt32 => integers::<UInt32Type>(array),
        DataType::UInt64 => integers::<UInt64Type>(array),
        DataType::Float32 => map::<Float32Type, Float64Type>(array, |value| Some(value.into())),
        DataType::Decimal128(_, scale) => map::<Decimal128Type, Float64Type>(array, |value| {
            Some(value as f64 / 10_f64.powi((*scale).into()))
        }),
        DataType::Date32 => {
            map::<Date32Type, Date32Type>(array, |days| day(i64::from(days).checked_mul(MICROS_PER_DAY)?))
        }
        DataType::Date64 => map::<Date64Type, Date32Type>(array, |millis| day(millis.checked_mul(1000)?)),
        DataType::Timestamp(unit, named) => {
            // A time that names a zone is an instant, and is shown on the job's clock like a Unix time.
            let zone = named.is_some().then_some(zone);
            match unit {
                TimeUnit::Second => {
                    times::<TimestampSecondType>(array, zone, |time| time.checked_mul(MICROS_PER_SECOND))
                }
                TimeUnit::Millisecond => {
                    times::<TimestampMillisecondType>(array, zone, |time| time.checked_mul(1000))
                }
                TimeUnit::Microsecond => times::<TimestampMicrosecondType>(array, zone, Some),
                TimeUnit::Nanosecond => {
                    times::<TimestampNanosecondType>(array, zone, |time| Some(time.div_euclid(1000)))
                }
            }
        }
        DataType::Utf8 => Ok(Arc::new(StringViewArray::from(array.as_string::<i32>()))),
        DataType::LargeUtf8 => Ok(Arc::new(StringViewArray::from(array.as_string::<i64>()))),
        DataType::List(_) => list(array.as_list::<i32>(), zone),
        DataType::LargeList(_) => list(array.as_list::<i64>(), zone),
        DataType::Dictionary(..) => {
            // Its values may repeat or be null, so it cannot serve as coded text.
            let dictionary = array.as_any_dictionary();
            let keys = column(&dictionary.keys().slice(0, array.len()), zone)?;
            arrow_select::take::take(&column(dictionary.values(), zone)?, &keys, None)
                .map_err(|error| error.to_string())
        }
        other => Err(format!("is of the type {other}, which is not read")),
    }
}

fn map<From: ArrowPrimitiveType, To: ArrowPrimitiveType>(
    array: &ArrayRef,
    convert: impl Fn(From::Native) -> Option<To::Native>,
) -> Result<ArrayRef, String> {
    let convert = |value| convert(value).ok_or_else(|| format!("holds {value:?}, which is out of range"));
    let converted: PrimitiveArray<To> = array.as_primitive::<From>().try_unary(convert)?;
    Ok(Arc::new(converted))
}

fn integers<T: ArrowPrimitiveType<Native: TryInto<i64>>>(array: &ArrayRef) -> Result<ArrayRef, String> {
    map::<T, Int64Type>(array, |value| value.try_into().ok())
}

/// Within the years that date functions can work with.
fn checked(micros: i64) -> Option<i64> {
    const DAYS: std::ops::Range<i64> = -719_528..2_932_897;
    DAYS.contains(&micros.div_euclid(MICROS_PER_DAY)).then_some(micros)
}

fn day(micros: i64) -> Option<i32> {
    Some(checked(micros)?.div_euclid(MICROS_PER_DAY) as i32)
}

fn times<T: ArrowPrimitiveType<Native = i64>>(
    array: &ArrayRef,
    zone: Option<&TimeZone>,
    to_micros: fn(i64) -> Option<i64>,
) -> Result<ArrayRef, String> {
    map::<T, TimestampMicrosecondType>(array, |time| {
        let micros = checked(to_micros(time)?)?;
        let Some(zone) = zone else { return Some(micros) };
        checked(
            micros
                + i64::from(zone.to_offset(Timestamp::from_microsecond(micros).ok()?).seconds())
                    * MICROS_PER_SECOND,
        )
    })
}

fn list<O: OffsetSizeTrait>(list: &GenericListArray<O>, zone: &TimeZone) -> Result<ArrayRef, String> {
    let elements = column(list.values(), zone)?;
    // The limit on a batch's size keeps offsets within 32 bits.
    let offsets = OffsetBuffer::new(list.offsets().iter().map(|offset| offset.as_usize() as i32).collect());
    let field = Arc::new(Field::new_list_field(elements.data_type().clone(), true));
    Ok(Arc::new(
        ListArray::try_new(field, offsets, elements, list.nulls().cloned())
            .map_err(|error| error.to_string())?,
    ))
}
