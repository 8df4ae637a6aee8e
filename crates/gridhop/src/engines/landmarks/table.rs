//! The potentials of all landmarks, for the tiles that they reach.
//!
//! A potential is rounded down to whole quanta, and kept as the least in its tile plus a byte for
//! each cell. A byte that cannot hold the rest is too low, which only weakens the bound.

use crate::archive::{Plain, Reader, Writer, require};
use crate::heading::Direction;
use crate::memory::{bytes_of, large_vec};
use crate::sparse::Directory;
use crate::{Result, WALL};

pub(crate) const MOST_LANDMARKS: usize = 32;

/// The byte of a cell whose potential is at least this far over its tile's least.
pub(super) const SATURATED: u8 = 254;
/// The byte of a cell that no route joins to the landmark in that direction.
pub(super) const NO_ROUTE: u8 = 255;

/// Costs are cut off at this many quanta. What is left is still a potential.
const FARTHEST: i32 = 1 << 28;
/// The least potential of a tile in which no cell has a route.
pub(super) const BEYOND: i32 = 2 * FARTHEST;

/// The cost that 1 stands for in a potential: a power of two.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Quantum {
    pub(super) cost: f64,
    /// Every route costs whole quanta.
    pub(super) is_exact: bool,
}

impl Quantum {
    /// For a map on which the costs within a tile usually differ by `spread`, and reach up to
    /// `farthest`. `unit` is a power of two of which every move costs a multiple.
    pub(crate) fn suiting(spread: f64, farthest: f64, unit: Option<f64>) -> Self {
        const FRACTION: u64 = (1 << 52) - 1;
        // Walls and dear ground make some tiles several times as steep as the usual one.
        let least = (spread * 4.0 / f64::from(SATURATED))
            .max(farthest * 2.0 / f64::from(FARTHEST))
            .max(1e-100);
        match unit {
            Some(cost) if cost >= least => Self { cost, is_exact: true },
            _ => {
                let cost = f64::from_bits((least.to_bits() + FRACTION) & !FRACTION);
                Self { cost, is_exact: false }
            }
        }
    }
}

/// Each list has a row for each tile, and in that a column for each potential. Row 0 stands in for
/// all tiles that no landmark reaches.
pub(crate) struct Landmarks {
    pub(super) quantum: Quantum,
    pub(super) columns: usize,
    /// The tile of each row after the first, and the row of each tile.
    tiles: Vec<u32>,
    rows: Directory,
    pub(super) least: Vec<i32>,
    /// The greatest byte of a cell that has a route.
    pub(super) spreads: Vec<u8>,
    pub(super) cells: Vec<CellBytes>,
}

/// One potential over one tile, which is one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct CellBytes(pub(super) [u8; 64]);

impl Default for CellBytes {
    fn default() -> Self {
        Self([NO_ROUTE; 64])
    }
}

impl Plain for CellBytes {
    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        bytes.first_chunk().copied().map(Self).unwrap_or_default()
    }
}

/// The column of a landmark's potential, given the direction of the field that it comes from.
#[inline]
pub(super) fn column(landmark: usize, direction: Direction) -> usize {
    2 * landmark + direction as usize
}

impl Landmarks {
    /// The bytes that each landmark takes on this many tiles.
    pub(crate) fn bytes_for_each(tiles: usize) -> u64 {
        2 * (tiles as u64 + 1) * (size_of::<i32>() + 1 + size_of::<CellBytes>()) as u64
    }

    /// No landmarks yet, on these tiles.
    pub(crate) fn on(tiles: Vec<u32>, quantum: Quantum) -> Result<Self> {
        let mut rows = Directory::default();
        (1..).zip(&tiles).try_for_each(|(row, &tile)| rows.set(tile, row))?;
        let (least, spreads, cells) = Default::default();
        Ok(Self { quantum, columns: 0, tiles, rows, least, spreads, cells })
    }

