//! A map's kinds, legend and units as text that later releases read too. Pickles hold it.

use std::fmt::Write;

use gridhop::{Grid, Unit};

use super::{Kind, Kinds, Meanings};
use crate::error::bad_input;
use crate::family::Family;
use crate::legend::{Key, Legend};
use crate::progress::Progress;
use crate::toml::{Document, Node, string, strings};
use crate::value::Number;
use crate::{Map, Result};

const FAMILIES: [(&str, Family); 6] = [
    ("codes", Family::Codes),
    ("numbers", Family::Numbers),
    ("text", Family::Text),
    ("table", Family::Table),
    ("movingai", Family::MovingAi),
    ("tiled", Family::Tiled),
];

/// The code of each kind, and its value as a key of the legend.
pub fn kind_values(map: &Map) -> impl Iterator<Item = (u8, String)> {
    map.kinds.known.iter().map(|kind| (kind.code, kind.value.to_string()))
}

/// A map of this grid whose kinds have these values, by code. A text that is no key of a legend
/// leaves its kind without a value, so that saving gives it a spare one.
pub fn with_kind_values(grid: Grid, values: &[String]) -> Map {
    let mut map = Map::from(grid);
    map.kinds.known.retain_mut(|kind| {
        let key = values.get(usize::from(kind.code)).and_then(|text| Key::read(text).ok());
        key.and_then(Key::value).map(|value| kind.value = value).is_some()
    });
    map
}

/// The legend, the values of the kinds and the units, as text for
/// [`unpack_kinds`] in this or any later release. It holds no cells.
pub fn pack_kinds(map: &Map) -> String {
    let Meanings { legend, family, nodata, float_bytes } = &map.kinds.meanings;
    let mut lines = vec![format!("legend = {}", entries(legend))];
    let named = FAMILIES.iter().find(|it| it.1 == *family);
    lines.extend(named.map(|(name, _)| format!("family = \"{name}\"")));
    if let Family::Pixels { white } = family {
        lines.push(format!("white = {white}"));
    }
    lines.extend(nodata.map(|nodata| format!("nodata = \"{}\"", Number(nodata))));
    lines.extend(float_bytes.map(|bytes| format!("float_bytes = {bytes}")));
    let mut text = lines.join("\n");
    for Kind { code, value, meaning } in &map.kinds.known {
        let value = string(&value.to_string());
        _ = write!(text, "\n[[kinds]]\ncode = {code}\nvalue = {value}\nmeaning = \"{meaning}\"");
    }
    for unit in map.grid.units() {
        let (name, size, without) =
            (string(unit.name()), unit.size(), strings(unit.without_names()));
        let costs = unit.costs().map(|(code, cost)| format!("[{code}, {cost:?}]"));
        let costs = costs.collect::<Vec<_>>().join(", ");
        let legend = entries(map.kinds.legend_of(unit).unwrap_or(&Legend::default()));
        _ = write!(text, "\n[[units]]\nname = {name}\nsize = {size}\nwithout = {without}");
        _ = write!(text, "\ncosts = [{costs}]\nlegend = {legend}");
    }
    text
}

/// A map of this grid, with what [`pack_kinds`] gave. The grid must have the
/// same [kinds](Grid::kind_costs) under the same codes, or none if that map had none.
///
/// ```
/// use gridhop::Grid;
/// use gridhop_formats::internal::{pack_kinds, unpack_kinds};
/// use gridhop_formats::{Loader, Meaning};
///
/// let map = Loader::new().cell("~", Meaning::Cost(4.0))?.read(".".as_bytes())?;
/// let codes = map.grid().kind((0, 0))?.into_iter().collect();
/// let grid = Grid::from_codes((1, 1), codes, map.grid().kind_costs())?;
/// let mut copy = unpack_kinds(grid, &pack_kinds(&map))?;
/// copy.fill_kind((0, 0), (0, 0), "~")?;
/// assert_eq!(copy.grid().cost((0, 0))?, 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The text is damaged or is for a grid with other kinds, or memory runs out.
pub fn unpack_kinds(grid: Grid, packed: &str) -> Result<Map> {
    Progress::idle(|progress| unpack(grid, Node::root(&Document::parse(packed, progress)?)))
        .map_err(|error| error.about("the packed kinds"))
}

fn entries(legend: &Legend) -> String {
    let pairs = legend.entries().map(|(key, meaning)| strings([key, &meaning.to_string()]));
    format!("[{}]", pairs.collect::<Vec<_>>().join(", "))
}

fn unpack(grid: Grid, root: Node) -> Result<Map> {
    root.allow_keys(&["legend", "family", "white", "nodata", "float_bytes", "kinds", "units"])?;
    let family = if let Some(white) = root.read("white", |it| it.whole(1..=u16::MAX.into()))? {
        Family::Pixels { white: white as u16 }
    } else {
        let name = root.require("family")?.string()?;
        let named = FAMILIES.iter().find(|it| it.0 == name);
        named.ok_or_else(|| bad_input!("their family is unknown").with_mend("update gridhop"))?.1
    };
    let meanings = Meanings {
        legend: legend(root.require("legend")?)?,
        family,
        nodata: root.read("nodata", Node::string)?.and_then(|text| text.parse().ok()),
        float_bytes: root.read("float_bytes", |it| it.whole(2..=16))?.map(|bytes| bytes as usize),
    };
    let mut map = Map::from(grid);
    map.kinds = Kinds::new(meanings, Vec::new());
    for entry in root.read("kinds", Node::items)?.into_iter().flatten() {
        let (code, meaning) = (code(entry.require("code")?)?, entry.require("meaning")?.word()?);
        let value = Key::read(entry.require("value")?.string()?)?.value();
        let exists = map.grid.kind_costs().get(usize::from(code)).is_some_and(|it| !it.is_nan());
        let value = value.filter(|_| exists).ok_or(gridhop::Error::UnknownKind { kind: code })?;
        map.kinds.known.push(Kind { code, value: family.own_form(value), meaning });
    }
    for entry in root.read("units", Node::items)?.into_iter().flatten() {
        let name = entry.require("name")?.string()?;
        let mut unit = Unit::new(name).with_size(entry.require("size")?.whole(1..=u32::MAX)?);
        for word in entry.require("without")?.items()? {
            unit = unit.without(word.string()?);
        }
        for item in entry.require("costs")?.items()? {
            let (kind, cost) = pair(item)?;
            unit = unit.with_cost(code(kind)?, cost.number()?);
        }
        map.grid.add_unit(unit)?;
        map.kinds.unit_legends.push((name.into(), legend(entry.require("legend")?)?));
    }
    Ok(map)
}

fn code(node: Node) -> Result<u8> {
    Ok(node.whole(0..=u8::MAX.into())? as u8)
}

fn pair(node: Node<'_>) -> Result<(Node<'_>, Node<'_>)> {
    let mut items = node.items()?;
    items.next().zip(items.next()).ok_or_else(|| node.blame(bad_input!("this is not a pair")))
}

fn legend(node: Node) -> Result<Legend> {
    let mut legend = Legend::default();
    for item in node.items()? {
        let (key, meaning) = pair(item)?;
        legend.add(key.string()?, meaning.word()?)?;
    }
    Ok(legend)
}
