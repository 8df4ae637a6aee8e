//! How a map was read, for someone who doubts an answer.

use std::fmt::{self, Display};
use std::io::{self, Write};

use gridhop::{Lengths, Moves, Portal, PortalKind, Pos, Rules, Unit};
use serde_json::{Value, json};

use crate::cells::ValueCount;
use crate::error::{quoted, some_of};
use crate::value::Number;
use crate::window::Area;
use crate::{Map, Meaning, Result, Term};

/// People are shown this many lines of a list; JSON has all.
const LISTED: usize = 24;
const AREAS_LISTED: usize = 10;
const WORDS_LISTED: usize = 8;

/// A map's size, rules, values, portals, units, connected areas and notes. `Display` is for people.
///
/// ```
/// let map = gridhop_formats::Loader::new().read("S#E".as_bytes())?;
/// assert!(map.info()?.to_string().contains("3×1"));
/// # Ok::<(), gridhop_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Info<'a> {
    map: &'a Map,
    /// Their sizes, largest first.
    areas: Vec<u64>,
    notes: Vec<String>,
}

impl Map {
    /// Describes the map. The values are those of the file, whatever has been edited since.
    ///
    /// # Errors
    /// There is no memory to find the connected areas.
    pub fn info(&self) -> Result<Info<'_>> {
        Ok(Info { map: self, areas: self.grid.area_sizes()?, notes: self.notes().to_vec() })
    }
}

impl Info<'_> {
    /// Writes it as one line of JSON.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let Self { map, areas, notes } = self;
        let (size, rules) = (map.grid.size(), map.grid.rules());
        let values = map.values.iter().map(|row| {
            let (meaning, cost) = match row.meaning {
                Meaning::Cost(cost) => ("cost".into(), Some(cost)),
                Meaning::Value => ("value".into(), row.value.parse().ok()),
                Meaning::Wall => ("wall".into(), None),
                other => (other.to_string(), Some(1.0)),
            };
            json!({"value": row.value, "meaning": meaning, "cost": cost, "count": row.count})
        });
        let portals = map.grid.portals().map(|(_, portal)| {
            let tags: Value = portal.tags().collect();
            json!({"kind": kind(&portal), "name": portal.name(), "tags": tags, "cost": portal.cost(), "cell_count": portal.cells().len()})
        });
        let units = map.grid.units().map(|unit| {
            let cells = map.kinds.costs_of(unit).map(|(value, cost)| json!({"value": value, "cost": cost}));
            json!({"name": unit.name(), "size": unit.size(), "without": unit.without_names(), "cells": cells.collect::<Value>()})
        });
        let cell = |&cell: &Pos| {
            let Pos { x, y, floor } = map.area().outer(cell);
            json!({"x": x, "y": y, "floor": floor})
        };
        let window = map.window().map(|(first, whole)| {
            json!({"x": first.x, "y": first.y, "whole_width": whole.width, "whole_height": whole.height})
        });
        let cell_size = match *map.grid.lengths() {
            Lengths::CellSize { width, height } => Some([width, height]),
            _ => None,
        };
        let head = json!({
            "format": map.format.map(crate::Format::name),
            "width": size.width,
            "height": size.height,
            "floors": size.floors,
            "rules": {
                "moves": rules.moves.name(),
                "diagonal": rules.diagonal,
                "step": rules.step.name(),
                "corners": rules.corners.name(),
                "wrap": rules.wrap.name(),
            },
            "lengths": match map.grid.lengths() {
                Lengths::Cells => "cells",
                Lengths::CellSize { .. } => "cell-size",
                _ => "by-row",
            },
            "cell_size": cell_size,
            "slope": map.grid.slope().map(|(rule, _)| rule.to_string()),
            "values": values.collect::<Value>(),
            "closed_sides": map.grid.closed_sides().count(),
            "areas": {"count": areas.len(), "largest": &areas[..areas.len().min(AREAS_LISTED)]},
            "details": map.details.iter().map(|(heading, fact)| format!("{heading}: {fact}")).collect::<Value>(),
            "georeference": map.georeference().map(|it| json!({"transform": it.transform(), "epsg": it.epsg()})),
            "notes": notes,
            "window": window,
        })
        .to_string();
        // The lists that can be as long as the map is large are written an item at a time.
        out.write_all(&head.as_bytes()[..head.len() - 1])?;
        write_list(&mut out, "starts", map.starts.iter().map(cell))?;
        write_list(&mut out, "goals", map.goals.iter().map(cell))?;
        write_list(&mut out, "portals", portals)?;
        write_list(&mut out, "units", units)?;
        writeln!(out, "}}")
    }
}

