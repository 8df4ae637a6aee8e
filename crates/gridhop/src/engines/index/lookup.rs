//! Costs: each end climbs to a label of its own, and the two labels meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, Simd};

use super::distance::Distance;
use super::graph::Graph;
use super::kernel::{self, STRIPE};
use super::label::stretches;
use super::leaf::Exit;
use super::tables::{Tables, bounds_len, key, label_stride};
use super::tree::{CutTree, Seat};
use crate::Pos;
use crate::heading::Direction;
use crate::simd::{prefetch, vectorized};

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
    /// The last node that it has climbed through, and the one that it climbs through next.
    top: Option<u32>,
    next: Option<u32>,
    bounds: Vec<T>,
    row: Vec<T>,
    kept: Vec<(u32, T)>,
}

/// Memory for one question after another.
#[derive(Default)]
pub(super) struct LookupMemory<T> {
    ends: [End<T>; 2],
    stripes: StripeMemory<T>,
    /// The distance to the goal from each member of its leaf, if the start is there too.
    pub(super) within: Vec<T>,
}

#[derive(Default)]
struct StripeMemory<T> {
    /// For each end, its exits as they lie in the pools.
    ways: [Vec<Way<T>>; 2],
    /// The stripes in which the ends may meet.
    stripes: Vec<Stripe<T>>,
    /// The parts of labels that those need: the cost of the exit, and where the part starts.
    reads: Vec<(T, usize)>,
}

#[derive(Clone, Copy)]
struct Way<T> {
    cost: T,
    stripes: usize,
    label: usize,
    bounds: usize,
}

#[derive(Clone, Copy)]
struct Stripe<T> {
    number: usize,
    /// The least that a route through it can cost.
    least: T,
    /// Where the reads of each end start, and where the second's end.
    reads: [usize; 3],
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
    #[inline(always)]
    fn consider<S: Simd>(&mut self, simd: S, first: usize, [outward, inward]: [&[T]; 2]) {
        let length = kernel::least_sum_with(simd, outward, inward);
        if length < self.length {
            // Portals come last in a node, and a walk that ends at one need not try its cells.
            let column = outward.iter().zip(inward).rposition(|(&a, &b)| a.plus(b) == length);
            *self = Self { length, column: column.map(|column| first + column) };
        }
    }
}

