//! The one table of functions. It drives binding, docs/functions.md and the editor's completion.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::binding::{Argument, Binding, Context};
use super::call::Call;
use super::rows::Miss;
use super::zone::Zone;
use super::{arithmetic, array, compare, date, json, maths, regexp, sequence, text, unit, url, words};
use crate::batch::calendar::{Civil, weekday};
use crate::batch::{MICROS_PER_SECOND, Type, Value};
use crate::error::{Error, Result, suggestion};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Operator,
    Scalar,
    /// Evaluates an argument only in the rows that need it. The planner binds this kind and those below.
    Conditional,
    Generator,
    Aggregate,
    Window,
}

#[derive(Debug, Serialize)]
pub struct Function {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub kind: Kind,
    /// The heading that it stands under in the reference.
    pub topic: &'static str,
    pub signature: &'static str,
    pub summary: &'static str,
    /// An expression. Those of aggregates and windows read the columns `k` and `x`.
    pub example: &'static str,
    #[serde(skip)]
    arity: RangeInclusive<usize>,
    #[serde(skip)]
    binder: Option<fn(Binding) -> Result<Call>>,
}

impl Function {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }
}

/// Resolves a function, by its lower-case name, or an operator, by its symbol.
pub fn bind(name: &str, arguments: &[Argument], context: &Context) -> Result<Call> {
    let Some(function) = FUNCTIONS.iter().find(|function| function.names().any(|known| known == name)) else {
        let names =
            FUNCTIONS.iter().filter(|function| function.kind != Kind::Operator).flat_map(Function::names);
        return Err(Error::query(format!("There is no function {name}.{}", suggestion(name, names))));
    };
    let Function { name, signature, .. } = *function;
    match function.binder {
        Some(binder) if function.arity.contains(&arguments.len()) => {
            binder(Binding { name, signature, arguments, context })
        }
        _ => Err(Error::query(format!("{name} cannot be called this way. Write {signature}."))),
    }
}

const MANY: usize = usize::MAX;

macro_rules! table {
    (@binder) => { None };
    (@binder $binder:expr) => { Some($binder) };
    ($($kind:ident $topic:literal {
        $($name:literal $(| $alias:literal)*, $arity:expr, $signature:literal $(=> $binder:expr)?, $summary:literal, $example:literal;)*
    })*) => {
        &[$($(Function {
            name: $name,
            aliases: &[$($alias),*],
            kind: Kind::$kind,
            topic: $topic,
            signature: $signature,
            summary: $summary,
            example: $example,
            arity: $arity,
            binder: table!(@binder $($binder)?),
        }),*),*]
    };
}

