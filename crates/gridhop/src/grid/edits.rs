//! Every way to change a grid.

use super::Grid;
use super::units::check_size;
use crate::heading::Heading;
use crate::{Portal, PortalId, Pos, Result, Rules, Side};

impl Grid {
    /// Changes the rules of movement.
    ///
    /// # Errors
    /// If the diagonal is not from 1 to 2, or hexagons would wrap across an odd count of their
    /// staggered rows or columns, or the grid has lengths or a large unit, which hexagons cannot.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        self.units().try_for_each(|unit| check_size(unit.size, rules))?;
        if rules != self.rules() {
            self.map.set_rules(rules, &mut self.derived)?;
            self.remake_units();
        }
        Ok(())
    }

    /// Changes the cost of a cell; [`WALL`](crate::WALL) makes it a wall.
    ///
    /// The cell then has no kind, and costs this for every unit.
    ///
    /// # Errors
    /// If the position is outside the grid, or the cost is not from 0 to
    /// [`MAX_COST`](crate::MAX_COST).
    pub fn set_cost(&mut self, pos: impl Into<Pos>, cost: f64) -> Result<()> {
        let pos = pos.into();
        self.set_cell(pos, cost, None)?;
        self.units_follow_cells(pos, pos);
        Ok(())
    }

    /// Closes or opens one side of a cell. The cell cannot be left by a closed side, but can still
    /// be entered through it, as over a ledge. Hexagons ignore closed sides.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn set_closed(&mut self, pos: impl Into<Pos>, side: Side, closed: bool) -> Result<()> {
        let pos = pos.into();
        if self.map.set_closed((pos, side), closed, &mut self.derived)? {
            self.units_follow_cells(pos, pos);
        }
        Ok(())
    }

    /// Closes or opens a side of a cell together with the side that faces it.
    ///
    /// At an edge, a side faces another only if the grid wraps there at the time of this call.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn set_thin_wall(&mut self, pos: impl Into<Pos>, side: Side, closed: bool) -> Result<()> {
        let pos = pos.into();
        if !self.map.set_thin_wall((pos, side), closed, &mut self.derived)? {
            return Ok(());
        }
        let heading = Heading::of_side(side);
        let beyond = heading.neighbour(pos, self.size(), self.rules().wrap);
        match (beyond.filter(|&it| it == heading.moved(pos, 1)), side) {
            (Some(next), Side::East | Side::South) => self.units_follow_cells(pos, next),
            (Some(next), _) => self.units_follow_cells(next, pos),
            (None, _) => {
                beyond.into_iter().chain([pos]).for_each(|it| self.units_follow_cells(it, it));
            }
        }
        Ok(())
    }

    /// Replaces all closed sides by one mask for each cell, a sum of [`Side::bit`]s.
    ///
    /// # Errors
    /// If there is not one mask for each cell, or a mask is over 15.
    pub fn set_closed_masks(&mut self, masks: &[u8]) -> Result<()> {
        self.map.set_closed_masks(masks, &mut self.derived)?;
        self.remake_units();
        Ok(())
    }

    /// Adds a portal, and returns the handle by which to remove it.
    ///
    /// # Errors
    /// If one of its cells is outside the grid, or its cost is not from 0 to
    /// [`MAX_COST`](crate::MAX_COST).
    pub fn add_portal(&mut self, portal: Portal) -> Result<PortalId> {
        let id = self.map.add_portal(portal, &mut self.derived)?;
        self.units_follow_portal(id, None);
        Ok(id)
    }

    /// Removes a portal and returns it. To change a portal, add it again in its new form.
    ///
    /// # Errors
    /// If the portal is not in this grid.
    pub fn remove_portal(&mut self, id: PortalId) -> Result<Portal> {
        let trap = self.map.portals.get(id).and_then(|portal| self.map.trap_of(portal));
        let portal = self.map.remove_portal(id, &mut self.derived)?;
        self.units_follow_portal(id, trap);
        Ok(portal)
    }
}
