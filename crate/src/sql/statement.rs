//! Text becomes statements.

use std::collections::HashMap;

use sqlparser::ast;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::dialect::Spark;
use super::{refuse, text, too_complex, unsupported};
use crate::error::{Error, Result};

/// A parsed query.
pub struct View {
    pub(super) query: Box<ast::Query>,
    /// New names for its columns, if any.
    pub(super) columns: Vec<ast::Ident>,
    pub labels: Labels,
}

/// What a recipe says about its common table expressions, by their names.
#[derive(Default, Clone)]
pub struct Labels {
    /// Those whose rows are counted, with the column to sum.
    pub tallies: HashMap<String, Option<String>>,
    /// Those whose rows are kept between runs, with the key.
    pub kept: HashMap<String, String>,
}

pub enum Statement {
    Query(View),
    Explain(View),
    Describe(View),
    ShowTables,
    /// `text` is the whole statement, which makes the view again.
    CreateView {
        name: String,
        view: View,
        text: String,
        replace: bool,
        if_not_exists: bool,
    },
    DropView {
        name: String,
        if_exists: bool,
    },
    Cache(String),
    Uncache {
        name: String,
        if_exists: bool,
    },
}

impl View {
    fn new(query: Box<ast::Query>) -> Self {
        Self { query, columns: Vec::new(), labels: Labels::default() }
    }

    /// Text that holds one query.
    pub fn parse(text: &str) -> Result<Self> {
        match <[_; 1]>::try_from(parse(text)?) {
            Ok([Statement::Query(view)]) => Ok(view),
            _ => Err(Error::query("One query is needed here.")),
        }
    }

    /// Every row of a table.
    pub fn of(name: &str) -> Result<Self> {
        Self::parse(&format!("select * from {}", text::quote_name(name)))
    }
}

pub fn parse(text: &str) -> Result<Vec<Statement>> {
    let mut statements = Vec::new();
    for tokens in text::tokens(text)?.split(|token| token.token == Token::SemiColon) {
        let mut places = tokens
            .iter()
            .filter(|token| !matches!(token.token, Token::Whitespace(_)))
            .filter_map(|token| text::range(token.span));
        let Some(first) = places.next() else { continue };
        let whole = first.start..places.next_back().map_or(first.end, |last| last.end);
        let mut parser = Parser::new(&Spark)
            .with_recursion_limit(2 * super::MAX_NESTING)
            .with_tokens_with_locations(tokens.to_vec());
        let statement = parser
            .parse_statement()
            .and_then(|statement| parser.expect_token(&Token::EOF).map(|_| statement));
        let statement = statement.map_err(|error| syntax_error(error, tokens, whole.end))?;
        convert(statement, &text[whole], &mut statements).map_err(|error| error.at(Some(first)))?;
    }
    if statements.is_empty() { Err(Error::query("The query is empty.")) } else { Ok(statements) }
}

fn syntax_error(error: ParserError, tokens: &[TokenWithSpan], end: usize) -> Error {
    let (ParserError::ParserError(message) | ParserError::TokenizerError(message)) = error else {
        return too_complex();
    };
    let (message, column) = message.rsplit_once(" at Line: 1, Column: ").unwrap_or((&message, ""));
    let token = tokens.iter().find(|token| column.parse() == Ok(token.span.start.column));
    let message = message
        .replace("Expected:", "expected")
        .replace("found:", "found")
        .replace("EOF", "the end of the query");
    Error::query(format!("Syntax error: {message}."))
        .at(token.map_or(Some(end..end), |token| text::range(token.span)))
}

fn convert(statement: ast::Statement, text: &str, statements: &mut Vec<Statement>) -> Result<()> {
    use ast::Statement as Ast;
    let statement = match statement {
        Ast::Query(query) => Statement::Query(View::new(query)),
        Ast::Explain { describe_alias, statement, analyze, format, options, .. } => {
            refuse(&[
                (analyze, "EXPLAIN ANALYZE"),
                (format.is_some() || options.is_some(), "An option of EXPLAIN"),
            ])?;
            let Ast::Query(query) = *statement else {
                return Err(unsupported("EXPLAIN of anything but a query"));
            };
            match describe_alias {
                ast::DescribeAlias::Explain => Statement::Explain(View::new(query)),
                _ => Statement::Describe(View::new(query)),
            }
        }
        Ast::ExplainTable { table_name, .. } => Statement::Describe(View::of(&single(&table_name)?.value)?),
        Ast::ShowTables { show_options: options, .. } => {
            refuse(&[(
                options.filter_position.is_some() || options.show_in.is_some(),
                "A filter on SHOW TABLES",
            )])?;
            Statement::ShowTables
        }
        Ast::CreateView(view) => {
            refuse(&[
                (view.materialized, "MATERIALIZED VIEW"),
                (!matches!(view.options, ast::CreateTableOptions::None), "An option of CREATE VIEW"),
            ])?;
            Statement::CreateView {
                name: single(&view.name)?.value.clone(),
                view: View {
                    columns: view.columns.into_iter().map(|column| column.name).collect(),
                    ..View::new(view.query)
                },
                text: text.into(),
                replace: view.or_replace,
                if_not_exists: view.if_not_exists,
            }
        }
        Ast::Drop { object_type: ast::ObjectType::View, if_exists, names, .. } if names.len() == 1 => {
            Statement::DropView { name: single(&names[0])?.value.clone(), if_exists }
        }
        Ast::Cache { table_name, options, query, .. } => {
            refuse(&[(!options.is_empty(), "An option of CACHE TABLE")])?;
            let name = single(&table_name)?.value.clone();
            if let Some(view) = query.map(View::new) {
                statements.push(Statement::CreateView {
                    name: name.clone(),
                    view,
                    text: text.into(),
                    replace: true,
                    if_not_exists: false,
                });
            }
            Statement::Cache(name)
        }
        Ast::UNCache { table_name, if_exists } => {
            Statement::Uncache { name: single(&table_name)?.value.clone(), if_exists }
        }
        _ => {
            let opening = text.split_whitespace().take(2).collect::<Vec<_>>().join(" ").to_uppercase();
            let advice = "Every file or folder is a table already, and CREATE TEMPORARY VIEW names a query.";
            return Err(Error::query(format!("{opening} is not supported. {advice}")));
        }
    };
    statements.push(statement);
    Ok(())
}

/// A name with no database before it.
pub(super) fn single(name: &ast::ObjectName) -> Result<&ast::Ident> {
    match &name.0[..] {
        [ast::ObjectNamePart::Identifier(name)] => Ok(name),
        _ => Err(Error::query(format!(
            "There are no databases, so {name} names nothing. A name with a dot needs `backticks`."
        ))),
    }
}
