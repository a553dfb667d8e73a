//! The rows that one step of a recipe filters out.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::text::{range, tokens};

/// A query for the rows that the common table expression `step`, a `SELECT` that ends in its `WHERE`, does
/// not let through. It is made as text, so that users can be shown it as the recipe was written.
pub fn dropped_by(sql: &str, step: &str) -> Option<String> {
    let mut tokens = tokens(sql).ok()?;
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    let place = |index: usize| range(tokens[index].span);
    // For each open bracket, the text two tokens before it: the name in `name as (`.
    let mut open = Vec::new();
    let (mut start, mut from, mut condition) = (None, None, None);
    for (index, token) in tokens.iter().enumerate() {
        let is_in_step = open.last() == Some(&step);
        match &token.token {
            Token::LParen => open.push(&sql[place(index.saturating_sub(2))?]),
            Token::Word(word) if is_in_step => match word.keyword {
                Keyword::SELECT => start = place(index),
                Keyword::FROM => from = place(index),
                Keyword::WHERE => condition = place(index),
                _ => {}
            },
            Token::RParen if is_in_step && start.is_some() => {
                let (start, from, condition) = (start?.end, from?.start, condition?.end);
                let (before, source) = (&sql[..start], &sql[from..condition]);
                let condition = sql[condition..place(index - 1)?.end].trim();
                let ends: String =
                    open.iter().rev().map(|name| format!("\n)\nselect * from {name}")).collect();
                return Some(format!("{before} * {source} ({condition}) is not true{ends}"));
            }
            Token::RParen => _ = open.pop(),
            _ => {}
        }
    }
    None
}
