//! The functions that take a regular expression or a `LIKE` pattern.
//!
//! Each batch clones its regex: threads that share one contend for its scratch space on every search.

use std::ops::Range;

use memchr::memmem::Finder;
use regex::{CaptureLocations, Regex};

use super::binding::Binding;
use super::call::{Call, Kernel, kernel};
use super::pattern::Pattern;
use super::rows::{Cell, Miss};
use super::texts::append;
use crate::batch::Type::{self, Bigint, Boolean};
use crate::error::{Error, Result};

const TEXT: Type = Type::String;
const NO_GROUP: Miss = Miss::Fault("the pattern has no such group; group 0 is the whole match");

fn predicate(test: impl Fn(&str) -> bool + Send + Sync + 'static) -> Kernel {
    kernel(move |rows| {
        let texts = rows.texts(0);
        rows.each(|row| Ok(test(texts.at(row))))
    })
}

fn matches(regex: Regex) -> Kernel {
    kernel(move |rows| {
        let (texts, regex) = (rows.texts(0), regex.clone());
        rows.each(|row| Ok(regex.is_match(texts.at(row))))
    })
}

pub fn rlike(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT], Boolean, |pattern| Ok(matches(Pattern::new(pattern)?.regex)))
}

/// `LIKE` and `ILIKE`.
pub fn like(binding: Binding) -> Result<Call> {
    let mut characters = if binding.has(2) { binding.constant_text(2).unwrap_or("") } else { "\\" }.chars();
    let (Some(escape), None) = (characters.next(), characters.next()) else {
        return Err(Error::query("The ESCAPE of LIKE must be one character."));
    };
    let any_case = binding.name == "ilike";
    binding.compiled(1, &[TEXT], Boolean, move |pattern| {
        let (mut regex, mut literals) = (String::new(), vec![String::new()]);
        let (mut characters, mut simple) = (pattern.chars(), !any_case);
        while let Some(character) = characters.next() {
            let literal = match character {
                _ if character == escape => {
                    characters.next().filter(|next| ['%', '_', escape].contains(next))
                }
                '%' | '_' => {
                    regex.push_str(if character == '%' { ".*" } else { "." });
                    literals.push(String::new());
                    simple &= character == '%';
                    continue;
                }
                _ => Some(character),
            };
            let misplaced =
                || Error::query(format!("In the pattern '{pattern}', {escape} must precede %, _ or itself."));
            let literal = literal.ok_or_else(misplaced)?;
            regex.push_str(&regex::escape(literal.encode_utf8(&mut [0; 4])));
            literals.last_mut().into_iter().for_each(|last| last.push(literal));
        }
        if simple && literals.len() > 1 {
            return Ok(literals_in_order(literals));
        }
        let regex = Regex::new(&format!("(?s{})^{regex}$", if any_case { "i" } else { "" }));
        let regex = regex.map_err(|_| Error::query("The LIKE pattern is too long."))?;
        Ok(matches(regex))
    })
}

/// Matches `first%middle%...%last`.
fn literals_in_order(mut literals: Vec<String>) -> Kernel {
    let (first, last) = (literals.remove(0), literals.pop().unwrap_or_default());
    let middle: Vec<_> = literals.iter().map(|literal| Finder::new(literal).into_owned()).collect();
    predicate(move |text| {
        // Comparing with an empty String hands memcmp a dangling pointer, which some processors stall on.
        let rest = if first.is_empty() { Some(text) } else { text.strip_prefix(&first) };
        let inner = if last.is_empty() { rest } else { rest.and_then(|rest| rest.strip_suffix(&last)) };
        let after = |rest: &'_ [u8], finder: &Finder| Some(finder.find(rest)? + finder.needle().len());
        let find_all = |inner: &str| {
            middle.iter().try_fold(0, |from, finder| Some(from + after(&inner.as_bytes()[from..], finder)?))
        };
        inner.and_then(find_all).is_some()
    })
}

/// Reads the groups of matches, with no allocation for each.
struct Groups<'a> {
    regex: &'a Regex,
    locations: CaptureLocations,
}

impl<'a> Groups<'a> {
    fn new(regex: &'a Regex) -> Self {
        Self { regex, locations: regex.capture_locations() }
    }

    fn index(&self, group: i64) -> Cell<usize> {
        usize::try_from(group).ok().filter(|&group| group < self.locations.len()).ok_or(NO_GROUP)
    }

    fn search(&mut self, text: &str, from: usize) -> bool {
        self.regex.captures_read_at(&mut self.locations, text, from).is_some()
    }

    /// Empty for a group that took no part in the match.
    fn range(&self, group: usize) -> Range<usize> {
        self.locations.get(group).map_or(0..0, |(start, end)| start..end)
    }
}

