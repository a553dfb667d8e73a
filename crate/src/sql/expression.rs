//! Expressions: names, operators and the forms with a syntax of their own.

use sqlparser::ast::{self, BinaryOperator as Binary, Expr as Ast, UnaryOperator as Unary};

use super::call::Generator;
use super::scope::{Scope, same};
use super::window::Window;
use super::{Binder, Ctes, refuse, too_complex, unsupported};
use crate::batch::{Type, Value};
use crate::error::{Error, Result};
use crate::plan::{Aggregate, Expr, Id, Op, Plan, Var};

const MAX_DEPTH: usize = 256;

/// Where an expression stands.
pub struct Clause<'q> {
    pub name: &'static str,
    pub scope: &'q Scope,
    pub ctes: Ctes<'q>,
    /// The outputs that it may use by name.
    pub aliases: Vec<(String, Expr)>,
    pub aliases_first: bool,
    /// `None` where aggregates and windows are not allowed.
    pub found: Option<Found<'q>>,
    pub depth: usize,
}

/// The parts of a `SELECT` that become operators. In its expressions they stand as columns.
#[derive(Default)]
pub struct Found<'q> {
    pub definitions: &'q [ast::NamedWindowDefinition],
    pub aggregates: Vec<(Var, Aggregate<Expr>)>,
    pub windows: Vec<Window>,
    pub generator: Option<Generator>,
}

impl Found<'_> {
    pub fn ids(&self) -> Vec<Id> {
        let windows = self.windows.iter().map(|window| &window.column);
        let exploded = self.generator.iter().flat_map(Generator::columns);
        self.aggregates.iter().map(|(var, _)| var).chain(windows).chain(exploded).map(|var| var.id).collect()
    }
}

impl<'q> Clause<'q> {
    pub fn new(name: &'static str, scope: &'q Scope, ctes: Ctes<'q>) -> Self {
        Self { name, scope, ctes, aliases: Vec::new(), aliases_first: false, found: None, depth: 0 }
    }
}

