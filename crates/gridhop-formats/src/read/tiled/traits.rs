//! What the name, class and properties of a tile, layer or object mean for routes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gridhop::Side;

use super::tree::{Node, real};
use crate::error::{bad_input, quoted};
use crate::wording::phrase;
use crate::{Result, Term, TiledNames};

/// The sides of a tile, as the ends of property names.
const SIDES: [(&str, Side); 4] =
    [("up", Side::North), ("right", Side::East), ("down", Side::South), ("left", Side::West)];

/// Where a warp has several object references, one of these names picks the destination.
const DESTINATIONS: [&str; 4] = ["dest", "destination", "target", "to"];

/// The names that have one meaning.
struct Role {
    /// In the form that [`folded`] gives.
    names: Vec<String>,
    is_given: bool,
    /// Those that the map has, each as it is first spelled there.
    found: RefCell<BTreeMap<String, String>>,
}

impl Role {
    fn new(given: &[String], usual: &str) -> Self {
        let names = match given {
            [] => usual.split(' ').map(folded).collect(),
            _ => given.iter().map(|name| folded(name)).collect(),
        };
        Self { names, is_given: !given.is_empty(), found: RefCell::default() }
    }

    fn has(&self, key: &str) -> bool {
        self.names.iter().any(|name| name == key)
    }

    /// As `has`, and remembers a match.
    fn finds(&self, key: &str, spelling: &str) -> bool {
        if self.has(key) {
            self.found.borrow_mut().entry(key.into()).or_insert_with(|| quoted(spelling));
        }
        self.has(key)
    }
}

/// The names to look for.
pub(super) struct Vocabulary {
    wall_layers: Role,
    wall_properties: Role,
    cost_properties: Role,
    side_properties: Role,
    warp_classes: Role,
}

impl Vocabulary {
    pub(super) fn new(names: &TiledNames) -> Self {
        const COSTS: &str = "cost moveCost movement_cost ge_cost";
        Self {
            wall_layers: Role::new(&names.wall_layers, "collision collisions blocking walls"),
            wall_properties: Role::new(&names.wall_properties, "collides ge_collide solid"),
            cost_properties: Role::new(&names.cost_properties, COSTS),
            side_properties: Role::new(&names.side_properties, "ge_collide"),
            warp_classes: Role::new(&names.warp_classes, "warp teleport teleporter portal"),
        }
    }

    pub(super) fn is_wall_layer(&self, name: &str) -> bool {
        self.wall_layers.finds(&folded(name), name)
    }

    /// Which of the map's names were given which meaning, for people.
    ///
    /// A list from the user that matches nothing is a slip, and would leave the walls out. One
    /// list may serve all maps of a game, so a single match is enough.
    pub(super) fn review(&self, layer_names: &str) -> Result<Vec<String>> {
        let (layers, spelling) = (format!("its layers are {layer_names}"), "check the spelling");
        let ending = "leave out the ending up, down, left or right";
        let mut meanings = Vec::new();
        for (role, meaning, kind, mend) in [
            (&self.wall_layers, "walls", "layer", &*layers),
            (&self.wall_properties, "walls", "property", spelling),
            (&self.side_properties, "closed sides", "property", ending),
            (&self.cost_properties, "costs", "property", spelling),
            (&self.warp_classes, "warps", "class", spelling),
        ] {
            let found: Vec<_> = role.found.take().into_values().collect();
            if !found.is_empty() {
                meanings.push(format!("{meaning} from the {kind} {}", found.join(" and ")));
            } else if role.is_given {
                let names: Vec<_> = role.names.iter().map(|name| quoted(name)).collect();
                return Err(
                    bad_input!("the map has no {kind} like {}", names.join(" or ")).with_mend(mend)
                );
            }
        }
        Ok(meanings)
    }

    /// The traits of a layer, which has no class that matters.
    pub(super) fn properties(&self, node: &Node) -> Result<Traits> {
        // XML wraps the list, JSON does not, and old JSON has an object instead.
        let wrapper = node.child("properties");
        let listed = wrapper.unwrap_or(node).children("property").map(|property| Property {
            name: property.name(),
            value: property.get("value").unwrap_or_else(|| property.text.trim()),
            is_reference: property.get("type") == Some("object"),
        });
        self.read(listed.chain(wrapper.into_iter().flat_map(keyed)))
    }

    /// The traits in an object of old JSON, whose keys are the properties' names.
    pub(super) fn keyed_properties(&self, object: &Node) -> Result<Traits> {
        self.read(keyed(object))
    }

