//! Chooses landmarks, each as far as can be from those before it, and grows their fields.
//!
//! All choices are made among a sample of the ground. Cells that all reach each other form a
//! *district*. No route leads from one district to another and back, so one field serves a
//! landmark in each. Small districts get none, as searches there are short anyway.

use std::ops::ControlFlow;

use super::calibration::scramble;
use super::choice::{self, Overrule};
use super::growth::{Growth, exact_scale};
use super::workspace::Workspace;
use crate::engines::index::BuildThreads;
use crate::engines::landmarks::{Landmarks, MOST_LANDMARKS, Quantum};
use crate::engines::tree::{AnyTree, on_tree};
use crate::heading::Direction;
use crate::memory::{try_collect, try_extend};
use crate::number::{Grain, Label};
use crate::progress::{Meter, SLICE, Ticker};
use crate::sort::Sort;
use crate::steps::View;
use crate::{Error, Pos, Result, Source, WALL};

const SAMPLES: u64 = 2048;
const MOST_DISTRICTS: usize = 256;

/// A district gets landmarks unless the largest has over this many times its ground.
const SMALL_DISTRICT: usize = 4;

/// The landmarks that fit in `bytes` together with the field in hand, and some cells of the
/// largest district. Fails with `IndexTooLarge` if not one does.
pub(super) fn build(
    view: &View<'_>,
    ground: u64,
    bytes: u64,
    threads: &mut BuildThreads<'_>,
) -> Result<(Landmarks, Vec<Pos>)> {
    threads.expect(view.size().cells() / 4, 0.02);
    let samples = threads.alone(|ticker| sample_ground(view, ground, ticker))?;
    threads.expect(6 * ground, 0.08);
    let mut fields = Fields { view, threads, bytes, peak: 0, widest: 0 };
    let mut districts = fields.districts(samples, ground)?;
    let (mut table, tiles) = fields.empty_table(&mut districts)?;

    let (each, fixed) = (Landmarks::bytes_for_each(tiles), fields.peak + table.memory() as u64);
    let fitting = (bytes.saturating_sub(fixed) / each).min(MOST_LANDMARKS as u64) as usize;
    let count = fitting.min(districts.first().map_or(0, Vec::len));
    if count == 0 {
        return Err(Error::IndexTooLarge { bytes: fixed + each });
    }
    fields.threads.expect(2 * count as u64 * fields.widest, 0.95);
    let report = &mut |_, _| fields.threads.report();
    let mut ticker = Ticker::new(report);
    table.lay_out(count, |cells| ticker.tick(cells))?;
    for landmark in 0..count {
        let remotest = |district: &Vec<Sample>| {
            district.iter().max_by(|a, b| a.remoteness.total_cmp(&b.remoteness)).map(|it| it.pos)
        };
        let sources = districts.iter().filter_map(remotest).collect();
        if landmark == 0 {
            districts.iter_mut().flatten().for_each(|sample| sample.remoteness = WALL);
        }
        fields.both_ways(sources, &mut districts, |direction, tile, costs| {
            table.store(landmark, direction, tile, costs);
            Ok(())
        })?;
    }
    Ok((table, districts[0].iter().map(|sample| sample.pos).collect()))
}

/// Ground cells at even intervals in the order of the cells, shuffled.
fn sample_ground(view: &View<'_>, ground: u64, ticker: &mut Ticker<'_>) -> Result<Vec<Pos>> {
    let (stride, cells) = (ground.div_ceil(SAMPLES).max(1), view.size().cells());
    let (mut samples, mut passed, mut next) = (Vec::new(), 0, 0);
    for first in (0..cells).step_by(SLICE as usize) {
        for index in first..cells.min(first + SLICE) {
            if view.cost_of_index(index as u32) < WALL {
                if passed == next {
                    samples.push(index);
                    // Without the jitter, all could fall in one column.
                    next = samples.len() as u64 * stride + scramble(index) % stride;
                }
                passed += 1;
            }
        }
        ticker.tick(SLICE as usize / 4)?;
    }
    samples.arrange_by_key(|&index| (scramble(index + 1), index));
    Ok(samples.into_iter().map(|index| view.size().pos(index as usize)).collect())
}

struct Sample {
    pos: Pos,
    /// The cost of the round trip to the nearest landmark.
    remoteness: f64,
}

/// Grows one field at a time, within the budget.
struct Fields<'a, 'w> {
    view: &'a View<'a>,
    threads: &'a mut BuildThreads<'w>,
    bytes: u64,
    /// The most bytes that one field has taken, and the most cells that one has covered.
    peak: u64,
    widest: u64,
}

