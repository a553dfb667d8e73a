//! A resolved function, and what applying any of them has in common: constants and coded text.

use std::fmt;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, UInt32Array, new_empty_array};

use crate::batch::{Coded, Interner, Text, Type, coded, plain, take};
use crate::error::Result;

/// An argument's values in one batch. A constant is one plain row that stands for all.
#[derive(Debug, Clone)]
pub struct Operand {
    pub array: ArrayRef,
    pub constant: bool,
}

impl Operand {
    /// The index in `array` of a row's value.
    #[inline]
    pub(super) fn index(&self, row: usize) -> usize {
        if self.constant { 0 } else { row }
    }

    /// One value for each row, even of a constant.
    pub(super) fn column(&self, rows: usize) -> Result<ArrayRef> {
        if self.constant { take(&self.array, &vec![0; rows].into()) } else { Ok(self.array.clone()) }
    }
}

/// What a kernel works on: at least one row, and no coded text.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub call: &'a Call,
    pub operands: &'a [Operand],
    pub count: usize,
}

pub(super) type Kernel = Arc<dyn Fn(Rows) -> Result<ArrayRef> + Send + Sync>;

pub(super) fn kernel(kernel: impl Fn(Rows) -> Result<ArrayRef> + Send + Sync + 'static) -> Kernel {
    Arc::new(kernel)
}

/// A function resolved for its arguments.
#[derive(Clone)]
pub struct Call {
    /// The same for every alias. One that starts with `try_` gives NULL for a value that it cannot work with.
    pub name: &'static str,
    /// The binder casts each argument to its parameter's type.
    pub parameters: Vec<Type>,
    pub returns: Type,
    /// A cast's type as written, which may be narrower than `returns`.
    pub target: Option<String>,
    pub(super) kernel: Kernel,
}

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.parameters == other.parameters && self.target == other.target
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Finding the codes in use costs a pass over the dictionary, which must not dwarf the batch.
const ENTRIES_PER_ROW: usize = 16;

impl Call {
    /// A column of `rows` rows. Over coded text, the work is done once for each distinct value.
    pub fn apply(&self, operands: &[Operand], rows: usize) -> Result<ArrayRef> {
        if rows == 0 {
            return Ok(new_empty_array(&self.returns.arrow()));
        }
        let mut varying = operands.iter().filter(|operand| !operand.constant);
        match (varying.next().map(|operand| Coded::of(&operand.array)), varying.next()) {
            (None, _) => Operand { array: self.run(operands, 1)?, constant: true }.column(rows),
            (Some(Some(text)), None) if text.dictionary.len() / ENTRIES_PER_ROW <= rows => {
                self.once_per_value(operands, text)
            }
            _ => self.run(operands, rows),
        }
    }

    fn run(&self, operands: &[Operand], count: usize) -> Result<ArrayRef> {
        let decode = |operand: &Operand| Operand { array: plain(&operand.array), constant: operand.constant };
        let operands: Vec<_> = operands.iter().map(decode).collect();
        (self.kernel)(Rows { call: self, operands: &operands, count })
    }

    /// Only the values that rows use are computed: one that was filtered out must not raise an error.
    fn once_per_value(&self, operands: &[Operand], text: Coded) -> Result<ArrayRef> {
        let (used, places) = used_codes(text);
        let mut operands = operands.to_vec();
        for operand in operands.iter_mut().filter(|operand| !operand.constant) {
            operand.array = take(text.dictionary, &used)?;
        }
        let results = self.run(&operands, used.len())?;
        if self.returns != Type::String {
            return take(&results, &places);
        }
        let mut interner = Interner::default();
        let codes: UInt32Array = Text::of(&results).iter().map(|text| Some(interner.intern(text?))).collect();
        if interner.is_empty() {
            return take(&results, &places);
        }
        let codes = take(&(Arc::new(codes) as ArrayRef), &places)?;
        Ok(coded(arrow_array::cast::as_primitive_array(&codes).clone(), interner.finish()))
    }
}

/// The codes that occur, NULL included, in the order first seen; and each row's place among them.
fn used_codes(text: Coded) -> (UInt32Array, UInt32Array) {
    let null = text.dictionary.len() as u32;
    let mut place_of = vec![u32::MAX; null as usize + 1];
    let mut used = Vec::new();
    let mut place = |code: u32| {
        let place = &mut place_of[code as usize];
        if *place == u32::MAX {
            *place = used.len() as u32;
            used.push((code != null).then_some(code));
        }
        *place
    };
    let places: Vec<_> = match text.codes.null_count() {
        0 => text.codes.values().iter().map(|&code| place(code)).collect(),
        _ => text.codes.iter().map(|code| place(code.unwrap_or(null))).collect(),
    };
    (used.into(), places.into())
}
