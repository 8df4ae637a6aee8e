//! One grid's index: its shape, its tables in whichever lanes they need, and the state that it knows.

use std::hint::black_box;
use std::sync::Arc;

use super::crew::Crew;
use super::graph::Graph;
use super::lane::Lane;
use super::payoff::{self, Survey};
use super::scale::{Lanes, Scale};
use super::tables::Tables;
use super::tree::{Damage, Tree};
use crate::grid::journal::{Change, Stamp};
use crate::grid::view::View;
use crate::{Error, Grid, Result};

/// The sizes that trade speed for memory. Tests shrink them, so that small grids have every level.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tuning {
    /// The most cells in a leaf, at least 4.
    pub(super) leaf_area: u64,
    /// Regions of up to this many cells are worked out in one go, and keep no crossings within them.
    pub(super) patch_area: u64,
    /// Labels go as far down the tree as this many distances allow.
    pub(super) label_entries: u64,
}

impl Tuning {
    fn for_ground(ground: u64) -> Self {
        Self { leaf_area: 512, patch_area: 1024, label_entries: (96 * ground).max(32 << 20) }
    }
}

/// What a build may take.
#[derive(Debug, Clone, Copy)]
pub(super) struct Budget {
    pub(super) bytes: u64,
    /// By the estimates of `payoff`, not by any clock.
    pub(super) nanoseconds: f64,
    pub(super) tuning: Option<Tuning>,
}

impl Budget {
    pub(super) const ANY: Self = Self { bytes: u64::MAX, nanoseconds: f64::INFINITY, tuning: None };

    /// Fails unless `bytes` more can be had.
    ///
    /// The tables are many small blocks, and a system that overcommits would grant them all and then
    /// kill the process. It does refuse one block that is larger than its memory.
    fn check(self, bytes: u64) -> Result<()> {
        let can_have = |bytes| {
            let mut block = Vec::<u8>::new();
            let granted = block.try_reserve_exact(bytes).is_ok();
            black_box(block);
            granted
        };
        if bytes <= self.bytes && usize::try_from(bytes).is_ok_and(can_have) {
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
    pub(super) tree: Tree,
    pub(super) tables: AnyTables,
    /// As of the build. It only steers the choice between the index and a search.
    pub(super) survey: Survey,
    stamp: Stamp,
    budget: Budget,
}

impl Index {
    pub(super) fn build(view: &View<'_>, budget: Budget, crew: &mut Crew) -> Result<Self> {
        Self::build_from(Graph { view }, Lanes::U16, budget, crew)
    }

    /// Builds in the narrowest lanes, from `narrowest` on, that turn out to hold every distance.
    fn build_from(graph: Graph, narrowest: Lanes, budget: Budget, crew: &mut Crew) -> Result<Self> {
        let grid = graph.grid();
        let (mut scale, survey) = (Scale::of(grid, narrowest), Survey::of(grid));
        let tuning = budget.tuning.unwrap_or(Tuning::for_ground(survey.ground));
        // The tree gives the true figure, but on a huge map it must not be built only to learn that.
        budget.check(grid.size.cells() * 12 + survey.ground * 32 * scale.lanes.bytes() as u64)?;
        let tree = crew.alone(|pulse| Tree::new(graph, tuning.leaf_area, pulse))?;
        loop {
            let mut tables = match scale.lanes {
                Lanes::U16 => AnyTables::U16(Tables::new(&tree, scale, tuning)?),
                Lanes::U32 => AnyTables::U32(Tables::new(&tree, scale, tuning)?),
                Lanes::F64 => AnyTables::F64(Tables::new(&tree, scale, tuning)?),
            };
            if on_tables!(&mut tables, tables => fill(graph, &tree, tables, &Damage::total(&tree), budget, crew)?)
            {
                return Ok(Self { tree, tables, survey, stamp: grid.journal.stamp(), budget });
            }
            scale = Scale::of(grid, scale.lanes.wider());
        }
    }

    /// Catches up with the grid's edits, or builds afresh where they are too many or need other lanes.
    pub(super) fn refresh(old: Arc<Self>, view: &View<'_>, crew: &mut Crew) -> Result<Self> {
        let (graph, grid, scale, budget) = (Graph { view }, view.grid, old.scale(), old.budget);
        let changes = grid.journal.since(old.stamp).map(Vec::from_iter).filter(|changes| {
            changes.iter().all(|change| match change {
                Change::Cell(pos) => scale.admits(view.cost(*pos)),
                Change::Portal(portal) => scale.admits(portal.cost),
            })
        });
        let Some(changes) = changes else {
            drop(old);
            return Self::build(view, budget, crew);
        };
        if Arc::strong_count(&old) > 1 {
            budget.check(old.memory() as u64)?;
        }
        let mut index = Arc::unwrap_or_clone(old);
        let damage = index.tree.follow(graph, &changes)?;
        if on_tables!(&mut index.tables, tables => fill(graph, &index.tree, tables, &damage, budget, crew)?)
        {
            return Ok(Self { stamp: grid.journal.stamp(), ..index });
        }
        drop(index);
        Self::build_from(graph, scale.lanes.wider(), budget, crew)
    }

    pub(super) fn is_fresh(&self, grid: &Grid) -> bool {
        self.stamp == grid.journal.stamp()
    }

    pub(super) fn scale(&self) -> Scale {
        on_tables!(&self.tables, tables => tables.scale)
    }

    pub(super) fn memory(&self) -> usize {
        self.tree.memory() + on_tables!(&self.tables, tables => tables.memory())
    }
}

/// Works out the damaged tables, if the budget allows. Gives `false` if the lanes are too narrow.
fn fill<T: Lane>(
    graph: Graph,
    tree: &Tree,
    tables: &mut Tables<T>,
    damage: &Damage,
    budget: Budget,
    crew: &mut Crew,
) -> Result<bool> {
    if !damage.reshaped.is_empty() {
        tables.lay_out(tree, &damage.reshaped);
        let (held, passing) = tables.planned_memory(tree);
        let bytes = held.saturating_add(passing.saturating_mul(2));
        budget.check(bytes.saturating_sub(tables.memory() as u64))?;
        if budget.nanoseconds.is_finite()
            && payoff::elimination(tree, size_of::<T>()) > budget.nanoseconds
        {
            return Err(Error::IndexTooLarge { bytes });
        }
    }
    crew.expect(tables.cover);
    tables.refresh(graph, tree, damage, crew)
}
