//! The files that a map names: tilesets and templates, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::object::Object;
use super::tileset::{Tileset, Tilesets};
use super::traits::Vocabulary;
use super::tree::{Budget, Node};
use crate::error::bad_input;
use crate::input::{Input, locate};
use crate::{Error, ErrorKind, Result};

/// The most bytes in all the tilesets and templates of one map.
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Library<'a> {
    pub(super) vocabulary: Vocabulary,
    pub(super) budget: Budget<'a>,
    bytes: u64,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Rc<Object>>,
}

impl<'a> Library<'a> {
    pub(super) fn new(vocabulary: Vocabulary, budget: Budget<'a>) -> Self {
        Self { vocabulary, budget, bytes: 0, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    /// Every file that was read.
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.tilesets.keys().chain(self.templates.keys())
    }

    /// The tilesets of a map or a template that lies in `folder`.
    pub(super) fn tilesets(&mut self, owner: &Node, folder: &Path) -> Result<Tilesets> {
        let each = owner.children("tileset").map(|node| {
            let tileset = match node.get("source") {
                Some(source) => self.tileset(&locate(folder, source))?,
                None => Rc::new(Tileset::read(node, &self.vocabulary)?),
            };
            Ok((node.required("firstgid").map_err(|error| error.about("a tileset"))?, tileset))
        });
        each.collect::<Result<_>>().map(Tilesets::new)
    }

    fn tileset(&mut self, path: &Path) -> Result<Rc<Tileset>> {
        if let Some(known) = self.tilesets.get(path) {
            return Ok(Rc::clone(known));
        }
        let read = self.parse(path, "tileset").and_then(|root| match root.get("source") {
            Some(_) => Err(bad_input!("it refers to a further tileset or to itself")),
            None => Tileset::read(&root, &self.vocabulary),
        });
        let tileset = Rc::new(read.map_err(|error| named(error, "tileset", path))?);
        self.tilesets.insert(path.into(), Rc::clone(&tileset));
        Ok(tileset)
    }

    /// The object that a template holds.
    pub(super) fn template(&mut self, folder: &Path, source: &str) -> Result<Rc<Object>> {
        let path = locate(folder, source);
        if let Some(known) = self.templates.get(&path) {
            return Ok(Rc::clone(known));
        }
        let read = self.parse(&path, "template").and_then(|root| {
            let node = root.child("object").ok_or_else(|| bad_input!("it holds no object"))?;
            if node.get("template").is_some() {
                return Err(bad_input!("it refers to a further template or to itself"));
            }
            let tilesets = self.tilesets(&root, path.parent().unwrap_or(folder))?;
            Object::read(node, &Object::default(), &tilesets, &self.vocabulary)
        });
        let object = Rc::new(read.map_err(|error| named(error, "template", &path))?);
        self.templates.insert(path, Rc::clone(&object));
        Ok(object)
    }

    fn parse(&mut self, path: &Path, kind: &str) -> Result<Node> {
        let mut input = Input::open_referenced(path, self.budget.progress)?;
        self.bytes = self.bytes.saturating_add(input.len);
        if self.bytes > MAX_BYTES {
            return Err(bad_input!(
                "tilesets and templates take more than {} MiB",
                MAX_BYTES >> 20
            ));
        }
        let root = Node::parse(&input.text()?, &mut self.budget)?;
        root.expect_kind(kind)?;
        Ok(root)
    }
}

fn named(error: Error, kind: &str, path: &Path) -> Error {
    let error = error.about(format!("cannot read this {kind}")).in_file(path);
    match error.kind() {
        ErrorKind::Io(_) => error.with_mend(
            "put it there, or embed the tilesets and detach the templates in Tiled's export",
        ),
        _ => error,
    }
}
