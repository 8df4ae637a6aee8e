//! The layers of a map, taken out of their groups.

use super::geometry::Point;
use super::traits::{Traits, Vocabulary};
use super::tree::Node;
use crate::error::quoted;
use crate::memory::try_push;
use crate::{Error, Result};

/// A layer of tiles or objects, with all that it takes from the groups around it.
#[derive(Clone)]
pub(super) struct Layer<'a> {
    pub(super) node: &'a Node,
    /// In pixels on the screen.
    pub(super) offset: Point,
    /// What its tiles and objects inherit.
    traits: Traits,
    is_walls: bool,
}

impl<'a> Layer<'a> {
    /// Every layer of a map, hidden ones too.
    pub(super) fn all(map: &'a Node, vocabulary: &Vocabulary) -> Result<Vec<Self>> {
        let root =
            Self { node: map, offset: (0.0, 0.0), traits: Traits::default(), is_walls: false };
        let mut layers = Vec::new();
        root.add_children(vocabulary, &mut layers)?;
        Ok(layers)
    }

    fn add_children(&self, vocabulary: &Vocabulary, layers: &mut Vec<Self>) -> Result<()> {
        for node in &self.node.children {
            let child = || self.child(node, vocabulary).map_err(|error| in_layer(error, node));
            match &*node.tag {
                "group" => child()?.add_children(vocabulary, layers)?,
                "layer" | "objectgroup" => try_push(layers, child()?)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn child(&self, node: &'a Node, vocabulary: &Vocabulary) -> Result<Self> {
        let (x, y) = (node.real("offsetx")?.unwrap_or(0.0), node.real("offsety")?.unwrap_or(0.0));
        Ok(Self {
            node,
            offset: (self.offset.0 + x, self.offset.1 + y),
            traits: vocabulary.properties(node)?.or(&self.traits),
            is_walls: vocabulary.is_wall_layer(node.name()) || self.is_walls,
        })
    }

    pub(super) fn holds_tiles(&self) -> bool {
        self.node.tag == "layer"
    }

    /// The traits that a tile or an object has on this layer.
    pub(super) fn apply_to(&self, own: &Traits) -> Traits {
        let mut traits = own.or(&self.traits);
        traits.wall = traits.wall.max(self.is_walls.then_some(true));
        traits
    }
}

pub(super) fn in_layer(error: Error, layer: &Node) -> Error {
    // The fault of a template is in that file, whichever layer uses it.
    match error.file() {
        Some(_) => error,
        None => error.about(format!("the layer {}", quoted(layer.name()))),
    }
}
