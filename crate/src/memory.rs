//! Counts the heap, so that a query can be stopped before the process or the tab is.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static USED: AtomicUsize = AtomicUsize::new(0);

/// Bytes allocated in this process; always zero unless the host installs [`Counted`].
pub fn used() -> usize {
    USED.load(Relaxed)
}

/// A global allocator that keeps [`used`] up to date.
pub struct Counted<A>(pub A);

// SAFETY: every call is passed to the inner allocator unchanged.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Counted<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USED.fetch_add(layout.size(), Relaxed);
        unsafe { self.0.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        USED.fetch_add(layout.size(), Relaxed);
        unsafe { self.0.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.fetch_sub(layout.size(), Relaxed);
        unsafe { self.0.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        USED.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe { self.0.realloc(pointer, layout, size) }
    }
}