impl Fields<'_, '_> {
    fn grow(&mut self, sources: &[Source], direction: Direction) -> Result<AnyTree> {
        let (view, mut workspace, mut told) = (self.view, Workspace::default(), 0);
        let plan = choice::for_field(view, false, Overrule::default());
        // A label, and its share of its tile and the queue.
        let cell_bytes = if exact_scale(view, sources, Grain::WHOLE).is_some() { 7 } else { 12 };
        let mut growth = Growth::begin(view, sources, (direction, WALL), plan, &workspace)?;
        loop {
            let mut meter = Meter::default();
            let state = growth.advance(view, sources, &mut workspace.stats, meter.allow(SLICE))?;
            let covered = match &state {
                ControlFlow::Break(tree) => on_tree!(tree, tree => tree.labels.area()),
                ControlFlow::Continue(covered) => *covered,
            };
            let is_real = matches!(state, ControlFlow::Break(AnyTree::Real(_)));
            self.peak = self.peak.max(covered * if is_real { 12 } else { cell_bytes });
            self.widest = self.widest.max(covered);
            if self.peak > self.bytes {
                return Err(Error::IndexTooLarge { bytes: self.peak });
            }
            self.threads.advance(covered.saturating_sub(std::mem::replace(&mut told, covered)))?;
            if let ControlFlow::Break(tree) = state {
                return Ok(tree);
            }
        }
    }

    /// The samples of each district that is worth landmarks, the largest first.
    fn districts(&mut self, mut unplaced: Vec<Pos>, ground: u64) -> Result<Vec<Vec<Sample>>> {
        let (mut districts, mut largest, mut work) = (Vec::new(), 0, 0);
        // Where one-way moves string many districts together, each field covers much of the map.
        while unplaced.len() * SMALL_DISTRICT > largest
            && districts.len() < MOST_DISTRICTS
            && work <= 16 * ground.max(self.widest)
        {
            let (seed, mut district) = ([unplaced[0].into()], std::mem::take(&mut unplaced));
            for direction in Direction::BOTH {
                let tree = self.grow(&seed, direction)?;
                work += on_tree!(&tree, tree => tree.labels.area());
                let is_apart = |pos: &mut Pos| on_tree!(&tree, tree => tree.cost(*pos)) == WALL;
                unplaced.extend(district.extract_if(.., is_apart));
            }
            largest = largest.max(district.len());
            let sample = |pos| Sample { pos, remoteness: WALL };
            districts.push(district.into_iter().map(sample).collect::<Vec<_>>());
        }
        districts.retain(|district| district.len() * SMALL_DISTRICT >= largest);
        let mut found: Vec<_> = districts.into_iter().enumerate().collect();
        found.arrange_by_key(|(turn, district)| (std::cmp::Reverse(district.len()), *turn));
        Ok(found.into_iter().map(|(_, district)| district).collect())
    }

    /// A table for the tiles that the districts reach or are reached from, and their number.
    fn empty_table(&mut self, districts: &mut [Vec<Sample>]) -> Result<(Landmarks, usize)> {
        let (mut tiles, mut spreads, mut farthest) = (Vec::new(), Vec::new(), 0.0_f64);
        let seeds = districts.iter().map(|district| district[0].pos).collect();
        self.both_ways(seeds, districts, |_, tile, costs| {
            let reached = costs.iter().copied().filter(|&cost| cost < WALL);
            let (least, most) = (reached.clone().fold(WALL, f64::min), reached.fold(0.0, f64::max));
            farthest = farthest.max(most);
            try_extend(&mut spreads, (most > least).then_some((most - least) as f32))?;
            try_extend(&mut tiles, [tile])
        })?;
        tiles.arrange();
        tiles.dedup();
        spreads.arrange_by(f32::total_cmp);
        let spread = spreads.get(spreads.len() / 2).map_or(0.0, |&spread| spread.into());
        let scale = self.view.whole_scale(self.view.grain()).filter(|scale| scale.is_exact());
        let quantum = Quantum::suiting(spread, farthest, scale.map(|scale| scale.unit().recip()));
        Ok((Landmarks::on(try_collect(tiles.iter().copied())?, quantum)?, tiles.len()))
    }

    /// Shows `visit` each tile of the fields from and to some cells, one in each district. No sample
    /// is then more remote than its round trip to those.
    fn both_ways(
        &mut self,
        cells: Vec<Pos>,
        districts: &mut [Vec<Sample>],
        mut visit: impl FnMut(Direction, u32, &[f64; 64]) -> Result<()>,
    ) -> Result<()> {
        let mut sources: Vec<_> = cells.into_iter().map(Source::from).collect();
        let sources = Source::sort(self.view.size(), &mut sources)?;
        let mut trips = vec![0.0; districts.iter().map(Vec::len).sum()];
        for direction in Direction::BOTH {
            on_tree!(&self.grow(sources, direction)?, tree => {
                for slot in tree.labels.slots() {
                    if u64::from(slot) % (SLICE / 64) == 0 {
                        self.threads.report()?;
                    }
                    let tile = tree.labels.tile(slot);
                    let costs = std::array::from_fn(|place| tile.at(place).to_cost(tree.scale));
                    visit(direction, tile.id, &costs)?;
                }
                for (trip, sample) in trips.iter_mut().zip(districts.iter().flatten()) {
                    *trip += tree.cost(sample.pos);
                }
            });
        }
        for (trip, sample) in trips.into_iter().zip(districts.iter_mut().flatten()) {
            sample.remoteness = sample.remoteness.min(trip);
        }
        Ok(())
    }
}
