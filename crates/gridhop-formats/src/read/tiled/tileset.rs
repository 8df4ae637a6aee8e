//! Tilesets, of which only the tiles' properties matter. No image is ever opened.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::geometry::Point;
use super::traits::{Traits, Vocabulary};
use super::tree::Node;
use crate::error::{bad_input, quoted};
use crate::{Error, Result};

/// The four highest bits of a gid flip and turn the tile's picture.
pub(super) const GID_MASK: u32 = 0x0FFF_FFFF;

#[derive(Default)]
pub(super) struct Tileset {
    tiles: BTreeMap<u32, Traits>,
    /// The traits of a tile that states none.
    plain: Traits,
    /// The size of a tile object that states none.
    pub(super) tile_size: Option<Point>,
    /// The point of a tile object that its position names, as shares of its width and height.
    pub(super) anchor: Option<Point>,
}

impl Tileset {
    pub(super) fn read(node: &Node, vocabulary: &Vocabulary) -> Result<Self> {
        let mut tiles = BTreeMap::<u32, Traits>::new();
        let mut add = |id: &str, traits: Result<Traits>| {
            let place = |error: Error| {
                error.about(format!("tile {} of {}", quoted(id), quoted(node.name())))
            };
            let known = tiles
                .entry(id.parse().map_err(|_| place(bad_input!("its id is not a whole number")))?);
            let known = known.or_default();
            *known = traits.map_err(place)?.or(known);
            Ok::<_, Error>(())
        };
        // Before Tiled 1.2, JSON kept tiles and their properties in two objects keyed by id.
        let keyed = |key| node.children(key).flat_map(|object| &object.children);
        for tile in node.children("tile").chain(keyed("tiles")) {
            let has_collision_shape =
                tile.child("objectgroup").is_some_and(|shapes| shapes.child("object").is_some());
            let traits = vocabulary.traits(tile).map(|it| Traits { has_collision_shape, ..it });
            add(tile.get("id").unwrap_or(&tile.tag), traits)?;
        }
        for properties in keyed("tileproperties") {
            add(&properties.tag, vocabulary.keyed_properties(properties))?;
        }
        Ok(Self {
            tiles,
            plain: Traits::default(),
            tile_size: node.real("tilewidth")?.zip(node.real("tileheight")?),
            anchor: node.get("objectalignment").and_then(anchor),
        })
    }
}

fn anchor(alignment: &str) -> Option<Point> {
    let share = |low, high| match () {
        () if alignment.contains(low) => 0.0,
        () if alignment.contains(high) => 1.0,
        () => 0.5,
    };
    (alignment != "unspecified").then(|| (share("left", "right"), share("top", "bottom")))
}

/// The tilesets of one map or template, each with its first gid.
pub(super) struct Tilesets(Vec<(u32, Rc<Tileset>)>);

impl Tilesets {
    pub(super) fn new(mut tilesets: Vec<(u32, Rc<Tileset>)>) -> Self {
        tilesets.sort_by_key(|(first, _)| *first);
        Self(tilesets)
    }

    pub(super) fn find(&self, gid: u32) -> Result<(&Rc<Tileset>, &Traits)> {
        let gid = gid & GID_MASK;
        let (first, tileset) = self.0[..self.0.partition_point(|(first, _)| *first <= gid)]
            .last()
            .ok_or_else(|| bad_input!("tile {gid} is in none of the tilesets"))?;
        Ok((tileset, tileset.tiles.get(&(gid - first)).unwrap_or(&tileset.plain)))
    }
}
