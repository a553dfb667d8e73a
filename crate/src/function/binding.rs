//! Matching arguments to parameters, by the implicit casts of Spark's ANSI mode.

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, UInt32Array, new_null_array};
use jiff::tz::TimeZone;

use super::call::{Call, Kernel, Operand, Rows, kernel};
use crate::batch::{Interner, Type, Value, concat, take};
use crate::error::{Error, Result};

/// What is known of an argument when a query is bound.
#[derive(Debug, Clone)]
pub struct Argument {
    pub ty: Type,
    pub constant: Option<Value>,
}

#[derive(Debug, Clone)]
pub struct Context {
    pub timezone: TimeZone,
}

/// The type in which two values meet: in a comparison, the branches of a `CASE`, a `UNION`.
pub fn common_type(left: &Type, right: &Type) -> Option<Type> {
    use Type::*;
    Some(match (left, right) {
        _ if left == right => left.clone(),
        (Null, other) | (other, Null) => other.clone(),
        (Array(left), Array(right)) => Array(Box::new(common_type(left, right)?)),
        (Array(_), _) | (_, Array(_)) => return None,
        (Bigint, Double) | (Double, Bigint) => Double,
        (Date, Timestamp) | (Timestamp, Date) => Timestamp,
        (String, other) | (other, String) => other.clone(),
        _ => return None,
    })
}

fn casts_implicitly(from: &Type, to: &Type) -> bool {
    use Type::*;
    match (from, to) {
        (Null, _) => true,
        (Array(from), Array(to)) => casts_implicitly(from, to),
        (Array(_), _) | (_, Array(_)) => false,
        (String, _) | (_, String) => true,
        (Bigint | Double, Bigint | Double) | (Date | Timestamp, Date | Timestamp) => true,
        _ => from == to,
    }
}

/// A function and the arguments that it was given, whose number has been checked.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    pub name: &'static str,
    pub signature: &'static str,
    pub arguments: &'a [Argument],
    pub context: &'a Context,
}

impl Binding<'_> {
    pub fn ty(&self, index: usize) -> &Type {
        &self.arguments[index].ty
    }

    pub fn has(&self, index: usize) -> bool {
        index < self.arguments.len()
    }

    pub fn has_array(&self) -> bool {
        self.arguments.iter().any(|argument| matches!(argument.ty, Type::Array(_)))
    }

    pub fn constant_text(&self, index: usize) -> Option<&str> {
        match &self.arguments.get(index)?.constant {
            Some(Value::String(text)) => Some(text),
            _ => None,
        }
    }

    /// The type in which all the arguments meet.
    pub fn common(&self) -> Result<Type> {
        let meet = |ty, argument: &Argument| common_type(&ty, &argument.ty);
        self.arguments.iter().try_fold(Type::Null, meet).ok_or_else(|| self.mismatch(""))
    }

    pub fn mismatch(&self, advice: &str) -> Error {
        let types: Vec<_> = self.arguments.iter().map(|argument| argument.ty.to_string()).collect();
        Error::query(format!("{} does not work on {}.{advice}", self.signature, types.join(" and ")))
    }

    /// The call. The last parameter repeats for any further arguments.
    pub fn call(
        &self,
        parameters: &[Type],
        returns: Type,
        run: impl Fn(Rows) -> Result<ArrayRef> + Send + Sync + 'static,
    ) -> Result<Call> {
        self.call_kernel(parameters, returns, kernel(run))
    }

    fn call_kernel(&self, parameters: &[Type], returns: Type, kernel: Kernel) -> Result<Call> {
        let repeated = parameters.iter().chain(parameters.last().into_iter().cycle());
        let parameters: Vec<_> = repeated.take(self.arguments.len()).cloned().collect();
        if !self.arguments.iter().zip(&parameters).all(|(argument, ty)| casts_implicitly(&argument.ty, ty)) {
            let types: Vec<_> = parameters.iter().map(Type::to_string).collect();
            return Err(self.mismatch(&format!(" It needs {}.", types.join(" and "))));
        }
        Ok(Call { name: self.name, parameters, returns, target: None, kernel })
    }

    /// A call whose kernel is compiled from the text of one argument, such as a pattern or a unit: now if it
    /// is constant, else for each of its values in a batch.
    pub fn compiled(
        &self,
        setting: usize,
        parameters: &[Type],
        returns: Type,
        compile: impl Fn(&str) -> Result<Kernel> + Send + Sync + 'static,
    ) -> Result<Call> {
        let kernel = match self.constant_text(setting) {
            Some(text) => compile(text)?,
            None => kernel(move |rows| by_setting(rows, setting, &compile)),
        };
        self.call_kernel(parameters, returns, kernel)
    }
}

fn by_setting(rows: Rows, setting: usize, compile: &dyn Fn(&str) -> Result<Kernel>) -> Result<ArrayRef> {
    let settings = rows.operands[setting].column(rows.count)?;
    let mut interner = Interner::default();
    let mut groups: Vec<(&str, Vec<u32>)> = Vec::new();
    for (row, text) in settings.as_string_view().iter().enumerate() {
        let Some(text) = text else { continue };
        let group = interner.intern(text) as usize;
        if group == groups.len() {
            groups.push((text, Vec::new()));
        }
        groups[group].1.push(row as u32);
    }
    // Rows without a setting keep place 0, which is NULL.
    let mut results = vec![new_null_array(&rows.call.returns.arrow(), 1)];
    let mut places = vec![0; rows.count];
    let mut next = 1..;
    for (text, members) in groups {
        members.iter().zip(&mut next).for_each(|(&row, place)| places[row as usize] = place);
        let members = UInt32Array::from(members);
        let select = |operand: &Operand| match operand.constant {
            true => Ok(operand.clone()),
            false => Ok(Operand { array: take(&operand.array, &members)?, constant: false }),
        };
        let operands = rows.operands.iter().map(select).collect::<Result<Vec<_>>>()?;
        results.push(compile(text)?(Rows { call: rows.call, operands: &operands, count: members.len() })?);
    }
    take(&concat(&results, &rows.call.returns)?, &places.into())
}
