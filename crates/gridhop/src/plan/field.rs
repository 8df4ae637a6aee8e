//! Carries out the plan for a field: growing its tree, reading its routes, and updating it.

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::choice;
use super::drive::Driver;
use super::growth::{Growth, exact_scale};
use super::workspace::Workspace;
use crate::answer::{Engine, Engines};
use crate::engines::best_first::{BestFirst, Setting};
use crate::engines::tree::{AnyTree, PathTree, Repair, RouteReading, on_tree};
use crate::heading::Direction;
use crate::map::Map;
use crate::number::{Label, Scale};
use crate::progress::{Meter, SLICE, Status, Watch};
use crate::steps::{Change, Pricing, Restrictions, Stamp, View};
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
    pub(crate) avoid: Vec<Pos>,
    pub(crate) restrictions: Restrictions,
}

#[derive(Clone)]
pub(crate) struct FieldState {
    pub(crate) question: FieldQuestion,
    pub(crate) size: Size,
    /// The tree, and the state of the map that it answers for. An unfinished update leaves none.
    answer: Option<(AnyTree, Stamp)>,
    /// If the tree's routes may not have been read yet, the map for that.
    unread: Option<Arc<Map>>,
    patience: Patience,
}

/// A repair needs the routes, and keeps them current. Where nobody else wants them, a large repair
/// costs more than fresh costs alone, so after several in a row ever more updates go without.
#[derive(Clone, Default)]
struct Patience {
    routes_are_wanted: OnceLock<()>,
    updates_to_skip: u8,
    large_repairs: u8,
}

impl Patience {
    fn allows_repair(&mut self) -> bool {
        let left = self.updates_to_skip;
        self.updates_to_skip = left.saturating_sub(1);
        left == 0 || self.routes_are_wanted.get().is_some()
    }

    fn note_repair(&mut self, was_large: bool) {
        self.large_repairs = if was_large { (self.large_repairs + 1).min(4) } else { 0 };
        self.updates_to_skip = [0, 0, 4, 16, 64][usize::from(self.large_repairs)];
    }
}

impl FieldState {
    pub(crate) fn new(
        map: &Map,
        question: FieldQuestion,
        workspace: &mut Workspace,
        watch: Watch<'_>,
    ) -> Result<Self> {
        let mut field = Self {
            question,
            size: map.size,
            answer: None,
            unread: None,
            patience: Patience::default(),
        };
        field.compute(map, workspace, watch)?;
        Ok(field)
    }

    #[inline]
    pub(crate) fn tree(&self) -> Result<&AnyTree> {
        self.answer.as_ref().map(|(tree, _)| tree).ok_or(Error::UnfinishedUpdate)
    }

    /// The tree, once its routes are read.
    #[inline]
    pub(crate) fn tree_with_routes(&self, watch: Watch<'_>) -> Result<&AnyTree> {
        self.patience.routes_are_wanted.get_or_init(|| ());
        self.read_unread(watch)
    }

    #[inline]
    fn read_unread(&self, watch: Watch<'_>) -> Result<&AnyTree> {
        let tree = self.tree()?;
        if let Some(map) = &self.unread
            && on_tree!(tree, tree => tree.routes.get().is_none())
        {
            let mut driver = Driver { watch, cells: self.size.cells(), slice: SLICE };
            driver.report(0)?;
            self.read_routes(tree, map, Level::new(), &mut driver)?;
        }
        Ok(tree)
    }

    /// Repairs the field where the map knows its edits since, and otherwise computes it afresh.
    pub(crate) fn update(
        &mut self,
        map: &Map,
        workspace: &mut Workspace,
        watch: Watch<'_>,
    ) -> Result<()> {
        let stamp = self.answer.as_ref().map(|&(_, stamp)| stamp);
        if stamp == Some(map.journal.stamp()) {
            return Ok(());
        }
        if map.size != self.size {
            let FieldQuestion { sources, avoid, restrictions, .. } = &mut self.question;
            sources.iter().try_for_each(|source| map.size.check(source.pos).map(drop))?;
            *restrictions =
                Restrictions::new(map.size, avoid, sources, restrictions.without().into())?;
        }
        let view = View::without_pads(map, &self.question.restrictions).with_pads(watch)?;
        let stamp = stamp.filter(|_| self.patience.allows_repair());
        let changes = stamp.and_then(|stamp| view.changes_since(stamp));
        let plan = choice::for_field(&view, changes.is_some(), workspace.overrule);
        workspace.stats.record_plan(plan);
        if let Some(changes) = changes.filter(|_| plan.has(Engine::Repair)) {
            self.read_unread(watch)?;
            // Half a repair is no field at all, so nothing of it may outlast a failure.
            if let Some((mut tree, _)) = self.answer.take() {
                let mut driver = Driver { watch, cells: map.size.cells(), slice: workspace.slice };
                let (question, tools) = (&self.question, (plan, &mut *workspace, &mut driver));
                let work =
                    on_tree!(&mut tree, tree => repair(tree, &view, question, changes, tools))?;
                let large = on_tree!(&tree, tree => tree.labels.area() / 2).max(LAZY_CELLS);
                self.patience.note_repair(work.is_none_or(|work| work > large));
                if work.is_some() {
                    (self.answer, self.unread) = (Some((tree, view.stamp())), None);
                    return Ok(());
                }
            }
        }
        self.compute(map, workspace, watch)
    }

