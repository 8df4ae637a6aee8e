//! Routes: from each end, walk downhill to the vertex at which their labels met.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::distance::Distance;
use super::graph::Vertex;
use super::kernel;
use super::leaf::{Exit, map_len, trace};
use super::lookup::{Lookup, LookupMemory, Meeting};
use super::tree::Seat;
use crate::heading::Direction;
use crate::memory::bytes_of;
use crate::simd::prefetch;

/// A search crosses plateaus far quicker, so a walk gives up once it has passed one vertex on them
/// for this many cells of the map, but within these bounds.
const CELLS_FOR_PLATEAU_VERTEX: u64 = 256;
const PLATEAU_VERTICES: [u64; 2] = [1 << 8, 1 << 14];

/// The heights of the borders of the branches without labels that a walk has come near.
#[derive(Default)]
struct Borders<T> {
    /// For each node, one more than where its part of `heights` starts, or 0.
    starts: Vec<u32>,
    opened: Vec<u32>,
    heights: Vec<T>,
    /// The heights that walks have looked up, here or elsewhere.
    work: u64,
}

/// A route in the making.
#[derive(Default)]
struct RouteDraft<T> {
    route: Vec<Vertex>,
    /// Where the present descent began in the route.
    first: usize,
    /// The vertices found on the present plateau, with their heights, and the one before each.
    plateau: Vec<(Vertex, T)>,
    came_from: HashMap<Vertex, Vertex>,
    /// How many more vertices it may pass on plateaus.
    budget: u64,
}

/// Memory for one route after another.
#[derive(Default)]
pub(super) struct RouteMemory<T> {
    borders: Borders<T>,
    draft: RouteDraft<T>,
}

impl<T> RouteMemory<T> {
    /// The heights looked up since this was last asked.
    pub(super) fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.borders.work)
    }

    /// The bytes of the parts that can grow large.
    pub(super) fn memory(&self) -> usize {
        let Self { borders, draft } = self;
        bytes_of(&borders.starts)
            + bytes_of(&borders.heights)
            + bytes_of(&draft.route)
            + 2 * bytes_of(&draft.plateau)
    }
}

/// The distance of every vertex from one summit, which is its height, worked out where it is asked for.
struct Descent<'a, T: Copy> {
    lookup: Lookup<'a, T>,
    direction: Direction,
    summit: Seat,
    column: usize,
    within: &'a [T],
    borders: &'a mut Borders<T>,
}

impl<T: Distance> Lookup<'_, T> {
    /// The vertices of the route that `lookup` has just found. It may hold loops that cost nothing.
    /// Gives `None` if rounding hides the way, or if it leads over much free ground.
    pub(super) fn walk<'w>(
        self,
        from: Seat,
        to: Seat,
        meeting: Meeting<T>,
        lookup: &LookupMemory<T>,
        memory: &'w mut RouteMemory<T>,
    ) -> Option<&'w mut Vec<Vertex>> {
        let summit = self.summit(to, meeting)?;
        let RouteMemory { borders, draft } = memory;
        borders.starts.resize(borders.starts.len().max(self.tree.nodes.len()), 0);
        draft.route.clear();
        let [fewest, most] = PLATEAU_VERTICES;
        draft.budget = (self.graph.size().cells() / CELLS_FOR_PLATEAU_VERTEX).clamp(fewest, most);
        for (direction, end) in [(Direction::Forward, from), (Direction::Backward, to)] {
            for id in borders.opened.drain(..) {
                borders.starts[id as usize] = 0;
            }
            borders.heights.clear();
            draft.first = draft.route.len();
            Descent {
                lookup: self,
                direction,
                summit,
                column: self.tables.column(summit),
                within: &lookup.within,
                borders,
            }
            .descend(end, draft)?;
            if direction == Direction::Backward {
                draft.route.pop();
                draft.route[draft.first..].reverse();
            }
        }
        Some(&mut draft.route)
    }
}

