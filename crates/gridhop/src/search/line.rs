//! Routes do not wander: where the straight or diagonal line is optimal, it is the route.

use crate::grid::cells::is_whole;
use crate::grid::view::{Direction, Heading, View};
use crate::{Path, Pos, Wrap};

/// What rounding can add to a sum of fractional costs, with room to spare.
const ROUNDING: f64 = 1e-10;

/// Replaces an optimal route, which began with `starting_cost`, by the line if that is as cheap.
pub(crate) fn straighten(view: &View<'_>, path: &mut Path, starting_cost: f64) {
    let (Some(&from), Some(&to)) = (path.cells.first(), path.cells.last()) else { return };
    let allowance = path.cost + ROUNDING * (path.cost - starting_cost);
    let Some(cost) = cost(view, from, to, starting_cost, allowance) else { return };
    let exact = |cost: f64| is_whole(cost) && cost.abs() < 2f64.powi(53);
    if cost <= path.cost || !(exact(cost) && exact(path.cost)) {
        path.cells.clear();
        path.cells.extend(cells(from, to));
        path.jumps.clear();
    }
}

/// The cost of walking the line, if there is one, it is open, and it costs at most `allowance`.
pub(crate) fn cost(
    view: &View<'_>,
    from: Pos,
    to: Pos,
    starting_cost: f64,
    allowance: f64,
) -> Option<f64> {
    let (heading, steps) = course(from, to)?;
    if view.grid.rules.moves.is_hex() || !view.headings().contains(&heading) {
        return None;
    }
    let (mut pos, mut total) = (from, starting_cost);
    for _ in 0..steps {
        let next = view.neighbour(pos, heading)?;
        total += if view.grid.rules.wrap == Wrap::None {
            view.step(pos, heading, Direction::Forward)?.1
        } else {
            // On a narrow grid that wraps, several steps may join the same two cells.
            let steps = view.steps(pos, Direction::Forward).filter(|step| step.1 == next);
            steps.map(|step| step.2).reduce(f64::min)?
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
    let ((dx, dy), steps) =
        course(from, to).map_or(((0, 0), 0), |(way, steps)| (way.offset(), steps));
    (0..=steps as i32).map(move |n| {
        Pos::new(from.x.wrapping_add_signed(dx * n), from.y.wrapping_add_signed(dy * n), from.floor)
    })
}

/// The heading and the number of steps, if two different cells share a row, column or diagonal.
#[inline]
pub(crate) fn course(from: Pos, to: Pos) -> Option<(Heading, u32)> {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    if from.floor != to.floor || (across != 0 && down != 0 && across != down) {
        return None;
    }
    let along = |from: u32, to: u32| i64::from(to) - i64::from(from);
    Some((Heading::towards(along(from.x, to.x), along(from.y, to.y))?, across.max(down)))
}
