use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Meter(AtomicUsize);

impl Meter {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    pub fn in_use(&self) -> usize {
        self.0.load(Relaxed)
    }
}

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Meter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = System.alloc(layout);
        if !block.is_null() {
            self.0.fetch_add(layout.size(), Relaxed);
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        System.dealloc(block, layout);
        self.0.fetch_sub(layout.size(), Relaxed);
    }
}