impl Binder<'_> {
    pub(super) fn expr(&mut self, expr: &Ast, clause: &mut Clause) -> Result<Expr> {
        self.spend(1)?;
        clause.depth += 1;
        if clause.depth + 3 * self.nesting > MAX_DEPTH {
            return Err(too_complex());
        }
        let bound = self.form(expr, clause)?;
        clause.depth -= 1;
        doubt(&bound, clause.scope).map(|()| bound)
    }

    pub(super) fn exprs<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Ast>,
        clause: &mut Clause,
    ) -> Result<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr, clause)).collect()
    }

    pub(super) fn condition(&mut self, expr: &Ast, clause: &mut Clause) -> Result<Expr> {
        let expr = self.expr(expr, clause)?;
        self.truth(expr)
    }

    pub(super) fn truth(&mut self, expr: Expr) -> Result<Expr> {
        match expr.ty {
            Type::Boolean | Type::Null => self.coerce(expr, &Type::Boolean),
            _ => {
                Err(Error::query(format!("A condition is needed here, and this is {}.", expr.ty))
                    .at(expr.span))
            }
        }
    }

    fn form(&mut self, expr: &Ast, clause: &mut Clause) -> Result<Expr> {
        match expr {
            Ast::Identifier(name) => self.column(std::slice::from_ref(name), clause),
            Ast::CompoundIdentifier(parts) => self.column(parts, clause),
            Ast::CompoundFieldAccess { root, access_chain } => self.access(root, access_chain, clause),
            Ast::Nested(inner) | Ast::UnaryOp { op: Unary::Plus, expr: inner } => self.expr(inner, clause),
            Ast::Value(value) => self.literal(value, ""),
            Ast::TypedString(typed) => self.typed_literal(typed),
            Ast::Function(function) => self.function(function, clause),
            Ast::UnaryOp { op, expr } => self.unary(op, expr, clause),
            Ast::BinaryOp { op: op @ (Binary::And | Binary::Or), .. } => self.chain(expr, op, clause),
            Ast::BinaryOp { left, op, right } => self.binary(left, op, right, clause),
            Ast::Cast { kind, expr, data_type, format } => {
                refuse(&[(format.is_some(), "CAST with FORMAT")])?;
                let (value, lenient) = (
                    self.expr(expr, clause)?,
                    matches!(kind, ast::CastKind::TryCast | ast::CastKind::SafeCast),
                );
                self.cast(value, &data_type.to_string().to_uppercase(), lenient)
            }
            Ast::Case { operand, conditions, else_result, .. } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref(), clause)
            }
            Ast::Subquery(query) => {
                let (plan, value) = self.subquery(query, clause)?;
                Ok(Expr::new(Op::Scalar(self.register(plan, value.clone())), Vec::new(), value.ty))
            }
            Ast::Interval(_) => {
                Err(Error::query("An INTERVAL can only be added to, or taken from, a date or a timestamp."))
            }
            _ => match self.predicate(expr, clause)? {
                Some((condition, false)) => Ok(condition),
                Some((condition, true)) => Ok(not(condition)),
                None => self.special_call(expr, clause),
            },
        }
    }

    /// A test, and whether it is negated.
    fn predicate(&mut self, expr: &Ast, clause: &mut Clause) -> Result<Option<(Expr, bool)>> {
        let negated = matches!(
            expr,
            Ast::IsNotNull(_)
                | Ast::IsNotUnknown(_)
                | Ast::IsNotTrue(_)
                | Ast::IsNotFalse(_)
                | Ast::IsDistinctFrom(..)
        );
        Ok(Some(match expr {
            Ast::IsNull(value) | Ast::IsNotNull(value) | Ast::IsUnknown(value) | Ast::IsNotUnknown(value) => {
                (Expr::boolean(Op::IsNull, self.exprs([&**value], clause)?), negated)
            }
            Ast::IsTrue(value) | Ast::IsNotTrue(value) | Ast::IsFalse(value) | Ast::IsNotFalse(value) => {
                let wanted = Value::Boolean(matches!(expr, Ast::IsTrue(_) | Ast::IsNotTrue(_)));
                let value = self.condition(value, clause)?;
                (self.call("<=>", vec![value, Expr::literal(wanted, Type::Boolean)])?, negated)
            }
            Ast::IsDistinctFrom(a, b) | Ast::IsNotDistinctFrom(a, b) => {
                (self.call_on("<=>", [&**a, b], clause)?, negated)
            }
            Ast::Between { expr, negated, low, high } => {
                let bounds = vec![
                    self.call_on(">=", [&**expr, low], clause)?,
                    self.call_on("<=", [&**expr, high], clause)?,
                ];
                (Expr::boolean(Op::And, bounds), *negated)
            }
            Ast::Like { negated, any, expr: value, pattern, escape_char }
            | Ast::ILike { negated, any, expr: value, pattern, escape_char } => {
                refuse(&[(*any, "LIKE ANY")])?;
                let name = if matches!(expr, Ast::Like { .. }) { "like" } else { "ilike" };
                (
                    self.call_on(
                        name,
                        [&**value, pattern].into_iter().chain(escape_char.as_deref()),
                        clause,
                    )?,
                    *negated,
                )
            }
            Ast::RLike { negated, expr, pattern, .. } => {
                (self.call_on("rlike", [&**expr, pattern], clause)?, *negated)
            }
            Ast::In { expr, target: ast::InTarget::List(list), negated, .. } => {
                (self.call_on("in", [&**expr].into_iter().chain(list), clause)?, *negated)
            }
            Ast::In { expr, target: ast::InTarget::Subquery(query), negated, .. } => {
                let value = self.expr(expr, clause)?;
                let (plan, member) = self.subquery(query, clause)?;
                let ty = self.common_type([&value, &member])?;
                let (value, member) = (self.coerce(value, &ty)?, self.coerce(member, &ty)?);
                (Expr::boolean(Op::In(self.register(plan, member)), vec![value]), *negated)
            }
            _ => return Ok(None),
        }))
    }

    fn column(&mut self, parts: &[ast::Ident], clause: &Clause) -> Result<Expr> {
        let span = self.span(parts[0].span.union(&parts[parts.len() - 1].span));
        let path: Vec<_> = parts.iter().map(|part| part.value.as_str()).collect();
        let aliases: Vec<_> =
            clause.aliases.iter().filter(|(name, _)| path.len() == 1 && same(name, path[0])).collect();
        let column =
            if clause.aliases_first && !aliases.is_empty() { Ok(None) } else { clause.scope.find(&path) };
        let found = column.and_then(|column| match (column, aliases.first()) {
            (Some(column), _) => Ok(Expr::column(&column.var)),
            (None, Some((_, expr))) if aliases.iter().all(|(_, other)| other == expr) => {
                self.copy(expr, clause.depth)
            }
            (None, Some((name, _))) => Err(Error::query(format!("More than one output is named {name}."))),
            (None, None) => Err(clause
                .scope
                .unknown(&path, &clause.aliases.iter().map(|(name, _)| &**name).collect::<Vec<_>>())),
        });
        found.map(|expr| Expr { span: span.clone(), ..expr }).map_err(|error| error.at(span))
    }

    /// A second use of an expression, which counts against the limits as if it were written out.
    pub(super) fn copy(&mut self, expr: &Expr, depth: usize) -> Result<Expr> {
        if depth > MAX_DEPTH {
            return Err(too_complex());
        }
        self.spend(1)?;
        let arguments =
            expr.arguments.iter().map(|argument| self.copy(argument, depth + 1)).collect::<Result<_>>()?;
        Ok(Expr { op: expr.op.clone(), arguments, ty: expr.ty.clone(), span: expr.span.clone() })
    }

    fn access(&mut self, root: &Ast, mut chain: &[ast::AccessExpr], clause: &mut Clause) -> Result<Expr> {
        let mut value = match root {
            Ast::Identifier(first) => {
                let mut parts = vec![first.clone()];
                while let [ast::AccessExpr::Dot(Ast::Identifier(part)), rest @ ..] = chain {
                    parts.push(part.clone());
                    chain = rest;
                }
                self.column(&parts, clause)?
            }
            root => self.expr(root, clause)?,
        };
        for step in chain {
            let ast::AccessExpr::Subscript(ast::Subscript::Index { index }) = step else {
                return Err(unsupported(format!("{root}{step}")));
            };
            let index = self.expr(index, clause)?;
            value = self.call("[]", vec![value, index])?;
        }
        Ok(value)
    }

    fn unary(&mut self, op: &Unary, operand: &Ast, clause: &mut Clause) -> Result<Expr> {
        match (op, operand) {
            (Unary::Minus, Ast::Value(number)) if matches!(number.value, ast::Value::Number(..)) => {
                self.literal(number, "-")
            }
            (Unary::Minus, _) => self.call_on("negative", [operand], clause),
            (Unary::BitwiseNot, _) => self.call_on("~", [operand], clause),
            (Unary::Not | Unary::BangNot, _) => self.condition(operand, clause).map(not),
            _ => Err(unsupported(format!("The operator {op}"))),
        }
    }

    /// `a AND b AND c` as one flat list, however long.
    fn chain(&mut self, mut expr: &Ast, connective: &Binary, clause: &mut Clause) -> Result<Expr> {
        let mut parts = Vec::new();
        while let Ast::BinaryOp { left, op, right } = expr
            && op == connective
        {
            parts.push(&**right);
            expr = left;
        }
        let parts =
            [expr].into_iter().chain(parts.into_iter().rev()).map(|part| self.condition(part, clause));
        Ok(Expr::boolean(
            if *connective == Binary::And { Op::And } else { Op::Or },
            parts.collect::<Result<_>>()?,
        ))
    }

    fn binary(&mut self, left: &Ast, op: &Binary, right: &Ast, clause: &mut Clause) -> Result<Expr> {
        let symbol = op.to_string().to_lowercase();
        let name = match (op, left, right) {
            (Binary::Plus | Binary::Minus, time, Ast::Interval(interval))
            | (Binary::Plus, Ast::Interval(interval), time) => {
                return self.shift_time(time, interval, *op == Binary::Minus, clause);
            }
            (Binary::StringConcat, ..) => "concat",
            (Binary::PGBitwiseShiftLeft, ..) => "shiftleft",
            (Binary::PGBitwiseShiftRight, ..) => "shiftright",
            _ => &symbol,
        };
        self.call_on(name, [left, right], clause)
    }

    fn case(
        &mut self,
        operand: Option<&Ast>,
        branches: &[ast::CaseWhen],
        otherwise: Option<&Ast>,
        clause: &mut Clause,
    ) -> Result<Expr> {
        let mut arguments = Vec::new();
        for branch in branches {
            arguments.push(match operand {
                Some(operand) => self.call_on("=", [operand, &branch.condition], clause)?,
                None => self.expr(&branch.condition, clause)?,
            });
            arguments.push(self.expr(&branch.result, clause)?);
        }
        arguments.extend(self.exprs(otherwise, clause)?);
        self.alike(Op::Case, arguments)
    }

    fn subquery(&mut self, query: &ast::Query, clause: &Clause) -> Result<(Plan, Expr)> {
        // The stack holds the expression around the subquery too.
        self.nesting += clause.depth / 3;
        let bound = self.query(query, clause.ctes).map_err(|mut error| {
            const ADVICE: &str = " A subquery cannot use the outer query's columns: for that, write a join.";
            if super::lacks_column(&error) && !error.message.ends_with(ADVICE) {
                error.message += ADVICE;
            }
            error
        })?;
        self.nesting -= clause.depth / 3;
        match bound.scope.shown().collect::<Vec<_>>()[..] {
            [only] => Ok((bound.plan, Expr::column(&only.var))),
            ref several => Err(Error::query(format!(
                "A subquery here must give one column, and this gives {}.",
                several.len()
            ))),
        }
    }

    fn register(&mut self, plan: Plan, value: Expr) -> usize {
        let (plan, columns) = self.compute(plan, [value]);
        self.subqueries.push(plan.select(columns));
        self.subqueries.len() - 1
    }
}

pub(super) fn not(condition: Expr) -> Expr {
    Expr::boolean(Op::Not, vec![condition])
}

/// Refuses to read a column as dates or numbers by itself, if its table could not tell how they are written.
pub(super) fn doubt(expr: &Expr, scope: &Scope) -> Result<()> {
    let is_typed = |expr: &Expr| matches!(expr.ty, Type::Date | Type::Timestamp | Type::Double);
    for expr in [expr].into_iter().chain(&expr.arguments).filter(|expr| is_typed(expr)) {
        if let (Op::Call { .. }, [Expr { op: Op::Column(id), ty: Type::String, span, .. }]) =
            (&expr.op, &expr.arguments[..])
            && let Some(doubt) =
                scope.0.iter().find(|name| name.var.id == *id).and_then(|name| name.doubt.as_ref())
        {
            return Err(Error::query(doubt).at(span.clone()));
        }
    }
    Ok(())
}
