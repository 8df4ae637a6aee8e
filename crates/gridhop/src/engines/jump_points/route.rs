//! Turns a chain of visits into a route with every cell.

use super::planes::Numbering;
use super::visits::{NONE, STEP, Visit};
use crate::engines::{Detail, PathQuestion};
use crate::heading::{Direction, Heading};
use crate::{Path, Pos, Result, Source};

/// The route that reaches `goal` on foot from the visit `last`, over plain ground that costs
/// `plain`. Its cost is added up afresh.
pub(super) fn unfold(
    PathQuestion { view, starts, detail, .. }: &PathQuestion<'_>,
    plain: f64,
    visits: &[Visit],
    last: u32,
    goal: Pos,
) -> Result<Path> {
    let (numbering, stairs) = (Numbering::of(view.size()), !view.has_diagonals());
    // Each move from the goal back: where it starts, where it ends, and how it is made.
    let moves = || {
        let chain = std::iter::successors(Some(&visits[last as usize]), |visit| {
            (visit.parent != NONE).then(|| &visits[visit.parent as usize])
        });
        chain.scan((goal, NONE), |later, visit| {
            let from = numbering.pos(visit.at);
            let (to, by) = std::mem::replace(later, (from, visit.by));
            Some((from, to, by))
        })
    };

    let (mut start, mut diagonals, mut straights, mut others, mut fares) = (goal, 0, 0, 0, 0.0);
    for (from, to, by) in moves() {
        let (dx, dy) = (i64::from(to.x) - i64::from(from.x), i64::from(to.y) - i64::from(from.y));
        if by == NONE {
            let (across, down) = (dx.unsigned_abs() as usize, dy.unsigned_abs() as usize);
            let slanted = if stairs { 0 } else { across.min(down) };
            (diagonals, straights) = (diagonals + slanted, straights + across + down - 2 * slanted);
        } else {
            let step = |heading| view.take_exit(from, heading, Direction::Forward).cost;
            let fare = match by {
                STEP => Heading::towards(dx, dy).map(step),
                slot => view.portal(slot).map(|portal| portal.cost),
            };
            (others, fares) = (others + 1, fares + fare.unwrap_or(0.0));
        }
        start = from;
    }
    let walked = straights as f64 * plain + diagonals as f64 * (plain * view.diagonal());
    let mut path = Path::cost_only(walked + fares + Source::cost_at(starts, start).unwrap_or(0.0));
    if *detail == Detail::Cost {
        return Ok(path);
    }

    path.cells.try_reserve_exact(1 + diagonals + straights + others)?;
    path.cells.push(goal);
    for (from, to, by) in moves() {
        match by {
            NONE => walk_back(from, to, stairs, &mut path.cells),
            STEP => path.push(from, None)?,
            slot => path.push(from, view.portal(slot))?,
        }
    }
    path.reverse();
    Ok(path)
}

/// Adds the cells before `to`, back to `from`, of the walk that takes its diagonal steps first.
fn walk_back(from: Pos, to: Pos, stairs: bool, cells: &mut Vec<Pos>) {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    let (dx, dy) = (to.x.cmp(&from.x) as i32, to.y.cmp(&from.y) as i32);
    let at = |across: u32, down: u32| Pos {
        x: from.x.wrapping_add_signed(dx * across as i32),
        y: from.y.wrapping_add_signed(dy * down as i32),
        ..from
    };
    let diagonals = across.min(down);
    if across > down {
        cells.extend((diagonals..across).rev().map(|steps| at(steps, down)));
    } else {
        cells.extend((diagonals..down).rev().map(|steps| at(across, steps)));
    }
    if stairs {
        cells.extend((0..2 * diagonals).rev().map(|steps| at(steps.div_ceil(2), steps / 2)));
    } else {
        cells.extend((0..diagonals).rev().map(|steps| at(steps, steps)));
    }
}
