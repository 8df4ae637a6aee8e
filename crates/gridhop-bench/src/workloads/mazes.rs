//! Routes through large mazes, against a plain breadth-first search.

use std::collections::VecDeque;

use anyhow::Result;
use fastrand::Rng;
use gridhop::{Moves, Pos, WALL};

use super::paths::ask_gridhop;
use crate::data::Case;
use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target};
use crate::{Settings, maps};

const SIDE: u32 = 4001;

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let kinds =
        [("winding corridors", 0.0, 0), ("with loops", 0.0, 100_000), ("many forks", 1.0, 0)];
    let mut details = Vec::new();
    for (name, share, holes) in kinds.into_iter().filter(|kind| settings.wants(kind.0)) {
        let (mut grid, mut rng) =
            (maps::branching_maze(SIDE, Moves::Four, share)?, Rng::with_seed(15));
        let mut room = || Pos::new(2 * rng.u32(1..SIDE / 2) - 1, 2 * rng.u32(1..SIDE / 2) - 1, 0);
        for _ in 0..holes {
            let Pos { x, y, .. } = room();
            grid.set_cost(if x % 4 == 1 { (x + 1, y) } else { (x, y + 1) }, 1.0)?;
        }
        let mut pairs = vec![(Pos::new(1, 1, 0), Pos::new(SIDE - 2, SIDE - 2, 0))];
        pairs.extend((0..settings.query_count(5)).map(|_| (room(), room())));
        details.push(compare(settings, &Case::new(name.to_owned(), grid, pairs))?);
    }
    let row = Row::new("Routes through 4001×4001 mazes", Target::EachAtLeast(1.5), details);
    Ok(vec![row.with_columns("gridhop", "Breadth-first")])
}

fn compare(settings: &Settings, case: &Case) -> Result<Detail> {
    let is_open: Vec<bool> = case.grid.costs().map(|cost| cost < WALL).collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let [our_time, their_time] = settings.race(
        3,
        [
            &mut || {
                let timed = ask_gridhop(case)?;
                ours = timed.0;
                Ok(timed.1)
            },
            &mut || {
                let steps = |&(from, to): &_| (route(&is_open, from, to).len() - 1) as f64;
                let timed = thread_time(|| Ok(case.pairs.iter().map(steps).collect()))?;
                theirs = timed.0;
                Ok(timed.1)
            },
        ],
    )?;
    check_costs(&case.name, &ours, &theirs)?;
    let count = case.pairs.len() as f64;
    Ok(Detail::speedup(&case.name, our_time / count, Some(their_time / count)))
}

/// The maze has a wall all round, so no step needs a look at the edge.
fn route(is_open: &[bool], from: Pos, to: Pos) -> Vec<u32> {
    const STEPS: [i32; 4] = [-(SIDE as i32), 1, SIDE as i32, -1];
    let [from, to] = [from, to].map(|pos| pos.y * SIDE + pos.x);
    let (mut came_by, mut queue) = (vec![0_u8; is_open.len()], VecDeque::from([from]));
    came_by[from as usize] = u8::MAX;
    while let Some(cell) = queue.pop_front().filter(|&cell| cell != to) {
        for (number, step) in (1..).zip(STEPS) {
            let next = cell.wrapping_add_signed(step) as usize;
            if is_open[next] && came_by[next] == 0 {
                came_by[next] = number;
                queue.push_back(next as u32);
            }
        }
    }
    let back = |&cell: &u32| {
        let step = STEPS.get(usize::from(came_by[cell as usize]) - 1)?;
        Some(cell.wrapping_add_signed(-step))
    };
    let mut cells: Vec<_> = std::iter::successors(Some(to), back).collect();
    cells.reverse();
    cells
}
