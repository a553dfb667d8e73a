//! Bytes on their way from a `Blob` to the pool. The coordinator pushes them ahead of the readers, which
//! wait only when they have caught up.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Weak};

use bytes::{Buf, Bytes};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::event::{Event, emit};
use super::{SETTINGS, heap, host};
use crate::lock::{lock, wait_while};

/// How far the open feeds together run ahead of their readers, unless one is waiting for a later slice. The
/// browser delivers in bursts, and with less than this the pool stands idle between them.
const WINDOWS: usize = 24 << 20;
const PART_OF_BUDGET: usize = 16;
const LEAST_WINDOW: usize = 4 << 20;
/// `FileReaderSync` is fastest on large slices, but a zip's directory wants only a little.
const FIRST_PULL: u32 = 256 << 10;
const LARGEST_PULL: u32 = 16 << 20;

static FEEDS: Mutex<BTreeMap<u32, Weak<Feed>>> = Mutex::new(BTreeMap::new());
static NEXT_ID: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy, Serialize)]
pub struct Slice {
    pub entry: usize,
    pub start: u64,
    pub end: u64,
}

/// One stream over one or more slices, each with a reader of its own.
pub struct Feed {
    id: u32,
    state: Mutex<State>,
    arrived: Condvar,
}

#[derive(Default)]
struct State {
    lanes: Vec<Lane>,
    /// The lane that the next bytes belong to.
    filling: usize,
    buffered: usize,
    taken: usize,
    window: usize,
    paused: bool,
    waiting: usize,
    pushes: u64,
    ended: bool,
    failure: Option<String>,
    pull: u32,
}

struct Lane {
    pieces: VecDeque<Bytes>,
    missing: u64,
}

impl Feed {
    pub fn open(source: u32, slices: Vec<Slice>) -> Arc<Self> {
        let lane = |slice: &Slice| Lane { pieces: VecDeque::new(), missing: slice.end - slice.start };
        let pull = if slices.len() == 1 { FIRST_PULL } else { LARGEST_PULL };
        let state = Mutex::new(State { lanes: slices.iter().map(lane).collect(), pull, ..State::default() });
        let feed = Arc::new(Self { id: NEXT_ID.fetch_add(1, Relaxed), state, arrived: Condvar::new() });
        lock(&FEEDS).insert(feed.id, Arc::downgrade(&feed));
        emit(Event::Open { feed: feed.id, source, slices });
        feed
    }

    /// Reads from the slice numbered `lane`, as [`io::Read::read`] does.
    pub fn read(&self, lane: usize, into: &mut [u8]) -> io::Result<usize> {
        let mut state = self.wait_for(lane)?;
        let pieces = &mut state.lanes[lane].pieces;
        let Some(first) = pieces.front_mut() else { return Ok(0) };
        let piece = first.split_to(into.len().min(first.len()));
        pieces.pop_front_if(|first| !first.has_remaining());
        state.buffered -= piece.len();
        state.taken = state.taken.saturating_add(piece.len());
        let resume = state.paused && state.buffered <= state.window / 2;
        state.paused &= !resume;
        drop(state);
        if resume {
            emit(Event::Resume { feed: self.id });
        }
        heap::catch_up(piece.as_ptr(), piece.len());
        into[..piece.len()].copy_from_slice(&piece);
        Ok(piece.len())
    }

    fn wait_for(&self, lane: usize) -> io::Result<MutexGuard<'_, State>> {
        let mut state = lock(&self.state);
        while state.lanes[lane].pieces.is_empty() && state.lanes[lane].missing > 0 {
            if let Some(failure) = &state.failure {
                return Err(io::Error::other(failure.clone()));
            } else if state.ended {
                break;
            } else if host::is_alone() {
                state.pull(self.id);
            } else {
                if std::mem::take(&mut state.paused) {
                    emit(Event::Resume { feed: self.id });
                }
                state.waiting += 1;
                let pushes = state.pushes;
                state = wait_while(&self.arrived, state, |state| state.pushes == pushes && !state.ended);
                state.waiting -= 1;
            }
        }
        Ok(state)
    }

    /// Changes the state of a feed that still has readers, and wakes them.
    fn update<T>(id: u32, change: impl FnOnce(&mut State) -> T) -> Option<T> {
        let feed = lock(&FEEDS).get(&id)?.upgrade()?;
        let mut state = lock(&feed.state);
        let (outcome, waiting) = (change(&mut state), state.waiting);
        drop(state);
        if waiting > 0 {
            feed.arrived.notify_all();
        }
        Some(outcome)
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        lock(&FEEDS).remove(&self.id);
        emit(Event::Close { feed: self.id });
    }
}

impl State {
    fn push(&mut self, mut bytes: Bytes) {
        while let Some(lane) = self.lanes.get_mut(self.filling).filter(|_| !bytes.is_empty()) {
            let piece = bytes.split_to(lane.missing.min(bytes.len() as u64) as usize);
            lane.missing -= piece.len() as u64;
            self.buffered += piece.len();
            self.filling += usize::from(lane.missing == 0);
            if !piece.is_empty() {
                lane.pieces.push_back(piece);
            }
        }
    }

    fn pull(&mut self, feed: u32) {
        let slice = host::next_slice(feed, self.pull);
        self.pull = (self.pull * 8).min(LARGEST_PULL);
        match web_sys::FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&slice)) {
            Ok(buffer) if buffer.byte_length() == 0 => self.ended = true,
            Ok(buffer) => self.push(js_sys::Uint8Array::new(&buffer).to_vec().into()),
            Err(error) => self.failure = Some(host::io_error(error).to_string()),
        }
    }
}

/// Returns whether the feed has room for more; if not, [`Event::Resume`] or [`Event::Close`] follows.
#[wasm_bindgen(js_name = pushFeed)]
pub fn push_feed(feed: u32, bytes: Vec<u8>) -> bool {
    let budget = SETTINGS.get().map_or(usize::MAX, |settings| settings.memory_limit);
    let share = WINDOWS.min(budget / PART_OF_BUDGET) / lock(&FEEDS).len().max(1);
    let push = |state: &mut State| {
        state.push(bytes.into());
        state.pushes += 1;
        // It opens as bytes are taken, since a reader may want only a few.
        state.window = (state.taken.saturating_mul(4)).min(share).max(LEAST_WINDOW);
        state.paused = state.buffered >= state.window;
        !state.paused
    };
    Feed::update(feed, push).unwrap_or(false)
}

#[wasm_bindgen(js_name = endFeed)]
pub fn end_feed(feed: u32, failure: Option<String>) {
    Feed::update(feed, |state| (state.ended, state.failure) = (true, failure));
}
