//! Carries out the plan for a field: growing its tree, reading its routes, and updating it.
//!
//! A new field is an update of one that has no answer yet. An update works on the map as it was
//! when the update began, and goes through some of these stages:
//!
//! ```text
//!   reading the old routes → repairing ──────────────────────────→ done
//!                                └ gives up → growing → reading ─→ done
//! ```

use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::Level;

use super::choice;
use super::growth::{Growth, exact_scale};
use super::pace::{Driver, Pace};
use super::workspace::Workspace;
use crate::answer::Engine;
use crate::engines::best_first::Setting;
use crate::engines::tree::{AnyTree, Edits, Roots, Scope, on_tree};
use crate::heading::Direction;
use crate::map::storage::OldPages;
use crate::map::{Map, journal};
use crate::memory::try_extend;
use crate::number::{Label, Scale};
use crate::progress::{Meter, SLICE, Status, Watch};
use crate::steps::{Footprint, Obstacles, Pricing, Restrictions, Scene, Spared, Stamp, View};
use crate::unshared::Unshared;
use crate::{Error, Pos, Result, Size, Source};

/// A field of fewer cells reads its routes at once.
const LAZY_CELLS: u64 = 1 << 12;

/// All that is needed to ask for a field again.
#[derive(Debug, Clone)]
pub(crate) struct FieldQuestion {
    /// The sources or goals, in the order of the cells. Some may be on walls.
    pub(crate) sources: Vec<Source>,
    pub(crate) direction: Direction,
    pub(crate) limit: f64,
    pub(crate) obstacles: Obstacles,
}

#[derive(Clone)]
pub(crate) struct FieldState {
    pub(crate) question: FieldQuestion,
    pub(crate) size: Size,
    /// The tree, and the map that it answers for. A plain update that stops half-way leaves none.
    answer: Option<(AnyTree, Scene)>,
    /// For a large unit with penalties, the state of the cells under its positions on that map.
    cells_stamp: Option<Stamp>,
    update: Unshared<Box<Update>>,
    /// The tree that an update in slices has replaced. Freeing it would be no small work, and the
    /// next such update needs as much memory.
    spare: Unshared<Box<AnyTree>>,
    /// What such updates have left of the maps that it answered for.
    old_pages: Unshared<OldPages>,
    patience: Patience,
}

struct Update {
    scene: Scene,
    cells_stamp: Option<Stamp>,
    stage: Stage,
    /// The field gives its earlier answers until this has ended.
    is_sliced: bool,
}

enum Stage {
    ReadingOldRoutes(Edits),
    /// With its work so far.
    Repairing(u64),
    Growing(Growth),
    Reading(Box<AnyTree>, Scope),
}

/// A large repair, with the reading of routes that it needs, costs more than a fresh field that reads
/// them lazily. So after several in a row ever more updates go without.
#[derive(Clone, Default)]
struct Patience {
    updates_to_skip: u8,
    large_repairs: u8,
}

impl Patience {
    fn allows_repair(&mut self) -> bool {
        let left = self.updates_to_skip;
        self.updates_to_skip = left.saturating_sub(1);
        left == 0
    }

    fn note_repair(&mut self, was_large: bool) {
        self.large_repairs = if was_large { (self.large_repairs + 1).min(4) } else { 0 };
        self.updates_to_skip = [0, 0, 4, 16, 64][usize::from(self.large_repairs)];
    }
}

impl FieldQuestion {
    #[inline]
    fn roots<'a>(&'a self, scene: &'a Scene) -> Roots<'a> {
        Roots { view: scene.view(), sources: &self.sources, direction: self.direction }
    }

    /// The routes that must be read before any is asked for, as no cell could find its own quickly.
    fn scope_to_read(&self, view: &View<'_>, tree: &AnyTree, is_sliced: bool) -> Option<Scope> {
        let area = on_tree!(tree, tree => tree.labels.area());
        let start = self.sources.iter().fold(0.0, |most, source| source.cost.abs().max(most));
        // Rounding makes a step free too, beside a label that is large enough.
        let loses_steps = |label: f64| view.cheapest_step() * 1e15 <= start + label;
        let highest = || on_tree!(tree, tree => tree.labels.highest().to_cost(tree.scale));
        let has_free_steps = loses_steps(view.dearest_measured_move() * area as f64)
            && (is_sliced || loses_steps(highest()));
        if area < LAZY_CELLS || has_free_steps || 256 * view.pad_count() as u64 > area {
            return Some(Scope::Whole);
        }
        (view.pad_count() > 0).then_some(Scope::Pads)
    }
}

