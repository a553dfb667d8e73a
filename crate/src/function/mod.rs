//! Scalar functions, operators and casts, with Spark's names and results.

use std::sync::Arc;

use arrow_array::ArrayRef;
use jiff::tz::TimeZone;

use crate::batch::{Type, Value};
use crate::error::{Error, Result};

/// What is known of an argument when a query is bound.
#[derive(Debug, Clone)]
pub struct Argument {
    pub ty: Type,
    pub constant: Option<Value>,
}

/// An argument's values in one batch. A constant is one plain row that stands for all.
#[derive(Debug, Clone)]
pub struct Operand {
    pub array: ArrayRef,
    pub constant: bool,
}

#[derive(Debug, Clone)]
pub struct Context {
    pub timezone: TimeZone,
}

type Kernel = dyn Fn(&[Operand], usize) -> Result<ArrayRef> + Send + Sync;

/// A function resolved for its arguments.
#[derive(Clone)]
pub struct Call {
    pub name: &'static str,
    /// The binder casts each argument to its parameter's type.
    pub parameters: Vec<Type>,
    pub returns: Type,
    kernel: Arc<Kernel>,
}

impl Call {
    /// A column of `rows` rows. Over coded text, the work is done once for each distinct value.
    pub fn apply(&self, operands: &[Operand], rows: usize) -> Result<ArrayRef> {
        (self.kernel)(operands, rows)
    }
}

/// Resolves a function, by its lower-case name, or an operator, by its symbol.
pub fn bind(name: &str, _arguments: &[Argument], _context: &Context) -> Result<Call> {
    Err(Error::query(format!("There is no function {name}.")))
}

/// `target` is a SQL type's name in upper case, such as `INT` or `DECIMAL(10,2)`. A lenient cast is `TRY_CAST`.
pub fn cast(from: &Type, target: &str, _lenient: bool, _context: &Context) -> Result<Call> {
    Err(Error::query(format!("{from} cannot be cast to {target}.")))
}

/// The type in which two values meet: in a comparison, the branches of a `CASE`, a `UNION`.
pub fn common_type(left: &Type, right: &Type) -> Option<Type> {
    (left == right).then(|| left.clone())
}
