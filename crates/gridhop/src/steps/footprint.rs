//! The rules of units: from the cells of a map to the positions of a unit.
//!
//! A unit's positions are a map of their own, on which it moves as a walker of one cell does. So
//! every engine serves it. That map is made once, and then follows each edit.
//!
//! ```text
//!   1 1 1 1        1 5 5 #
//!   1 1 5 1   →    1 5 5 #      the positions of a unit of size 2
//!   1 1 1 1        # # # #
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x4};

use crate::heading::Heading::{East, South};
use crate::map::barriers::{Barriers, TRAPPED};
use crate::map::intake::Intake;
use crate::map::kinds::Kinds;
use crate::map::{Map, Observer};
use crate::memory::try_filled;
use crate::portal::StoredPortal;
use crate::progress::{Ticker, Watch};
use crate::simd::vectorized;
use crate::{Pos, Result, Unit, WALL};

/// Flags beside those of barriers: a thin wall runs along the cell's east side, or its south side.
const THIN_WALLS: [u8; 2] = [TRAPPED << 1, TRAPPED << 2];

/// A unit, at one size, on the map of the cells.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<'a> {
    pub(crate) cells: &'a Map,
    pub(crate) kinds: Option<&'a Kinds>,
    pub(crate) unit: Option<&'a Unit>,
    pub(crate) size: u32,
}

impl<'a> Footprint<'a> {
    /// What a cell costs the unit, whatever its size.
    pub(super) fn cell_cost(&self, pos: Pos) -> f64 {
        let cost = self.cells.cells.get(pos);
        let kind = self.kinds.and_then(|kinds| kinds.at(self.cells, pos, cost));
        kind.and_then(|kind| self.unit?.costs.get(&kind).copied()).unwrap_or(cost)
    }

    /// The column, or on axis 1 the row, that a coordinate stands for, unless it lies outside.
    fn on_axis(&self, axis: usize, at: i64) -> Option<u32> {
        let (size, wrap) = (self.cells.size, self.cells.rules.wrap);
        let (count, joined) = [(size.width, wrap.joins_x()), (size.height, wrap.joins_y())][axis];
        let at = if joined { at.rem_euclid(count.into()) } else { at };
        u32::try_from(at).ok().filter(|&at| at < count)
    }

