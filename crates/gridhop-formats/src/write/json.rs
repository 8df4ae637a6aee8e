//! The JSON forms of answers.

use std::io::{self, Write};

use gridhop::{Matrix, Outcome, Path, Pos};

use super::{has_waypoints, matrix_rows, rows_between, write_joined};
use crate::route::{RouteCell, route_cells};
use crate::window::shifted;
use crate::{Map, Points};

/// Writes the answer to a path question as one line of JSON, in many small writes. It lists
/// `waypoints` if the path has them.
///
/// ```
/// let grid = gridhop::Grid::filled((2, 1), 1.0)?;
/// let mut json = Vec::new();
/// gridhop_formats::write_outcome_json(&mut json, &grid.query().path([(0, 0)], [(0, 0)])?)?;
/// let expected = r#"{"status": "found", "cost": 0.0, "path": [{"x": 0, "y": 0, "floor": 0}]}"#;
/// assert_eq!(String::from_utf8(json)?.trim_end(), expected);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of `out`.
pub fn write_outcome_json(out: impl Write, outcome: &Outcome) -> io::Result<()> {
    write_outcome(out, outcome, Pos::default(), false)
}

/// As [`write_outcome_json`], with the positions of the whole raster if the map is a
/// [window](crate::Loader::window).
///
/// # Errors
/// Those of `out`.
pub fn write_outcome_json_on(map: &Map, out: impl Write, outcome: &Outcome) -> io::Result<()> {
    write_outcome(out, outcome, map.area().origin, map.lists_waypoints)
}

/// For an outcome that has a path.
pub(super) fn status_of(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Found(path) if path.is_partial() => "partial",
        Outcome::Found(_) => "found",
        _ => "closest",
    }
}

fn write_outcome(
    mut out: impl Write,
    outcome: &Outcome,
    origin: Pos,
    lists_waypoints: bool,
) -> io::Result<()> {
    match outcome {
        Outcome::None(reason) => write!(out, r#"{{"status": "none", "reason": "{reason}""#)?,
        _ => write!(out, r#"{{"status": "{}""#, status_of(outcome))?,
    }
    out.write_all(br#", "cost": "#)?;
    serde_json::to_writer(&mut out, &outcome.path().map(Path::cost))?;
    let cells = || outcome.path().into_iter().flat_map(route_cells);
    write_cells(&mut out, "path", cells(), origin)?;
    if lists_waypoints || has_waypoints(outcome) {
        write_cells(&mut out, "waypoints", cells().filter(|cell| cell.is_waypoint), origin)?;
    }
    out.write_all(b"}\n")
}

fn write_cells<'a>(
    out: &mut impl Write,
    key: &str,
    cells: impl Iterator<Item = RouteCell<'a>>,
    origin: Pos,
) -> io::Result<()> {
    write!(out, r#", "{key}": ["#)?;
    write_joined(out, ", ", cells, |out, RouteCell { pos, jump, .. }| {
        let cell = shifted(pos, origin);
        write!(out, r#"{{"x": {}, "y": {}, "floor": {}"#, cell.x, cell.y, cell.floor)?;
        if let Some(jump) = jump {
            out.write_all(br#", "jump": true"#)?;
            if let Some(name) = jump.name() {
                out.write_all(br#", "portal": "#)?;
                serde_json::to_writer(&mut *out, name)?;
            }
        }
        out.write_all(b"}")
    })?;
    out.write_all(b"]")
}

/// Writes a matrix as one line of JSON, `{"costs": [[0.0, null], ...]}`: a row for each start, and
/// `null` where there is no route.
///
/// # Errors
/// Those of `out`.
pub fn write_matrix_json(out: impl Write, matrix: &Matrix) -> io::Result<()> {
    write_rows(out, matrix_rows(matrix).map(|row| row.iter().copied()))
}

/// As [`write_matrix_json`], with rows and columns for the points outside a map's
/// [window](crate::Loader::window) too.
///
/// # Errors
/// Those of `out`.
pub fn write_matrix_json_between(
    out: impl Write,
    matrix: &Matrix,
    from: &Points,
    to: &Points,
) -> io::Result<()> {
    write_rows(out, rows_between(matrix, from, to))
}

fn write_rows(
    mut out: impl Write,
    rows: impl Iterator<Item = impl Iterator<Item = f64>>,
) -> io::Result<()> {
    out.write_all(br#"{"costs": ["#)?;
    write_joined(&mut out, ", ", rows, |out, row| {
        out.write_all(b"[")?;
        write_joined(out, ", ", row, |out, cost| Ok(serde_json::to_writer(out, &cost)?))?;
        out.write_all(b"]")
    })?;
    out.write_all(b"]}\n")
}
