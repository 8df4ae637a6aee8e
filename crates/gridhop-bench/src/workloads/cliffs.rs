//! Maps and queries that are hard on one engine or another. None may lose to the baseline.

use anyhow::{Context, Result};
use fastrand::Rng;
use gridhop::{Grid, Moves, Portal, Rules, Side, WALL, Wrap};

use super::paths::compare;
use crate::data::Case;
use crate::report::{Row, Target};
use crate::{Settings, maps};

const SIDE: u32 = 384;
const SQUARE: &[Moves] = &[Moves::Four, Moves::Eight];

enum Asked {
    Anywhere,
    FiveSteps,
    /// With a random cell turned into a wall, or a wall into ground, before each query.
    BetweenEdits,
}

type Cliff = (&'static str, &'static [Moves], fn(Moves) -> Result<Grid>, Asked);

const CLIFFS: &[Cliff] = &[
    ("one-cell maze", SQUARE, |moves| maps::maze(SIDE + 1, moves), Asked::Anywhere),
    ("spiral", SQUARE, |moves| maps::spiral(SIDE + 1, moves), Asked::Anywhere),
    (
        "open ground",
        SQUARE,
        |moves| maps::random(SIDE, Rules::new(moves), |_| 1.0),
        Asked::Anywhere,
    ),
    ("pillars", SQUARE, pillars, Asked::Anywhere),
    ("a wall of cost 1e12", SQUARE, dear_wall, Asked::Anywhere),
    ("checkerboard costs", SQUARE, checkerboard, Asked::Anywhere),
    ("costs from 1e-6 to 1e6", SQUARE, wide_costs, Asked::Anywhere),
    ("zero-cost plateaus", SQUARE, plateaus, Asked::Anywhere),
    ("10,000 portals over costs", SQUARE, |moves| with_links(digits(moves)?), Asked::Anywhere),
    ("10,000 portals in a town", SQUARE, |moves| with_links(town(moves)?), Asked::Anywhere),
    ("hexagons with costs", &[Moves::HexOddR], digits, Asked::Anywhere),
    ("hexagons in a town", &[Moves::HexOddR], town, Asked::Anywhere),
    ("wrapping costs", SQUARE, |moves| wrapped(digits(moves)?), Asked::Anywhere),
    ("wrapping town", SQUARE, |moves| wrapped(town(moves)?), Asked::Anywhere),
    ("thin walls", SQUARE, thin_walls, Asked::Anywhere),
    ("5-step queries over costs", SQUARE, digits, Asked::FiveSteps),
    ("5-step queries in a town", SQUARE, town, Asked::FiveSteps),
    ("edits between queries over costs", SQUARE, digits, Asked::BetweenEdits),
    ("edits between queries in a town", SQUARE, town, Asked::BetweenEdits),
];

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let mut details = Vec::new();
    for (name, all_moves, make, asked) in CLIFFS {
        for &moves in *all_moves {
            let name = if moves.is_hex() { (*name).into() } else { format!("{name}, {moves}-way") };
            if settings.wants(&name) {
                let case = case(settings, name, make(moves)?, asked)?;
                details.push(compare(settings, &case).context(case.name)?);
            }
        }
    }
    Ok(vec![Row::new("Paths on awkward maps and queries", Target::EachAtLeast(1.0), details)])
}

fn case(settings: &Settings, name: String, grid: Grid, asked: &Asked) -> Result<Case> {
    let pairs = match asked {
        Asked::FiveSteps => maps::near_pairs(&grid, (0, SIDE), 5, settings.query_count(10_000)),
        _ => maps::connected_pairs(&grid, settings.query_count(50))?,
    };
    let mut edits = Vec::new();
    let mut rng = Rng::with_seed(8);
    while matches!(asked, Asked::BetweenEdits) && edits.len() < pairs.len() {
        let pos = grid.size().pos(rng.u32(..SIDE * SIDE) as usize);
        if pairs.iter().all(|&(from, to)| pos != from && pos != to) {
            edits.push((pos, if grid.cost(pos)? == WALL { 1.0 } else { WALL }));
        }
    }
    Ok(Case { edits, ..Case::new(name, grid, pairs) })
}

fn digits(moves: Moves) -> Result<Grid> {
    maps::random(SIDE, Rules::new(moves), maps::digit)
}

fn town(moves: Moves) -> Result<Grid> {
    maps::town(SIDE, moves)
}

fn pillars(moves: Moves) -> Result<Grid> {
    maps::from_fn(SIDE, Rules::new(moves), |x, y| if x % 2 + y % 2 == 2 { WALL } else { 1.0 })
}

fn dear_wall(moves: Moves) -> Result<Grid> {
    let mut rng = Rng::with_seed(16);
    maps::from_fn(
        SIDE,
        Rules::new(moves),
        |x, _| if x == SIDE / 2 { 1e12 } else { maps::digit(&mut rng) },
    )
}

fn checkerboard(moves: Moves) -> Result<Grid> {
    maps::from_fn(SIDE, Rules::new(moves), |x, y| if (x + y) % 2 == 0 { 1.0 } else { 100.0 })
}

fn wide_costs(moves: Moves) -> Result<Grid> {
    maps::random(SIDE, Rules::new(moves), |rng| 10_f64.powf(12.0 * rng.f64() - 6.0))
}

/// Free squares of 24×24 cells among costs from 1 to 9.
fn plateaus(moves: Moves) -> Result<Grid> {
    let mut rng = Rng::with_seed(9);
    maps::from_fn(SIDE, Rules::new(moves), |x, y| {
        if x % 40 < 24 && y % 40 < 24 { 0.0 } else { maps::digit(&mut rng) }
    })
}

fn with_links(mut grid: Grid) -> Result<Grid> {
    let mut rng = Rng::with_seed(10);
    for _ in 0..10_000 {
        let [a, b] = [(); 2].map(|()| maps::random_ground(&grid, &mut rng));
        grid.add_portal(Portal::two_way(a, b).with_cost(maps::digit(&mut rng)))?;
    }
    Ok(grid)
}

fn wrapped(grid: Grid) -> Result<Grid> {
    let rules = grid.rules().with_wrap(Wrap::Both);
    Ok(grid.with_rules(rules)?)
}

/// Open ground with a thin wall at every fourth cell.
fn thin_walls(moves: Moves) -> Result<Grid> {
    let mut grid = Grid::filled((SIDE, SIDE), 1.0)?.with_rules(Rules::new(moves))?;
    let mut rng = Rng::with_seed(11);
    for _ in 0..SIDE * SIDE / 4 {
        let side = if rng.bool() { Side::East } else { Side::South };
        grid.set_thin_wall((rng.u32(..SIDE - 1), rng.u32(..SIDE - 1)), side, true)?;
    }
    Ok(grid)
}