    /// Makes room for this many landmarks. `tick` is told of the cells cleared.
    pub(crate) fn lay_out(
        &mut self,
        count: usize,
        mut tick: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        self.reserve(count)?;
        for row in 1..=self.tiles.len() + 1 {
            self.least.resize(row * self.columns, BEYOND);
            self.spreads.resize(row * self.columns, 0);
            self.cells.resize(row * self.columns, CellBytes::default());
            tick(2 * self.columns)?;
        }
        Ok(())
    }

    /// Gives the length of each list.
    fn reserve(&mut self, count: usize) -> Result<usize> {
        self.columns = 2 * count;
        let len = (self.tiles.len() + 1).saturating_mul(self.columns);
        (self.least, self.spreads, self.cells) =
            (large_vec(len)?, large_vec(len)?, large_vec(len)?);
        Ok(len)
    }

    /// Stores a tile of the field that grows from a landmark in a direction. All fields of one
    /// direction must reach the same cells.
    pub(crate) fn store(
        &mut self,
        landmark: usize,
        direction: Direction,
        tile: u32,
        costs: &[f64; 64],
    ) {
        let at = self.first_of(tile) + column(landmark, direction);
        if at < self.columns {
            return;
        }
        let per_cost = self.quantum.cost.recip();
        let potentials = costs.map(|cost| {
            let quanta = (cost * per_cost).min(FARTHEST.into());
            let whole = quanta as i32;
            match direction {
                _ if cost == WALL => BEYOND,
                Direction::Backward => whole,
                Direction::Forward => -whole - i32::from(f64::from(whole) < quanta),
            }
        });
        let least = potentials.into_iter().fold(BEYOND, i32::min);
        let bytes = potentials.map(|potential| match potential {
            BEYOND => NO_ROUTE,
            _ => (potential - least).min(SATURATED.into()) as u8,
        });
        let spread = bytes.into_iter().filter(|&byte| byte != NO_ROUTE).max().unwrap_or(0);
        (self.least[at], self.spreads[at], self.cells[at]) = (least, spread, CellBytes(bytes));
    }

    /// Where a tile's row begins in each list.
    #[inline]
    pub(super) fn first_of(&self, tile: u32) -> usize {
        self.rows.get(tile) as usize * self.columns
    }

    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        out.put(self.quantum.cost);
        out.put_all(&[self.quantum.is_exact.into(), self.count() as u32, self.tiles.len() as u32]);
        out.put_all(&self.tiles);
        out.put_all(&self.least);
        out.put_all(&self.spreads);
        out.put_all(&self.cells);
    }

    /// For a map with this many tiles.
    pub(crate) fn read(all_tiles: u64, input: &mut Reader<'_>) -> Result<Self> {
        let quantum = Quantum { cost: input.take()?, is_exact: input.take::<u32>()? == 1 };
        let (count, tiles) = (input.take::<u32>()? as usize, input.take::<u32>()? as usize);
        require(
            quantum.cost > 0.0 && quantum.cost < WALL && (1..=MOST_LANDMARKS).contains(&count),
        )?;
        require(tiles as u64 <= all_tiles)?;
        input
            .spend((count as u64 * Self::bytes_for_each(tiles)).try_into().unwrap_or(usize::MAX))?;
        let tiles = input.list::<u32>(tiles)?;
        require(tiles.iter().all(|&tile| u64::from(tile) < all_tiles))?;
        let mut table = Self::on(tiles, quantum)?;
        let len = table.reserve(count)?;
        input.extend(&mut table.least, len)?;
        require(table.least.iter().all(|least| (-FARTHEST..=BEYOND).contains(least)))?;
        input.extend(&mut table.spreads, len)?;
        input.extend(&mut table.cells, len)?;
        Ok(table)
    }

    pub(crate) fn count(&self) -> usize {
        self.columns / 2
    }

    pub(crate) fn memory(&self) -> usize {
        let lists = bytes_of(&self.least) + bytes_of(&self.spreads) + bytes_of(&self.cells);
        lists + bytes_of(&self.tiles) + self.rows.memory()
    }
}
