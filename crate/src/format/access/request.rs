//! The parts of a request and of an address.

use std::ops::Range;

use wide::u8x16;

use super::record::Value;
use super::search::{find, word};
use crate::format::simd::lanes;

/// The method, URL and protocol of `GET /a b HTTP/1.0`. Whatever else a client sent is all URL.
#[inline(always)]
pub fn split(text: &[u8], request: Value) -> [Value; 3] {
    let Some(Range { mut start, mut end }) = request.range() else { return Default::default() };
    let (mut method, mut protocol) = Default::default();
    let space = find(text, start, end, b' ');
    if space > start && text[start].is_ascii_uppercase() && text[space - 1].is_ascii_uppercase() {
        method = Value::text(text, start..space);
        start = space;
    }
    // HTTP/1.1, HTTP/2, or the HTTP/V1.0 of old clients.
    let is_protocol = |length: usize| {
        end - start > length && word(text, end - length - 1) << 16 == u64::from_le_bytes(*b"\0\0 HTTP/")
    };
    let length =
        if is_protocol(8) { 8 } else { [6, 9].into_iter().find(|&length| is_protocol(length)).unwrap_or(0) };
    if length > 0 {
        protocol = Value::text(text, end - length..end);
        end -= length;
    }
    while start < end && text[start] == b' ' {
        start += 1;
    }
    while start < end && text[end - 1] == b' ' {
        end -= 1;
    }
    [method, if start < end { Value::text(text, start..end) } else { Value::default() }, protocol]
}

/// A URL without its scheme, host, query and fragment. It is empty for the root of a bare host.
#[inline(always)]
pub fn path(text: &[u8], Range { start, end }: Range<usize>) -> Range<usize> {
    let end = find(text, start, find(text, start, end, b'?'), b'#');
    let slash = find(text, start, end, b'/');
    if slash > start && text[slash - 1..end].starts_with(b"://") {
        find(text, slash + 2, end, b'/')..end
    } else {
        start..end
    }
}

/// The first of a list of addresses, without its port.
#[inline(always)]
pub fn address(text: &[u8], Range { start, end }: Range<usize>) -> Value {
    let head = lanes(text, start);
    let marks = (head.simd_eq(u8x16::splat(b',')) | head.simd_ge(u8x16::splat(b':'))).to_bitmask();
    if (1..=marks.trailing_zeros().min(16) as usize).contains(&(end - start)) {
        return Value::text(text, start..end);
    }
    let end = find(text, start, end, b',');
    if start < end && text[start] == b'[' {
        return Value::text(text, start + 1..find(text, start, end, b']'));
    }
    let colon = find(text, start, end, b':');
    let is_ipv6 = find(text, colon + 1, end, b':') < end;
    if start < end { Value::text(text, start..if is_ipv6 { end } else { colon }) } else { Value::default() }
}
