//! The one tree that both of Tiled's syntaxes are parsed into, in the vocabulary of its XML.

use std::str::FromStr;

use super::{json, xml};
use crate::error::{bad_input, quoted};
use crate::memory::check_room;
use crate::progress::Progress;
use crate::wording::phrase;
use crate::{Result, Term};

/// How deep elements may nest. Each group of layers takes one level.
const MAX_DEPTH: usize = 60;
/// The most elements in a map and the files that it names. Tiles of a layer do not count.
const MAX_ELEMENTS: usize = 1_000_000;
/// The most attributes in a map and the files that it names.
const MAX_ATTRIBUTES: usize = 4_000_000;

/// An XML element or a JSON object.
#[derive(Debug, Default)]
pub(super) struct Node {
    pub(super) tag: String,
    pub(super) attributes: Vec<(Box<str>, Box<str>)>,
    pub(super) children: Vec<Node>,
    pub(super) text: String,
    /// Tiles given as `<tile>` children or as a JSON array, which are too many to be nodes.
    pub(super) gids: Vec<u32>,
}

impl Node {
    /// Parses a document of either syntax. The root of a JSON document has no tag.
    pub(super) fn parse(text: &str, budget: &mut Budget) -> Result<Self> {
        // The parsers abort where there is no room to copy a long value, so look for room first.
        check_room(2 * text.len())?;
        match text.trim_start().as_bytes().first() {
            Some(b'<') => xml::parse(text, budget),
            Some(b'{') => json::parse(text, budget),
            None => Err(bad_input!("the file is empty")),
            _ => Err(bad_input!("this is neither XML nor JSON, so Tiled did not save it")),
        }
    }

    /// Checks that a document is a map, a tileset or a template. Old JSON does not say which.
    pub(super) fn expect_kind(&self, kind: &str) -> Result<()> {
        let found = match &*self.tag {
            "" if self.child("layer").is_some() => "map",
            "" => self.get("type").unwrap_or(kind),
            tag => tag,
        };
        if found == kind {
            Ok(())
        } else {
            Err(bad_input!("it holds a {}, not a Tiled {kind}", quoted(found)))
        }
    }

    /// An attribute that is present and not empty.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(name, _)| **name == *key)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn name(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    /// Tiled 1.9 writes `class` where all other versions write `type`.
    pub(super) fn class(&self) -> Option<&str> {
        self.get("class").or_else(|| self.get("type"))
    }

    pub(super) fn whole<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let digits = text.strip_suffix(".0").unwrap_or(text);
            digits
                .parse()
                .map_err(|_| bad_input!("{key} is {}, not a whole number in range", quoted(text)))
        };
        self.get(key).map(parse).transpose()
    }

    pub(super) fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        self.whole(key)?.ok_or_else(|| bad_input!("{key} is missing"))
    }

    /// An attribute that is one of some words; the first, where it is absent.
    pub(super) fn choice(&self, key: &str, words: &[&'static str]) -> Result<&'static str> {
        let text = self.get(key).unwrap_or(words[0]);
        let word = words.iter().copied().find(|word| word.eq_ignore_ascii_case(text));
        word.ok_or_else(|| bad_input!("{key} is {}, not one of {}", quoted(text), words.join(", ")))
    }

    pub(super) fn real(&self, key: &str) -> Result<Option<f64>> {
        self.get(key).map(|text| real(key, text)).transpose()
    }

    pub(super) fn children<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub(super) fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Gives back spare capacity, on which the memory bound of [`Budget`] depends.
    pub(super) fn finished(mut self) -> Self {
        self.attributes.shrink_to_fit();
        self.children.shrink_to_fit();
        self
    }
}

/// Parses a finite number.
pub(super) fn real(key: &str, text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| bad_input!("{key} is {}, not a number", quoted(text)))
}

/// Counts what a small file can ask for any amount of: nodes, which take far more memory than their
/// text, and the cells under tiles and objects.
#[derive(Clone)]
pub(super) struct Budget<'a> {
    pub(super) progress: Progress<'a>,
    elements: usize,
    attributes: usize,
    cells: u64,
    most_cells: u64,
}

impl<'a> Budget<'a> {
    pub(super) fn new(progress: Progress<'a>, most_cells: u64) -> Self {
        Self { progress, elements: 0, attributes: 0, cells: 0, most_cells }
    }

    pub(super) fn add_cells(&mut self, cells: u64) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        if self.cells > self.most_cells {
            let limit = self.most_cells;
            let error = bad_input!("all layers and objects together cover more than {limit} cells");
            let mend = phrase("if that is right, raise ") + Term::option("max_cells");
            return Err(error.with_mend(mend));
        }
        self.progress.tick(cells as usize)
    }

    pub(super) fn add_element(&mut self, depth: usize) -> Result<()> {
        self.elements += 1;
        if depth > MAX_DEPTH {
            Err(bad_input!("elements nest more than {MAX_DEPTH} deep"))
        } else if self.elements > MAX_ELEMENTS {
            Err(bad_input!("the map has more than {MAX_ELEMENTS} elements"))
        } else {
            self.progress.tick(16)
        }
    }

    pub(super) fn add_attribute(&mut self) -> Result<()> {
        self.attributes += 1;
        if self.attributes > MAX_ATTRIBUTES {
            return Err(bad_input!("the map has more than {MAX_ATTRIBUTES} attributes"));
        }
        self.progress.tick(16)
    }
}