pub fn extract(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT, TEXT, Bigint], TEXT, |pattern| {
        let regex = Pattern::new(pattern)?.regex;
        Ok(kernel(move |rows| {
            let regex = regex.clone();
            let (wanted, mut groups) = (rows.bigint_or(2, &1), Groups::new(&regex));
            rows.part(0, |row, text| match wanted.at(row) {
                0 => Ok(regex.find(text).map_or("", |found| found.as_str())),
                group if groups.search(text, 0) => Ok(&text[groups.range(groups.index(group)?)]),
                _ => Ok(""),
            })
        }))
    })
}

pub fn extract_all(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT, TEXT, Bigint], Type::Array(Box::new(TEXT)), |pattern| {
        let pattern = Pattern::new(pattern)?;
        Ok(kernel(move |rows| {
            let pattern = pattern.clone();
            let (wanted, mut groups) = (rows.bigint_or(2, &1), Groups::new(&pattern.regex));
            rows.parts(|row, parts| {
                let whole = parts.whole;
                match groups.index(wanted.at(row)) {
                    Ok(0) => pattern.each_spans(
                        whole,
                        // SAFETY: these are matches in the text.
                        #[inline(always)]
                        |found| unsafe { parts.extend(found) },
                    ),
                    Ok(group) => pattern.each_match(whole, |found| {
                        groups.search(whole.text, found.start);
                        parts.push(groups.range(group));
                    }),
                    Err(miss) if pattern.regex.is_match(whole.text) => return Err(miss),
                    Err(_) => {}
                }
                Ok(())
            })
        }))
    })
}

pub fn count(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT], Bigint, |pattern| {
        let pattern = Pattern::new(pattern)?;
        Ok(kernel(move |rows| {
            let pattern = pattern.clone();
            let texts = rows.texts(0);
            rows.each(|row| {
                let mut count = 0i64;
                pattern.each_match(texts.located(row), |_| count += 1);
                Ok(count)
            })
        }))
    })
}

pub fn replace(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT], TEXT, |pattern| {
        let pattern = Pattern::new(pattern)?;
        Ok(kernel(move |rows| {
            let pattern = pattern.clone();
            let (texts, replacements, mut groups) =
                (rows.texts(0), rows.texts(2), Groups::new(&pattern.regex));
            rows.written(|row, result| {
                let (whole, replacement) = (texts.located(row), replacements.at(row));
                let (mut copied, mut outcome) = (0, Ok(()));
                pattern.each_match(whole, |found| {
                    result.push_str(&whole.text[copied..found.start]);
                    outcome = outcome
                        .and_then(|()| expand(replacement, &mut groups, whole.text, found.start, result));
                    copied = found.end;
                });
                result.push_str(&whole.text[copied..]);
                outcome
            })
        }))
    })
}

/// Appends the replacement for the match at `start`: `$1` is a group, and a backslash quotes what follows it.
fn expand(
    mut template: &str,
    groups: &mut Groups,
    text: &str,
    start: usize,
    result: &mut String,
) -> Cell<()> {
    let mut searched = false;
    while let Some(at) = template.find(['$', '\\']) {
        append(result, &template[..at])?;
        let rest = &template[at + 1..];
        let used = if template[at..].starts_with('\\') {
            let quoted = rest.chars().next().ok_or(Miss::Fault("the replacement ends in a backslash"))?;
            result.push(quoted);
            quoted.len_utf8()
        } else {
            // Java takes as many digits as still name a group.
            let group = |digits: usize| groups.index(rest.get(..digits)?.parse().ok()?).ok();
            let (digits, group) =
                (1..).map_while(|digits| Some((digits, group(digits)?))).last().ok_or(NO_GROUP)?;
            searched = searched || groups.search(text, start);
            append(result, &text[groups.range(group)])?;
            digits
        };
        template = &rest[used..];
    }
    append(result, template)
}

pub fn split(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[TEXT, TEXT, Bigint], Type::Array(Box::new(TEXT)), |pattern| {
        let (characters, pattern) = (pattern.is_empty(), Pattern::new(pattern)?);
        Ok(kernel(move |rows| {
            let pattern = pattern.clone();
            let limits = rows.bigint_or(2, &0);
            rows.parts(|row, parts| {
                let (whole, mut from) = (parts.whole, 0);
                let mut cuts = if limits.at(row) > 0 { limits.at(row) - 1 } else { i64::MAX };
                // An empty match cuts nothing off the start, nor an empty pattern off the end.
                let ends = 1..whole.text.len() + usize::from(!characters);
                pattern.each_spans(
                    whole,
                    #[inline(always)]
                    |found| match found.gaps() {
                        Some((gaps, reach)) if cuts == i64::MAX && !reach.is_empty() => {
                            parts.push(from..reach.start);
                            // SAFETY: these lie between matches in the text.
                            unsafe { parts.extend(gaps) };
                            from = reach.end;
                        }
                        _ => {
                            for found in
                                found.filter(|found| ends.contains(&found.end)).take(cuts.min(64) as usize)
                            {
                                parts.push(from..found.start);
                                (from, cuts) = (found.end, cuts - 1);
                            }
                        }
                    },
                );
                parts.push(from..whole.text.len());
                Ok(())
            })
        }))
    })
}
