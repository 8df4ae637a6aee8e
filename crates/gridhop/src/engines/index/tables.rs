//! The distances of the index, and the order in which they are worked out.
//! Building is refreshing with everything out of date.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::distance::Distance;
use super::eliminate::{Columns, Eliminated, Eliminator, Reach};
use super::encoding::Encoding;
use super::graph::Graph;
use super::leaf::Leaf;
use super::threads::BuildThreads;
use super::tree::{CutTree, Damage};
use crate::Result;
use crate::heading::Direction;
use crate::memory::try_filled;
use crate::progress::Ticker;

/// The sizes that trade speed for memory. Tests shrink them, so that small grids have every level.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tuning {
    /// The most cells in a leaf, at least 4.
    pub(crate) leaf_area: u64,
    /// Regions of up to this many cells are worked out in one go, and keep no crossings within them.
    pub(crate) patch_area: u64,
    /// Labels go as far down the tree as this many distances allow.
    pub(crate) label_entries: u64,
}

impl Tuning {
    pub(super) fn for_ground(ground: u64) -> Self {
        Self { leaf_area: 512, patch_area: 1024, label_entries: (96 * ground).max(32 << 20) }
    }
}

/// The columns in a stripe. A question reads a stripe only if its least entries allow a better route.
pub(super) const STRIPE: usize = 32;

/// The length of the bounds of a label of `len` columns.
#[inline]
pub(super) fn bounds_len<T: Distance>(len: usize) -> usize {
    T::padded(len.div_ceil(STRIPE))
}

/// Only the nodes high in the tree have these.
#[derive(Clone, Default)]
pub(super) struct Upper<T> {
    /// See [`Eliminated::crossings`].
    crossings: Vec<T>,
    /// For each direction, a row for each member: its distances to the members of this node and of all above,
    /// the root's first. Each is by routes inside the region of the node that holds the far end.
    pub(super) labels: [Vec<T>; 2],
    /// For each label, the least entry of each of its stripes.
    pub(super) bounds: [Vec<T>; 2],
}

#[derive(Clone, Default)]
pub(super) struct Table<T: Copy> {
    pub(super) leaf: Leaf<T>,
    pub(super) reach: Reach<T>,
    /// The first column of the node's members in a label.
    pub(super) offset: usize,
    pub(super) labelled: bool,
    pub(super) upper: Option<Box<Upper<T>>>,
}

#[derive(Clone)]
pub(super) struct Tables<T: Copy> {
    pub(super) encoding: Encoding,
    pub(super) nodes: Vec<Table<T>>,
    /// The cells that the jobs of a whole build cover.
    pub(super) cover: u64,
    patch_area: u64,
    /// The longest distance seen in labelled nodes, and then in the others at each depth.
    peaks: Vec<f64>,
}

/// Which rows of a labelled node's reach have changed, in each direction.
pub(super) type ChangedRows = HashMap<u32, [Vec<bool>; 2]>;

/// The tables of a patch, which is worked out in one go: a small region with all below it, or one higher node.
#[derive(Clone, Default)]
struct Patch<T: Copy> {
    nodes: Vec<(u32, Eliminated<T>)>,
    crossings: Vec<T>,
}

impl<T: Distance> Tables<T> {
    /// Lays out empty tables. Labels go as far down the tree as their budget allows.
    pub(super) fn new(tree: &CutTree, encoding: Encoding, tuning: Tuning) -> Result<Self> {
        let mut tables = Self {
            encoding,
            nodes: try_filled(Table::default(), tree.nodes.len())?,
            cover: 0,
            patch_area: tuning.patch_area,
            peaks: Vec::new(),
        };
        tables.lay_out(tree, &BTreeSet::from([0]));
        let mut largest_first: Vec<u32> =
            (0..tree.nodes.len() as u32).filter(|&id| !tree.is_leaf(id)).collect();
        largest_first.sort_by_key(|&id| std::cmp::Reverse(tree.node(id).region.area()));
        let mut budget = tuning.label_entries;
        for id in largest_first {
            let Some(left) = budget.checked_sub(
                2 * tree.node(id).members.len() as u64 * tables.label_len(tree, id) as u64,
            ) else {
                break;
            };
            budget = left;
            tables.nodes[id as usize].labelled = true;
        }
        let jobs =
            |id| u64::from(tables.tops_patch(tree, id)) + 2 * u64::from(tables.node(id).labelled);
        tables.cover = (0..).zip(&tree.nodes).map(|(id, node)| jobs(id) * node.region.area()).sum();
        Ok(tables)
    }

