//! Paths on real maps, against the `pathfinding` crate's A*.

use anyhow::{Context, Result, ensure};
use gridhop::{Grid, Pos, Searcher};

use crate::data::{self, Case};
use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target};
use crate::{Settings, baseline, maps};

pub(super) fn terrain_four(settings: &Settings) -> Result<Vec<Row>> {
    let details = compare_all(settings, &data::terrain(settings, 4, 300)?)?;
    let work = "Four-way paths over costs, with teleport groups";
    let row = Row::new(work, Target::MeanAtLeast(12.0), details);
    Ok(vec![row.with_headline("Paths: four-way terrain with teleports")])
}

pub(super) fn terrain_eight(settings: &Settings) -> Result<Vec<Row>> {
    let details = compare_all(settings, &data::terrain(settings, 8, 300)?)?;
    let row = Row::new("Eight-way paths over costs", Target::MeanAtLeast(12.0), details);
    Ok(vec![row.with_headline("Paths: eight-way terrain")])
}

pub(super) fn uniform(settings: &Settings) -> Result<Vec<Row>> {
    let details = compare_all(settings, &data::moving_ai(settings, 400)?)?;
    let row = Row::new("Paths on maps of one cost", Target::MeanAtLeast(100.0), details);
    Ok(vec![row.with_headline("Paths: Moving AI maps")])
}

pub(super) fn teleports(settings: &Settings) -> Result<Vec<Row>> {
    let mut cases = data::moving_ai(settings, 200)?;
    for case in &mut cases {
        maps::add_groups(&mut case.grid, 8, 4)?;
        case.lengths = None;
    }
    let work = "Paths on those maps with 8 teleport groups of 4 cells";
    let row = Row::new(work, Target::MeanAtLeast(20.0), compare_all(settings, &cases)?);
    Ok(vec![row.with_headline("Paths: Moving AI maps with teleports")])
}

fn compare_all(settings: &Settings, cases: &[Case]) -> Result<Vec<Detail>> {
    cases.iter().map(|case| compare(settings, case).context(case.name.clone())).collect()
}

/// Races gridhop against the baseline on one map. The times are for one query.
pub(super) fn compare(settings: &Settings, case: &Case) -> Result<Detail> {
    let mut baseline = baseline::of(&case.grid)?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let (our_time, their_time) = settings.duel(
        3,
        &mut || {
            let seconds;
            (ours, seconds) = ask_gridhop(case)?;
            Ok(seconds)
        },
        &mut || {
            let seconds;
            (theirs, seconds) = thread_time(|| {
                let answers = case.pairs.iter().enumerate().map(|(i, &(from, to))| {
                    if let Some(&(pos, cost)) = case.edits.get(i) {
                        baseline.set_cost(pos, cost);
                    }
                    baseline.path(from, to)
                });
                Ok(answers.collect())
            })?;
            for &(pos, _) in &case.edits {
                baseline.set_cost(pos, case.grid.cost(pos)?);
            }
            Ok(seconds)
        },
    )?;
    case.check_lengths(&ours)?;
    if their_time.is_some() {
        check_costs("paths", &ours, &theirs)?;
    }
    let count = case.pairs.len() as f64;
    Ok(Detail::speedup(&case.name, our_time / count, their_time.map(|time| time / count)))
}

/// One turn of gridhop: the costs, and the seconds for all the queries. The grid and the searcher
/// are new, so that whatever they derive or allocate is counted.
pub fn ask_gridhop(case: &Case) -> Result<(Vec<f64>, f64)> {
    let mut grid = case.grid.clone();
    let mut searcher = Searcher::new();
    thread_time(|| {
        let answers = case.pairs.iter().enumerate().map(|(i, &(from, to))| {
            if let Some(&(pos, cost)) = case.edits.get(i) {
                grid.set_cost(pos, cost)?;
            }
            route_cost(&grid, &mut searcher, from, to)
        });
        answers.collect()
    })
}

/// Asks for a whole route and gives its cost; infinity if there is none.
pub fn route_cost(grid: &Grid, searcher: &mut Searcher, from: Pos, to: Pos) -> Result<f64> {
    let outcome = grid.query().threads(1).searcher(searcher).path([from], [to])?;
    let Some(path) = outcome.path() else { return Ok(f64::INFINITY) };
    let ends = (path.cells().first(), path.cells().last());
    ensure!(ends == (Some(&from), Some(&to)), "the route from {from} to {to} has other ends");
    Ok(path.cost())
}