pub static FUNCTIONS: &[Function] = table! {
    Operator "Operators" {
        "=" | "==", 2..=2, "a = b" => compare::comparison, "Equal. NULL if either side is.", "1 = 1";
        "<>" | "!=", 2..=2, "a <> b" => compare::comparison, "Not equal.", "'a' <> 'b'";
        "<", 2..=2, "a < b" => compare::comparison, "Less. Text compares by its UTF-8 bytes.", "'Z' < 'a'";
        "<=", 2..=2, "a <= b" => compare::comparison, "Less or equal.", "2 <= 2";
        ">", 2..=2, "a > b" => compare::comparison, "Greater.", "date '2012-09-17' > '2012-09-16'";
        ">=", 2..=2, "a >= b" => compare::comparison, "Greater or equal.", "1 >= 2";
        "<=>", 2..=2, "a <=> b" => compare::null_safe_equal, "Equal, where NULL equals NULL.", "null <=> null";
        "in", 2..=MANY, "a IN (b, ...)" => compare::is_in, "Equal to any in the list.", "404 in (403, 404)";
        "like", 2..=3, "text LIKE pattern [ESCAPE c]" => regexp::like,
            "Matches as a whole: % is any text, and _ one character.", "'/img/a.png' like '%.png'";
        "ilike", 2..=3, "text ILIKE pattern [ESCAPE c]" => regexp::like,
            "LIKE in any letter case.", "'GoogleBot' ilike '%bot'";
        "rlike" | "regexp" | "regexp_like", 2..=2, "text RLIKE regexp" => regexp::rlike,
            "Holds a match anywhere.", "'www.sina.com' rlike 'baidu|sina'";
        "+", 2..=2, "a + b" => arithmetic::add, "Adds numbers, or days to a date.", "date '2012-09-30' + 1";
        "-", 2..=2, "a - b" => arithmetic::subtract, "Subtracts numbers, or days from a date.", "7 - 2";
        "*", 2..=2, "a * b" => arithmetic::multiply, "Multiplies.", "7 * 2";
        "/", 2..=2, "a / b" => arithmetic::divide, "Divides, giving a DOUBLE.", "7 / 2";
        "div", 2..=2, "a DIV b" => arithmetic::div, "Divides and drops the fraction.", "7 div 2";
        "%" | "mod", 2..=2, "a % b" => arithmetic::remainder, "The remainder, with the sign of a.", "-7 % 3";
        "negative", 1..=1, "-a" => arithmetic::negative, "Changes the sign.", "-(1 + 2)";
        "&", 2..=2, "a & b" => |b| arithmetic::bitwise(b, |x, y| x & y), "Bitwise and.", "6 & 3";
        "|", 2..=2, "a | b" => |b| arithmetic::bitwise(b, |x, y| x | y), "Bitwise or.", "6 | 3";
        "^", 2..=2, "a ^ b" => |b| arithmetic::bitwise(b, |x, y| x ^ y), "Bitwise exclusive or.", "6 ^ 3";
        "~", 1..=1, "~a" => |b| arithmetic::bitwise(b, |x, _| !x), "Bitwise not.", "~6";
        "[]", 2..=2, "array[index]" => |b| array::get(b, Miss::Fault("the array has no such element; get gives NULL instead")),
            "The element at an index from 0.", "split('a b', ' ')[1]";
    }
    Conditional "Conditions" {
        "if", 3..=3, "if(condition, a, b)", "a if the condition is true, else b.", "if(1 > 2, 'yes', 'no')";
        "coalesce" | "nvl" | "ifnull", 1..=MANY, "coalesce(a, ...)",
            "The first value that is not NULL.", "coalesce(null, 0)";
        "nullif", 2..=2, "nullif(a, b)", "NULL if a equals b, else a.", "nullif('-', '-')";
    }
    Scalar "Conditions" {
        "greatest", 2..=MANY, "greatest(a, b, ...)" => compare::extreme,
            "The largest value that is not NULL.", "greatest(1, null, 3)";
        "least", 2..=MANY, "least(a, b, ...)" => compare::extreme,
            "The smallest value that is not NULL.", "least(1, null, 3)";
        "nvl2", 3..=3, "nvl2(a, b, c)" => compare::nvl2, "b if a is not NULL, else c.", "nvl2(null, 'known', 'unknown')";
        "raise_error", 1..=1, "raise_error(message)" => raise_error,
            "Fails the query with a message.", "if(1 < 2, 'fine', raise_error('out of order'))";
    }
    Scalar "Text" {
        "length" | "char_length" | "character_length" | "len", 1..=1, "length(text)"
            => |b| text::measure(b, text::characters), "The number of characters.", "length('新闻')";
        "octet_length", 1..=1, "octet_length(text)" => |b| text::measure(b, |text| text.len() as i64),
            "The number of bytes in UTF-8.", "octet_length('新闻')";
        "lower" | "lcase", 1..=1, "lower(text)" => |b| text::rewrite(b, text::lower), "Lower case.", "lower('GET')";
        "upper" | "ucase", 1..=1, "upper(text)" => |b| text::rewrite(b, text::upper), "Upper case.", "upper('get')";
        "initcap", 1..=1, "initcap(text)" => |b| text::rewrite(b, text::initcap),
            "A capital after each space.", "initcap('new YORK')";
        "trim", 1..=2, "trim([characters FROM ]text)" => text::trim,
            "Removes spaces, or the given characters, from both ends.", "trim('/' from '/a/b/')";
        "ltrim", 1..=2, "ltrim([characters, ]text)" => text::trim, "Trims the start.", "ltrim('0', '0070')";
        "rtrim", 1..=2, "rtrim([characters, ]text)" => text::trim, "Trims the end.", "rtrim('0', '0070')";
        "substr" | "substring", 2..=3, "substr(text, start[, length])" => text::substr,
            "A part. A negative start counts from the end.", "substr('CCTV-13', 6, 2)";
        "left", 2..=2, "left(text, length)" => text::end, "The first characters.", "left('CCTV-13', 4)";
        "right", 2..=2, "right(text, length)" => text::end, "The last characters.", "right('CCTV-13', 2)";
        "substring_index", 3..=3, "substring_index(text, delimiter, n)" => text::substring_index,
            "What precedes the nth delimiter; if n is negative, what follows the nth from the end.",
            "substring_index('www.sina.com', '.', -2)";
        "split_part", 3..=3, "split_part(text, delimiter, n)" => text::split_part,
            "The nth part, or empty text. A negative n counts from the end.", "split_part('GET /a HTTP/1.1', ' ', 2)";
        "instr", 2..=2, "instr(text, part)" => text::position, "The position of part, or 0.", "instr('a=b', '=')";
        "locate" | "position", 2..=3, "locate(part, text[, start])" => text::position,
            "The position of part from start on, or 0.", "locate('/', '/a/b', 2)";
        "contains", 2..=2, "contains(text, part)" => |b| text::test(b, text::contains),
            "Whether text holds part.", "contains('Googlebot', 'bot')";
        "startswith", 2..=2, "startswith(text, part)" => |b| text::test(b, |text, part| text.starts_with(part)),
            "Whether text starts with part.", "startswith('/api/v1', '/api')";
        "endswith", 2..=2, "endswith(text, part)" => |b| text::test(b, |text, part| text.ends_with(part)),
            "Whether text ends with part.", "endswith('a.png', '.jpg')";
        "concat", 0..=MANY, "concat(a, ...)"
            => |b| if b.has_array() { array::concat(b) } else { text::concat(b) },
            "Joins texts or arrays, as a || b does. NULL if any is.", "concat('CCTV-', 13)";
        "concat_ws", 1..=MANY, "concat_ws(separator, a, ...)" => text::concat_ws,
            "Joins texts and arrays' elements, skipping NULLs.", "concat_ws('-', 'a', null, 'b')";
        "replace", 2..=3, "replace(text, old[, new])" => text::replace,
            "Replaces or removes every occurrence.", "replace('1,234', ',')";
        "translate", 3..=3, "translate(text, from, to)" => text::translate,
            "Replaces each character of from by its counterpart, or removes it.", "translate('（1）', '（）', '()')";
        "lpad", 2..=3, "lpad(text, length[, pad])" => text::pad, "Pads the start, or cuts, to a length.", "lpad('7', 3, '0')";
        "rpad", 2..=3, "rpad(text, length[, pad])" => text::pad, "Pads the end, or cuts, to a length.", "rpad('7', 3, '.')";
        "repeat", 2..=2, "repeat(text, n)" => text::repeat, "The text n times.", "repeat('#', 3)";
        "reverse", 1..=1, "reverse(value)" => reverse, "A text or array backwards.", "reverse('abc')";
        "ascii", 1..=1, "ascii(text)" => |b| text::measure(b, |text| text.chars().next().map_or(0, |first| first as i64)),
            "The code of the first character.", "ascii('A')";
        "chr" | "char", 1..=1, "chr(code)" => text::chr, "The character with a code, modulo 256.", "chr(65)";
        "words", 1..=1, "words(text)" => words::words,
            "The Unicode words, in lower case, with Chinese segmented. Spark lacks it.", "words('It is 新闻联播 time!')";
    }
    Scalar "URLs and JSON" {
        "parse_url", 2..=3, "parse_url(url, part[, key])" => url::parse_url,
            "The HOST, PATH, QUERY (or one key of it), REF, PROTOCOL, FILE, AUTHORITY or USERINFO.",
            "parse_url('http://a.example/s?q=tv&p=2', 'QUERY', 'q')";
        "try_parse_url", 2..=3, "try_parse_url(url, part[, key])" => url::parse_url,
            "parse_url, or NULL if the URL is not valid.", "try_parse_url('http://a.example/a b', 'HOST')";
        "url_decode", 1..=1, "url_decode(text)" => url::url_decode,
            "Decodes percent escapes as UTF-8, and + as a space.", "url_decode('24%E5%B0%8F%E6%97%B6')";
        "try_url_decode", 1..=1, "try_url_decode(text)" => url::url_decode,
            "url_decode, or NULL if an escape is broken.", "try_url_decode('100%')";
        "url_encode", 1..=1, "url_encode(text)" => |b| text::rewrite(b, url::encode),
            "Encodes as a form does.", "url_encode('a b&c')";
        "get_json_object", 2..=2, "get_json_object(json, path)" => json::get_json_object,
            "The value at a path of .key, ['key'], [index] and [*] steps, as text.",
            r#"get_json_object('{"a": [1, 2]}', '$.a[1]')"#;
    }
    Scalar "Regular expressions" {
        "regexp_extract", 2..=3, "regexp_extract(text, regexp[, group])" => regexp::extract,
            "A group (default 1; 0 is all) of the first match, or empty text.",
            "regexp_extract('id=42', 'id=([0-9]+)')";
        "regexp_extract_all", 2..=3, "regexp_extract_all(text, regexp[, group])" => regexp::extract_all,
            "A group (default 1; 0 is all) of every match.", "regexp_extract_all('to be, or', '[a-z]+', 0)";
        "regexp_replace", 3..=3, "regexp_replace(text, regexp, replacement)" => regexp::replace,
            "Replaces every match. $1 stands for a group.", "regexp_replace('09/17', '(.+)/(.+)', '$2.$1')";
        "regexp_count", 2..=2, "regexp_count(text, regexp)" => regexp::count,
            "The number of matches.", "regexp_count('/a/b/c', '/')";
        "split", 2..=3, "split(text, regexp[, limit])" => regexp::split,
            "The parts between matches, at most limit of them.", "split('a,b;c', '[,;]')";
    }
    Scalar "Arrays" {
        "array", 0..=MANY, "array(a, ...)" => array::array, "An array of the arguments.", "array(1, 2)";
        "size" | "array_size" | "cardinality", 1..=1, "size(array)" => array::size,
            "The number of elements.", "size(split('a b', ' '))";
        "element_at", 2..=2, "element_at(array, n)" => array::element_at,
            "The nth element, from 1. A negative n counts from the end.", "element_at(array(5, 6), -1)";
        "try_element_at", 2..=2, "try_element_at(array, n)" => array::element_at,
            "element_at, or NULL beyond the array.", "try_element_at(array(5, 6), 3)";
        "get", 2..=2, "get(array, index)" => |b| array::get(b, Miss::Null),
            "The element at an index from 0, or NULL beyond the array.", "get(array(5, 6), 2)";
        "array_contains", 2..=2, "array_contains(array, value)" => array::search,
            "Whether an element equals value.", "array_contains(array(5, 6), 6)";
        "array_position", 2..=2, "array_position(array, value)" => array::search,
            "The position of value, from 1, or 0.", "array_position(array(5, 6), 6)";
        "array_remove", 2..=2, "array_remove(array, value)" => array::search,
            "Without the elements that equal value.", "array_remove(split('a  b', ' '), '')";
        "array_distinct", 1..=1, "array_distinct(array)" => array::distinct,
            "Without repeats.", "array_distinct(array(2, 1, 2))";
        "array_min", 1..=1, "array_min(array)" => array::extreme, "The smallest element.", "array_min(array(2, 1))";
        "array_max", 1..=1, "array_max(array)" => array::extreme, "The largest element.", "array_max(array(2, 1))";
        "sort_array", 1..=2, "sort_array(array[, ascending])" => array::sort,
            "Sorted, with NULL as the smallest.", "sort_array(array(2, 3, 1), false)";
        "slice", 3..=3, "slice(array, start, length)" => array::slice,
            "A part. A negative start counts from the end.", "slice(array(5, 6, 7), 2, 2)";
        "array_join", 2..=3, "array_join(array, separator[, for_null])" => array::join,
            "The elements as one text.", "array_join(array('a', 'b'), '/')";
        "sequence", 2..=4, "sequence(start, stop[, step])" => sequence::sequence,
            "Counts from start to stop. For dates and times, step is an INTERVAL.", "sequence(1, 7, 3)";
    }
    Generator "Arrays" {
        "explode", 1..=1, "explode(array)", "One row for each element.", "explode(split('a b', ' '))";
        "explode_outer", 1..=1, "explode_outer(array)",
            "explode, but one NULL row for an array that is empty or NULL.", "explode_outer(sequence(1, null))";
        "posexplode" | "posexplode_outer", 1..=1, "posexplode(array)",
            "Two columns: each element's index from 0, and the element.", "posexplode(array('a', 'b'))";
    }
    Scalar "Numbers" {
        "abs", 1..=1, "abs(x)" => maths::abs, "The magnitude.", "abs(-3)";
        "sign" | "signum", 1..=1, "sign(x)" => |b| maths::real(b, |x| if x == 0.0 { x } else { x.signum() }),
            "-1, 0 or 1.", "sign(-3)";
        "round", 1..=2, "round(x[, places])" => maths::round, "Rounds, halves away from zero.", "round(2 / 3, 2)";
        "floor", 1..=1, "floor(x)" => |b| maths::to_whole(b, f64::floor), "Rounds down.", "floor(-2.5)";
        "ceil" | "ceiling", 1..=1, "ceil(x)" => |b| maths::to_whole(b, f64::ceil), "Rounds up.", "ceil(2.1)";
        "pmod", 2..=2, "pmod(a, b)" => arithmetic::pmod, "The positive remainder.", "pmod(-7, 3)";
        "sqrt", 1..=1, "sqrt(x)" => |b| maths::real(b, f64::sqrt), "The square root.", "sqrt(9)";
        "pow" | "power", 2..=2, "pow(x, y)" => maths::pow, "x to the power y.", "pow(2, 10)";
        "exp", 1..=1, "exp(x)" => |b| maths::real(b, f64::exp), "e to the power x.", "exp(0)";
        "ln", 1..=1, "ln(x)" => |b| maths::logarithm(b, f64::ln),
            "The natural logarithm. Logarithms of zero and below are NULL.", "ln(1)";
        "log", 1..=2, "log([base, ]x)" => |b| maths::logarithm(b, f64::ln),
            "The logarithm, by default the natural one.", "log(2, 8)";
        "log10", 1..=1, "log10(x)" => |b| maths::logarithm(b, f64::log10), "The logarithm to base 10.", "log10(1000)";
        "log2", 1..=1, "log2(x)" => |b| maths::logarithm(b, f64::log2), "The logarithm to base 2.", "log2(8)";
        "pi", 0..=0, "pi()" => |b| date::constant(b, Value::Double(std::f64::consts::PI), Type::Double),
            "The constant π.", "round(pi(), 4)";
        "isnan", 1..=1, "isnan(x)" => maths::isnan, "Whether x is NaN.", "isnan(sqrt(-1))";
        "shiftleft" | "<<", 2..=2, "shiftleft(x, bits)"
            => |b| arithmetic::bitwise(b, |x, bits| x.wrapping_shl(bits as u32)),
            "Shifts 64 bits to the left.", "shiftleft(1, 8)";
        "shiftright" | ">>", 2..=2, "shiftright(x, bits)"
            => |b| arithmetic::bitwise(b, |x, bits| x.wrapping_shr(bits as u32)),
            "Shifts to the right, keeping the sign.", "shiftright(3232235777, 24)";
        "try_add", 2..=2, "try_add(a, b)" => arithmetic::add,
            "a + b, or NULL on overflow.", "try_add(9223372036854775807, 1)";
        "try_subtract", 2..=2, "try_subtract(a, b)" => arithmetic::subtract,
            "a - b, or NULL on overflow.", "try_subtract(-2, 9223372036854775807)";
        "try_multiply", 2..=2, "try_multiply(a, b)" => arithmetic::multiply,
            "a * b, or NULL on overflow.", "try_multiply(9223372036854775807, 2)";
        "try_divide", 2..=2, "try_divide(a, b)" => arithmetic::divide,
            "a / b, or NULL if b is zero.", "try_divide(1, 0)";
    }
    Scalar "Dates and times" {
        "year", 1..=1, "year(date)" => |b| date::date_part(b, |days| Civil::of(days).year),
            "The year.", "year('2012-09-17')";
        "quarter", 1..=1, "quarter(date)" => |b| date::date_part(b, |days| Civil::of(days).month.div_ceil(3) as i32),
            "The quarter, 1 to 4.", "quarter('2012-09-17')";
        "month", 1..=1, "month(date)" => |b| date::date_part(b, |days| Civil::of(days).month as i32),
            "The month, 1 to 12.", "month('2012-09-17')";
        "weekofyear", 1..=1, "weekofyear(date)" => |b| date::date_part(b, date::week_of_year),
            "The ISO week, 1 to 53.", "weekofyear('2012-09-17')";
        "day" | "dayofmonth", 1..=1, "day(date)" => |b| date::date_part(b, |days| Civil::of(days).day as i32),
            "The day of the month.", "day('2012-09-17')";
        "dayofyear", 1..=1, "dayofyear(date)" => |b| date::date_part(b, |days| Civil::of(days).day_of_year()),
            "The day of the year, from 1.", "dayofyear('2012-09-17')";
        "dayofweek", 1..=1, "dayofweek(date)" => |b| date::date_part(b, |days| (weekday(days) + 1) % 7 + 1),
            "1 for Sunday to 7 for Saturday.", "dayofweek('2012-09-17')";
        "weekday", 1..=1, "weekday(date)" => |b| date::date_part(b, weekday),
            "0 for Monday to 6 for Sunday.", "weekday('2012-09-17')";
        "hour", 1..=1, "hour(time)" => |b| date::time_part(b, |seconds| seconds / 3600),
            "The hour, 0 to 23.", "hour('2012-09-17 23:51:45')";
        "minute", 1..=1, "minute(time)" => |b| date::time_part(b, |seconds| seconds / 60 % 60),
            "The minute.", "minute('2012-09-17 23:51:45')";
        "second", 1..=1, "second(time)" => |b| date::time_part(b, |seconds| seconds % 60),
            "The whole second.", "second('2012-09-17 23:51:45')";
        "to_date" | "date", 1..=2, "to_date(value[, pattern])" => |b| date::to_time(b, Type::Date),
            "Reads a date, or takes the date of a time.", "to_date('2020年1月5日', 'yyyy年M月d日')";
        "try_to_date", 1..=2, "try_to_date(value[, pattern])" => |b| date::to_time(b, Type::Date),
            "to_date, or NULL if the text does not fit.", "try_to_date('soon')";
        "to_timestamp" | "timestamp", 1..=2, "to_timestamp(value[, pattern])"
            => |b| date::to_time(b, Type::Timestamp),
            "Reads a time.", "to_timestamp('17/Sep/2012:23:51:45', 'dd/MMM/yyyy:HH:mm:ss')";
        "try_to_timestamp", 1..=2, "try_to_timestamp(value[, pattern])" => |b| date::to_time(b, Type::Timestamp),
            "to_timestamp, or NULL if the text does not fit.", "try_to_timestamp('soon')";
        "make_date", 3..=3, "make_date(year, month, day)" => date::make_date,
            "A date from its parts.", "make_date(2012, 9, 17)";
        "date_format", 2..=2, "date_format(time, pattern)" => date::date_format,
            "Writes a date or time.", "date_format('2012-09-17', 'yyyy-MM')";
        "date_trunc", 2..=2, "date_trunc(unit, time)" => unit::date_trunc,
            "The start of the year, quarter, month, week, day, hour, minute or second.",
            "date_trunc('hour', '2012-09-17 23:51:45')";
        "trunc", 2..=2, "trunc(date, unit)" => unit::trunc,
            "The first day of the year, quarter, month or week.", "trunc('2012-09-17', 'month')";
        "last_day", 1..=1, "last_day(date)" => date::last_day, "The last day of the month.", "last_day('2012-02-01')";
        "date_add" | "dateadd", 2..=2, "date_add(date, days)" => arithmetic::date_add,
            "Adds days.", "date_add('2012-09-17', 14)";
        "date_sub", 2..=2, "date_sub(date, days)" => arithmetic::date_sub,
            "Subtracts days.", "date_sub('2012-09-17', 17)";
        "add_months", 2..=2, "add_months(date, months)" => date::add_months,
            "Adds months, stopping at a month's last day.", "add_months('2012-01-31', 1)";
        "datediff" | "date_diff", 2..=2, "datediff(end, start)" => date::datediff,
            "The days from start to end.", "datediff('2012-10-01', '2012-09-17')";
        "months_between", 2..=2, "months_between(end, start)" => date::months_between,
            "The months from start to end, with a fraction.", "months_between('2012-12-17', '2012-09-17')";
        "timestampadd", 3..=3, "timestampadd(UNIT, count, time)" => unit::timestampadd,
            "Adds units of time.", "timestampadd(MINUTE, 10, timestamp '2012-09-17 23:51:45')";
        "timestampdiff", 3..=3, "timestampdiff(UNIT, start, end)" => unit::timestampdiff,
            "The whole units from start to end.", "timestampdiff(HOUR, '2012-09-17', '2012-09-18 01:30:00')";
        "current_date" | "curdate", 0..=0, "current_date()" => |b| date::current(b, Type::Date),
            "Today.", "current_date() > '2012-09-17'";
        "current_timestamp" | "now", 0..=0, "current_timestamp()" => |b| date::current(b, Type::Timestamp),
            "The time at which the query was planned.", "current_timestamp() > '2012-09-17'";
    }
    Scalar "Unix time and zones" {
        "from_unixtime", 1..=2, "from_unixtime(seconds[, pattern])" => date::from_unixtime,
            "Writes a Unix time as text.", "from_unixtime(1347840000, 'yyyyMMddHHmmss')";
        "unix_timestamp" | "to_unix_timestamp", 0..=2, "unix_timestamp([value[, pattern]])" => date::unix_timestamp,
            "The Unix time of a text, date or time, or of now.", "unix_timestamp('2012-09-17 00:00:00')";
        "unix_seconds", 1..=1, "unix_seconds(time)" => |b| date::to_unix(b, MICROS_PER_SECOND),
            "Seconds since 1970.", "unix_seconds(timestamp '2012-09-17 00:00:00')";
        "unix_millis", 1..=1, "unix_millis(time)" => |b| date::to_unix(b, 1000),
            "Milliseconds since 1970.", "unix_millis(timestamp '2012-09-17 00:00:00')";
        "unix_micros", 1..=1, "unix_micros(time)" => |b| date::to_unix(b, 1),
            "Microseconds since 1970.", "unix_micros(timestamp '2012-09-17 00:00:00')";
        "unix_date", 1..=1, "unix_date(date)" => date::unix_date, "Days since 1970.", "unix_date(date '2012-09-17')";
        "timestamp_seconds", 1..=1, "timestamp_seconds(seconds)" => |b| date::from_unix(b, MICROS_PER_SECOND),
            "The time that many seconds after 1970.", "timestamp_seconds(1347840000)";
        "timestamp_millis", 1..=1, "timestamp_millis(milliseconds)" => |b| date::from_unix(b, 1000),
            "The time that many milliseconds after 1970.", "timestamp_millis(1347840000250)";
        "timestamp_micros", 1..=1, "timestamp_micros(microseconds)" => |b| date::from_unix(b, 1),
            "The time that many microseconds after 1970.", "timestamp_micros(1347840000000001)";
        "date_from_unix_date", 1..=1, "date_from_unix_date(days)" => date::date_from_unix_date,
            "The date that many days after 1970.", "date_from_unix_date(15600)";
        "from_utc_timestamp", 2..=2, "from_utc_timestamp(time, zone)" => |b| date::shift_zone(b, Zone::to_wall),
            "Moves a UTC time to a zone's clock.", "from_utc_timestamp('2012-09-17 00:00:00', '+08:00')";
        "to_utc_timestamp", 2..=2, "to_utc_timestamp(time, zone)" => |b| date::shift_zone(b, Zone::to_unix),
            "Moves a time on a zone's clock to UTC.", "to_utc_timestamp('2012-09-17 00:00:00', '+08:00')";
    }
    Aggregate "Aggregates" {
        "count", 1..=MANY, "count(* | [DISTINCT] x, ...)",
            "The rows, or those without a NULL, or the distinct ones, exactly.", "count(distinct k)";
        "count_if", 1..=1, "count_if(condition)", "The rows in which the condition is true.", "count_if(x > 1)";
        "sum", 1..=1, "sum(x)", "The total.", "sum(x)";
        "bit_or", 1..=1, "bit_or(x)", "The bits that are set in any value.", "bit_or(x)";
        "avg" | "mean", 1..=1, "avg(x)", "The mean.", "avg(x)";
        "min", 1..=1, "min(x)", "The smallest value.", "min(x)";
        "max", 1..=1, "max(x)", "The largest value.", "max(x)";
        "min_by", 2..=2, "min_by(x, y)", "x in the row with the smallest y.", "min_by(k, x)";
        "max_by", 2..=2, "max_by(x, y)", "x in the row with the largest y.", "max_by(k, x)";
        "stddev" | "stddev_samp", 1..=1, "stddev(x)", "The sample standard deviation.", "round(stddev(x), 3)";
        "stddev_pop", 1..=1, "stddev_pop(x)", "The population standard deviation.", "round(stddev_pop(x), 3)";
        "variance" | "var_samp", 1..=1, "variance(x)", "The sample variance.", "round(variance(x), 3)";
        "var_pop", 1..=1, "var_pop(x)", "The population variance.", "round(var_pop(x), 3)";
        "percentile", 2..=2, "percentile(x, fraction)", "The exact percentile, interpolated.", "percentile(x, 0.75)";
        "median", 1..=1, "median(x)", "The exact median.", "median(x)";
        "first", 1..=2, "first(x[, ignore_nulls])", "The first value, in input order.", "first(x)";
        "last", 1..=2, "last(x[, ignore_nulls])", "The last value, in input order.", "last(x)";
        "collect_list", 1..=1, "collect_list(x)", "The values that are not NULL, as an array.", "collect_list(k)";
        "collect_set", 1..=1, "collect_set(x)", "The distinct values, as an array.", "sort_array(collect_set(k))";
    }
    Window "Windows" {
        "row_number", 0..=0, "row_number() OVER (...)",
            "The row's number in its partition.", "row_number() over (partition by k order by x)";
        "rank", 0..=0, "rank() OVER (...)", "The rank, with gaps after ties.", "rank() over (order by k)";
        "dense_rank", 0..=0, "dense_rank() OVER (...)", "The rank, without gaps.", "dense_rank() over (order by k)";
        "ntile", 1..=1, "ntile(n) OVER (...)", "Which of n equal parts the row is in.", "ntile(2) over (order by x)";
        "lag", 1..=3, "lag(x[, offset[, default]]) OVER (...)", "x in an earlier row.", "lag(x) over (order by x)";
        "lead", 1..=3, "lead(x[, offset[, default]]) OVER (...)",
            "x in a later row.", "lead(x, 1, 0) over (order by x)";
        "first_value", 1..=2, "first_value(x[, ignore_nulls]) OVER (...)",
            "x in the frame's first row.", "first_value(x) over (partition by k order by x)";
        "last_value", 1..=2, "last_value(x[, ignore_nulls]) OVER (...)",
            "x in the frame's last row.", "last_value(k) over (order by x)";
    }
};

fn raise_error(binding: Binding) -> Result<Call> {
    binding.call(&[Type::String], Type::Null, |rows| match Value::at(&rows.operands[0].array, 0) {
        Value::String(message) => Err(Error::value(message)),
        _ => Err(Error::value("The query called raise_error.")),
    })
}

fn reverse(binding: Binding) -> Result<Call> {
    match binding.has_array() {
        true => array::reverse(binding),
        false => text::rewrite(binding, |text, result| result.extend(text.chars().rev())),
    }
}
