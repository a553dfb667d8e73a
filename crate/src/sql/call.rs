//! Function calls and casts.

use sqlparser::ast::{self, Expr as Ast};

use super::expression::{Clause, not};
use super::literal::text;
use super::scope::Name;
use super::statement::single;
use super::{Binder, refuse, unsupported};
use crate::batch::{Type, Value};
use crate::error::{Error, Result};
use crate::function::{self, Argument, Call};
use crate::plan::{Expr, Op, Var};

/// A call of `explode` or its kin.
pub struct Generator {
    pub array: Expr,
    pub element: Var,
    pub position: Option<Var>,
    pub outer: bool,
}

impl Generator {
    pub fn columns(&self) -> impl Iterator<Item = &Var> {
        self.position.iter().chain([&self.element])
    }

    pub fn names(&self, aliases: &[ast::Ident]) -> Result<Vec<Name>> {
        let mut names = ["pos", "col"][usize::from(self.position.is_none())..].to_vec();
        if aliases.len() == names.len() {
            names = aliases.iter().map(|alias| alias.value.as_str()).collect();
        } else if !aliases.is_empty() {
            return Err(Error::query(format!(
                "This gives {} columns, so it needs as many names.",
                names.len()
            ))
            .at(self.array.span.clone()));
        }
        Ok(names.into_iter().zip(self.columns()).map(|(name, var)| Name::new(name, var.clone())).collect())
    }
}

const GENERATORS: [&str; 4] = ["explode", "explode_outer", "posexplode", "posexplode_outer"];

/// A call's parts, once everything that is not supported has been refused.
pub struct Written<'q> {
    pub name: String,
    pub arguments: Vec<&'q Ast>,
    pub distinct: bool,
    pub filter: Option<&'q Ast>,
    pub ignore_nulls: Option<bool>,
    pub over: Option<&'q ast::WindowType>,
}

impl<'q> Written<'q> {
    fn of(function: &'q ast::Function) -> Result<Self> {
        let name = single(&function.name)?.value.to_lowercase();
        let list = match &function.args {
            ast::FunctionArguments::List(list) => Some(list),
            ast::FunctionArguments::None => None,
            ast::FunctionArguments::Subquery(_) => {
                return Err(unsupported("A subquery without its own brackets"));
            }
        };
        if let Some(clause) = list.and_then(|list| list.clauses.first()) {
            return Err(unsupported(format!("{clause} within a call")));
        }
        refuse(&[
            (!function.within_group.is_empty(), "WITHIN GROUP"),
            (!matches!(function.parameters, ast::FunctionArguments::None), "A second list of arguments"),
        ])?;
        let distinct =
            list.is_some_and(|list| list.duplicate_treatment == Some(ast::DuplicateTreatment::Distinct));
        let arguments = match list.map_or(&[][..], |list| &list.args) {
            [ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard)] if name == "count" && !distinct => {
                Vec::new()
            }
            [] if name == "count" => return Err(Error::query("count needs an argument, as in count(*).")),
            arguments => plain_arguments(arguments)?,
        };
        let ignore_nulls =
            function.null_treatment.map(|treatment| treatment == ast::NullTreatment::IgnoreNulls);
        Ok(Self {
            name,
            arguments,
            distinct,
            filter: function.filter.as_deref(),
            ignore_nulls,
            over: function.over.as_ref(),
        })
    }

    /// Refuses what only an aggregate can have.
    pub fn plain(&self) -> Result<()> {
        let name = &self.name;
        refuse(&[
            (self.distinct, &format!("DISTINCT in {name}")),
            (self.filter.is_some(), &format!("FILTER after {name}")),
            (self.ignore_nulls == Some(true), &format!("IGNORE NULLS after {name}")),
        ])
    }
}

pub(super) fn plain_arguments(arguments: &[ast::FunctionArg]) -> Result<Vec<&Ast>> {
    let plain = arguments.iter().map(|argument| match argument {
        ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expr)) => Ok(expr),
        other => Err(unsupported(format!("{other} as an argument"))),
    });
    plain.collect()
}

