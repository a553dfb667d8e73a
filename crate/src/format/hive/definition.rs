//! What a `CREATE TABLE` says of a table's text.

use regex::Regex;
use sqlparser::dialect::HiveDialect;
use sqlparser::parser::Parser;

use crate::batch::{Field, Type};
use crate::error::{Error, Result};

/// Hive's delimiter, unless a table names another.
pub const CONTROL_A: u8 = 1;

pub struct Definition {
    pub fields: Vec<Field>,
    pub delimiter: u8,
    pub has_escapes: bool,
}

impl Definition {
    pub fn parse(ddl: &str) -> Result<Self> {
        let wrong =
            |why: &dyn std::fmt::Display| Error::usage(format!("The table's DDL cannot be read: {why}."));
        let columns = &ddl[ddl.find('(').ok_or_else(|| wrong(&"it lists no columns"))?..];
        let parsed =
            Parser::new(&HiveDialect {}).try_with_sql(columns).and_then(|mut parser| parser.parse_columns());
        let (columns, _) = parsed.map_err(|error| wrong(&error))?;
        let field = |column: &sqlparser::ast::ColumnDef| {
            Field::new(&column.name.value, ty(&column.data_type.to_string()))
        };
        let fields: Vec<_> = columns.iter().map(field).collect();
        if fields.is_empty() {
            return Err(wrong(&"it lists no columns"));
        }

        let setting = |name: &str| {
            let pattern = Regex::new(&format!(r#"(?i-u)(?:{name})\s*['"]((?u:[^'"]+))['"]"#))
                .expect("the pattern is valid");
            pattern.captures(ddl).map(|found| found[1].to_owned())
        };
        let delimiter = match setting(r#"field\.delim['"]\s*=|FIELDS\s+TERMINATED\s+BY"#).as_deref() {
            None | Some(r"\001" | r"\u0001") => CONTROL_A,
            Some(r"\t") => b'\t',
            Some(one) if one.len() == 1 => one.as_bytes()[0],
            Some(other) => {
                return Err(wrong(&format_args!("the delimiter {other} is not one ASCII character")));
            }
        };
        Ok(Self {
            fields,
            delimiter,
            has_escapes: setting(r#"escape\.delim['"]\s*=|ESCAPED\s+BY"#).is_some(),
        })
    }
}

/// Maps and structs stay text.
fn ty(name: &str) -> Type {
    let (base, rest) = name.split_once(['<', '(', ' ']).unwrap_or((name, ""));
    match base {
        "ARRAY" => Type::Array(Box::new(ty(rest.trim_end_matches('>')))),
        "BOOLEAN" => Type::Boolean,
        "TINYINT" | "SMALLINT" | "INT" | "INTEGER" | "BIGINT" => Type::Bigint,
        "FLOAT" | "DOUBLE" | "DECIMAL" | "NUMERIC" => Type::Double,
        "DATE" => Type::Date,
        "TIMESTAMP" => Type::Timestamp,
        _ => Type::String,
    }
}
