//! A map file's keys on lengths and slopes.

use std::path::Path;

use gridhop::{Grid, Lengths, Slope};

use crate::Result;
use crate::error::quoted;
use crate::input::locate;
use crate::measures::{Elevation, Measures};
use crate::memory::try_push;
use crate::toml::Node;

const LENGTH_KEYS: [&str; 3] = ["cell_size", "lengths", "row_lengths"];

pub(super) fn read(root: Node, folder: &Path) -> Result<Measures> {
    let mut given = LENGTH_KEYS.into_iter().filter_map(|key| Some((key, root.get(key)?)));
    if let (Some((first, _)), Some((second, node))) = (given.next(), given.next()) {
        let fault = format!("both {first} and {second} say how long steps are");
        return Err(node.fail(fault, "keep one"));
    }
    let by_row = root.read("row_lengths", |node| rows(node, FIVE_LENGTHS))?.map(Lengths::ByRow);
    let file = |node: Node| Ok(Elevation::Referenced(locate(folder, node.string()?)));
    Ok(Measures {
        lengths: root.read("cell_size", cell_size)?.or(by_row),
        metres: root.read("lengths", is_metres)?,
        slope: root.read("slope", slope)?,
        elevation: root.read("elevation", file)?,
        ..Measures::default()
    })
}

const FIVE_LENGTHS: &str = "a list of five lengths for each row";

fn rows<const N: usize>(list: Node, form: &str) -> Result<Vec<[f64; N]>> {
    let mut rows = Vec::new();
    list.items()?.try_for_each(|row| try_push(&mut rows, row.numbers(form)?))?;
    Ok(rows)
}

fn cell_size(node: Node) -> Result<Lengths> {
    let [width, height] = node.numbers("[width, height]")?;
    let lengths = Lengths::CellSize { width, height };
    Grid::filled((1, 1), 1.0)?.set_lengths(lengths.clone()).map_err(|error| node.blame(error))?;
    Ok(lengths)
}

fn is_metres(node: Node) -> Result<bool> {
    match node.string()? {
        "metres" | "meters" => Ok(true),
        "cells" => Ok(false),
        other => {
            let fault = format!("{} is not a choice of lengths", quoted(other));
            Err(node.fail(fault, "write \"metres\" or \"cells\""))
        }
    }
}

fn slope(node: Node) -> Result<Slope> {
    if node.items().is_err() {
        return node.word();
    }
    let pairs = rows::<2>(node, "a list of pairs, [[slope, factor], ...]")?;
    let rule = Slope::Table(pairs.into_iter().map(Into::into).collect());
    Grid::filled((1, 1), 1.0)?.set_slope(rule.clone(), vec![0.0]).map_err(|it| node.blame(it))?;
    Ok(rule)
}
