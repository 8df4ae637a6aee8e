//! Finds the jump points in one quadrant of a cell.

use std::hint::select_unpredictable;

use super::Room;
use super::block::{Block, Line, SPAN, after_walls};
use super::metric::{Metric, STRAIGHT};
use super::planes::{Numbering, Planes, PointId};
use crate::heading::Heading;
use crate::tiling::places;

/// Takes what a fan finds.
pub(super) trait Finds {
    /// The search heads straight for one goal, and there is no stop and no private block. Most
    /// searches are like that, and gain a twentieth from a copy of the code that knows it.
    const IS_BARE: bool;

    /// The goal of this number.
    fn goal(&mut self, label: u64, goal: usize);
    /// A jump point, with the quadrants in which a route may go on from there.
    fn jump_point(&mut self, at: PointId, label: u64, quadrants: u8) -> Room<()>;
    /// About how many lines were looked along.
    fn scanned(&mut self, lines: u32);
    /// There may be more to find beyond the reach.
    fn cut_short(&mut self);
}

/// A set of quadrants is a mask, in the order of `Heading::CORNERS`.
pub(super) const ALL_QUADRANTS: u8 = NORTH_EAST | SOUTH_EAST | SOUTH_WEST | NORTH_WEST;
const NORTH_EAST: u8 = 1;
const SOUTH_EAST: u8 = 2;
const SOUTH_WEST: u8 = 4;
const NORTH_WEST: u8 = 8;

/// The rows or the columns of a quadrant. Places in a block are mirrored so that both grow in it.
#[derive(Clone, Copy)]
struct Axis {
    heading: u8,
    /// 0 or 63: what mirrors a line's number, by exclusive or.
    mirror: u32,
    /// The quadrants on the side of the lower line and of the higher.
    sides: [u8; 2],
    /// What a step along a line adds to a `PointId`, and what leaving a block adds to its number.
    step: u32,
    leap: u32,
}

#[derive(Clone, Copy)]
struct Quadrant {
    rows: Axis,
    columns: Axis,
    /// What a diagonal step adds to a `PointId`.
    step: u32,
}

impl Quadrant {
    #[inline(always)]
    fn new(numbering: Numbering, corner: Heading) -> Self {
        let axis = |heading: Heading, drift: i32| {
            let (step, leap) = numbering.strides(heading.offset());
            let sides = match heading {
                Heading::North => [NORTH_WEST, NORTH_EAST],
                Heading::East => [NORTH_EAST, SOUTH_EAST],
                Heading::South => [SOUTH_WEST, SOUTH_EAST],
                _ => [NORTH_WEST, SOUTH_WEST],
            };
            Axis {
                heading: heading as u8,
                mirror: if drift < 0 { 63 } else { 0 },
                sides,
                step,
                leap,
            }
        };
        let (dx, dy) = corner.offset();
        Self {
            rows: axis(if dx > 0 { Heading::East } else { Heading::West }, dy),
            columns: axis(if dy > 0 { Heading::South } else { Heading::North }, dx),
            step: numbering.strides((dx, dy)).0,
        }
    }
}

/// The cell that a fan spreads from.
pub(super) struct Apex {
    pub(super) at: PointId,
    pub(super) label: u64,
    /// Nothing further than this many cells away need be found.
    pub(super) reach: u32,
}

/// The lines of one axis that start on the diagonal.
#[derive(Clone, Copy)]
struct Beam {
    /// The apex's line, mirrored, and its bit there.
    line: u32,
    bit: u32,
    /// The mirrored lines that have a jump point in this block, and those with no wall in it.
    stopping: u64,
    passing: u64,
}

impl Beam {
    #[inline(always)]
    fn look(&mut self, line: Line, cell: u64) {
        self.stopping |= line.stopping & cell;
        self.passing |= if line.walls < cell { cell } else { 0 };
    }

    /// `look` marks lines by their bit on the diagonal. This marks them by their number.
    #[inline(always)]
    fn by_line(self) -> Self {
        let turn = self.line.wrapping_sub(self.bit);
        Self {
            stopping: self.stopping.rotate_left(turn),
            passing: (self.passing & !self.stopping).rotate_left(turn),
            ..self
        }
    }
}

/// What all fans of one search share.
pub(super) struct Fans<'a> {
    pub(super) planes: Planes<'a>,
    diagonal: u64,
    quadrants: [Quadrant; 4],
    /// The column and row of each goal.
    goals: &'a [(u32, u32)],
    /// The least and the greatest of their columns, and of their rows.
    goal_box: [[u32; 2]; 2],
}

impl<'a> Fans<'a> {
    pub(super) fn new(planes: Planes<'a>, metric: &Metric, goals: &'a [(u32, u32)]) -> Self {
        let quadrants = Heading::CORNERS.map(|corner| Quadrant::new(planes.numbering, corner));
        let goal_box = goals.iter().fold([[u32::MAX, 0]; 2], |[columns, rows], &(column, row)| {
            [[columns[0].min(column), columns[1].max(column)], [rows[0].min(row), rows[1].max(row)]]
        });
        Self { planes, diagonal: metric.diagonal, quadrants, goals, goal_box }
    }

