//! The facade: a map, and what has been derived from it, kept current together.

mod edits;
mod index;
mod kinds;
mod measures;
mod units;

use std::fmt;
use std::sync::OnceLock;

use self::units::Units;
pub(crate) use self::units::Walker;
use crate::engines::areas;
use crate::map::Map;
use crate::map::cells::Cells;
use crate::map::journal::unique_number;
use crate::map::kinds::Kinds;
use crate::map::measures::Measures;
use crate::plan::Derived;
use crate::sort::Sort;
use crate::steps::View;
use crate::{Portal, PortalId, Pos, Result, Rules, Side, Size};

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
pub struct Grid {
    pub(crate) map: Map,
    pub(crate) derived: Derived,
    kinds: Option<Box<Kinds>>,
    units: Units,
    /// A number that only this grid and its clones have.
    lineage: OnceLock<u64>,
}

/// It takes no time for the cells, which the two share. An edit of either copies a few of them.
impl Clone for Grid {
    fn clone(&self) -> Self {
        let (map, derived) = (self.map.clone(), self.derived.clone());
        let (kinds, units) = (self.kinds.clone(), self.units.clone());
        Self { map, derived, kinds, units, lineage: self.lineage().into() }
    }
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
    /// Each code is a *kind* of cell, for which a [`Unit`](crate::Unit) can have its own cost. The
    /// grid keeps `codes` rather than copy them, unless two kinds in use cost the same.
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
        let (cells, kinds) = Cells::from_kinds(size, codes, costs)?;
        Ok(Self { kinds: Some(kinds.into()), ..Self::of(size, cells) })
    }

    /// A four-way grid whose cells all have one cost.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn filled(size: impl Into<Size>, cost: f64) -> Result<Self> {
        let size = size.into().checked()?;
        Ok(Self::of(size, Cells::filled(size, cost)?))
    }

    #[inline]
    pub(crate) fn of(size: Size, cells: Cells) -> Self {
        Self::on(Map::new(size, cells))
    }

    #[inline]
    fn on(map: Map) -> Self {
        let (derived, kinds, units, lineage) = Default::default();
        Self { map, derived, kinds, units, lineage }
    }

    pub(crate) fn lineage(&self) -> u64 {
        *self.lineage.get_or_init(unique_number)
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
        self.map.size
    }

    /// The rules of movement.
    pub fn rules(&self) -> Rules {
        self.map.rules
    }

    /// The cost of a cell, which is [`WALL`](crate::WALL) for a wall.
    ///
    /// # Errors
    /// If the position is outside the grid.
    #[inline]
    pub fn cost(&self, pos: impl Into<Pos>) -> Result<f64> {
        Ok(self.map.cells.get(self.map.size.check(pos)?))
    }

    /// The costs of all cells.
    pub fn costs(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.map.size.cells() as usize).map(|index| self.map.cells.at_index(index))
    }

    /// Every closed side, in the order of the cells.
    pub fn closed_sides(&self) -> impl Iterator<Item = (Pos, Side)> {
        self.map.barriers.cells(self.map.tiling).flat_map(|pos| {
            let flags = self.map.barriers.flags(self.map.tiling, pos);
            Side::ALL
                .iter()
                .filter(move |side| flags & side.bit() != 0)
                .map(move |&side| (pos, side))
        })
    }

    /// A copy of a portal, unless it was removed.
    pub fn portal(&self, id: PortalId) -> Option<Portal> {
        self.map.portals.get(id).map(|portal| portal.describe(self.map.size))
    }

    /// A copy of every portal, in the order in which they were added.
    pub fn portals(&self) -> impl Iterator<Item = (PortalId, Portal)> {
        let mut portals: Vec<_> = self.map.portals.iter().collect();
        portals.arrange_by_key(|portal| portal.id);
        portals.into_iter().map(|portal| (portal.id, portal.describe(self.map.size)))
    }

    /// The number of cells in each connected area, largest first.
    ///
    /// Two cells are in one area if steps and jumps join them, whichever way those lead.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn area_sizes(&self) -> Result<Vec<u64>> {
        areas::sizes(&View::whole(&self.map, &mut |_, _| Ok(()))?)
    }

    /// About how many bytes the grid holds, with all that it has derived for itself so far.
    pub fn memory(&self) -> usize {
        self.unshared_memory() + self.map.measures.as_deref().map_or(0, Measures::memory)
    }

    /// Without what it shares with the grids of its units.
    fn unshared_memory(&self) -> usize {
        let kinds = self.kinds.as_deref().map_or(0, Kinds::memory);
        size_of::<Self>() + self.map.memory() + self.derived.memory() + kinds + self.units.memory()
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("size", &self.map.size)
            .field("rules", &self.map.rules)
            .field("portals", &self.map.portals.len())
            .finish_non_exhaustive()
    }
}
