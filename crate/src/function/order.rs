//! Spark's order of values: NULL first, NaN last, the two zeros equal, text by its bytes.

use std::cmp::Ordering;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

use super::rows::values;

/// A fixed-width value, compared without branches.
pub trait Ordered: ArrowNativeType {
    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn precedes(self, other: Self) -> bool {
        self < other
    }
}

impl Ordered for i32 {}

impl Ordered for i64 {}

impl Ordered for f64 {
    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        (self == other) | (self.is_nan() & other.is_nan())
    }

    #[inline(always)]
    fn precedes(self, other: Self) -> bool {
        (self < other) | (!self.is_nan() & other.is_nan())
    }
}

/// Compares a row of one column with a row of another.
pub type Comparator<'a> = Box<dyn Fn(usize, usize) -> Ordering + 'a>;

/// The columns are plain and of one type, which may be any.
pub fn comparator<'a>(left: &'a ArrayRef, right: &'a ArrayRef) -> Comparator<'a> {
    let compare: Comparator = match left.data_type() {
        DataType::Null => Box::new(|_, _| Ordering::Equal),
        DataType::Boolean => {
            let (left, right) = (left.as_boolean(), right.as_boolean());
            Box::new(|i, j| left.value(i).cmp(&right.value(j)))
        }
        DataType::Utf8View => {
            let (left, right) = (left.as_string_view(), right.as_string_view());
            Box::new(|i, j| left.value(i).cmp(right.value(j)))
        }
        DataType::List(_) => {
            let (left, right) = (left.as_list::<i32>(), right.as_list::<i32>());
            let elements = comparator(left.values(), right.values());
            Box::new(move |i, j| {
                let (left, right) = (span(left, i), span(right, j));
                let lengths = left.len().cmp(&right.len());
                left.zip(right).map(|(i, j)| elements(i, j)).find(|order| order.is_ne()).unwrap_or(lengths)
            })
        }
        DataType::Float64 => fixed::<f64>(left, right),
        DataType::Date32 => fixed::<i32>(left, right),
        _ => fixed::<i64>(left, right),
    };
    if left.null_count() + right.null_count() == 0 {
        return compare;
    }
    Box::new(move |i, j| match (left.is_valid(i), right.is_valid(j)) {
        (true, true) => compare(i, j),
        (left, right) => left.cmp(&right),
    })
}

fn fixed<'a, T: Ordered>(left: &'a ArrayRef, right: &'a ArrayRef) -> Comparator<'a> {
    let (left, right) = (values::<T>(left), values::<T>(right));
    Box::new(|i, j| right[j].precedes(left[i]).cmp(&left[i].precedes(right[j])))
}

/// Where a row's elements are among a list's values.
#[inline]
pub fn span(lists: &arrow_array::ListArray, row: usize) -> std::ops::Range<usize> {
    lists.offsets()[row] as usize..lists.offsets()[row + 1] as usize
}
