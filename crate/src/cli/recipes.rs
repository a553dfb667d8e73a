//! The command `recipes`.

use super::terminal::print;
use crate::error::Result;
use crate::recipe;

pub fn list() -> Result<()> {
    recipe::list()?
        .iter()
        .try_for_each(|recipe| print(&format!("{:<16} {}", recipe.name, recipe.description)))
}

pub fn show(name: &str) -> Result<()> {
    let recipe = recipe::find(name)?;
    print(&format!("{}: {}\n\nParameters (-p KEY=VALUE):", recipe.name, recipe.description))?;
    for parameter in &recipe.parameters {
        let choices =
            (!parameter.choices.is_empty()).then(|| format!(" One of {}.", parameter.choices.join(", ")));
        let default = parameter.default.as_ref().map(|default| format!(" [default: {default}]"));
        let (choices, default) = (choices.unwrap_or_default(), default.unwrap_or_default());
        print(&format!("  {:<14} {}{choices}{default}", parameter.name, parameter.description))?;
    }
    print(&format!("\n{}", recipe.template.trim_end()))
}
