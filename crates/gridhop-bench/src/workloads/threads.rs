//! Two threads against one, by the clock on the wall.

use anyhow::Result;
use gridhop::Path;

use crate::Settings;
use crate::data::{self, Case};
use crate::race::wall_time;
use crate::report::{Detail, Row, Target};

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let mut details = Vec::new();
    for case in &data::terrain(settings, 8, 300)? {
        let [two, one] = settings.race(9, [&mut || batch(case, 2), &mut || batch(case, 1)])?;
        details.push(Detail::speedup(&case.name, two, Some(one)));
    }
    let row = Row::new("Two threads against one: a batch", Target::MeanAtLeast(1.8), details);
    Ok(vec![row.with_columns("Two threads", "One thread")])
}

fn batch(case: &Case, threads: usize) -> Result<f64> {
    let grid = case.grid.clone();
    let (outcomes, seconds) =
        wall_time(|| Ok(grid.query().threads(threads).batch(&case.pairs)?))?;
    let costs = outcomes.iter().map(|found| found.path().map_or(f64::INFINITY, Path::cost));
    case.check_lengths(&costs.collect::<Vec<_>>())?;
    Ok(seconds)
}
