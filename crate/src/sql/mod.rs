//! Spark SQL text becomes a typed plan.

mod aggregate;
mod call;
mod dialect;
mod dropped;
mod expression;
mod from;
mod literal;
mod optimize;
mod query;
mod scope;
mod select;
mod statement;
mod text;
mod window;

use std::sync::Arc;

use sqlparser::ast;

pub use dropped::dropped_by;
pub use from::LOCAL_KEY;
pub use scope::{lacks_column, same};
pub use statement::{Labels, Statement, View, parse};
pub use text::{quote_name, quote_text, range, tokens, underline};

use crate::batch::{Field, Type};
use crate::error::{Error, Result};
use crate::function::Context;
use crate::plan::{Expr, Node, Op, Plan, Query, Var};
use crate::table::Table;

/// What a name in `FROM` stands for.
#[derive(Clone)]
pub enum Definition {
    Table(Arc<dyn Table>),
    View(Arc<View>),
}

pub trait Catalog {
    /// The definition of a name, which is in lower case, and the key of its rows if they are kept.
    /// `options` are reading options for a table, which hold where its user has not chosen otherwise.
    fn find(&self, name: &str, options: &[(String, String)]) -> Result<Option<(Definition, Option<String>)>>;

    fn names(&self) -> Vec<String>;

    /// False once the rows under this key have proved too many to keep.
    fn can_keep(&self, key: &str) -> bool;
}

pub fn plan(view: &View, catalog: &dyn Catalog, context: &Context) -> Result<Query> {
    let mut binder = Binder {
        catalog,
        labels: &view.labels,
        context,
        ids: 0,
        subqueries: Vec::new(),
        nesting: 0,
        work: 0,
        source: None,
        views: Vec::new(),
    };
    let Bound { plan, scope } = binder.view(view)?;
    let fields = scope.shown().map(|name| Field::new(&name.name, name.var.ty.clone())).collect();
    let columns = scope.shown().map(|name| name.var.clone()).collect();
    let mut query =
        Query { plan: plan.select(columns), fields, subqueries: std::mem::take(&mut binder.subqueries) };
    optimize::optimize(&mut query, &mut binder);
    Ok(query)
}

/// Queries within queries, views included.
const MAX_NESTING: usize = 64;
const MAX_PLAN_DEPTH: usize = 400;
/// Expressions and columns in one plan. A short query can ask for very many, by using a name twice over.
const MAX_WORK: usize = 2_000_000;

struct Binder<'a> {
    catalog: &'a dyn Catalog,
    labels: &'a Labels,
    context: &'a Context,
    ids: usize,
    subqueries: Vec<Plan>,
    nesting: usize,
    work: usize,
    /// The view being bound, if any. Its text is not the query's, so places in it mean nothing.
    source: Option<Arc<View>>,
    /// Every view that was bound. They must live on, since their parts are told apart by address.
    views: Vec<Arc<View>>,
}

/// A plan, and the names of its columns.
struct Bound {
    plan: Plan,
    scope: scope::Scope,
}

/// The common table expressions in sight, innermost first.
type Ctes<'q> = Option<&'q CteList<'q>>;

struct CteList<'q> {
    own: &'q [ast::Cte],
    outer: Ctes<'q>,
}

impl Binder<'_> {
    fn var(&mut self, ty: Type) -> Var {
        self.ids += 1;
        Var { id: self.ids, ty }
    }

    /// Adds a column for each expression that is not one already.
    fn compute(&mut self, plan: Plan, expressions: impl IntoIterator<Item = Expr>) -> (Plan, Vec<Var>) {
        let mut added = Added::default();
        let columns = expressions.into_iter().map(|expr| added.column(self, &expr)).collect();
        (added.onto(plan), columns)
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK { Err(too_complex()) } else { Ok(()) }
    }

    fn span(&self, span: sqlparser::tokenizer::Span) -> Option<std::ops::Range<usize>> {
        text::range(span).filter(|_| self.source.is_none())
    }
}

/// Columns on their way into a [`Node::Compute`].
#[derive(Default)]
struct Added(Vec<(Var, Expr)>);

impl Added {
    fn column(&mut self, binder: &mut Binder, expr: &Expr) -> Var {
        if let Op::Column(id) = expr.op {
            return Var { id, ty: expr.ty.clone() };
        }
        if let Some((known, _)) = self.0.iter().find(|(_, known)| known == expr) {
            return known.clone();
        }
        let var = binder.var(expr.ty.clone());
        self.0.push((var.clone(), expr.clone()));
        var
    }

    fn onto(self, plan: Plan) -> Plan {
        if self.0.is_empty() {
            return plan;
        }
        let (added, expressions): (Vec<_>, _) =
            self.0.into_iter().map(|(var, expr)| (var.clone(), (var.id, expr))).unzip();
        plan.then(added, |input| Node::Compute { input, expressions })
    }
}

fn too_complex() -> Error {
    Error::query("This query is too large or too deeply nested, or a view uses itself.")
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::query(format!("{what} is not supported."))
}

/// Refuses the first of these clauses that is present.
fn refuse(clauses: &[(bool, &str)]) -> Result<()> {
    clauses.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, name)| Err(unsupported(name)))
}
