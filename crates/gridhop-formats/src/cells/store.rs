//! The costs of a grid that is being read: a byte a cell for as long as that can hold them.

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
    code_of_cost: HashMap<u64, u8>,
    out_of_codes: bool,
}

impl<'a> Store<'a> {
    pub(super) fn new(total: usize, progress: Progress<'a>) -> Self {
        let mut cost_of_code = [None; 256];
        cost_of_code[usize::from(WALL_CODE)] = Some(WALL);
        Self {
            progress,
            total,
            len: 0,
            codes: Vec::new(),
            blocks: Vec::new(),
            cost_of_code,
            code_of_cost: HashMap::from([(WALL.to_bits(), WALL_CODE)]),
            out_of_codes: false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// A whole cost is its own code where it can be, since the engines are fastest that way.
    pub(super) fn code_for(&mut self, cost: f64) -> Option<u8> {
        if self.out_of_codes {
            return None;
        }
        if let Some(&code) = self.code_of_cost.get(&cost.to_bits()) {
            return Some(code);
        }
        let own = Some(cost as u8).filter(|&code| f64::from(code) == cost);
        let mut candidates = own.into_iter().chain((0..WALL_CODE).rev());
        let code = candidates.find(|&code| self.cost_of_code[usize::from(code)].is_none());
        self.out_of_codes = code.is_none();
        self.cost_of_code[usize::from(code?)] = Some(cost + 0.0);
        self.code_of_cost.insert(cost.to_bits(), code?);
        code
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
        std::array::from_fn(|code| self.cost_of_code[code].unwrap_or(code as f64))
    }

    pub(super) fn into_grid(self, size: Size) -> Result<Grid> {
        let table = self.table();
        if self.blocks.is_empty() {
            return Ok(Grid::from_codes(size, self.codes, &table)?);
        }
        let first = self.codes.into_iter().map(|code| table[usize::from(code)]);
        let blocks = self.blocks.into_iter().take_while(|_| self.progress.tick(BLOCK).is_ok());
        Ok(Grid::new(size, first.chain(blocks.flatten()))?)
    }
}
