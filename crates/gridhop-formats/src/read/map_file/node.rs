//! Values of a TOML document that know their place, so that every error can name it.

use std::fmt::Display;
use std::str::FromStr;

use gridhop::{Pos, Size};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::decode::is_blank;
use crate::error::quoted;
use crate::{Error, Result};

/// Generous bounds on the parser's memory for each token, and for each table or array.
const BYTES_A_TOKEN: usize = 72;
const BYTES_A_CONTAINER: usize = 1200;
const BYTES_AN_ARRAY: usize = 256;

pub(crate) fn parse(text: &str) -> Result<Spanned<DeValue<'_>>> {
    // The parser aborts where memory runs out, so first see that enough can be had.
    Vec::<u8>::new().try_reserve_exact(memory_to_parse(text))?;
    let table = DeTable::parse(text).map_err(|fault| {
        let error = Error::input(format!("this is not valid TOML: {}", fault.message()));
        error.at_byte(text, fault.span().map_or(0, |span| span.start))
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

fn memory_to_parse(text: &str) -> usize {
    let weight = |line: &str| -> usize {
        // A row of a drawn floor is no token at all, and has none of these.
        let tokens = line.bytes().filter(|byte| b",=[]{} \t".contains(byte)).count() + 2;
        let keys = line
            .split_once('=')
            .map_or(line.trim_start().starts_with('[').then_some(line), |p| Some(p.0));
        let dots = if line.contains('{') { Some(line) } else { keys }
            .map_or(0, |k| k.matches('.').count());
        let tables = dots
            + line.matches('{').count()
            + usize::from(line.trim_end().ends_with("]]") && !line.contains(','));
        tokens * BYTES_A_TOKEN
            + tables * BYTES_A_CONTAINER
            + line.matches('[').count() * BYTES_AN_ARRAY
    };
    text.split('\n').map(weight).fold(text.len(), usize::saturating_add)
}

/// The text with plain spaces for the no-break and wide ones that pasting leaves outside strings.
pub(super) fn with_plain_spaces(text: String) -> Result<String> {
    if text.is_ascii() {
        return Ok(text);
    }
    let mut plain = String::new();
    plain.try_reserve_exact(text.len())?;
    let (mut rest, mut closer) = (text.as_str(), None);
    while let Some(c) = rest.chars().next() {
        let opener = ["\"\"\"", "'''", "\"", "'", "#"].into_iter().find(|o| rest.starts_with(o));
        let length = match (closer, opener) {
            (Some(end), _) if rest.starts_with(end) => closer.take().map_or(0, str::len),
            (Some("\"" | "\"\"\""), _) if c == '\\' => {
                rest.chars().take(2).map(char::len_utf8).sum()
            }
            (None, Some(opener)) => {
                closer = Some(if opener == "#" { "\n" } else { opener });
                opener.len()
            }
            _ => c.len_utf8(),
        };
        let is_stray = closer.is_none() && !c.is_ascii() && is_blank(c);
        plain.push_str(if is_stray { " " } else { &rest[..length] });
        rest = &rest[length..];
    }
    Ok(plain)
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    text: &'a str,
    /// The key that it, or the list that it is in, stands under.
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    pub(super) fn root(text: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, key: "the map file", value }
    }

    pub(super) fn offset(self) -> usize {
        self.value.span().start
    }

    /// The value as it is written.
    pub(super) fn source(self) -> &'a str {
        self.text.get(self.value.span()).unwrap_or("")
    }

    /// Makes an error this value's.
    pub(crate) fn blame(self, error: impl Into<Error>) -> Error {
        error.into().at_byte(self.text, self.offset())
    }

    fn expected(self, what: &str) -> Error {
        let found = self.source().lines().next().unwrap_or("");
        self.blame(Error::input(format!(
            "{} must be {what}, not {}",
            self.key.escape_debug(),
            quoted(found.trim_matches('"'))
        )))
    }

    /// The keys and values of a table, in the order of the file.
    pub(super) fn entries(self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let node = |key: &'a str, value| (key, Self { key, value, ..self });
        let mut entries: Vec<_> =
            table.iter().map(|(key, value)| node(key.get_ref(), value)).collect();
        entries.sort_by_key(|(_, node)| node.offset());
        Ok(entries)
    }

    /// Checks that this is a table with no keys but these.
    pub(crate) fn allow_keys(self, known: &[&str]) -> Result<()> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let unknown = table.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let mut mend = format!("the keys of {} are {}", self.key, known.join(", "));
        if super::KEYS.contains(&key.get_ref().as_ref()) {
            mend += "; this one belongs above the first [table]";
        }
        let error = Error::input(format!("unknown key {}", quoted(key.get_ref())));
        Err(error.with_mend(mend).at_byte(self.text, key.span().start))
    }

    pub(crate) fn get(self, key: &'a str) -> Option<Self> {
        self.value.get_ref().get(key).map(|value| Self { key, value, ..self })
    }

    pub(crate) fn require(self, key: &'a str) -> Result<Self> {
        self.get(key).ok_or_else(|| {
            self.blame(Error::input(format!("this entry of {} lacks the key {key}", self.key)))
        })
    }

    /// Reads the value under a key, if there is one.
    pub(crate) fn read<T>(
        self,
        key: &'a str,
        read: impl FnOnce(Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub(crate) fn items(self) -> Result<impl ExactSizeIterator<Item = Self>> {
        let array = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(array.iter().map(move |value| Self { value, ..self }))
    }

    pub(crate) fn string(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub(crate) fn boolean(self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    fn as_number(self) -> Option<f64> {
        match self.value.get_ref() {
            DeValue::Integer(n) => {
                i128::from_str_radix(n.as_str(), n.radix()).ok().map(|n| n as f64)
            }
            DeValue::Float(n) => n.as_str().parse().ok(),
            _ => None,
        }
    }

    pub(crate) fn number(self) -> Result<f64> {
        self.as_number().ok_or_else(|| self.expected("a number"))
    }

    /// A word such as `"wall"` or `"8"`. A number may go without its quotes.
    pub(crate) fn word<T: FromStr<Err: Into<Error>>>(self) -> Result<T> {
        let number = self.as_number().map(|number| number.to_string());
        let text = number.as_deref().map_or_else(|| self.string(), Ok)?;
        text.parse().map_err(|error| self.blame(error))
    }

    pub(super) fn position(self, size: Size) -> Result<Pos> {
        let form = || self.expected("[x, y] or [x, y, floor], counted from 0");
        let items =
            self.items().ok().filter(|items| matches!(items.len(), 2 | 3)).ok_or_else(form)?;
        let mut parts = [0; 3];
        for (part, item) in parts.iter_mut().zip(items) {
            *part = item.as_number().and_then(crate::position::whole).ok_or_else(form)?;
        }
        let pos = Pos::new(parts[0], parts[1], parts[2]);
        size.index(pos).map(|_| pos).map_err(|error| self.blame(error))
    }

    pub(super) fn positions(self, size: Size) -> Result<Vec<Pos>> {
        if self.items()?.any(|item| item.as_number().is_some()) {
            return Err(self.expected("a list of positions, such as [[0, 0]]"));
        }
        let mut positions = Vec::new();
        positions.try_reserve_exact(self.items()?.len())?;
        for item in self.items()? {
            positions.push(item.position(size)?);
        }
        Ok(positions)
    }

    pub(super) fn fail(self, fault: impl Display, mend: impl Display) -> Error {
        self.blame(Error::input(fault).with_mend(mend))
    }
}
