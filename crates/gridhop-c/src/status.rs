//! How a call ends: a status and a message, and never a panic.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use gridhop::Error;

use crate::arguments::given;

/// `GRIDHOP_OK`, or one of `GRIDHOP_ERROR_*`. Take any other value for an error too.
pub type GridhopStatus = i32;
/// The call did its work.
pub const GRIDHOP_OK: GridhopStatus = 0;
/// A pointer is NULL, a number is out of range, or a handle is in no state for the call.
pub const GRIDHOP_ERROR_ARGUMENT: GridhopStatus = 1;
/// A position is outside the grid.
pub const GRIDHOP_ERROR_OUTSIDE: GridhopStatus = 2;
/// The grid has no such unit, kind, portal, or name or tag of a portal.
pub const GRIDHOP_ERROR_UNKNOWN: GridhopStatus = 3;
/// The memory for the work could not be had.
pub const GRIDHOP_ERROR_OUT_OF_MEMORY: GridhopStatus = 4;
/// A bug in gridhop. Free the handles that the call was given, and do not use them again.
pub const GRIDHOP_ERROR_INTERNAL: GridhopStatus = 5;
/// The progress callback asked to stop.
pub const GRIDHOP_ERROR_CANCELLED: GridhopStatus = 6;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

pub(crate) struct Failure {
    status: GridhopStatus,
    message: String,
}

impl Failure {
    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self { status: GRIDHOP_ERROR_ARGUMENT, message: message.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Outside { .. } => GRIDHOP_ERROR_OUTSIDE,
            Error::NoKinds
            | Error::UnknownCode { .. }
            | Error::UnknownKind { .. }
            | Error::UnknownPortal
            | Error::UnknownPortalName { .. }
            | Error::UnknownUnit { .. } => GRIDHOP_ERROR_UNKNOWN,
            Error::OutOfMemory => GRIDHOP_ERROR_OUT_OF_MEMORY,
            Error::Cancelled => GRIDHOP_ERROR_CANCELLED,
            _ => GRIDHOP_ERROR_ARGUMENT,
        };
        Self { status, message: error.to_string() }
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why the latest call to fail on this thread did so, and how to mend it; at first, "".
///
/// The string is the library's, and lasts until another call fails on this thread or that ends.
/// Its wording may change in any release.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_error_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a function.
pub(crate) fn guard(work: impl FnOnce() -> Result<()>) -> GridhopStatus {
    let Failure { status, message } = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return GRIDHOP_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref().copied()).unwrap_or("a panic");
            let message = format!("a bug in gridhop, which should be reported: {text}");
            Failure { status: GRIDHOP_ERROR_INTERNAL, message }
        }
    };
    // A thread that is ending may have lost its message already.
    _ = MESSAGE.try_with(|kept| kept.replace(CString::new(message).unwrap_or_default()));
    status
}

/// Runs the body of a function that writes a value.
pub(crate) fn answer<T: Copy>(
    (output, name): (Option<&mut T>, &str),
    work: impl FnOnce() -> Result<T>,
) -> GridhopStatus {
    guard(|| {
        let output = given(output, name)?;
        *output = work()?;
        Ok(())
    })
}

/// Runs the body of a function that writes a new handle. The bounds are what the header promises.
pub(crate) fn create<T: Send + Sync>(
    (output, name): (Option<&mut *mut T>, &str),
    work: impl FnOnce() -> Result<T>,
) -> GridhopStatus {
    guard(|| {
        let output = given(output, name)?;
        *output = ptr::null_mut();
        *output = Box::into_raw(Box::new(work()?));
        Ok(())
    })
}

pub(crate) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_leaves_no_handle() {
        let message = || MESSAGE.with_borrow(|message| message.to_str().unwrap().to_owned());
        assert_eq!(guard(|| panic!("plain")), GRIDHOP_ERROR_INTERNAL);
        assert!(message().ends_with(": plain"));

        let (mut handle, number) = (ptr::dangling_mut::<u8>(), std::hint::black_box(7));
        let status = create((Some(&mut handle), "handle"), || panic!("number {number}"));
        assert_eq!((status, handle), (GRIDHOP_ERROR_INTERNAL, ptr::null_mut()));
        assert!(message().ends_with(": number 7"));
    }
}
