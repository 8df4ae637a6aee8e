//! Jump point search: paths on square grids whose ground all costs the same.
//!
//! It is A* over the few cells at which a cheapest route may have to turn, which it finds by
//! scanning bit planes, 62 cells at a time.

mod fan;
mod labels;
mod metric;
mod planes;
mod queue;
mod route;
mod search;

pub(crate) use self::planes::LazyPlanes;

use self::labels::Labels;
use self::metric::Metric;
use self::planes::{Block, Layout};
use self::queue::Queue;
use self::search::{Search, Visit};
use super::route::Attempt;
use super::{Engine, PathQuestion, Scratch};
use crate::grid::cells::Storage;
use crate::parallel::Watch;
use crate::sparse::bytes_of;
use crate::{Corners, Moves, Path, Result, Wrap};

/// One thread's reusable memory.
#[derive(Default)]
pub(super) struct Memory {
    labels: Labels,
    queue: Queue,
    visits: Vec<Visit>,
}

impl Memory {
    pub(super) fn memory(&self) -> usize {
        self.labels.memory() + self.queue.memory() + bytes_of(&self.visits)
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
}

/// Whether it is likely to be the quickest engine, and its planes take at most a byte a cell.
fn pays(question: &PathQuestion<'_>) -> bool {
    let grid = question.view.grid;
    let (cells, blocks) = (grid.size.cells() as usize, Layout::blocks(grid.size));
    (blocks <= 4 || blocks * size_of::<Block>() <= cells) && grid.portals.pad_count() <= cells / 64
}

/// The cheapest route, unless the question is better left to another engine.
pub(super) fn path(
    question: &PathQuestion<'_>,
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Attempt<Option<Path>>> {
    let chosen = || scratch.insist.map_or_else(|| pays(question), |engine| engine == Engine::Jump);
    let Some(metric) = (applies(question) && chosen()).then(|| Metric::of(question)).flatten()
    else {
        return Ok(Attempt::GaveUp);
    };
    let (memory, stats) = (&mut scratch.jump, &mut scratch.stats);
    let ending = if question.view.grid.portals.pad_count() == 0 {
        Search::<false>::run(question, metric, memory, stats, watch)?
    } else {
        Search::<true>::run(question, metric, memory, stats, watch)?
    };
    Ok(match ending {
        Attempt::Answered(Some(last)) => {
            Attempt::Answered(Some(route::unfold(question, &memory.visits, last)?))
        }
        other => other.map(|_| None),
    })
}
