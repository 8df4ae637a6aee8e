//! The real maps, with their queries and known lengths, and what stands in for them where they are
//! not to hand.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use gridhop::{Grid, Moves, Pos, Rules, Size, WALL};
use gridhop_formats::{Expected, Queries};

use crate::Settings;
use crate::maps::{self, Pair};

/// A map and the paths to ask of it.
pub struct Case {
    /// The map's name in the report.
    pub name: String,
    /// The map. It is never asked anything: each turn asks a copy.
    pub grid: Grid,
    /// The queries.
    pub pairs: Vec<Pair>,
    /// Each query's length in the scenario, if there is one.
    pub lengths: Option<Vec<Expected>>,
    /// A cell and its new cost before each query, or nothing.
    pub edits: Vec<(Pos, f64)>,
}

impl Case {
    /// Queries with no known lengths and no edits.
    pub fn new(name: String, grid: Grid, pairs: Vec<Pair>) -> Self {
        Self { name, grid, pairs, lengths: None, edits: Vec::new() }
    }

    /// Fails unless these answers agree with the scenario.
    pub fn check_lengths(&self, costs: &[f64]) -> Result<()> {
        ensure!(costs.len() == self.pairs.len(), "{}: an answer is missing", self.name);
        for (expected, &cost) in self.lengths.iter().flatten().zip(costs) {
            let (name, line, length) = (&self.name, expected.line(), expected.length());
            ensure!(expected.allows(cost), "{name}: line {line} costs {cost}, not {length}");
        }
        Ok(())
    }
}

/// The maps with costs under four-way or eight-way `moves`, each with up to `queries` queries.
pub fn terrain(settings: &Settings, moves: u8, queries: usize) -> Result<Vec<Case>> {
    if !settings.data.exists() {
        let moves = if moves == 4 { Moves::Four } else { Moves::Eight };
        let bricks = |rng: &mut Rng| [1.0, 1.0, 2.0, 2.0, WALL][rng.usize(..5)];
        let mut grids = [
            ("digits", maps::random(512, Rules::new(moves), maps::digit)?),
            ("bricks", maps::random(512, Rules::new(moves), bricks)?),
        ];
        if moves == Moves::Four {
            grids.iter_mut().try_for_each(|(_, grid)| maps::add_groups(grid, 8, 4))?;
        }
        return generated(settings, grids, queries);
    }
    let names = ["icecrown", "bricks", "slopes"].map(|name| format!("{name}-{moves}"));
    cases(settings, "terrain", &names, ["toml", "scen"], queries)
}

/// The eight-way maps of one cost, each with up to `queries` queries.
pub fn moving_ai(settings: &Settings, queries: usize) -> Result<Vec<Case>> {
    if !settings.data.exists() {
        let rocks = |rng: &mut Rng| if rng.u8(..10) == 0 { WALL } else { 1.0 };
        let grids = [
            ("blocks", maps::blocks(1024, Moves::Eight)?),
            ("town", maps::town(512, Moves::Eight)?),
            ("maze", maps::maze(513, Moves::Eight)?),
            ("rocks", maps::random(512, Rules::new(Moves::Eight), rocks)?),
        ];
        return generated(settings, grids, queries);
    }
    let names = ["ost003d", "brc202d", "Aurora", "Berlin_0_1024", "maze512-8-0", "random512-10-0"];
    cases(settings, "movingai", &names.map(String::from), ["map", "map.scen"], queries)
}

fn generated<const N: usize>(
    settings: &Settings,
    grids: [(&str, Grid); N],
    queries: usize,
) -> Result<Vec<Case>> {
    let case = |(name, grid): (&str, Grid)| {
        let pairs = maps::connected_pairs(&grid, settings.query_count(queries))?;
        Ok(Case::new(format!("generated {name}"), grid, pairs))
    };
    grids.into_iter().filter(|(name, _)| settings.wants(name)).map(case).collect()
}

fn cases(
    settings: &Settings,
    folder: &str,
    names: &[String],
    endings: [&str; 2],
    queries: usize,
) -> Result<Vec<Case>> {
    let case = |name: &String| {
        let [map, scenario] =
            endings.map(|end| settings.data.join(format!("{folder}/{name}.{end}")));
        let map = gridhop_formats::load(map).context("--data names the folder of maps")?;
        let all = Queries::load(scenario, &map)?;
        // Scenarios are sorted by length, so an even sample has as many short as long queries.
        let total = all.pairs().len();
        let count = settings.query_count(queries).min(total);
        let sample = (0..count).map(|i| (2 * i + 1) * total / (2 * count));
        let (pairs, lengths) = sample.map(|i| (all.pairs()[i], all.expected()[i])).unzip();
        Ok(Case { lengths: Some(lengths), ..Case::new(name.clone(), map.into_grid(), pairs) })
    };
    names.iter().filter(|name| settings.wants(name)).map(case).collect()
}

/// The grid in any map file.
pub fn load(file: &Path) -> Result<Grid> {
    Ok(gridhop_formats::load(file)?.into_grid())
}

/// Writes cells as a `.npy` array of bytes, for a map file to name as its source.
pub fn write_npy(file: &Path, size: Size, cells: &[u8]) -> Result<()> {
    let shape = (size.floors, size.height, size.width);
    let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape:?}}}");
    let mut file = File::create(file)?;
    file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(file, "{header:117}")?;
    Ok(file.write_all(cells)?)
}
