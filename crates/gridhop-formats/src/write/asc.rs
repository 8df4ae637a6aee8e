//! Fields as ESRI ASCII grids.

use std::io::Write;

use gridhop::{Field, Size};

use super::write_joined;
use crate::error::bad_input;
use crate::memory::filled;
use crate::progress::Progress;
use crate::value::Number;
use crate::{Georeference, Map, Result};

/// Marks the cells without a route, in ASCII grids and `GeoTIFF` files.
pub(super) const NODATA: f64 = -9999.0;

/// A cost as a raster stores it.
pub(super) fn stored(cost: f64) -> Result<f64> {
    match cost {
        f64::INFINITY => Ok(NODATA),
        // Negative starting costs can lead here.
        NODATA => Err(bad_input!("a cost is {NODATA}, which stands for no route")
            .with_mend("save it as .npy")),
        _ => Ok(cost),
    }
}

/// Refuses a map whose fields the format cannot hold.
pub(super) fn check(map: &Map) -> Result<()> {
    let what = match map.georeference() {
        _ if map.grid.size().floors > 1 => "several floors",
        Some(place) if place.is_rotated() => "a rotated raster",
        _ => return Ok(()),
    };
    Err(bad_input!("an ASCII grid cannot hold {what}").with_mend("save it as .tif"))
}

pub(super) fn write_field(
    out: &mut impl Write,
    map: &Map,
    field: &Field,
    progress: Progress,
) -> Result<()> {
    let Size { width, height, .. } = field.size();
    let unplaced = [0.0, 1.0, 0.0, height.into(), 0.0, -1.0];
    let [x, dx, _, y, _, dy] = map.georeference().map_or(unplaced, Georeference::transform);
    let low_edge =
        |edge: f64, step: f64, count: u32| Number(edge.min(edge + step * f64::from(count)));
    writeln!(out, "ncols {width}\nnrows {height}")?;
    writeln!(out, "xllcorner {}\nyllcorner {}", low_edge(x, dx, width), low_edge(y, dy, height))?;
    // ArcGIS reads only `cellsize`, so sides that differ by rounding alone count as equal.
    if (dx.abs() - dy.abs()).abs() <= 1e-12 * dx.abs() {
        writeln!(out, "cellsize {}", Number(dx.abs()))?;
    } else {
        writeln!(out, "dx {}\ndy {}", Number(dx.abs()), Number(dy.abs()))?;
    }
    writeln!(out, "NODATA_value {NODATA}")?;

    let mut row = filled(0.0, width as usize)?;
    for from_north in 0..height {
        progress.report(from_north.into(), height.into())?;
        // The format starts in the north-west, whichever way the map lies.
        field.write_costs(
            if dy > 0.0 { height - 1 - from_north } else { from_north } as usize,
            &mut row,
        )?;
        if dx < 0.0 {
            row.reverse();
        }
        row.iter_mut().try_for_each(|cost| stored(*cost).map(|stored| *cost = stored))?;
        // Without a decimal point GDAL would read the costs as 32-bit integers.
        write_joined(out, " ", &row, |out, cost| match *cost {
            NODATA => write!(out, "{NODATA}"),
            cost => Ok(serde_json::to_writer(out, &cost)?),
        })?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
