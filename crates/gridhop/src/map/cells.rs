//! The costs of the cells: a byte each up to 255 different costs, and an `f64` each beyond.
//!
//! Cells are *wide* once they have had more. Those that are never edited may keep their bytes.

use super::commonest::Commonest;
use super::palette::{Palette, WALL_CODE};
use super::storage::{Near, Storage, Stored};
use crate::memory::large_vec;
use crate::number::Grain;
use crate::progress::SLICE;
use crate::{Error, MAX_COST, Pos, Result, Size, WALL};

/// What is true of all costs of a map, walls apart.
///
/// It is exact for coded cells. For wide ones it may also cover costs that edits have replaced.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct CostRange {
    pub(crate) least: f64,
    pub(crate) most: f64,
    pub(crate) grain: Grain,
    /// Each code below this is its own cost.
    pub(crate) own_codes: u8,
}

impl CostRange {
    #[inline]
    pub(super) fn of(palette: &Palette) -> Self {
        let mut range =
            Self { least: MAX_COST, most: 0.0, grain: Grain::WHOLE, own_codes: WALL_CODE };
        for entry in palette.entries() {
            range.cover(entry.cost);
            if entry.cost != f64::from(entry.code) {
                range.own_codes = range.own_codes.min(entry.code);
            }
        }
        range
    }

    #[inline]
    pub(super) fn cover(&mut self, cost: f64) {
        if cost < WALL {
            self.least = if cost < self.least { cost } else { self.least };
            self.most = if cost > self.most { cost } else { self.most };
            self.grain = self.grain.max(Grain::of(cost));
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Cells {
    pub(crate) storage: Storage,
    /// For wide cells it only says what the codes that are left stand for.
    palette: Palette,
    is_wide: bool,
    pub(crate) range: CostRange,
    /// For wide cells, as of when they became so. Edits keep its counts true.
    commonest: Option<Commonest>,
}

impl Cells {
    #[inline]
    pub(super) fn coded(size: Size, codes: Vec<u8>, palette: Palette) -> Self {
        let (storage, range) = (Storage::of_codes(size, codes), CostRange::of(&palette));
        Self { storage, palette, is_wide: false, range, commonest: None }
    }

    pub(super) fn wide(size: Size, costs: Vec<f64>, range: CostRange) -> Self {
        let (commonest, palette) = (Commonest::among(&costs), Palette::default());
        Self { storage: Storage::of_costs(size, costs), palette, is_wide: true, range, commonest }
    }

    /// There is none if they are wide. Otherwise all are stored as codes.
    #[inline(always)]
    pub(crate) fn palette(&self) -> Option<&Palette> {
        (!self.is_wide).then_some(&self.palette)
    }

    /// The cost of each code.
    #[inline(always)]
    pub(crate) fn table(&self) -> &[f64; 256] {
        self.palette.costs()
    }

    #[inline]
    pub(crate) fn commonest(&self) -> Option<Commonest> {
        self.palette().map_or(self.commonest, Commonest::in_palette)
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn get(&self, pos: Pos) -> f64 {
        let Near { stored, index, .. } = self.storage.near(pos);
        stored.cost(index, self.table())
    }

    #[inline(always)]
    pub(crate) fn at_index(&self, index: usize) -> f64 {
        match self.storage.flat() {
            Some(stored) => stored.cost(index, self.table()),
            None => self.get(self.storage.size().pos(index)),
        }
    }

    /// Reads the costs of a row from `first` on.
    pub(crate) fn read_costs(&self, first: Pos, mut costs: &mut [f64]) {
        for piece in self.storage.row(first, costs.len()) {
            let (these, rest) = costs.split_at_mut(piece.len());
            match piece {
                Stored::Costs(stored) => these.copy_from_slice(stored),
                Stored::Codes(codes) => {
                    let table = self.table();
                    these
                        .iter_mut()
                        .zip(codes)
                        .for_each(|(it, &code)| *it = table[usize::from(code)]);
                }
            }
            costs = rest;
        }
    }

    /// Calls `visit` with all cells in order, in short runs, each with the index of its first.
    pub(crate) fn try_each_run(
        &self,
        mut visit: impl FnMut(usize, Stored<'_>) -> Result<()>,
    ) -> Result<()> {
        const RUN: usize = SLICE as usize / 64;
        let (size, mut first) = (self.storage.size(), 0);
        let mut next = |run: Stored<'_>| {
            first += run.len();
            visit(first - run.len(), run)
        };
        let (cells, width) = (size.cells() as usize, size.width as usize);
        match self.storage.flat() {
            Some(all) => {
                (0..cells).step_by(RUN).try_for_each(|at| next(all.part(at, RUN.min(cells - at))))
            }
            None => (0..cells)
                .step_by(width)
                .flat_map(|at| self.storage.row(size.pos(at), width))
                .try_for_each(next),
        }
    }

    /// Takes a cost that has been [`checked`].
    pub(crate) fn set(&mut self, pos: Pos, cost: f64) -> Result<()> {
        self.storage.check_room()?;
        let (old, mut code) = (self.get(pos), None);
        if !self.is_wide {
            let before = self.palette.entries().len();
            self.palette.remove(old);
            let between = self.palette.entries().len();
            code = self.palette.add(cost, 1);
            if code.is_none() {
                self.palette.add(old, 1);
                (self.is_wide, self.commonest) = (true, Commonest::in_palette(&self.palette));
            } else if before != between || between != self.palette.entries().len() {
                self.range = CostRange::of(&self.palette);
            }
        }
        if self.is_wide {
            self.commonest.iter_mut().for_each(|commonest| commonest.replace(old, cost));
            self.range.cover(cost);
        }
        self.storage.set(pos, (code, cost), self.palette.costs());
        Ok(())
    }

    pub(crate) fn memory(&self) -> usize {
        self.storage.memory() + self.palette.memory()
    }
}

/// The costs of some codes, with room for this many cells in all.
pub(super) fn widened(
    cells: usize,
    codes: &[u8],
    palette: &Palette,
) -> Result<(Vec<f64>, CostRange)> {
    let mut costs = large_vec(cells)?;
    costs.extend(codes.iter().map(|&code| palette.costs()[usize::from(code)]));
    Ok((costs, CostRange { own_codes: 0, ..CostRange::of(palette) }))
}

#[inline]
pub(crate) fn checked(cost: f64, place: impl FnOnce() -> Pos) -> Result<f64> {
    if (0.0..=MAX_COST).contains(&cost) || cost == WALL {
        Ok(cost.abs()) // -0 becomes 0
    } else {
        Err(Error::BadCost { pos: place(), cost })
    }
}
