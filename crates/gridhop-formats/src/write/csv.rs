//! Paths, fields and matrices as CSV.

use std::io::{self, Write};

use gridhop::{Matrix, Outcome};

use super::band::Band;
use super::{has_waypoints, rows_between, write_joined};
use crate::progress::Progress;
use crate::route::{RouteCell, route_cells};
use crate::value::Number;
use crate::{Map, Points, Result};

/// A row for each cell. It reads back as a points file.
pub(super) fn write_path(out: &mut impl Write, map: &Map, outcome: &Outcome) -> Result<()> {
    let lists_waypoints = map.lists_waypoints || has_waypoints(outcome);
    writeln!(out, "x,y,floor,jump,portal{}", if lists_waypoints { ",waypoint" } else { "" })?;
    for RouteCell { pos, jump, is_waypoint } in outcome.path().into_iter().flat_map(route_cells) {
        let name = text_field(jump.and_then(|jump| jump.name()).unwrap_or(""));
        let at = map.area().outer(pos);
        write!(out, "{},{},{},{},{name}", at.x, at.y, at.floor, jump.is_some())?;
        if lists_waypoints {
            write!(out, ",{is_waypoint}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A row for each row of the map, floor after floor.
pub(super) fn write_band(out: &mut impl Write, band: Band, progress: Progress) -> Result<()> {
    band.for_each_row(progress, |row| Ok(write_costs(out, row.iter().copied())?))
}

/// Writes the matrix between these points as CSV: a row for each start, and `inf` where there is no
/// route. If either list has names, a header and a first column label the points.
///
/// # Errors
/// Those of `out`.
pub fn write_matrix_csv(
    mut out: impl Write,
    matrix: &Matrix,
    from: &Points,
    to: &Points,
) -> io::Result<()> {
    let labelled = !from.names.is_empty() || !to.names.is_empty();
    let label = |points: &Points, index: usize| {
        let cell = points.windowed.get(index).map(|point| &point.0).or(points.cells().get(index));
        let position = || cell.map(ToString::to_string).unwrap_or_default();
        text_field(&points.name(index).map_or_else(position, str::to_owned))
    };
    if labelled {
        (0..to.places(matrix.columns()).count())
            .try_for_each(|column| write!(out, ",{}", label(to, column)))?;
        writeln!(out)?;
    }
    for (row, costs) in rows_between(matrix, from, to).enumerate() {
        if labelled {
            write!(out, "{},", label(from, row))?;
        }
        write_costs(&mut out, costs)?;
    }
    Ok(())
}

fn write_costs(out: &mut impl Write, costs: impl Iterator<Item = f64>) -> io::Result<()> {
    write_joined(out, ",", costs, |out, cost| write!(out, "{}", Number(cost)))?;
    writeln!(out)
}

/// Text from a user as a field that no spreadsheet runs as a formula and no terminal obeys.
fn text_field(text: &str) -> String {
    let mut field = String::new();
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        field.push('\'');
    }
    for c in text.chars() {
        if c.is_control() { field.extend(c.escape_default()) } else { field.push(c) }
    }
    // Where the list separator is a semicolon, one would start a new cell.
    if field.contains([',', ';', '"']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}