fn write_list(
    out: &mut impl Write,
    key: &str,
    items: impl Iterator<Item = Value>,
) -> io::Result<()> {
    write!(out, ",\"{key}\":[")?;
    crate::write::write_joined(out, ",", items, |out, item| write!(out, "{item}"))?;
    write!(out, "]")
}

fn kind(portal: &Portal) -> &'static str {
    match portal.kind() {
        PortalKind::Group => "group",
        PortalKind::TwoWay => "two-way",
        PortalKind::Forced => "forced",
        _ => "link",
    }
}

fn describe(portal: &Portal, area: Area) -> String {
    let name = portal.name().map(|name| quoted(name) + ": ").unwrap_or_default();
    let what = match (portal.kind(), portal.cells()) {
        (PortalKind::Group, cells) => {
            format!("group of {}: {}", cells.len(), listed(cells, 4, area))
        }
        (sort, &[from, to]) => {
            let link = format!("link from {} to {}", area.outer(from), area.outer(to));
            if sort == PortalKind::Link { link } else { format!("{} {link}", kind(portal)) }
        }
        _ => String::new(),
    };
    let tags: Vec<_> = portal.tags().collect();
    format!("{name}{what}; cost {}{}", Number(portal.cost()), words("tags", &tags))
}

fn listed(cells: &[Pos], most: usize, area: Area) -> String {
    some_of(cells.iter().map(|&cell| area.outer(cell)), most, " ")
}

fn describe_unit(map: &Map, unit: &Unit) -> String {
    let mut line = format!("{}: size {}", quoted(unit.name()), unit.size());
    let cell = |(value, cost): (String, f64)| match cost {
        gridhop::WALL => format!("{} is a wall", quoted(&value)),
        _ => format!("{} costs {}", quoted(&value), Number(cost)),
    };
    let cells: Vec<_> = map.kinds.costs_of(unit).map(cell).collect();
    if !cells.is_empty() {
        line = format!("{line}; {}", some_of(cells, WORDS_LISTED, ", "));
    }
    line + &words("without", unit.without_names())
}

fn describe_lengths(lengths: &Lengths) -> Option<String> {
    match lengths {
        &Lengths::CellSize { width, height } => {
            Some(format!("cells {} wide and {} high", Number(width), Number(height)))
        }
        Lengths::ByRow(rows) => {
            let to_millimetres = |length: f64| (length * 1e3).round() / 1e3;
            let (low, high) = span(rows.iter().map(|row| to_millimetres(row[0])));
            Some(format!("by row, with cells from {low} to {high} wide"))
        }
        _ => None,
    }
}

/// The least and the greatest, leaving out NaN.
fn span(numbers: impl Iterator<Item = f64> + Clone) -> (Number, Number) {
    (Number(numbers.clone().fold(f64::NAN, f64::min)), Number(numbers.fold(f64::NAN, f64::max)))
}

/// The end of a line, or nothing for no words.
fn words(label: &str, words: &[impl AsRef<str>]) -> String {
    let listed = some_of(words.iter().map(|word| quoted(word.as_ref())), WORDS_LISTED, ", ");
    if words.is_empty() { String::new() } else { format!("; {label} {listed}") }
}

/// A heading, with its lines beside it.
fn section(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    lines: impl IntoIterator<Item = String>,
) -> fmt::Result {
    let (mut heading, mut lines) = (heading, lines.into_iter());
    for line in lines.by_ref().take(LISTED) {
        writeln!(f, "{:12} {line}", std::mem::take(&mut heading))?;
    }
    match lines.count() {
        0 if !heading.is_empty() => writeln!(f, "{heading:12} none"),
        0 => Ok(()),
        more => writeln!(f, "{:12} and {more} more", ""),
    }
}

