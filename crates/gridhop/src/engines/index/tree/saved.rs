//! A tree as a part of a file. Reading checks that it is a tree of the map in hand.

use super::{CutTree, LEAF_AREA, NOWHERE, Seat};
use crate::Result;
use crate::archive::{Reader, Writer, damaged, require};
use crate::engines::index::graph::{Graph, Vertex};
use crate::engines::index::region::Region;
use crate::memory::try_filled;
use crate::portal::StoredPortal;

/// No cut leaves much over two thirds of a region on one side, so no map has a deeper tree.
const MOST_DEPTH: u32 = 100;

impl CutTree {
    /// A portal is written as its rank by content, as its slot depends on the map's history.
    pub(in crate::engines::index) fn write(
        &self,
        graph: Graph,
        out: &mut Writer<'_>,
    ) -> Result<()> {
        let mut ranks = try_filled(0, self.portals.len())?;
        for (rank, portal) in (0..).zip(graph.view.portals_by_content()?) {
            ranks[portal.id.slot as usize] = rank;
        }
        for (id, node) in (0..).zip(&self.nodes) {
            out.put(u8::from(self.is_leaf(id)));
            if !self.is_leaf(id) {
                node.region.write_cut(&node.own, out);
            }
            out.put(node.members.len() as u32);
            for &member in &node.members {
                let is_portal = !member.is_cell() && member != Vertex::VACANT;
                out.put(if is_portal {
                    Vertex::portal(ranks[member.number() as usize])
                } else {
                    member
                });
            }
        }
        Ok(())
    }

    pub(in crate::engines::index) fn read(graph: Graph, input: &mut Reader<'_>) -> Result<Self> {
        input.spend((graph.size().cells() as usize).saturating_mul(size_of::<Seat>()))?;
        let (mut tree, portals) = (Self::empty(graph)?, graph.view.portals_by_content()?);
        let slots = portals.iter().map(|portal| portal.id.slot as usize + 1).max();
        tree.portals = try_filled(NOWHERE, slots.unwrap_or(0))?;
        tree.read_node(graph, (Region::whole(graph), 0), &portals, input)?;
        tree.nodes.shrink_to_fit();
        require(!tree.is_leaf(0))?;
        for portal in portals {
            require(
                tree.portals[portal.id.slot as usize].node == tree.home_of_portal(graph, portal),
            )?;
        }
        for id in (0..tree.nodes.len() as u32).rev() {
            tree.trace_border(graph, id)?;
            // An edge to any other node would cross a cut.
            let is_above = |seat: &Seat| id < tree.node(seat.node).end;
            require(tree.node(id).border.iter().all(is_above))?;
        }
        Ok(tree)
    }

    fn read_node(
        &mut self,
        graph: Graph,
        (region, parent): (Region, u32),
        portals: &[&StoredPortal],
        input: &mut Reader<'_>,
    ) -> Result<()> {
        let (id, is_leaf) = (self.nodes.len() as u32, input.take::<u8>()? == 1);
        let cut = (!is_leaf).then(|| region.read_cut(input)).transpose()?;
        self.add_node(region, cut.as_ref(), parent)?;
        let (own, count) = (self.node(id).own, input.take::<u32>()?);
        require(self.node(id).depth <= MOST_DEPTH && (!is_leaf || region.area() <= LEAF_AREA))?;
        let mut members = input.list::<Vertex>(count as usize)?;
        for (slot, member) in (0..).zip(&mut members) {
            let number = member.number() as usize;
            let seat = if member.is_cell() {
                self.cells.get_mut(number).filter(|_| own.contains(graph.pos(*member)))
            } else if is_leaf {
                None
            } else if *member == Vertex::VACANT {
                continue;
            } else {
                *member = Vertex::portal(portals.get(number).ok_or_else(damaged)?.id.slot);
                self.portals.get_mut(member.number() as usize)
            };
            *seat.filter(|seat| **seat == NOWHERE).ok_or_else(damaged)? = Seat { node: id, slot };
        }
        self.nodes[id as usize].members = members;
        require(own.ground(graph).all(|cell| self.cells[cell as usize] != NOWHERE))?;
        for side in cut.into_iter().flat_map(|cut| cut.sides).filter(|side| side.area() > 0) {
            self.read_node(graph, (side, id), portals, input)?;
        }
        self.nodes[id as usize].end = self.nodes.len() as u32;
        require(is_leaf == self.is_leaf(id))
    }
}
