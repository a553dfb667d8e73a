//! Expressions, a batch at a time.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};

use super::index::{Index, Probe};
use super::stream::Stream;
use super::{BATCH_ROWS, Executor};
use crate::batch::{self, Batch, Type, Value};
use crate::error::{Code, Error, Result};
use crate::function::Operand;
use crate::plan::{Expr, Id, Op, Var};

/// In smaller batches, allocating would cost more than computing.
const FEWEST_ROWS: usize = BATCH_ROWS / 8;

pub fn compute<'a>(input: Stream<'a>, expressions: &[(Id, Expr)]) -> Result<Stream<'a>> {
    if expressions.is_empty() {
        return Ok(input);
    }
    let program =
        Arc::new(Program::new(input.executor, &input.columns, expressions.iter().map(|pair| &pair.1))?);
    let added = expressions.iter().map(|(id, expr)| Var { id: *id, ty: expr.ty.clone() });
    let columns = input.columns.iter().cloned().chain(added).collect();
    // Arrays may be many times the size of their rows, and should still be in the cache when they are exploded.
    let is_sliced =
        input.clustered.is_none() && expressions.iter().any(|(_, expr)| matches!(expr.ty, Type::Array(_)));
    Ok(input.then(columns, move || {
        let (program, mut most) = (program.clone(), if is_sliced { FEWEST_ROWS } else { usize::MAX });
        Box::new(move |whole, emit| {
            let mut offset = 0;
            while offset < whole.rows {
                let mut batch = whole.slice(offset, most.min(whole.rows - offset));
                for expr in &program.expressions {
                    batch.columns.push(program.column(expr, &batch)?);
                }
                offset += batch.rows;
                if is_sliced {
                    most = rows_that_fill_a_batch(&batch.columns[whole.columns.len()..], batch.rows);
                }
                emit(batch)?;
            }
            Ok(())
        })
    }))
}

/// How many rows make a batch's worth of elements, to judge by the arrays that `rows` rows have made.
fn rows_that_fill_a_batch(columns: &[ArrayRef], rows: usize) -> usize {
    let elements: usize =
        columns.iter().filter_map(|column| Some(column.as_list_opt::<i32>()?.values().len())).sum();
    (BATCH_ROWS / elements.div_ceil(rows).max(1)).max(FEWEST_ROWS)
}

/// The rows of an uncorrelated subquery.
pub struct Subquery {
    rows: Batch,
    index: OnceLock<Index>,
}

impl Subquery {
    pub fn new(rows: Batch) -> Self {
        Self { rows, index: OnceLock::new() }
    }

    fn value(&self) -> Result<Value> {
        match self.rows.rows {
            0 => Ok(Value::Null),
            1 => Ok(Value::at(&self.rows.columns[0], 0)),
            rows => Err(Error::value(format!("A subquery that stands for one value returned {rows} rows."))),
        }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.rows))
    }

    fn contains(&self, values: ArrayRef) -> ArrayRef {
        let (rows, known) = (values.len(), not_null(&values));
        let probe = Probe::new(&Batch { columns: vec![values], rows });
        let found: BooleanBuffer = self.index().firsts(&probe).map(|first| first.is_some()).collect();
        let known = match self.rows.columns[0].logical_null_count() {
            _ if self.rows.rows == 0 => None,
            0 => Some(known),
            _ => Some(found.clone()),
        };
        Arc::new(BooleanArray::new(found, known.map(NullBuffer::new)))
    }
}

/// Expressions that are ready to run: their columns are positions, and their subqueries have been run.
pub struct Program {
    pub expressions: Vec<Expr>,
    subqueries: HashMap<usize, Arc<Subquery>>,
}

impl Program {
    pub fn new<'e>(
        executor: &Executor,
        columns: &[Var],
        expressions: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Self> {
        let positions = columns.iter().enumerate().map(|(position, column)| (column.id, position)).collect();
        let mut program = Self { expressions: Vec::new(), subqueries: HashMap::new() };
        for expr in expressions {
            let mut expr = expr.clone();
            program.resolve(&mut expr, executor, &positions)?;
            program.expressions.push(expr);
        }
        Ok(program)
    }

    fn resolve(
        &mut self,
        expr: &mut Expr,
        executor: &Executor,
        positions: &HashMap<Id, usize>,
    ) -> Result<()> {
        match expr.op {
            Op::Column(id) => expr.op = Op::Column(positions[&id]),
            Op::Scalar(number) => {
                expr.op =
                    Op::Literal(executor.subquery(number)?.value().map_err(|e| e.at(expr.span.clone()))?);
            }
            Op::In(number) => {
                let subquery = executor.subquery(number)?;
                // Built here, with every thread's help, and not by whichever batch comes first.
                subquery.index();
                self.subqueries.insert(number, subquery);
            }
            _ => {}
        }
        expr.arguments.iter_mut().try_for_each(|argument| self.resolve(argument, executor, positions))
    }

    /// The `rows` for which a condition is true.
    pub fn holds(&self, condition: &Expr, batch: &Batch, rows: &BooleanBuffer) -> Result<BooleanBuffer> {
        if rows.count_set_bits() == 0 {
            return Ok(rows.clone());
        }
        Ok(&equal_to(&self.within(condition, batch, rows)?, true) & rows)
    }

