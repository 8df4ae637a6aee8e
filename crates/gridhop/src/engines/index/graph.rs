//! A grid as a plain directed graph, in which each portal is one more vertex.

use crate::archive::Plain;
use crate::heading::Direction;
use crate::steps::View;
use crate::{Pos, Size, WALL};

/// A cell, by its index, or a portal, by its slot in the grid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

impl Plain for Vertex {
    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        self.0.write(bytes);
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self(u32::read(bytes))
    }
}

/// A jump is two edges: one into the portal's vertex, which bears the cost, and one out of it.
/// Each depends on its own cell alone, so that an edit has no effect far away.
#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub(super) view: &'a View<'a>,
}

impl Graph<'_> {
    #[inline(always)]
    pub(super) fn size(self) -> Size {
        self.view.size()
    }

    #[inline(always)]
    pub(super) fn is_ground(self, cell: u32) -> bool {
        self.view.cost_of_index(cell) < WALL
    }

    #[inline(always)]
    pub(super) fn vertex(self, pos: Pos) -> Vertex {
        Vertex::cell(self.size().index_of(pos) as u32)
    }

    #[inline(always)]
    pub(super) fn pos(self, cell: Vertex) -> Pos {
        self.size().pos(cell.number() as usize)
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
            let portal = self.view.portal(vertex.number())?;
            let cost = if direction == Direction::Backward { portal.cost } else { 0.0 };
            let mut exits =
                portal.entrances(direction.reversed()).iter().filter(|&&cell| self.is_ground(cell));
            return exits.find_map(|&cell| visit(Vertex::cell(cell), cost));
        }
        if !self.is_ground(vertex.number()) {
            return None;
        }
        let pos = self.pos(vertex);
        for step in self.view.steps(pos, direction) {
            if let Some(found) = visit(self.vertex(step.to), step.cost) {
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
        self.view.portals_from(pos, direction).map(move |portal| {
            let cost = if direction == Direction::Forward { portal.cost } else { 0.0 };
            (Vertex::portal(portal.id.slot), cost)
        })
    }
}