#[inline(always)]
fn prefetch_list<T>(list: &[T]) {
    list.iter().step_by(64 / size_of::<T>()).take(32).for_each(prefetch);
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
        border.iter().step_by(8).take(16).for_each(prefetch);
        let exits = self.tables.leaf_exits(direction, from).iter();
        exits.filter_map(|&exit| Some((exit, *border.get(usize::from(exit.border))?)))
    }

    /// The seat of a cell, unless it is a wall.
    pub(super) fn seat(self, pos: Pos) -> Option<Seat> {
        self.graph.view.is_ground(pos).then(|| self.tree.seat(self.graph.vertex(pos)))
    }

    /// Takes each of some ends up to the labelled nodes. Every stage waits for memory, so the ends
    /// take turns: what one has asked for arrives while the other works.
    #[inline(always)]
    fn climb<const N: usize>(self, mut ends: [(Direction, Seat, &mut End<T>); N]) {
        let Self { tree, tables, .. } = self;
        for &(direction, from, _) in ends.iter().filter(|end| tree.is_leaf(end.1.node)) {
            prefetch(&tables.exit_starts(direction, from)[0]);
        }
        for &(_, from, _) in &ends {
            for id in tree.upwards(from.node).take(4).take_while(|&id| !tables.node(id).labelled) {
                prefetch_list(&tree.node(id).border);
                prefetch_list(tables.links.get(id as usize));
            }
        }
        for &(direction, from, _) in ends.iter().filter(|end| tree.is_leaf(end.1.node)) {
            prefetch_list(tables.leaf_exits(direction, from));
        }
        ends.iter_mut().for_each(|(direction, from, end)| self.set_out(*direction, *from, end));
        while ends.iter().any(|(.., end)| end.next.is_some()) {
            ends.iter_mut().for_each(|(direction, _, end)| self.choose_rows(*direction, end));
            ends.iter_mut().for_each(|(direction, _, end)| self.rise(*direction, end));
        }
        for (direction, _, End { costs, kept, exits, top, labelled_len, .. }) in ends {
            if let Some(top) = *top {
                *labelled_len = tables.node(top).offset;
                tables.exits(direction, stretches(&tree.node(top).border), costs, kept, exits);
            }
            exits.iter().for_each(|&(_, seat)| prefetch_list(tables.bounds(direction, seat)));
        }
    }

    fn set_out(self, direction: Direction, from: Seat, end: &mut End<T>) {
        let Self { tree, tables, .. } = self;
        let End { costs, exits, labelled_len, top, next, .. } = end;
        (*labelled_len, *top, *next) = (tables.label_len(tree, from.node), None, None);
        reset(costs, *labelled_len);
        exits.clear();
        let parent = tree.node(from.node).parent;
        if tables.node(from.node).labelled {
            exits.push((T::ZERO, from));
        } else if !tree.is_leaf(from.node) {
            (costs[tables.column(from)], *next) = (T::ZERO, Some(from.node));
        } else if tables.node(parent).labelled {
            exits.extend(self.leaf_exits(direction, from).map(|(exit, seat)| (exit.cost, seat)));
        } else {
            for (exit, seat) in self.leaf_exits(direction, from) {
                costs[tables.column(seat)] = exit.cost;
            }
            *next = Some(parent);
        }
    }

    /// Finds the members of the next node that are worth going on from.
    fn choose_rows(self, direction: Direction, End { costs, kept, next, .. }: &mut End<T>) {
        let (Self { tree, tables, .. }, Some(id)) = (self, *next) else { return };
        let entries = &costs[tables.node(id).offset..][..tree.node(id).members.len()];
        let [ahead, back] = tables.links(direction, id);
        kernel::thin(entries, ahead, back, kept);
        kept.iter()
            .for_each(|&(slot, _)| prefetch_list(tables.row(direction, Seat { node: id, slot })));
    }

    /// Goes on from those, to the node's members and its border.
    fn rise(self, direction: Direction, End { costs, row, kept, top, next, .. }: &mut End<T>) {
        let (Self { tree, tables, .. }, Some(id)) = (self, *next) else { return };
        let (node, table) = (tree.node(id), tables.node(id));
        reset(row, table.columns.stride());
        let rows =
            kept.iter().map(|&(slot, cost)| (cost, tables.row(direction, Seat { node: id, slot })));
        kernel::lower(row, rows);
        let (own, border) = row.split_at(table.columns.members);
        costs[table.offset..][..own.len()].copy_from_slice(own);
        for (&seat, &cost) in node.border.iter().zip(border) {
            let known = &mut costs[tables.column(seat)];
            *known = known.least(cost);
        }
        *top = Some(id);
        *next = Some(node.parent).filter(|&parent| id != 0 && !tables.node(parent).labelled);
    }

    /// Lowers `best` to the cheapest route whose highest vertex is among the first `len` columns.
    #[inline(always)]
    fn meet_in_labels<S: Simd>(
        self,
        simd: S,
        len: usize,
        ends: &mut [End<T>; 2],
        StripeMemory { ways, stripes, reads }: &mut StripeMemory<T>,
        best: &mut Meeting<T>,
    ) {
        let tables = self.tables;
        let (labels, bounds) = (tables.labels.all(), tables.bounds.all());
        for ((direction, end), ways) in Direction::BOTH.into_iter().zip(&mut *ends).zip(&mut *ways)
        {
            reset(&mut end.bounds, bounds_len::<T>(len));
            ways.clear();
            for &(cost, Seat { node, slot }) in &end.exits {
                let (key, len) =
                    (key(node, direction), tables.node(node).stored_lens[direction as usize]);
                let first = tables.bounds.start(key) + slot as usize * bounds_len::<T>(len);
                kernel::lower_by(
                    simd,
                    &mut end.bounds,
                    cost,
                    &bounds[first..][..bounds_len::<T>(len)],
                );
                let label = tables.labels.start(key) + slot as usize * label_stride(len);
                ways.push(Way { cost, stripes: len.div_ceil(STRIPE), label, bounds: first });
            }
        }
        let least = |number: usize| ends[0].bounds[number].plus(ends[1].bounds[number]);
        let all = 0..len.div_ceil(STRIPE);
        let Some(likeliest) = all.clone().reduce(|a, b| if least(b) < least(a) { b } else { a })
        else {
            return;
        };
        // The likeliest stripe rules out most others. Those that are left wait for memory together.
        for numbers in [likeliest..likeliest + 1, all] {
            let is_first = numbers.len() == 1;
            stripes.clear();
            reads.clear();
            for number in
                numbers.filter(|&it| least(it) < best.length && (is_first || it != likeliest))
            {
                let mut starts = [reads.len(); 3];
                for (side, ways) in ways.iter().enumerate() {
                    let (other, mut count) = (ends[1 - side].bounds[number], reads.len());
                    reads.resize(count + ways.len(), (T::NONE, 0));
                    for way in ways.iter().filter(|way| number < way.stripes) {
                        reads[count] = (way.cost, way.label + number * STRIPE);
                        let through = way.cost.plus(bounds[way.bounds + number]).plus(other);
                        count += usize::from(through < best.length);
                    }
                    reads.truncate(count);
                    starts[side + 1] = count;
                }
                reads[starts[0]..]
                    .iter()
                    .for_each(|&(_, at)| prefetch_list(&labels[at..][..STRIPE]));
                stripes.push(Stripe { number, least: least(number), reads: starts });
            }
            for &Stripe { number, least, reads: [first, second, end] } in &*stripes {
                if least < best.length {
                    let outward = kernel::least_stripe(simd, labels, &reads[first..second]);
                    let inward = kernel::least_stripe(simd, labels, &reads[second..end]);
                    let count = STRIPE.min(len - number * STRIPE);
                    best.consider(simd, number * STRIPE, [&outward[..count], &inward[..count]]);
                }
            }
        }
    }

    /// The whole label of any vertex.
    pub(super) fn label(self, direction: Direction, from: Seat, end: &mut End<T>) -> &[T] {
        self.climb([(direction, from, &mut *end)]);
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
        let [start, goal] = &mut *ends;
        self.climb([(Direction::Forward, from, start), (Direction::Backward, to, goal)]);

        // Unless a route stays in a leaf, it has a highest vertex in a branch that is over both ends.
        let shared = tables.label_len(tree, tree.common(from.node, to.node));
        let labelled = shared.min(ends[0].labelled_len);
        vectorized!(Level::new(), simd => {
            best.consider(simd, labelled, ends.each_ref().map(|end| &end.costs[labelled..shared]));
            self.meet_in_labels(simd, labelled, ends, stripes, &mut best);
        });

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
    pub(super) fn summit(self, to: Seat, meeting: Meeting<T>) -> Option<Seat> {
        let Some(column) = meeting.column else { return Some(to) };
        let node = self
            .tree
            .upwards(to.node)
            .find(|&id| self.tables.node(id).offset <= column)
            .unwrap_or(0);
        let slot = column - self.tables.node(node).offset;
        // Only forged tables have a distance in a column that is padding.
        (slot < self.tree.node(node).members.len()).then_some(Seat { node, slot: slot as u32 })
    }
}