    /// The positions that cover a cell.
    pub(crate) fn covering(&self, cell: Pos) -> impl Iterator<Item = Pos> + use<'a> {
        self.square(cell, -1)
    }

    /// The cells that a position covers.
    pub(super) fn covered(&self, pos: Pos) -> impl Iterator<Item = Pos> + use<'a> {
        self.square(pos, 1)
    }

    /// A square of the unit's size, which runs right and down from its corner, or with -1 left and up.
    fn square(&self, corner: Pos, sign: i64) -> impl Iterator<Item = Pos> + use<'a> {
        let (this, size) = (*self, i64::from(self.size));
        let along = move |axis, at: u32| {
            (0..size).filter_map(move |by| this.on_axis(axis, i64::from(at) + sign * by))
        };
        along(1, corner.y)
            .flat_map(move |y| along(0, corner.x).map(move |x| Pos { x, y, ..corner }))
    }

    pub(crate) fn uses(&self, portal: &StoredPortal) -> bool {
        self.unit.is_none_or(|unit| !portal.is_among(&unit.without))
    }

    /// The map of its positions.
    pub(crate) fn positions(&self, watch: Watch<'_>) -> Result<Map> {
        let (size, tiling) = (self.cells.size, self.cells.tiling);
        let portals = self.cells.portals.only(size, |portal| self.uses(portal))?;
        let mut barriers = self.cells.barriers.clone();
        if self.size == 1 && self.unit.is_none_or(|unit| unit.costs.is_empty()) {
            return Ok(Map {
                barriers,
                portals,
                ..self.cells.with_cells(self.cells.cells.clone())
            });
        }
        let (mut intake, mut ticker) = (Intake::new(size)?, Ticker::new(watch));
        let mut survey = Survey::new(*self, 0..size.width.into())?;
        for floor in 0..size.floors {
            survey.begin(floor, 0);
            for y in 0..size.height {
                ticker.tick(size.width as usize * self.size as usize)?;
                let (costs, flags) = survey.next_row();
                intake = intake.take(size, costs)?;
                for (x, &flags) in
                    (0..).zip(flags).filter(|(_, flags)| self.size > 1 && **flags != 0)
                {
                    Barriers::raise(&mut barriers, tiling, Pos::new(x, y, floor), flags)?;
                }
            }
        }
        Ok(Map { barriers, portals, ..self.cells.with_cells(intake.finish(size)) })
    }

    /// Edits that map to follow the costs, kinds and barriers of a rectangle of cells on one floor.
    pub(crate) fn follow(
        &self,
        positions: &mut Map,
        (first, last): (Pos, Pos),
        observer: &mut impl Observer,
    ) -> Result<()> {
        let span = |axis, first: u32, last: u32| {
            let start = i64::from(first) + 1 - i64::from(self.size);
            self.on_axis(axis, start).map_or(0, |_| start)..i64::from(last) + 1
        };
        let (columns, rows) = (span(0, first.x, last.x), span(1, first.y, last.y));
        let mut survey = Survey::new(*self, columns.clone())?;
        survey.begin(first.floor, rows.start);
        for y in rows.filter_map(|y| self.on_axis(1, y)) {
            let (costs, flags) = survey.next_row();
            for (place, x) in columns.clone().filter_map(|x| self.on_axis(0, x)).enumerate() {
                positions.set_cost(Pos { x, y, ..first }, costs[place], observer)?;
                positions.set_flags(Pos { x, y, ..first }, flags[place], observer)?;
            }
        }
        Ok(())
    }
}

/// Works out positions a row at a time. The most of n×n cells is the most of n rows' own most.
struct Survey<'a> {
    footprint: Footprint<'a>,
    /// The unit's own cost of each kind, or NaN. There are none if it has no such costs.
    own_costs: Option<Box<[f64; 256]>>,
    columns: Range<i64>,
    floor: u32,
    /// The next row of cells to read.
    row: i64,
    /// One row of cells, which is longer than one of positions, and then the positions.
    costs: Vec<f64>,
    flags: Vec<u8>,
    /// For the last n rows of cells, in a ring: what each run of n comes to.
    run_costs: Vec<f64>,
    run_flags: Vec<u8>,
}

impl<'a> Survey<'a> {
    fn new(footprint: Footprint<'a>, columns: Range<i64>) -> Result<Self> {
        let (size, width) = (footprint.size as usize, (columns.end - columns.start) as usize);
        let own_costs = footprint.unit.filter(|unit| !unit.costs.is_empty()).map(|unit| {
            let mut costs = Box::new([f64::NAN; 256]);
            unit.costs().for_each(|(kind, cost)| costs[usize::from(kind)] = cost);
            costs
        });
        Ok(Self {
            footprint,
            own_costs,
            columns,
            floor: 0,
            row: 0,
            costs: try_filled(0.0, width + size - 1)?,
            flags: try_filled(0, width + size - 1)?,
            run_costs: try_filled(0.0, width * size)?,
            run_flags: try_filled(0, width * size)?,
        })
    }

    fn width(&self) -> usize {
        (self.columns.end - self.columns.start) as usize
    }

    fn begin(&mut self, floor: u32, row: i64) {
        (self.floor, self.row) = (floor, row);
        (1..self.footprint.size).for_each(|_| self.take_in_row());
    }

    /// The costs and the flags of the next row of positions.
    fn next_row(&mut self) -> (&[f64], &[u8]) {
        self.take_in_row();
        let (size, width) = (self.footprint.size as usize, self.width());
        let (costs, flags) = (&mut self.costs[..width], &mut self.flags[..width]);
        for offset in 0..size {
            let first = (self.row + offset as i64).rem_euclid(size as i64) as usize * width;
            let runs = (&self.run_costs[first..], &self.run_flags[first..]);
            combine((costs, flags), runs, 1, offset, size);
        }
        for (cost, flags) in costs.iter_mut().zip(&mut *flags) {
            let thin_walls = *flags & (THIN_WALLS[0] | THIN_WALLS[1]);
            (*cost, *flags) = (if thin_walls == 0 { *cost } else { WALL }, *flags ^ thin_walls);
        }
        (costs, flags)
    }

