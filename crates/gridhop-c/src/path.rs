//! The answer to a path question, in arrays that C can borrow.

use std::ffi::{CStr, CString, c_char};
use std::ptr;

use gridhop::{Jump, Outcome, Path, Pos, Reason, WALL};

use crate::arguments::{collected, given};
use crate::position::GridhopPos;
use crate::status::{Failure, GridhopStatus, Result, answer, free};

/// What sort of route a path has: one of `GRIDHOP_PATH_*`.
pub type GridhopPathStatus = i32;
/// There is no route.
pub const GRIDHOP_PATH_NONE: GridhopPathStatus = 0;
/// The route is the cheapest to a goal.
pub const GRIDHOP_PATH_FOUND: GridhopPathStatus = 1;
/// No goal was reached, and the route ends as near to one as it can.
pub const GRIDHOP_PATH_CLOSEST: GridhopPathStatus = 2;
/// The route is only the best so far of a job.
pub const GRIDHOP_PATH_PARTIAL: GridhopPathStatus = 3;

/// Why there is no route: the first of `GRIDHOP_REASON_*` that applies. Later releases may add some.
pub type GridhopReason = i32;
/// There is a route, or the path came from `gridhop_field_path`.
pub const GRIDHOP_REASON_NONE: GridhopReason = 0;
/// Every start is a wall.
pub const GRIDHOP_REASON_START_IS_WALL: GridhopReason = 1;
/// Every goal is a wall or is avoided.
pub const GRIDHOP_REASON_GOAL_IS_WALL: GridhopReason = 2;
/// No goal can be reached within `max_cost`.
pub const GRIDHOP_REASON_OVER_LIMIT: GridhopReason = 3;
/// No goal can be reached.
pub const GRIDHOP_REASON_UNREACHABLE: GridhopReason = 4;

/// A route, or the lack of one. It never changes. The arrays and strings that it gives are its own,
/// and last until it is freed. An empty array is NULL.
#[derive(Default)]
pub struct GridhopPath {
    status: GridhopPathStatus,
    reason: GridhopReason,
    cells: Vec<GridhopPos>,
    costs: Vec<f64>,
    waypoints: Vec<GridhopPos>,
    jumps: Vec<usize>,
    jump_names: Vec<Option<CString>>,
}

impl GridhopPath {
    pub(crate) fn of_route(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let for_c = |cells: &[Pos]| collected(cells.iter().map(|&pos| pos.into()));
        Ok(Self {
            status: if path.is_partial() { GRIDHOP_PATH_PARTIAL } else { GRIDHOP_PATH_FOUND },
            reason: GRIDHOP_REASON_NONE,
            cells: for_c(path.cells())?,
            costs: collected(path.costs())?,
            waypoints: for_c(path.waypoints())?,
            jumps: collected(path.jumps().iter().map(Jump::index))?,
            jump_names: collected(path.jumps().iter().map(|it| CString::new(it.name()?).ok()))?,
        })
    }

    pub(crate) fn of_outcome(outcome: &Outcome) -> Result<Self> {
        let mut path = Self::of_route(outcome.path())?;
        match outcome {
            Outcome::Found(_) => {}
            Outcome::Closest(_) => path.status = GRIDHOP_PATH_CLOSEST,
            Outcome::None(Reason::StartIsWall) => path.reason = GRIDHOP_REASON_START_IS_WALL,
            Outcome::None(Reason::GoalIsWall) => path.reason = GRIDHOP_REASON_GOAL_IS_WALL,
            Outcome::None(Reason::OverLimit) => path.reason = GRIDHOP_REASON_OVER_LIMIT,
            Outcome::None(_) => path.reason = GRIDHOP_REASON_UNREACHABLE,
        }
        Ok(path)
    }
}

fn lend<T>(
    path: Option<&GridhopPath>,
    output: (Option<&mut *const T>, &str),
    count: Option<&mut usize>,
    items: fn(&GridhopPath) -> &[T],
) -> GridhopStatus {
    answer(output, || {
        let items = items(given(path, "path")?);
        *given(count, "count")? = items.len();
        Ok(if items.is_empty() { ptr::null() } else { items.as_ptr() })
    })
}

/// Whether there is a route, and of what sort.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_status(
    path: Option<&GridhopPath>,
    status: Option<&mut GridhopPathStatus>,
) -> GridhopStatus {
    answer((status, "status"), || Ok(given(path, "path")?.status))
}

/// Why there is no route.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_reason(
    path: Option<&GridhopPath>,
    reason: Option<&mut GridhopReason>,
) -> GridhopStatus {
    answer((reason, "reason"), || Ok(given(path, "path")?.reason))
}

/// The cost of all steps and jumps, with the starting cost; infinity where there is no route.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_cost(
    path: Option<&GridhopPath>,
    cost: Option<&mut f64>,
) -> GridhopStatus {
    answer((cost, "cost"), || Ok(given(path, "path")?.costs.last().copied().unwrap_or(WALL)))
}

/// Every cell in order, with both ends.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_cells(
    path: Option<&GridhopPath>,
    cells: Option<&mut *const GridhopPos>,
    count: Option<&mut usize>,
) -> GridhopStatus {
    lend(path, (cells, "cells"), count, |path| &path.cells)
}

/// The cost so far at each cell.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_costs(
    path: Option<&GridhopPath>,
    costs: Option<&mut *const f64>,
    count: Option<&mut usize>,
) -> GridhopStatus {
    lend(path, (costs, "costs"), count, |path| &path.costs)
}

/// The cells between which to walk in straight lines, if the options asked for them.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_waypoints(
    path: Option<&GridhopPath>,
    waypoints: Option<&mut *const GridhopPos>,
    count: Option<&mut usize>,
) -> GridhopStatus {
    lend(path, (waypoints, "waypoints"), count, |path| &path.waypoints)
}

/// For each jump, where the cell that it lands on stands among the cells. Other moves are steps.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_jumps(
    path: Option<&GridhopPath>,
    jumps: Option<&mut *const usize>,
    count: Option<&mut usize>,
) -> GridhopStatus {
    lend(path, (jumps, "jumps"), count, |path| &path.jumps)
}

/// The name of the portal of a jump, counted from 0, or NULL if that has none.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_jump_name(
    path: Option<&GridhopPath>,
    jump: usize,
    name: Option<&mut *const c_char>,
) -> GridhopStatus {
    answer((name, "name"), || {
        let names = &given(path, "path")?.jump_names;
        let beyond = || Failure::argument(format!("there is no jump {jump} among {}", names.len()));
        Ok(names.get(jump).ok_or_else(beyond)?.as_deref().map_or(ptr::null(), CStr::as_ptr))
    })
}

/// Frees a path.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_path_free(path: Option<Box<GridhopPath>>) {
    free(path);
}
