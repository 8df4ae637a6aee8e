//! What a file holds for one cell, before the legend gives it a meaning.

use std::fmt::{self, Display};

use crate::Meaning;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    /// A digit also answers to numeric keys.
    Char(char),
    Number(f64),
    /// A grey colour also answers to the numeric key of its level.
    Colour([u8; 3]),
    /// A blank cell of a table.
    Empty,
    /// Something that no key can name, such as "collision tile".
    #[cfg_attr(not(feature = "tiled"), allow(dead_code))]
    Label(&'static str),
}

impl Value {
    pub(crate) fn number(self) -> Option<f64> {
        match self {
            Self::Char(c) => c.to_digit(10).map(f64::from),
            Self::Number(number) => Some(number),
            Self::Colour([r, g, b]) if r == g && g == b => Some(r.into()),
            _ => None,
        }
    }

    /// What it means in text and in tables of numbers, where the legend is silent.
    pub(crate) fn usual_meaning(self) -> Option<Meaning> {
        match self {
            Self::Char('.' | ' ') => Some(Meaning::Cost(1.0)),
            Self::Char('1'..='9') => Some(Meaning::Value),
            Self::Char('#') => Some(Meaning::Wall),
            Self::Char('S') => Some(Meaning::Start),
            Self::Char('E' | 'G') => Some(Meaning::Goal),
            Self::Char('a'..='z') => Some(Meaning::Portal),
            Self::Number(n) if n.is_nan() || n == f64::INFINITY => Some(Meaning::Wall),
            Self::Number(n) if n > 0.0 => Some(Meaning::Value),
            _ => None,
        }
    }

    /// Equal for equal values, with all NaNs alike and both zeros alike.
    pub(crate) fn identity(self) -> (u8, u64) {
        match self {
            Self::Number(n) if n.is_nan() => (0, u64::MAX),
            Self::Number(n) => (0, (n + 0.0).to_bits()),
            Self::Char(c) => (1, c.into()),
            Self::Colour([r, g, b]) => (2, u32::from_be_bytes([0, r, g, b]).into()),
            Self::Empty => (3, 0),
            Self::Label(label) => (4, label.as_ptr() as u64),
        }
    }
}

/// As a legend key.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Char(c) => write!(f, "{c}"),
            Self::Number(n) => Number(n).fmt(f),
            Self::Colour([r, g, b]) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            Self::Empty => f.write_str("empty"),
            Self::Label(label) => f.write_str(label),
        }
    }
}

/// A number in the fewest digits that read back as itself: `3`, `0.1`, `1e-300`, `inf`.
pub(crate) struct Number(pub(crate) f64);

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 + 0.0 {
            n if n.is_nan() => f.write_str("nan"),
            n if n == 0.0 || (1e-5..1e16).contains(&n.abs()) => write!(f, "{n}"),
            n => write!(f, "{n:e}"),
        }
    }
}
