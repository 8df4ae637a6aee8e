//! Edits of cells and of their sides.

use std::ffi::c_char;

use gridhop::Side;

use crate::arguments::{array, choice, words};
use crate::grid::{GridhopGrid, edit};
use crate::position::GridhopPos;
use crate::status::{GridhopStatus, Result, answer, guard};

/// A side of a square cell: one of `GRIDHOP_SIDE_*`. Each is also its bit in a mask.
pub type GridhopSide = i32;
/// Towards lower y.
pub const GRIDHOP_SIDE_NORTH: GridhopSide = 1;
/// Towards higher x.
pub const GRIDHOP_SIDE_EAST: GridhopSide = 2;
/// Towards higher y.
pub const GRIDHOP_SIDE_SOUTH: GridhopSide = 4;
/// Towards lower x.
pub const GRIDHOP_SIDE_WEST: GridhopSide = 8;

fn side_of(side: GridhopSide) -> Result<Side> {
    let sides = [
        (GRIDHOP_SIDE_NORTH, Side::North),
        (GRIDHOP_SIDE_EAST, Side::East),
        (GRIDHOP_SIDE_SOUTH, Side::South),
        (GRIDHOP_SIDE_WEST, Side::West),
    ];
    choice(side, &sides, "GRIDHOP_SIDE")
}

/// Changes the cost of a cell. It then has no kind, and costs this for every unit.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_set_cost(
    grid: Option<&mut GridhopGrid>,
    pos: GridhopPos,
    cost: f64,
) -> GridhopStatus {
    guard(|| Ok(edit(grid)?.set_cost(pos, cost)?))
}

/// Adds a kind to a grid that was made from codes, and gives its code. It can have 255 in all.
///
/// The kind costs `cost`, but `unit_costs[i]` for the unit named `units[i]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_grid_add_kind(
    grid: Option<&mut GridhopGrid>,
    cost: f64,
    units: *const *const c_char,
    unit_costs: *const f64,
    unit_count: usize,
    kind: Option<&mut u8>,
) -> GridhopStatus {
    answer((kind, "kind"), || {
        // SAFETY: the header requires arrays of their count, and strings that end.
        let (units, costs) = unsafe {
            (words(units, unit_count, "units")?, array(unit_costs, unit_count, "unit_costs")?)
        };
        let for_units: Vec<_> = units.into_iter().zip(costs.iter().copied()).collect();
        Ok(edit(grid)?.add_kind(cost, &for_units)?)
    })
}

/// Changes the kind of a cell, and so its cost for the grid and for each unit.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_set_kind(
    grid: Option<&mut GridhopGrid>,
    pos: GridhopPos,
    kind: u8,
) -> GridhopStatus {
    guard(|| Ok(edit(grid)?.set_kind(pos, kind)?))
}

/// Changes the kind of the rectangle of cells that has these two corners.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_fill_kind(
    grid: Option<&mut GridhopGrid>,
    corner: GridhopPos,
    opposite: GridhopPos,
    kind: u8,
) -> GridhopStatus {
    guard(|| Ok(edit(grid)?.fill_kind(corner, opposite, kind)?))
}

/// Closes or opens a side. The cell cannot be left that way, but can be entered, as over a ledge.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_set_closed(
    grid: Option<&mut GridhopGrid>,
    pos: GridhopPos,
    side: GridhopSide,
    closed: bool,
) -> GridhopStatus {
    guard(|| Ok(edit(grid)?.set_closed(pos, side_of(side)?, closed)?))
}

/// Closes or opens a side together with the side that faces it.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_set_thin_wall(
    grid: Option<&mut GridhopGrid>,
    pos: GridhopPos,
    side: GridhopSide,
    closed: bool,
) -> GridhopStatus {
    guard(|| Ok(edit(grid)?.set_thin_wall(pos, side_of(side)?, closed)?))
}

/// Replaces all closed sides by a mask for each cell: a sum of `GRIDHOP_SIDE_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_grid_set_closed_masks(
    grid: Option<&mut GridhopGrid>,
    masks: *const u8,
    count: usize,
) -> GridhopStatus {
    // SAFETY: the header requires an array of its count.
    guard(|| Ok(edit(grid)?.set_closed_masks(unsafe { array(masks, count, "masks") }?)?))
}
