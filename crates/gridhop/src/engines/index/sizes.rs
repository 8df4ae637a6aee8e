//! How large the tables will be, worked out from the tree before any memory is taken.

use super::distance::Distance;
use super::eliminate::Columns;
use super::leaf::{Exit, map_len};
use super::pool::{Pool, SLACK};
use super::tables::{Table, Tables, bounds_len, label_stride};
use super::threads::jobs_at_once;
use super::tree::CutTree;
use crate::Result;

/// The lengths of one node's lists. It has labels and bounds twice, once for each direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Lens {
    /// This one is an estimate.
    exits: usize,
    pub(super) starts: usize,
    pub(super) steps: usize,
    pub(super) reach: usize,
    pub(super) links: usize,
    pub(super) labels: usize,
    pub(super) bounds: usize,
}

/// The memory of a build or a refresh.
pub(super) struct Plan {
    /// The items in each pool.
    pools: Lens,
    /// The most bytes at any one time, on any number of threads.
    pub(super) peak: u64,
}

impl<T: Distance> Tables<T> {
    pub(super) fn lens(&self, tree: &CutTree, id: u32) -> Lens {
        let (node, columns) = (tree.node(id), Columns::of::<T>(tree, id));
        let (members, border) = (node.members.len(), node.border.len());
        // Where addresses have 32 bits, a list may be too long to count.
        let rows = |count: usize, len: usize| count.saturating_mul(len).min(usize::MAX / 4);
        if tree.is_leaf(id) {
            let portals = node.border.iter().filter(|&&seat| !tree.vertex(seat).is_cell()).count();
            // A cell seldom has over a third of the cells round its leaf for exits.
            let exits = rows(2 * members, (border - portals) / 3 + portals + 1);
            let steps = rows(2 * border, map_len(node));
            return Lens { exits, starts: 2 * members + 1, steps, ..Lens::default() };
        }
        let len = if self.node(id).labelled { self.label_len(tree, id) } else { 0 };
        Lens {
            reach: rows(2 * members, columns.stride()),
            links: 2 * columns.members,
            labels: rows(members, label_stride(len)),
            bounds: rows(members, bounds_len::<T>(len)),
            ..Lens::default()
        }
    }

    pub(super) fn plan(&self, tree: &CutTree) -> Plan {
        let (lane, mut pools, mut crossings) = (size_of::<T>() as f64, Lens::default(), 0.0);
        // For each depth: its jobs, and the bytes that they need for a moment, in all and at most.
        let mut waves = Vec::<(usize, f64, f64)>::new();
        for (id, node) in (0..).zip(&tree.nodes) {
            let lens = self.lens(tree, id);
            for (sum, more) in [
                (&mut pools.exits, Pool::<Exit<T>>::room_for(lens.exits)),
                (&mut pools.starts, Pool::<u32>::room_for(lens.starts)),
                (&mut pools.steps, Pool::<u8>::room_for(lens.steps)),
                (&mut pools.reach, Pool::<T>::room_for(lens.reach)),
                (&mut pools.links, Pool::<T>::room_for(lens.links)),
                (&mut pools.labels, 2 * lens.labels),
                (&mut pools.bounds, 2 * Pool::<T>::room_for(lens.bounds)),
            ] {
                *sum = sum.saturating_add(more);
            }
            let (members, border) =
                (node.members.len() as f64, T::padded(node.border.len()) as f64);
            if self.tops_patch(tree, id) {
                crossings += border * border * lane;
            }
            let eliminating = if tree.is_leaf(id) {
                (4.0 * members + border) * border * lane + Self::bytes(&lens)
            } else {
                ((members + border).powi(2) + border * border + lens.reach as f64) * lane
            };
            let passing = eliminating.max(2.0 * lens.labels as f64 * lane);
            waves.resize(waves.len().max(node.depth as usize + 1), Default::default());
            let (jobs, all, most) = &mut waves[node.depth as usize];
            (*jobs, *all, *most) = (*jobs + 1, *all + passing, most.max(passing));
        }
        let at_once =
            |&(jobs, all, most): &(_, f64, f64)| all.min(2.0 * most * jobs_at_once(jobs) as f64);
        let passing = waves.iter().map(at_once).fold(0.0, f64::max);
        let lists = Self::bytes(&pools) * (1.0 + 1.0 / SLACK as f64);
        // Each node has a place in nine lists of spans, and in the sets of what is out of date.
        let overhead = tree.memory() + tree.nodes.len() * (size_of::<Table<T>>() + 256);
        let moving = self.moving_bytes(&pools) as f64;
        Plan { pools, peak: (lists + crossings + passing.max(moving) + overhead as f64) as u64 }
    }

    fn bytes(&Lens { exits, starts, steps, reach, links, labels, bounds }: &Lens) -> f64 {
        let lanes = reach as f64 + links as f64 + labels as f64 + bounds as f64;
        let leaves =
            exits as f64 * size_of::<Exit<T>>() as f64 + 4.0 * starts as f64 + steps as f64;
        lanes * size_of::<T>() as f64 + leaves
    }

    /// A pool that outgrows its block is held twice for a moment.
    fn moving_bytes(&self, pools: &Lens) -> usize {
        let moving = |must_move: bool, bytes: usize| if must_move { bytes } else { 0 };
        moving(self.exits.must_move(pools.exits), self.exits.bytes())
            .max(moving(self.steps.must_move(pools.steps), self.steps.bytes()))
            .max(moving(self.reach.must_move(pools.reach), self.reach.bytes()))
            .max(moving(self.labels.must_move(pools.labels), self.labels.bytes()))
    }

    /// Takes the room for a plan. The exits may turn out to need `spare` bytes more.
    pub(super) fn reserve(&mut self, Plan { pools, .. }: &Plan, spare: u64) -> Result<()> {
        self.most_exit_bytes =
            ((pools.exits * size_of::<Exit<T>>()) as u64).saturating_add(spare / 2);
        // With room for twice the estimate they seldom move.
        if self.exits.must_move(pools.exits) {
            self.exits.reserve(pools.exits.saturating_mul(2))?;
        }
        self.starts.reserve(pools.starts)?;
        self.steps.reserve(pools.steps)?;
        self.reach.reserve(pools.reach)?;
        self.links.reserve(pools.links)?;
        self.labels.reserve(pools.labels)?;
        self.bounds.reserve(pools.bounds)
    }

    /// Gives labels to the nodes from the root down, up to this many entries and this peak of memory.
    pub(super) fn choose_labels(&mut self, tree: &CutTree, entries: u64, bytes: u64) {
        let mut largest_first: Vec<u32> =
            (0..tree.nodes.len() as u32).filter(|&id| !tree.is_leaf(id)).collect();
        largest_first.sort_by_key(|&id| std::cmp::Reverse(tree.node(id).region.area()));
        let mut left = Some(entries);
        let mut count = (largest_first.iter())
            .take_while(|&&id| {
                let row = label_stride(self.label_len(tree, id)) as u64;
                left = left.and_then(|left| {
                    left.checked_sub(2 * tree.node(id).members.len() as u64 * row)
                });
                left.is_some()
            })
            .count();
        loop {
            for (rank, &id) in largest_first.iter().enumerate() {
                self.nodes[id as usize].labelled = rank < count;
            }
            // With fewer, every question climbs through the largest matrices, and landmarks do better.
            if count <= FEWEST_LABELLED || self.plan(tree).peak <= bytes {
                return;
            }
            count = (count * 3 / 4).max(FEWEST_LABELLED);
        }
    }
}

const FEWEST_LABELLED: usize = 7;
