//! V8 checks a bulk copy against each thread's own note of the memory's size, and updates that note only at
//! the thread's next call or loop. Until then, copying within memory that another thread has just grown traps.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};

/// Makes sure that this thread knows of the memory that holds these bytes.
#[inline]
pub fn catch_up(start: *const u8, length: usize) {
    let last_page = start.addr().saturating_add(length.saturating_sub(1)) >> 16;
    if last_page >= memory_size::<0>() {
        refresh_size();
    }
}

#[cold]
#[inline(never)]
fn refresh_size() {
    memory_grow::<0>(0);
}

/// An allocator whose blocks may be copied into at once.
pub struct CaughtUp<A>(pub A);

fn caught_up(block: *mut u8, size: usize) -> *mut u8 {
    catch_up(block, size);
    block
}

// SAFETY: every call is passed to the inner allocator unchanged.
unsafe impl<A: GlobalAlloc> GlobalAlloc for CaughtUp<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        caught_up(unsafe { self.0.alloc(layout) }, layout.size())
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        caught_up(unsafe { self.0.realloc(pointer, layout, size) }, size)
    }
}
