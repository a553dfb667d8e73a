//! What the pool's threads have to tell the coordinator. Messages between workers keep no order across
//! senders, so events queue here and a message only rings.

use std::collections::VecDeque;
use std::sync::Mutex;

use serde::{Serialize, Serializer};
use wasm_bindgen::prelude::*;

use super::feed::Slice;
use super::{host, to_js};
use crate::error::Error;
use crate::lock::lock;

static WAITING: Mutex<VecDeque<Event>> = Mutex::new(VecDeque::new());

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    /// Stream these slices of a source's files, end to end, into a feed.
    Open {
        feed: u32,
        source: u32,
        slices: Vec<Slice>,
    },
    /// A feed that was full has room again.
    Resume {
        feed: u32,
    },
    Close {
        feed: u32,
    },
    /// No table reads this source any more.
    Forget {
        source: u32,
    },
    /// The next bytes of an export.
    Piece {
        #[serde(serialize_with = "as_bytes")]
        bytes: Vec<u8>,
    },
    /// `reply` is JSON. `views` is the SQL that would define the temporary views as they now are.
    Done {
        reply: String,
        views: String,
    },
    Failed {
        error: Error,
        views: String,
    },
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub fn emit(event: Event) {
    lock(&WAITING).push_back(event);
    host::ring();
}

#[wasm_bindgen(js_name = nextEvent)]
pub fn next_event() -> JsValue {
    let event = lock(&WAITING).pop_front();
    to_js(&event)
}
