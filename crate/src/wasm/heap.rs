//! The allocator. It is the standard library's, but for two things: threads that wait for it sleep where they
//! would spin, and memory grows in large steps, since each step interrupts every worker.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::sync::Mutex;

use dlmalloc::Dlmalloc;

use crate::lock::lock;

const GROWTH: usize = 8 << 20;

pub struct Heap(Mutex<Dlmalloc>);

impl Heap {
    pub const fn new() -> Self {
        let mut blocks = Dlmalloc::new();
        assert!(blocks.set_granularity(GROWTH));
        Self(Mutex::new(blocks))
    }
}

// SAFETY: every call is passed to dlmalloc unchanged, one at a time.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = unsafe { lock(&self.0).malloc(layout.size(), layout.align()) };
        catch_up(block, layout.size());
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { lock(&self.0).free(block, layout.size(), layout.align()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let block = unsafe { lock(&self.0).realloc(block, layout.size(), layout.align(), size) };
        catch_up(block, size);
        block
    }
}

/// Makes sure that this thread knows of the memory that holds these bytes.
///
/// V8 checks a bulk copy against each thread's own note of the memory's size, and updates that note only at
/// the thread's next call or loop. Until then, copying within memory that another thread has just grown traps.
#[inline]
pub fn catch_up(start: *const u8, length: usize) {
    #[cold]
    #[inline(never)]
    fn refresh_size() {
        memory_grow::<0>(0);
    }
    let last_page = start.addr().saturating_add(length.saturating_sub(1)) >> 16;
    if last_page >= memory_size::<0>() {
        refresh_size();
    }
}
