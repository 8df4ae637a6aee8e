//! The bit wavefront: the cost of a four-way path over small whole costs, 256 cells at a time.
//!
//! Where a step pays for the cell that it enters, the first wave to touch a cell is also the
//! cheapest. So a search needs a few bits a cell and no costs at all, only a clock. The bits are
//! cut from the grid's cells as the waves come to them; the grid keeps nothing for this engine.

mod pads;
mod region;
mod small;
mod waves;

use fearless_simd::Simd;

use self::pads::{PadList, Pads};
use self::waves::{BACKWARD, Books, FORWARD, NEVER, Pool, Terrain, Waves};
use super::route::Attempt;
use super::{Detail, Engine, PathQuestion, Scratch};
use crate::grid::cells::Storage;
use crate::parallel::Watch;
use crate::simd::vectorized;
use crate::sparse::bytes_of;
use crate::{Moves, Path, Result, Step, Wrap};

/// Each cost up to the dearest takes a plane of bits, and slows the waves.
const DEAREST_CELL: f64 = 4.0;
/// This keeps the cost of any route a whole number under 2^53.
const DEAREST_JUMP: f64 = (1 << 20) as f64;
/// A swept block counts as the cells that a diagonal front has in it on average.
const CELLS_IN_SWEEP: u64 = 8;
const SWEEPS_BETWEEN_REPORTS: u64 = 1 << 16;

/// What this engine keeps from one question to the next.
#[derive(Default)]
pub(super) struct Memory {
    books: Books,
    pads: PadList,
    pools: (Pool<0>, Pool<1>, Pool<3>),
}

impl Memory {
    pub(super) fn bytes(&self) -> usize {
        fn of<const SLOW: usize>(pool: &Pool<SLOW>) -> usize {
            bytes_of(pool) + pool.len() * size_of::<region::Region<SLOW>>()
        }
        self.books.memory() + of(&self.pools.0) + of(&self.pools.1) + of(&self.pools.2)
    }
}

pub(super) fn applies(question: &PathQuestion<'_>) -> bool {
    let grid = question.view.grid;
    let (rules, costs, portals) = (grid.rules, grid.cells.range, &grid.portals);
    question.detail == Detail::Cost
        && (rules.moves, rules.wrap) == (Moves::Four, Wrap::None)
        && (rules.step == Step::Enter || costs.least == costs.most)
        && costs.literal
        && costs.least >= 1.0
        && costs.most <= DEAREST_CELL
        && grid.barriers.is_empty()
        && portals.costs_are_whole()
        && portals.cost_range().is_none_or(|(_, most)| most <= DEAREST_JUMP)
        && question.starts.iter().all(|start| start.cost == 0.0)
}

/// Whether it is likely to be the quickest engine. A cost is the same from any engine, so this may
/// depend on what was asked before.
///
/// The waves spread all round. Engines that head for the goal do as well or better once they have
/// derived their tables, unless pads are so many that no direction is better than another.
pub(super) fn pays(question: &PathQuestion<'_>) -> bool {
    const SMALL_MAP: u64 = 1 << 17;
    let (grid, start, goal) = (question.view.grid, question.starts[0].pos, question.goals[0]);
    let is_first = grid.asked.get().is_none() && grid.asked.set(()).is_ok();
    let is_far = start.x.abs_diff(goal.x).saturating_add(start.y.abs_diff(goal.y)) > region::SPAN;
    is_first && (is_far || grid.size.cells() <= SMALL_MAP)
        || grid.portals.pad_count() as u64 > grid.size.cells() / 64
}

/// The cost of the cheapest route, for a question to which this engine [`applies`]. It does not
/// use the view's pads.
pub(super) fn cost(
    question: &PathQuestion<'_>,
    scratch: &mut Scratch,
    watch: Watch<'_>,
) -> Result<Attempt<Option<Path>>> {
    let (view, grid) = (question.view, question.view.grid);
    let Storage::Coded { codes, .. } = &grid.cells.storage else { return Ok(Attempt::GaveUp) };
    let answer = |cost: Option<f64>| {
        Attempt::Answered(cost.filter(|&cost| cost <= question.limit).map(Path::cost_only))
    };
    if small::applies(question)
        && let Attempt::Answered(steps) =
            vectorized!(scratch.level, simd => small::steps(simd, question, codes))
    {
        scratch.stats.record(Engine::Wavefront.name(), grid.size.cells());
        return Ok(answer(steps.map(|steps| steps as f64 * grid.cells.range.least)));
    }
    let Memory { books, pads, pools } = &mut **scratch.wavefront.get_or_insert_default();
    let terrain = Terrain { view, codes, pads: Pads::of(grid, pads)? };
    let (best, sweeps) = vectorized!(scratch.level, simd => match grid.cells.range.most as u8 {
        1 => run(Waves::new(simd, terrain, books, &mut pools.0), question, watch),
        2 => run(Waves::new(simd, terrain, books, &mut pools.1), question, watch),
        _ => run(Waves::new(simd, terrain, books, &mut pools.2), question, watch),
    })?;
    scratch.stats.record(Engine::Wavefront.name(), sweeps * CELLS_IN_SWEEP);
    Ok(answer((best < NEVER).then_some(best as f64)))
}

/// The least cost, unless that is over the limit, and the blocks swept.
#[inline(always)]
fn run<S: Simd, const SLOW: usize>(
    mut waves: Waves<'_, S, SLOW>,
    question: &PathQuestion<'_>,
    watch: Watch<'_>,
) -> Result<(u64, u64)> {
    let starts = question.starts.iter().map(|start| (FORWARD, start.pos));
    for (wave, pos) in starts.chain(question.goals.iter().map(|&goal| (BACKWARD, goal))) {
        waves.land(wave, pos, None)?;
    }
    let (too_dear, cells) =
        ((question.limit as u64).saturating_add(1), question.view.grid.size.cells());
    let mut next_report = SWEEPS_BETWEEN_REPORTS;
    // Without the jumps now due the horizon is 1 less. If that is enough, it can spare the landing
    // of a group of millions.
    while waves.best >= waves.horizon() {
        for wave in [FORWARD, BACKWARD] {
            waves.jump(wave)?;
        }
        let horizon = waves.horizon();
        if horizon >= waves.best.min(too_dear) {
            break;
        }
        for wave in [FORWARD, BACKWARD] {
            if !waves.is_wider(wave) && waves.best > horizon {
                waves.advance(wave, horizon)?;
            }
        }
        if waves.blocks_swept >= next_report {
            next_report += SWEEPS_BETWEEN_REPORTS;
            watch(cells.min(waves.blocks_swept * CELLS_IN_SWEEP), cells)?;
        }
    }
    Ok((waves.best, waves.blocks_swept))
}
