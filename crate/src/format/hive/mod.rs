//! Hive's text tables: no header and no quotes, `\N` for NULL. Names and types come from the table's DDL if
//! there is one, and are otherwise numbered and guessed.

mod definition;
mod fields;

use std::sync::Arc;

use super::{Columns, Delimiter, Format, Layout, Options, Parser, Rows, Slot};
use crate::batch::{Field, TextBuilder, Type, Value};
use crate::error::{Error, Result};
use crate::input::{Document, Head, in_file, limits};
use definition::{CONTROL_A, Definition};
use fields::Syntax;

/// The byte between an array's elements.
const CONTROL_B: u8 = 2;

pub struct Hive;

impl Format for Hive {
    fn name(&self) -> &'static str {
        "hive"
    }

    fn columns(&self) -> Columns {
        Columns::PerFile
    }

    fn recognises(&self, head: &Head, _: &Options) -> bool {
        sample(head).filter(|line| line.contains(&CONTROL_A)).count() * 2 > sample(head).count()
    }

    fn accepts(&self, _: &Head, _: &Options) -> bool {
        true
    }

    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>> {
        if let Some(ddl) = &options.ddl {
            if is_ddl(&document.head()) {
                document.replace(String::new());
            }
            let Definition { mut fields, delimiter, has_escapes } = Definition::parse(ddl)?;
            if options.is_all_text == Some(true) {
                fields.iter_mut().for_each(|field| field.ty = Type::String);
            }
            return Ok(Arc::new(Table {
                syntax: Syntax { delimiter, has_escapes },
                fields,
                is_defined: true,
            }));
        }
        let head = document.head();
        let delimiter = match options.delimiter {
            None if self.recognises(&head, options) => CONTROL_A,
            None => b'|',
            Some(Delimiter::Character(delimiter)) if delimiter.is_ascii() => delimiter as u8,
            Some(_) => return Err(Error::usage("Hive's delimiter is one ASCII character.")),
        };
        // Hive escapes nothing unless it is asked to, and nobody asks with its own delimiter.
        let syntax = Syntax { delimiter, has_escapes: delimiter != CONTROL_A };
        let mut widths: Vec<_> =
            sample(&head).map(|line| syntax.split(&String::from_utf8_lossy(line)).count()).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(1);
        limits::check_columns(width).map_err(|error| in_file(head.name, error))?;
        let names = options
            .columns
            .clone()
            .unwrap_or_else(|| (1..=width).map(|number| format!("c{number}")).collect());
        let fields = names.into_iter().map(|name| Field::new(name, Type::String)).collect();
        Ok(Arc::new(Table { syntax, fields, is_defined: false }))
    }
}

/// The DDL lies beside its table's folder, so it is often handed over with it. It holds no rows.
fn is_ddl(head: &Head) -> bool {
    head.is_whole && head.name.ends_with(".sql") && head.bytes.starts_with(b"CREATE EXTERNAL TABLE `")
}

fn sample<'a>(head: &Head<'a>) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    head.bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).take(40)
}

struct Table {
    syntax: Syntax,
    fields: Vec<Field>,
    /// Whether the types are the DDL's.
    is_defined: bool,
}

impl Layout for Table {
    fn adapt(self: Arc<Self>, head: &Head) -> Option<Arc<dyn Layout>> {
        (self.is_defined && !is_ddl(head)).then_some(self as _)
    }

    fn decisions(&self) -> Vec<(&'static str, String)> {
        let ddl = self.is_defined.then(|| ("columns", "from the table's DDL".into()));
        [("delimiter", self.syntax.delimiter.escape_ascii().to_string())].into_iter().chain(ddl).collect()
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(self)
    }
}

enum Column {
    Guessed(Slot),
    Text(Slot, TextBuilder),
    /// Read even if it is not wanted, since a value of another type rejects its row.
    Typed(Option<Slot>, Vec<Value>),
    Unwanted,
}

impl Parser for Arc<Table> {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let Table { syntax, fields, is_defined } = &**self;
        let declare = |Field { name, ty }: &Field| match ty {
            _ if !is_defined => rows.guessed(name).map_or(Column::Unwanted, Column::Guessed),
            Type::String => rows
                .typed(name, Type::String)
                .map_or(Column::Unwanted, |slot| Column::Text(slot, TextBuilder::new(0))),
            _ => Column::Typed(rows.typed(name, ty.clone()), Vec::new()),
        };
        let mut columns: Vec<_> = fields.iter().map(declare).collect();
        let (text, mut parts, mut buffer) = (rows.chunk.text(), Vec::new(), String::new());

        rows.each_line(|rows, line| {
            if fields.len() > 1 && line.is_empty() {
                return;
            }
            parts.clear();
            parts.extend(syntax.split(&text[line.clone()]));
            if parts.iter().skip(fields.len()).any(|surplus| !surplus.is_empty()) {
                return rows.reject(
                    line,
                    &format!("It has {} fields, and the table has {}.", parts.len(), fields.len()),
                );
            }
            let is_short = parts.len() < fields.len();
            parts.resize(fields.len(), r"\N");
            for ((column, Field { name, ty }), part) in columns.iter_mut().zip(fields).zip(&parts) {
                if let Column::Typed(_, values) = column {
                    values.truncate(rows.count());
                    let Some(value) = syntax.value(part, ty, CONTROL_B, &mut buffer) else {
                        return rows.reject(line, &format!("Its {name} is not of the type {ty}."));
                    };
                    values.push(value);
                }
            }
            for (column, part) in columns.iter_mut().zip(&parts) {
                match column {
                    Column::Text(_, texts) => texts.push_option(syntax.text(part, &mut buffer)),
                    Column::Guessed(slot) => match syntax.text(part, &mut buffer) {
                        Some(text) => rows.cells(*slot).push(text),
                        None => rows.cells(*slot).push_null(),
                    },
                    Column::Typed(..) | Column::Unwanted => {}
                }
            }
            if is_short {
                rows.note("Short rows padded with NULL");
            }
            rows.add(line.start, 1);
        });

        for (column, field) in columns.into_iter().zip(fields) {
            match column {
                Column::Text(slot, texts) => rows.set(slot, texts.finish()),
                Column::Typed(Some(slot), values) => {
                    rows.set(slot, Value::column(&values[..rows.count()], &field.ty))
                }
                _ => {}
            }
        }
        Ok(())
    }
}
