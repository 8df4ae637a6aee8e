//! Turns a chain of visits into a route with every cell.

use super::planes::Layout;
use super::visits::{NONE, Visit};
use crate::search::{Detail, PathQuestion};
use crate::{Moves, Path, Pos, Result, Source};

/// The route that reaches the goal on foot from the visit `last`. Its cost is added up afresh.
pub(super) fn unfold(question: &PathQuestion<'_>, visits: &[Visit], last: u32) -> Result<Path> {
    let (grid, goal) = (question.view.grid, question.goals[0]);
    let (layout, staircases) = (Layout::of(grid.size), grid.rules.moves == Moves::Four);
    // Each move from the goal back: where it starts, where it ends, and its portal if it is a jump.
    let moves = || {
        let chain = std::iter::successors(Some(&visits[last as usize]), |visit| {
            (visit.parent != NONE).then(|| &visits[visit.parent as usize])
        });
        chain.scan((goal, NONE), |later, visit| {
            let from = layout.pos(visit.spot);
            let (to, slot) = std::mem::replace(later, (from, visit.portal));
            Some((from, to, grid.portals.in_slot(slot)))
        })
    };

    let (mut start, mut diagonals, mut straights, mut jumps, mut fares) = (goal, 0, 0, 0, 0.0);
    for (from, to, portal) in moves() {
        if let Some(portal) = portal {
            (jumps, fares) = (jumps + 1, fares + portal.cost);
        } else {
            let (across, down) = (from.x.abs_diff(to.x) as usize, from.y.abs_diff(to.y) as usize);
            let slanted = if staircases { 0 } else { across.min(down) };
            (diagonals, straights) = (diagonals + slanted, straights + across + down - 2 * slanted);
        }
        start = from;
    }
    let step = grid.cells.range.least;
    let walked = straights as f64 * step + diagonals as f64 * (step * grid.rules.diagonal);
    let cost = walked + fares + Source::cost_at(question.starts, start).unwrap_or(0.0);
    let mut path = Path::cost_only(cost);
    if question.detail == Detail::Cost {
        return Ok(path);
    }

    path.cells.try_reserve_exact(1 + diagonals + straights + jumps)?;
    path.cells.push(goal);
    for (from, to, portal) in moves() {
        match portal {
            Some(portal) => path.push_jump(from, portal),
            None => walk_back(from, to, staircases, &mut path.cells),
        }
    }
    path.reverse();
    Ok(path)
}

/// Adds the cells before `to`, back to `from`, of the walk that takes its diagonal steps first.
fn walk_back(from: Pos, to: Pos, staircases: bool, cells: &mut Vec<Pos>) {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    let (dx, dy) = (to.x.cmp(&from.x) as i32, to.y.cmp(&from.y) as i32);
    let at = |across: u32, down: u32| Pos {
        x: from.x.wrapping_add_signed(dx * across as i32),
        y: from.y.wrapping_add_signed(dy * down as i32),
        ..from
    };
    let on_walk = |steps: u32| at(steps.min(across), steps.min(down));
    let diagonals = if staircases { across.min(down) } else { 0 };
    cells.extend((diagonals..across.max(down)).rev().map(on_walk));
    cells.extend((0..2 * diagonals).rev().map(|steps| at(steps.div_ceil(2), steps / 2)));
}