    /// The number of the quadrant of a cell in which the first goal lies.
    pub(super) fn goal_quadrant(&self, at: PointId) -> usize {
        let (column, row) = self.planes.numbering.column_and_row(at);
        let quadrant = match (self.goals[0].0 < column, self.goals[0].1 > row) {
            (false, false) => NORTH_EAST,
            (false, true) => SOUTH_EAST,
            (true, true) => SOUTH_WEST,
            (true, false) => NORTH_WEST,
        };
        quadrant.trailing_zeros() as usize
    }

    /// The number of the goal at a cell, if it is one.
    pub(super) fn goal_at(&self, at: PointId) -> Option<usize> {
        let (column, row) = self.planes.numbering.column_and_row(at);
        let ([left, right], [top, bottom]) = self.goal_box.into();
        let is_in_box = (left..=right).contains(&column) && (top..=bottom).contains(&row);
        is_in_box.then(|| self.goals.iter().position(|&goal| goal == (column, row))).flatten()
    }

    /// Whether a line of a fan with this many diagonal steps can meet the box round the goals.
    #[inline(always)]
    fn may_meet_goals(&self, (column, row): (u32, u32), quadrant: &Quadrant, steps: u32) -> bool {
        // How far ahead the box begins and ends.
        let ahead = |from: u32, [least, most]: [u32; 2], axis: &Axis| {
            let [least, most] = [least, most].map(|to| i64::from(to) - i64::from(from));
            if axis.mirror == 0 { [least, most] } else { [-most, -least] }
        };
        let across = ahead(column, self.goal_box[0], &quadrant.columns);
        let down = ahead(row, self.goal_box[1], &quadrant.rows);
        across[1].min(down[1]) >= 0 && across[0].min(down[0]) <= i64::from(steps)
    }

