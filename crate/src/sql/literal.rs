//! Constants: literals, intervals, and expressions that must be known before a query runs.

use sqlparser::ast;

use super::expression::Clause;
use super::scope::Scope;
use super::{Binder, refuse, unsupported};
use crate::batch::{Type, Value};
use crate::error::{Error, Result};
use crate::function::Operand;
use crate::plan::{Expr, Op};

pub(super) fn text(text: impl Into<String>) -> Expr {
    Expr::literal(Value::String(text.into()), Type::String)
}

impl Binder<'_> {
    /// `sign` belongs to a number, since the least BIGINT has no positive twin.
    pub(super) fn literal(&self, literal: &ast::ValueWithSpan, sign: &str) -> Result<Expr> {
        let span = self.span(literal.span);
        let expr = match &literal.value {
            ast::Value::Null => Expr::literal(Value::Null, Type::Null),
            ast::Value::Boolean(truth) => Expr::literal(Value::Boolean(*truth), Type::Boolean),
            ast::Value::SingleQuotedString(body) => text(body),
            ast::Value::Number(digits, _) => {
                match (format!("{sign}{digits}").parse(), format!("{sign}{digits}").parse()) {
                    (Ok(whole), _) => Expr::literal(Value::Bigint(whole), Type::Bigint),
                    (_, Ok(double)) if digits.contains(['.', 'e', 'E']) => {
                        Expr::literal(Value::Double(double), Type::Double)
                    }
                    _ => {
                        return Err(Error::query(format!(
                            "{digits} does not fit a BIGINT. Put it in quotes, or add .0."
                        ))
                        .at(span));
                    }
                }
            }
            other => return Err(unsupported(format!("The literal {other}")).at(span)),
        };
        Ok(expr.covering(span))
    }

    pub(super) fn typed_literal(&mut self, typed: &ast::TypedString) -> Result<Expr> {
        let body = self.literal(&typed.value, "")?;
        let cast = self.cast(body, &typed.data_type.to_string().to_uppercase(), false)?;
        self.evaluate(&cast, "A literal").map(|_| cast)
    }

    /// An `INTERVAL`'s count, and its unit in upper case.
    pub(super) fn interval(
        &mut self,
        interval: &ast::Interval,
        clause: &mut Clause,
    ) -> Result<(Expr, String)> {
        refuse(&[(interval.last_field.is_some(), "An INTERVAL of several units")])?;
        let mut amount = self.expr(&interval.value, clause)?;
        let unit = match (&interval.leading_field, amount.constant().cloned()) {
            (Some(unit), _) => unit.to_string(),
            (None, Some(Value::String(ref both)))
                if let Some((count, unit)) = both.trim().split_once(' ') =>
            {
                amount = text(count).covering(amount.span);
                unit.trim().to_uppercase()
            }
            _ => return Err(Error::query("An INTERVAL needs a unit, as in INTERVAL 1 DAY.").at(amount.span)),
        };
        refuse(&[(amount.ty == Type::Double, "An INTERVAL with a fraction")])?;
        Ok((self.coerce(amount, &Type::Bigint)?, unit.trim_end_matches('S').into()))
    }

    pub(super) fn shift_time(
        &mut self,
        time: &ast::Expr,
        interval: &ast::Interval,
        back: bool,
        clause: &mut Clause,
    ) -> Result<Expr> {
        let (time, (mut amount, unit)) = (self.expr(time, clause)?, self.interval(interval, clause)?);
        if back {
            amount = self.call("negative", vec![amount])?;
        }
        let stays_date =
            time.ty == Type::Date && matches!(unit.as_str(), "YEAR" | "QUARTER" | "MONTH" | "WEEK" | "DAY");
        let shifted = self.call("timestampadd", vec![text(unit), amount, time])?;
        if stays_date { self.coerce(shifted, &Type::Date) } else { Ok(shifted) }
    }

    /// An expression that can see no column.
    pub(super) fn standalone(&mut self, expr: &ast::Expr, clause: &'static str) -> Result<Expr> {
        self.expr(expr, &mut Clause::new(clause, &Scope::default(), None))
    }

    /// The value of a literal, or of a call on literals.
    pub(super) fn evaluate(&self, expr: &Expr, what: &str) -> Result<Value> {
        match &expr.op {
            Op::Literal(value) => Ok(value.clone()),
            Op::Call(call) => {
                let operand = |argument: &Expr| {
                    Ok(Operand {
                        array: Value::column(&[self.evaluate(argument, what)?], &argument.ty),
                        constant: true,
                    })
                };
                let operands = expr.arguments.iter().map(operand).collect::<Result<Vec<_>>>()?;
                call.apply(&operands, 1).map(|column| Value::at(&column, 0))
            }
            _ => Err(Error::query(format!("{what} must be a constant."))),
        }
        .map_err(|error| error.at(expr.span.clone()))
    }

    pub(super) fn whole(&mut self, expr: &ast::Expr, what: &'static str) -> Result<i64> {
        let expr = self.standalone(expr, what)?;
        match self.evaluate(&expr, what)? {
            Value::Bigint(number) => Ok(number),
            _ => Err(Error::query(format!("{what} must be a whole number.")).at(expr.span)),
        }
    }

    pub(super) fn count(&mut self, expr: &ast::Expr, what: &'static str) -> Result<usize> {
        match self.whole(expr, what)? {
            ..0 => {
                Err(Error::query(format!("{what} cannot be negative.")).at(self.standalone(expr, what)?.span))
            }
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }
}
