//! Hands a stream's rows on in order while threads work on them at once, holding a morsel or so for each.

use std::sync::{Condvar, Mutex};

use super::stream::{Consumer, Position, Stream};
use crate::batch::Batch;
use crate::error::Result;
use crate::lock::{lock, wait_while};

/// The part of the work on a batch that has to happen in order.
pub type Commit<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// How many batches a thread may have ready before it waits for its turn.
const READY: usize = 32;

pub fn drive<'c>(stream: Stream, prepare: &(dyn Fn(Batch) -> Result<Commit<'c>> + Sync)) -> Result<()> {
    let turn = Turn::default();
    let new = || InTurn { turn: &turn, prepare, ready: Vec::new() };
    stream.drive_until(true, &|| turn.close(), &new).map(drop)
}

#[derive(Default)]
struct Turn {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    next: Position,
    closed: bool,
}

impl Turn {
    /// Waits until it is this morsel's turn; false if that will never come.
    fn wait(&self, position: Position) -> bool {
        // A part starts only when the one before has ended.
        let waiting = |state: &mut State| !state.closed && position.morsel != 0 && state.next != position;
        !wait_while(&self.changed, lock(&self.state), waiting).closed
    }

    fn pass(&self, position: Position) {
        lock(&self.state).next = Position { morsel: position.morsel + 1, ..position };
        self.changed.notify_all();
    }

    fn close(&self) {
        lock(&self.state).closed = true;
        self.changed.notify_all();
    }
}

struct InTurn<'t, 'c> {
    turn: &'t Turn,
    prepare: &'t (dyn Fn(Batch) -> Result<Commit<'c>> + Sync),
    ready: Vec<Commit<'c>>,
}

impl InTurn<'_, '_> {
    fn commit(&mut self) -> Result<()> {
        self.ready.drain(..).try_for_each(|commit| commit())
    }
}

impl Consumer for InTurn<'_, '_> {
    fn push(&mut self, position: Position, batch: Batch) -> Result<()> {
        self.ready.push((self.prepare)(batch)?);
        match self.ready.len() < READY {
            true => Ok(()),
            false if self.turn.wait(position) => self.commit(),
            false => Err(crate::error::Error::aborted()),
        }
    }

    /// A morsel's error waits its turn too: a `LIMIT` may be met before it matters.
    fn end(&mut self, position: Position, outcome: Result<()>) -> Result<()> {
        if self.turn.wait(position) {
            self.commit().and(outcome)?;
            self.turn.pass(position);
        }
        self.ready.clear();
        Ok(())
    }
}

impl Drop for InTurn<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.turn.close();
        }
    }
}
