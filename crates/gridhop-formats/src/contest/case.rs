//! One case of a contest.

use gridhop::{Grid, Portal, Pos, Size, WALL};

use super::format::{ContestFormat, WALL_CODE};
use crate::Result;

/// The cost of each code.
static COSTS: [f64; 256] = {
    let mut costs = [WALL; 256];
    let mut code = 0;
    while code < WALL_CODE {
        costs[code as usize] = code as f64;
        code += 1;
    }
    costs
};

/// A case that has been read and checked. Making its grid is a step of its own, so that it can
/// be left to another thread than the reader's.
#[derive(Clone, Debug)]
pub struct ContestCase {
    pub(super) format: ContestFormat,
    pub(super) number: u64,
    pub(super) size: Size,
    pub(super) codes: Vec<u8>,
    /// The indices of the cells that have each digit from 2 to 9.
    pub(super) pads: [Vec<u32>; 8],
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
        let mut grid = Grid::from_codes(self.size, self.codes, &COSTS)?;
        let width = self.size.width;
        for (name, pads) in ["2", "3", "4", "5", "6", "7", "8", "9"].into_iter().zip(self.pads) {
            if pads.is_empty() {
                continue;
            }
            let mut cells = Vec::new();
            cells.try_reserve_exact(pads.len())?;
            cells.extend(pads.into_iter().map(|pad| Pos::new(pad % width, pad / width, 0)));
            grid.add_portal(Portal::group(cells).with_name(name))?;
        }
        Ok(grid)
    }
}
