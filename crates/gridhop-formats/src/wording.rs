//! Errors and notes name options and cells as data, which each front end words in its own way.

use std::fmt::{self, Display};
use std::ops::{Add, Range};

use gridhop::{Pos, Size};

use crate::Meaning;

/// Something in an error or a note that front ends spell differently. `Display` spells it as the
/// command line does.
///
/// ```
/// use gridhop_formats::Loader;
/// use gridhop_formats::internal::{Term, worded};
///
/// let error = Loader::new().max_cells(2).read("S..E".as_bytes()).unwrap_err();
/// assert!(error.to_string().ends_with("--max-cells 4"));
/// let worded = worded(&error, |term| match term {
///     Term::Option(name, Some(value)) => format!("{{{name}: {value}}}"),
///     other => other.to_string(),
/// });
/// assert!(worded.ends_with("{max_cells: 4}"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Term {
    /// A cell, and the size of its map.
    Cell(Pos, Size),
    /// Entries for the legend: the arguments of [`Loader::cell`](crate::Loader::cell).
    Legend(Vec<(String, Meaning)>),
    /// A method of [`Loader`](crate::Loader) or a field of [`TiledNames`](crate::TiledNames), and
    /// perhaps a value for it.
    Option(&'static str, Option<String>),
}

impl Term {
    pub(crate) fn legend(entries: &[(&str, Meaning)]) -> Self {
        Self::Legend(entries.iter().map(|&(key, meaning)| (key.into(), meaning)).collect())
    }

    pub(crate) fn option(name: &'static str) -> Self {
        Self::Option(name, None)
    }

    pub(crate) fn set(name: &'static str, value: &dyn Display) -> Self {
        Self::Option(name, Some(value.to_string()))
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell, _) => cell.fmt(f),
            Self::Legend(entries) => {
                let flags = entries.iter().map(|(key, meaning)| cell_flag(key, *meaning));
                f.write_str(&flags.collect::<Vec<_>>().join(" "))
            }
            Self::Option(name, value) => {
                // A list is given by repeating a flag for one of its items.
                let name = match *name {
                    "wall_layers" => "wall_layer",
                    "wall_properties" => "wall_property",
                    "cost_properties" => "cost_property",
                    other => other,
                };
                write!(f, "--{}", name.replace('_', "-"))?;
                value.iter().try_for_each(|value| write!(f, " {value}"))
            }
        }
    }
}

/// A `--cell` flag as a shell takes it.
fn cell_flag(key: &str, meaning: Meaning) -> String {
    let joint = if key.starts_with('-') { '=' } else { ' ' };
    let is_plain = key.chars().all(|c| c.is_alphanumeric() || ".-+@".contains(c));
    let quote = match key {
        _ if is_plain => "",
        "'" => "\"",
        _ => "'",
    };
    format!("--cell{joint}{quote}{key}={meaning}{quote}")
}

/// A way to read a value, and the legend for it.
pub(crate) type Reading<'a> = (&'a str, Vec<(&'a str, Meaning)>);

/// A new line for each reading.
pub(crate) fn readings_table(readings: &[Reading]) -> Phrase {
    let length = |entries| Term::legend(entries).to_string().chars().count();
    let longest = readings.iter().map(|(_, entries)| length(entries)).max().unwrap_or(0);
    readings.iter().fold(Phrase::default(), |table, (reading, entries)| {
        table + "\n  " + Term::legend(entries) + " ".repeat(3 + longest - length(entries)) + reading
    })
}

/// Text with terms in it, built as `phrase("add ") + term + " to mend it"`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phrase {
    /// As the command line words it.
    pub(crate) text: String,
    terms: Vec<(Range<usize>, Term)>,
}

pub(crate) fn phrase(text: impl Display) -> Phrase {
    Phrase { text: text.to_string(), terms: Vec::new() }
}

impl Phrase {
    pub(crate) fn worded(&self, word: &dyn Fn(&Term) -> String) -> String {
        let mut text = self.text.clone();
        self.terms.iter().rev().for_each(|(span, it)| text.replace_range(span.clone(), &word(it)));
        text
    }
}

impl<T: AsRef<str>> From<T> for Phrase {
    fn from(text: T) -> Self {
        phrase(text.as_ref())
    }
}

impl From<Term> for Phrase {
    fn from(term: Term) -> Self {
        let text = term.to_string();
        Self { terms: vec![(0..text.len(), term)], text }
    }
}

impl<T: Into<Self>> Add<T> for Phrase {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        let (Self { text, terms }, start) = (more.into(), self.text.len());
        self.text += &text;
        let moved = |(span, term): (Range<usize>, _)| (start + span.start..start + span.end, term);
        self.terms.extend(terms.into_iter().map(moved));
        self
    }
}