impl FieldState {
    /// It has no answer until it is updated.
    pub(crate) fn new(mut question: FieldQuestion, size: Size) -> Self {
        question.obstacles.sort();
        let (answer, cells_stamp, update, spare, old_pages, patience) = Default::default();
        Self { question, size, answer, cells_stamp, update, spare, old_pages, patience }
    }

    #[inline]
    pub(crate) fn tree(&self) -> Result<&AnyTree> {
        let Some((tree, _)) = &self.answer else { return Err(Error::UnfinishedUpdate) };
        Ok(tree)
    }

    /// The tree, and what its routes are read by.
    #[inline]
    pub(crate) fn tree_with_roots(&self) -> Result<(&AnyTree, Roots<'_>)> {
        let Some((tree, scene)) = &self.answer else { return Err(Error::UnfinishedUpdate) };
        Ok((tree, self.question.roots(scene)))
    }

    pub(crate) fn read_routes(&self, watch: Watch<'_>) -> Result<()> {
        let ((tree, roots), level) = (self.tree_with_roots()?, Level::new());
        let mut driver = Driver { watch, cells: self.size.cells(), slice: SLICE };
        on_tree!(tree, tree => {
            let Some(mut reading) = tree.whole_reading(&roots, level)? else { return Ok(()) };
            driver.report(0)?;
            driver.finish(&mut Meter::default(), |meter| tree.read_with(&mut reading, &roots, meter))
        })
        .map(drop)
    }

    pub(crate) fn is_updating(&self) -> bool {
        self.update.is_some()
    }

