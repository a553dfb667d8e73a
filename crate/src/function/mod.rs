//! Scalar functions, operators and casts, with Spark's names and results.
//!
//! `catalog` lists them. Each has a binder, which checks its arguments' types and returns a [`Call`] whose
//! kernel works on a batch at a time, through the loops in `rows` and `texts`.

mod arithmetic;
mod array;
mod binding;
mod byte_class;
mod call;
mod cast;
mod catalog;
mod compare;
mod date;
mod date_pattern;
mod json;
mod maths;
mod order;
mod parse;
mod pattern;
pub mod print;
mod regexp;
mod rows;
mod sequence;
mod spans;
mod text;
mod texts;
mod unit;
mod url;
mod words;
mod zone;

pub use binding::{Argument, Context, common_type};
pub use call::{Call, Operand};
pub use cast::{cast, type_named};
pub use catalog::{FUNCTIONS, Function, Kind, bind};
pub use pattern::Pattern;
#[cfg(target_arch = "wasm32")]
pub use words::set_dictionary_loader;
