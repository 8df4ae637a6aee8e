//! Overrules the plan: each engine, on the work that it is kept for, against the plan without it.

use anyhow::{Result, bail};
use gridhop::{Grid, Moves, Rules, Searcher, WALL, internal};

use crate::Settings;
use crate::maps::{self, Pair};
use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target};

/// A map with its queries.
struct Work {
    about: &'static str,
    grid: Grid,
    pairs: Vec<Pair>,
    /// Only the cost is asked, each time of a grid that has not been asked before.
    is_contest: bool,
}

fn work_for(engine: &str, settings: &Settings) -> Result<Option<Work>> {
    let far = |about, grid: Grid, count, is_contest| {
        let pairs = maps::connected_pairs(&grid, settings.query_count(count))?;
        Ok(Some(Work { about, grid, pairs, is_contest }))
    };
    let near = |about, grid: Grid| {
        let pairs = maps::near_pairs(&grid, (0, 384), 5, settings.query_count(10_000));
        Ok(Some(Work { about, grid, pairs, is_contest: false }))
    };
    let bricks = |side| {
        maps::random(side, Rules::default(), |rng| [1.0, 1.0, 2.0, 2.0, WALL][rng.usize(..5)])
    };
    let rocks = |side| {
        maps::random(side, Rules::default(), |rng| if rng.u8(..4) == 0 { WALL } else { 1.0 })
    };
    let digits = || maps::random(384, Rules::new(Moves::Eight), maps::digit);
    match engine {
        "index" => {
            let mut grid = maps::random(256, Rules::default(), maps::digit)?;
            grid.build_index()?;
            far("long routes over costs", grid, 500, false)
        }
        "search by landmarks" => {
            let mut grid = digits()?;
            grid.set_index_budget(Some(16 << 20));
            grid.build_index()?;
            far("long routes over costs, with 16 MiB for the index", grid, 200, false)
        }
        "one-word wavefront" => far("4×4 cases of Battle City", bricks(4)?, 10_000, true),
        "whole-map wavefront" => {
            let mut grid = rocks(100)?;
            maps::add_groups(&mut grid, 8, 3)?;
            far("100×100 teleport mazes", grid, 2000, true)
        }
        "bit wavefront" => far("300×300 cases of Battle City", bricks(300)?, 500, true),
        "direct walk" => near("5 steps over open ground", Grid::filled((384, 384), 1.0)?),
        "nearby tile search" => {
            let mut grid = digits()?;
            maps::add_groups(&mut grid, 8, 8)?;
            near("5 steps over costs, with teleports", grid)
        }
        "jump point search" => {
            far("long routes among buildings", maps::blocks(1024, Moves::Eight)?, 100, false)
        }
        "breadth-first search" => {
            far("long routes in a maze", maps::maze(1001, Moves::Four)?, 10, false)
        }
        "tile search" => far("long routes over costs", digits()?, 30, false),
        "flood from the goals" => {
            let (mut grid, goal) = (digits()?, (200, 200).into());
            let mut ring = (0..9).filter(|&n| n != 4).map(|n| (199 + n % 3, 199 + n / 3));
            ring.try_for_each(|pos| grid.set_cost(pos, WALL))?;
            Ok(Some(Work {
                about: "a walled-in goal",
                grid,
                pairs: vec![((9, 9).into(), goal)],
                is_contest: false,
            }))
        }
        // The `updates` workload sets this against a fresh field.
        "field repair" => Ok(None),
        _ => bail!("no work is known on which {engine} wins"),
    }
}

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let mut details = Vec::new();
    for engine in internal::engines().filter(|engine| settings.wants(engine)) {
        let Some(work) = work_for(engine, settings)? else { continue };
        let (mut planned, mut overruled) = (Vec::new(), Vec::new());
        let [with, without] = settings.race(
            5,
            [&mut || ask(&work, Searcher::new(), &mut planned), &mut || {
                ask(&work, internal::searcher_without(engine), &mut overruled)
            }],
        )?;
        check_costs(engine, &planned, &overruled)?;
        details.push(Detail::speedup(engine, with, Some(without)).with_note(work.about));
    }
    let row =
        Row::new("Each engine on the work that it is kept for", Target::EachAtLeast(1.5), details);
    Ok(vec![row.with_columns("With it", "Without")])
}

/// Writes the costs, and gives the seconds for each.
fn ask(work: &Work, mut searcher: Searcher, costs: &mut Vec<f64>) -> Result<f64> {
    let mut grid = work.grid.clone();
    let one = |&(from, to): &Pair| {
        if work.is_contest {
            grid = work.grid.clone();
        }
        let query = grid.query().searcher(&mut searcher);
        let cost = if work.is_contest {
            query.path_cost([from], [to])?
        } else {
            query.path([from], [to])?.path().map(gridhop::Path::cost)
        };
        Ok(cost.unwrap_or(WALL))
    };
    let seconds;
    (*costs, seconds) = thread_time(|| work.pairs.iter().map(one).collect())?;
    Ok(seconds / work.pairs.len() as f64)
}
