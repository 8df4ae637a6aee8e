//! Finds the jump points in one quadrant of a cell.
//!
//! Between any two cells some cheapest route takes each diagonal step as early as it can. Such a
//! route turns only where it has just passed a wall, or at a pad. So it is enough to walk the
//! diagonal, and from each of its cells to look along the row and the column for such places.

use super::planes::{Block, Planes, SPAN, after_walls, mirror, sight};
use crate::grid::tiling::places;
use crate::grid::view::Heading;
use crate::{Pos, Result};

/// A cell reached by some diagonal steps and then some straight ones.
#[derive(Debug, Clone, Copy)]
pub(super) struct Leg {
    pub(super) end: Pos,
    pub(super) diagonals: u32,
    pub(super) straights: u32,
}

/// Takes what a fan finds.
pub(super) trait Finds {
    fn goal(&mut self, leg: Leg);
    /// A jump point, with the quadrants in which a route may go on from there.
    fn jump_point(&mut self, leg: Leg, quadrants: u8) -> Result<()>;
    /// About how many cells were looked at.
    fn passed(&mut self, cells: u32);
}

/// The quadrants are numbered clockwise from the north-east, so that quadrant `q` lies between the
/// ways `q` and `q + 1`. A set of them is a mask.
pub(super) const ALL_QUADRANTS: u8 = 15;

/// A cell, with its place in its block.
#[derive(Clone, Copy)]
pub(super) struct Apex<'a> {
    pos: Pos,
    id: usize,
    block: &'a Block,
    column: u32,
    row: u32,
}

impl<'a> Apex<'a> {
    #[inline(always)]
    pub(super) fn at(planes: &Planes<'a>, pos: Pos) -> Result<Self> {
        let id = planes.layout.id(pos);
        Ok(Self {
            pos,
            id,
            block: planes.block(id)?,
            column: pos.x % SPAN + 1,
            row: pos.y % SPAN + 1,
        })
    }

    #[inline(always)]
    pub(super) fn is_pad(&self) -> bool {
        self.block.pads()[1][self.row as usize % 64] >> self.column & 1 != 0
    }
}

/// The rows or the columns that a fan looks along.
#[derive(Clone, Copy)]
struct Lines {
    way: usize,
    /// The apex's line, and its bit there.
    line: u32,
    bit: u32,
    /// What a diagonal step adds to the line.
    drift: i32,
    /// The lines that have a jump point in this block, and those that lead into the next.
    stopping: u64,
    passing: u64,
}

impl Lines {
    #[inline(always)]
    fn after(&self, steps: u32) -> usize {
        self.line.wrapping_add_signed(self.drift * steps as i32) as usize % 64
    }

    /// Looks along the line that is this many diagonal steps on.
    #[inline(always)]
    fn look<const PADS: bool>(&mut self, block: &Block, steps: u32) {
        let (words, line) = (&block.walls[self.way % 4], self.after(steps));
        let mut stops = after_walls(words[(line + 63) % 64]) | after_walls(words[(line + 1) % 64]);
        if PADS {
            stops |= block.pads()[self.way % 4][line];
        }
        let (stops, walls) = sight(words[line], stops, !1 << (self.bit + steps));
        self.stopping |= u64::from(stops != 0) << line;
        self.passing |= u64::from(stops | walls == 0) << line;
    }
}

pub(super) struct Fan<'a, 'b> {
    pub(super) planes: &'b Planes<'a>,
    pub(super) apex: Apex<'a>,
    pub(super) goal: Pos,
    /// Nothing further than this many cells from the apex need be found.
    pub(super) reach: u32,
}

impl Fan<'_, '_> {
    pub(super) fn goal_quadrant(&self) -> usize {
        let (west, south) = (self.goal.x < self.apex.pos.x, self.goal.y > self.apex.pos.y);
        2 * usize::from(west) + usize::from(west != south)
    }

