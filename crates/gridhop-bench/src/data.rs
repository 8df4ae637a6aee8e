//! The real maps, with their queries and known lengths.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridhop::{Grid, Pos, Size};
use gridhop_formats::{Expected, Queries};

use crate::Settings;
use crate::maps::Pair;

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
    let names = ["icecrown", "bricks", "slopes"].map(|name| format!("{name}-{moves}"));
    cases(settings, "terrain", &names, ["toml", "scen"], queries)
}

/// The six uniform eight-way maps, each with up to `queries` queries.
pub fn moving_ai(settings: &Settings, queries: usize) -> Result<Vec<Case>> {
    let names = ["ost003d", "brc202d", "Aurora", "Berlin_0_1024", "maze512-8-0", "random512-10-0"];
    cases(settings, "movingai", &names.map(String::from), ["map", "map.scen"], queries)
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
