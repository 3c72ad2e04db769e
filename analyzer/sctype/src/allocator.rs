//! mimalloc, as a short run needs it. The system allocator spends a quarter of one on growing its heaps.

use std::alloc::{GlobalAlloc, Layout};

use libmimalloc_sys as mi;

pub struct Allocator;

/// mimalloc opens a page of 4 MiB for each size in this range, and the kernel clears half of it at the
/// first touch. Larger blocks are packed side by side.
const SPARSE: std::ops::RangeInclusive<usize> = 80 << 10..=512 << 10;

/// mimalloc returns free memory to the system after a second, and a long check then faults it in again.
pub fn keep_free_memory() {
    /// `mi_option_purge_delay`, which the bindings do not name.
    const PURGE_DELAY: mi::mi_option_t = 15;
    const MILLISECONDS: std::ffi::c_long = 10_000;
    // SAFETY: Setting an option is only unsafe while another thread uses the allocator, and none has started.
    unsafe { mi::mi_option_set_default(PURGE_DELAY, MILLISECONDS) }
}

fn padded(size: usize) -> usize {
    if SPARSE.contains(&size) { SPARSE.end() + 1 } else { size }
}

/// Every block is aligned to a word, and asking for that takes a slower path.
fn is_plain(layout: Layout) -> bool {
    layout.align() <= align_of::<usize>()
}

// SAFETY: Each call passes to mimalloc's own, with at least the size and the alignment that were asked for.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = padded(layout.size());
        unsafe {
            if is_plain(layout) { mi::mi_malloc(size) } else { mi::mi_malloc_aligned(size, layout.align()) }
        }
        .cast()
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { mi::mi_free(block.cast()) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { mi::mi_realloc_aligned(block.cast(), padded(size), layout.align()) }.cast()
    }
}
