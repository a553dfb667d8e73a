//! The loops that kernels share. They deal with constants, NULLs and faults, so that a kernel is a formula.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{Array, ArrayRef, BooleanArray, ListArray, PrimitiveArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::{DataType, Field};

use super::call::{Operand, Rows};
use super::print;
use crate::batch::{self, Type};
use crate::error::{Error, Result};

/// Why a row has no value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Miss {
    Null,
    /// An error, with a reason that completes "Cannot compute f(x): ". The `try_` functions give NULL.
    Fault(&'static str),
    /// A result too large to hold, which is an error for the `try_` functions too.
    TooLarge,
}

pub type Cell<T> = Result<T, Miss>;

pub const OVERFLOW: &str = "the result is out of range";

/// The most elements that the arrays made from one batch may hold.
pub const MAX_ELEMENTS: usize = 50_000_000;

/// An operand's fixed-width values by row. The value under a NULL may be anything.
#[derive(Clone, Copy)]
pub struct Cells<'a, T> {
    values: &'a [T],
    /// Zero for a constant.
    mask: usize,
}

/// Rows per step of a vectorised loop. A constant is repeated this often, so one loop serves both kinds.
const BLOCK: usize = 1024;

impl<'a, T: ArrowNativeType> Cells<'a, T> {
    pub fn of(operand: &'a Operand) -> Self {
        Self { values: values(&operand.array), mask: if operand.constant { 0 } else { usize::MAX } }
    }

    #[inline(always)]
    pub fn at(&self, row: usize) -> T {
        self.values[row & self.mask]
    }

    fn repeated(&self, rows: usize) -> Vec<T> {
        if self.mask == 0 { vec![self.values[0]; rows.min(BLOCK)] } else { Vec::new() }
    }

    fn block<'b>(&'b self, repeated: &'b [T], start: usize, rows: usize) -> &'b [T] {
        let length = BLOCK.min(rows - start);
        if self.mask == 0 { &repeated[..length] } else { &self.values[start..][..length] }
    }
}

pub fn values<T: ArrowNativeType>(array: &ArrayRef) -> &[T] {
    let buffer = match array.data_type() {
        DataType::Int64 => array.as_primitive::<Int64Type>().values().inner(),
        DataType::Float64 => array.as_primitive::<Float64Type>().values().inner(),
        DataType::Date32 => array.as_primitive::<Date32Type>().values().inner(),
        _ => array.as_primitive::<TimestampMicrosecondType>().values().inner(),
    };
    buffer.typed_data()
}

/// `op` of each pair, and whether it always had an answer. The loop has no exit, so that it vectorises.
#[inline]
pub fn zip<A: ArrowNativeType, B: ArrowNativeType, O: Default>(
    (left, right): (Cells<A>, Cells<B>),
    rows: usize,
    op: impl Fn(A, B) -> Option<O>,
) -> (Vec<O>, bool) {
    let repeated = (left.repeated(rows), right.repeated(rows));
    let (mut results, mut complete) = (Vec::with_capacity(rows), true);
    for start in (0..rows).step_by(BLOCK) {
        let pairs = left.block(&repeated.0, start, rows).iter().zip(right.block(&repeated.1, start, rows));
        let mut answered = true;
        results.extend(pairs.map(|(&left, &right)| {
            let result = op(left, right);
            answered &= result.is_some();
            result.unwrap_or_default()
        }));
        complete &= answered;
    }
    (results, complete)
}

/// A fixed-width result.
pub trait Native: Copy + Default {
    fn array(values: Vec<Self>, nulls: Option<NullBuffer>, ty: &Type) -> ArrayRef;
}

impl Native for i64 {
    fn array(values: Vec<Self>, nulls: Option<NullBuffer>, ty: &Type) -> ArrayRef {
        match ty {
            Type::Timestamp => {
                Arc::new(PrimitiveArray::<TimestampMicrosecondType>::new(values.into(), nulls))
            }
            _ => Arc::new(PrimitiveArray::<Int64Type>::new(values.into(), nulls)),
        }
    }
}

impl Native for i32 {
    fn array(values: Vec<Self>, nulls: Option<NullBuffer>, _: &Type) -> ArrayRef {
        Arc::new(PrimitiveArray::<Date32Type>::new(values.into(), nulls))
    }
}

impl Native for f64 {
    fn array(values: Vec<Self>, nulls: Option<NullBuffer>, _: &Type) -> ArrayRef {
        Arc::new(PrimitiveArray::<Float64Type>::new(values.into(), nulls))
    }
}

impl Native for bool {
    fn array(values: Vec<Self>, nulls: Option<NullBuffer>, _: &Type) -> ArrayRef {
        Arc::new(BooleanArray::new(bits(values), nulls))
    }
}

pub fn bits(mut flags: Vec<bool>) -> BooleanBuffer {
    let length = flags.len();
    flags.resize(length.next_multiple_of(8), false);
    // The product gathers the low bit of each of eight bytes into the top byte.
    let gather =
        |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let bytes: Vec<u8> = bytemuck::cast_slice(&flags).as_chunks().0.iter().map(gather).collect();
    BooleanBuffer::new(bytes.into(), 0, length)
}

