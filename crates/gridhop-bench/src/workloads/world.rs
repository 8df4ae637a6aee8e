//! A generated world the size of a large online game's, loaded from files and searched.

use std::fmt::Write as _;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use gridhop::{Pos, Searcher, Size};

use super::paths::route_cost;
use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target, duration};
use crate::{Settings, baseline, data};

const WIDTH: u32 = 3264;
const HEIGHT: u32 = 11392;
const THIN_WALLS: usize = 100_000;
const LINKS: usize = 6500;
const NAME: &str = "3264×11392×4";

/// A rectangle of land in the void.
struct Land {
    corner: Pos,
    width: u32,
    height: u32,
}

impl Land {
    /// A cell on a street. Streets are never built on, so these cells are ground.
    fn street_cell(&self, rng: &mut Rng) -> Pos {
        let (x, y) = (rng.u32(..self.width - 1), rng.u32(..self.height / 8) * 8);
        Pos::new(self.corner.x + x, self.corner.y + y, self.corner.floor)
    }
}

/// A mainland, and 880 dungeons and upper floors: 8 million walkable cells in all.
fn lands(rng: &mut Rng) -> Vec<Land> {
    let mut plots: Vec<Pos> = (0..4)
        .flat_map(|floor| (0..25 * 89).map(move |i| Pos::new(i % 25 * 128, i / 25 * 128, floor)))
        .filter(|plot| plot.floor > 0 || plot.y >= 2304)
        .collect();
    rng.shuffle(&mut plots);
    let mainland = Land { corner: Pos::new(200, 200, 0), width: 2800, height: 2000 };
    let small = plots[..880].iter().map(|&corner| Land { corner, width: 72, height: 72 });
    std::iter::once(mainland).chain(small).collect()
}

/// Writes the world as an array and a map file, and gives the map file.
fn write(folder: &Path, lands: &[Land], rng: &mut Rng) -> Result<PathBuf> {
    let size = Size::from((WIDTH, HEIGHT, 4));
    let mut cells = vec![0_u8; size.cells() as usize];
    for Land { corner, width, height } in lands {
        for (x, y) in (0..height / 8).flat_map(|y| (0..width / 8).map(move |x| (x * 8, y * 8))) {
            let building = rng.u32(..8);
            for (dx, dy) in (0..64).map(|i| (i % 8, i / 8)) {
                let built = (1..=building).contains(&dx) && (1..=building.min(5)).contains(&dy);
                let pos = Pos::new(corner.x + x + dx, corner.y + y + dy, corner.floor);
                cells[size.index(pos)?] = u8::from(!built);
            }
        }
    }
    data::write_npy(&folder.join("world.npy"), size, &cells)?;

    let mut text = String::from(
        "version = 1\nsource = \"world.npy\"\nmoves = \"8\"\ndiagonal = 1\n[cells]\n\"0\" = \"wall\"\n",
    );
    let somewhere = |rng: &mut Rng| {
        let land = if rng.bool() { 0 } else { rng.u32(..lands.len() as u32) as usize };
        lands[land].street_cell(rng)
    };
    for _ in 0..THIN_WALLS {
        let (at, side) = (somewhere(rng), if rng.bool() { "east" } else { "south" });
        writeln!(text, "[[closed]]\nat = [{at}]\nside = \"{side}\"\ntwo_way = true")?;
    }
    for i in 0..LINKS {
        let (from, to) = (lands[i % lands.len()].street_cell(rng), somewhere(rng));
        let cost = rng.u8(1..=20);
        writeln!(text, "[[links]]\nfrom = [{from}]\nto = [{to}]\ncost = {cost}\ntwo_way = true")?;
    }
    let file = folder.join("world.toml");
    fs::write(&file, text)?;
    Ok(file)
}

/// The most memory that the process has held since this was last called, in MiB.
pub(super) fn take_peak_memory() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status").context("this workload needs Linux")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak of memory")?;
    Ok(peak.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    if !settings.wants(NAME) {
        return Ok(Vec::new());
    }
    let mut rng = Rng::with_seed(12);
    let lands = lands(&mut rng);
    let folder = tempfile::tempdir()?;
    let file = write(folder.path(), &lands, &mut rng)?;
    // Few starts, so that a few fields of the baseline check every path.
    let starts = [&lands[0], &lands[1]].map(|land| land.street_cell(&mut rng));
    let goals: Vec<Pos> = (0..settings.query_count(50))
        .map(|i| lands[if i % 2 == 0 { 0 } else { i % lands.len() }].street_cell(&mut rng))
        .collect();

    take_peak_memory()?;
    let (grid, loading) = thread_time(|| data::load(&file))?;
    let (costs, searching) = thread_time(|| {
        let mut searcher = Searcher::new();
        let pairs = starts.iter().flat_map(|&from| goals.iter().map(move |&to| (from, to)));
        pairs
            .map(|(from, to)| route_cost(&grid, &mut searcher, from, to))
            .collect::<Result<Vec<_>>>()
    })?;
    let peak = take_peak_memory()?;

    let baseline = baseline::unguided(&grid)?;
    let mut expected = Vec::new();
    for start in starts {
        let field = baseline.field(&[start])?.0;
        for &goal in &goals {
            expected.push(field[grid.size().index(goal)?]);
        }
    }
    check_costs(NAME, &costs, &expected)?;
    let note = format!(
        "{:.1} million walkable cells; loads in {}; {} a path",
        grid.costs().filter(|cost| cost.is_finite()).count() as f64 / 1e6,
        duration(loading),
        duration(searching / costs.len() as f64),
    );
    let work = "Peak memory to load and search a world with 100,000 thin walls and 6,500 links";
    let details = vec![Detail::amount(NAME, peak).with_note(note)];
    Ok(vec![Row::new(work, Target::EachAtMost(1024.0), details).with_unit("MiB")])
}
