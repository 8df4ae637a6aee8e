//! Routes do not wander: where the straight or diagonal line is optimal, it is the route.

use crate::heading::{Direction, Heading};
use crate::memory::try_extend;
use crate::number::{EXACT, is_whole};
use crate::steps::{Needs, View};
use crate::{Path, Pos, Result, Wrap};

/// What rounding can add to a sum of fractional costs, with room to spare.
const ROUNDING: f64 = 1e-10;

/// Replaces an optimal route, which began with `starting_cost`, by the line if that is as cheap.
pub(crate) fn straighten(view: &View<'_>, path: &mut Path, starting_cost: f64) -> Result<()> {
    let (Some(&from), Some(&to)) = (path.cells.first(), path.cells.last()) else { return Ok(()) };
    let Some((_, steps)) = course(from, to) else { return Ok(()) };
    // Among four-way moves no other route is as short, which spares a long one a pass.
    let is_alone = || !view.has_diagonals() && view.wrap() == Wrap::None;
    if path.jumps.is_empty()
        && path.cells.len() == steps as usize + 1
        && (is_alone() || cells(from, to).eq(path.cells.iter().copied()))
    {
        return Ok(());
    }
    let allowance = path.cost + ROUNDING * (path.cost - starting_cost);
    let Some(cost) = cost(view, from, to, starting_cost, allowance) else { return Ok(()) };
    let exact = |cost: f64| is_whole(cost) && cost.abs() < EXACT;
    if cost <= path.cost || !(exact(cost) && exact(path.cost)) {
        path.cells.clear();
        try_extend(&mut path.cells, cells(from, to))?;
        path.jumps.clear();
    }
    Ok(())
}

/// The cost of walking the line, if there is one, it is open, and it costs at most `allowance`.
fn cost(view: &View<'_>, from: Pos, to: Pos, starting_cost: f64, allowance: f64) -> Option<f64> {
    let (heading, steps) = course(from, to)?;
    if view.needs().include_any(Needs::HEXAGONS) {
        return None;
    }
    let (mut pos, mut total) = (from, starting_cost);
    for _ in 0..steps {
        let next = view.neighbour(pos, heading)?;
        total += if view.wrap() == Wrap::None {
            view.step(pos, heading, Direction::Forward)?.cost
        } else {
            // On a narrow grid that wraps, several steps may join the same two cells.
            let steps = view.steps(pos, Direction::Forward).filter(|step| step.to == next);
            steps.map(|step| step.cost).reduce(f64::min)?
        };
        if total > allowance {
            return None;
        }
        pos = next;
    }
    Some(total)
}

/// The cells of the line, with both ends.
pub(crate) fn cells(from: Pos, to: Pos) -> impl Iterator<Item = Pos> {
    let (heading, steps) = course(from, to).unwrap_or((Heading::North, 0));
    (0..=steps).map(move |steps| heading.moved(from, steps))
}

/// The heading and the number of steps, if two different cells share a row, column or diagonal.
#[inline]
pub(crate) fn course(from: Pos, to: Pos) -> Option<(Heading, u32)> {
    let along = |from: u32, to: u32| i64::from(to) - i64::from(from);
    let (dx, dy) = (along(from.x, to.x), along(from.y, to.y));
    if (dx != 0 && dy != 0 && dx != dy && dx != -dy) || from.floor != to.floor {
        return None;
    }
    Some((Heading::towards(dx, dy)?, dx.abs().max(dy.abs()) as u32))
}