    fn compute(&mut self, map: &Map, workspace: &mut Workspace, watch: Watch<'_>) -> Result<()> {
        (self.answer, self.unread, self.size) = (None, None, map.size);
        let FieldQuestion { ref sources, direction, limit, ref restrictions, .. } = self.question;
        let view = &View::without_pads(map, restrictions).with_pads(watch)?;
        let plan = choice::for_field(view, false, workspace.overrule);
        workspace.stats.record_plan(plan);
        let mut driver = Driver { watch, cells: map.size.cells(), slice: workspace.slice };
        let growth = Growth::begin(view, sources, (direction, limit), plan, workspace)?;
        let tree = growth.finish(view, sources, &mut workspace.stats, &mut driver)?;
        // Many large fields are wanted for their costs alone, so their routes wait to be asked for.
        if on_tree!(&tree, tree => tree.labels.area()) >= (map.size.cells() / 4).max(LAZY_CELLS) {
            self.unread = Some(Arc::new(map.snapshot()?));
        } else {
            self.read_routes(&tree, map, workspace.level, &mut driver)?;
        }
        self.answer = Some((tree, view.stamp()));
        Ok(())
    }

    /// `map` is the one that the tree answers for.
    fn read_routes(
        &self,
        tree: &AnyTree,
        map: &Map,
        level: Level,
        driver: &mut Driver<'_>,
    ) -> Result<()> {
        let FieldQuestion { ref sources, direction, ref restrictions, .. } = self.question;
        let view = &View::without_pads(map, restrictions).with_pads(driver.watch)?;
        on_tree!(tree, tree => {
            let pricing = Pricing { direction, scale: tree.scale, level };
            let mut reading = RouteReading::whole(view, &tree.labels, pricing)?;
            driver.finish(&mut Meter::default(), |meter| reading.advance(view, &tree.labels, sources, meter))?;
            tree.routes.get_or_init(|| reading.into_routes());
        });
        Ok(())
    }
}

/// Gives its work, unless it gives up. In that case the tree is of no more use.
fn repair<'a, L: Label>(
    tree: &mut PathTree<L>,
    view: &View<'_>,
    &FieldQuestion { ref sources, direction, limit, .. }: &FieldQuestion,
    changes: impl Iterator<Item = &'a Change>,
    (plan, workspace, driver): (Engines, &mut Workspace, &mut Driver<'_>),
) -> Result<Option<u64>> {
    let scale = tree.scale;
    let still_fits =
        scale == Scale::REAL || exact_scale(view, sources, scale.grain()) == Some(scale);
    let Some(routes) = tree.routes.take().filter(|_| still_fits) else { return Ok(None) };
    let (mut search, mut meter) = (BestFirst::default(), Meter::default());
    let pricing = Pricing { direction, scale, level: workspace.level };
    search.carry_on(Setting { pricing, limit, bound: None, uses_tiles: plan.has(Engine::Tiles) });
    std::mem::swap(search.labels_mut(), &mut tree.labels);
    let mut routes = Repair::begin(view, changes, routes, &mut search)?;
    if let Some(repair) = &mut routes {
        let status =
            driver.finish(&mut meter, |meter| repair.advance(view, sources, &mut search, meter))?;
        routes.take_if(|_| status != Status::Done);
    }
    workspace.stats.record(Engine::Repair, meter.work());
    std::mem::swap(search.labels_mut(), &mut tree.labels);
    Ok(routes.and_then(Repair::into_routes).map(|routes| {
        tree.routes = routes.into();
        meter.work()
    }))
}
