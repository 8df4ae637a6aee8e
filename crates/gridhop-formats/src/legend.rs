//! The legend: which value in a file means what.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use gridhop::{MAX_COST, WALL};

use crate::error::{bad_input, quoted};
use crate::value::{Number, Value, rounded};
use crate::{Error, Result};

/// What a value in a file stands for. It parses from, and displays as, the words of `--cell`.
///
/// ```
/// use gridhop_formats::Meaning;
///
/// assert_eq!("wall".parse::<Meaning>()?, Meaning::Wall);
/// assert_eq!("2.5".parse::<Meaning>()?, Meaning::Cost(2.5));
/// # Ok::<(), gridhop_formats::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Meaning {
    /// Ground of this cost.
    Cost(f64),
    /// A cell that cannot be entered.
    Wall,
    /// A start, on ground of cost 1.
    Start,
    /// A goal, on ground of cost 1.
    Goal,
    /// Ground of cost 1. The cells of one value form a group that is named by that value.
    Portal,
    /// The number is its own cost.
    Value,
}

impl Meaning {
    /// Refuses a cost out of range, and makes an infinite one a wall.
    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::Cost(f64::INFINITY) => Ok(Self::Wall),
            Self::Cost(cost) => check_cost(cost).map(Self::Cost),
            other => Ok(other),
        }
    }

    pub(crate) fn is_mark(self) -> bool {
        matches!(self, Self::Start | Self::Goal | Self::Portal)
    }

    /// The cost of a cell with this meaning, unless its value is to be its cost and cannot.
    pub(crate) fn cost_of(self, value: Value) -> Option<f64> {
        match self {
            Self::Cost(cost) => Some(cost + 0.0),
            Self::Wall => Some(WALL),
            Self::Start | Self::Goal | Self::Portal => Some(1.0),
            Self::Value => check_cost(value.level()?).ok(),
        }
    }
}

pub(crate) fn check_cost(cost: f64) -> Result<f64> {
    if (0.0..=MAX_COST).contains(&cost) {
        Ok(cost + 0.0)
    } else {
        Err(bad_input!("a cost must be from 0 to 1e15, not {}", Number(cost)))
    }
}

impl FromStr for Meaning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "wall" => Ok(Self::Wall),
            "start" => Ok(Self::Start),
            "goal" => Ok(Self::Goal),
            "portal" => Ok(Self::Portal),
            "value" => Ok(Self::Value),
            other => match other.parse() {
                Ok(cost) => Self::Cost(cost).checked(),
                Err(_) => Err(bad_input!("{} is not a meaning", quoted(text))
                    .with_mend("write a cost, wall, start, goal, portal or value")),
            },
        }
    }
}

impl Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cost(cost) => return Number(*cost).fmt(f),
            Self::Wall => "wall",
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Portal => "portal",
            Self::Value => "value",
        })
    }
}

/// The values that one entry covers. Ranges are inclusive, and an open end is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    Numbers(f64, f64),
    /// By code point.
    Chars(f64, f64),
    Nan,
    Colour([u8; 3]),
    Empty,
    Collision,
}

impl Key {
    pub(crate) fn read(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| {
            bad_input!("{} is not a legend key", quoted(text)).with_mend(
                "write a character, a number, a colour #rrggbb, empty, collision, \
                 or a rising range such as a..z, 2..9, 99.. or ..-1",
            )
        })
    }

    /// The one value that it names, unless it is a range.
    pub(crate) fn value(self) -> Option<Value> {
        match self {
            Self::Numbers(low, high) => (low == high).then_some(Value::Number(low)),
            Self::Chars(low, high) => {
                char::from_u32(low as u32).filter(|_| low == high).map(Value::Char)
            }
            Self::Nan => Some(Value::Number(f64::NAN)),
            Self::Colour(rgb) => Some(Value::colour(rgb, 255)),
            Self::Empty => Some(Value::Empty),
            Self::Collision => Some(Value::Collision),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let code = |text: &str| text.parse::<char>().ok().map(|c| f64::from(u32::from(c)));
        if let Some(n) = number(text) {
            return Some(if n.is_nan() { Self::Nan } else { Self::Numbers(n, n) });
        }
        if let Some(c) = code(text) {
            return Some(Self::Chars(c, c));
        }
        if text.eq_ignore_ascii_case("empty") {
            return Some(Self::Empty);
        }
        if text.eq_ignore_ascii_case("collision") {
            return Some(Self::Collision);
        }
        if let Some(hex) = text.strip_prefix('#')
            && hex.len() == 6
            && hex.bytes().all(|digit| digit.is_ascii_hexdigit())
        {
            let [_, rgb @ ..] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
            return Some(Self::Colour(rgb));
        }
        let (low, high) = text.split_once("..").filter(|_| text != "..")?;
        let range = |parse: &dyn Fn(&str) -> Option<f64>| {
            let end = |text: &str, open| if text.is_empty() { Some(open) } else { parse(text) };
            Some((end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?))
        };
        match range(&number) {
            Some((low, high)) => (low <= high).then_some(Self::Numbers(low, high)),
            None => range(&code).filter(|r| r.0 <= r.1).map(|(low, high)| Self::Chars(low, high)),
        }
    }

    pub(crate) fn covers(self, value: Value, float_bytes: usize) -> bool {
        match (self, value) {
            (Self::Numbers(low, high), _) => {
                let round = |number| rounded(number, float_bytes);
                let number = if low < high { value.level() } else { value.number() };
                number.is_some_and(|n| {
                    (round(low)..=round(high)).contains(&round(n))
                        || is_rounded(low, n)
                        || is_rounded(high, n)
                })
            }
            (Self::Chars(low, high), Value::Char(c)) => (low..=high).contains(&u32::from(c).into()),
            (Self::Nan, Value::Number(n)) => n.is_nan(),
            (Self::Colour(key), Value::Colour(colour, _)) => key == colour,
            (Self::Colour(key), Value::Grey(_, byte)) => key == [byte; 3],
            (Self::Empty, Value::Empty) | (Self::Collision, Value::Collision) => true,
            _ => false,
        }
    }

    fn bounds(self) -> (f64, f64) {
        match self {
            Self::Numbers(low, high) | Self::Chars(low, high) if low < high => (low, high),
            _ => (0.0, 0.0),
        }
    }

    fn is_narrower_than(self, other: Self) -> bool {
        let ((low, high), (other_low, other_high)) = (self.bounds(), other.bounds());
        // Open ranges are all infinitely wide, so there the one inside the other is the narrower.
        let inside = low >= other_low && high <= other_high && self.bounds() != other.bounds();
        inside || high - low < other_high - other_low
    }
}

