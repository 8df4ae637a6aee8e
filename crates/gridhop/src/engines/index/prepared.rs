//! One map's index: its shape, its tables in whichever numbers they need, and the state that it knows.

use super::distance::Distance;
use super::encoding::{Encoding, Survey, Width};
use super::graph::Graph;
use super::tables::{Tables, Tuning};
use super::threads::BuildThreads;
use super::tree::{CutTree, Damage};
use crate::memory::check_room;
use crate::portal::StoredPortal;
use crate::steps::{Change, Stamp, View};
use crate::{Error, Pos, Result};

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

    /// Fails unless the budget allows `bytes`, and the system will grant those that are not `held` yet.
    ///
    /// A system that overcommits would grant the tables one by one and then kill the process. It
    /// does refuse one block that is larger than its memory.
    pub(crate) fn check(self, bytes: u64, held: u64) -> Result<()> {
        let more = usize::try_from(bytes.saturating_sub(held));
        if bytes <= self.bytes && more.is_ok_and(|more| check_room(more).is_ok()) {
            Ok(())
        } else {
            Err(Error::IndexTooLarge { bytes })
        }
    }
}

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

pub(crate) struct Index {
    pub(super) tree: CutTree,
    pub(super) tables: AnyTables,
    /// As of the build. It only steers the choice between the index and a search.
    pub(crate) survey: Survey,
    /// The state of the map that a refresh starts from. An index from a file cannot be refreshed.
    pub(super) stamp: Option<Stamp>,
    pub(super) budget: Budget,
}

impl Index {
    /// Whether a build is worth trying. The tree gives the true size, but on a huge map it must not
    /// be built only to learn that.
    pub(crate) fn may_fit(view: &View<'_>, survey: Survey, budget: Budget) -> bool {
        // A portal that leaves its surroundings is in the matrices of all the large regions round it.
        let leads_far = |portal: &&StoredPortal| {
            let mut ends = portal.positions(view.size());
            let first = ends.next().unwrap_or_default();
            let gap = |end: Pos| end.x.abs_diff(first.x).max(end.y.abs_diff(first.y));
            ends.take(8).any(|end| end.floor != first.floor || gap(end) > 128)
        };
        let far = view.portals().filter(leads_far).count() as f64;
        let lanes =
            survey.ground as f64 * 64.0 + far * far * 16.0 / f64::from(view.size().floors).sqrt();
        let lane = Encoding::of(view, survey, Width::U16).width.bytes() as f64;
        budget.check((view.size().cells() as f64 * 12.0 + lanes * lane) as u64, 0).is_ok()
    }

    pub(crate) fn build(
        view: &View<'_>,
        survey: Survey,
        budget: Budget,
        threads: &mut BuildThreads,
    ) -> Result<Self> {
        Self::build_from(Graph { view }, survey, Width::U16, budget, threads)
    }

    /// Builds in the narrowest numbers, from `narrowest` on, that turn out to hold every distance.
    fn build_from(
        graph: Graph,
        survey: Survey,
        narrowest: Width,
        budget: Budget,
        threads: &mut BuildThreads,
    ) -> Result<Self> {
        let view = graph.view;
        let mut encoding = Encoding::of(view, survey, narrowest);
        let tuning = budget.tuning.unwrap_or(Tuning::for_ground(survey.ground));
        threads.expect(4 * (view.size().cells() + survey.ground), 0.05);
        let tree = threads.alone(|ticker| CutTree::new(graph, tuning.leaf_area, ticker))?;
        loop {
            let mut tables = match encoding.width {
                Width::U16 => AnyTables::U16(Tables::new(&tree, encoding, tuning)?),
                Width::U32 => AnyTables::U32(Tables::new(&tree, encoding, tuning)?),
                Width::F64 => AnyTables::F64(Tables::new(&tree, encoding, tuning)?),
            };
            on_tables!(&mut tables, tables => tables.choose_labels(&tree, tuning.label_entries, budget.bytes));
            if on_tables!(&mut tables, tables => fill(graph, &tree, tables, &Damage::total(&tree), budget, threads)?)
            {
                return Ok(Self { tree, tables, survey, stamp: Some(view.stamp()), budget });
            }
            encoding = Encoding::of(view, survey, encoding.width.wider());
        }
    }

    /// Whether a refresh can do with less than a build: not after too many edits, or with a cost
    /// that needs other numbers.
    pub(crate) fn can_follow(&self, view: &View<'_>) -> bool {
        let encoding = self.encoding();
        self.stamp.and_then(|stamp| view.changes_since(stamp)).is_some_and(|mut changes| {
            changes.all(|change| match change {
                Change::Cell(pos) => encoding.admits(view.cost(*pos)),
                Change::Portal(portal) => encoding.admits(portal.cost),
            })
        })
    }

    /// Catches up with the map's edits, which it [can follow](Self::can_follow).
    pub(crate) fn refresh(self, view: &View<'_>, threads: &mut BuildThreads) -> Result<Self> {
        let (graph, encoding, budget) = (Graph { view }, self.encoding(), self.budget);
        let changes: Vec<_> =
            self.stamp.and_then(|stamp| view.changes_since(stamp)).into_iter().flatten().collect();
        let (survey, mut index) = (self.survey, self);
        let damage = index.tree.follow(graph, &changes)?;
        if on_tables!(&mut index.tables, tables => fill(graph, &index.tree, tables, &damage, budget, threads)?)
        {
            return Ok(Self { stamp: Some(view.stamp()), ..index });
        }
        drop(index);
        Self::build_from(graph, survey, encoding.width.wider(), budget, threads)
    }

    pub(crate) fn copy(&self) -> Result<Self> {
        self.budget.check(self.memory() as u64, 0)?;
        let tables = match &self.tables {
            AnyTables::U16(tables) => AnyTables::U16(tables.copy()?),
            AnyTables::U32(tables) => AnyTables::U32(tables.copy()?),
            AnyTables::F64(tables) => AnyTables::F64(tables.copy()?),
        };
        Ok(Self { tree: self.tree.clone(), tables, ..*self })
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
        let plan = tables.plan(tree);
        budget.check(plan.peak, (tree.memory() + tables.memory()) as u64)?;
        if budget.nanoseconds.is_finite()
            && elimination_time(tree, size_of::<T>()) > budget.nanoseconds
        {
            return Err(Error::IndexTooLarge { bytes: plan.peak });
        }
        tables.reserve(&plan, budget.bytes - plan.peak)?;
    }
    threads.expect(tables.cover(tree), 0.98);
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