    fn read<'a>(&self, properties: impl Iterator<Item = Property<'a>>) -> Result<Traits> {
        let mut traits = Traits::default();
        let mut references = Vec::new();
        for Property { name, value, is_reference } in properties {
            let key = folded(name);
            if is_reference {
                references
                    .extend(value.parse().ok().filter(|&id| id != 0).map(|id: u32| (key, id)));
            } else if !value.is_empty() {
                self.add(&mut traits, &key, name, value)?;
            }
        }
        if references.len() > 1 {
            references.retain(|(key, _)| DESTINATIONS.contains(&key.as_str()));
        }
        if let [(_, id)] = references[..] {
            traits.dest_object = Some(id);
        }
        Ok(traits)
    }

    /// The traits of a tile or an object.
    pub(super) fn traits(&self, node: &Node) -> Result<Traits> {
        let warp = node.class().map(|class| self.warp_classes.finds(&folded(class), class));
        Ok(Traits { warp, ..self.properties(node)? })
    }

    fn add(&self, traits: &mut Traits, key: &str, name: &str, value: &str) -> Result<()> {
        if self.wall_properties.finds(key, name) {
            traits.wall = traits.wall.max(Some(truth(name, value)?));
        } else if self.cost_properties.finds(key, name) {
            let cost = real(&quoted(name), value).map_err(|error| {
                error.with_mend(
                    phrase("if another property holds the cost, name it with ")
                        + Term::option("cost_properties"),
                )
            })?;
            traits.cost = Some(traits.cost.map_or(cost, |other| other.max(cost)));
        }
        for (closed, (word, _)) in traits.closed.iter_mut().zip(SIDES) {
            let Some(stem) = key.strip_suffix(word) else { continue };
            if self.side_properties.finds(stem, name) {
                *closed = Some(truth(name, value)?);
            }
            traits.has_side_cost |= self.cost_properties.has(stem);
        }
        match key {
            "destx" => traits.dest_x = Some(real("dest_x", value)?),
            "desty" => traits.dest_y = Some(real("dest_y", value)?),
            "destmap" => traits.dest_map = Some(file_name(value).into()),
            _ => {}
        }
        Ok(())
    }
}

/// `None` stands for "not stated", which inherits.
#[derive(Clone, Debug, Default)]
pub(super) struct Traits {
    pub(super) wall: Option<bool>,
    pub(super) cost: Option<f64>,
    pub(super) closed: [Option<bool>; 4],
    pub(super) has_side_cost: bool,
    pub(super) has_collision_shape: bool,
    pub(super) warp: Option<bool>,
    pub(super) dest_object: Option<u32>,
    pub(super) dest_x: Option<f64>,
    pub(super) dest_y: Option<f64>,
    pub(super) dest_map: Option<Rc<str>>,
}

impl Traits {
    /// Takes from `base` whatever is not stated here.
    pub(super) fn or(&self, base: &Self) -> Self {
        Self {
            wall: self.wall.or(base.wall),
            cost: self.cost.or(base.cost),
            closed: std::array::from_fn(|side| self.closed[side].or(base.closed[side])),
            has_side_cost: self.has_side_cost || base.has_side_cost,
            has_collision_shape: self.has_collision_shape || base.has_collision_shape,
            warp: self.warp.or(base.warp),
            dest_object: self.dest_object.or(base.dest_object),
            dest_x: self.dest_x.or(base.dest_x),
            dest_y: self.dest_y.or(base.dest_y),
            dest_map: self.dest_map.clone().or_else(|| base.dest_map.clone()),
        }
    }

    /// The sides from which the cell cannot be entered, as a mask of [`Side::bit`].
    pub(super) fn barred_sides(&self) -> u8 {
        let sides = self.closed.iter().zip(SIDES).filter(|(closed, _)| **closed == Some(true));
        sides.map(|(_, (_, side))| side.bit()).sum()
    }
}

struct Property<'a> {
    name: &'a str,
    value: &'a str,
    is_reference: bool,
}

fn keyed(object: &Node) -> impl Iterator<Item = Property<'_>> {
    let attributes = object.attributes.iter();
    attributes.map(|(name, value)| Property { name, value: value.trim(), is_reference: false })
}

/// The last part of a path, cut to the longest that a file's name can be.
fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).chars().take(255).collect()
}

fn truth(name: &str, value: &str) -> Result<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err(bad_input!("{} is {}, not true or false", quoted(name), quoted(value)).with_mend(
            phrase("if another property marks walls, name it with ")
                + Term::option("wall_properties"),
        )),
    }
}

/// A name without the differences that do not count.
fn folded(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase).collect()
}