impl Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { map, areas, notes } = self;
        let (size, rules) = (map.grid.size(), map.grid.rules());
        section(f, "format", map.format.map(|format| format.to_string()))?;
        for (heading, fact) in &map.details {
            section(f, heading, [fact.clone()])?;
        }
        let floors =
            if size.floors > 1 { format!(", {} floors", size.floors) } else { String::new() };
        let sides = format!("{} wide, {} high{floors}", size.width, size.height);
        section(f, "size", [format!("{size} ({sides})")])?;
        let Rules { moves, diagonal, corners, step, wrap, .. } = rules;
        let diagonals = match moves {
            Moves::Eight | Moves::Sixteen if *map.grid.lengths() != Lengths::Cells => {
                format!(", corners {corners}")
            }
            Moves::Eight | Moves::Sixteen => format!(", diagonal {diagonal}, corners {corners}"),
            _ => String::new(),
        };
        section(f, "rules", [format!("moves {moves}{diagonals}, step {step}, wrap {wrap}")])?;
        if let Some(lengths) = describe_lengths(map.grid.lengths()) {
            section(f, "lengths", [lengths])?;
        }
        if let Some((rule, heights)) = map.grid.slope() {
            let (low, high) = span(heights.iter().copied());
            let none = heights.iter().filter(|height| height.is_nan()).count();
            let line = format!("{rule}, on heights from {low} to {high}; cells with none: {none}");
            section(f, "slope", [line])?;
        }
        section(f, "values", value_lines(map))?;
        section(f, "starts", [listed(&map.starts, 8, map.area())])?;
        section(f, "goals", [listed(&map.goals, 8, map.area())])?;
        section(f, "portals", map.grid.portals().map(|(_, portal)| describe(&portal, map.area())))?;
        if map.grid.units().len() > 0 {
            section(f, "units", map.grid.units().map(|unit| describe_unit(map, unit)))?;
        }
        section(f, "closed sides", [map.grid.closed_sides().count().to_string()])?;
        let largest = some_of(areas, AREAS_LISTED, " ");
        section(f, "areas", [format!("{}, with cells: {largest}", areas.len())])?;
        section(f, "notes", notes.iter().cloned())
    }
}

/// Where there are many values, those that are their own cost share a line, so that the others show.
fn value_lines(map: &Map) -> Vec<String> {
    let mut rows = map.values.clone();
    let own: Vec<_> = map.values.iter().filter(|row| row.meaning == Meaning::Value).collect();
    if rows.len() > LISTED && own.len() > 1 {
        rows.retain(|row| row.meaning != Meaning::Value);
        let low = own[0].value.split("..").next().unwrap_or("");
        let high = own[own.len() - 1].value.rsplit("..").next().unwrap_or("");
        let count = own.iter().map(|row| row.count).sum();
        let value = format!("{low}..{high}");
        rows.insert(0, ValueCount { value, meaning: Meaning::Value, count });
    }
    let label =
        |value: &str| if value.trim().is_empty() { quoted(value) } else { value.to_owned() };
    let width = rows.iter().map(|row| label(&row.value).chars().count()).max().unwrap_or(0);
    let lines = rows.iter().map(|row| {
        let meaning = match row.meaning {
            Meaning::Cost(cost) => format!("cost {}", Number(cost)),
            Meaning::Value => "its own cost".into(),
            other => other.to_string(),
        };
        let cells = if row.count == 1 { "cell" } else { "cells" };
        format!("{:width$}  {meaning:12} {:>9} {cells}", label(&row.value), row.count)
    });
    lines.collect()
}

/// Spells each option and cell in the notes as `word` does.
pub fn worded_info(info: Info<'_>, word: impl Fn(&Term) -> String) -> Info<'_> {
    Info { notes: crate::map::worded_notes(info.map, word), ..info }
}
