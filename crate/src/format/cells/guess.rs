//! A column's type, as the set of ways in which all of its values so far can be read.
//!
//! Each value takes ways away and none puts one back, so the outcome does not depend on the order in which
//! threads see the values.

use super::date::{self, Order};
use super::number::{self, Mark, Number};
use crate::batch::Type;
use crate::format::Options;

/// There has been no value yet.
const UNSEEN: u16 = 1;
const BOOLEAN: u16 = 1 << 1;
const LIST: u16 = 1 << 2;
/// Numbers with a decimal point, a decimal comma, or whichever each file prefers.
const POINT: u16 = 1 << 3;
const COMMA: u16 = 1 << 4;
const LOCAL: u16 = 1 << 5;
/// Shifting one of those three by this gives the bit that says that the numbers are whole.
const WHOLE: u16 = 3;
/// Dates in each [`Order`], from this bit up.
const DATE: u16 = 1 << 9;
const DATES: u16 = DATE * 0b111;
const TIMELESS: u16 = 1 << 12;
/// No value has had two meanings.
const AGREED: u16 = 1 << 13;
const TYPES: u16 = UNSEEN | BOOLEAN | LIST | POINT | COMMA | LOCAL | DATES;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Guess {
    ways: u16,
    /// The ways of the elements, should the values be lists.
    element_ways: u16,
}

/// The way in which a column is read. A mark of `None` is each file's own.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    /// Text, for the given reason.
    Doubtful(&'static str),
    Boolean,
    Bigint(Option<Mark>),
    Double(Option<Mark>),
    Date(Order),
    Timestamp(Order),
    List,
}

const NUMBER_DOUBT: &str = "a number such as 1,234 or 1.234 may have a decimal mark or a thousands mark, and no \
                            value shows which. Set the reading option decimal to point or comma";
const DATE_DOUBT: &str = "its dates, like 01/02/2024, may be day first or month first, and no value shows which. \
                          Set the reading option dates to dmy, mdy or ymd";

impl Guess {
    pub const TEXT: Self = Self { ways: 0, element_ways: 0 };

    /// Before any value.
    pub fn new(options: &Options) -> Self {
        let marks = options.decimal.map_or(0, |mark| LOCAL | if mark == Mark::Point { COMMA } else { POINT });
        let orders = options.dates.map_or(0, |order| DATES ^ (DATE << order as u16));
        let ways = if options.is_all_text == Some(true) { 0 } else { !(marks | orders) };
        Self { ways, element_ways: ways & !LIST }
    }

    pub fn and(self, other: Self) -> Self {
        Self { ways: self.ways & other.ways, element_ways: self.element_ways & other.element_ways }
    }

    /// Whether the column is text whatever else comes.
    #[inline(always)]
    pub fn is_text(self) -> bool {
        self.ways & TYPES == 0
    }

    pub fn allows_list(self) -> bool {
        self.ways & LIST != 0
    }

    #[inline(always)]
    pub fn allows_both_marks(self) -> bool {
        self.ways & (POINT | COMMA) == POINT | COMMA
    }

    pub fn elements(self) -> Self {
        Self { ways: self.element_ways, element_ways: 0 }
    }

    pub fn kind(self) -> Kind {
        let has = |ways: u16| self.ways & ways != 0;
        let marks = [(POINT, Some(Mark::Point)), (COMMA, Some(Mark::Comma)), (LOCAL, None)];
        let order = Order::ALL.into_iter().find(|&order| has(DATE << order as u16));
        match (marks.into_iter().find(|(way, _)| has(*way)), order) {
            _ if has(UNSEEN) => Kind::Text,
            _ if has(BOOLEAN) => Kind::Boolean,
            _ if has(LIST) => Kind::List,
            _ if self.allows_both_marks() && !has(AGREED) => Kind::Doubtful(NUMBER_DOUBT),
            _ if (self.ways & DATES).count_ones() > 1 && !has(AGREED) => Kind::Doubtful(DATE_DOUBT),
            (Some((way, mark)), _) if has(way << WHOLE) => Kind::Bigint(mark),
            (Some((_, mark)), _) => Kind::Double(mark),
            (_, Some(order)) if has(TIMELESS) => Kind::Date(order),
            (_, Some(order)) => Kind::Timestamp(order),
            _ => Kind::Text,
        }
    }

