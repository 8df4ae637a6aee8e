//! Costs: each end climbs to a label of its own, and the two labels meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::distance::Distance;
use super::graph::Graph;
use super::kernel;
use super::label::stretches;
use super::leaf::Exit;
use super::tables::{STRIPE, Tables, bounds_len};
use super::tree::{CutTree, Seat};
use crate::Pos;
use crate::heading::Direction;

/// An index that is up to date, with its grid.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a, T: Copy> {
    pub(super) graph: Graph<'a>,
    pub(super) tree: &'a CutTree,
    pub(super) tables: &'a Tables<T>,
}

/// One end of a question, after it has climbed through the nodes that have no labels.
#[derive(Default)]
pub(super) struct End<T> {
    /// Its distances to the members of those nodes and to their border, laid out as a label.
    costs: Vec<T>,
    /// The labelled vertices through which it reaches all that lies higher, each with its cost.
    exits: Vec<(T, Seat)>,
    /// The first column that belongs to a node without labels.
    labelled_len: usize,
    bounds: Vec<T>,
    row: Vec<T>,
    kept: Vec<(u32, T)>,
}

/// Memory for one question after another.
#[derive(Default)]
pub(super) struct LookupMemory<T> {
    ends: [End<T>; 2],
    /// The stripes in which the ends may meet, each after the least that a route through it can cost.
    stripes: Vec<(T, usize)>,
    /// The distance to the goal from each member of its leaf, if the start is there too.
    pub(super) within: Vec<T>,
}

/// What is known of a cheapest route before it is walked.
#[derive(Clone, Copy)]
pub(super) struct Meeting<T> {
    pub(super) length: T,
    /// The column of its highest vertex, unless it stays in one leaf.
    column: Option<usize>,
}

impl<T: Distance> Meeting<T> {
    /// Looks for a cheaper route among the columns from `first` on, of which `labels` has each end's.
    fn consider(&mut self, first: usize, [outward, inward]: [&[T]; 2]) {
        let length = kernel::least_sum(outward, inward);
        if length < self.length {
            // Portals come last in a node, and a walk that ends at one need not try its cells.
            let column = outward.iter().zip(inward).rposition(|(&a, &b)| a.plus(b) == length);
            *self = Self { length, column: column.map(|column| first + column) };
        }
    }
}

fn reset<T: Distance>(values: &mut Vec<T>, len: usize) {
    values.clear();
    values.resize(len, T::NONE);
}

