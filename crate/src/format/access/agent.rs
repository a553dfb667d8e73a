//! What user agents say of their clients, worked out once for each distinct one.

use woothee::parser::Parser;
use woothee::woothee::VALUE_UNKNOWN;

use crate::batch::Interner;

/// The memory is cleared past this much text, so that a log of ever new agents does not fill it.
const MOST_BYTES: usize = 8 << 20;

pub struct Agent {
    pub browser: Option<Box<str>>,
    pub os: Option<Box<str>>,
    pub is_bot: bool,
}

#[derive(Default)]
pub struct Agents {
    texts: Interner,
    agents: Vec<Agent>,
    bytes: usize,
}

impl Agents {
    #[inline]
    pub fn get(&mut self, text: &str) -> &Agent {
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
        let code = self.texts.intern(text) as usize;
        if code == self.agents.len() {
            self.agents.push(parse(text));
            self.bytes += text.len() + size_of::<Agent>();
        }
        &self.agents[code]
    }
}

#[cold]
fn parse(text: &str) -> Agent {
    let found = Parser::new().parse(text).unwrap_or_default();
    let known = |name: &str| (!name.is_empty() && name != VALUE_UNKNOWN).then(|| name.into());
    Agent { browser: known(found.name), os: known(found.os), is_bot: found.category == "crawler" }
}
