//! Jump point search: paths on square grids whose ground all costs the same.
//!
//! It is A* over the few cells at which a cheapest route may have to turn, which it finds by
//! scanning bit planes, 62 cells at a time.

mod block;
mod fan;
mod metric;
mod planes;
mod queue;
mod route;
mod search;
mod visits;

pub(crate) use self::planes::LazyPlanes;

use std::collections::TryReserveError;

use self::block::Block;
use self::metric::{LONGEST_SIDE, Metric};
use self::planes::{Layout, Planes};
use self::queue::Queue;
use self::search::Search;
use self::visits::Visits;
use super::route::Attempt;
use super::{Engine, PathQuestion, Scratch};
use crate::grid::cells::Storage;
use crate::parallel::Watch;
use crate::sparse::SparseMap;
use crate::{Corners, Error, Moves, Path, Result, Wrap};

/// Every pad stops scans, so on a grid with fewer cells than this for each, little is skipped.
const CELLS_FOR_A_PAD: usize = 256;

/// The result of work that fails only for want of memory. Unlike `Result` it fits in registers.
type Room<T> = std::result::Result<T, NoRoom>;
struct NoRoom;

impl From<TryReserveError> for NoRoom {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

impl From<NoRoom> for Error {
    fn from(_: NoRoom) -> Self {
        Self::OutOfMemory
    }
}

/// One thread's reusable memory.
#[derive(Default)]
pub(super) struct Memory {
    visits: Visits,
    queue: Queue,
    /// The least label with which each group was entered, by its slot.
    groups: SparseMap<u64>,
}

impl Memory {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.visits.memory() + self.groups.memory() + self.queue.memory()
    }
}

/// Whether the engine's answer would be exact.
fn applies(question: &PathQuestion<'_>) -> bool {
    let (grid, rules) = (question.view.grid, question.view.grid.rules);
    grid.cells.range.least == grid.cells.range.most
        && matches!(grid.cells.storage, Storage::Coded { .. })
        && (rules.moves == Moves::Four
            || rules.moves == Moves::Eight && rules.corners == Corners::Never)
        && rules.wrap == Wrap::None
        && grid.barriers.is_empty()
        && !question.view.avoids_cells()
        && question.goals.len() == 1
        && grid.size.width.max(grid.size.height) <= LONGEST_SIDE
        && Layout::blocks(grid.size).is_some()
}

/// Whether it is likely to be the quickest engine, and its blocks are not mostly outside the grid.
fn pays(question: &PathQuestion<'_>) -> Room<bool> {
    let grid = question.view.grid;
    let (cells, blocks) = (grid.size.cells() as usize, Layout::blocks(grid.size).unwrap_or(0));
    // Blocks may take a byte and a half for each cell, or on a small grid about 64 KiB.
    let too_narrow = blocks > 16 && blocks * size_of::<Block>() > cells + cells / 2;
    if too_narrow || grid.portals.pad_count() > cells / CELLS_FOR_A_PAD {
        return Ok(false);
    }
    let planes = Planes::of(&question.view)?;
    let cluttered = |pos| planes.block(planes.layout.block_of(pos)).map(|block| block.cluttered);
    Ok(!(cluttered(question.starts[0].pos)? && cluttered(question.goals[0])?))
}

/// The cheapest route, unless the question is better left to another engine.
pub(super) fn path(
    question: &PathQuestion<'_>,
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Attempt<Option<Path>>> {
    let chosen = applies(question)
        && scratch.insist.map_or_else(|| pays(question), |engine| Ok(engine == Engine::Jump))?;
    let Some(metric) = chosen.then(|| Metric::of(question)).flatten() else {
        return Ok(Attempt::GaveUp);
    };
    Ok(match Search::run(question, metric, scratch, watch)? {
        Attempt::Answered(Some(last)) => {
            let memory = scratch.jump.get_or_insert_default();
            Attempt::Answered(Some(route::unfold(question, &memory.visits.list, last)?))
        }
        other => other.map(|_| None),
    })
}