impl Binder<'_> {
    pub(super) fn function(&mut self, function: &ast::Function, clause: &mut Clause) -> Result<Expr> {
        let span = self.span(single(&function.name)?.span);
        let bound = Written::of(function).and_then(|written| match written.over {
            Some(over) => self.window_function(&written, over, clause),
            None if super::aggregate::kind(&written.name).is_some() => {
                self.aggregate_function(&written, clause)
            }
            None => self.scalar_function(&written, clause),
        });
        bound.map(|expr| Expr { span: span.clone(), ..expr }).map_err(|error| error.at(span))
    }

    fn scalar_function(&mut self, written: &Written, clause: &mut Clause) -> Result<Expr> {
        written.plain()?;
        let name = written.name.as_str();
        let mut arguments = match (name, &written.arguments[..]) {
            (
                "timestampadd" | "timestampdiff" | "dateadd" | "date_add" | "datediff" | "date_diff",
                [Ast::Identifier(unit), a, b],
            ) => {
                let arguments =
                    [vec![text(unit.value.to_uppercase())], self.exprs([*a, *b], clause)?].concat();
                return self
                    .call(if name.ends_with("add") { "timestampadd" } else { "timestampdiff" }, arguments);
            }
            ("sequence", [start, stop, Ast::Interval(step)]) => {
                let (count, unit) = self.interval(step, clause)?;
                [self.exprs([*start, *stop], clause)?, vec![count, text(unit)]].concat()
            }
            (_, arguments) => self.exprs(arguments.iter().copied(), clause)?,
        };
        match (name, arguments.len()) {
            ("if", 3) => self.alike(Op::Case, arguments),
            ("coalesce", 1..) | ("nvl" | "ifnull", 2) => self.alike(Op::Coalesce, arguments),
            ("nullif", 2) => {
                let value = self.copy(&arguments[0], clause.depth)?;
                let equal = self.call("=", arguments)?;
                self.alike(Op::Case, vec![equal, Expr::literal(Value::Null, Type::Null), value])
            }
            ("isnull", 1) => Ok(Expr::boolean(Op::IsNull, arguments)),
            ("isnotnull", 1) => Ok(not(Expr::boolean(Op::IsNull, arguments))),
            ("string" | "bigint" | "int" | "double" | "boolean" | "date" | "timestamp", 1) => {
                self.cast(arguments.remove(0), &name.to_uppercase(), false)
            }
            ("if" | "coalesce" | "nvl" | "ifnull" | "nullif", count) => Err(wrong_count(name, count)),
            _ if GENERATORS.contains(&name) => {
                Err(Error::query(format!("{name} must stand alone in SELECT, or in a LATERAL VIEW.")))
            }
            _ if super::window::FUNCTIONS.contains(&name) => {
                Err(Error::query(format!("{name} needs OVER (ORDER BY ...).")))
            }
            _ => self.call(name, arguments),
        }
    }

    /// Functions whose arguments are set off by keywords.
    pub(super) fn special_call(&mut self, expr: &Ast, clause: &mut Clause) -> Result<Expr> {
        match expr {
            Ast::Substring { expr, substring_from: Some(from), substring_for, .. } => {
                self.call_on("substr", [&**expr, from].into_iter().chain(substring_for.as_deref()), clause)
            }
            Ast::Position { expr, r#in } => self.call_on("instr", [&**r#in, expr], clause),
            Ast::Trim { trim_where, trim_what, expr, trim_characters } => {
                let name = match trim_where {
                    Some(ast::TrimWhereField::Leading) => "ltrim",
                    Some(ast::TrimWhereField::Trailing) => "rtrim",
                    _ => "trim",
                };
                self.call_on(
                    name,
                    trim_what.as_deref().into_iter().chain([&**expr]).chain(trim_characters.iter().flatten()),
                    clause,
                )
            }
            Ast::Ceil { expr: value, field } | Ast::Floor { expr: value, field } => {
                let mut arguments = self.exprs([&**value], clause)?;
                match field {
                    ast::CeilFloorKind::Scale(scale) => arguments.push(self.literal(scale, "")?),
                    ast::CeilFloorKind::DateTimeField(ast::DateTimeField::NoDateTime) => {}
                    ast::CeilFloorKind::DateTimeField(_) => return Err(unsupported(expr)),
                }
                self.call(if matches!(expr, Ast::Ceil { .. }) { "ceil" } else { "floor" }, arguments)
            }
            Ast::Extract { field, expr, .. } => {
                match field.to_string().to_lowercase().as_str() {
                    "dow" => self.call_on("dayofweek", [&**expr], clause),
                    "doy" => self.call_on("dayofyear", [&**expr], clause),
                    "week" => self.call_on("weekofyear", [&**expr], clause),
                    name @ ("year" | "quarter" | "month" | "day" | "dayofweek" | "hour" | "minute"
                    | "second") => self.call_on(name, [&**expr], clause),
                    _ => Err(unsupported(format!("EXTRACT({field})"))),
                }
            }
            Ast::Exists { .. } => Err(unsupported("EXISTS (use IN, or a LEFT SEMI JOIN)")),
            Ast::Lambda(_) => Err(unsupported("A lambda function")),
            other => Err(unsupported(other)),
        }
    }

    pub(super) fn call_on<'e>(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = &'e Ast>,
        clause: &mut Clause,
    ) -> Result<Expr> {
        let arguments = self.exprs(arguments, clause)?;
        self.call(name, arguments)
    }

    pub(super) fn call(&mut self, name: &str, arguments: Vec<Expr>) -> Result<Expr> {
        let span = arguments.iter().fold(text(""), |all, argument| all.covering(argument.span.clone())).span;
        let is_operator = !name.starts_with(char::is_alphabetic);
        let bind = |binder: &Self, arguments: &[Expr]| {
            let known = arguments
                .iter()
                .map(|expr| Argument { ty: expr.ty.clone(), constant: expr.constant().cloned() });
            function::bind(name, &known.collect::<Vec<_>>(), binder.context)
                .map_err(|error| error.at(span.clone().filter(|_| is_operator)))
        };
        let mut call = bind(self, &arguments)?;
        let needs_casts = arguments.iter().zip(&call.parameters).any(|(argument, ty)| argument.ty != *ty);
        let arguments =
            arguments.into_iter().zip(&call.parameters).map(|(argument, ty)| self.coerce(argument, ty));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        if needs_casts {
            call = bind(self, &arguments)?;
        }
        Ok(self.folded(call, arguments))
    }

    pub(super) fn cast(&mut self, value: Expr, target: &str, lenient: bool) -> Result<Expr> {
        let call = function::cast(&value.ty, target, lenient, self.context)
            .map_err(|error| error.at(value.span.clone()))?;
        Ok(self.folded(call, vec![value]))
    }

    pub(super) fn coerce(&mut self, value: Expr, ty: &Type) -> Result<Expr> {
        match value.constant() {
            _ if value.ty == *ty => Ok(value),
            Some(Value::Null) => Ok(Expr { ty: ty.clone(), ..value }),
            _ => self.cast(value, &ty.to_string(), false),
        }
    }

    /// A call that fails stays as it is: no row may ever reach it.
    fn folded(&self, call: Call, arguments: Vec<Expr>) -> Expr {
        let ty = call.returns.clone();
        let expr = Expr::new(Op::Call(call), arguments, ty);
        let is_constant = expr.arguments.iter().all(|argument| argument.constant().is_some());
        match is_constant.then(|| self.evaluate(&expr, "")) {
            Some(Ok(value)) => Expr { op: Op::Literal(value), arguments: Vec::new(), ..expr },
            _ => expr,
        }
    }

    pub(super) fn common_type<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Type> {
        exprs.into_iter().try_fold(Type::Null, |ty, expr| {
            let message = || format!("{ty} and {} cannot be mixed. CAST one of them.", expr.ty);
            function::common_type(&ty, &expr.ty).ok_or_else(|| Error::query(message()).at(expr.span.clone()))
        })
    }

    /// A `CASE` or `COALESCE`, whose results are cast to one type.
    pub(super) fn alike(&mut self, op: Op, arguments: Vec<Expr>) -> Result<Expr> {
        let (is_case, count) = (matches!(op, Op::Case), arguments.len());
        let is_condition = |at: usize| is_case && at.is_multiple_of(2) && at + 1 < count;
        let ty = self.common_type((0..count).filter(|&at| !is_condition(at)).map(|at| &arguments[at]))?;
        let cast =
            |(at, argument)| if is_condition(at) { self.truth(argument) } else { self.coerce(argument, &ty) };
        Ok(Expr::new(op, arguments.into_iter().enumerate().map(cast).collect::<Result<_>>()?, ty))
    }

    pub(super) fn try_generator(&mut self, expr: &Ast, clause: &mut Clause) -> Result<Option<Generator>> {
        let Ast::Function(function) = expr else { return Ok(None) };
        let name = single(&function.name)?;
        if !GENERATORS.contains(&name.value.to_lowercase().as_str()) || function.over.is_some() {
            return Ok(None);
        }
        let written = Written::of(function)?;
        written.plain()?;
        let arguments = self.exprs(written.arguments, clause)?;
        self.generator(&written.name, arguments).map_err(|error| error.at(self.span(name.span)))
    }

    pub(super) fn generator(&mut self, name: &str, mut arguments: Vec<Expr>) -> Result<Option<Generator>> {
        let element = match &arguments[..] {
            _ if !GENERATORS.contains(&name) => return Ok(None),
            [Expr { ty: Type::Array(element), .. }] => self.var((**element).clone()),
            _ => return Err(Error::query(format!("{name} takes one array, such as split(line, ' ')."))),
        };
        let position = name.starts_with("pos").then(|| self.var(Type::Bigint));
        Ok(Some(Generator { array: arguments.remove(0), element, position, outer: name.ends_with("outer") }))
    }
}

pub(super) fn wrong_count(name: &str, count: usize) -> Error {
    Error::query(format!("{name} cannot take {count} argument{}.", if count == 1 { "" } else { "s" }))
}
