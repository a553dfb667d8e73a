//! What the engine asks of the worker that it runs in: web/lib/worker/host.ts.

use std::io;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#host")]
extern "C" {
    /// Whether this worker is the only one.
    #[wasm_bindgen(js_name = isAlone)]
    pub fn is_alone() -> bool;

    /// Tells the coordinator that events are waiting.
    pub fn ring();

    /// Gives the reason for the trap that follows.
    pub fn dying(code: &str, detail: &str);

    /// The next bytes of a feed, for a worker that is alone.
    #[wasm_bindgen(js_name = nextSlice)]
    pub fn next_slice(feed: u32, length: u32) -> web_sys::Blob;

    #[wasm_bindgen(catch, js_name = openFile)]
    pub fn open_file(path: &str, size: f64, modified: f64) -> Result<u32, js_sys::Error>;

    #[wasm_bindgen(catch, js_name = readFile)]
    pub fn read_file(file: u32, position: f64, into: &mut [u8]) -> Result<usize, js_sys::Error>;

    #[wasm_bindgen(js_name = closeFile)]
    pub fn close_file(file: u32);

    #[wasm_bindgen(catch, js_name = loadDictionary)]
    pub fn load_dictionary() -> Result<Vec<u8>, js_sys::Error>;
}

pub fn io_error(error: impl JsCast) -> io::Error {
    io::Error::other(String::from(error.unchecked_into::<js_sys::Error>().message()))
}
