//! The world of a large online game, loaded from files and searched, with and without an index.
//!
//! It is the collision map and transports from <https://github.com/Skretzo/shortest-path>
//! (BSD-2-Clause). It lies beside the folder of maps, and nothing stands in for it.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gridhop::{Grid, Searcher};
use gridhop_formats::{Map, Queries};

use super::Skipped;
use super::paths::route_cost;
use crate::Settings;
use crate::maps::Pair;
use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target, duration};

const NAME: &str = "3264×11392×4";
const BUDGET_MIB: usize = 512;

/// The most memory that the process has held since this was last called, in MiB.
pub(super) fn take_peak_memory() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status").context("this workload needs Linux")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak of memory")?;
    Ok(peak.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}

/// Writes `world.toml` and its array to a folder, and gives the text of the queries.
fn unpack(shared: &Path, folder: &Path) -> Result<String> {
    let (queries, tool) =
        (shared.join("trials/world/queries.csv"), shared.join("tools/make-world"));
    if let Some(missing) = [&queries, &tool].into_iter().find(|file| !file.exists()) {
        let lack = format!(
            "its data is not part of the repository, and there is no {}",
            missing.display()
        );
        return Err(Skipped(lack).into());
    }
    // `scripts/test` leaves a Python with NumPy there.
    let python = Some(".venv/bin/python").filter(|python| Path::new(python).exists());
    let status = Command::new(python.unwrap_or("python3")).arg(&tool).arg(folder).status();
    let lack = format!("{} needs Python with NumPy to unpack its data", tool.display());
    ensure!(status.is_ok_and(|it| it.success()), Skipped(lack));
    fs::read_to_string(&queries).with_context(|| queries.display().to_string())
}

pub(super) fn load(settings: &Settings) -> Result<Grid> {
    let folder = tempfile::tempdir()?;
    unpack(&settings.data.join(".."), folder.path())?;
    Ok(gridhop_formats::load(folder.path().join("world.toml"))?.into_grid())
}

/// An even sample of the queries, and the cost in the last column of each.
fn queries(settings: &Settings, text: &str, map: &Map) -> Result<(Vec<Pair>, Vec<f64>)> {
    let all = Queries::read(text.as_bytes(), map)?;
    let stride = (all.pairs().len() / settings.query_count(all.pairs().len())).max(1);
    let cost = |line: &str| line.rsplit(',').next().unwrap_or(line).parse();
    let costs = text.lines().skip(1).step_by(stride).map(cost).collect::<Result<_, _>>()?;
    Ok((all.pairs().iter().copied().step_by(stride).collect(), costs))
}

/// The seconds for a route.
fn ask(grid: &Grid, (pairs, known): &(Vec<Pair>, Vec<f64>)) -> Result<f64> {
    let mut searcher = Searcher::new();
    let one = |&(from, to): &Pair| route_cost(grid, &mut searcher, from, to);
    let (costs, seconds) = thread_time(|| pairs.iter().map(one).collect::<Result<Vec<_>>>())?;
    check_costs(NAME, &costs, known)?;
    Ok(seconds / pairs.len() as f64)
}

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    if !settings.wants(NAME) {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir()?;
    let text = unpack(&settings.data.join(".."), folder.path())?;

    take_peak_memory()?;
    let (mut map, loading) =
        thread_time(|| Ok(gridhop_formats::load(folder.path().join("world.toml"))?))?;
    let (queries, mut plain) = (queries(settings, &text, &map)?, map.grid().clone());
    ask(&plain, &queries)?;
    let peak = Detail::amount(NAME, take_peak_memory()?)
        .with_note(format!("loads in {}", duration(loading)));

    let (held, grid) = (take_peak_memory()?, map.grid_mut());
    grid.set_index_budget(Some(BUDGET_MIB << 20));
    let building =
        thread_time(|| Ok(grid.build_index_with(1, |_, _| ControlFlow::Continue(()))?))?.1;
    let added = Detail::amount(NAME, take_peak_memory()? - held).with_note(grid.index_summary());
    let [indexed, searched] =
        settings.race(3, [&mut || ask(grid, &queries), &mut || ask(&plain, &queries)])?;

    let file = folder.path().join("world.index");
    map.save_index(&file, None, |_, _| ControlFlow::Continue(()))?;
    drop(map);
    let opening = thread_time(|| Ok(plain.read_index(File::open(&file)?)?))?.1;
    ask(&plain, &queries)?;

    let memory = |work, most, detail| {
        Row::new(work, Target::EachAtMost(most), vec![detail]).with_unit("MiB")
    };
    let ratio = |work, least, ours, theirs| {
        Row::new(work, Target::EachAtLeast(least), vec![Detail::speedup(NAME, ours, Some(theirs))])
    };
    Ok(vec![
        memory("Peak memory to load and search a game's world", 1024.0, peak),
        memory("What building its index adds to that", BUDGET_MIB as f64, added),
        ratio("The world's routes with that index", 2.5, indexed, searched)
            .with_columns("Index", "Search"),
        ratio("Opening the saved index", 10.0, opening, building)
            .with_columns("Opening", "Building"),
    ])
}
