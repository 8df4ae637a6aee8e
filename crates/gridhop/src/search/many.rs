//! Batches and matrices: many independent searches, spread over threads.

use super::{PathOptions, Scratch, planner};
use crate::error::try_filled;
use crate::grid::view::{Direction, View};
use crate::parallel::{Watch, for_each};
use crate::{Error, Matrix, Outcome, Pos, Reason, Result, WALL};

/// What `keep` makes of each pair's outcome, in order.
pub(crate) fn batch<T: Clone + Send>(
    view: View<'_>,
    pairs: &[(Pos, Pos)],
    options: PathOptions<'_>,
    keep: fn(Outcome) -> T,
    workers: &mut [Scratch],
    watch: Watch<'_>,
) -> Result<Vec<T>> {
    let mut answers = try_filled(keep(Outcome::None(Reason::Unreachable)), pairs.len())?;
    // Small enough to keep all threads busy to the end, and large enough to hide the locking.
    let share = (pairs.len() / (workers.len() * 256)).clamp(1, 32);
    let shares = pairs.chunks(share).zip(answers.chunks_mut(share));
    for_each(workers, shares, pairs.len() as u64, watch, |scratch, (pairs, answers), watch| {
        for (&(from, to), answer) in pairs.iter().zip(answers) {
            *answer = keep(planner::path(view, &[from.into()], &[to], options, scratch, watch)?);
        }
        Ok(pairs.len() as u64)
    })?;
    Ok(answers)
}

/// One search from each point of the shorter list.
pub(crate) fn matrix(
    view: View<'_>,
    from: &[Pos],
    to: &[Pos],
    limit: f64,
    workers: &mut [Scratch],
    watch: Watch<'_>,
) -> Result<Matrix> {
    let (rows, columns) = (from.len(), to.len());
    let mut costs = try_filled(WALL, rows.checked_mul(columns).ok_or(Error::OutOfMemory)?)?;
    let (points, others, direction) = if rows <= columns {
        (from, to, Direction::Forward)
    } else {
        (to, from, Direction::Backward)
    };
    let lines = points.iter().zip(costs.chunks_mut(others.len().max(1)));
    for_each(workers, lines, points.len() as u64, watch, |scratch, (&point, line), watch| {
        planner::costs(view, (point, direction), limit, (others, line), scratch, watch).map(|()| 1)
    })?;
    if direction == Direction::Backward {
        let by_column = std::mem::take(&mut costs);
        costs.try_reserve_exact(by_column.len())?;
        costs.extend((0..by_column.len()).map(|at| by_column[at % columns * rows + at / columns]));
    }
    Ok(Matrix { rows, columns, costs })
}
