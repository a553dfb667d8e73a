//! A table's columns as far as its files have shown them. Names match in any letter case.

use hashbrown::HashMap;

use super::cells::Guess;
use crate::batch::Type;

/// The hidden columns that say where each row is from, unless its table has columns of these names.
pub const FILE: &str = "_file";
pub const LINE: &str = "_line";

#[derive(Clone)]
pub struct Known {
    pub name: String,
    pub(super) typing: Typing,
}

#[derive(Clone, PartialEq)]
pub(super) enum Typing {
    /// By the format or the file.
    Declared(Type),
    Guessed(Guess),
}

impl Known {
    pub fn declared(name: &str, ty: Type) -> Self {
        Self { name: name.into(), typing: Typing::Declared(ty) }
    }

    pub fn guessed(name: &str, guess: Guess) -> Self {
        Self { name: name.into(), typing: Typing::Guessed(guess) }
    }

    pub fn guess(&self) -> Option<Guess> {
        if let Typing::Guessed(guess) = self.typing { Some(guess) } else { None }
    }

    pub fn ty(&self) -> Type {
        match &self.typing {
            Typing::Declared(ty) => ty.clone(),
            Typing::Guessed(guess) => guess.ty(),
        }
    }

    /// Whether no further value can change the type.
    pub fn is_final(&self) -> bool {
        matches!(self.typing, Typing::Declared(_))
            || matches!(self.typing, Typing::Guessed(guess) if guess.is_text())
    }

    /// Why a column that looks like dates or numbers is text.
    pub fn doubt(&self) -> Option<String> {
        let Typing::Guessed(guess) = self.typing else { return None };
        guess.doubt().map(|doubt| format!("The column {} is text because {doubt}.", self.name))
    }

    /// Takes in what another part of the input has shown of this column.
    pub fn learn(&mut self, other: &Self) {
        if let (Typing::Guessed(mine), Typing::Guessed(theirs)) = (&mut self.typing, &other.typing) {
            *mine = mine.and(*theirs);
        }
    }
}

#[derive(Clone, Default)]
pub struct Schema {
    columns: Vec<Known>,
    /// By the name as first spelt, and in lower case.
    indices: HashMap<String, usize>,
}

impl Schema {
    pub fn columns(&self) -> &[Known] {
        &self.columns
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).or_else(|| self.indices.get(&name.to_lowercase())).copied()
    }

    /// Adds a column, or adds to what is known of it. Gives its index.
    pub fn learn(&mut self, column: &Known) -> usize {
        if let Some(index) = self.find(&column.name) {
            self.columns[index].learn(column);
            return index;
        }
        let index = self.columns.len();
        self.indices.extend([(column.name.clone(), index), (column.name.to_lowercase(), index)]);
        self.columns.push(column.clone());
        index
    }
}

/// The columns that one scan wants.
pub struct Selection {
    pub schema: Schema,
    /// Indices into the schema, ascending.
    pub columns: Vec<usize>,
    /// Whether columns that the schema lacks are looked for too.
    pub learns_names: bool,
}

impl Selection {
    /// The place of [`LINE`] among the wanted columns.
    pub(super) fn line(&self) -> Option<usize> {
        let is_ours = |&index: &usize| self.schema.columns[index].typing == Typing::Declared(Type::Bigint);
        self.columns.binary_search(&self.schema.find(LINE).filter(is_ours)?).ok()
    }
}
