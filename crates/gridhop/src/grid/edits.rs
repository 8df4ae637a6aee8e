//! Every way to change a grid. Each keeps right whatever the grid has derived for itself.

use std::sync::Arc;

use super::areas::LazyAreas;
use super::barriers::{Barriers, TRAPPED};
use super::journal::{Change, Journal};
use super::view::{Heading, neighbour};
use crate::{Error, Grid, Portal, PortalId, PortalKind, Pos, Result, Rules, Side, WALL};

impl Grid {
    /// Changes the rules of movement.
    ///
    /// # Errors
    /// If the diagonal is not from 1 to 2, or hexagons would wrap across an odd count of their
    /// staggered rows or columns.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        if rules.checked(self.size)? != self.rules {
            self.rules = rules;
            self.changed_throughout();
        }
        Ok(())
    }

    /// Changes the cost of a cell; [`WALL`] makes it a wall.
    ///
    /// # Errors
    /// If the position is outside the grid, or the cost is not from 0 to
    /// [`MAX_COST`](crate::MAX_COST).
    pub fn set_cost(&mut self, pos: impl Into<Pos>, cost: f64) -> Result<()> {
        let pos = pos.into();
        let old = self.cost(pos)?;
        if cost != old {
            if Arc::strong_count(&self.cells) > 1 {
                // The copy would abort for want of memory, so ask for that first.
                std::hint::black_box(Vec::<u8>::new()).try_reserve_exact(self.cells.memory())?;
            }
            Arc::make_mut(&mut self.cells).set(self.size, pos, cost)?;
            self.changed(Change::Cell(pos), old == WALL);
        }
        Ok(())
    }

    /// Closes or opens one side of a cell. The cell cannot be left by a closed side, but can still
    /// be entered through it, as over a ledge. Hexagons ignore closed sides.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn set_closed(&mut self, pos: impl Into<Pos>, side: Side, closed: bool) -> Result<()> {
        let pos = self.size.check(pos)?;
        if closed == (self.barriers.flags(self.tiling, pos) & side.bit() != 0) {
            return Ok(());
        }
        if closed {
            self.barriers.raise(self.tiling, pos, side.bit())?;
        } else {
            self.barriers.lower(self.tiling, pos, side.bit());
        }
        self.changed(Change::Cell(pos), !closed);
        Ok(())
    }

    /// Closes or opens a side of a cell together with the side that faces it.
    ///
    /// At an edge, a side faces another only if the grid wraps there at the time of this call.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn set_thin_wall(&mut self, pos: impl Into<Pos>, side: Side, closed: bool) -> Result<()> {
        let pos = self.size.check(pos)?;
        let was_closed = self.barriers.flags(self.tiling, pos) & side.bit() != 0;
        self.set_closed(pos, side, closed)?;
        let heading = Heading::ALL[side as usize];
        let Some(beyond) = neighbour(self.size, self.rules.wrap, pos, heading) else {
            return Ok(());
        };
        let facing = Side::ALL[heading.opposite().index()];
        self.set_closed(beyond, facing, closed)
            .or_else(|error| self.set_closed(pos, side, was_closed).and(Err(error)))
    }

    /// Replaces all closed sides by one mask for each cell, a sum of [`Side::bit`]s.
    ///
    /// # Errors
    /// If there is not one mask for each cell, or a mask is over 15.
    pub fn set_closed_masks(&mut self, masks: &[u8]) -> Result<()> {
        self.size.check_length(masks.len())?;
        let mut barriers = Barriers::default();
        for (index, &mask) in masks.iter().enumerate().filter(|(_, mask)| **mask != 0) {
            let pos = self.size.pos(index);
            if mask >= TRAPPED {
                return Err(Error::BadMask { pos, mask });
            }
            barriers.raise(self.tiling, pos, mask)?;
        }
        for pos in self.barriers.cells(self.tiling) {
            barriers.raise(self.tiling, pos, self.barriers.flags(self.tiling, pos) & TRAPPED)?;
        }
        self.barriers = barriers;
        self.changed_throughout();
        Ok(())
    }

    /// Adds a portal, and returns the handle by which to remove it.
    ///
    /// # Errors
    /// If one of its cells is outside the grid, or its cost is not from 0 to
    /// [`MAX_COST`](crate::MAX_COST).
    pub fn add_portal(&mut self, portal: Portal) -> Result<PortalId> {
        let portal = self.portals.prepare(portal, self.size)?;
        if portal.kind == PortalKind::Forced {
            let trap = self.size.pos(portal.cells[0] as usize);
            self.barriers.raise(self.tiling, trap, TRAPPED)?;
            self.changed(Change::Cell(trap), false);
        }
        let id = portal.id;
        self.portals.insert(portal.clone(), self.size);
        self.changed(Change::Portal(portal), true);
        Ok(id)
    }

    /// Removes a portal and returns it. To change a portal, add it again in its new form.
    ///
    /// # Errors
    /// If the portal is not in this grid.
    pub fn remove_portal(&mut self, id: PortalId) -> Result<Portal> {
        let portal = self.portals.get(id).ok_or(Error::UnknownPortal)?;
        if portal.kind == PortalKind::Forced {
            let first = portal.cells[0];
            let trap = self.size.pos(first as usize);
            let pads = self.portals.pads(self.size)?.get(self.tiling.id(trap));
            let still_trapped = (pads.iter().flat_map(|pads| &pads.by_portal))
                .filter_map(|&(slot, _)| self.portals.in_slot(slot))
                .any(|other| {
                    other.id != id && other.kind == portal.kind && other.cells[0] == first
                });
            if !still_trapped {
                self.barriers.lower(self.tiling, trap, TRAPPED);
                self.changed(Change::Cell(trap), true);
            }
        }
        let portal = self.portals.remove(id, self.size).ok_or(Error::UnknownPortal)?;
        let described = portal.describe(self.size);
        self.changed(Change::Portal(portal), false);
        Ok(described)
    }

    /// Follows every local edit. One that `opens` a way may join areas that were apart.
    fn changed(&mut self, change: Change, opens: bool) {
        if opens {
            self.areas = LazyAreas::default();
        }
        match &change {
            Change::Cell(pos) => self.planes.forget(self.size, [*pos]),
            Change::Portal(portal) => self.planes.forget(self.size, portal.positions(self.size)),
        }
        self.journal.record(change);
    }

    fn changed_throughout(&mut self) {
        self.areas = LazyAreas::default();
        self.journal = Journal::new();
    }
}