/// Whether `number` is `key` after it has passed through a 32-bit float, as 0.1 often has.
fn is_rounded(key: f64, number: f64) -> bool {
    let could_be_an_integer = key.fract() == 0.0 && key.abs() < 2e19;
    !could_be_an_integer && number.is_normal() && f64::from(key as f32) == number
}

/// The entries that a user gave, earliest first, each with its key as it was written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legend(Vec<(Key, Meaning, Arc<str>)>);

/// The entry of a legend that decides a value.
pub(crate) struct Entry {
    pub(crate) index: usize,
    pub(crate) meaning: Meaning,
    /// It names this value alone, not a range.
    pub(crate) exact: bool,
}

impl Legend {
    /// Every value is looked up in every entry, so their number is bounded.
    pub(crate) const MAX_ENTRIES: usize = 4096;

    pub(crate) fn add(&mut self, key: &str, meaning: Meaning) -> Result<()> {
        let parsed = Key::read(key)?;
        if self.0.len() >= Self::MAX_ENTRIES {
            let error = bad_input!("a legend has at most {} keys", Self::MAX_ENTRIES);
            return Err(error.with_mend("name ranges, such as 2..9"));
        }
        self.0.push((parsed, meaning.checked()?, key.into()));
        Ok(())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, Meaning)> {
        self.0.iter().map(|(_, meaning, key)| (&key[..], *meaning))
    }

    /// This legend, with `weaker` losing wherever two keys are equally narrow.
    pub(crate) fn over(&self, weaker: &Self) -> Self {
        Self([&weaker.0[..], &self.0[..]].concat())
    }

    /// No key covers a positive number under this one, however coarse a float holds it.
    pub(crate) fn least_positive(&self) -> f64 {
        let lows = self.0.iter().filter_map(|&(key, ..)| match key {
            Key::Numbers(low, high) if high > 0.0 => Some(low * 0.999 - 1e-7),
            _ => None,
        });
        lows.fold(f64::INFINITY, f64::min)
    }

    /// The characters beyond ASCII that its keys name.
    pub(crate) fn symbols(&self) -> String {
        let codes = self.0.iter().filter_map(|&(key, ..)| match key {
            Key::Chars(low, high) => Some([low as u32, high as u32]),
            _ => None,
        });
        codes.flatten().filter_map(char::from_u32).filter(|c| !c.is_ascii()).collect()
    }

    /// The narrowest entry that covers the value; among equals, the latest.
    pub(crate) fn find(&self, value: Value) -> Option<Entry> {
        self.find_as(value, 8)
    }

    /// As [`find`](Self::find), comparing numbers as floats of this size.
    pub(crate) fn find_as(&self, value: Value, float_bytes: usize) -> Option<Entry> {
        let covering =
            self.0.iter().enumerate().filter(|(_, (key, ..))| key.covers(value, float_bytes));
        let (index, &(key, meaning, _)) = covering
            .reduce(|best, next| if best.1.0.is_narrower_than(next.1.0) { best } else { next })?;
        Some(Entry { index, meaning, exact: key.bounds() == (0.0, 0.0) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winner(keys: &[&'static str], value: Value) -> Option<&'static str> {
        let mut legend = Legend::default();
        for key in keys {
            legend.add(key, Meaning::Wall).unwrap();
        }
        legend.find(value).map(|entry| keys[entry.index])
    }

    #[test]
    fn the_narrower_key_wins_in_either_order() {
        for (narrow, wide, value) in [
            ("5", "2..9", Value::Number(5.0)),
            ("2..9", "0..", Value::Char('5')),
            ("99..", "5..", Value::Number(100.0)),
            ("..-5", "..-1", Value::Number(-7.0)),
            ("q", "a..z", Value::Char('q')),
            ("#808080", "100..200", Value::pixel([128; 3], 255)),
        ] {
            assert_eq!(winner(&[narrow, wide], value), Some(narrow));
            assert_eq!(winner(&[wide, narrow], value), Some(narrow));
        }
        assert_eq!(winner(&["5", "5.0"], Value::Number(5.0)), Some("5.0"));
    }

    #[test]
    fn keys_cover_what_they_name_and_no_more() {
        assert_eq!(winner(&["0.1"], Value::Number(0.1_f32.into())), Some("0.1"));
        assert_eq!(winner(&["16777217"], Value::Number(16_777_216.0)), None);
        assert_eq!(winner(&[".", "#", " "], Value::Char(' ')), Some(" "));
        assert_eq!(winner(&["..0"], Value::Number(f64::NAN)), None);
        for key in ["", "..", "9..2", "z..a", "ab", "#12345", "1..nan"] {
            assert_eq!(Key::parse(key), None, "{key}");
        }
    }
}
