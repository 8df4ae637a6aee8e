//! One case of a contest.

use gridhop::{Grid, Portal, Pos, Size};

use super::format::ContestFormat;
use crate::Result;
use crate::loader::DEFAULT_MAX_CELLS;

/// The cells with a teleport digit. One list for all eight groups saves a small case from spending
/// more on allocation than on its search.
#[derive(Clone, Debug, Default)]
pub(super) struct Pads {
    /// Each is 8 times the index of its cell, plus its group.
    entries: Vec<u32>,
    counts: [u32; 8],
}

const _: () = assert!(8 * DEFAULT_MAX_CELLS <= 1 << 32);

impl Pads {
    /// False if memory runs out.
    #[inline(always)]
    pub(super) fn push(&mut self, cell: u32, group: usize) -> bool {
        if self.entries.len() == self.entries.capacity() && self.entries.try_reserve(64).is_err() {
            return false;
        }
        self.entries.push(8 * cell + group as u32);
        self.counts[group] += 1;
        true
    }

    /// The cells of each group.
    fn groups(&self, width: u32) -> Result<[Vec<Pos>; 8]> {
        let mut groups = <[Vec<Pos>; 8]>::default();
        for (cells, &count) in groups.iter_mut().zip(&self.counts) {
            cells.try_reserve_exact(count as usize)?;
        }
        for &entry in &self.entries {
            groups[entry as usize % 8].push(Pos::new(entry / 8 % width, entry / 8 / width, 0));
        }
        Ok(groups)
    }
}

/// A case that has been read and checked. Making its grid is a step of its own, so that it can
/// be left to another thread than the reader's.
#[derive(Clone, Debug)]
pub struct ContestCase {
    pub(super) format: ContestFormat,
    pub(super) number: u64,
    pub(super) size: Size,
    pub(super) codes: Vec<u8>,
    pub(super) pads: Pads,
    /// The start and the goal.
    pub(super) ends: [Pos; 2],
}

impl ContestCase {
    /// The format that it was read as.
    pub fn format(&self) -> ContestFormat {
        self.format
    }

    /// Its place in the input, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The size of its grid.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Where the route starts.
    pub fn start(&self) -> Pos {
        self.ends[0]
    }

    /// Where the route ends.
    pub fn goal(&self) -> Pos {
        self.ends[1]
    }

    /// Its grid, in which the cells of each teleport digit are a group named by that digit.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn into_grid(self) -> Result<Grid> {
        let mut grid = gridhop::internal::grid_of_bytes(self.size, self.codes)?;
        if self.pads.entries.is_empty() {
            return Ok(grid);
        }
        let names = ["2", "3", "4", "5", "6", "7", "8", "9"];
        for (cells, name) in self.pads.groups(self.size.width)?.into_iter().zip(names) {
            if !cells.is_empty() {
                grid.add_portal(Portal::group(cells).with_name(name))?;
            }
        }
        Ok(grid)
    }
}