    #[inline]
    pub(super) fn node(&self, id: u32) -> &Table<T> {
        &self.nodes[id as usize]
    }

    /// How many columns of a label belong to a node and those above it.
    #[inline]
    pub(super) fn label_len(&self, tree: &CutTree, id: u32) -> usize {
        self.node(id).offset + Columns::of::<T>(tree, id).members
    }

    /// Sets the offsets of all nodes below any of `tops`.
    pub(super) fn lay_out(&mut self, tree: &CutTree, tops: &BTreeSet<u32>) {
        let mut done = 0;
        for &top in tops {
            for id in done.max(top + 1)..tree.node(top).end {
                self.nodes[id as usize].offset = self.label_len(tree, tree.node(id).parent);
            }
            done = done.max(tree.node(top).end);
        }
    }

    /// The top node of the patch that has `id`.
    fn patch_of(&self, tree: &CutTree, id: u32) -> u32 {
        tree.upwards(id).find(|&id| self.tops_patch(tree, id)).unwrap_or(0)
    }

    fn tops_patch(&self, tree: &CutTree, id: u32) -> bool {
        id == 0 || tree.node(tree.node(id).parent).region.area() > self.patch_area
    }

    /// The bytes that the tables hold when they are complete, and the most that one node needs for a moment.
    pub(super) fn planned_memory(&self, tree: &CutTree) -> (u64, u64) {
        let lane = size_of::<T>() as u64;
        let (mut held, mut passing) = (0_u64, 0);
        for (id, node) in (0..).zip(&tree.nodes) {
            let (columns, len) = (Columns::of::<T>(tree, id), self.label_len(tree, id));
            let (members, border) = (node.members.len() as u64, node.border.len() as u64);
            let crossings = border * T::padded(node.border.len()) as u64;
            let mut lanes = 2 * (members + 1) * columns.stride() as u64;
            lanes += u64::from(self.tops_patch(tree, id)) * crossings;
            lanes += u64::from(self.node(id).labelled)
                * 2
                * members
                * (len + bounds_len::<T>(len)) as u64;
            held = held.saturating_add(lanes * lane);
            if tree.is_leaf(id) {
                let portals =
                    node.border.iter().filter(|&&seat| !tree.vertex(seat).is_cell()).count();
                held = held.saturating_add(Leaf::<T>::planned_memory(node, portals as u64));
            }
            passing = passing.max(crossings + (members + border) * columns.stride() as u64);
        }
        (held, passing * lane)
    }

    pub(super) fn memory(&self) -> usize {
        let upper = |upper: &Upper<T>| {
            (upper.crossings.len() + 2 * (upper.labels[0].len() + upper.bounds[0].len()))
                * size_of::<T>()
                + size_of::<Upper<T>>()
        };
        let table = |table: &Table<T>| {
            size_of::<Table<T>>()
                + table.leaf.memory()
                + table.reach.memory()
                + table.upper.as_deref().map_or(0, upper)
        };
        self.nodes.iter().map(table).sum()
    }

    pub(super) fn note_peak(&mut self, tree: &CutTree, id: u32, peak: f64) {
        let level = if self.node(id).labelled { 0 } else { tree.node(id).depth as usize + 1 };
        self.peaks.resize(self.peaks.len().max(level + 1), 0.0);
        self.peaks[level] = self.peaks[level].max(peak);
    }

    /// Whether no sum can have saturated, and none will in a question.
    ///
    /// Every entry is the sum of two shorter ones, so a table cannot skip the upper half of the lane's
    /// range. Either end of a question adds up one entry for each node without labels, and one label.
    fn fits(&self) -> bool {
        self.peaks.iter().sum::<f64>() <= T::ROOM
    }