    /// Reports the goals and the jump points in a quadrant.
    #[inline(always)]
    pub(super) fn scan<F: Finds>(&self, apex: &Apex, number: usize, finds: &mut F) -> Room<()> {
        let quadrant = &self.quadrants[number % 4];
        let (column, row) = self.planes.numbering.column_and_row(apex.at);
        let id = self.planes.numbering.block_at(column, row);
        let block = self.block::<F>(id)?;
        let x = (column % SPAN + 1) ^ quadrant.columns.mirror;
        let y = (row % SPAN + 1) ^ quadrant.rows.mirror;
        // The diagonal is handed back to the queue at the rim, where its cost may have it dropped.
        let most = (63 - x.max(y)).min(apex.reach);
        let (rows, columns, steps, goes_on) = walk_diagonal::<F>(block, quadrant, (x, y), most);
        finds.scanned(steps + 8);

        let ahead = |from: u32, to: u32, axis: &Axis| {
            if axis.mirror == 0 { to.wrapping_sub(from) } else { from.wrapping_sub(to) }
        };
        let mut goals = if F::IS_BARE { &self.goals[..1] } else { self.goals };
        if goals.len() > 1 {
            goals = if self.may_meet_goals((column, row), quadrant, steps) { goals } else { &[] };
            finds.scanned(goals.len() as u32 / 2);
        }
        for (number, goal) in goals.iter().enumerate() {
            let across = ahead(column, goal.0, &quadrant.columns);
            let down = ahead(row, goal.1, &quadrant.rows);
            if across.min(down) > steps || ((across | down) as i32) < 0 {
                continue;
            }
            let (axis, beam) =
                if across > down { (&quadrant.rows, rows) } else { (&quadrant.columns, columns) };
            let (diagonals, straights) = (across.min(down), across.abs_diff(down));
            let (line, bit) = ((beam.line + diagonals) ^ axis.mirror, beam.bit + diagonals);
            if straights > apex.reach {
                finds.cut_short();
            } else if self.is_clear(id, axis, line, bit..bit + straights)? {
                finds.goal(self.label(apex, diagonals, straights), number);
            }
        }
        if goes_on {
            let at = apex.at.wrapping_add(quadrant.step.wrapping_mul(steps + 1));
            finds.jump_point(at, self.label(apex, steps + 1, 0), 1 << number)?;
        }
        if rows.stopping | rows.passing != 0 {
            self.follow((apex, id, block), (quadrant, &quadrant.rows), rows, finds)?;
        }
        if columns.stopping | columns.passing != 0 {
            self.follow((apex, id, block), (quadrant, &quadrant.columns), columns, finds)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn block<F: Finds>(&self, id: u32) -> Room<&'a Block> {
        if F::IS_BARE { self.planes.shared_block(id) } else { self.planes.block(id) }
    }

    #[inline(always)]
    fn label(&self, apex: &Apex, diagonals: u32, straights: u32) -> u64 {
        apex.label + u64::from(diagonals) * self.diagonal + u64::from(straights) * STRAIGHT
    }

    /// Reports the first jump point on each line of a beam, following it from block to block.
    #[inline(always)]
    fn follow<F: Finds>(
        &self,
        (apex, mut id, mut block): (&Apex, u32, &'a Block),
        (quadrant, axis): (&Quadrant, &Axis),
        beam: Beam,
        finds: &mut F,
    ) -> Room<()> {
        let Beam { mut stopping, mut passing, .. } = beam.by_line();
        let (heading, mut skipped) = (usize::from(axis.heading) % 4, 0);
        loop {
            for mirrored in places(stopping) {
                let (lines, line) =
                    (&block.towards[heading].lines, mirrored ^ axis.mirror as usize);
                let diagonals = mirrored as u32 - beam.line;
                let from = beam.bit + diagonals;
                let [lower, higher] =
                    [63, 1].map(|side| after_walls(lines[(line + side) % 64].walls));
                let stops = if F::IS_BARE { 0 } else { block.stops(heading, line % 64) };
                let points = lower | higher | stops;
                let ahead = points & !1 << from.saturating_sub(skipped);
                let (point, straights) =
                    (ahead & ahead.wrapping_neg(), skipped + ahead.trailing_zeros() - from);
                // Where neither side opens it is a stop, and either quadrant serves to go straight on.
                let turn = |opens: u64, side| select_unpredictable(opens & point == 0, 0, side);
                let quadrants = turn(lower | !higher, axis.sides[0]) | turn(higher, axis.sides[1]);
                let at = (apex.at.wrapping_add(quadrant.step.wrapping_mul(diagonals)))
                    .wrapping_add(axis.step.wrapping_mul(straights));
                finds.jump_point(at, self.label(apex, diagonals, straights), quadrants)?;
            }
            if passing == 0 {
                return Ok(());
            }
            skipped += SPAN;
            if skipped - beam.bit > apex.reach {
                finds.cut_short();
                return Ok(());
            }
            finds.scanned(1);
            id = id.wrapping_add(axis.leap);
            block = self.block::<F>(id)?;
            let (stopped, passed) = block.towards[heading].entries[axis.mirror as usize % 2];
            (stopping, passing) = (passing & stopped, passing & passed);
        }
    }

    /// Whether a line has no wall on these bits or on the next. They may run on into other blocks.
    #[inline(never)]
    fn is_clear(
        &self,
        mut id: u32,
        axis: &Axis,
        line: u32,
        bits: std::ops::Range<u32>,
    ) -> Room<bool> {
        let (mut from, mut to) = (bits.start, bits.end);
        loop {
            let facing = &self.planes.block(id)?.towards[usize::from(axis.heading)];
            let walls = facing.lines[line as usize].walls & u64::MAX << from;
            if walls != 0 || to < 64 {
                return Ok(walls == 0 || walls.trailing_zeros() > to);
            }
            (id, from, to) = (id.wrapping_add(axis.leap), 0, to - SPAN);
        }
    }
}

/// Takes diagonal steps from a mirrored place, looking along each row and column. Gives the beams,
/// the steps taken, and whether it stopped before one more: the last allowed, or one onto a stop.
#[inline(always)]
fn walk_diagonal<F: Finds>(
    block: &Block,
    Quadrant { rows: along_rows, columns: along_columns, .. }: &Quadrant,
    (first_x, first_y): (u32, u32),
    most: u32,
) -> (Beam, Beam, u32, bool) {
    let (row_heading, column_heading) =
        (usize::from(along_rows.heading) % 4, usize::from(along_columns.heading) % 4);
    let (across, down) = (&block.towards[row_heading], &block.towards[column_heading]);
    let mut rows = Beam { line: first_y, bit: first_x, stopping: 0, passing: 0 };
    let mut columns = Beam { line: first_x, bit: first_y, stopping: 0, passing: 0 };
    let (mut x, mut y, last) = (1_u64 << first_x, 1_u64 << first_y, 1 << (first_x + most));
    let (mut row, mut column) = (first_y ^ along_rows.mirror, first_x ^ along_columns.mirror);
    loop {
        let here = across.lines[row as usize % 64];
        rows.look(here, x);
        columns.look(down.lines[column as usize % 64], y);
        // A mirror of 63 is -1 here, and one of 0 becomes 1.
        (row, column) = (row + (along_rows.mirror | 1), column + (along_columns.mirror | 1));
        let blocked = (here.walls | across.lines[row as usize % 64].walls) & (x * 3) != 0;
        let stops = if F::IS_BARE { 0 } else { block.stops(row_heading, row as usize % 64) };
        if blocked | ((last | stops) & x << 1 != 0) {
            return (rows, columns, x.trailing_zeros() - first_x, !blocked);
        }
        (x, y) = (x << 1, y << 1);
    }
}
