//! The rules of jumping. A *pad* is a cell that belongs to a portal.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::restrictions::is_marked;
use super::view::View;
use crate::heading::Direction;
use crate::portal::StoredPortal;
use crate::progress::Watch;
use crate::tiling::{TILE, places};
use crate::{PortalKind, Pos, Result};

/// Where a portal leads from one of its cells.
#[derive(Clone, Copy)]
pub(crate) enum Landing {
    /// To any cell of the group.
    Group,
    At(Pos),
}

impl StoredPortal {
    /// The indices of the cells by which a search enters it. It leaves by those of the reverse.
    #[inline]
    pub(crate) fn entrances(&self, direction: Direction) -> &[u32] {
        match (self.kind, direction) {
            (PortalKind::Group | PortalKind::TwoWay, _) => &self.cells,
            (PortalKind::Link | PortalKind::Forced, Direction::Forward) => &self.cells[..1],
            (PortalKind::Link | PortalKind::Forced, Direction::Backward) => &self.cells[1..],
        }
    }

    /// Whether one of its cells is among its [`entrances`](Self::entrances).
    #[inline]
    pub(crate) fn is_entered_by(&self, cell: u32, direction: Direction) -> bool {
        self.is_group() || self.entrances(direction).contains(&cell)
    }

    #[inline]
    pub(crate) fn is_group(&self) -> bool {
        self.kind == PortalKind::Group
    }

    /// Whether its name or one of its tags is among some sorted words.
    #[inline]
    pub(super) fn is_among(&self, words: &[String]) -> bool {
        !words.is_empty()
            && self.words().any(|own| words.binary_search_by(|it| (**it).cmp(own)).is_ok())
    }

    /// For a link, the end that is not `cell`.
    #[inline]
    pub(crate) fn other_end(&self, cell: u32) -> u32 {
        self.cells[0] ^ self.cells[1] ^ cell
    }
}

impl<'a> View<'a> {
    /// The cells of all portals, on or off. A cell counts once for each portal that it is in.
    #[inline(always)]
    pub(crate) fn pad_count(&self) -> usize {
        self.map.portals.pad_count()
    }

    /// The least and the greatest cost of a jump.
    #[inline]
    pub(crate) fn jump_costs(&self) -> Option<(f64, f64)> {
        self.map.portals.cost_range()
    }

    /// The portals that are on.
    pub(crate) fn portals(&self) -> impl Iterator<Item = &'a StoredPortal> + use<'a> {
        let view = *self;
        self.map.portals.iter().filter(move |portal| view.is_on(portal))
    }

