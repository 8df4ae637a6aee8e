//! The system's allocator, with two more places to turn to when it refuses.
//!
//! The first is the [reserve](crate::memory). What that frees may be taken by another thread, so
//! behind it stand a few spare blocks that only small allocations can have.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr::null_mut;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::memory::{WHOLE_RESERVE, give_up_reserve};

const BLOCKS: usize = 256;

#[repr(align(4096))]
struct Block(UnsafeCell<[u8; 4096]>);

// SAFETY: a block is touched only by whoever has set its flag in `TAKEN`.
unsafe impl Sync for Block {}

static SPARE: [Block; BLOCKS] = [const { Block(UnsafeCell::new([0; 4096])) }; BLOCKS];
static TAKEN: [AtomicBool; BLOCKS] = [const { AtomicBool::new(false) }; BLOCKS];

/// The flag of the spare block at this address, if it is one.
#[inline]
fn flag_of(memory: *mut u8) -> Option<&'static AtomicBool> {
    TAKEN.get(memory.addr().wrapping_sub(SPARE.as_ptr().addr()) / size_of::<Block>())
}

#[cold]
fn after_refusal(layout: Layout) -> *mut u8 {
    if layout.size() > WHOLE_RESERVE {
        return null_mut();
    }
    give_up_reserve();
    // SAFETY: the layout is one that the allocator was called with.
    let memory = unsafe { System.alloc(layout) };
    if !memory.is_null() || layout.size().max(layout.align()) > size_of::<Block>() {
        return memory;
    }
    let free = TAKEN.iter().position(|taken| !taken.swap(true, Acquire));
    free.map_or(null_mut(), |place| SPARE[place].0.get().cast())
}

struct WithReserve;

#[global_allocator]
static ALLOCATOR: WithReserve = WithReserve;

// SAFETY: all memory is either the system's, which gets the caller's own arguments, or a spare block
// that is large enough and has one owner. A refusal leaves all as it was. Nothing here unwinds.
unsafe impl GlobalAlloc for WithReserve {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        let memory = unsafe { System.alloc(layout) };
        if memory.is_null() { after_refusal(layout) } else { memory }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        let mut memory = unsafe { System.alloc_zeroed(layout) };
        if memory.is_null() {
            memory = after_refusal(layout);
            if !memory.is_null() {
                // SAFETY: it has that many bytes.
                unsafe { memory.write_bytes(0, layout.size()) }
            }
        }
        memory
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above. The caller vouches that the new size suits the alignment.
        unsafe {
            let mut memory = null_mut();
            if flag_of(old).is_none() {
                memory = System.realloc(old, layout, size);
            }
            if memory.is_null() {
                memory = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !memory.is_null() {
                    memory.copy_from_nonoverlapping(old, size.min(layout.size()));
                    self.dealloc(old, layout);
                }
            }
            memory
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        match flag_of(memory) {
            Some(taken) => taken.store(false, Release),
            // SAFETY: as above.
            None => unsafe { System.dealloc(memory, layout) },
        }
    }
}