/// `offsets` starts with 0 and then holds the end of each row's elements.
pub fn list(offsets: Vec<i32>, elements: ArrayRef, nulls: Option<NullBuffer>) -> ArrayRef {
    let field = Arc::new(Field::new_list_field(elements.data_type().clone(), true));
    Arc::new(ListArray::new(field, OffsetBuffer::new(offsets.into()), elements, nulls))
}

impl Operand {
    pub(super) fn nulls(&self, rows: usize) -> Option<NullBuffer> {
        let nulls = self.array.logical_nulls().filter(|nulls| nulls.null_count() > 0)?;
        Some(if self.constant { NullBuffer::new_null(rows) } else { nulls })
    }
}

impl<'a> Rows<'a> {
    pub fn cells<T: ArrowNativeType>(&self, index: usize) -> Cells<'a, T> {
        Cells::of(&self.operands[index])
    }

    /// A whole-number argument that may be left out.
    pub fn bigint_or(&self, index: usize, default: &'a i64) -> Cells<'a, i64> {
        self.operands.get(index).map_or(Cells { values: std::slice::from_ref(default), mask: 0 }, Cells::of)
    }

    /// The rows in which any operand is NULL.
    pub fn nulls(&self) -> Option<NullBuffer> {
        let union = |all: Option<NullBuffer>, operand: &Operand| {
            NullBuffer::union(all.as_ref(), operand.nulls(self.count).as_ref())
        };
        self.operands.iter().fold(None, union)
    }

    /// Calls `step` for each row but those in `skipped`, and returns the result's NULLs.
    pub fn visit(
        &self,
        skipped: Option<NullBuffer>,
        step: &mut dyn FnMut(usize) -> Cell<()>,
    ) -> Result<Option<NullBuffer>> {
        let lenient = self.call.name.starts_with("try_");
        let mut nulls = NullBufferBuilder::new(self.count);
        for row in 0..self.count {
            let skip = skipped.as_ref().is_some_and(|skipped| skipped.is_null(row));
            match if skip { Err(Miss::Null) } else { step(row) } {
                Ok(()) => {}
                Err(Miss::Fault(reason)) if !lenient => return Err(self.fault(row, reason)),
                Err(Miss::TooLarge) => return Err(self.fault(row, "the result is too large")),
                Err(_) => {
                    nulls.append_n_non_nulls(row - nulls.len());
                    nulls.append_null();
                }
            }
        }
        nulls.append_n_non_nulls(self.count - nulls.len());
        Ok(nulls.finish())
    }

    /// A fixed-width result, row by row. It is NULL where any operand is.
    pub fn each<O: Native>(&self, mut cell: impl FnMut(usize) -> Cell<O>) -> Result<ArrayRef> {
        let mut values = vec![O::default(); self.count];
        let nulls = self.visit(self.nulls(), &mut |row| cell(row).map(|value| values[row] = value))?;
        Ok(O::array(values, nulls, &self.call.returns))
    }

    /// `op` of two operands, vectorised; `None` is `miss`. It must not panic on the values under NULLs.
    pub fn binary<A: ArrowNativeType, B: ArrowNativeType, O: Native>(
        &self,
        [left, right]: [usize; 2],
        miss: Miss,
        op: impl Fn(A, B) -> Option<O>,
    ) -> Result<ArrayRef> {
        let (left, right) = (self.cells(left), self.cells(right));
        let (values, complete) = zip((left, right), self.count, &op);
        let mut nulls = self.nulls();
        if !complete {
            nulls = self.visit(nulls, &mut |row| op(left.at(row), right.at(row)).map(drop).ok_or(miss))?;
        }
        Ok(O::array(values, nulls, &self.call.returns))
    }

    pub fn unary<A: ArrowNativeType, O: Native>(
        &self,
        index: usize,
        miss: Miss,
        op: impl Fn(A) -> Option<O>,
    ) -> Result<ArrayRef> {
        self.binary([index; 2], miss, |value, _: A| op(value))
    }

    /// `op` of one operand, where it always has an answer.
    pub fn map<A: ArrowNativeType, O: Native>(&self, index: usize, op: impl Fn(A) -> O) -> Result<ArrayRef> {
        self.unary(index, Miss::Null, |value| Some(op(value)))
    }

    #[cold]
    fn fault(&self, row: usize, reason: &str) -> Error {
        let show =
            |operand: &Operand| print::literal(batch::Cells::of(&operand.array).get(operand.index(row)));
        let (name, values) = (self.call.name, self.operands.iter().map(show).collect::<Vec<_>>());
        let expression = match (&self.call.target, &values[..]) {
            (Some(target), [value]) => format!("CAST({value} AS {target})"),
            (_, [array, index]) if name == "[]" => format!("{array}[{index}]"),
            (_, [left, right]) if name.len() == 1 || name == "div" => format!("{left} {name} {right}"),
            _ => format!("{name}({})", values.join(", ")),
        };
        let lenient = match name {
            "/" => " try_divide gives NULL instead.".into(),
            "cast" | "element_at" | "parse_url" | "to_date" | "to_timestamp" | "url_decode" => {
                format!(" try_{name} gives NULL instead.")
            }
            _ => String::new(),
        };
        Error::value(format!("Cannot compute {expression}: {reason}.{lenient}"))
    }
}
