use std::ops::Range;

use super::{Id, Var};
use crate::batch::{Type, Value};
use crate::function::Call;

#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    pub arguments: Vec<Expr>,
    pub ty: Type,
    /// Where it stands in the query, for errors.
    pub span: Option<Range<usize>>,
}

#[derive(Clone)]
pub enum Op {
    Column(Id),
    Literal(Value),
    Call(Call),
    And,
    Or,
    Not,
    IsNull,
    /// Arguments: condition, result, condition, result..., otherwise.
    Case,
    Coalesce,
    /// The one value of a subquery.
    Scalar(usize),
    /// Whether the argument is among a subquery's values.
    In(usize),
}

impl Expr {
    pub fn new(op: Op, arguments: Vec<Self>, ty: Type) -> Self {
        let spans = arguments.iter().filter_map(|argument| argument.span.clone());
        let span = spans.reduce(cover);
        Self { op, arguments, ty, span }
    }

    pub fn column(var: &Var) -> Self {
        Self::new(Op::Column(var.id), Vec::new(), var.ty.clone())
    }

    pub fn literal(value: Value, ty: Type) -> Self {
        Self::new(Op::Literal(value), Vec::new(), ty)
    }

    pub fn boolean(op: Op, arguments: Vec<Self>) -> Self {
        Self::new(op, arguments, Type::Boolean)
    }

    /// The conjunction of the conditions, if there are any.
    pub fn all(mut conditions: Vec<Self>) -> Option<Self> {
        if conditions.len() > 1 { Some(Self::boolean(Op::And, conditions)) } else { conditions.pop() }
    }

    pub fn conjuncts(self) -> Vec<Self> {
        match self.op {
            Op::And => self.arguments.into_iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// Widens its span to take in `span`.
    pub fn covering(mut self, span: Option<Range<usize>>) -> Self {
        self.span = self.span.into_iter().chain(span).reduce(cover);
        self
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Op::Literal(value) = &self.op { Some(value) } else { None }
    }

    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.arguments.iter().for_each(|argument| argument.walk(visit));
    }

    /// The columns that it reads.
    pub fn ids(&self) -> Vec<Id> {
        let mut ids = Vec::new();
        self.walk(&mut |expr| {
            if let Op::Column(id) = expr.op {
                ids.push(id);
            }
        });
        ids
    }
}

fn cover(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// Two expressions are equal if they compute the same, wherever they are written.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        let same_op = match (&self.op, &other.op) {
            (Op::Column(a), Op::Column(b)) | (Op::Scalar(a), Op::Scalar(b)) | (Op::In(a), Op::In(b)) => {
                a == b
            }
            (Op::Literal(a), Op::Literal(b)) => a == b,
            (Op::Call(a), Op::Call(b)) => a == b,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        same_op && self.ty == other.ty && self.arguments == other.arguments
    }
}
