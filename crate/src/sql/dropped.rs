//! The rows that one step of a query filters out.

use sqlparser::ast;

use super::View;

impl View {
    /// A query for the rows that the `WHERE` of the common table expression `step` does not let through.
    pub fn dropped_by(mut self, step: &str) -> Option<Self> {
        invert(&mut self.query, step).then_some(self)
    }
}

fn invert(query: &mut ast::Query, step: &str) -> bool {
    let Some(ctes) = query.with.as_mut().map(|with| &mut with.cte_tables) else { return false };
    let holds_step = |cte: &mut ast::Cte| {
        if cte.alias.name.value == step { negate(&mut cte.query) } else { invert(&mut cte.query, step) }
    };
    let Some(found) = ctes.iter_mut().position(holds_step) else { return false };
    ctes.truncate(found + 1);
    let Some(cte) = ctes.pop() else { return false };
    (*query.body, query.order_by, query.limit_clause) = (ast::SetExpr::Query(cte.query), None, None);
    true
}

fn negate(query: &mut ast::Query) -> bool {
    let ast::SetExpr::Select(select) = &mut *query.body else { return false };
    let Some(condition) = select.selection.take() else { return false };
    select.selection = Some(ast::Expr::IsNotTrue(Box::new(condition)));
    select.projection = vec![ast::SelectItem::Wildcard(Default::default())];
    true
}
