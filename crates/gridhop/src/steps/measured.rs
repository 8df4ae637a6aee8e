//! The rules of lengths, slopes and knight's steps, for one cell at a time.
//!
//! ```text
//!   a 1 ·      A knight's step passes through two cells, by three of their sides,
//!   · 2 b      and pays for the mean of all four.
//! ```

use super::by_cell::Stride;
use super::view::View;
use crate::heading::{Direction, Heading, Headings};
use crate::map::barriers::TRAPPED;
use crate::map::measures::{Measures, Relief};
use crate::slim::IS_SLIM;
use crate::{Moves, Path, Pos, Slope, WALL, Wrap};

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn measures(&self) -> Option<&'a Measures> {
        self.map.measures()
    }

    #[inline(always)]
    pub(crate) fn has_knights(&self) -> bool {
        !IS_SLIM && self.map.rules.moves == Moves::Sixteen
    }

    /// Whether a knight's step may lead where steps to the sides do not.
    pub(crate) fn knights_open_ways(&self) -> bool {
        self.has_knights() && (!self.map.barriers.is_empty() || self.map.relief().is_some())
    }

    /// Whether some step may be too steep. It takes a quick pass over the heights.
    pub(crate) fn may_be_too_steep(&self) -> bool {
        let Some((measures, Relief { rule, heights })) = self.measures().zip(self.map.relief())
        else {
            return false;
        };
        if matches!(rule, Slope::Table(_)) || self.wrap() != Wrap::None {
            return true;
        }
        let (width, shortest) =
            (self.size().width as usize, measures.shortest.into_iter().fold(WALL, f64::min));
        // A knight's step rises by as much as two others, and no rule but a table bars a slope of 8.
        let is_steep = |(a, b): (&f64, &f64)| (a - b).abs() > 4.0 * shortest;
        let any_steep = |these: &[f64], those: &[f64]| {
            these.iter().zip(those).fold(false, |any, it| any | is_steep(it))
        };
        let mut above = &heights[..width];
        heights.chunks(width).any(|row| {
            let above = std::mem::replace(&mut above, row);
            any_steep(row, &row[1..])
                || any_steep(row, above)
                || any_steep(row, &above[1..])
                || any_steep(&row[1..], above)
        })
    }

    /// That of a step from row `y`.
    #[inline]
    pub(super) fn length(&self, y: u32, heading: Heading) -> f64 {
        match self.measures() {
            Some(measures) => measures.length(y, heading),
            None if heading.is_side() => 1.0,
            None => self.diagonal(),
        }
    }

    /// No step costs less.
    pub(crate) fn cheapest_step(&self) -> f64 {
        let shortest =
            |it: &Measures| it.shortest.into_iter().fold(WALL, f64::min) * it.least_factor;
        self.costs().least * self.measures().map_or(1.0, shortest)
    }

    /// No step or jump costs more, however long or steep.
    pub(crate) fn dearest_measured_move(&self) -> f64 {
        let steepest = if self.map.relief().is_some() { crate::MAX_COST } else { 1.0 };
        self.dearest_move() * self.measures().map_or(1.0, |it| (it.longest * steepest).max(1.0))
    }

    pub(crate) fn length_of(&self, path: &Path) -> f64 {
        let mut jumps = path.jumps.iter().peekable();
        let steps = path.cells.windows(2).zip(1..);
        let steps = steps.filter(|&(_, index)| jumps.next_if(|it| it.index() == index).is_none());
        let length = |pair: &[Pos]| {
            let ways = self.headings_between(pair[0], pair[1]);
            ways.map(|way| self.length(pair[0].y, way)).reduce(f64::min).unwrap_or(0.0)
        };
        steps.fold(0.0, |sum, (pair, _)| sum + length(pair))
    }

    /// Adds the knight's steps to the exits to a cell's neighbours, and takes away what is too steep.
    #[inline(never)]
    pub(super) fn measured_exits(
        &self,
        pos: Pos,
        near: Headings,
        direction: Direction,
    ) -> Headings {
        let mut exits = near;
        if self.has_knights() {
            for heading in Heading::KNIGHTS {
                exits |= heading.bit() * u16::from(self.has_knights_step(pos, heading, direction));
            }
        }
        if self.map.relief().is_some() {
            for heading in Heading::in_set(exits) {
                exits ^= heading.bit() * u16::from(self.is_too_steep(pos, heading, direction));
            }
        }
        exits
    }

    /// The one step of [`steps`](Self::steps) that has this heading.
    #[inline(never)]
    pub(super) fn measured_step(
        &self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
    ) -> Option<Stride> {
        let exists = if heading.is_knights() {
            self.has_knights() && self.has_knights_step(pos, heading, direction)
        } else {
            self.level_exits(pos, direction) & heading.bit() != 0
        };
        exists.then(|| self.take_exit(pos, heading, direction)).filter(|step| step.cost < WALL)
    }

    /// What a step costs that would cost `paid` if it were level, of length 1 and no knight's.
    #[inline(never)]
    pub(super) fn measured_cost(
        &self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
        paid: f64,
    ) -> f64 {
        let mean_of_four = |walk: [Pos; 4]| {
            let [near, one, two, far] = walk.map(|pos| self.map.cells.get(pos));
            ((near + far) + (one + two)) * 0.25
        };
        let walk = heading.is_knights().then(|| self.knights_walk(pos, heading)).flatten();
        let level = walk.map_or(paid, mean_of_four) * self.length(pos.y, heading);
        let Some(relief) = self.map.relief() else { return level };
        let factor = relief.rule.factor(self.slope(relief, pos, heading, direction));
        if factor < WALL { level * factor } else { WALL }
    }

    #[inline]
    pub(super) fn is_too_steep(&self, pos: Pos, heading: Heading, direction: Direction) -> bool {
        self.map.relief().is_some_and(|it| it.rule.bars(self.slope(it, pos, heading, direction)))
    }

    /// That of a step between two ground cells, as the walker takes it.
    #[inline(always)]
    fn slope(&self, relief: &Relief, pos: Pos, heading: Heading, direction: Direction) -> f64 {
        let ends = [pos, self.neighbour(pos, heading).unwrap_or(pos)];
        let [near, far] = ends.map(|pos| relief.heights[self.size().index_of(pos)]);
        let rise = if direction == Direction::Forward { far - near } else { near - far };
        rise / self.length(pos.y, heading)
    }

    #[inline(always)]
    fn knights_walk(&self, pos: Pos, heading: Heading) -> Option<[Pos; 4]> {
        let [long, short] = heading.legs();
        let one = self.neighbour(pos, long)?;
        let two = self.neighbour(one, short)?;
        Some([pos, one, two, self.neighbour(two, long)?])
    }

    #[inline]
    pub(super) fn has_knights_step(
        &self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
    ) -> bool {
        let Some(walk @ [near, one, two, far]) = self.knights_walk(pos, heading) else {
            return false;
        };
        let is_barred = || {
            let (left, [long, short]) = match direction {
                Direction::Forward => ([near, one, two], heading.legs()),
                Direction::Backward => ([far, two, one], heading.opposite().legs()),
            };
            let bars = [long.flag() | TRAPPED, short.flag(), long.flag()];
            left.into_iter()
                .zip(bars)
                .any(|(pos, bars)| self.map.barriers.flags(self.tiling(), pos) & bars != 0)
        };
        walk[1..].iter().all(|&pos| self.is_ground(pos))
            && (self.map.barriers.is_empty() || !is_barred())
    }
}
