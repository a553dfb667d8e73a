use std::sync::Arc;

use super::{FORMATS, Format, Layout, Options};
use crate::input::Head;

/// Tells a file's format, and spares the work of laying out a file that is like one already seen.
pub struct Recogniser {
    pub options: Options,
    layouts: Vec<(&'static str, Arc<dyn Layout>)>,
}

pub enum Verdict {
    Blank,
    /// With the file's layout, if a known one gives it.
    Format(&'static dyn Format, Option<Arc<dyn Layout>>),
    /// Why no format reads it.
    Unreadable(String),
}

impl Recogniser {
    pub fn new(options: Options) -> Self {
        Self { options, layouts: Vec::new() }
    }

    pub fn remember(&mut self, format: &dyn Format, layout: Arc<dyn Layout>) {
        self.layouts.push((format.name(), layout));
    }

    pub fn recognise(&self, head: &Head) -> Verdict {
        if head.is_whole && head.bytes.trim_ascii_start().is_empty() {
            return Verdict::Blank;
        }
        let named = self.options.named_format();
        let formats = if named.is_some() { named.as_slice() } else { FORMATS };
        for &format in formats.iter().filter(|format| format.is_binary() == head.binary.is_some()) {
            let mut known = self.layouts.iter().filter(|(name, _)| *name == format.name());
            let layout = known.find_map(|(_, layout)| layout.clone().adapt(head));
            let fits = if named.is_some() { Format::accepts } else { Format::recognises };
            if layout.is_some() || fits(format, head, &self.options) {
                return Verdict::Format(format, layout);
            }
        }
        Verdict::Unreadable(match (head.binary, named) {
            (Some(kind), _) => format!("it is {kind}"),
            (None, Some(format)) => format.refusal(head, &self.options),
            (None, None) => "its format is not known".into(),
        })
    }
}