impl<'a, T: Distance> Lookup<'a, T> {
    /// The exits of a member of a leaf, each with the seat that it leads to.
    #[inline]
    pub(super) fn leaf_exits(
        self,
        direction: Direction,
        from: Seat,
    ) -> impl Iterator<Item = (Exit<T>, Seat)> + use<'a, T> {
        let border = &self.tree.node(from.node).border;
        border.iter().step_by(8).take(16).for_each(crate::simd::prefetch);
        let exits = self.tables.node(from.node).leaf.exits(direction, from.slot);
        exits.iter().map(|&exit| (exit, border[usize::from(exit.border)]))
    }

    /// The seat of a cell, unless it is a wall.
    pub(super) fn seat(self, pos: Pos) -> Option<Seat> {
        self.graph.view.is_ground(pos).then(|| self.tree.seat(self.graph.vertex(pos)))
    }

    fn climb(self, direction: Direction, from: Seat, end: &mut End<T>) {
        let Self { tree, tables, .. } = self;
        let End { costs, row, kept, exits, labelled_len, .. } = end;
        *labelled_len = tables.label_len(tree, from.node);
        reset(costs, *labelled_len);
        exits.clear();
        if tables.node(from.node).labelled {
            return exits.push((T::ZERO, from));
        }
        let (mut top, node) = (from.node, tree.node(from.node));
        if tree.is_leaf(top) {
            exits.extend(self.leaf_exits(direction, from).map(|(exit, seat)| (exit.cost, seat)));
            if tables.node(node.parent).labelled {
                return;
            }
            for &(cost, seat) in &*exits {
                costs[tables.column(seat)] = cost;
            }
        } else {
            costs[tables.column(from)] = T::ZERO;
        }
        for id in tree
            .upwards(top)
            .filter(|&id| !tree.is_leaf(id))
            .take_while(|&id| !tables.node(id).labelled)
        {
            let (node, table) = (tree.node(id), tables.node(id));
            let (reach, entries) = (&table.reach, &costs[table.offset..][..node.members.len()]);
            kernel::thin(entries, reach.links(direction), reach.links(direction.reversed()), kept);
            reset(row, reach.columns.stride());
            kernel::lower(row, kept.iter().map(|&(slot, cost)| (cost, reach.row(direction, slot))));
            let (own, border) = row.split_at(reach.columns.members);
            costs[table.offset..][..own.len()].copy_from_slice(own);
            for (&seat, &cost) in node.border.iter().zip(border) {
                let known = &mut costs[tables.column(seat)];
                *known = known.least(cost);
            }
            top = id;
        }
        *labelled_len = tables.node(top).offset;
        tables.exits(direction, stretches(&tree.node(top).border), costs, kept, exits);
    }

    /// The whole label of any vertex.
    pub(super) fn label(self, direction: Direction, from: Seat, end: &mut End<T>) -> &[T] {
        self.climb(direction, from, end);
        end.costs[..end.labelled_len].fill(T::NONE);
        self.tables.gather(direction, &mut end.exits, &mut end.costs);
        &end.costs
    }

    /// Finds distances between `from` and the other members of its leaf, by routes that stay in the leaf.
    /// It goes only far enough to be sure of `wanted` slots, each where it is less than the cost given.
    pub(super) fn search_leaf(
        self,
        direction: Direction,
        from: Seat,
        wanted: impl Iterator<Item = (u32, T)>,
        costs: &mut Vec<T>,
    ) {
        let mut wanted: Vec<_> = wanted.collect();
        reset(costs, self.tree.node(from.node).members.len());
        costs[from.slot as usize] = T::ZERO;
        // The bits of a float that is not negative are in the order of its value.
        let mut queue = BinaryHeap::from([Reverse((0, from.slot))]);
        while let Some(Reverse((key, slot))) = queue.pop() {
            let cost = costs[slot as usize];
            while wanted
                .pop_if(|&mut (slot, known)| {
                    known.least(costs[slot as usize]).widen().to_bits() <= key
                })
                .is_some()
            {}
            if wanted.is_empty() {
                return;
            }
            if key != cost.widen().to_bits() {
                continue;
            }
            self.graph.edges(self.tree.vertex(Seat { slot, ..from }), direction, |other, step| {
                let (other, cost) =
                    (self.tree.seat(other), cost.plus(self.tables.encoding.encode(step)));
                if other.node == from.node && cost < costs[other.slot as usize] {
                    costs[other.slot as usize] = cost;
                    queue.push(Reverse((cost.widen().to_bits(), other.slot)));
                }
            });
        }
    }

    /// Finds the distance between two vertices.
    pub(super) fn meet(self, from: Seat, to: Seat, lookup: &mut LookupMemory<T>) -> Meeting<T> {
        let Self { tree, tables, .. } = self;
        let LookupMemory { ends, stripes, within } = lookup;
        let mut best = Meeting { length: T::NONE, column: None };
        self.climb(Direction::Forward, from, &mut ends[0]);
        self.climb(Direction::Backward, to, &mut ends[1]);

        // Unless a route stays in a leaf, it has a highest vertex in a branch that is over both ends.
        let shared = tables.label_len(tree, tree.common(from.node, to.node));
        let labelled = shared.min(ends[0].labelled_len);
        best.consider(labelled, ends.each_ref().map(|end| &end.costs[labelled..shared]));

        for (direction, end) in Direction::BOTH.into_iter().zip(&mut *ends) {
            reset(&mut end.bounds, bounds_len::<T>(labelled));
            kernel::lower(
                &mut end.bounds,
                end.exits.iter().map(|&(cost, seat)| (cost, tables.bounds(direction, seat))),
            );
        }
        stripes.clear();
        stripes.extend(
            (0..labelled.div_ceil(STRIPE))
                .map(|stripe| (ends[0].bounds[stripe].plus(ends[1].bounds[stripe]), stripe)),
        );
        loop {
            stripes.retain(|&(bound, _)| bound < best.length);
            let Some(next) =
                (0..stripes.len()).reduce(|a, b| if stripes[b].0 < stripes[a].0 { b } else { a })
            else {
                break;
            };
            let first = stripes.swap_remove(next).1 * STRIPE;
            let columns = first..labelled.min(first + STRIPE);
            for (direction, end) in Direction::BOTH.into_iter().zip(&mut *ends) {
                tables.leave_by(direction, &end.exits, first, &mut end.costs[columns.clone()]);
            }
            best.consider(first, ends.each_ref().map(|end| &end.costs[columns.clone()]));
        }

        if from.node == to.node && tree.is_leaf(from.node) {
            self.search_leaf(
                Direction::Backward,
                to,
                [(from.slot, best.length)].into_iter(),
                within,
            );
            if within[from.slot as usize] <= best.length {
                best = Meeting { length: within[from.slot as usize], column: None };
            }
        }
        best
    }

    /// The highest vertex of a cheapest route to `to`. For a route that stays in one leaf it is `to`.
    pub(super) fn summit(self, to: Seat, meeting: Meeting<T>) -> Seat {
        let Some(column) = meeting.column else { return to };
        let node = self
            .tree
            .upwards(to.node)
            .find(|&id| self.tables.node(id).offset <= column)
            .unwrap_or(0);
        Seat { node, slot: (column - self.tables.node(node).offset) as u32 }
    }
}
