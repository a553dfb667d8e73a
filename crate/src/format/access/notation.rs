//! Reads an nginx `log_format` or an Apache `LogFormat`, bare or as a whole directive.

use regex::{Captures, Regex};

use super::variable::Kind;
use crate::error::{Error, Result};

#[derive(Debug)]
pub enum Token {
    Literal(String),
    Variable(String, Kind),
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

const QUOTED: &str = r#"(?s:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"#;

pub fn tokens(format: &str) -> Result<Vec<Token>> {
    // Variables that are logged with nothing between them, and together are the URL.
    let format = format.replace("$uri$is_args$args", "$request_uri").replace("%U%q", "%U");
    let tokens = nginx_tokens(&format);
    if tokens.iter().any(|token| matches!(token, Token::Variable(..))) {
        Ok(tokens)
    } else {
        apache_tokens(&format)
    }
}

/// Every table is tried against the built-in layouts, which therefore must not wait for a regex to compile.
fn nginx_tokens(format: &str) -> Vec<Token> {
    let name_length =
        |text: &str| text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    let mut parts = format.split('$');
    let mut tokens = vec![Token::Literal(parts.next().unwrap_or_default().into())];
    for part in parts {
        let braced = part.strip_prefix('{').and_then(|inner| {
            let (name, rest) = inner.split_at(name_length(inner));
            Some((name, rest.strip_prefix('}')?))
        });
        match braced.unwrap_or(part.split_at(name_length(part))) {
            ("", _) => tokens.push(Token::Literal(format!("${part}"))),
            (name, rest) => {
                tokens.extend([variable(&name.to_ascii_lowercase()), Token::Literal(rest.into())])
            }
        }
    }
    tokens
}

fn apache_tokens(format: &str) -> Result<Vec<Token>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    for found in regex(r"%[<>!0-9,]*(?:\{([^}]*)\})?[<>]?(\^..|[A-Za-z%])").captures_iter(format) {
        let range = found.get_match().range();
        tokens.push(Token::Literal(format[at..range.start].into()));
        tokens.extend(directive(&found)?);
        at = range.end;
    }
    tokens.push(Token::Literal(format[at..].into()));
    Ok(tokens)
}

/// The format itself, without the directive, quotes and escapes of a configuration file.
pub fn unquote(pasted: &str) -> String {
    let keyword =
        r"(?:log_format[ \t]+[^ \t\r\n]+[ \t\r\n]+(?:escape=[a-z]+[ \t\r\n]+)?|[Ll]og[Ff]ormat[ \t]+)";
    // A bare format may start and end with a quoted field, so only single quotes stand in a row on their own.
    let strings = format!(r#"(?:{keyword}((?:{QUOTED}[ \t\r\n]*)+)|((?:'[^']*'[ \t\r\n]*)+|{QUOTED}))"#);
    let directive = regex(&format!(r"^{strings}[ \t]*[0-9A-Za-z_-]*[ \t]*;?$"));
    let format = match directive.captures(pasted).and_then(|found| found.get(1).or(found.get(2))) {
        Some(strings) => regex(QUOTED)
            .find_iter(strings.as_str())
            .map(|string| &string.as_str()[1..string.len() - 1])
            .collect(),
        None => pasted.to_owned(),
    };
    format.replace("\\\n", "").replace("\\\"", "\"").replace("\\'", "'").replace("\\t", "\t")
}

fn variable(name: &str) -> Token {
    Token::Variable(name.into(), Kind::of(name))
}

/// An Apache directive, under the name that nginx has for it.
fn directive(found: &Captures) -> Result<Vec<Token>> {
    let argument = found.get(1).map_or("", |argument| argument.as_str());
    let named = |prefix| format!("{prefix}{}", argument.to_ascii_lowercase().replace('-', "_"));
    let literal = |text: &str| Token::Literal(text.into());
    let name = match (&found[2], argument) {
        ("%", _) => return Ok(vec![literal("%")]),
        ("t", "") => return Ok(vec![literal("["), variable("time_local"), literal("]")]),
        ("t", _) => return Ok(vec![time(argument.trim_start_matches("begin:").trim_start_matches("end:"))]),
        ("a" | "h", _) => "remote_addr",
        ("A", _) => "server_addr",
        ("b" | "B", _) => "body_bytes_sent",
        ("C", _) => &named("cookie_"),
        ("D", _) | ("T", "us") => "request_micros",
        ("e" | "n" | "x", _) => &named(""),
        ("f", _) => "request_filename",
        ("H", _) => "server_protocol",
        ("i", _) => &named("http_"),
        ("I", _) => "request_length",
        ("k", _) => "connection_requests",
        ("l", _) => "remote_ident",
        ("L", _) => "request_id",
        ("m", _) => "request_method",
        ("o", _) => &named("sent_http_"),
        ("O", _) => "bytes_sent",
        ("p", "remote") => "remote_port",
        ("p", _) => "server_port",
        ("P", "" | "pid") => "pid",
        ("P", _) => "thread",
        ("q", _) => "args",
        ("r", _) => "request",
        ("R", _) => "handler",
        ("s", _) => "status",
        ("S", _) => "bytes_transferred",
        ("T", "ms") => "request_millis",
        ("T", _) => "request_time",
        ("u", _) => "remote_user",
        ("U", _) => "request_uri",
        ("v" | "V", _) => "host",
        ("X", _) => "connection_status",
        ("^ti" | "^to", _) => &named("trailer_"),
        ("^FB", _) => "first_byte_micros",
        _ => {
            return Err(Error::usage(format!(
                "log_format has {}, which is not one of Apache's directives.",
                &found[0]
            )));
        }
    };
    Ok(vec![variable(name)])
}

fn time(pattern: &str) -> Token {
    let kind = match pattern {
        "sec" => Kind::UnixTime(1e6),
        "msec" => Kind::UnixTime(1e3),
        "usec" => Kind::UnixTime(1.0),
        // A fraction, or a zone, beside the time itself.
        "msec_frac" | "usec_frac" | "%z" | "%Z" => return variable("remote_ident"),
        _ => Kind::PatternTime(pattern.into()),
    };
    Token::Variable("time".into(), kind)
}