    fn take_in_row(&mut self) {
        let (Footprint { cells, size, .. }, mut done) = (self.footprint, 0);
        self.flags.fill(0);
        while done < self.costs.len() {
            let x = self.footprint.on_axis(0, self.columns.start + done as i64);
            let Some((x, y)) = x.zip(self.footprint.on_axis(1, self.row)) else { break };
            let end = self.costs.len().min(done + (cells.size.width - x) as usize);
            self.read_cells(Pos::new(x, y, self.floor), done..end);
            done = end;
        }
        self.costs[done..].fill(WALL);
        let (size, width) = (size as usize, self.width());
        let ring = self.row.rem_euclid(size as i64) as usize * width;
        let (costs, flags) =
            (&mut self.run_costs[ring..][..width], &mut self.run_flags[ring..][..width]);
        for offset in 0..size {
            combine(
                (costs, flags),
                (&self.costs[offset..], &self.flags[offset..]),
                0,
                offset,
                size,
            );
        }
        self.row += 1;
    }

    /// Reads cells from `first` on into some places of the row.
    fn read_cells(&mut self, first: Pos, places: Range<usize>) {
        let Footprint { cells, kinds, .. } = self.footprint;
        let (costs, row) =
            (&mut self.costs[places.clone()], (first.x..).map(|x| Pos { x, ..first }));
        cells.cells.read_costs(first, costs);
        if let Some((kinds, own_costs)) = kinds.zip(self.own_costs.as_ref()) {
            for (cost, pos) in costs.iter_mut().zip(row.clone()) {
                let own = kinds
                    .at(cells, pos, *cost)
                    .map_or(f64::NAN, |kind| own_costs[usize::from(kind)]);
                *cost = if own.is_nan() { *cost } else { own };
            }
        }
        if cells.barriers.is_empty() {
            return;
        }
        let flags_at = |pos| cells.barriers.flags(cells.tiling, pos);
        for (flags, pos) in self.flags[places].iter_mut().zip(row) {
            *flags = flags_at(pos);
            for (side, thin_wall) in [East, South].into_iter().zip(THIN_WALLS) {
                let beyond =
                    || side.neighbour(pos, cells.size, cells.rules.wrap).map_or(0, flags_at);
                if *flags & side.flag() != 0 && beyond() & side.opposite().flag() != 0 {
                    *flags |= thin_wall;
                }
            }
        }
    }
}

/// Takes into each position what lies at an offset from it along an axis, beginning with offset 0.
fn combine(
    (costs, flags): (&mut [f64], &mut [u8]),
    (more_costs, more_flags): (&[f64], &[u8]),
    axis: usize,
    offset: usize,
    size: usize,
) {
    // A trap goes by the position, and a thin wall beyond the last cell is not under the unit.
    let counted =
        !((TRAPPED * u8::from(offset > 0)) | (THIN_WALLS[axis] * u8::from(offset + 1 == size)));
    if offset == 0 {
        costs.fill(0.0);
        flags.fill(0);
    }
    // The slim build vectorises no loop by itself, and would guess at a branch for each cell.
    let (fours, rest) = costs.as_chunks_mut::<4>();
    vectorized!(Level::new(), simd => {
        for (four, &more) in fours.iter_mut().zip(more_costs.as_chunks().0) {
            f64x4::load_array(simd, *four).max(f64x4::load_array(simd, more)).store_array(four);
        }
    });
    rest.iter_mut().zip(&more_costs[4 * fours.len()..]).for_each(|(it, &more)| *it = it.max(more));
    flags.iter_mut().zip(more_flags).for_each(|(it, &more)| *it |= more & counted);
}
