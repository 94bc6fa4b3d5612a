//! The system's allocator, with huge pages for large blocks.
//!
//! Large heaps and indexes are read all over, so much of their time goes to translating addresses and to first touches.
//! Most Linux systems give huge pages only to a program that asks.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::NonNull;

use nix::sys::mman::{MmapAdvise, madvise};

/// A short run has no block as large as this, and so never pays for clearing a huge page.
const LARGE_BYTES: usize = 8 << 20;

/// Where pages are larger than this, the advice is mostly refused, which does no harm.
const PAGE_BYTES: usize = 1 << 12;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

struct HugePages;

// SAFETY: each method is the system's own, followed by advice that changes no contents.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        advised(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn advised(block: *mut u8, bytes: usize) -> *mut u8 {
    let offset = block.addr() % PAGE_BYTES;
    if bytes >= LARGE_BYTES
        && let Some(start) = NonNull::new(block.wrapping_sub(offset))
    {
        // Advice on only a part of a mapping would split it, and it could then no longer grow without being copied.
        // SAFETY: the pages are those that hold the block, and this advice changes no contents.
        let _ = unsafe { madvise(start.cast(), offset + bytes, MmapAdvise::MADV_HUGEPAGE) };
    }
    block
}