    /// Brings the field up to date with the map of a footprint's positions.
    pub(crate) fn update(
        &mut self,
        map: (&Map, Footprint<'_>),
        workspace: &mut Workspace,
        watch: Watch<'_>,
    ) -> Result<()> {
        let mut driver = Driver { watch, cells: map.0.size.cells(), slice: workspace.slice };
        // A repair under way holds the only labels that another could start from.
        self.update.take_if(|update| !matches!(update.stage, Stage::Repairing(_)));
        self.finish(workspace, &mut driver)?;
        (*self.spare, *self.old_pages) = (None, None);
        self.begin_update(map, false, workspace, driver.watch)?;
        self.finish(workspace, &mut driver)
    }

    fn finish(&mut self, workspace: &mut Workspace, driver: &mut Driver<'_>) -> Result<()> {
        let ending = driver.finish(&mut Meter::default(), |meter| self.advance(workspace, meter));
        if ending.is_err() {
            self.abandon_update();
        }
        ending.map(drop)
    }

    /// Begins an update, unless the field is up to date. It is a repair where the map knows its
    /// edits since the last, and otherwise grows a fresh tree.
    pub(crate) fn begin_update(
        &mut self,
        (map, footprint): (&Map, Footprint<'_>),
        is_sliced: bool,
        workspace: &mut Workspace,
        watch: Watch<'_>,
    ) -> Result<()> {
        let FieldQuestion { sources, direction, obstacles, .. } = &self.question;
        let earlier = self.answer.as_ref().map(|(_, scene)| scene);
        let changes = earlier.and_then(|scene| View::bare(map).changes_since(scene.view().stamp()));
        let mut edits = changes.map(Edits::of).transpose()?;
        // Under a large unit a penalised cell may change while the map of its positions does not.
        let hides_edits = footprint.size > 1 && !obstacles.penalties.is_empty();
        let cells_stamp = hides_edits.then(|| View::bare(footprint.cells).stamp());
        if let Some(known) = edits.as_mut().filter(|_| hides_edits) {
            match self.edited_under_penalties(footprint)? {
                Some(positions) => try_extend(&mut known.cells, positions)?,
                None => edits = None,
            }
        }
        if edits.as_ref().is_some_and(Edits::are_none) {
            self.cells_stamp = cells_stamp;
            return Ok(());
        }
        let restrictions = if let Some((scene, edits)) = earlier.zip(edits.as_ref()) {
            scene.restrictions.after(&edits.cells, (map, footprint), obstacles)?
        } else {
            sources.iter().try_for_each(|source| map.size.check(source.pos).map(drop))?;
            let by_stop_at = if *direction == Direction::Forward { &sources[..] } else { &[] };
            let spared = Spared { by_avoid: sources, by_stop_at };
            Restrictions::new((map, footprint), obstacles, spared, watch)?
        };
        let scene = Scene::new(map, restrictions.into(), watch)?;
        let is_whole =
            self.tree().is_ok_and(|tree| on_tree!(tree, tree => !tree.is_half_repaired()));
        let edits = edits.filter(|_| is_whole && self.patience.allows_repair());
        let plan = choice::for_field(&scene.view(), edits.is_some(), workspace.overrule);
        workspace.stats.record_plan(plan);
        let stage = match edits.filter(|_| plan.has(Engine::Repair)) {
            Some(edits) => Stage::ReadingOldRoutes(edits),
            None => self.growing(&scene, is_sliced, workspace)?,
        };
        *self.update = Some(Box::new(Update { scene, cells_stamp, stage, is_sliced }));
        Ok(())
    }

    /// The positions that cover an edited cell with a penalty, unless they are more than a journal keeps.
    fn edited_under_penalties(&self, footprint: Footprint<'_>) -> Result<Option<Vec<Pos>>> {
        let changes = self.cells_stamp.and_then(|it| View::bare(footprint.cells).changes_since(it));
        let Some(Edits { cells, .. }) = changes.map(Edits::of).transpose()? else {
            return Ok(None);
        };
        let mut positions = Vec::new();
        for cell in cells {
            if !self.question.obstacles.penalties_at(cell).is_empty() {
                try_extend(&mut positions, footprint.covering(cell))?;
            }
            if positions.len() > journal::KEPT {
                return Ok(None);
            }
        }
        Ok(Some(positions))
    }

    /// Works on the update that is under way, if there is one. After a failure there is none.
    pub(crate) fn advance(
        &mut self,
        workspace: &mut Workspace,
        meter: &mut Meter,
    ) -> Result<Status> {
        self.old_pages.iter_mut().for_each(OldPages::free_some);
        while let Some(mut update) = self.update.take() {
            match self.advance_stage(&mut update, workspace, meter) {
                Ok(Status::Done) => self.cells_stamp = update.cells_stamp,
                Ok(Status::GaveUp) => *self.update = Some(update),
                paused_or_failed => {
                    *self.update = Some(update);
                    return paused_or_failed.inspect_err(|_| self.abandon_update());
                }
            }
        }
        Ok(Status::Done)
    }

    fn abandon_update(&mut self) {
        if let Some(update) = self.update.take() {
            // Half a repair is no field at all, unless it has kept the earlier answers.
            self.answer
                .take_if(|_| matches!(update.stage, Stage::Repairing(_)) && !update.is_sliced);
        }
    }

    /// Gives `GaveUp` where the update has gone on to another stage.
    fn advance_stage(
        &mut self,
        update: &mut Update,
        workspace: &mut Workspace,
        meter: &mut Meter,
    ) -> Result<Status> {
        let (Update { scene, stage, is_sliced, .. }, level) = (update, workspace.level);
        let roots = &self.question.roots(scene);
        let next = match (&mut *stage, &mut self.answer) {
            (Stage::ReadingOldRoutes(edits), Some((tree, earlier))) => {
                let earlier = &self.question.roots(earlier);
                if let paused @ Status::Paused(_) =
                    on_tree!(&mut *tree, tree => tree.read_on(earlier, Scope::Whole, level, meter))?
                {
                    return Ok(paused);
                }
                let (scale, limit) = (on_tree!(&*tree, tree => tree.scale), self.question.limit);
                let still_fits = scale == Scale::REAL
                    || exact_scale(&roots.view, roots.sources, scale.grain()) == Some(scale);
                let uses_tiles =
                    choice::for_field(&roots.view, true, workspace.overrule).has(Engine::Tiles);
                let pricing = Pricing { direction: roots.direction, scale, level };
                let (edits, setting) =
                    (std::mem::take(edits), Setting { pricing, limit, bound: None, uses_tiles });
                *stage = Stage::Repairing(0);
                if still_fits {
                    on_tree!(tree, tree => tree.begin_repair(&roots.view, edits, setting, *is_sliced))?;
                }
                return Ok(Status::GaveUp);
            }
            (Stage::Repairing(work), Some((tree, earlier))) => {
                let before = meter.work();
                let status = on_tree!(&mut *tree, tree => tree.repair_on(roots, meter))?;
                *work += meter.work() - before;
                if let Status::Paused(_) = status {
                    return Ok(status);
                }
                workspace.stats.record(Engine::Repair, *work);
                let large = on_tree!(&*tree, tree => tree.labels.area() / 2).max(LAZY_CELLS);
                let scope = self.question.scope_to_read(&roots.view, tree, true);
                let is_lazy = !*is_sliced && scope != Some(Scope::Whole);
                self.patience.note_repair(status == Status::GaveUp || *work > large && is_lazy);
                if status == Status::Done {
                    let earlier = std::mem::replace(earlier, scene.clone());
                    self.retire(earlier, *is_sliced);
                    return Ok(status);
                }
                self.growing(scene, *is_sliced, workspace)?
            }
            (Stage::Growing(growth), _) => {
                match growth.advance(&roots.view, roots.sources, &mut workspace.stats, meter)? {
                    Continue(covered) => return Ok(Status::Paused(covered)),
                    Break(tree) => {
                        // Moves that are looked up take a third of the time, which matters in a frame.
                        let is_steering = *is_sliced
                            && self
                                .tree()
                                .is_ok_and(|it| on_tree!(it, tree => tree.were_routes_wanted()));
                        let scope = || self.question.scope_to_read(&roots.view, &tree, *is_sliced);
                        let Some(scope) = is_steering.then_some(Scope::Whole).or_else(scope) else {
                            return Ok(self.answer_with(tree, scene, *is_sliced));
                        };
                        Stage::Reading(tree.into(), scope)
                    }
                }
            }
            (Stage::Reading(tree, scope), _) => {
                let status =
                    on_tree!(&mut **tree, tree => tree.read_on(roots, *scope, level, meter))?;
                if status == Status::Done
                    && let Stage::Reading(tree, _) = std::mem::replace(stage, Stage::Repairing(0))
                {
                    return Ok(self.answer_with(*tree, scene, *is_sliced));
                }
                return Ok(status);
            }
            (_, None) => self.growing(scene, *is_sliced, workspace)?,
        };
        *stage = next;
        Ok(Status::GaveUp)
    }

    fn growing(&mut self, scene: &Scene, is_sliced: bool, workspace: &Workspace) -> Result<Stage> {
        let (FieldQuestion { sources, direction, limit, .. }, view) =
            (&self.question, &scene.view());
        if !is_sliced {
            (self.answer, self.size) = (None, view.size());
        }
        let plan = choice::for_field(view, false, workspace.overrule);
        let mut growth = Growth::begin(view, sources, (*direction, *limit), plan, workspace)?;
        self.spare.take().map_or(Ok(()), |spare| growth.reuse(*spare))?;
        Ok(Stage::Growing(growth))
    }

    fn answer_with(&mut self, tree: AnyTree, scene: &Scene, is_sliced: bool) -> Status {
        if let Some((tree, scene)) = self.answer.replace((tree, scene.clone())) {
            *self.spare = is_sliced.then(|| tree.into());
            self.retire(scene, is_sliced);
        }
        self.size = scene.view().size();
        Status::Done
    }

    fn retire(&mut self, scene: Scene, is_sliced: bool) {
        if is_sliced {
            scene.retire(self.old_pages.get_or_insert_default());
        }
    }
}
