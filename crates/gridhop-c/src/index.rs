//! A grid's index.

use std::ffi::{c_char, c_void};
use std::ops::ControlFlow;

use crate::arguments::optional_word;
use crate::grid::{GridhopGrid, edit};
use crate::status::{GridhopStatus, guard};

/// Is told often, on the calling thread, of the work done and the work in all. It returns false to
/// cancel. It may not use the grid, throw, or leave by `longjmp`.
pub type GridhopProgress =
    Option<unsafe extern "C" fn(user_data: *mut c_void, done: u64, total: u64) -> bool>;

/// Prepares an index, after which paths, matrices and batches are much quicker.
///
/// It serves one `unit`, or with NULL the questions that name none. `threads` is the most to use, or
/// 0 for all cores. After an edit, questions search until this is called again. `progress` may be
/// NULL, and is given `user_data`. A build that is cancelled leaves no index, and questions search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gridhop_grid_build_index(
    grid: Option<&mut GridhopGrid>,
    unit: *const c_char,
    threads: u32,
    progress: GridhopProgress,
    user_data: *mut c_void,
) -> GridhopStatus {
    guard(|| {
        let grid = edit(grid)?;
        let report = |done, total| {
            // SAFETY: the header requires a function of this type, which leaves the grid alone.
            let goes_on = progress.is_none_or(|tell| unsafe { tell(user_data, done, total) });
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        // SAFETY: the header requires a string that ends.
        match unsafe { optional_word(unit, "unit") }? {
            Some(unit) => Ok(grid.build_unit_index(unit, threads as usize, report)?),
            None => Ok(grid.build_index_with(threads as usize, report)?),
        }
    })
}

/// Frees the grid's index, and those of its units.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_drop_index(grid: Option<&mut GridhopGrid>) -> GridhopStatus {
    guard(|| edit(grid).map(gridhop::Grid::drop_index))
}

/// Sets the most bytes that each index may take. A change drops those that there are.
///
/// 0 is the default: half of the machine's memory, and at most 4 GiB.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_set_index_budget(
    grid: Option<&mut GridhopGrid>,
    bytes: usize,
) -> GridhopStatus {
    guard(|| edit(grid).map(|grid| grid.set_index_budget((bytes > 0).then_some(bytes))))
}
