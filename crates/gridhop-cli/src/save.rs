//! Writing an output file, with a bar, so that Ctrl-C leaves no temporary file behind.

use std::ffi::c_int;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use gridhop_formats::Map;
use gridhop_formats::internal::output_warning;

use crate::failure::{Failure, Result};
use crate::terminal;

/// Those by which a user or a terminal ends a program.
const SIGNALS: &[c_int] = &[
    libc::SIGINT,
    libc::SIGTERM,
    #[cfg(unix)]
    libc::SIGHUP,
];

static CAUGHT: AtomicI32 = AtomicI32::new(0);

/// Applies `--compress`, and prints what a GIS will lack for these outputs.
pub(crate) fn prepare<'a>(
    map: &mut Map,
    outputs: impl Iterator<Item = &'a PathBuf> + Clone,
    compress: bool,
) -> Result<()> {
    let is_tiff = |file: &PathBuf| {
        file.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("tif") || it.eq_ignore_ascii_case("tiff"))
    };
    if compress && !outputs.clone().any(is_tiff) {
        return Err(Failure::new(
            "--compress is for GeoTIFF files\n  name an output that ends in .tif",
        ));
    }
    map.set_compressed(compress);
    outputs.filter_map(|file| output_warning(map, file)).for_each(terminal::note);
    Ok(())
}

/// Runs `write` with a progress callback. A signal cancels it, and takes effect once it has tidied up.
pub(crate) fn save(
    file: &Path,
    write: impl FnOnce(&mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> gridhop_formats::Result<()>,
) -> Result<()> {
    // A pipe or a device has no temporary file, and may never take what is written.
    let is_direct = file.metadata().is_ok_and(|old| !old.is_file());
    let _deferred = (!is_direct).then(Deferred::new);
    let mut bar = terminal::progress("writing");
    Ok(write(&mut move |done, total| {
        bar(done, total)?;
        if CAUGHT.load(Relaxed) == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?)
}

/// The handlers that were in place. `signal-hook` and `ctrlc` cannot put them back, and would end a
/// program that `nohup` has told to ignore a signal.
struct Deferred(Vec<libc::sighandler_t>);

extern "C" fn note(signal: c_int) {
    CAUGHT.store(signal, Relaxed);
}

#[allow(unsafe_code, reason = "the standard library has no signals")]
fn set_handler(signal: c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: the handler is `note`, which only stores to an atomic, or the one that was there.
    unsafe { libc::signal(signal, handler) }
}

impl Deferred {
    fn new() -> Self {
        let defer = |&signal| {
            let old = set_handler(signal, note as extern "C" fn(c_int) as libc::sighandler_t);
            if old == libc::SIG_IGN {
                set_handler(signal, old);
            }
            old
        };
        Self(SIGNALS.iter().map(defer).collect())
    }
}

impl Drop for Deferred {
    #[allow(unsafe_code, reason = "the standard library has no signals")]
    fn drop(&mut self) {
        SIGNALS.iter().zip(&self.0).for_each(|(&signal, &old)| _ = set_handler(signal, old));
        if let signal @ 1.. = CAUGHT.swap(0, Relaxed) {
            // SAFETY: it does what the signal would have done when it came.
            unsafe { libc::raise(signal) };
        }
    }
}
