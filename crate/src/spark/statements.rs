//! A request's SQL as the statements that Spark is given.

use sqlparser::tokenizer::Token;

use crate::error::{Error, Result};
use crate::sql::{quote_name, range, tokens};

#[derive(Default)]
pub struct Statements {
    /// As written, but for backticks around names that are not ASCII, which Spark insists on.
    pub texts: Vec<String>,
    /// Every name and keyword, in lower case.
    pub words: Vec<String>,
}

impl Statements {
    pub fn of(sql: &str) -> Result<Self> {
        let (mut statements, mut text, mut is_blank) = (Self::default(), String::new(), true);
        let (tokens, mut previous) = (tokens(sql)?, &Token::EOF);
        for token in tokens.iter().map(Some).chain([None]) {
            let Some(token) = token.filter(|token| token.token != Token::SemiColon) else {
                statements.texts.extend((!is_blank).then(|| text.trim().to_owned()));
                (text, is_blank) = (String::new(), true);
                continue;
            };
            let written = &sql[range(token.span).unwrap_or_default()];
            match (&token.token, previous) {
                (Token::LParen, Token::Word(word)) if word.value.eq_ignore_ascii_case("words") => {
                    return Err(Error::query(
                        "Spark cannot run this: it has no words(), which finds Unicode words and segments Chinese. \
                         Use split or regexp_extract_all; in a recipe, split=space or split=letters.",
                    ));
                }
                (Token::Word(word), _) if word.quote_style.is_none() && !written.is_ascii() => {
                    text.push_str(&quote_name(written));
                }
                _ => text.push_str(written),
            }
            if let Token::Word(word) = &token.token {
                statements.words.push(word.value.to_lowercase());
            }
            if !matches!(token.token, Token::Whitespace(_)) {
                (previous, is_blank) = (&token.token, false);
            }
        }
        Ok(statements)
    }
}
