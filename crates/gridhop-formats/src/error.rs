//! The one error type: what is wrong, where, and how to mend it.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use crate::Term;
use crate::wording::{Phrase, phrase};

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not open, read or write a file.
    Io(io::ErrorKind),
    /// The content of a file, or an option, is wrong.
    Input,
    /// The memory that the input needs cannot be had.
    OutOfMemory,
    /// The progress callback asked to stop.
    Cancelled,
}

/// Why a file could not be read or written. `Display` gives the place, the fault and the mend.
///
/// ```
/// let error = gridhop_formats::Loader::new().read("S..\n.E".as_bytes()).unwrap_err();
/// assert_eq!(error.kind(), gridhop_formats::ErrorKind::Input);
/// assert_eq!(error.line(), Some(2));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

/// The same as the message, since that is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    line: Option<u64>,
    column: Option<u64>,
    message: Phrase,
    mend: Option<Phrase>,
    unknown_value: Option<String>,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, which may be one that the file asked for refers to.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column at fault, counted from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.column
    }

    /// What is wrong, without the file, line and mend.
    pub fn message(&self) -> &str {
        &self.0.message.text
    }

    /// What to do about it. Options are spelled as the command line's flags.
    pub fn mend(&self) -> Option<&str> {
        self.0.mend.as_ref().map(|mend| &mend.text[..])
    }

    /// What `Display` gives, with each option and cell as `word` spells it.
    pub(crate) fn worded(&self, word: impl Fn(&Term) -> String) -> String {
        let place = [
            self.file().map(|file| file.display().to_string()),
            self.line().map(|line| format!("line {line}")),
            self.column().map(|column| format!("column {column}")),
        ];
        let place = place.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let mend = self.0.mend.as_ref().map(|mend| format!("\n{}", mend.worded(&word)));
        let mend = mend.unwrap_or_default().replace('\n', "\n  ");
        let colon = if place.is_empty() { "" } else { ": " };
        format!("{place}{colon}{}{mend}", self.0.message.worded(&word))
    }

    /// The legend key that is lacking, where the fault is a value with no meaning.
    pub fn unknown_value(&self) -> Option<&str> {
        self.0.unknown_value.as_deref()
    }

    fn new(kind: ErrorKind, message: impl Into<Phrase>) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            line: None,
            column: None,
            message: message.into(),
            mend: None,
            unknown_value: None,
        }))
    }

    /// Bad input. Quote text from the user with [`quoted`].
    pub(crate) fn input(message: impl Into<Phrase>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn with_mend(mut self, mend: impl Into<Phrase>) -> Self {
        self.0.mend = Some(mend.into());
        self
    }

    /// Adds a line to the mend.
    pub(crate) fn with_further_mend(mut self, mend: impl Into<Phrase>) -> Self {
        let first = self.0.mend.take().map(|first| first + "\n");
        self.with_mend(first.unwrap_or_default() + mend)
    }

    /// Puts a line before the mend.
    pub(crate) fn with_first_mend(mut self, mend: String) -> Self {
        let rest = self.0.mend.take();
        rest.into_iter().fold(self.with_mend(mend), Self::with_further_mend)
    }

    pub(crate) fn with_unknown_value(mut self, key: String) -> Self {
        self.0.unknown_value = Some(key);
        self
    }

    /// Puts `what` before the message, as in "link 3: ...".
    pub(crate) fn about(mut self, what: impl Display) -> Self {
        self.0.message = phrase(what) + ": " + self.0.message;
        self
    }

    /// Names the file, unless one that it refers to is already named.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Names the line, unless the fault is already placed in another file.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.0.file.is_none() {
            self.0.line = Some(line as u64);
        }
        self
    }

    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        if self.0.file.is_none() {
            self.0.column = Some(column as u64);
        }
        self.at_line(line)
    }

    /// Names the line and column of a byte of `text`.
    pub(crate) fn at_byte(self, text: &str, offset: usize) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        self.at(before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

/// [`Error::input`] with the arguments of `format!`.
macro_rules! bad_input {
    ($($message:tt)+) => {
        $crate::Error::input(format!($($message)+))
    };
}
pub(crate) use bad_input;

/// Text from a user as it stands in a message: in quotes, control characters escaped, cut if long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// How many of the sources or links that a note counts are named in it.
pub(crate) const NAMED: usize = 10;

/// The first items of a list as they stand in a message, and how many more there are.
pub(crate) fn some_of(
    items: impl IntoIterator<Item: Display, IntoIter: ExactSizeIterator>,
    most: usize,
    separator: &str,
) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    shown.extend((items.len() > 0).then(|| format!("and {} more", items.len())));
    if shown.is_empty() { "none".into() } else { shown.join(separator) }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Term::to_string))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::OutOfMemory => gridhop::Error::OutOfMemory.into(),
            io::ErrorKind::UnexpectedEof => Self::input("the file is cut short"),
            io::ErrorKind::InvalidData => Self::input(error.to_string()),
            kind => Self::new(ErrorKind::Io(kind), error.to_string()),
        }
    }
}

impl From<gridhop::Error> for Error {
    fn from(error: gridhop::Error) -> Self {
        match error {
            gridhop::Error::OutOfMemory => Self::new(ErrorKind::OutOfMemory, "out of memory")
                .with_mend("use a smaller file, or give the program more memory"),
            gridhop::Error::Cancelled => Self::new(ErrorKind::Cancelled, error.to_string()),
            _ => Self::input(error.to_string()),
        }
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        gridhop::Error::OutOfMemory.into()
    }
}
