//! Walks straight at a goal. A walk that costs no more than the lower bound needs no search.

use super::bound::Bound;
use crate::grid::view::{Direction, Heading, View};
use crate::{Moves, Path, Pos, Source, Wrap};

/// The route, if steps that each come as much nearer as they cost lead all the way.
pub(super) fn path(view: &View<'_>, bound: &Bound, start: Source, goal: Pos) -> Option<Path> {
    let (rules, ground) = (&view.grid.rules, &bound.ground);
    let over_ground = ground.distance(&ground.cell(start.pos), &ground.cell(goal)) * bound.rate;
    let (across, down) = (start.pos.x.abs_diff(goal.x), start.pos.y.abs_diff(goal.y));
    let size = view.grid.size;
    let seam_is_nearer =
        rules.wrap != Wrap::None && (across > size.width / 2 || down > size.height / 2);
    if rules.moves.is_hex() || seam_is_nearer || bound.at(start.pos) < over_ground {
        return None;
    }
    let mut cells = Vec::with_capacity((across + down + 1) as usize);
    let (mut pos, mut cost) = (start.pos, start.cost);
    cells.push(pos);
    while pos != goal {
        let (dx, dy) = (i64::from(goal.x) - i64::from(pos.x), i64::from(goal.y) - i64::from(pos.y));
        let (major, minor) =
            if dx.abs() >= dy.abs() { ((dx, 0), (0, dy)) } else { ((0, dy), (dx, 0)) };
        let choices = match rules.moves {
            Moves::Four => [major, minor],
            _ if dx.abs() == dy.abs() => [(dx, dy), (0, 0)],
            _ => [major, (dx, dy)],
        };
        let (next, price) = choices.into_iter().find_map(|(dx, dy)| {
            let heading = Heading::towards(dx, dy)?;
            let least = rules.price(bound.rate, bound.rate, heading.is_diagonal());
            view.step(pos, heading, Direction::Forward).filter(|&(_, price)| price == least)
        })?;
        (pos, cost) = (next, cost + price);
        cells.push(pos);
    }
    Some(Path { cost, cells, jumps: Vec::new() })
}
