//! One map's index: its shape, its tables in whichever numbers they need, and the state that it knows.

use super::distance::Distance;
use super::encoding::{Encoding, Survey, Width};
use super::graph::Graph;
use super::tables::{Tables, Tuning};
use super::threads::BuildThreads;
use super::tree::{CutTree, Damage};
use crate::memory::check_room;
use crate::steps::{Change, Stamp, View};
use crate::{Error, Result};

/// What a build may take.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) bytes: u64,
    /// For the dense part of the work, by an estimate and not by any clock.
    pub(crate) nanoseconds: f64,
    pub(crate) tuning: Option<Tuning>,
}

impl Budget {
    pub(crate) const ANY: Self = Self { bytes: u64::MAX, nanoseconds: f64::INFINITY, tuning: None };

    /// Fails unless `bytes` more can be had.
    ///
    /// The tables are many small blocks, and a system that overcommits would grant them all and then
    /// kill the process. It does refuse one block that is larger than its memory.
    pub(crate) fn check(self, bytes: u64) -> Result<()> {
        if bytes <= self.bytes
            && usize::try_from(bytes).is_ok_and(|bytes| check_room(bytes).is_ok())
        {
            Ok(())
        } else {
            Err(Error::IndexTooLarge { bytes })
        }
    }
}

#[derive(Clone)]
pub(super) enum AnyTables {
    U16(Tables<u16>),
    U32(Tables<u32>),
    F64(Tables<f64>),
}

/// Runs the same code on tables of any lanes.
macro_rules! on_tables {
    ($any:expr, $tables:ident => $body:expr) => {
        match $any {
            AnyTables::U16($tables) => $body,
            AnyTables::U32($tables) => $body,
            AnyTables::F64($tables) => $body,
        }
    };
}
pub(super) use on_tables;

#[derive(Clone)]
pub(crate) struct Index {
    pub(super) tree: CutTree,
    pub(super) tables: AnyTables,
    /// As of the build. It only steers the choice between the index and a search.
    pub(crate) survey: Survey,
    stamp: Stamp,
    budget: Budget,
}

impl Index {
    pub(crate) fn build(
        view: &View<'_>,
        budget: Budget,
        threads: &mut BuildThreads,
    ) -> Result<Self> {
        Self::build_from(Graph { view }, Width::U16, budget, threads)
    }

    /// Builds in the narrowest numbers, from `narrowest` on, that turn out to hold every distance.
    fn build_from(
        graph: Graph,
        narrowest: Width,
        budget: Budget,
        threads: &mut BuildThreads,
    ) -> Result<Self> {
        let view = graph.view;
        let survey = threads.alone(|ticker| Survey::of(view, ticker))?;
        let mut encoding = Encoding::of(view, survey, narrowest);
        let tuning = budget.tuning.unwrap_or(Tuning::for_ground(survey.ground));
        // The tree gives the true figure, but on a huge map it must not be built only to learn that.
        budget
            .check(view.size().cells() * 12 + survey.ground * 32 * encoding.width.bytes() as u64)?;
        let tree = threads.alone(|ticker| CutTree::new(graph, tuning.leaf_area, ticker))?;
        loop {
            let mut tables = match encoding.width {
                Width::U16 => AnyTables::U16(Tables::new(&tree, encoding, tuning)?),
                Width::U32 => AnyTables::U32(Tables::new(&tree, encoding, tuning)?),
                Width::F64 => AnyTables::F64(Tables::new(&tree, encoding, tuning)?),
            };
            if on_tables!(&mut tables, tables => fill(graph, &tree, tables, &Damage::total(&tree), budget, threads)?)
            {
                return Ok(Self { tree, tables, survey, stamp: view.stamp(), budget });
            }
            encoding = Encoding::of(view, survey, encoding.width.wider());
        }
    }

    /// Whether a refresh can do with less than a build: not after too many edits, or with a cost
    /// that needs other numbers.
    pub(crate) fn can_follow(&self, view: &View<'_>) -> bool {
        let encoding = self.encoding();
        view.changes_since(self.stamp).is_some_and(|mut changes| {
            changes.all(|change| match change {
                Change::Cell(pos) => encoding.admits(view.cost(*pos)),
                Change::Portal(portal) => encoding.admits(portal.cost),
            })
        })
    }

    /// Catches up with the map's edits.
    pub(crate) fn refresh(self, view: &View<'_>, threads: &mut BuildThreads) -> Result<Self> {
        let (graph, encoding, budget) = (Graph { view }, self.encoding(), self.budget);
        let Some(changes) = view.changes_since(self.stamp).filter(|_| self.can_follow(view)) else {
            drop(self);
            return Self::build(view, budget, threads);
        };
        let (mut index, changes) = (self, changes.collect::<Vec<_>>());
        let damage = index.tree.follow(graph, &changes)?;
        if on_tables!(&mut index.tables, tables => fill(graph, &index.tree, tables, &damage, budget, threads)?)
        {
            return Ok(Self { stamp: view.stamp(), ..index });
        }
        drop(index);
        Self::build_from(graph, encoding.width.wider(), budget, threads)
    }

    pub(crate) fn is_fresh(&self, view: &View<'_>) -> bool {
        self.stamp == view.stamp()
    }

    pub(crate) fn encoding(&self) -> Encoding {
        on_tables!(&self.tables, tables => tables.encoding)
    }

    pub(crate) fn memory(&self) -> usize {
        self.tree.memory() + on_tables!(&self.tables, tables => tables.memory())
    }
}

/// Works out the damaged tables, if the budget allows. Gives `false` if the numbers are too narrow.
fn fill<T: Distance>(
    graph: Graph,
    tree: &CutTree,
    tables: &mut Tables<T>,
    damage: &Damage,
    budget: Budget,
    threads: &mut BuildThreads,
) -> Result<bool> {
    if !damage.reshaped.is_empty() {
        tables.lay_out(tree, &damage.reshaped);
        let (held, passing) = tables.planned_memory(tree);
        let bytes = held.saturating_add(passing.saturating_mul(2));
        budget.check(bytes.saturating_sub(tables.memory() as u64))?;
        if budget.nanoseconds.is_finite()
            && elimination_time(tree, size_of::<T>()) > budget.nanoseconds
        {
            return Err(Error::IndexTooLarge { bytes });
        }
    }
    threads.expect(tables.cover);
    tables.refresh(graph, tree, damage, threads)
}

/// The time of the dense part of a build, which portals can make as long as they like.
fn elimination_time(tree: &CutTree, lane_bytes: usize) -> f64 {
    let branches = (0..).zip(&tree.nodes).filter(|&(id, _)| !tree.is_leaf(id));
    let lanes = branches.map(|(_, node)| {
        node.members.len() as f64 * ((node.members.len() + node.border.len()) as f64).powi(2)
    });
    lanes.sum::<f64>() * lane_bytes as f64 / 100.0
}