    /// Whether values read under `other` are also right under this guess.
    pub fn reads_as(self, other: Self) -> bool {
        self.kind() == other.kind()
            && (self.kind() != Kind::List || self.elements().reads_as(other.elements()))
    }

    pub fn ty(self) -> Type {
        match self.kind() {
            Kind::Text | Kind::Doubtful(_) => Type::String,
            Kind::Boolean => Type::Boolean,
            Kind::Bigint(_) => Type::Bigint,
            Kind::Double(_) => Type::Double,
            Kind::Date(_) => Type::Date,
            Kind::Timestamp(_) => Type::Timestamp,
            Kind::List => Type::Array(Box::new(self.elements().ty())),
        }
    }

    pub fn doubt(self) -> Option<&'static str> {
        if let Kind::Doubtful(why) = self.kind() { Some(why) } else { None }
    }

    /// Takes in a trimmed value that does not stand for NULL.
    pub fn see(&mut self, text: &str, prefers_comma: bool) {
        let mut ways = if boolean(text).is_some() { BOOLEAN } else { 0 };
        if ways == 0 && self.ways & (POINT | COMMA | LOCAL) != 0 {
            ways = number_ways(text, prefers_comma);
        }
        if ways == 0 && self.ways & DATES != 0 {
            ways = date::read(text).map_or(0, |moment| date_ways(&moment));
        }
        self.ways &= ways;
    }

    pub fn see_moment(&mut self, moment: &date::Moment) {
        self.ways &= date_ways(moment);
    }

    /// Takes in that a value is marked as text, as a JSON string is. It may still be a date.
    pub fn see_string(&mut self) {
        self.ways &= !(BOOLEAN | POINT | COMMA | LOCAL);
    }

    pub fn see_list(&mut self, elements: Self) {
        *self = self.and(Self { ways: LIST, element_ways: elements.ways });
    }
}

fn number_ways(text: &str, prefers_comma: bool) -> u16 {
    let (point, comma) = (number::read(text, Mark::Point), number::read(text, Mark::Comma));
    let ways = |number, way: u16| match number {
        Some(Number::Whole(_)) => way | way << WHOLE,
        Some(Number::Decimal(_)) => way,
        None => 0,
    };
    let has_two_meanings = match (point, comma) {
        (Some(Number::Whole(_)), Some(Number::Decimal(_))) => true,
        (Some(Number::Decimal(_)), Some(Number::Whole(_))) => prefers_comma,
        (None, None) => return 0,
        _ => false,
    };
    let local = ways(if prefers_comma { comma } else { point }, LOCAL);
    ways(point, POINT) | ways(comma, COMMA) | local | if has_two_meanings { 0 } else { AGREED }
}

fn date_ways(moment: &date::Moment) -> u16 {
    let orders = (0..3).filter(|&order| moment.days[order].is_some()).map(|order| DATE << order).sum::<u16>();
    let days = || moment.days.iter().flatten();
    orders
        | if days().min() == days().max() { AGREED } else { 0 }
        | if moment.time.is_none() { TIMELESS } else { 0 }
}

pub fn boolean(text: &str) -> Option<bool> {
    let is_true = text.eq_ignore_ascii_case("true");
    (is_true || text.eq_ignore_ascii_case("false")).then_some(is_true)
}

/// Whether a trimmed value stands for NULL in a column that is not text.
pub fn is_missing(text: &str) -> bool {
    matches!(text, "" | "\\N" | "NULL" | "null" | "N/A" | "n/a" | "#N/A" | "NA" | "-")
}