    fn operand(&self, expr: &Expr, batch: &Batch) -> Result<Operand> {
        Ok(match &expr.op {
            Op::Literal(value) => {
                Operand { array: Value::column(std::slice::from_ref(value), &expr.ty), constant: true }
            }
            _ => Operand { array: self.column(expr, batch)?, constant: false },
        })
    }

    fn column(&self, expr: &Expr, batch: &Batch) -> Result<ArrayRef> {
        let first = || self.column(&expr.arguments[0], batch);
        match &expr.op {
            Op::Column(position) => Ok(batch.columns[*position].clone()),
            Op::Literal(_) | Op::Scalar(_) => {
                batch::take(&self.operand(expr, batch)?.array, &vec![0; batch.rows].into())
            }
            Op::Call(call) => {
                let operands = expr.arguments.iter().map(|argument| self.operand(argument, batch));
                let operands = operands.collect::<Result<Vec<_>>>()?;
                call.apply(&operands, batch.rows).map_err(|error| error.at(expr.span.clone()))
            }
            Op::And => self.connect(&expr.arguments, batch, false),
            Op::Or => self.connect(&expr.arguments, batch, true),
            Op::Not => {
                let values = first()?;
                Ok(Arc::new(BooleanArray::new(!values.as_boolean().values(), values.nulls().cloned())))
            }
            Op::IsNull => Ok(Arc::new(BooleanArray::from(!&not_null(&first()?)))),
            Op::Case | Op::Coalesce => self.choose(expr, batch),
            Op::In(number) => Ok(self.subqueries[number].contains(first()?)),
        }
    }

    /// A whole column whose values are right for `rows`; the other rows cannot make it fail.
    fn within(&self, expr: &Expr, batch: &Batch, rows: &BooleanBuffer) -> Result<ArrayRef> {
        let wanted = rows.count_set_bits();
        // Working on rows that are not wanted is cheaper than picking the others out, unless they are few.
        if expr.arguments.is_empty() || wanted * 2 > batch.rows {
            match self.column(expr, batch) {
                Err(error) if error.code == Code::Value && wanted < batch.rows => {}
                outcome => return outcome,
            }
        }
        let picked: UInt32Array = rows.set_indices_u32().collect::<Vec<_>>().into();
        let mut part = Batch { columns: batch.columns.clone(), rows: wanted };
        for position in expr.ids() {
            part.columns[position] = batch::take(&batch.columns[position], &picked)?;
        }
        let mut places = vec![0; batch.rows];
        picked.values().iter().zip(0..).for_each(|(&row, place)| places[row as usize] = place);
        batch::take(&self.column(expr, &part)?, &places.into())
    }

    /// `AND`, which `false` decides, or `OR`, which `true` does.
    fn connect(&self, conditions: &[Expr], batch: &Batch, decisive: bool) -> Result<ArrayRef> {
        let mut open = BooleanBuffer::new_set(batch.rows);
        let mut known = open.clone();
        for condition in conditions {
            if open.count_set_bits() == 0 {
                break;
            }
            let values = self.within(condition, batch, &open)?;
            open = &open & &!&equal_to(&values, decisive);
            known = &known & &not_null(&values);
        }
        let decided = !&open;
        let nulls = Some(NullBuffer::new(&decided | &known)).filter(|nulls| nulls.null_count() > 0);
        Ok(Arc::new(BooleanArray::new(if decisive { decided } else { open }, nulls)))
    }

    /// `CASE` and `COALESCE`: each row takes the first branch that claims it.
    fn choose(&self, expr: &Expr, batch: &Batch) -> Result<ArrayRef> {
        let width = if matches!(expr.op, Op::Case) { 2 } else { 1 };
        let mut open = BooleanBuffer::new_set(batch.rows);
        let mut branches = Vec::new();
        for branch in expr.arguments.chunks(width) {
            let (rows, result) = match branch {
                [condition, result] => (self.holds(condition, batch, &open)?, result),
                _ => (open.clone(), &branch[0]),
            };
            if rows.count_set_bits() == 0 {
                continue;
            }
            let values = self.within(result, batch, &rows)?;
            let claimed = &rows & &not_null(&values);
            let decided = if width == 2 { &rows } else { &claimed };
            open &= &!decided;
            branches.extend((claimed.count_set_bits() > 0).then_some((claimed, values)));
        }
        merge(branches, batch.rows, &expr.ty)
    }
}

/// One column from several, each of which supplies its own rows. The rest are null.
fn merge(branches: Vec<(BooleanBuffer, ArrayRef)>, rows: usize, ty: &Type) -> Result<ArrayRef> {
    if let [(claimed, values)] = &branches[..] {
        return Ok(arrow_select::nullif::nullif(values, &(!claimed).into())?);
    }
    let mut columns = vec![Value::column(&[Value::Null], ty)];
    let mut places = vec![0; rows];
    for (claimed, values) in branches {
        let offset = 1 + (columns.len() - 1) * rows;
        claimed.set_indices().for_each(|row| places[row] = (offset + row) as u32);
        columns.push(values);
    }
    batch::take(&batch::concat(&columns, ty)?, &places.into())
}

pub fn not_null(column: &ArrayRef) -> BooleanBuffer {
    column.logical_nulls().map_or_else(|| BooleanBuffer::new_set(column.len()), NullBuffer::into_inner)
}

fn equal_to(column: &ArrayRef, wanted: bool) -> BooleanBuffer {
    let values = column.as_boolean().values();
    let equal = if wanted { values.clone() } else { !values };
    column.nulls().map_or(equal.clone(), |nulls| &equal & nulls.inner())
}