    /// The portal in a slot, if it is on.
    #[inline]
    pub(crate) fn portal(&self, slot: u32) -> Option<&'a StoredPortal> {
        self.map.portals.in_slot(slot).filter(|portal| self.is_on(portal))
    }

    #[inline]
    fn is_on(&self, portal: &StoredPortal) -> bool {
        self.restrictions.is_none_or(|restrictions| !portal.is_among(&restrictions.without))
    }

    /// Whether a search may enter a portal by a pad. A walker that must stop there jumps no further.
    #[inline]
    fn may_enter_by(&self, pad: Pos, direction: Direction) -> bool {
        direction == Direction::Backward
            || self.altered().is_none_or(|it| !is_marked(&it.marks.halts, self.map, pad))
    }

    /// The cells among some of a group's by which a search enters it. It leaves by those of the reverse.
    #[inline]
    pub(crate) fn entrances_among(
        &self,
        cells: &'a [u32],
        direction: Direction,
    ) -> impl Iterator<Item = Pos> + use<'a> {
        let view = *self;
        self.ground_among(cells).filter(move |&pos| view.may_enter_by(pos, direction))
    }

    /// The cells among some indices that are not walls. No jump starts or ends on any other.
    #[inline]
    pub(crate) fn ground_among(&self, cells: &'a [u32]) -> impl Iterator<Item = Pos> + use<'a> {
        let view = *self;
        self.size().positions(cells).filter(move |&pos| view.is_ground(pos))
    }

    /// The pads of a tile.
    #[inline(always)]
    pub(crate) fn pads_in(&self, tile: u32) -> u64 {
        debug_assert!(self.pads.is_some() || self.pad_count() == 0);
        self.pads.and_then(|pads| pads.get(tile)).map_or(0, |pads| pads.all)
    }

    /// The slot of each portal that has cells in a tile, with those cells.
    #[inline(always)]
    pub(crate) fn portals_in(&self, tile: u32) -> &'a [(u32, u64)] {
        debug_assert!(self.pads.is_some() || self.pad_count() == 0);
        self.pads.and_then(|pads| pads.get(tile)).map_or(&[], |pads| &pads.by_portal)
    }

    #[inline(always)]
    pub(crate) fn is_pad(&self, pos: Pos) -> bool {
        self.pads.is_some() && self.pads_in(self.tiling().id(pos)) & pos.bit() != 0
    }

    /// The slots of the portals that a cell is in.
    #[inline(always)]
    fn slots_at(&self, pos: Pos) -> impl Iterator<Item = u32> + use<'a> {
        let portals = if self.is_pad(pos) { self.portals_in(self.tiling().id(pos)) } else { &[] };
        portals.iter().filter(move |(_, cells)| cells & pos.bit() != 0).map(|&(slot, _)| slot)
    }

    /// The portals that a search enters by the ground cell `pos`, wherever they lead.
    #[inline(always)]
    pub(crate) fn portals_from(
        &self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = &'a StoredPortal> + use<'a> {
        let view = *self;
        self.slots_at(pos).filter_map(move |slot| view.entered(slot, pos, direction))
    }

    /// The jumps from the ground cell `pos`, or going backward, to it.
    #[inline(always)]
    pub(crate) fn jumps(
        &self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = (&'a StoredPortal, Landing)> + use<'a> {
        let view = *self;
        self.slots_at(pos).filter_map(move |slot| view.jump(slot, pos, direction))
    }

    /// The one of those [`jumps`](Self::jumps) through the portal in a slot, which has the cell.
    #[inline]
    pub(crate) fn jump(
        &self,
        slot: u32,
        pos: Pos,
        direction: Direction,
    ) -> Option<(&'a StoredPortal, Landing)> {
        let portal = self.entered(slot, pos, direction)?;
        if portal.is_group() {
            return Some((portal, Landing::Group));
        }
        let far = self.size().pos(portal.other_end(self.size().index_of(pos) as u32) as usize);
        let lands = self.is_ground(far) && self.may_enter_by(far, direction.reversed());
        lands.then_some((portal, Landing::At(far)))
    }

    /// The portal in a slot, if a search enters it by `pos`, which is one of its cells.
    #[inline]
    pub(crate) fn entered(
        &self,
        slot: u32,
        pos: Pos,
        direction: Direction,
    ) -> Option<&'a StoredPortal> {
        let cell = self.size().index_of(pos) as u32;
        self.portal(slot)
            .filter(|it| it.is_entered_by(cell, direction) && self.may_enter_by(pos, direction))
    }
}

/// Up to this many pads are listed anew for each question. That spares a grid which is asked only
/// once from making its table of pads.
const FEW: usize = 64;

/// The memory of a [`PadFinder`].
#[derive(Debug, Clone)]
pub(crate) struct PadList {
    count: usize,
    cells: [u32; FEW],
    positions: [Pos; FEW],
    slots: [u32; FEW],
}

impl Default for PadList {
    fn default() -> Self {
        Self { count: 0, cells: [0; FEW], positions: [Pos::default(); FEW], slots: [0; FEW] }
    }
}

impl PadList {
    /// Lists the pads if they are few, and otherwise has the map derive its table of them.
    pub(crate) fn prepare<'a>(&mut self, view: View<'a>, watch: Watch<'_>) -> Result<View<'a>> {
        self.count = 0;
        if view.pad_count() > FEW {
            return view.with_pads(watch);
        }
        for portal in view.portals() {
            for &cell in portal.cells.iter() {
                self.cells[self.count] = cell;
                self.positions[self.count] = view.size().pos(cell as usize);
                self.slots[self.count] = portal.id.slot;
                self.count += 1;
            }
        }
        Ok(View { pads: None, ..view })
    }
}

/// Finds pads by cell, given a list and the view that [`PadList::prepare`] gave for it.
#[derive(Clone, Copy)]
pub(crate) struct PadFinder<'a> {
    pub(crate) view: &'a View<'a>,
    pub(crate) list: &'a PadList,
}

impl<'a> PadFinder<'a> {
    /// Calls `mark` with cells of a square and the pads among the eight cells from each on, as
    /// bits. The side is a power of two, of which the square's corner is a multiple.
    #[inline(always)]
    pub(crate) fn each_in_square(self, origin: Pos, side: u32, mut mark: impl FnMut(Pos, u8)) {
        for &pos in &self.list.positions[..self.list.count] {
            let offset = pos.x ^ origin.x | pos.y ^ origin.y;
            mark(pos, u8::from(offset < side && pos.floor == origin.floor));
        }
        if self.view.pads.is_some() {
            let size = self.view.size();
            for y in (origin.y..size.height.min(origin.y + side)).step_by(TILE as usize) {
                for x in (origin.x..size.width.min(origin.x + side)).step_by(TILE as usize) {
                    let pads = self.view.pads_in(self.view.tiling().id(Pos { x, y, ..origin }));
                    if pads != 0 {
                        let rows = (y..).zip(pads.to_le_bytes());
                        rows.for_each(|(y, bits)| mark(Pos { x, y, ..origin }, bits));
                    }
                }
            }
        }
    }

    /// The slots of the portals that a cell is in.
    #[inline(always)]
    pub(crate) fn slots_at<S: Simd>(
        self,
        simd: S,
        pos: Pos,
    ) -> impl Iterator<Item = u32> + use<'a, S> {
        let (cell, mut listed) = (self.view.size().index_of(pos) as u32, 0);
        for (part, cells) in self.list.cells.as_chunks().0.iter().enumerate() {
            listed |= u32x16::load_array_ref(simd, cells).simd_eq(cell).to_bitmask() << (16 * part);
        }
        listed &= u64::MAX.unbounded_shr((FEW - self.list.count) as u32);
        places(listed).map(|place| self.list.slots[place]).chain(self.view.slots_at(pos))
    }
}
