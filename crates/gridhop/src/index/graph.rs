//! A grid as a plain directed graph, in which each portal is one more vertex.

use crate::grid::portals::StoredPortal;
use crate::grid::view::{Direction, Heading, View};
use crate::{Grid, PortalKind, Pos, Size, WALL};

pub(super) const DIRECTIONS: [Direction; 2] = [Direction::Forward, Direction::Backward];

/// A cell, by its index, or a portal, by its slot in the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Vertex(u32);

impl Vertex {
    const PORTAL: u32 = 1 << 31;
    /// Stands where a portal was.
    pub(super) const VACANT: Self = Self(u32::MAX);

    pub(super) fn cell(index: u32) -> Self {
        Self(index)
    }

    pub(super) fn portal(slot: u32) -> Self {
        Self(slot | Self::PORTAL)
    }

    #[inline(always)]
    pub(super) fn is_cell(self) -> bool {
        self.0 < Self::PORTAL
    }

    /// The cell's index or the portal's slot.
    #[inline(always)]
    pub(super) fn number(self) -> u32 {
        self.0 & !Self::PORTAL
    }
}

/// A jump is two edges: one into the portal's vertex, which bears the cost, and one out of it.
/// Each depends on its own cell alone, so that an edit has no effect far away.
#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub(super) view: &'a View<'a>,
}

/// The cells from which a search in `direction` enters a portal.
fn entrances(portal: &StoredPortal, direction: Direction) -> &[u32] {
    match (portal.kind, direction) {
        (PortalKind::Group | PortalKind::TwoWay, _) => &portal.cells,
        (_, Direction::Forward) => &portal.cells[..1],
        (_, Direction::Backward) => &portal.cells[1..],
    }
}

impl<'a> Graph<'a> {
    #[inline(always)]
    pub(super) fn grid(self) -> &'a Grid {
        self.view.grid
    }

    #[inline(always)]
    pub(super) fn size(self) -> Size {
        self.grid().size
    }

    #[inline(always)]
    pub(super) fn is_ground(self, cell: u32) -> bool {
        self.grid().cells.get(cell as usize) < WALL
    }

    #[inline(always)]
    pub(super) fn vertex(self, pos: Pos) -> Vertex {
        Vertex::cell(self.size().index_of(pos) as u32)
    }

    #[inline(always)]
    pub(super) fn pos(self, cell: Vertex) -> Pos {
        self.size().pos(cell.number() as usize)
    }

    /// A cell and the eight round it: the ends of every step that its cost or sides can affect.
    pub(super) fn around(self, pos: Pos) -> impl Iterator<Item = Pos> {
        Heading::ALL.into_iter().filter_map(move |to| self.view.neighbour(pos, to)).chain([pos])
    }

    /// Calls `visit` with the far end and the cost of each edge out of a vertex, or going backward, into it.
    #[inline(always)]
    pub(super) fn edges(
        self,
        vertex: Vertex,
        direction: Direction,
        mut visit: impl FnMut(Vertex, f64),
    ) {
        let _ = self.find_edge(
            vertex,
            direction,
            #[inline(always)]
            |other, cost| {
                visit(other, cost);
                None::<()>
            },
        );
    }

    /// As [`edges`](Self::edges), until `visit` finds something.
    #[inline(always)]
    pub(super) fn find_edge<R>(
        self,
        vertex: Vertex,
        direction: Direction,
        mut visit: impl FnMut(Vertex, f64) -> Option<R>,
    ) -> Option<R> {
        if !vertex.is_cell() {
            let portal = self.grid().portals.in_slot(vertex.number())?;
            let cost = if direction == Direction::Backward { portal.cost } else { 0.0 };
            let mut exits = entrances(portal, direction.reversed())
                .iter()
                .filter(|&&cell| self.is_ground(cell));
            return exits.find_map(|&cell| visit(Vertex::cell(cell), cost));
        }
        if !self.is_ground(vertex.number()) {
            return None;
        }
        let pos = self.pos(vertex);
        for &heading in self.view.headings() {
            if let Some((other, cost)) = self.view.step(pos, heading, direction)
                && let Some(found) = visit(self.vertex(other), cost)
            {
                return Some(found);
            }
        }
        self.portals_at(pos, direction).find_map(|(portal, cost)| visit(portal, cost))
    }

    /// The edges from the ground cell `pos` to portals, or going backward, from portals to it.
    #[inline(always)]
    pub(super) fn portals_at(
        self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = (Vertex, f64)> {
        let pads =
            self.view.pads_in(self.grid().tiling.id(pos)).filter(|pads| pads.all & pos.bit() != 0);
        let here = pads
            .map_or(&[][..], |pads| &pads.by_portal)
            .iter()
            .filter(move |(_, cells)| cells & pos.bit() != 0);
        here.filter_map(move |&(slot, _)| {
            let portal = self.grid().portals.in_slot(slot)?;
            let enters = portal.kind == PortalKind::Group
                || entrances(portal, direction).contains(&self.vertex(pos).number());
            let cost = if direction == Direction::Forward { portal.cost } else { 0.0 };
            enters.then_some((Vertex::portal(slot), cost))
        })
    }
}
