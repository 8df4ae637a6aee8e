//! Work that must not grow with the map, and work that may grow only in step with its portals.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use gridhop::{Grid, Moves, Pos, Rules, Searcher, Size};

use super::paths::{ask_gridhop, route_cost};
use crate::data::{self, Case};
use crate::race::{check_costs, thread_time};
use crate::report::{Detail, Row, Target};
use crate::{Settings, baseline, maps};

const SMALL: u32 = 128;
const LARGE: u32 = 4096;
const REACH: u32 = 20;

pub(super) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let work = format!("Short questions on {LARGE}×{LARGE} cells against {SMALL}×{SMALL}");
    let short = Row::new(work, Target::EachAtMost(2.0), short_questions(settings)?);
    let work = "Loading and searching very many portals against a tenth as many";
    let many = Row::new(work, Target::EachAtMost(20.0), many_portals(settings)?);
    Ok(vec![short.with_columns("Large", "Small"), many.with_columns("All", "A tenth")])
}

fn short_questions(settings: &Settings) -> Result<Vec<Detail>> {
    let mut details = Vec::new();
    for (name, small) in [
        ("four-way costs", maps::random(SMALL, Rules::new(Moves::Four), maps::digit)?),
        ("eight-way floats", maps::random(SMALL, Rules::new(Moves::Eight), maps::fraction)?),
        ("four-way town", maps::town(SMALL, Moves::Four)?),
        ("eight-way town", maps::town(SMALL, Moves::Eight)?),
        ("eight-way open ground", maps::random(SMALL, Rules::new(Moves::Eight), |_| 1.0)?),
    ] {
        if !settings.wants(name) {
            continue;
        }
        // The large map repeats the small one, and is asked the same questions in its middle.
        let costs: Vec<f64> = small.costs().collect();
        let large = maps::from_fn(LARGE, small.rules(), |x, y| {
            costs[(y % SMALL * SMALL + x % SMALL) as usize]
        })?;
        let [large, small] = [(large, LARGE / 2), (small, 0)].map(|(grid, corner)| {
            let pairs =
                maps::near_pairs(&grid, (corner + 44, 40), REACH, settings.query_count(1000));
            Case::new(name.into(), grid, pairs)
        });
        let baseline = baseline::of(&small.grid)?;
        let paths: Vec<f64> = small.pairs.iter().map(|&(a, b)| baseline.path(a, b)).collect();
        let mut ranges = Vec::new();
        for &(source, _) in small.pairs.iter().take(20) {
            let field = baseline.field(&[source])?.0;
            ranges.push(field.into_iter().filter(|&cost| cost <= f64::from(REACH)).sum());
        }

        let mut compare = |what: &str, turn: &dyn Fn(&Case) -> Result<f64>| -> Result<()> {
            let times = settings.race(9, [&mut || turn(&large), &mut || turn(&small)])?;
            let [large, small] = times.map(|seconds| seconds / paths.len() as f64);
            details.push(Detail::growth(&format!("{name}: {what}"), large, small));
            Ok(())
        };
        compare("a 20-step path", &|case| {
            let (costs, seconds) = ask_gridhop(case)?;
            check_costs(name, &costs, &paths)?;
            Ok(seconds)
        })?;
        compare("a field bounded at 20", &|case| {
            let (sums, seconds) = bounded_fields(case)?;
            check_costs(name, &sums[..ranges.len()], &ranges)?;
            Ok(seconds)
        })?;
    }
    Ok(details)
}

/// The sum of the costs that a bounded field reaches from each start, and the seconds for all.
fn bounded_fields(case: &Case) -> Result<(Vec<f64>, f64)> {
    let grid = case.grid.clone();
    let mut searcher = Searcher::new();
    thread_time(|| {
        let sums = case.pairs.iter().map(|&(source, _)| {
            let query = grid.query().threads(1).searcher(&mut searcher).max_cost(f64::from(REACH));
            Ok(query.field_from([source])?.reached().map(|(_, cost)| cost).sum())
        });
        sums.collect()
    })
}

const PORTAL_MAP: Size = Size { width: 1200, height: 1200, floors: 1 };

/// The part of a map file that holds this many cells of a group, or this many links.
type WritePortals = fn(usize) -> Result<String>;

fn many_portals(settings: &Settings) -> Result<Vec<Detail>> {
    let folder = tempfile::tempdir()?;
    let mut details = Vec::new();
    let kinds: [(_, _, WritePortals); 2] =
        [("a group of a million cells", 1_000_000, group), ("100,000 links", 100_000, links)];
    for (name, count, portals) in kinds.into_iter().filter(|kind| settings.wants(kind.0)) {
        let cells = vec![1; PORTAL_MAP.cells() as usize];
        data::write_npy(&folder.path().join("ground.npy"), PORTAL_MAP, &cells)?;
        let [all, tenth] = ["all.toml", "tenth.toml"].map(|file| folder.path().join(file));
        for (file, count) in [(&all, count), (&tenth, count / 10)] {
            fs::write(file, format!("version = 1\nsource = \"ground.npy\"\n{}", portals(count)?))?;
        }
        let [all, tenth] =
            settings.race(3, [&mut || load_and_search(&all), &mut || load_and_search(&tenth)])?;
        details.push(Detail::growth(name, all, tenth));
    }
    Ok(details)
}

fn shuffled_cells() -> Vec<Pos> {
    let mut cells: Vec<Pos> = (0..PORTAL_MAP.cells() as usize).map(|i| PORTAL_MAP.pos(i)).collect();
    Rng::with_seed(13).shuffle(&mut cells);
    cells
}

fn group(members: usize) -> Result<String> {
    let mut text = String::from("[[groups]]\ncost = 2\ncells = [\n");
    for pos in &shuffled_cells()[..members] {
        writeln!(text, "[{pos}],")?;
    }
    Ok(text + "]\n")
}

fn links(count: usize) -> Result<String> {
    let mut text = String::new();
    for ends in shuffled_cells().chunks(2).take(count) {
        writeln!(text, "[[links]]\nfrom = [{}]\nto = [{}]\ncost = 2", ends[0], ends[1])?;
    }
    Ok(text)
}

fn load_and_search(file: &Path) -> Result<f64> {
    let (from, to) = (Pos::new(0, 0, 0), Pos::new(PORTAL_MAP.width - 1, PORTAL_MAP.height - 1, 0));
    let ((grid, cost), seconds) = thread_time(|| {
        let grid: Grid = data::load(file)?;
        let cost = route_cost(&grid, &mut Searcher::new(), from, to)?;
        Ok((grid, cost))
    })?;
    check_costs("portals", &[cost], &[baseline::unguided(&grid)?.path(from, to)])?;
    Ok(seconds)
}
