//! The options of a question, kept between calls.

use std::ffi::c_char;

use gridhop::{IndexUse, Pos, Query};

use crate::arguments::{array, choice, collected, given, optional_word, words};
use crate::grid::{GridhopGrid, read};
use crate::position::{GridhopPos, positions};
use crate::status::{GridhopStatus, Result, create, free, guard};

/// Whether to answer through an index: one of `GRIDHOP_INDEX_*`.
pub type GridhopIndexUse = i32;
/// Use the grid's index where that pays. A large matrix or batch may build one for itself.
pub const GRIDHOP_INDEX_AUTO: GridhopIndexUse = 0;
/// Use an index, and build one for the question if need be.
pub const GRIDHOP_INDEX_ALWAYS: GridhopIndexUse = 1;
/// Use no index.
pub const GRIDHOP_INDEX_NEVER: GridhopIndexUse = 2;

const INDEX_USES: &[(GridhopIndexUse, IndexUse)] = &[
    (GRIDHOP_INDEX_AUTO, IndexUse::Auto),
    (GRIDHOP_INDEX_ALWAYS, IndexUse::Always),
    (GRIDHOP_INDEX_NEVER, IndexUse::Never),
];

/// Options for any number of questions, of any grids. Every question takes NULL for none.
///
/// Setting one replaces what it was. Its numbers, positions and names are checked by the question.
/// To do without `size` or `within` again, make new options, which takes no time to speak of.
#[derive(Default)]
pub struct GridhopOptions {
    unit: Option<String>,
    size: Option<u32>,
    max_cost: Option<f64>,
    penalty: Vec<(Pos, f64)>,
    avoid: Vec<Pos>,
    stop_at: Vec<Pos>,
    without: Vec<String>,
    closest: bool,
    within: Option<f64>,
    waypoints: bool,
    threads: usize,
    index: Option<IndexUse>,
}

pub(crate) fn query<'a>(
    grid: Option<&'a GridhopGrid>,
    options: Option<&GridhopOptions>,
) -> Result<Query<'a>> {
    let mut query = read(grid)?.query();
    let Some(options) = options else { return Ok(query) };
    query = options.unit.iter().fold(query, Query::unit);
    query = options.size.into_iter().fold(query, Query::size);
    query = options.max_cost.into_iter().fold(query, Query::max_cost);
    query = options.without.iter().fold(query, Query::without);
    query = options.within.into_iter().fold(query, Query::within);
    query = options.index.into_iter().fold(query, Query::index);
    Ok(query
        .penalty(options.penalty.iter().copied())
        .avoid(&options.avoid)
        .stop_at(&options.stop_at)
        .closest(options.closest)
        .waypoints(options.waypoints)
        .threads(options.threads))
}

fn set<T>(
    options: Option<&mut GridhopOptions>,
    place: fn(&mut GridhopOptions) -> &mut T,
    value: impl FnOnce() -> Result<T>,
) -> GridhopStatus {
    guard(|| {
        *place(given(options, "options")?) = value()?;
        Ok(())
    })
}

/// Makes options of which none is set.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_new(options: Option<&mut *mut GridhopOptions>) -> GridhopStatus {
    create((options, "options"), || Ok(GridhopOptions::default()))
}

/// Frees options. The fields and jobs that were given them keep their own copies.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_free(options: Option<Box<GridhopOptions>>) {
    free(options);
}

/// Asks for one of the grid's units, or with NULL for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_options_set_unit(
    options: Option<&mut GridhopOptions>,
    name: *const c_char,
) -> GridhopStatus {
    // SAFETY: the header requires a string that ends.
    set(options, |it| &mut it.unit, || Ok(unsafe { optional_word(name, "name") }?.map(Into::into)))
}

/// Gives the walker a size from 1 to 16, in place of its unit's.
///
/// A grid's first question with a new size takes as long as adding a unit.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_size(
    options: Option<&mut GridhopOptions>,
    size: u32,
) -> GridhopStatus {
    set(options, |it| &mut it.size, || Ok(Some(size)))
}

/// Returns nothing dearer than this. The search ends there, so a low limit is quick.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_max_cost(
    options: Option<&mut GridhopOptions>,
    max_cost: f64,
) -> GridhopStatus {
    set(options, |it| &mut it.max_cost, || Ok(Some(max_cost)))
}

/// Adds `costs[i]`, 0 or more, to `cells[i]`: danger, or crowds. Repeats add up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_options_set_penalty(
    options: Option<&mut GridhopOptions>,
    cells: *const GridhopPos,
    costs: *const f64,
    count: usize,
) -> GridhopStatus {
    set(
        options,
        |it| &mut it.penalty,
        || {
            // SAFETY: the header requires arrays of their count.
            let (cells, costs) =
                unsafe { (positions(cells, count, "cells")?, array(costs, count, "costs")?) };
            collected(cells.zip(costs.iter().copied()))
        },
    )
}

/// Makes cells walls. A path's starts and a field's sources or goals are spared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_options_set_avoid(
    options: Option<&mut GridhopOptions>,
    cells: *const GridhopPos,
    count: usize,
) -> GridhopStatus {
    // SAFETY: the header requires an array of its count.
    set(options, |it| &mut it.avoid, || collected(unsafe { positions(cells, count, "cells") }?))
}

/// Makes zones of control: a position that covers one of these cells can be entered, but not left.
///
/// A path's starts and the sources of a field from them are spared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_options_set_stop_at(
    options: Option<&mut GridhopOptions>,
    cells: *const GridhopPos,
    count: usize,
) -> GridhopStatus {
    // SAFETY: the header requires an array of its count.
    set(options, |it| &mut it.stop_at, || collected(unsafe { positions(cells, count, "cells") }?))
}

/// Turns off the portals that have these names or tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_options_set_without(
    options: Option<&mut GridhopOptions>,
    names: *const *const c_char,
    count: usize,
) -> GridhopStatus {
    // SAFETY: the header requires an array of its count, and strings that end.
    set(
        options,
        |it| &mut it.without,
        || collected(unsafe { words(names, count, "names") }?.into_iter().map(Into::into)),
    )
}

/// Where a path reaches no goal, ends it as near to one as it can get.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_closest(
    options: Option<&mut GridhopOptions>,
    closest: bool,
) -> GridhopStatus {
    set(options, |it| &mut it.closest, || Ok(closest))
}

/// Ends a path at any position that covers a cell this near to a goal, over open ground.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_within(
    options: Option<&mut GridhopOptions>,
    radius: f64,
) -> GridhopStatus {
    set(options, |it| &mut it.within, || Ok(Some(radius)))
}

/// Gives paths their waypoints.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_waypoints(
    options: Option<&mut GridhopOptions>,
    waypoints: bool,
) -> GridhopStatus {
    set(options, |it| &mut it.waypoints, || Ok(waypoints))
}

/// Sets the most threads for a batch or a matrix. The default, 0, is all cores.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_threads(
    options: Option<&mut GridhopOptions>,
    threads: u32,
) -> GridhopStatus {
    set(options, |it| &mut it.threads, || Ok(threads as usize))
}

/// Sets whether to answer through an index. Costs are the same either way.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_options_set_index(
    options: Option<&mut GridhopOptions>,
    index: GridhopIndexUse,
) -> GridhopStatus {
    set(options, |it| &mut it.index, || choice(index, INDEX_USES, "GRIDHOP_INDEX").map(Some))
}
