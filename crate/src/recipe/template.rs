//! Renders a recipe. Text is printed as a quoted SQL string, and with `|name` as a quoted name, so that no
//! parameter can become code.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use minijinja::value::{Kwargs, Rest};
use minijinja::{AutoEscape, Environment, ErrorKind, State, UndefinedBehavior, Value};

use super::parameter::{Bounds, KINDS, Parameter};
use super::{RECIPES, SHARED};
use crate::error::{Code, Error, Result, suggestion};
use crate::format::{FILE, LINE};
use crate::lock::lock;
use crate::sql::{quote_name, quote_text};

#[derive(Default, Clone)]
pub struct Rendered {
    pub description: String,
    pub parameters: Vec<Parameter>,
    pub table: String,
    /// The reading options that it wants.
    pub read: Vec<(String, String)>,
    pub rules: Vec<Rule>,
    /// The name of each common table expression that is worth keeping between runs, and the key of its rows. A
    /// view's key is its text, and the key of what is made from a view starts with that.
    pub views: Vec<(String, String)>,
    /// The rule whose dropped rows are wanted in place of the result.
    pub dropped: Option<String>,
    pub sql: String,
}

/// A step that removes rows: the common table expression `name`, which reads the one named `after`.
#[derive(Clone)]
pub struct Rule {
    pub name: String,
    pub after: String,
    pub description: String,
    /// The column that holds a row's seconds.
    pub measure: Option<String>,
}

/// The names of a table's columns, and the reading options to spell out after its name.
pub struct Columns {
    pub options: Vec<(String, String)>,
    pub shown: Vec<String>,
    /// Those that `*` leaves out.
    pub hidden: Vec<String>,
}

/// What one rendering has been given, and has declared so far.
#[derive(Default)]
struct Sheet {
    given: Vec<(String, String)>,
    columns: Option<Columns>,
    values: HashMap<String, Value>,
    rendered: Rendered,
    /// The user's mistake, if that is what stopped it.
    mistake: Option<String>,
}

type Outcome<T = Value> = Result<T, minijinja::Error>;

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let syntax = minijinja::syntax::SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.unwrap_or_default());
    environment.set_loader(|name| {
        let mut templates = RECIPES.iter().map(|listed| &listed.template).chain(SHARED);
        Ok(templates.find(|template| template.name == name).map(|template| template.text.to_owned()))
    });
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("sql".into()));
    environment.set_formatter(|out, _, value| {
        Ok(match value.as_str() {
            Some(text) if !value.is_safe() => out.write_str(&quote_text(text)),
            _ if value.is_none() => out.write_str("null"),
            _ => write!(out, "{value}"),
        }?)
    });
    environment.add_filter("name", |name: &str| Value::from_safe_string(quote_name(name)));
    environment
});

/// A table as `FROM` names it, with reading options if there are any.
pub fn table_reference(name: &str, options: &[(String, String)]) -> String {
    let options: Vec<_> =
        options.iter().map(|(key, value)| format!("{key} = {}", quote_text(value))).collect();
    if options.is_empty() {
        quote_name(name)
    } else {
        format!("{} with ({})", quote_name(name), options.join(", "))
    }
}

pub fn render(name: &str, given: &[(String, String)], columns: Option<Columns>) -> Result<Rendered> {
    let typed = |key: &str| given.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.clone());
    let table = typed("table").unwrap_or_else(|| "input".into());
    let (shown, hidden) = columns.as_ref().map_or((&[][..], &[][..]), |all| (&all.shown, &all.hidden));
    let origin = |among: &[String]| {
        let is_wanted = |name: &&str| typed("dropped").is_some() && among.iter().any(|column| column == name);
        [FILE, LINE].into_iter().filter(is_wanted).flat_map(|name| [name, ", "]).collect::<String>()
    };
    let (everything, origin) = (origin(hidden) + "*", origin(&[shown, hidden].concat()));
    let from = table_reference(&table, columns.as_ref().map_or(&[], |columns| &columns.options));
    let sheet = Arc::new(Mutex::new(Sheet { given: given.to_vec(), columns, ..Sheet::default() }));
    let mut environment = TEMPLATES.clone();
    environment.add_global("table", Value::from_safe_string(from));
    environment.add_global("origin", Value::from_safe_string(origin));
    environment.add_global("everything", Value::from_safe_string(everything));
    add_functions(&mut environment, &sheet);
    let sql = environment.get_template(name).and_then(|template| template.render(()));
    let Sheet { mut rendered, mistake, .. } = std::mem::take(&mut *lock(&sheet));
    let failure =
        |error| mistake.map_or_else(|| Error::new(Code::Internal, format!("{error:#}")), Error::usage);
    rendered.sql = sql.map_err(failure)?.trim().to_string();

    let rules: Vec<_> = rendered.rules.iter().map(|rule| rule.name.clone()).collect();
    let common = |name: &str, description: &str, kind, default: Option<&str>, choices| Parameter {
        name: name.into(),
        description: description.into(),
        kind,
        default: default.map(String::from),
        choices,
    };
    rendered.parameters.push(common(
        "table",
        "The table or view to read.",
        "table",
        Some("input"),
        Vec::new(),
    ));
    if !rules.is_empty() {
        let description = "Give the rows that this rule drops, in place of the result.";
        rendered.parameters.push(common("dropped", description, "rule", None, rules));
    }
    let names = || rendered.parameters.iter().map(|parameter| parameter.name.as_str());
    if let Some((key, _)) = given.iter().find(|(key, _)| names().all(|name| name != key)) {
        let all = names().collect::<Vec<_>>().join(", ");
        return Err(Error::usage(format!(
            "{name} has no parameter {key}.{} It takes {all}.",
            suggestion(key, names())
        )));
    }
    Ok(Rendered { table, dropped: typed("dropped"), ..rendered })
}

