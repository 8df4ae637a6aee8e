//! The rule of `within`: which positions are near enough to a goal.

use super::footprint::Footprint;
use super::nearness::Nearness;
use super::open_ground::Extent;
use super::restrictions::{is_marked, mark};
use super::ripple::Ripple;
use super::view::View;
use crate::memory::try_push;
use crate::number::forgiving;
use crate::progress::{Ticker, Watch};
use crate::sort::Sort;
use crate::sparse::SparseMap;
use crate::tiling::{TILE, places};
use crate::{Pos, Result, Size, Source};

/// The positions in range that have been found.
struct InRange<'a> {
    view: &'a View<'a>,
    starts: &'a [Source],
    radius: f64,
    /// A route cannot come on foot to a position this near without passing another in range.
    deep: f64,
    /// The size of the unit.
    side: u32,
    positions: Vec<Pos>,
    listed: SparseMap<u64>,
}

impl InRange<'_> {
    fn add(&mut self, pos: Pos) -> Result<()> {
        let view = self.view;
        if view.is_ground(pos) && !is_marked(&self.listed, view.map, pos) {
            mark(&mut self.listed, view.map, pos)?;
            try_push(&mut self.positions, pos)?;
        }
        Ok(())
    }

    fn consider(&mut self, pos: Pos, distance: f64) -> Result<()> {
        let can_be_first = || {
            distance > self.deep
                || self.positions.is_empty()
                || self.view.is_pad(pos)
                || Source::cost_at(self.starts, pos).is_some()
        };
        if distance <= self.radius && can_be_first() { self.add(pos) } else { Ok(()) }
    }

    /// Halves a square of whole tiles, until its parts lie outside the range or deep within it. So the
    /// work follows the range's rim.
    fn survey(
        &mut self,
        (nearness, goal): (&Nearness, &Extent),
        (first, side): (Pos, u32),
        ticker: &mut Ticker<'_>,
    ) -> Result<()> {
        let (Size { width, height, .. }, ground) = (self.view.size(), &nearness.ground);
        if first.x >= width || first.y >= height {
            return Ok(());
        }
        let last = Pos {
            x: (width - 1).min(first.x + (side - 1)),
            y: (height - 1).min(first.y + (side - 1)),
            ..first
        };
        let covered = |mut extent: Extent, side: u32| {
            extent.high = extent.high.map(|high| high + f64::from(side - 1));
            nearness.between(&extent, goal)
        };
        let least = covered(ground.tile(first).union(ground.tile(last.tile_origin())), self.side);
        let most = least + (nearness.cell[0] + nearness.cell[1]) * (f64::from(side) + 1.0);
        ticker.tick(4)?;
        if least > self.radius {
            Ok(())
        } else if most <= self.deep && !self.positions.is_empty() {
            self.add_starts_and_pads((first, last), ticker)
        } else if side == TILE {
            ticker.tick(64)?;
            let cells = (first.y..=last.y)
                .flat_map(|y| (first.x..=last.x).map(move |x| Pos { x, y, ..first }));
            cells
                .into_iter()
                .try_for_each(|pos| self.consider(pos, covered(ground.cell(pos), self.side)))
        } else {
            let quarter = |n: u32| Pos {
                x: first.x + n % 2 * (side / 2),
                y: first.y + n / 2 * (side / 2),
                ..first
            };
            (0..4).try_for_each(|n| self.survey((nearness, goal), (quarter(n), side / 2), ticker))
        }
    }

    fn add_starts_and_pads(
        &mut self,
        (first, last): (Pos, Pos),
        ticker: &mut Ticker<'_>,
    ) -> Result<()> {
        let (view, all) = (self.view, self.starts);
        let rows = all.partition_point(|it| it.pos.order() < first.order())
            ..all.partition_point(|it| it.pos.order() <= last.order());
        ticker.tick(rows.len())?;
        for start in all[rows].iter().filter(|it| (first.x..=last.x).contains(&it.pos.x)) {
            self.add(start.pos)?;
        }
        for y in (first.y..=last.y).step_by(TILE as usize).filter(|_| view.pad_count() > 0) {
            for origin in (first.x..=last.x).step_by(TILE as usize).map(|x| Pos { x, y, ..first }) {
                ticker.tick(1)?;
                places(view.pads_in(view.tiling().id(origin)))
                    .try_for_each(|it| self.add(origin.at_place(it)))?;
            }
        }
        Ok(())
    }
}

impl View<'_> {
    /// The ground positions at which a unit of some size covers a cell within a radius of a goal.
    ///
    /// A route from the sorted `starts` ends at the first that it comes to. So those deep inside are
    /// left out, other than starts, pads, and one to show that there are any.
    pub(crate) fn in_range(
        &self,
        (starts, goals): (&[Source], &[Pos]),
        (radius, side): (f64, u32),
        watch: Watch<'_>,
    ) -> Result<Vec<Pos>> {
        let (radius, mut ticker) = (forgiving(radius), Ticker::new(watch));
        let deep =
            radius * (1.0 - 1e-12) - self.measures().map_or(2.0, |measures| measures.longest);
        let (positions, listed) = Default::default();
        let mut found = InRange { view: self, starts, radius, deep, side, positions, listed };
        if let Some(nearness) = Nearness::of(self) {
            let whole = self.size().width.max(self.size().height).max(TILE).next_power_of_two();
            for &goal in goals {
                let floor = (Pos::new(0, 0, goal.floor), whole);
                found.survey((&nearness, &nearness.ground.cell(goal)), floor, &mut ticker)?;
            }
        } else {
            let mut ripple = Ripple::from(self, goals)?;
            while let Some((cell, distance)) = ripple.next_within(self, radius)? {
                ticker.tick(Ripple::WORK as usize)?;
                self.covering(cell, side).try_for_each(|pos| found.consider(pos, distance))?;
            }
        }
        found.positions.arrange_by_key(|pos| pos.order());
        Ok(found.positions)
    }

    /// The positions at which a unit of some size covers a cell.
    fn covering(&self, cell: Pos, size: u32) -> impl Iterator<Item = Pos> {
        Footprint { cells: self.map, kinds: None, unit: None, size }.covering(cell)
    }
}
