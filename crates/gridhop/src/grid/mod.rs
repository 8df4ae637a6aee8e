//! Cells, rules, portals and edits: the one place that says which moves exist and what they cost.

mod areas;
pub(crate) mod barriers;
pub(crate) mod cells;
pub(crate) mod compact;
mod edits;
pub(crate) mod intake;
pub(crate) mod journal;
pub(crate) mod open_ground;
mod portal;
pub(crate) mod portals;
pub(crate) mod rules;
pub(crate) mod tiling;
pub(crate) mod view;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use portal::{Portal, PortalId, PortalKind};
pub use rules::{Corners, Moves, Rules, Side, Step, Wrap};

use self::areas::LazyAreas;
use self::barriers::Barriers;
use self::cells::Cells;
use self::journal::Journal;
use self::portals::Portals;
use self::tiling::Tiling;
use crate::index::Index;
use crate::search::jump::LazyPlanes;
use crate::{Pos, Result, Size};

/// Floors of cells, each a wall or ground with a cost, with the rules and portals that join them.
///
/// Questions take `&self` and may run on many threads at once. Edits take `&mut self`, take time
/// in step with their own size, and change nothing when they fail. No edit ever needs a rebuild.
///
/// Every list of all cells is in one order: x changes fastest, then y, then the floor.
///
/// ```
/// use gridhop::{Grid, WALL};
///
/// let mut grid = Grid::filled((3, 3), 1.0)?;
/// assert_eq!(grid.path_cost((0, 0), (2, 0))?, Some(2.0));
/// grid.set_cost((1, 0), WALL)?;
/// assert_eq!(grid.path_cost((0, 0), (2, 0))?, Some(4.0));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    pub(crate) size: Size,
    pub(crate) tiling: Tiling,
    pub(crate) rules: Rules,
    /// Shared with clones and large fields until one of them is edited.
    pub(crate) cells: Arc<Cells>,
    pub(crate) barriers: Barriers,
    pub(crate) portals: Portals,
    pub(crate) journal: Journal,
    pub(crate) areas: LazyAreas,
    /// Set once it has been asked for a cost that the bit wavefront could give.
    pub(crate) asked: OnceLock<()>,
    pub(crate) planes: LazyPlanes,
    pub(crate) index: Option<Arc<Index>>,
}

impl Grid {
    /// A four-way grid with these costs, where [`WALL`](crate::WALL) marks a wall.
    ///
    /// It takes one byte a cell if there are at most 255 different costs, and eight otherwise.
    ///
    /// # Errors
    /// If the size is 0 or too large, there is not one cost for each cell, or a cost is not from
    /// 0 to [`MAX_COST`](crate::MAX_COST).
    pub fn new(size: impl Into<Size>, costs: impl IntoIterator<Item = f64>) -> Result<Self> {
        let size = size.into().checked()?;
        Ok(Self::of(size, Cells::from_costs(size, costs.into_iter())?))
    }

    /// A four-way grid of terrain types, in which a cell with code `c` costs `costs[c]`.
    ///
    /// This is the quickest way to make a grid, as it keeps `codes` rather than copy them.
    ///
    /// ```
    /// use gridhop::{Grid, WALL};
    ///
    /// let (grass, swamp, rock) = (0, 1, 2);
    /// let grid = Grid::from_codes((2, 2), vec![grass, swamp, rock, grass], &[1.0, 4.0, WALL])?;
    /// assert_eq!(grid.path_cost((0, 0), (1, 1))?, Some(5.0));
    /// # Ok::<(), gridhop::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new), and if a cell's code has no cost. Unused costs are not checked.
    pub fn from_codes(size: impl Into<Size>, codes: Vec<u8>, costs: &[f64]) -> Result<Self> {
        let size = size.into().checked()?;
        Ok(Self::of(size, Cells::from_codes(size, codes, costs)?))
    }

    /// A four-way grid whose cells all have one cost.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn filled(size: impl Into<Size>, cost: f64) -> Result<Self> {
        let size = size.into().checked()?;
        Ok(Self::of(size, Cells::filled(size, cost)?))
    }

    fn of(size: Size, cells: impl Into<Arc<Cells>>) -> Self {
        Self {
            size,
            tiling: Tiling::of(size),
            rules: Rules::default(),
            cells: cells.into(),
            barriers: Barriers::default(),
            portals: Portals::default(),
            journal: Journal::new(),
            areas: LazyAreas::default(),
            asked: OnceLock::new(),
            planes: LazyPlanes::default(),
            index: None,
        }
    }

    /// A copy of the moves as they are now, without what was derived from them.
    pub(crate) fn snapshot(&self) -> Self {
        let (barriers, portals) = (self.barriers.clone(), self.portals.clone());
        Self { rules: self.rules, barriers, portals, ..Self::of(self.size, self.cells.clone()) }
    }

    /// This grid under other rules.
    ///
    /// # Errors
    /// As [`set_rules`](Self::set_rules).
    pub fn with_rules(mut self, rules: Rules) -> Result<Self> {
        self.set_rules(rules)?;
        Ok(self)
    }

    /// The width, the height and the number of floors.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rules of movement.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The cost of a cell, which is [`WALL`](crate::WALL) for a wall.
    ///
    /// # Errors
    /// If the position is outside the grid.
    #[inline]
    pub fn cost(&self, pos: impl Into<Pos>) -> Result<f64> {
        Ok(self.cells.get(self.size.index_of(self.size.check(pos)?)))
    }

    /// The costs of all cells.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.size.cells() as usize).map(|index| self.cells.get(index))
    }

    /// Every closed side, in the order of the cells.
    pub fn closed_sides(&self) -> impl Iterator<Item = (Pos, Side)> {
        let mut cells: Vec<_> = self.barriers.cells(self.tiling).collect();
        cells.sort_unstable_by_key(|&pos| self.size.index_of(pos));
        cells.into_iter().flat_map(|pos| {
            let flags = self.barriers.flags(self.tiling, pos);
            Side::ALL
                .iter()
                .filter(move |side| flags & side.bit() != 0)
                .map(move |&side| (pos, side))
        })
    }

    /// A copy of a portal, unless it was removed.
    pub fn portal(&self, id: PortalId) -> Option<Portal> {
        self.portals.get(id).map(|portal| portal.describe(self.size))
    }

    /// A copy of every portal, in the order in which they were added.
    pub fn portals(&self) -> impl Iterator<Item = (PortalId, Portal)> {
        let mut portals: Vec<_> = self.portals.iter().collect();
        portals.sort_unstable_by_key(|portal| portal.id);
        portals.into_iter().map(|portal| (portal.id, portal.describe(self.size)))
    }

    /// The number of portals, and of their cells in all, without copying any.
    pub fn portal_counts(&self) -> (usize, usize) {
        (self.portals.iter().count(), self.portals.pad_count())
    }

    /// The number of cells in each connected area, largest first.
    ///
    /// Two cells are in one area if steps and jumps join them, whichever way those lead.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn area_sizes(&self) -> Result<Vec<u64>> {
        areas::sizes(self)
    }

    /// About how many bytes the grid holds, with all that it has derived for itself so far.
    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + self.cells.memory()
            + self.barriers.memory()
            + self.portals.memory()
            + self.journal.memory()
            + self.areas.memory()
            + self.planes.memory()
            + self.index_memory()
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("size", &self.size)
            .field("rules", &self.rules)
            .field("portals", &self.portals.iter().count())
            .finish_non_exhaustive()
    }
}
