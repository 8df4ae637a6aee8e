//! The tables of a leaf: for each cell the ways out that are worth taking, and the steps that lead there.

use super::distance::Distance;
use super::graph::{Graph, Vertex};
use super::tree::Node;
use crate::Pos;
use crate::heading::{Direction, Heading};

/// The step that goes to the border vertex itself. Any other is the index of a heading.
pub(super) const LAST_STEP: u8 = 8;

/// These are most of a leaf's memory, so they have no padding.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
pub(super) struct Exit<T: Copy> {
    pub(super) cost: T,
    /// Which vertex of the leaf's border.
    pub(super) border: u16,
}

#[derive(Clone, Default)]
pub(super) struct Leaf<T: Copy> {
    /// The exits of each member going forward, then of each going backward.
    pub(super) exits: Box<[Exit<T>]>,
    /// Where each of those lists starts, and where the last ends.
    pub(super) starts: Box<[u32]>,
    /// For each direction and border vertex, a map of the region with each cell's next step in half a byte.
    /// A route through the leaf thus reads a few cache lines, and not one for each step.
    pub(super) steps: Box<[u8]>,
}

pub(super) fn map_len(node: &Node) -> usize {
    node.region.area().div_ceil(2) as usize
}

impl<T: Distance> Leaf<T> {
    /// About the bytes that a leaf will hold. A cell seldom has over half of the border for exits.
    pub(super) fn planned_memory(node: &Node, portals: u64) -> u64 {
        let (members, border) = (node.members.len() as u64, node.border.len() as u64);
        let exits = members * (border / 2 + portals) * size_of::<Exit<T>>() as u64;
        2 * (exits + 4 * members + border * map_len(node) as u64)
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.exits) + size_of_val(&*self.starts) + self.steps.len()
    }

    #[inline]
    pub(super) fn exits(&self, direction: Direction, slot: u32) -> &[Exit<T>] {
        let at = direction as usize * (self.starts.len() / 2) + slot as usize;
        &self.exits[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    /// Adds to `route` the cells after `from` on its way to an exit.
    pub(super) fn trace(
        &self,
        (graph, node): (Graph, &Node),
        direction: Direction,
        mut from: Pos,
        exit: Exit<T>,
        route: &mut Vec<Vertex>,
    ) {
        let map = direction as usize * node.border.len() + usize::from(exit.border);
        let map = &self.steps[map * map_len(node)..][..map_len(node)];
        map.iter().step_by(64).for_each(crate::simd::prefetch);
        loop {
            let cell = node.region.index_of(from);
            let heading = Heading::ALL.get(usize::from(map[cell / 2] >> (cell % 2 * 4) & 15));
            let Some(next) = heading.and_then(|&heading| graph.view.neighbour(from, heading))
            else {
                return;
            };
            route.push(graph.vertex(next));
            from = next;
        }
    }
}
