//! Builds the wanted columns from a chunk's records.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::builder::{BooleanBuilder, Int64Builder};
use arrow_array::types::{Float64Type, TimestampMicrosecondType};
use arrow_buffer::Buffer;

use super::agent::Agents;
use super::record::Value;
use super::request;
use super::variable::slot;
use crate::batch::{Field, TextBuilder, Type};

/// Whether a line is in the located form. `*` leaves it out.
pub const LOCATED: &str = "_located";

/// Where a column's values come from.
#[derive(Clone, Copy)]
pub enum Origin {
    Slot(usize),
    Address,
    Path,
    Browser,
    Os,
    Bot,
    Located,
}

impl Origin {
    #[inline(always)]
    pub fn slot(self) -> usize {
        match self {
            Self::Slot(slot) => slot,
            Self::Address => slot::ADDRESS,
            Self::Path => slot::URL,
            Self::Browser | Self::Os | Self::Bot => slot::AGENT,
            Self::Located => slot::PROVINCE,
        }
    }
}

/// Every log's columns, and then those of a pasted format's other variables.
pub fn all(extras: &[Field]) -> Vec<(Field, Origin)> {
    let fixed = [
        ("ip", Type::String, Origin::Address),
        ("user", Type::String, Origin::Slot(slot::USER)),
        ("time", Type::Timestamp, Origin::Slot(slot::TIME)),
        ("method", Type::String, Origin::Slot(slot::METHOD)),
        ("url", Type::String, Origin::Slot(slot::URL)),
        ("path", Type::String, Origin::Path),
        ("protocol", Type::String, Origin::Slot(slot::PROTOCOL)),
        ("status", Type::Bigint, Origin::Slot(slot::STATUS)),
        ("bytes", Type::Bigint, Origin::Slot(slot::BYTES)),
        ("referer", Type::String, Origin::Slot(slot::REFERER)),
        ("user_agent", Type::String, Origin::Slot(slot::AGENT)),
        ("browser", Type::String, Origin::Browser),
        ("os", Type::String, Origin::Os),
        ("bot", Type::Boolean, Origin::Bot),
        ("province", Type::String, Origin::Slot(slot::PROVINCE)),
        ("latitude", Type::Double, Origin::Slot(slot::LATITUDE)),
        ("longitude", Type::Double, Origin::Slot(slot::LONGITUDE)),
        ("age", Type::Bigint, Origin::Slot(slot::AGE)),
        (LOCATED, Type::Boolean, Origin::Located),
    ];
    let mut columns = Vec::from(fixed.map(|(name, ty, origin)| (Field::new(name, ty), origin)));
    for (slot, extra) in (slot::EXTRA..).zip(extras) {
        let mut field = extra.clone();
        while columns.iter().any(|(known, _)| known.name == field.name) {
            field.name.push('_');
        }
        columns.push((field, Origin::Slot(slot)));
    }
    columns
}

pub enum Builder {
    Text(TextBuilder),
    /// Also times, and the bits of decimals.
    Numbers(Int64Builder),
    Flags(BooleanBuilder),
}

impl Builder {
    pub fn new(ty: &Type, chunk: &Buffer) -> Self {
        let rows = chunk.len() / 128;
        match ty {
            Type::String => Self::Text(TextBuilder::over(chunk.clone(), rows)),
            Type::Boolean => Self::Flags(BooleanBuilder::with_capacity(rows)),
            _ => Self::Numbers(Int64Builder::with_capacity(rows)),
        }
    }

    /// `value` is that of the origin's slot, and lies in `text`, which is the builder's chunk.
    #[inline(always)]
    pub fn push(&mut self, origin: Origin, value: Value, text: &str, is_located: bool, agents: &mut Agents) {
        match self {
            Self::Numbers(numbers) => numbers.append_option(value.is_present.then_some(value.number)),
            Self::Flags(flags) => flags.append_option(match origin {
                Origin::Located => Some(is_located),
                _ => value.range().map(|agent| agents.get(&text[agent]).is_bot),
            }),
            Self::Text(texts) => {
                let Some(range) = value.range() else { return texts.push_null() };
                let range = match origin {
                    Origin::Browser => return texts.push_option(agents.get(&text[range]).browser.as_deref()),
                    Origin::Os => return texts.push_option(agents.get(&text[range]).os.as_deref()),
                    Origin::Address => request::address(text.as_bytes(), range).range(),
                    Origin::Path => match request::path(text.as_bytes(), range) {
                        path if path.is_empty() => return texts.push("/"),
                        path => Some(path),
                    },
                    _ => Some(range),
                };
                match range {
                    // SAFETY: values start and end beside ASCII bytes or whole literals of the chunk's text.
                    Some(range) => unsafe { texts.push_range(range) },
                    None => texts.push_null(),
                }
            }
        }
    }

    pub fn finish(self, ty: &Type) -> ArrayRef {
        match (self, ty) {
            (Self::Text(texts), _) => texts.finish(),
            (Self::Flags(mut flags), _) => Arc::new(flags.finish()),
            (Self::Numbers(mut bits), Type::Double) => {
                Arc::new(bits.finish().unary::<_, Float64Type>(|bits| f64::from_bits(bits as u64)))
            }
            (Self::Numbers(mut times), Type::Timestamp) => {
                Arc::new(times.finish().reinterpret_cast::<TimestampMicrosecondType>())
            }
            (Self::Numbers(mut numbers), _) => Arc::new(numbers.finish()),
        }
    }
}
