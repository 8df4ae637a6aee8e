//! Every way to change a grid.

use super::Grid;
use crate::{Portal, PortalId, Pos, Result, Rules, Side};

impl Grid {
    /// Changes the rules of movement.
    ///
    /// # Errors
    /// If the diagonal is not from 1 to 2, or hexagons would wrap across an odd count of their
    /// staggered rows or columns.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        self.map.set_rules(rules, &mut self.derived)
    }

    /// Changes the cost of a cell; [`WALL`](crate::WALL) makes it a wall.
    ///
    /// # Errors
    /// If the position is outside the grid, or the cost is not from 0 to
    /// [`MAX_COST`](crate::MAX_COST).
    pub fn set_cost(&mut self, pos: impl Into<Pos>, cost: f64) -> Result<()> {
        self.map.set_cost(pos.into(), cost, &mut self.derived)
    }

    /// Whether setting these costs would copy or widen all cells, which a binding may want to do
    /// aside. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn rewrites_cells(&self, cells: &[Pos], costs: &[f64]) -> bool {
        self.map.rewrites_cells(cells, costs)
    }

    /// Closes or opens one side of a cell. The cell cannot be left by a closed side, but can still
    /// be entered through it, as over a ledge. Hexagons ignore closed sides.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn set_closed(&mut self, pos: impl Into<Pos>, side: Side, closed: bool) -> Result<()> {
        self.map.set_closed((pos.into(), side), closed, &mut self.derived)
    }

    /// Closes or opens a side of a cell together with the side that faces it.
    ///
    /// At an edge, a side faces another only if the grid wraps there at the time of this call.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn set_thin_wall(&mut self, pos: impl Into<Pos>, side: Side, closed: bool) -> Result<()> {
        self.map.set_thin_wall((pos.into(), side), closed, &mut self.derived)
    }

    /// Replaces all closed sides by one mask for each cell, a sum of [`Side::bit`]s.
    ///
    /// # Errors
    /// If there is not one mask for each cell, or a mask is over 15.
    pub fn set_closed_masks(&mut self, masks: &[u8]) -> Result<()> {
        self.map.set_closed_masks(masks, &mut self.derived)
    }

    /// Adds a portal, and returns the handle by which to remove it.
    ///
    /// # Errors
    /// If one of its cells is outside the grid, or its cost is not from 0 to
    /// [`MAX_COST`](crate::MAX_COST).
    pub fn add_portal(&mut self, portal: Portal) -> Result<PortalId> {
        self.map.add_portal(portal, &mut self.derived)
    }

    /// Removes a portal and returns it. To change a portal, add it again in its new form.
    ///
    /// # Errors
    /// If the portal is not in this grid.
    pub fn remove_portal(&mut self, id: PortalId) -> Result<Portal> {
        self.map.remove_portal(id, &mut self.derived)
    }
}
