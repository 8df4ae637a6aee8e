//! The memory of a grid once it has derived all that paths make it derive.

use anyhow::Result;
use gridhop::Searcher;

use super::paths::route_cost;
use crate::data::{self, Case};
use crate::report::{Detail, Row, Target, rounded};
use crate::{Settings, maps};

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let mut cases = data::terrain(settings, 4, 300)?;
    cases.extend(data::terrain(settings, 8, 300)?);
    cases.extend(data::moving_ai(settings, 1000)?);
    for mut case in data::moving_ai(settings, 1000)? {
        maps::add_groups(&mut case.grid, 8, 4)?;
        cases.push(Case::new(case.name + " with teleports", case.grid, case.pairs));
    }
    let mut details = Vec::new();
    for case in cases {
        let mut searcher = Searcher::new();
        let costs = case.pairs.iter().map(|&(a, b)| route_cost(&case.grid, &mut searcher, a, b));
        case.check_lengths(&costs.collect::<Result<Vec<_>>>()?)?;
        let per_cell = |bytes: usize| bytes as f64 / case.grid.size().cells() as f64;
        let note = format!("the searcher's scratch: {}", rounded(per_cell(searcher.memory())));
        details.push(Detail::amount(&case.name, per_cell(case.grid.memory())).with_note(note));
    }
    let row = Row::new("Memory of a grid after many paths", Target::EachAtMost(3.0), details);
    Ok(vec![row.with_unit("bytes a cell")])
}
