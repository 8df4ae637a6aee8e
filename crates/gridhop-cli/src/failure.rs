//! How a command ends.

use std::fmt::Display;
use std::io;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// The exit statuses.
#[derive(Clone, Copy)]
pub(crate) enum Status {
    Answered = 0,
    /// No path, or a difference under `--check`.
    Negative = 1,
    BadInput = 2,
}

pub(crate) enum Failure {
    Message(String),
    /// Whoever read the output has seen enough, which is no fault.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }
}

/// Input is read through `gridhop_formats`, so a bare I/O error is one of standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format!("the output cannot be written: {error}")),
        }
    }
}

impl From<gridhop::Error> for Failure {
    fn from(error: gridhop::Error) -> Self {
        Self::new(error)
    }
}

impl From<gridhop_formats::Error> for Failure {
    fn from(error: gridhop_formats::Error) -> Self {
        Self::new(error)
    }
}