fn add_functions(environment: &mut Environment, sheet: &Arc<Mutex<Sheet>>) {
    /// Adds a function whose body sees the sheet.
    macro_rules! function {
        ($name:expr, |$sheet:ident $(, $argument:ident: $type:ty)*| $body:expr) => {{
            let shared = sheet.clone();
            environment.add_function($name, move |$($argument: $type),*| -> Outcome {
                let $sheet = &mut *lock(&shared);
                $body
            });
        }};
    }
    let nothing = || Ok(Value::from(()));
    function!("recipe", |sheet, description: String| {
        sheet.rendered.description = description;
        nothing()
    });
    function!("read", |sheet, options: Kwargs| {
        for key in options.args() {
            sheet.rendered.read.push((key.into(), options.get::<Value>(key)?.to_string()));
        }
        nothing()
    });
    function!("rule", |sheet, name: String, description: String, options: Kwargs| {
        sheet.rendered.rules.push(Rule {
            name,
            description,
            after: options.get("after")?,
            measure: options.get("measure")?,
        });
        nothing()
    });
    function!("keep", |sheet, name: String, settings: Rest<Value>| {
        let view = sheet.rendered.views.first().map_or("", |(_, key)| key);
        let key = format!("{view}\n{name} {:?}", &settings[..]);
        sheet.rendered.views.push((name, key));
        nothing()
    });
    function!("table_columns", |sheet| Ok(sheet
        .columns
        .iter()
        .flat_map(|columns| &columns.shown)
        .map(String::as_str)
        .collect()));
    function!("has_column", |sheet, name: String| {
        Ok(sheet
            .columns
            .as_ref()
            .is_some_and(|all| all.shown.contains(&name) || all.hidden.contains(&name))
            .into())
    });
    function!("parameter", |sheet, name: String| Ok(sheet.values.get(&name).cloned().unwrap_or_default()));
    function!("fail", |sheet, message: String| sheet.fail(message));
    for kind in KINDS {
        function!(kind, |sheet,
                         name: String,
                         description: String,
                         choices: Option<Vec<String>>,
                         options: Kwargs| {
            let choices = if kind == "boolean" {
                vec!["false".into(), "true".into()]
            } else {
                choices.unwrap_or_default()
            };
            let default =
                options.get::<Option<Value>>("default")?.map(|value| value.to_string().to_lowercase());
            sheet.declare(
                Parameter { name, description, kind, default: default.or(choices.first().cloned()), choices },
                &options,
            )
        });
    }
    let sheet = sheet.clone();
    environment.add_function("view", move |state: &State, name: String| -> Outcome {
        let text = state.env().get_template(&name)?.render(())?;
        let lines: Vec<_> = text.trim().lines().map(|line| format!("  {line}")).collect();
        lock(&sheet).rendered.views.push((name, lines.join("\n")));
        Ok(Value::from_safe_string(lines.join("\n")))
    });
}

impl Sheet {
    fn declare(&mut self, parameter: Parameter, options: &Kwargs) -> Outcome {
        let end = options.get::<Option<bool>>("end")?.unwrap_or(false);
        let bounds = Bounds {
            min: options.get("min")?,
            max: options.get("max")?,
            end,
            columns: self.columns.as_ref().map(|columns| &*columns.shown),
        };
        options.assert_all_used()?;
        let name = &parameter.name;
        let given = self
            .given
            .iter()
            .rfind(|(key, _)| key == name)
            .map(|(_, value)| value)
            .filter(|value| !value.is_empty());
        let value = match given.or(parameter.default.as_ref()) {
            Some(typed) => match parameter.read(typed, &bounds) {
                Ok(value) => value,
                Err(valid) => return self.fail(format!("{name} cannot be {typed}: it must be {valid}")),
            },
            None => Value::from(()),
        };
        self.values.insert(name.clone(), value.clone());
        self.rendered.parameters.push(parameter);
        Ok(value)
    }

    fn fail(&mut self, mistake: String) -> Outcome {
        self.mistake = Some(mistake);
        Err(ErrorKind::InvalidOperation.into())
    }
}
