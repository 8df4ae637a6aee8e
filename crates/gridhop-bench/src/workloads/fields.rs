//! Whole fields against a binary-heap Dijkstra, and updated fields against fresh ones.

use anyhow::Result;
use fastrand::Rng;
use gridhop::{Field, Grid, Moves, Pos, Rules};

use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target};
use crate::{Settings, baseline, maps};

const SIDE: u32 = 1024;

/// A kind of map for fields.
struct Terrain {
    name: &'static str,
    make: fn(u32) -> Result<Grid>,
    /// The new cost of an edited cell.
    edit: fn(&mut Rng) -> f64,
    target: f64,
}

const TERRAINS: [Terrain; 3] = [
    Terrain {
        name: "four-way, costs 1–9",
        make: |side| maps::random(side, Rules::new(Moves::Four), maps::digit),
        edit: maps::digit,
        target: 12.0,
    },
    Terrain {
        name: "eight-way, smooth floats",
        make: |side| maps::smooth(side, Rules::new(Moves::Eight)),
        edit: maps::fraction,
        target: 15.0,
    },
    Terrain {
        name: "eight-way, random floats",
        make: |side| maps::random(side, Rules::new(Moves::Eight), maps::fraction),
        edit: maps::fraction,
        target: 6.0,
    },
];

/// Off the middle, and on no border of a tile.
fn source(grid: &Grid) -> Pos {
    Pos::new(grid.size().width * 2 / 5, grid.size().height * 3 / 7, 0)
}

fn timed_field(grid: &Grid) -> Result<(Field, f64)> {
    thread_time(|| Ok(grid.query().threads(1).field_from([source(grid)])?))
}

pub(super) fn whole(settings: &Settings) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for terrain in TERRAINS.iter().filter(|terrain| settings.wants(terrain.name)) {
        let grid = (terrain.make)(SIDE)?;
        let baseline = baseline::of(&grid)?;
        let expected = baseline.field(&[source(&grid)])?.0;
        let (ours, theirs) = settings.duel(
            9,
            &mut || {
                let (field, seconds) = timed_field(&grid.clone())?;
                check_costs(terrain.name, &field.costs()?, &expected)?;
                Ok(seconds)
            },
            &mut || Ok(baseline.field(&[source(&grid)])?.1),
        )?;
        let row = Row::new(
            format!("A whole {SIDE}×{SIDE} field: {}", terrain.name),
            Target::MeanAtLeast(terrain.target),
            vec![Detail::speedup(terrain.name, ours, theirs)],
        );
        rows.push(row.with_headline(&format!("Fields: {}", terrain.name)));
    }
    Ok(rows)
}

pub(super) fn updates(settings: &Settings) -> Result<Vec<Row>> {
    let mut details = Vec::new();
    let edits = settings.query_count(500);
    for terrain in TERRAINS.iter().filter(|terrain| settings.wants(terrain.name)) {
        let grid = (terrain.make)(SIDE)?;
        let [updated, fresh] = settings.race(
            3,
            [&mut || mean_update(terrain, edits), &mut || Ok(timed_field(&grid.clone())?.1)],
        )?;
        details.push(Detail::speedup(terrain.name, updated, Some(fresh)));
    }
    let work = "Updating such a field after one random cell changes";
    Ok(vec![Row::new(work, Target::MeanAtLeast(100.0), details).with_columns("Update", "Afresh")])
}

/// The mean seconds for an edit and the update after it.
fn mean_update(terrain: &Terrain, edits: usize) -> Result<f64> {
    let mut grid = (terrain.make)(SIDE)?;
    let mut field = timed_field(&grid)?.0;
    let mut rng = Rng::with_seed(7);
    let ((), seconds) = thread_time(|| {
        for _ in 0..edits {
            let pos = maps::random_ground(&grid, &mut rng);
            let mut cost = grid.cost(pos)?;
            while cost == grid.cost(pos)? {
                cost = (terrain.edit)(&mut rng);
            }
            grid.set_cost(pos, cost)?;
            field.update(&grid)?;
        }
        Ok(())
    })?;
    check_costs(terrain.name, &field.costs()?, &baseline::of(&grid)?.field(&[source(&grid)])?.0)?;
    Ok(seconds / edits as f64)
}
