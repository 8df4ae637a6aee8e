//! Every way to change a map. An edit that fails changes nothing.

use super::Map;
use super::barriers::{Barriers, TRAPPED};
use super::cells::checked;
use super::journal::{Change, Journal};
use super::measures::{Measures, Relief};
use crate::heading::Heading;
use crate::memory::check_room;
use crate::portal::StoredPortal;
use crate::{Error, Lengths, Portal, PortalId, PortalKind, Pos, Result, Rules, Side, WALL};

/// Keeps what was derived from a map right.
pub(crate) trait Observer {
    /// Follows a local edit. One that `opens` a way may join cells that were apart.
    fn changed(&mut self, map: &Map, change: &Change, opens: bool);
    fn changed_throughout(&mut self);
}

impl Map {
    pub(crate) fn set_rules(&mut self, rules: Rules, observer: &mut impl Observer) -> Result<()> {
        self.set_measures(rules, self.lengths().clone(), self.relief().cloned(), observer)
    }

    /// Every cell that has no height must be a wall.
    pub(crate) fn set_measures(
        &mut self,
        rules: Rules,
        lengths: Lengths,
        relief: Option<Relief>,
        observer: &mut impl Observer,
    ) -> Result<()> {
        lengths.check(self.size, rules.checked(self.size)?.moves)?;
        (self.measures, self.rules) = (Measures::of(rules, lengths, relief)?, rules);
        self.changed_throughout(observer);
        Ok(())
    }

    pub(crate) fn set_cost(
        &mut self,
        pos: Pos,
        cost: f64,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let (old, cost) = (self.cells.get(self.size.check(pos)?), checked(cost, || pos)?);
        if cost != old {
            self.cells.set(pos, cost)?;
            self.changed(Change::Cell(pos), old == WALL, observer);
        }
        Ok(())
    }

    /// Notes that a cell has changed for some unit, though its cost here has not.
    pub(crate) fn touch(&mut self, pos: Pos, observer: &mut impl Observer) {
        self.changed(Change::Cell(pos), false, observer);
    }

    /// Gives a cell just these flags of barriers.
    pub(crate) fn set_flags(
        &mut self,
        pos: Pos,
        flags: u8,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let old = self.barriers.set(self.tiling, pos, flags)?;
        if flags != old {
            self.changed(Change::Cell(pos), old & !flags != 0, observer);
        }
        Ok(())
    }

    fn is_closed(&self, pos: Pos, side: Side) -> Result<bool> {
        Ok(self.barriers.flags(self.tiling, self.size.check(pos)?) & side.bit() != 0)
    }

    /// Says whether that is a change.
    pub(crate) fn set_closed(
        &mut self,
        (pos, side): (Pos, Side),
        closed: bool,
        observer: &mut impl Observer,
    ) -> Result<bool> {
        if closed == self.is_closed(pos, side)? {
            return Ok(false);
        }
        if closed {
            self.barriers.raise(self.tiling, pos, side.bit())?;
        } else {
            self.barriers.lower(self.tiling, pos, side.bit());
        }
        self.changed(Change::Cell(pos), !closed, observer);
        Ok(true)
    }

    /// Says whether that is a change.
    pub(crate) fn set_thin_wall(
        &mut self,
        (pos, side): (Pos, Side),
        closed: bool,
        observer: &mut impl Observer,
    ) -> Result<bool> {
        let (was_closed, heading) = (self.is_closed(pos, side)?, Heading::of_side(side));
        let is_change = self.set_closed((pos, side), closed, observer)?;
        let Some(beyond) = heading.neighbour(pos, self.size, self.rules.wrap) else {
            return Ok(is_change);
        };
        let facing = Side::ALL[heading.opposite().index()];
        self.set_closed((beyond, facing), closed, observer)
            .map(|also| is_change || also)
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
        self.insert_portal(portal, observer);
        Ok(id)
    }

    /// Adds the jumps of a portal that has its slot already, and not its trap.
    #[inline(always)]
    pub(crate) fn insert_portal(&mut self, portal: StoredPortal, observer: &mut impl Observer) {
        self.portals.insert(portal.clone(), self.size);
        self.changed(Change::Portal(portal), true, observer);
    }

    /// Takes away the jumps of a portal, if it has that, and not its trap.
    pub(crate) fn withdraw_portal(&mut self, id: PortalId, observer: &mut impl Observer) {
        if let Some(portal) = self.portals.remove(id, self.size) {
            self.changed(Change::Portal(portal), false, observer);
        }
    }

    pub(crate) fn remove_portal(
        &mut self,
        id: PortalId,
        observer: &mut impl Observer,
    ) -> Result<Portal> {
        let portal = self.portals.get(id).ok_or(Error::UnknownPortal)?;
        check_room(portal.cells.len() * size_of::<Pos>())?;
        let described = portal.describe(self.size);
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
        self.withdraw_portal(id, observer);
        Ok(described)
    }

    /// The first cell of a forced link.
    pub(crate) fn trap_of(&self, portal: &StoredPortal) -> Option<Pos> {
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
