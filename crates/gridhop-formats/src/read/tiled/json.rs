//! Tiled's JSON syntax. A scalar becomes an attribute, and an object a child.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::tree::{Budget, Node};
use crate::error::{bad_input, quoted};
use crate::memory::try_push;

pub(super) fn parse(text: &str, budget: &mut Budget) -> crate::Result<Node> {
    let mut document = Node::default();
    let mut reader = serde_json::Deserializer::from_str(text);
    let root = Member { parent: &mut document, key: "", listed: false, depth: 0, budget };
    root.deserialize(&mut reader).and_then(|()| reader.end()).map_err(|error| {
        if error.is_eof() {
            bad_input!("the file is cut short: {error}")
        } else {
            bad_input!("{error}")
        }
    })?;
    document.children.pop().ok_or_else(|| bad_input!("the file holds no JSON object"))
}

/// Reads one value into the node that holds it.
struct Member<'a, 'p> {
    parent: &'a mut Node,
    key: &'a str,
    /// Whether the value is an item of the array under `key`.
    listed: bool,
    depth: usize,
    budget: &'a mut Budget<'p>,
}

impl Member<'_, '_> {
    fn is_tile(&self) -> bool {
        self.listed && self.key == "data" && matches!(&*self.parent.tag, "layer" | "chunk")
    }

    fn scalar<E: Error>(self, value: impl fmt::Display) -> Result<(), E> {
        if self.is_tile() {
            return Err(E::custom(format!("{} is not a tile number", quoted(&value.to_string()))));
        }
        if !self.listed {
            self.budget.add_attribute().map_err(E::custom)?;
            self.parent.attributes.push((self.key.into(), value.to_string().into()));
        }
        Ok(())
    }

    /// The XML name of an object under this key.
    fn tag(&self) -> &str {
        match self.key {
            key if !self.listed => key,
            "properties" => "property",
            "layers" => "layer",
            "chunks" => "chunk",
            "objects" => "object",
            "tilesets" => "tileset",
            "tiles" => "tile",
            "polygon" => "polygon",
            "polyline" => "polyline",
            _ => "",
        }
    }
}

impl<'de> DeserializeSeed<'de> for Member<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Member<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.scalar("")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.budget.progress.tick(1).map_err(E::custom)?;
        match u32::try_from(value) {
            Ok(gid) if self.is_tile() => try_push(&mut self.parent.gids, gid).map_err(E::custom),
            _ => self.scalar(value),
        }
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        if value == f64::from(value as u32) {
            return self.visit_u64(value as u64);
        }
        // `Debug` keeps the exponent, where `Display` would write 1e300 out in full.
        self.scalar(format_args!("{value:?}"))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.scalar(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { parent, key, depth, budget, .. } = self;
        while items
            .next_element_seed(Member { parent, key, listed: true, depth, budget })?
            .is_some()
        {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut node = Node { tag: self.tag().into(), ..Node::default() };
        let Self { parent, depth, budget, .. } = self;
        budget.add_element(depth).map_err(A::Error::custom)?;
        while let Some(key) = members.next_key::<String>()? {
            let (parent, depth) = (&mut node, depth + 1);
            members.next_value_seed(Member { parent, key: &key, listed: false, depth, budget })?;
        }
        if node.tag == "layer" {
            let kinds = ["tilelayer", "objectgroup", "imagelayer", "group"];
            let kind = node
                .choice("type", &kinds)
                .map_err(|error| A::Error::custom(error.about("a layer")))?;
            node.tag = kind.strip_prefix("tile").unwrap_or(kind).into();
        }
        parent.children.push(node.finished());
        Ok(())
    }
}
