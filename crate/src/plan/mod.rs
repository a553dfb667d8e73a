//! The typed plan: what `sql` makes and `exec` runs.

mod explain;
mod expr;

use std::sync::Arc;

pub use expr::{Expr, Op};

use crate::batch::{Batch, Field, Type};
use crate::table::Table;

/// Names a column for the whole of one query, so that columns can be dropped without renumbering.
pub type Id = usize;

#[derive(Debug, Clone, PartialEq)]
pub struct Var {
    pub id: Id,
    pub ty: Type,
}

pub struct Query {
    /// Its columns are the result's, in order.
    pub plan: Plan,
    pub fields: Vec<Field>,
    /// The plans, of one column each, that [`Op::Scalar`] and [`Op::In`] refer to.
    pub subqueries: Vec<Plan>,
}

pub struct Plan {
    pub node: Box<Node>,
    /// What it hands on, out of all that the node could.
    pub columns: Vec<Var>,
    pub depth: usize,
}

pub enum Node {
    /// `indices` are those of the plan's columns among the table's, and ascend.
    Scan {
        name: String,
        table: Arc<dyn Table>,
        indices: Vec<usize>,
    },
    Values(Batch),
    /// `count` whole numbers.
    Range {
        start: i64,
        step: i64,
        count: usize,
    },
    /// Adds columns.
    Compute {
        input: Plan,
        expressions: Vec<(Id, Expr)>,
    },
    Filter {
        input: Plan,
        predicate: Expr,
    },
    /// Counts the rows that pass, and sums their `measure`, for a recipe's report.
    Tally {
        input: Plan,
        name: String,
        measure: Option<Id>,
    },
    Explode {
        input: Plan,
        array: Var,
        element: Id,
        position: Option<Id>,
        outer: bool,
    },
    Aggregate {
        input: Plan,
        keys: Vec<Var>,
        aggregates: Vec<(Var, Aggregate)>,
    },
    /// `limit` says that only that many rows of each partition will be wanted.
    Window {
        input: Plan,
        partition: Vec<Var>,
        order: Vec<SortKey>,
        functions: Vec<(Var, WindowFunction)>,
        limit: Option<usize>,
    },
    Join(Join),
    /// Each input's columns line up with the plan's.
    Union(Vec<Plan>),
    /// `limit` lets the sort keep only that many rows.
    Sort {
        input: Plan,
        keys: Vec<SortKey>,
        limit: Option<usize>,
    },
    Limit {
        input: Plan,
        offset: usize,
        limit: Option<usize>,
    },
    /// Computed once for each key, with all of the input's columns.
    Shared {
        input: Plan,
        key: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct SortKey<C = Var> {
    pub column: C,
    pub descending: bool,
    pub nulls_first: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AggregateKind {
    /// Rows in which no argument is null.
    Count,
    CountIf,
    BitOr,
    Sum,
    Avg,
    Variance {
        sample: bool,
        root: bool,
    },
    /// The first argument, from the row where the last is least or greatest.
    Extreme {
        greatest: bool,
    },
    Edge {
        last: bool,
        ignore_nulls: bool,
    },
    Percentile(f64),
    Collect,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Aggregate<C = Var> {
    pub kind: AggregateKind,
    pub arguments: Vec<C>,
    pub distinct: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum WindowFunction<C = Var> {
    RowNumber,
    Rank,
    DenseRank,
    Ntile(usize),
    /// `lead`, or `lag` when the offset is negative.
    Shift {
        value: C,
        offset: i64,
        default: C,
    },
    Aggregate(Aggregate<C>, Frame),
}

/// The rows that a window aggregate covers, as offsets from the current row; `None` is unbounded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    pub start: Option<i64>,
    pub end: Option<i64>,
    /// RANGE: the current row brings the rows that tie with it.
    pub peers: bool,
}

pub struct Join {
    pub left: Plan,
    pub right: Plan,
    pub kind: JoinKind,
    /// Columns of the left and the right that must be equal.
    pub keys: Vec<(Var, Var)>,
    /// What else a pair of rows must meet.
    pub condition: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum JoinKind {
    Inner,
    Left,
    Right,
    Full,
    Semi,
    Anti,
}

impl JoinKind {
    /// Whether rows of the left that match nothing are in the result.
    pub fn keeps_left(self) -> bool {
        matches!(self, Self::Left | Self::Full | Self::Anti)
    }

    pub fn keeps_right(self) -> bool {
        matches!(self, Self::Right | Self::Full)
    }

    /// Whether the result is pairs of rows, and not just some rows of the left.
    pub fn pairs(self) -> bool {
        !matches!(self, Self::Semi | Self::Anti)
    }
}

impl Plan {
    pub fn new(mut node: Node, columns: Vec<Var>) -> Self {
        let depth = 1 + node.inputs_mut().iter().map(|input| input.depth).max().unwrap_or(0);
        Self { node: Box::new(node), columns, depth }
    }

    /// One row with no columns.
    pub fn unit() -> Self {
        Self::new(Node::Values(Batch { columns: Vec::new(), rows: 1 }), Vec::new())
    }

    /// Puts a node on top that hands on these columns and the `added` ones.
    pub fn then(self, added: impl IntoIterator<Item = Var>, node: impl FnOnce(Self) -> Node) -> Self {
        let columns = self.columns.iter().cloned().chain(added).collect();
        Self::new(node(self), columns)
    }

    pub fn filter(self, predicate: Expr) -> Self {
        self.then([], |input| Node::Filter { input, predicate })
    }

    /// Hands on exactly these columns, in this order.
    pub fn select(self, columns: Vec<Var>) -> Self {
        Self::new(Node::Compute { input: self, expressions: Vec::new() }, columns)
    }

    pub fn has(&self, id: Id) -> bool {
        self.columns.iter().any(|column| column.id == id)
    }

    /// Calls `visit` on this plan, and on those below it for as long as that says to go on.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self) -> bool) {
        if visit(self) {
            self.node.inputs().into_iter().for_each(|input| input.walk(visit));
        }
    }
}

macro_rules! inputs {
    ($node:expr, $iter:ident) => {
        match $node {
            Node::Scan { .. } | Node::Values(_) | Node::Range { .. } => Vec::new(),
            Node::Join(Join { left, right, .. }) => vec![left, right],
            Node::Union(inputs) => inputs.$iter().collect(),
            Node::Compute { input, .. }
            | Node::Filter { input, .. }
            | Node::Tally { input, .. }
            | Node::Explode { input, .. }
            | Node::Aggregate { input, .. }
            | Node::Window { input, .. }
            | Node::Sort { input, .. }
            | Node::Limit { input, .. }
            | Node::Shared { input, .. } => vec![input],
        }
    };
}

impl Node {
    pub fn inputs(&self) -> Vec<&Plan> {
        inputs!(self, iter)
    }

    pub fn inputs_mut(&mut self) -> Vec<&mut Plan> {
        inputs!(self, iter_mut)
    }
}

impl<C> SortKey<C> {
    pub fn with<D>(&self, column: D) -> SortKey<D> {
        SortKey { column, descending: self.descending, nulls_first: self.nulls_first }
    }
}

impl<C> Aggregate<C> {
    pub fn map<D>(&self, column: impl FnMut(&C) -> D) -> Aggregate<D> {
        let arguments = self.arguments.iter().map(column).collect();
        Aggregate { kind: self.kind, arguments, distinct: self.distinct }
    }
}

impl<C> WindowFunction<C> {
    pub fn map<D>(&self, mut column: impl FnMut(&C) -> D) -> WindowFunction<D> {
        match self {
            Self::RowNumber => WindowFunction::RowNumber,
            Self::Rank => WindowFunction::Rank,
            Self::DenseRank => WindowFunction::DenseRank,
            Self::Ntile(tiles) => WindowFunction::Ntile(*tiles),
            Self::Shift { value, offset, default } => {
                WindowFunction::Shift { value: column(value), offset: *offset, default: column(default) }
            }
            Self::Aggregate(aggregate, frame) => WindowFunction::Aggregate(aggregate.map(column), *frame),
        }
    }
}

impl Query {
    /// The name, the table and the columns of each scan.
    pub fn scans(&self) -> Vec<(&str, &Arc<dyn Table>, &[usize])> {
        let mut scans = Vec::new();
        self.walk(&mut |plan| {
            if let Node::Scan { name, table, indices } = &*plan.node {
                scans.push((&**name, table, &indices[..]));
            }
            true
        });
        scans
    }

    /// The tables that it scans, each once.
    pub fn tables(&self) -> Vec<Arc<dyn Table>> {
        let mut tables = Vec::new();
        for (_, table, _) in self.scans() {
            if !tables.iter().any(|known| Arc::ptr_eq(known, table)) {
                tables.push(table.clone());
            }
        }
        tables
    }

    /// [`Plan::walk`] over the subqueries and the plan.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Plan) -> bool) {
        self.subqueries.iter().chain([&self.plan]).for_each(|plan| plan.walk(visit));
    }
}
