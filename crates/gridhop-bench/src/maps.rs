//! Generated maps and queries. Everything is seeded, so every run measures the same work.

use anyhow::Result;
use fastrand::Rng;
use gridhop::{Grid, Moves, Portal, Pos, Rules, WALL};

use crate::baseline;

/// A start and a goal.
pub type Pair = (Pos, Pos);

/// A square map whose cell `x, y` costs `cost(x, y)`.
pub fn from_fn(side: u32, rules: Rules, mut cost: impl FnMut(u32, u32) -> f64) -> Result<Grid> {
    let costs = (0..side * side).map(|i| cost(i % side, i / side));
    Ok(Grid::new((side, side), costs)?.with_rules(rules)?)
}

/// A whole cost from 1 to 9.
pub fn digit(rng: &mut Rng) -> f64 {
    f64::from(rng.u8(1..=9))
}

/// A cost from 1 to 9 that is no whole number.
pub fn fraction(rng: &mut Rng) -> f64 {
    1.0 + 8.0 * rng.f64()
}

/// A map whose costs are drawn one by one.
pub fn random(side: u32, rules: Rules, cost: impl Fn(&mut Rng) -> f64) -> Result<Grid> {
    let mut rng = Rng::with_seed(1);
    from_fn(side, rules, |_, _| cost(&mut rng))
}

/// Rolling hills: fractional costs from 1 to 9 that change over tens of cells.
pub fn smooth(side: u32, rules: Rules) -> Result<Grid> {
    from_fn(side, rules, |x, y| {
        let (x, y) = (f64::from(x), f64::from(y));
        5.0 + 2.5 * (x / 37.0).sin() * (y / 53.0).cos() + 1.5 * ((x + 2.0 * y) / 71.0).sin()
    })
}

/// Ground of cost 1 with square buildings on about a fifth of it.
pub fn town(side: u32, moves: Moves) -> Result<Grid> {
    let mut rng = Rng::with_seed(2);
    let plots = side.div_ceil(8);
    let built: Vec<bool> = (0..plots * plots).map(|_| rng.u8(..3) == 0).collect();
    from_fn(side, Rules::new(moves), |x, y| {
        let in_building = built[(y / 8 * plots + x / 8) as usize] && x % 8 < 6 && y % 8 < 6;
        if in_building { WALL } else { 1.0 }
    })
}

/// Ground of cost 1 with rectangles of 4 to 59 cells a side on about a seventh of it.
pub fn blocks(side: u32, moves: Moves) -> Result<Grid> {
    let (mut grid, mut rng) = (from_fn(side, Rules::new(moves), |_, _| 1.0)?, Rng::with_seed(14));
    for _ in 0..side * side / 7000 {
        let [columns, rows] = [(); 2].map(|()| {
            let first = rng.u32(..side);
            first..side.min(first + rng.u32(4..60))
        });
        for y in rows {
            columns.clone().try_for_each(|x| grid.set_cost((x, y), WALL))?;
        }
    }
    Ok(grid)
}

/// A maze with corridors one cell wide and one route between any two cells. `side` is odd.
pub fn maze(side: u32, moves: Moves) -> Result<Grid> {
    branching_maze(side, moves, 0.0)
}

/// Such a maze that grows, this share of the time, from a random cell and not from the newest. So
/// 0 gives long winding corridors, and 1 gives short ones with many forks.
pub fn branching_maze(side: u32, moves: Moves, share: f64) -> Result<Grid> {
    let mut rng = Rng::with_seed(3);
    let mut open = vec![false; (side * side) as usize];
    let at = |x: u32, y: u32| (y * side + x) as usize;
    let mut trail = vec![(1_u32, 1_u32)];
    open[at(1, 1)] = true;
    while let Some(last) = trail.len().checked_sub(1) {
        let place = if share > 0.0 && rng.f64() < share { rng.usize(..=last) } else { last };
        let (x, y) = trail[place];
        let near = [(x + 2, y), (x, y + 2), (x.wrapping_sub(2), y), (x, y.wrapping_sub(2))];
        let unseen = near.into_iter().filter(|&(x, y)| x < side && y < side && !open[at(x, y)]);
        if let Some((next_x, next_y)) = rng.choice(unseen.collect::<Vec<_>>()) {
            open[at(next_x, next_y)] = true;
            open[at(x.midpoint(next_x), y.midpoint(next_y))] = true;
            trail.push((next_x, next_y));
        } else {
            trail.swap_remove(place);
        }
    }
    from_fn(side, Rules::new(moves), |x, y| if open[at(x, y)] { 1.0 } else { WALL })
}