impl<T: Distance> Descent<'_, T> {
    #[inline]
    fn height(&mut self, seat: Seat) -> T {
        let Lookup { tree, tables, .. } = self.lookup;
        let table = tables.node(seat.node);
        self.borders.work += 1;
        if seat.node < self.summit.node {
            T::NONE
        } else if table.labelled {
            tables.label(self.direction, seat)[self.column]
        } else if tree.is_leaf(seat.node) {
            if seat.node == self.summit.node {
                self.within[seat.slot as usize]
            } else {
                self.best_exit(seat).0
            }
        } else if seat.node == self.summit.node {
            tables.row(self.direction, seat)[self.summit.slot as usize]
        } else {
            let border = &tables.row(self.direction, seat)[table.columns.members..];
            kernel::least_sum(border, self.border_heights(seat.node))
        }
    }

    /// The height of a member of a leaf, and the exit that gives it.
    #[inline(never)]
    fn best_exit(&mut self, from: Seat) -> (T, Exit<T>) {
        let (lookup, direction) = (self.lookup, self.direction);
        // Each label's entry misses the cache. Asking for all first lets them wait together.
        let labelled =
            |seat: &Seat| seat.node >= self.summit.node && lookup.tables.node(seat.node).labelled;
        for seat in lookup.leaf_exits(direction, from).map(|(_, seat)| seat).filter(labelled) {
            prefetch(&lookup.tables.label(direction, seat)[self.column]);
        }
        let mut best = (T::NONE, Exit::default());
        for (exit, seat) in lookup.leaf_exits(direction, from) {
            let height = exit.cost.plus(self.height(seat));
            best = std::hint::select_unpredictable(height < best.0, (height, exit), best);
        }
        best
    }

    /// The heights of a node's border, followed by others.
    #[inline]
    fn border_heights(&mut self, id: u32) -> &[T] {
        if self.borders.starts[id as usize] == 0 {
            self.open(id);
        }
        &self.borders.heights[self.borders.starts[id as usize] as usize - 1..]
    }

    #[inline(never)]
    fn open(&mut self, id: u32) {
        let Lookup { tree, tables, .. } = self.lookup;
        let border = &tree.node(id).border;
        let mut at = self.borders.heights.len();
        self.borders.heights.resize(at + T::padded(border.len()), T::NONE);
        self.borders.starts[id as usize] = at as u32 + 1;
        self.borders.opened.push(id);
        for run in border.chunk_by(|a, b| a.node == b.node) {
            if run[0].node >= self.summit.node && tables.node(run[0].node).labelled {
                // Each of these misses the cache. A bare loop lets many of them wait at once.
                self.borders.work += run.len() as u64;
                let (labels, len) = tables.labels(self.direction, run[0].node);
                for (height, seat) in self.borders.heights[at..].iter_mut().zip(run) {
                    *height = labels[seat.slot as usize * len + self.column];
                }
            } else {
                for (at, &seat) in (at..).zip(run) {
                    self.borders.heights[at] = self.height(seat);
                }
            }
            at += run.len();
        }
    }

    /// Adds to the route every vertex from `from` to the summit.
    fn descend(&mut self, from: Seat, draft: &mut RouteDraft<T>) -> Option<()> {
        let (lookup, direction) = (self.lookup, self.direction);
        let summit = lookup.tree.vertex(self.summit);
        let mut at =
            (lookup.tree.vertex(from), Some(self.height(from)).filter(|&height| height < T::NONE)?);
        draft.route.push(at.0);
        while at.0 != summit {
            let seat = lookup.tree.seat(at.0);
            at = if lookup.tree.is_leaf(seat.node) && seat.node != self.summit.node {
                self.leave_leaf(seat, &mut draft.route)?
            } else {
                draft.go_lower(lookup, direction, at, summit, |seat| self.height(seat))?
            };
        }
        Some(())
    }

    /// Walks from a member of a leaf to its best exit, and gives that with its height.
    fn leave_leaf(&mut self, from: Seat, route: &mut Vec<Vertex>) -> Option<(Vertex, T)> {
        let Lookup { graph, tree, tables } = self.lookup;
        let (node, exit) = (tree.node(from.node), self.best_exit(from).1);
        let pos = graph.pos(route[route.len() - 1]);
        let map = self.direction as usize * node.border.len() + usize::from(exit.border);
        let map = &tables.steps.get(from.node as usize)[map * map_len(node)..][..map_len(node)];
        trace(map, (graph, node), pos, route)?;
        let seat = node.border[usize::from(exit.border)];
        route.push(tree.vertex(seat));
        Some((tree.vertex(seat), self.height(seat)))
    }
}

impl<T: Distance> RouteDraft<T> {
    /// Follows a cheapest route from `start` to the first vertex that is lower or is `goal`.
    ///
    /// That is mostly one move. Moves that cost nothing lead no lower, and are searched breadth first.
    #[inline]
    fn go_lower(
        &mut self,
        lookup: Lookup<T>,
        direction: Direction,
        start: (Vertex, T),
        goal: Vertex,
        mut height_of: impl FnMut(Seat) -> T,
    ) -> Option<(Vertex, T)> {
        let encoding = lookup.tables.encoding;
        let behind = self.route[self.first..].iter().nth_back(1).copied();
        self.plateau.clear();
        self.came_from.clear();
        let (mut at, mut next) = (start, 0);
        let lower = loop {
            let allowed = encoding.with_slack(at.1);
            let lower = lookup.graph.find_edge(at.0, direction, |other, cost| {
                // Turning back leads no lower, and asking for that height would take time.
                if Some(other) == behind && start.1.plus(encoding.encode(cost)) > allowed {
                    return None;
                }
                let height = height_of(lookup.tree.seat(other));
                if height.plus(encoding.encode(cost)) > allowed {
                    return None;
                }
                if height < start.1 || other == goal {
                    return Some((other, height));
                }
                if let Entry::Vacant(entry) = self.came_from.entry(other) {
                    entry.insert(at.0);
                    self.plateau.push((other, height));
                }
                None
            });
            if let Some(lower) = lower {
                break lower;
            }
            (at, self.budget) = (*self.plateau.get(next)?, self.budget.checked_sub(1)?);
            next += 1;
        };
        let first = self.route.len();
        while at.0 != start.0 {
            self.route.push(at.0);
            at.0 = self.came_from[&at.0];
        }
        self.route[first..].reverse();
        self.route.push(lower.0);
        Some(lower)
    }
}
