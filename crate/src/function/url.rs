//! URLs, read as `java.net.URI` reads them, and form encoding.

use std::net::{Ipv4Addr, Ipv6Addr};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::binding::Binding;
use super::call::{Call, kernel};
use super::rows::{Cell, Miss};
use crate::batch::Type;
use crate::error::{Error, Result};

const TEXT: Type = Type::String;

#[derive(Default)]
struct Url<'a> {
    scheme: Option<&'a str>,
    authority: Option<&'a str>,
    /// The path and the query.
    file: Option<&'a str>,
    fragment: Option<&'a str>,
}

fn split(text: &str, mark: u8) -> (&str, Option<&str>) {
    memchr::memchr(mark, text.as_bytes()).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

fn escapes_are_whole(text: &str) -> bool {
    let hex = |at: usize| {
        text.as_bytes().get(at + 1..at + 3).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit))
    };
    memchr::memchr_iter(b'%', text.as_bytes()).all(hex)
}

fn is_legal(text: &str) -> bool {
    let banned = |byte| matches!(byte, 0..=b' ' | b'"' | b'#' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{'..=b'}' | 0x7f);
    !text.bytes().fold(false, |found, byte| found | banned(byte))
        && (text.is_ascii()
            || !text.contains(|character: char| character.is_control() || character.is_whitespace()))
        && escapes_are_whole(text)
}

impl<'a> Url<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (mut rest, fragment) = split(text, b'#');
        (is_legal(rest) && fragment.is_none_or(is_legal)).then_some(())?;
        let mut url = Self { fragment, ..Self::default() };
        if let Some(colon) = rest.find([':', '/', '?']).filter(|&at| rest[at..].starts_with(':')) {
            let scheme = &rest[..colon];
            let legal = scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
            rest = &rest[colon + 1..];
            (legal && scheme.bytes().next()?.is_ascii_alphabetic() && !rest.is_empty()).then_some(())?;
            url.scheme = Some(scheme);
            if !rest.starts_with('/') {
                return Some(url);
            }
        }
        if let Some(after) = rest.strip_prefix("//") {
            (!after.is_empty() || fragment.is_some()).then_some(())?;
            let authority;
            (authority, rest) = after.split_at(after.find(['/', '?']).unwrap_or(after.len()));
            url.authority = Some(authority).filter(|authority| !authority.is_empty());
            (!authority.contains(['[', ']']) || url.server().is_some()).then_some(())?;
        }
        url.file = Some(rest);
        memchr::memchr2(b'[', b']', split(rest, b'?').0.as_bytes()).is_none().then_some(url)
    }

    /// The user and the host, if the authority has that form.
    fn server(&self) -> Option<(Option<&'a str>, &'a str)> {
        let (user, address) = match split(self.authority?, b'@') {
            (user, Some(address)) => (Some(user), address),
            (address, None) => (None, address),
        };
        let (host, port) =
            address.rsplit_once(':').filter(|_| !address.ends_with(']')).unwrap_or((address, ""));
        let is_label = |label: &str| {
            let inner = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            inner && !label.is_empty() && !label.starts_with('-') && !label.ends_with('-')
        };
        let name = host.strip_suffix('.').unwrap_or(host);
        let valid = match (host.strip_prefix('['), name.rsplit_once('.')) {
            (Some(address), _) => address.strip_suffix(']')?.parse::<Ipv6Addr>().is_ok(),
            (_, Some((_, last))) if last.starts_with(|first: char| first.is_ascii_digit()) => {
                host.parse::<Ipv4Addr>().is_ok()
            }
            _ => name.split('.').all(is_label),
        };
        (valid && port.bytes().all(|byte| byte.is_ascii_digit())).then_some((user, host))
    }
}

pub fn parse_url(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT], TEXT, |name| {
        let part: for<'a> fn(Url<'a>) -> Option<&'a str> = match name {
            "PROTOCOL" => |url| url.scheme,
            "AUTHORITY" => |url| url.authority,
            "USERINFO" => |url| url.server()?.0,
            "HOST" => |url| Some(url.server()?.1),
            "FILE" => |url| url.file,
            "PATH" => |url| Some(split(url.file?, b'?').0),
            "QUERY" => |url| split(url.file?, b'?').1,
            "REF" => |url| url.fragment,
            _ => {
                let parts = "'HOST', 'PATH', 'QUERY', 'REF', 'PROTOCOL', 'FILE', 'AUTHORITY' or 'USERINFO'";
                return Err(Error::query(format!("'{name}' is not a part of a URL. Use {parts}.")));
            }
        };
        let is_query = name == "QUERY";
        Ok(kernel(move |rows| {
            let keys = rows.operands.get(2).map(|_| rows.texts(2));
            rows.part(0, |row, text| {
                let part =
                    part(Url::parse(text).ok_or(Miss::Fault("it is not a valid URL"))?).ok_or(Miss::Null)?;
                let Some(keys) = keys else { return Ok(part) };
                let mut values =
                    part.split('&').filter_map(|pair| pair.strip_prefix(keys.at(row))?.strip_prefix('='));
                values.next().filter(|_| is_query).ok_or(Miss::Null)
            })
        }))
    })
}

fn decode(text: &str, bytes: &mut Vec<u8>, result: &mut String) -> Cell<()> {
    if !escapes_are_whole(text) {
        return Err(Miss::Fault("a % is not followed by two hexadecimal digits"));
    }
    bytes.clear();
    for (index, word) in text.split('+').enumerate() {
        bytes.extend((index > 0).then_some(b' '));
        bytes.extend(percent_decode_str(word));
    }
    result.push_str(&String::from_utf8_lossy(bytes));
    Ok(())
}

pub fn url_decode(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT], TEXT, |rows| {
        let (texts, mut bytes) = (rows.texts(0), Vec::new());
        rows.written(|row, result| decode(texts.at(row), &mut bytes, result))
    })
}

pub fn encode(text: &str, result: &mut String) {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'*').remove(b'_');
    result.extend(utf8_percent_encode(text, ESCAPED).map(|piece| if piece == "%20" { "+" } else { piece }));
}
