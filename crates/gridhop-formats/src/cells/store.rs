//! The costs of a grid that is being read: a byte a cell for as long as that can hold them.
//!
//! At first each kind has its own code. Once there are too many kinds, each cost has.

use std::collections::HashMap;

use gridhop::{Grid, Size, WALL};

use crate::Result;
use crate::error::bad_input;
use crate::memory::{reserved, try_push};
use crate::progress::Progress;

/// Wide costs lie in blocks, so that each is freed as the grid takes it over.
const BLOCK: usize = 1 << 20;
/// The code of a wall. Grids take it quickest, with every other cell's cost as its code.
pub(crate) const WALL_CODE: u8 = u8::MAX;

pub(super) struct Store<'a> {
    progress: Progress<'a>,
    total: usize,
    len: usize,
    /// The first cells, up to the first whose cost got no code.
    codes: Vec<u8>,
    /// All cells after those.
    blocks: Vec<Vec<f64>>,
    cost_of_code: [Option<f64>; 256],
    /// Empty while codes stand for kinds.
    code_of_cost: HashMap<u64, u8>,
    out_of_codes: bool,
}

impl<'a> Store<'a> {
    pub(super) fn new(total: usize, progress: Progress<'a>) -> Self {
        Self {
            progress,
            total,
            len: 0,
            codes: Vec::new(),
            blocks: Vec::new(),
            cost_of_code: [None; 256],
            code_of_cost: HashMap::new(),
            out_of_codes: false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// A free code. A whole cost is its own where it can be, since grids take that quickest.
    pub(super) fn new_code(&mut self, cost: f64) -> Option<u8> {
        let own = Some(cost as u8).filter(|&code| f64::from(code) == cost || cost == WALL);
        let mut candidates = own.into_iter().chain((0..WALL_CODE).rev());
        let code = candidates.find(|&code| self.cost_of_code[usize::from(code)].is_none())?;
        self.define(code, cost);
        Some(code)
    }

    pub(super) fn define(&mut self, code: u8, cost: f64) {
        self.cost_of_code[usize::from(code)] = Some(cost);
    }

    /// Makes codes stand for costs from now on, and gives the new code for each old one.
    pub(super) fn forget_kinds(&mut self) -> [u8; 256] {
        let costs = std::mem::replace(&mut self.cost_of_code, [None; 256]);
        self.code_for(WALL);
        let renamed = costs.map(|cost| cost.and_then(|cost| self.code_for(cost)).unwrap_or(0));
        self.codes.iter_mut().for_each(|code| *code = renamed[usize::from(*code)]);
        renamed
    }

    /// The code of a cost, once kinds are forgotten.
    pub(super) fn code_for(&mut self, cost: f64) -> Option<u8> {
        if self.out_of_codes {
            return None;
        }
        if let Some(&code) = self.code_of_cost.get(&cost.to_bits()) {
            return Some(code);
        }
        let code = self.new_code(cost);
        self.out_of_codes = code.is_none();
        self.code_of_cost.insert(cost.to_bits(), code?);
        code
    }

    /// Takes all the cells at once.
    pub(super) fn adopt(&mut self, codes: Vec<u8>) {
        (self.len, self.codes) = (codes.len(), codes);
    }

    #[inline]
    pub(super) fn push(&mut self, cost: f64, code: Option<u8>) -> Result<()> {
        match code {
            Some(code) if self.blocks.is_empty() && self.len < self.codes.capacity() => {
                self.codes.push(code);
                self.advance(1)
            }
            Some(code) if self.blocks.is_empty() => self.push_codes(&[code]),
            _ => self.push_wide(cost),
        }
    }

    #[inline]
    pub(super) fn push_codes(&mut self, codes: &[u8]) -> Result<()> {
        if !self.blocks.is_empty() {
            let table = self.table();
            return codes.iter().try_for_each(|&code| self.push_wide(table[usize::from(code)]));
        }
        if self.codes.capacity() - self.len < codes.len() {
            let more = self.room_for(codes.len(), self.len.max(BLOCK))?;
            self.codes.try_reserve_exact(more)?;
        }
        self.codes.extend_from_slice(codes);
        self.advance(codes.len())
    }

    #[inline]
    fn push_wide(&mut self, cost: f64) -> Result<()> {
        match self.blocks.last_mut() {
            Some(block) if block.len() < block.capacity() => block.push(cost),
            _ => {
                let mut block = reserved(self.room_for(1, BLOCK)?)?;
                block.push(cost);
                try_push(&mut self.blocks, block)?;
            }
        }
        self.advance(1)
    }

    #[inline]
    fn advance(&mut self, cells: usize) -> Result<()> {
        self.len += cells;
        self.progress.advance(cells, self.len, self.total)
    }

    /// How many more cells to make room for: `wanted`, but never past the end of the map.
    fn room_for(&self, needed: usize, wanted: usize) -> Result<usize> {
        let left = self.total - self.len;
        if needed > left {
            return Err(bad_input!("the data has more than the map's {} cells", self.total));
        }
        Ok(wanted.max(needed).min(left))
    }

    fn table(&self) -> [f64; 256] {
        self.cost_of_code.map(|cost| cost.unwrap_or(f64::NAN))
    }

    pub(super) fn into_grid(self, size: Size) -> Result<Grid> {
        let table = self.table();
        if self.code_of_cost.is_empty() {
            let codes = table.iter().rposition(|cost| !cost.is_nan()).map_or(0, |last| last + 1);
            return Ok(Grid::from_codes(size, self.codes, &table[..codes])?);
        }
        let is_own = |(code, cost): (u8, f64)| cost.is_nan() || cost == f64::from(code);
        if self.blocks.is_empty() && (0..WALL_CODE).zip(table).all(is_own) {
            return Ok(gridhop::internal::grid_of_bytes(size, self.codes)?);
        }
        let first = self.codes.into_iter().map(|code| table[usize::from(code)]);
        let blocks = self.blocks.into_iter().take_while(|_| self.progress.tick(BLOCK).is_ok());
        Ok(Grid::new(size, first.chain(blocks.flatten()))?)
    }
}
