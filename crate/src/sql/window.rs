//! Calls with `OVER`.

use sqlparser::ast;

use super::call::{Written, wrong_count};
use super::expression::Clause;
use super::scope::same;
use super::{Binder, refuse, unsupported};
use crate::batch::{Type, Value};
use crate::error::{Error, Result};
use crate::plan::{Expr, Frame, Node, Plan, SortKey, Var, WindowFunction};

/// Those that are not aggregates too.
pub(super) const FUNCTIONS: [&str; 6] = ["row_number", "rank", "dense_rank", "ntile", "lag", "lead"];

/// A window function whose expressions are all in `inputs`, and are referred to by place.
pub struct Window {
    pub column: Var,
    pub inputs: Vec<Expr>,
    partition: Vec<usize>,
    order: Vec<SortKey<usize>>,
    function: WindowFunction<usize>,
}

impl Window {
    fn has_keys_of(&self, other: &Self) -> bool {
        let keys = self.partition.len() + self.order.len();
        self.partition == other.partition
            && self.order == other.order
            && self.inputs[..keys] == other.inputs[..keys]
    }
}

impl Binder<'_> {
    pub(super) fn window_function(
        &mut self,
        written: &Written,
        over: &ast::WindowType,
        clause: &mut Clause,
    ) -> Result<Expr> {
        let Some(found) = &clause.found else {
            return Err(Error::query(format!(
                "A window function cannot stand in {}. Select it in a subquery first.",
                clause.name
            )));
        };
        let spec = resolve(over, found.definitions)?;
        let aliases_first = std::mem::take(&mut clause.aliases_first);
        let partition = self.exprs(&spec.partition_by, clause)?;
        let order = self.sort_keys(&spec.order_by, &[], clause)?;
        let (function, ty) = if FUNCTIONS.contains(&written.name.as_str()) {
            written.plain()?;
            if order.is_empty() {
                return Err(Error::query(format!("{} needs an ORDER BY within its OVER.", written.name)));
            }
            self.ranking(written, clause)?
        } else {
            let (aggregate, ty) = self.aggregate(written, clause)?;
            (WindowFunction::Aggregate(aggregate, self.frame(spec)?), ty)
        };
        clause.aliases_first = aliases_first;
        let mut inputs = Vec::new();
        let mut place = |expr: &Expr| {
            inputs.push(expr.clone());
            inputs.len() - 1
        };
        let partition = partition.iter().map(&mut place).collect();
        let order = order.iter().map(|key| key.with(place(&key.column))).collect();
        let function = function.map(place);
        let window = Window { column: self.var(ty), inputs, partition, order, function };
        let found = clause.found.get_or_insert_default();
        let exploded = |id| {
            found.generator.iter().flat_map(|generator| generator.columns()).any(|column| column.id == id)
        };
        refuse(&[(
            window.inputs.iter().flat_map(Expr::ids).any(exploded),
            "A window over an explode of the same SELECT",
        )])?;
        let is_same = |known: &&Window| {
            known.has_keys_of(&window) && known.function == window.function && known.inputs == window.inputs
        };
        if let Some(known) = found.windows.iter().find(is_same) {
            return Ok(Expr::column(&known.column));
        }
        let column = Expr::column(&window.column);
        found.windows.push(window);
        Ok(column)
    }

    fn ranking(&mut self, written: &Written, clause: &mut Clause) -> Result<(WindowFunction<Expr>, Type)> {
        let function = match (written.name.as_str(), &written.arguments[..]) {
            ("row_number", []) => WindowFunction::RowNumber,
            ("rank", []) => WindowFunction::Rank,
            ("dense_rank", []) => WindowFunction::DenseRank,
            ("ntile", [tiles]) => match self.count(tiles, "The argument of ntile")? {
                0 => return Err(Error::query("ntile needs at least one tile.")),
                tiles => WindowFunction::Ntile(tiles),
            },
            (name @ ("lag" | "lead"), [value, rest @ ..]) if rest.len() <= 2 => {
                let value = self.expr(value, clause)?;
                let offset = rest.first().map_or(Ok(1), |offset| self.whole(offset, "The offset"))?;
                let default = rest.get(1).map_or(Ok(Expr::literal(Value::Null, Type::Null)), |default| {
                    self.expr(default, clause)
                })?;
                let ty = self.common_type([&value, &default])?;
                let (value, default) = (self.coerce(value, &ty)?, self.coerce(default, &ty)?);
                let offset = if name == "lag" { offset.saturating_neg() } else { offset };
                return Ok((WindowFunction::Shift { value, offset, default }, ty));
            }
            (name, arguments) => return Err(wrong_count(name, arguments.len())),
        };
        Ok((function, Type::Bigint))
    }

    fn frame(&mut self, spec: &ast::WindowSpec) -> Result<Frame> {
        use ast::WindowFrameBound::{CurrentRow, Following, Preceding};
        let Some(frame) = &spec.window_frame else {
            return Ok(Frame { start: None, end: (!spec.order_by.is_empty()).then_some(0), peers: true });
        };
        let peers = match frame.units {
            ast::WindowFrameUnits::Rows => false,
            ast::WindowFrameUnits::Range => true,
            ast::WindowFrameUnits::Groups => return Err(unsupported("A GROUPS frame")),
        };
        let mut offset = |bound: &ast::WindowFrameBound| match bound {
            CurrentRow => Ok(Some(0)),
            Preceding(None) | Following(None) => Ok(None),
            _ if peers => Err(unsupported("A RANGE frame with an offset")),
            Preceding(Some(rows)) => {
                self.whole(rows, "A frame's bound").map(|rows| Some(rows.saturating_neg()))
            }
            Following(Some(rows)) => self.whole(rows, "A frame's bound").map(Some),
        };
        let bounds = (&frame.start_bound, frame.end_bound.as_ref().unwrap_or(&CurrentRow));
        let (start, end) = (offset(bounds.0)?, offset(bounds.1)?);
        if matches!(bounds, (Following(None), _) | (_, Preceding(None)))
            || start.zip(end).is_some_and(|(start, end)| start > end)
        {
            return Err(Error::query("This frame ends before it starts."));
        }
        Ok(Frame { start, end, peers })
    }

    /// One operator for each run of functions that share their keys and do not use each other.
    pub(super) fn windows(&mut self, mut plan: Plan, mut windows: Vec<Window>) -> Plan {
        while !windows.is_empty() {
            let first = windows.remove(0);
            let is_ready = |window: &Window| window.inputs.iter().flat_map(Expr::ids).all(|id| plan.has(id));
            let mut together: Vec<_> =
                windows.extract_if(.., |window| window.has_keys_of(&first) && is_ready(window)).collect();
            together.insert(0, first);
            let columns;
            (plan, columns) = self.compute(plan, together.iter().flat_map(|window| window.inputs.clone()));
            let partition = together[0].partition.iter().map(|&at| columns[at].clone()).collect();
            let order = together[0].order.iter().map(|key| key.with(columns[key.column].clone())).collect();
            let (mut functions, mut rest) = (Vec::new(), &columns[..]);
            for window in &together {
                functions.push((window.column.clone(), window.function.map(|&at| rest[at].clone())));
                rest = &rest[window.inputs.len()..];
            }
            plan = plan.then(together.into_iter().map(|window| window.column), |input| Node::Window {
                input,
                partition,
                order,
                functions,
                limit: None,
            });
        }
        plan
    }
}

/// A window's definition, which may be a name for an earlier one.
fn resolve<'q>(
    over: &'q ast::WindowType,
    mut definitions: &'q [ast::NamedWindowDefinition],
) -> Result<&'q ast::WindowSpec> {
    let mut name = match over {
        ast::WindowType::WindowSpec(spec) => return unextended(spec),
        ast::WindowType::NamedWindow(name) => name,
    };
    while let Some(at) = definitions.iter().position(|definition| same(&definition.0.value, &name.value)) {
        match &definitions[at].1 {
            ast::NamedWindowExpr::WindowSpec(spec) => return unextended(spec),
            ast::NamedWindowExpr::NamedWindow(other) => (name, definitions) = (other, &definitions[..at]),
        }
    }
    Err(Error::query(format!("There is no window {name}.")))
}

fn unextended(spec: &ast::WindowSpec) -> Result<&ast::WindowSpec> {
    refuse(&[(spec.window_name.is_some(), "A window's name within brackets")]).map(|()| spec)
}