    /// Reports the goal and the jump points in a quadrant. Says whether the reach cut it short.
    #[inline(always)]
    pub(super) fn sweep<const PADS: bool>(
        &self,
        quadrant: usize,
        finds: &mut impl Finds,
    ) -> Result<bool> {
        let Apex { block, column, row, pos, .. } = self.apex;
        let (dx, dy) = Heading::ALL[4 + quadrant % 4].offset();
        let lines = |way, line, place: u32, drift| Lines {
            way,
            line,
            bit: place ^ mirror(way),
            drift,
            stopping: 0,
            passing: 0,
        };
        let mut rows = lines((2 - dx) as usize, row, column, dy);
        let mut columns = lines((1 + dy) as usize, column, row, dx);
        let along = |steps: u32| Pos {
            x: pos.x.wrapping_add_signed(dx * steps as i32),
            y: pos.y.wrapping_add_signed(dy * steps as i32),
            ..pos
        };

        // The diagonal is handed back to the queue at the rim, where its cost may have it dropped.
        let most = (63 - rows.bit.max(columns.bit)).min(self.reach);
        let (walls, pads) = (&block.walls[rows.way % 4], &block.pads()[rows.way % 4]);
        let mut steps = 0;
        let goes_on = loop {
            rows.look::<PADS>(block, steps);
            columns.look::<PADS>(block, steps);
            let (here, next) = (rows.after(steps), rows.after(steps + 1));
            if (walls[here] | walls[next]) >> (rows.bit + steps) & 3 != 0 {
                break false;
            }
            if steps + 1 == most || PADS && pads[next] >> (rows.bit + steps) & 2 != 0 {
                break true;
            }
            steps += 1;
        };

        finds.passed(2 * steps + 2);

        let mut cut_short = false;
        let across = (i64::from(self.goal.x) - i64::from(pos.x)) * i64::from(dx);
        let down = (i64::from(self.goal.y) - i64::from(pos.y)) * i64::from(dy);
        if across.min(down) as u64 <= u64::from(steps) && self.goal.floor == pos.floor {
            let (diagonals, straights) = (across.min(down) as u32, across.abs_diff(down) as u32);
            if straights > self.reach {
                cut_short = true;
            } else if self.is_clear(
                if across > down { rows } else { columns },
                diagonals,
                straights,
            )? {
                finds.goal(Leg { end: self.goal, diagonals, straights });
            }
        }
        if goes_on {
            let leg = Leg { end: along(steps + 1), diagonals: steps + 1, straights: 0 };
            finds.jump_point(leg, 1 << quadrant)?;
        }
        for lines in [rows, columns] {
            cut_short |= self.follow(lines, along, finds)?;
        }
        Ok(cut_short)
    }

    /// Reports the first jump point on each of the lines, following them from block to block.
    #[inline(always)]
    fn follow(
        &self,
        lines: Lines,
        along: impl Fn(u32) -> Pos,
        finds: &mut impl Finds,
    ) -> Result<bool> {
        let Lines { way, mut stopping, mut passing, .. } = lines;
        let (dx, dy) = Heading::ALL[way % 4].offset();
        // The quadrants on the side of the lower line and of the higher.
        let (lower, higher) = [(8, 1), (1, 2), (4, 2), (8, 4)][way % 4];
        let Apex { mut id, mut block, .. } = self.apex;
        let mut skipped = 0;
        loop {
            for line in places(stopping) {
                let diagonals = lines.line.abs_diff(line as u32);
                let from = lines.bit + diagonals;
                let bit =
                    block.ahead(way % 4, line, from.saturating_sub(skipped)).0.trailing_zeros();
                let turns =
                    |line: usize| (after_walls(block.walls[way % 4][line % 64]) >> bit & 1) as u8;
                let (straights, corner) = (skipped + bit - from, along(diagonals));
                let end = Pos {
                    x: corner.x.wrapping_add_signed(dx * straights as i32),
                    y: corner.y.wrapping_add_signed(dy * straights as i32),
                    ..corner
                };
                let quadrants = turns(line - 1) * lower + turns(line + 1) * higher;
                // Either quadrant serves to go straight on from a pad.
                let quadrants = if quadrants == 0 { lower } else { quadrants };
                finds.jump_point(Leg { end, diagonals, straights }, quadrants)?;
            }
            skipped += SPAN;
            if passing == 0 || skipped - lines.bit > self.reach {
                return Ok(passing != 0);
            }
            finds.passed(passing.count_ones() * SPAN);
            id = self.planes.next(id, way);
            block = self.planes.block(id)?;
            stopping = passing & block.stopping[way % 4];
            passing &= block.passing[way % 4];
        }
    }

    /// Whether no wall is in the way of these straight steps after those diagonal ones.
    fn is_clear(&self, lines: Lines, diagonals: u32, straights: u32) -> Result<bool> {
        let (mut id, mut block) = (self.apex.id, self.apex.block);
        let mut from = lines.bit + diagonals;
        let mut to = from + straights;
        loop {
            let walls = block.walls[lines.way][lines.after(diagonals)] & u64::MAX << from;
            if walls != 0 || to < 64 {
                return Ok(walls == 0 || walls.trailing_zeros() > to);
            }
            id = self.planes.next(id, lines.way);
            (block, from, to) = (self.planes.block(id)?, 0, to - SPAN);
        }
    }
}
