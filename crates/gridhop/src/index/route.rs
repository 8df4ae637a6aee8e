//! Routes: from each end, walk downhill to the vertex at which their labels met.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::graph::Vertex;
use super::kernel;
use super::lane::Lane;
use super::leaf::Exit;
use super::lookup::{Meeter, Meeting, Reader};
use super::tree::Place;
use crate::grid::view::Direction;
use crate::simd::prefetch;
use crate::sparse::bytes_of;

/// The heights of the borders of the branches without labels that a walk has come near.
#[derive(Default)]
struct Borders<T> {
    /// For each node, one more than where its part of `heights` starts, or 0.
    starts: Vec<u32>,
    opened: Vec<u32>,
    heights: Vec<T>,
}

/// A route in the making.
#[derive(Default)]
struct Trail<T> {
    route: Vec<Vertex>,
    /// Where the present descent began in the route.
    first: usize,
    /// The vertices found on the present plateau, with their heights, and the one before each.
    plateau: Vec<(Vertex, T)>,
    came_from: HashMap<Vertex, Vertex>,
}

/// Memory for one route after another.
#[derive(Default)]
pub(super) struct Walker<T> {
    borders: Borders<T>,
    trail: Trail<T>,
}

impl<T> Walker<T> {
    /// The bytes of the parts that can grow large.
    pub(super) fn memory(&self) -> usize {
        let Self { borders, trail } = self;
        bytes_of(&borders.starts)
            + bytes_of(&borders.heights)
            + bytes_of(&trail.route)
            + 2 * bytes_of(&trail.plateau)
    }
}

/// The distance of every vertex from one summit, which is its height, worked out where it is asked for.
struct Slope<'a, T: Copy> {
    reader: Reader<'a, T>,
    way: Direction,
    summit: Place,
    column: usize,
    within: &'a [T],
    borders: &'a mut Borders<T>,
}

impl<T: Lane> Reader<'_, T> {
    /// The vertices of the route that `meeter` has just found. It may hold loops that cost nothing.
    /// Gives `None` only if rounding hides the way.
    pub(super) fn walk<'w>(
        self,
        from: Place,
        to: Place,
        meeting: Meeting<T>,
        meeter: &Meeter<T>,
        walker: &'w mut Walker<T>,
    ) -> Option<&'w mut Vec<Vertex>> {
        let summit = self.summit(to, meeting);
        let Walker { borders, trail } = walker;
        borders.starts.resize(borders.starts.len().max(self.tree.nodes.len()), 0);
        trail.route.clear();
        for (way, end) in [(Direction::Forward, from), (Direction::Backward, to)] {
            for id in borders.opened.drain(..) {
                borders.starts[id as usize] = 0;
            }
            borders.heights.clear();
            trail.first = trail.route.len();
            Slope {
                reader: self,
                way,
                summit,
                column: self.tables.column(summit),
                within: &meeter.within,
                borders,
            }
            .descend(end, trail)?;
            if way == Direction::Backward {
                trail.route.pop();
                trail.route[trail.first..].reverse();
            }
        }
        Some(&mut trail.route)
    }
}

