//! Every way to change a map. An edit that fails changes nothing.

use std::sync::Arc;

use super::Map;
use super::barriers::{Barriers, TRAPPED};
use super::cells::{Storage, checked};
use super::journal::{Change, Journal};
use super::palette::WALL_CODE;
use crate::heading::Heading;
use crate::memory::check_room;
use crate::portal::StoredPortal;
use crate::{Error, Portal, PortalId, PortalKind, Pos, Result, Rules, Side, WALL};

/// Keeps what was derived from a map right.
pub(crate) trait Observer {
    /// Follows a local edit. One that `opens` a way may join cells that were apart.
    fn changed(&mut self, map: &Map, change: &Change, opens: bool);
    fn changed_throughout(&mut self);
}

impl Map {
    pub(crate) fn set_rules(&mut self, rules: Rules, observer: &mut impl Observer) -> Result<()> {
        if rules.checked(self.size)? != self.rules {
            self.rules = rules;
            self.changed_throughout(observer);
        }
        Ok(())
    }

    pub(crate) fn set_cost(
        &mut self,
        pos: Pos,
        cost: f64,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let index = self.size.index_of(self.size.check(pos)?);
        let (old, cost) = (self.cells.get(index), checked(cost, || pos)?);
        if cost != old {
            if Arc::strong_count(&self.cells) > 1 {
                check_room(self.cells.memory())?;
            }
            Arc::make_mut(&mut self.cells).set(index, cost)?;
            self.changed(Change::Cell(pos), old == WALL, observer);
        }
        Ok(())
    }

    pub(crate) fn rewrites_cells(&self, cells: &[Pos], costs: &[f64]) -> bool {
        let old = |pos| Some(self.cells.get(self.size.index_of(self.size.check(pos).ok()?)));
        let changes = cells.iter().zip(costs).filter_map(|(&pos, &new)| Some((old(pos)?, new)));
        let mut changes = changes.filter(|(old, new)| old != new);
        match &self.cells.storage {
            _ if Arc::strong_count(&self.cells) > 1 => changes.next().is_some(),
            Storage::Coded { palette, .. } => {
                palette.entries().len() + cells.len() > WALL_CODE.into()
                    && palette.overflows(changes)
            }
            Storage::Wide(_) => false,
        }
    }

    fn is_closed(&self, pos: Pos, side: Side) -> Result<bool> {
        Ok(self.barriers.flags(self.tiling, self.size.check(pos)?) & side.bit() != 0)
    }

    pub(crate) fn set_closed(
        &mut self,
        (pos, side): (Pos, Side),
        closed: bool,
        observer: &mut impl Observer,
    ) -> Result<()> {
        if closed == self.is_closed(pos, side)? {
            return Ok(());
        }
        if closed {
            self.barriers.raise(self.tiling, pos, side.bit())?;
        } else {
            self.barriers.lower(self.tiling, pos, side.bit());
        }
        self.changed(Change::Cell(pos), !closed, observer);
        Ok(())
    }

    pub(crate) fn set_thin_wall(
        &mut self,
        (pos, side): (Pos, Side),
        closed: bool,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (was_closed, heading) = (self.is_closed(pos, side)?, Heading::of_side(side));
        self.set_closed((pos, side), closed, observer)?;
        let Some(beyond) = heading.neighbour(pos, self.size, self.rules.wrap) else {
            return Ok(());
        };
        let facing = Side::ALL[heading.opposite().index()];
        self.set_closed((beyond, facing), closed, observer)
            .or_else(|error| self.set_closed((pos, side), was_closed, observer).and(Err(error)))
    }

    pub(crate) fn set_closed_masks(
        &mut self,
        masks: &[u8],
        observer: &mut impl Observer,
    ) -> Result<()> {
        self.size.check_length(masks.len())?;
        let mut barriers = Barriers::default();
        for (index, &mask) in masks.iter().enumerate().filter(|(_, mask)| **mask != 0) {
            let pos = self.size.pos(index);
            if mask >= TRAPPED {
                return Err(Error::BadMask { pos, mask });
            }
            barriers.raise(self.tiling, pos, mask)?;
        }
        for trap in self.portals.iter().filter_map(|portal| self.trap_of(portal)) {
            barriers.raise(self.tiling, trap, TRAPPED)?;
        }
        self.barriers = barriers;
        self.changed_throughout(observer);
        Ok(())
    }

    pub(crate) fn add_portal(
        &mut self,
        portal: Portal,
        observer: &mut impl Observer,
    ) -> Result<PortalId> {
        let portal = self.portals.prepare(portal, self.size)?;
        if let Some(trap) = self.trap_of(&portal) {
            self.barriers.raise(self.tiling, trap, TRAPPED)?;
            self.changed(Change::Cell(trap), false, observer);
        }
        let id = portal.id;
        self.portals.insert(portal.clone(), self.size);
        self.changed(Change::Portal(portal), true, observer);
        Ok(id)
    }

    pub(crate) fn remove_portal(
        &mut self,
        id: PortalId,
        observer: &mut impl Observer,
    ) -> Result<Portal> {
        let portal = self.portals.get(id).ok_or(Error::UnknownPortal)?;
        check_room(portal.cells.len() * size_of::<Pos>())?;
        if let Some(trap) = self.trap_of(portal) {
            let pads = self.portals.pads(self.size, &mut |_, _| Ok(()))?.get(self.tiling.id(trap));
            let still_trapped = (pads.iter().flat_map(|pads| &pads.by_portal))
                .filter_map(|&(slot, _)| self.portals.in_slot(slot))
                .any(|other| other.id != id && self.trap_of(other) == Some(trap));
            if !still_trapped {
                self.barriers.lower(self.tiling, trap, TRAPPED);
                self.changed(Change::Cell(trap), true, observer);
            }
        }
        let portal = self.portals.remove(id, self.size).ok_or(Error::UnknownPortal)?;
        let described = portal.describe(self.size);
        self.changed(Change::Portal(portal), false, observer);
        Ok(described)
    }

    /// The first cell of a forced link.
    fn trap_of(&self, portal: &StoredPortal) -> Option<Pos> {
        (portal.kind == PortalKind::Forced).then(|| self.size.pos(portal.cells[0] as usize))
    }

    fn changed(&mut self, change: Change, opens: bool, observer: &mut impl Observer) {
        observer.changed(self, &change, opens);
        self.journal.record(change);
    }

    fn changed_throughout(&mut self, observer: &mut impl Observer) {
        observer.changed_throughout();
        self.journal = Journal::default();
    }
}
