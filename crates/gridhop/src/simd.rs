//! Runs a kernel that was written once with the best instructions that the processor has.

/// Like `fearless_simd::dispatch`, but on x86-64 it compiles a kernel only for AVX2 and for the
/// baseline. Most kernels are at most 256 bits wide, so further copies would add only build time.
#[cfg(target_arch = "x86_64")]
macro_rules! vectorized {
    ($level:expr, $simd:ident => $kernel:expr) => {{
        use fearless_simd::Simd as _;
        let level: fearless_simd::Level = $level;
        if let Some($simd) = level.as_avx2() {
            $simd.vectorize(
                #[inline(always)]
                || $kernel,
            )
        } else {
            let $simd = level.as_sse2().expect("x86-64 includes SSE2");
            $crate::simd::out_of_line(
                #[inline(always)]
                || $kernel,
            )
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! vectorized {
    ($level:expr, $simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($level, $simd => $kernel)
    };
}

/// The same with a copy for AVX-512, for kernels on eight floats or words at once, which fill one of its vectors.
macro_rules! vectorized_wide {
    ($level:expr, $simd:ident => $kernel:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $kernel,
            ),
            level => $crate::simd::vectorized!(level, $simd => $kernel),
        }
    };
}

pub(crate) use {vectorized, vectorized_wide};

/// Keeps the baseline's copy of a kernel out of the code that most processors run.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn out_of_line<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Asks for the cache line of an item without waiting for it. An index past the end does no harm.
#[inline(always)]
pub(crate) fn prefetch_at<T>(items: &[T], index: usize) {
    prefetch_address(items.as_ptr().wrapping_add(index).cast());
}

/// Asks for the first cache line of `item`.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    prefetch_address(std::ptr::from_ref(item).cast());
}

/// Asks for every cache line of `item`.
#[inline(always)]
pub(crate) fn prefetch_all<T>(item: &T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        prefetch_address(std::ptr::from_ref(item).cast::<i8>().wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_address(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_address(_: *const i8) {}
