//! The least cost found so far for each jump point. They are few and far apart, so they are hashed.

use crate::error::try_filled;
use crate::sparse::bytes_of;
use crate::{Result, WALL};

#[derive(Debug, Clone, Copy, Default)]
struct Label {
    key: u32,
    /// The search that wrote this. Labels of earlier searches count as empty.
    search: u32,
    cost: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Labels {
    /// A power of two in length, and at most a quarter full.
    table: Vec<Label>,
    shift: u32,
    search: u32,
    room: usize,
}

impl Labels {
    pub(super) fn reset(&mut self) -> Result<()> {
        if self.table.is_empty() || self.search == u32::MAX {
            *self = Self::with_length(256, 0)?;
        }
        self.search += 1;
        self.room = self.table.len() / 4;
        Ok(())
    }

    fn with_length(length: usize, search: u32) -> Result<Self> {
        let table = try_filled(Label::default(), length)?;
        Ok(Self { table, shift: 64 - length.ilog2(), search, room: length / 4 })
    }

    /// Where a key is, or else where it belongs.
    #[inline(always)]
    fn place(&self, key: u32) -> usize {
        let mut place = (u64::from(key).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize;
        loop {
            let label = &self.table[place];
            // One branch, which nearly always goes the same way, where `||` would make two.
            if u64::from(label.key ^ key) * u64::from(label.search == self.search) == 0 {
                return place;
            }
            place = (place + 1) & (self.table.len() - 1);
        }
    }

    /// The cost of a key that has one.
    #[inline(always)]
    pub(super) fn cost(&self, key: u32) -> f64 {
        self.table[self.place(key)].cost
    }

    /// Records a cost if it is the least so far, and says whether it was.
    #[inline(always)]
    pub(super) fn lower(&mut self, key: u32, cost: f64) -> Result<bool> {
        let (place, search) = (self.place(key), self.search);
        let label = &mut self.table[place];
        let is_new = label.search != search;
        if cost >= std::hint::select_unpredictable(is_new, WALL, label.cost) {
            return Ok(false);
        }
        *label = Label { key, search, cost };
        self.room -= usize::from(is_new);
        if self.room == 0 {
            self.grow()?;
        }
        Ok(true)
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let mut larger = Self::with_length(self.table.len() * 2, self.search)?;
        for label in self.table.iter().filter(|label| label.search == self.search) {
            let place = larger.place(label.key);
            larger.table[place] = *label;
            larger.room -= 1;
        }
        *self = larger;
        Ok(())
    }

    pub(super) fn memory(&self) -> usize {
        bytes_of(&self.table)
    }
}