    /// Brings the tables up to date. Gives `false` if the distances have outgrown the lanes.
    pub(super) fn refresh(
        &mut self,
        graph: Graph,
        tree: &CutTree,
        damage: &Damage,
        threads: &mut BuildThreads,
    ) -> Result<bool> {
        // Patches of one wave do not depend on each other. Those at the bottom make one wide wave.
        let bottom = |id| tree.node(id).region.area() <= self.patch_area || tree.is_leaf(id);
        let mut waves = BTreeMap::<u32, BTreeSet<u32>>::new();
        for patch in damage.nodes.iter().map(|&id| self.patch_of(tree, id)) {
            waves
                .entry(if bottom(patch) { u32::MAX } else { tree.node(patch).depth })
                .or_default()
                .insert(patch);
        }
        let mut changed = ChangedRows::new();
        while let Some((_, wave)) = waves.pop_last() {
            let wave = Vec::from_iter(wave);
            let eliminator = Eliminator { graph, tree, encoding: self.encoding };
            let patches = threads.map(
                &wave,
                |top| tree.node(top).region.area(),
                |top, ticker| {
                    let mut nodes = Vec::new();
                    let crossings = self.eliminate(eliminator, top, &mut nodes, ticker)?;
                    Ok(Patch { nodes, crossings })
                },
            )?;
            for (top, patch) in wave.into_iter().zip(patches) {
                if self.install(tree, top, patch, damage, &mut changed) && top != 0 {
                    let parent = tree.node(top).parent;
                    waves.entry(tree.node(parent).depth).or_default().insert(parent);
                }
            }
            if !self.fits() {
                return Ok(false);
            }
        }
        self.relabel(tree, &changed, threads)?;
        Ok(self.fits())
    }

    /// Works out `id` and the rest of its patch below it, and gives its crossings.
    fn eliminate(
        &self,
        eliminator: Eliminator,
        id: u32,
        nodes: &mut Vec<(u32, Eliminated<T>)>,
        ticker: &mut Ticker,
    ) -> Result<Vec<T>> {
        let tree = eliminator.tree;
        let mut done = if tree.is_leaf(id) {
            eliminator.leaf(id)?
        } else {
            let mut fresh = [Vec::new(), Vec::new()];
            let mut children = Vec::with_capacity(2);
            for (child, fresh) in tree.children(id).zip(&mut fresh) {
                if let Some(upper) =
                    self.node(child).upper.as_ref().filter(|_| self.tops_patch(tree, child))
                {
                    children.push((child, &upper.crossings[..]));
                } else {
                    *fresh = self.eliminate(eliminator, child, nodes, ticker)?;
                    children.push((child, &fresh[..]));
                }
            }
            eliminator.branch(id, &children, ticker)?
        };
        let crossings = std::mem::take(&mut done.crossings);
        nodes.push((id, done));
        Ok(crossings)
    }

    /// Stores a patch, and says whether the node above it has anything new to learn.
    fn install(
        &mut self,
        tree: &CutTree,
        top: u32,
        patch: Patch<T>,
        damage: &Damage,
        changed: &mut ChangedRows,
    ) -> bool {
        for (id, Eliminated { leaf, reach, peak, .. }) in patch.nodes {
            self.note_peak(tree, id, peak);
            let table = &mut self.nodes[id as usize];
            if table.labelled {
                let reshaped = damage.reshaped.contains(&id);
                let slots = 0..tree.node(id).members.len() as u32;
                let differs = |direction, slot| {
                    reshaped || reach.row(direction, slot) != table.reach.row(direction, slot)
                };
                changed.insert(
                    id,
                    Direction::BOTH.map(|direction| {
                        slots.clone().map(|slot| differs(direction, slot)).collect()
                    }),
                );
            }
            (table.leaf, table.reach) = (leaf, reach);
        }
        let upper = self.nodes[top as usize].upper.get_or_insert_default();
        let news = upper.crossings != patch.crossings;
        upper.crossings = patch.crossings;
        news
    }
}
