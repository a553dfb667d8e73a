//! The engine as web/lib's workers call it.
//!
//! One worker, the coordinator, never blocks: it submits commands to rayon's pool, feeds it the bytes of
//! files, and passes its events on. A page that is not cross-origin isolated cannot share memory between
//! workers, so there the coordinator is the whole pool.

mod command;
mod event;
mod feed;
mod heap;
mod host;
mod kept;
mod pipe;
mod rows;
mod session;
mod source;
mod workspace;

use std::io::Read;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use flate2::bufread::GzDecoder;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
pub use wasm_bindgen_rayon::init_thread_pool;

use crate::error::{Error, Result};
use crate::job::{Job, Settings};
use crate::lock::lock;
use crate::memory::Counted;
use command::Order;
use event::Event;
use heap::Heap;
use session::Session;

#[global_allocator]
static ALLOCATOR: Counted<Heap> = Counted(Heap::new());

static SETTINGS: OnceLock<Settings> = OnceLock::new();
static SESSION: LazyLock<Mutex<Session>> = LazyLock::new(Mutex::default);
/// The job of the latest command. There is one command at a time.
static JOB: LazyLock<Mutex<Arc<Job>>> = LazyLock::new(Mutex::default);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Setup {
    timezone: String,
    memory_limit: usize,
}

/// Called once, before any command.
#[wasm_bindgen]
pub fn start(setup: JsValue) -> Result<(), JsValue> {
    std::panic::set_hook(Box::new(|panic| host::dying("internal", &panic.to_string())));
    std::alloc::set_alloc_error_hook(|_| host::dying("memory", ""));
    let Setup { timezone, memory_limit } = from_js(setup)?;
    let timezone = TimeZone::get(&timezone).map_err(|_| {
        to_js(&Error::usage(format!("There is no time zone {timezone}. Give a name such as Asia/Shanghai.")))
    })?;
    SETTINGS.get_or_init(|| Settings { timezone, memory_limit, ..Settings::default() });
    crate::function::set_dictionary_loader(dictionary);
    if host::is_alone() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        pool.build_global().map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// Starts a command, which ends with [`Event::Done`] or [`Event::Failed`].
#[wasm_bindgen]
pub fn submit(order: JsValue) -> Result<(), JsValue> {
    let Order { command, strict } = from_js(order)?;
    let job = Arc::new(Job::new(Settings { strict, ..SETTINGS.get().cloned().unwrap_or_default() }));
    *lock(&JOB) = job.clone();
    let work = move || {
        let mut session = lock(&SESSION);
        let (outcome, views) = (session.perform(command, &job), session.views());
        drop(session);
        event::emit(match outcome {
            Ok(reply) => Event::Done { reply, views },
            Err(error) => Event::Failed { error, views },
        });
    };
    if host::is_alone() {
        work();
    } else {
        rayon::spawn(work);
    }
    Ok(())
}

#[wasm_bindgen]
pub fn abort() {
    lock(&JOB).abort();
    pipe::acknowledge(usize::MAX);
}

#[wasm_bindgen]
pub fn progress() -> JsValue {
    to_js(&lock(&JOB).progress())
}

/// The package ships it gzipped, since static hosts compress only the types that they know.
fn dictionary() -> Result<Vec<u8>> {
    let mut words = Vec::new();
    let packed = host::load_dictionary().map_err(host::io_error);
    packed.and_then(|packed| GzDecoder::new(packed.as_slice()).read_to_end(&mut words)).map_err(|error| {
        Error::input(format!("Chinese words need the package's dictionary.bin, which did not load: {error}."))
    })?;
    Ok(words)
}

fn from_js<T: for<'a> Deserialize<'a>>(value: JsValue) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let message = js_sys::Error::from(JsValue::from(error)).message();
        to_js(&Error::usage(String::from(message)))
    })
}

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_else(JsValue::from)
}