/// One corridor, one cell wide, that winds from a corner to the middle.
pub fn spiral(side: u32, moves: Moves) -> Result<Grid> {
    from_fn(side, Rules::new(moves), |x, y| {
        let ring = x.min(y).min(side - 1 - x).min(side - 1 - y);
        // Just below its top left corner, each ring of corridor is cut and each wall is opened.
        let swapped = x == ring && y == ring + 1;
        if (ring % 2 == 1) == swapped { 1.0 } else { WALL }
    })
}

/// A random cell that is no wall.
pub fn random_ground(grid: &Grid, rng: &mut Rng) -> Pos {
    loop {
        let pos = grid.size().pos(rng.u64(..grid.size().cells()) as usize);
        if grid.cost(pos).is_ok_and(f64::is_finite) {
            return pos;
        }
    }
}

/// Adds teleport groups at cost 0, each of `members` random cells of ground.
pub fn add_groups(grid: &mut Grid, groups: usize, members: usize) -> Result<()> {
    let mut rng = Rng::with_seed(4);
    for _ in 0..groups {
        let cells: Vec<Pos> = (0..members).map(|_| random_ground(grid, &mut rng)).collect();
        grid.add_portal(Portal::group(cells))?;
    }
    Ok(())
}

/// Random pairs of cells that one cell reaches, so that no baseline floods the map in vain.
pub fn connected_pairs(grid: &Grid, count: usize) -> Result<Vec<Pair>> {
    let mut rng = Rng::with_seed(5);
    let baseline = baseline::unguided(grid)?;
    let mut reached = Vec::new();
    // The first cell tried may lie in a pocket.
    for _ in 0..3 {
        let costs = baseline.field(&[random_ground(grid, &mut rng)])?.0;
        let cells: Vec<usize> = (0..costs.len()).filter(|&i| costs[i].is_finite()).collect();
        reached = std::cmp::max_by_key(reached, cells, Vec::len);
    }
    let mut pick = || grid.size().pos(reached[rng.u32(..reached.len() as u32) as usize]);
    Ok((0..count).map(|_| (pick(), pick())).collect())
}

/// Pairs of ground cells `steps` apart, starting in the square of this `side` at `corner, corner`.
pub fn near_pairs(grid: &Grid, (corner, side): (u32, u32), steps: u32, count: usize) -> Vec<Pair> {
    let mut rng = Rng::with_seed(6);
    let steps = steps as i32;
    let candidates = std::iter::repeat_with(|| {
        let from = Pos::new(corner + rng.u32(..side), corner + rng.u32(..side), 0);
        let first = rng.i32(-steps..=steps);
        let second = if grid.rules().moves == Moves::Eight { steps } else { steps - first.abs() };
        let second = if rng.bool() { second } else { -second };
        let (dx, dy) = if rng.bool() { (first, second) } else { (second, first) };
        (from, Pos::new(from.x.wrapping_add_signed(dx), from.y.wrapping_add_signed(dy), 0))
    });
    let ground = |pos| grid.cost(pos).is_ok_and(f64::is_finite);
    candidates.filter(|&(from, to)| ground(from) && ground(to)).take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spiral_is_one_corridor_and_the_maze_is_connected() -> Result<()> {
        let spiral = spiral(21, Moves::Four)?;
        let cells = spiral.costs().filter(|cost| cost.is_finite()).count() as f64;
        assert_eq!(spiral.path_cost((0, 0), (10, 10))?, Some(cells - 1.0));
        assert_eq!(maze(21, Moves::Four)?.area_sizes()?, [199]);
        Ok(())
    }
}
