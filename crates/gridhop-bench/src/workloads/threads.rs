//! Two threads against one, by the clock on the wall.

use anyhow::Result;
use gridhop::{Grid, Path};

use super::fields::{TERRAINS, source};
use crate::race::{check_costs, wall_time};
use crate::report::{Detail, Row, Target};
use crate::{Settings, baseline, data};

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let mut batches = Vec::new();
    for case in data::terrain(settings, 8, 300)? {
        batches.push(compare(settings, 9, &case.name, &case.grid, |grid, threads| {
            let (outcomes, seconds) =
                wall_time(|| Ok(grid.query().threads(threads).batch(&case.pairs)?))?;
            let costs = outcomes.iter().map(|found| found.path().map_or(f64::INFINITY, Path::cost));
            case.check_lengths(&costs.collect::<Vec<_>>())?;
            Ok(seconds)
        })?);
    }
    let mut fields = Vec::new();
    for terrain in TERRAINS[..2].iter().filter(|terrain| settings.wants(terrain.name)) {
        let grid = (terrain.make)(4096)?;
        let expected = baseline::of(&grid)?.field(&[source(&grid)])?.0;
        fields.push(compare(settings, 5, terrain.name, &grid, |grid, threads| {
            let (field, seconds) = wall_time(|| {
                let field = grid.query().threads(threads).field_from([source(grid)])?;
                field.next((0, 0))?;
                Ok(field)
            })?;
            check_costs(terrain.name, &field.costs()?, &expected)?;
            Ok(seconds)
        })?);
    }
    let row = |work: &str, target, details| {
        Row::new(format!("Two threads against one: {work}"), Target::MeanAtLeast(target), details)
            .with_columns("Two threads", "One thread")
    };
    Ok(vec![row("a batch", 1.8, batches), row("one 4096×4096 field with its routes", 1.4, fields)])
}

fn compare(
    settings: &Settings,
    turns: u32,
    name: &str,
    grid: &Grid,
    turn: impl Fn(&Grid, usize) -> Result<f64>,
) -> Result<Detail> {
    let [two, one] =
        settings.race(turns, [&mut || turn(&grid.clone(), 2), &mut || turn(&grid.clone(), 1)])?;
    Ok(Detail::speedup(name, two, Some(one)))
}