impl<T: Lane> Slope<'_, T> {
    #[inline]
    fn height(&mut self, place: Place) -> T {
        let Reader { tree, tables, .. } = self.reader;
        let table = tables.node(place.node);
        if place.node < self.summit.node {
            T::NONE
        } else if table.labelled {
            tables.label(self.way, place)[self.column]
        } else if tree.is_leaf(place.node) {
            if place.node == self.summit.node {
                self.within[place.slot as usize]
            } else {
                self.best_exit(place).0
            }
        } else if place.node == self.summit.node {
            table.reach.row(self.way, place.slot)[self.summit.slot as usize]
        } else {
            let border = &table.reach.row(self.way, place.slot)[table.reach.columns.members..];
            kernel::least_sum(border, self.border_heights(place.node))
        }
    }

    /// The height of a member of a leaf, and the exit that gives it.
    #[inline(never)]
    fn best_exit(&mut self, from: Place) -> (T, Exit<T>) {
        let (reader, way) = (self.reader, self.way);
        // Each label's entry misses the cache. Asking for all first lets them wait together.
        let labelled = |place: &Place| {
            place.node >= self.summit.node && reader.tables.node(place.node).labelled
        };
        for place in reader.leaf_exits(way, from).map(|(_, place)| place).filter(labelled) {
            prefetch(&reader.tables.label(way, place)[self.column]);
        }
        let mut best = (T::NONE, Exit::default());
        for (exit, place) in reader.leaf_exits(way, from) {
            let height = exit.cost.plus(self.height(place));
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
        let Reader { tree, tables, .. } = self.reader;
        let border = &tree.node(id).border;
        let mut at = self.borders.heights.len();
        self.borders.heights.resize(at + T::padded(border.len()), T::NONE);
        self.borders.starts[id as usize] = at as u32 + 1;
        self.borders.opened.push(id);
        for run in border.chunk_by(|a, b| a.node == b.node) {
            if run[0].node >= self.summit.node && tables.node(run[0].node).labelled {
                // Each of these misses the cache. A bare loop lets many of them wait at once.
                let (labels, len) = tables.labels(self.way, run[0].node);
                for (height, place) in self.borders.heights[at..].iter_mut().zip(run) {
                    *height = labels[place.slot as usize * len + self.column];
                }
            } else {
                for (at, &place) in (at..).zip(run) {
                    self.borders.heights[at] = self.height(place);
                }
            }
            at += run.len();
        }
    }

    /// Adds to the route every vertex from `from` to the summit.
    fn descend(&mut self, from: Place, trail: &mut Trail<T>) -> Option<()> {
        let (reader, way) = (self.reader, self.way);
        let summit = reader.tree.vertex(self.summit);
        let mut at = (reader.tree.vertex(from), self.height(from));
        trail.route.push(at.0);
        while at.0 != summit {
            let place = reader.tree.place(at.0);
            at = if reader.tree.is_leaf(place.node) && place.node != self.summit.node {
                self.leave_leaf(place, &mut trail.route)
            } else {
                trail.go_lower(reader, way, at, summit, |place| self.height(place))?
            };
        }
        Some(())
    }

    /// Walks from a member of a leaf to its best exit, and gives that with its height.
    fn leave_leaf(&mut self, from: Place, route: &mut Vec<Vertex>) -> (Vertex, T) {
        let Reader { graph, tree, tables } = self.reader;
        let (node, exit) = (tree.node(from.node), self.best_exit(from).1);
        let pos = graph.pos(route[route.len() - 1]);
        tables.node(from.node).leaf.trace((graph, node), self.way, pos, exit, route);
        let place = node.border[usize::from(exit.border)];
        route.push(tree.vertex(place));
        (tree.vertex(place), self.height(place))
    }
}

impl<T: Lane> Trail<T> {
    /// Follows a cheapest route from `start` to the first vertex that is lower or is `goal`.
    ///
    /// That is mostly one move. Moves that cost nothing lead no lower, and are searched breadth first.
    #[inline]
    fn go_lower(
        &mut self,
        reader: Reader<T>,
        way: Direction,
        start: (Vertex, T),
        goal: Vertex,
        mut height_of: impl FnMut(Place) -> T,
    ) -> Option<(Vertex, T)> {
        let scale = reader.tables.scale;
        let behind = self.route[self.first..].iter().nth_back(1).copied();
        self.plateau.clear();
        self.came_from.clear();
        let (mut at, mut next) = (start, 0);
        let lower = loop {
            let allowed = scale.with_slack(at.1);
            let lower = reader.graph.find_edge(at.0, way, |other, cost| {
                // Turning back leads no lower, and asking for that height would take time.
                if Some(other) == behind && start.1.plus(scale.encode(cost)) > allowed {
                    return None;
                }
                let height = height_of(reader.tree.place(other));
                if height.plus(scale.encode(cost)) > allowed {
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
            at = *self.plateau.get(next)?;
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
