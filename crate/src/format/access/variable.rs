//! What nginx's variables mean here. Apache's directives are first translated to them.

use crate::batch::Type;

/// Where a record keeps a variable's value. Variables without a slot of their own follow these.
pub mod slot {
    pub const UNUSED: usize = 0;
    pub const ADDRESS: usize = 1;
    pub const USER: usize = 2;
    pub const TIME: usize = 3;
    pub const REQUEST: usize = 4;
    pub const METHOD: usize = 5;
    pub const URL: usize = 6;
    pub const PROTOCOL: usize = 7;
    pub const STATUS: usize = 8;
    pub const BYTES: usize = 9;
    pub const REFERER: usize = 10;
    pub const AGENT: usize = 11;
    pub const PROVINCE: usize = 12;
    pub const LATITUDE: usize = 13;
    pub const LONGITUDE: usize = 14;
    pub const AGE: usize = 15;
    pub const EXTRA: usize = 16;

    pub const OF_REQUEST: [usize; 3] = [METHOD, URL, PROTOCOL];
}

/// The variables that can fill each slot, best first.
const SLOTS: [(usize, &[&str]); 15] = [
    (
        slot::ADDRESS,
        &[
            "remote_addr",
            "realip_remote_addr",
            "http_x_real_ip",
            "http_x_forwarded_for",
            "proxy_add_x_forwarded_for",
        ],
    ),
    (slot::USER, &["remote_user"]),
    (slot::TIME, &["time_local", "time_iso8601", "time", "msec"]),
    (slot::REQUEST, &["request"]),
    (slot::METHOD, &["request_method"]),
    (slot::URL, &["request_uri", "uri", "document_uri"]),
    (slot::PROTOCOL, &["server_protocol"]),
    (slot::STATUS, &["status"]),
    (slot::BYTES, &["body_bytes_sent", "bytes_sent"]),
    (slot::REFERER, &["http_referer"]),
    (slot::AGENT, &["http_user_agent"]),
    (slot::PROVINCE, &["province"]),
    (slot::LATITUDE, &["latitude"]),
    (slot::LONGITUDE, &["longitude"]),
    (slot::AGE, &["age"]),
];

/// The slot of each of a layout's variables, if it has one.
pub fn assign_slots(variables: &[&str]) -> Vec<Option<usize>> {
    let unused = |name: &&str| (*name == "remote_ident").then_some(slot::UNUSED);
    let mut slots: Vec<_> = variables.iter().map(unused).collect();
    let has_request = variables.contains(&"request");
    for (slot, names) in
        SLOTS.into_iter().filter(|(slot, _)| !(has_request && slot::OF_REQUEST.contains(slot)))
    {
        if let Some(at) = names.iter().find_map(|name| variables.iter().position(|variable| variable == name))
        {
            slots[at] = Some(slot);
        }
    }
    slots
}

/// How a value is recognised.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Text,
    /// Text that runs on over `, ` and ` : `, as proxies and upstream servers are listed.
    List,
    /// Unquoted text with spaces: all that the fields after it leave over.
    Words,
    Integer,
    Decimal,
    /// As in the common log format, or ISO 8601.
    Time,
    /// A count since 1970, of so many microseconds each.
    UnixTime(f64),
    /// By a `strftime` pattern.
    PatternTime(Box<str>),
}

impl Kind {
    pub fn of(variable: &str) -> Self {
        match variable {
            "time_local" | "time_iso8601" => Self::Time,
            "msec" => Self::UnixTime(1e6),
            "status"
            | "body_bytes_sent"
            | "bytes_sent"
            | "request_length"
            | "age"
            | "server_port"
            | "remote_port"
            | "pid"
            | "connection"
            | "connection_requests"
            | "request_micros"
            | "request_millis" => Self::Integer,
            "request_time" | "gzip_ratio" | "latitude" | "longitude" => Self::Decimal,
            "remote_addr" | "host" => Self::List,
            name if name.ends_with("forwarded_for") || name.starts_with("upstream_") => Self::List,
            "http_user_agent" => Self::Words,
            _ => Self::Text,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text | Self::List | Self::Words)
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Text | Self::List | Self::Words => Type::String,
            Self::Integer => Type::Bigint,
            Self::Decimal => Type::Double,
            Self::Time | Self::UnixTime(_) | Self::PatternTime(_) => Type::Timestamp,
        }
    }
}
