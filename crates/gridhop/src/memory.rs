//! Large allocations, for which page faults can cost as much as a search.

use std::sync::Mutex;

use crate::Result;

/// An empty vector with room for `len` items, in huge pages where the system offers them.
///
/// A tile's rows lie in as many ordinary pages, and a wide search would wait to look each one up.
pub(crate) fn large_vec<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(items.spare_capacity_mut());
    Ok(items)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the standard library has no way to say this")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes neither its content nor
        // whether it is mapped. If the system refuses, the pages stay ordinary.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

/// Emptied vectors that wait for their next use, so that a field for every frame does not have the
/// system clear the same memory again and again.
pub(crate) struct Spares<T>(Mutex<Vec<Vec<T>>>);

/// It never waits for its lock, which a forked process may find held for ever.
impl<T> Spares<T> {
    const MOST_BYTES: usize = 16 << 20;

    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(crate) fn take(&self) -> Option<Vec<T>> {
        self.0.try_lock().ok()?.pop()
    }

    /// Keeps as many as fit of those with room for exactly `capacity` items.
    pub(crate) fn keep(&self, vectors: &mut Vec<Vec<T>>, capacity: usize) {
        let Ok(mut spares) = self.0.try_lock() else { return };
        let room = Self::MOST_BYTES / (capacity * size_of::<T>()) - spares.len();
        let fitting = vectors.drain(..).filter(|items| items.capacity() == capacity);
        spares.extend(fitting.take(room).map(|mut items| {
            items.clear();
            items
        }));
    }
}
