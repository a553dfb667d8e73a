//! A log's layout: variables, with literal text between them. The built-in ones are nginx formats too.

use super::notation::{Token, tokens, unquote};
use super::search::Literal;
use super::variable::{Kind, assign_slots, slot};
use crate::batch::Field;
use crate::error::{Error, Result};

const COMBINED: &str = r#"$remote_addr $remote_ident $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent""#;
const LOCATED: &str = r#"$remote_addr $remote_ident $remote_user $time_iso8601 "$request" $status $body_bytes_sent $http_referer $http_user_agent $province $latitude $longitude $age"#;

#[derive(Debug, Clone)]
pub struct Pattern {
    pub name: &'static str,
    /// What a line starts with.
    pub prefix: Literal,
    pub steps: Vec<Step>,
    /// How many steps a line must have. The rest are read if they are there.
    pub required: usize,
    /// The columns for variables that have no slot of their own.
    pub extras: Vec<Field>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub variable: String,
    pub kind: Kind,
    pub slot: usize,
    /// The literal text after the value. If there is none, the value runs to the URL that follows or to the
    /// end of the line.
    pub end: Literal,
    /// Whether a number comes next, which tells the real end of a request from a quote within it.
    pub before_number: bool,
    /// For text that simply runs to its literal: a lone `-` and that literal.
    pub plain: Option<Literal>,
}

impl Pattern {
    /// The layouts that are recognised unasked. The common format is the combined one without its tail.
    pub fn built_in() -> [Self; 3] {
        let combined = Self::new("common or combined", COMBINED).expect("the format is valid");
        let combined = Self { required: combined.steps.len() - 2, ..combined };
        let host = Step { variable: "host".into(), slot: slot::UNUSED, ..combined.steps[0].clone() };
        let hosted = Self {
            name: "combined, after a virtual host",
            steps: [vec![host], combined.steps.clone()].concat(),
            required: combined.required + 1,
            ..combined.clone()
        };
        [combined, hosted, Self::new("located", LOCATED).expect("the format is valid")]
    }

    pub fn pasted(format: &str) -> Result<Self> {
        let [combined, hosted, located] = Self::built_in();
        match format.trim() {
            "common" | "combined" => Ok(combined),
            "vhost_combined" => Ok(hosted),
            "located" => Ok(located),
            format => Self::new("as log_format describes", &unquote(format)),
        }
    }

    pub fn has(&self, slot: usize) -> bool {
        self.steps.iter().any(|step| step.slot == slot)
    }

    fn new(name: &'static str, format: &str) -> Result<Self> {
        let (mut literals, mut variables) = (vec![String::new()], Vec::new());
        for token in tokens(format)? {
            match token {
                Token::Literal(text) => literals[variables.len()].push_str(&text),
                Token::Variable(variable, kind) => {
                    variables.push((variable, kind));
                    literals.push(String::new());
                }
            }
        }
        if variables.is_empty() {
            return Err(Error::usage(format!(
                "log_format has no fields: {format}\nGive nginx's $variables or Apache's %directives, in single \
                 quotes if a shell reads them."
            )));
        }
        // Lines are read without the white space at their ends.
        let prefix = Literal::new(literals[0].trim_start());
        literals[variables.len()] = literals[variables.len()].trim_end().into();
        let step = |((variable, kind), end): (_, &String)| Step {
            variable,
            kind,
            slot: slot::UNUSED,
            end: Literal::new(end),
            before_number: false,
            plain: None,
        };
        let mut steps: Vec<_> = variables.into_iter().zip(&literals[1..]).map(step).collect();

        let slots = assign_slots(&steps.iter().map(|step| step.variable.as_str()).collect::<Vec<_>>());
        let mut extras = Vec::<Field>::new();
        for (step, own) in steps.iter_mut().zip(slots) {
            step.slot = own.unwrap_or(slot::EXTRA + extras.len());
            if own.is_none() {
                extras.push(Field::new(&step.variable, step.kind.ty()));
            }
        }
        for at in 0..steps.len() {
            let (step, rest) = steps[at..].split_first_mut().expect("`at` is in range");
            let is_word = |step: &Step| matches!(step.kind, Kind::Text | Kind::Integer | Kind::Decimal);
            if step.kind == Kind::Words
                && (&*step.end != " "
                    || !rest.iter().all(is_word)
                    || rest.iter().any(|step| step.end.contains('"')))
            {
                step.kind = Kind::Text;
            }
            let Some(next) = rest.first() else { break };
            step.before_number = next.kind == Kind::Integer && step.end.starts_with('"');
            step.plain =
                (step.kind == Kind::Text && !step.end.is_empty() && !step.end.starts_with(['"', '-']))
                    .then(|| Literal::new(&format!("-{}", &*step.end)));
            if step.end.is_empty() && !next.variable.ends_with("uri") {
                let (first, second) = (&step.variable, &next.variable);
                return Err(Error::usage(format!(
                    "log_format has nothing between {first} and {second} to part them."
                )));
            }
        }
        Ok(Self { name, prefix, required: steps.len(), steps, extras })
    }
}
