//! V8 leaves WebAssembly for each `memory.copy`, which takes far longer than moving a small struct.
//! So `bindgen` sends them all here.

#![allow(unsafe_code, reason = "it stands in for an instruction")]

use std::arch::wasm32::{v128_load, v128_store};

/// # Safety
/// As for [`std::ptr::copy`].
#[unsafe(no_mangle)]
unsafe extern "C" fn quick_copy(to: *mut u8, from: *const u8, length: usize) {
    let would_overwrite = to.addr().wrapping_sub(from.addr()) < length;
    // SAFETY: every access lies within the two ranges, and no byte is read after it was overwritten.
    unsafe {
        if !(16..=1024).contains(&length) || would_overwrite {
            return std::ptr::copy(from, to, length);
        }
        let (last, mut at) = (length - 16, 0);
        let end = v128_load(from.add(last).cast());
        while at < last {
            v128_store(to.add(at).cast(), v128_load(from.add(at).cast()));
            at += 16;
        }
        v128_store(to.add(last).cast(), end);
    }
}
