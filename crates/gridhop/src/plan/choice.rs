//! The one place that chooses engines.
//!
//! A plan is a set of engines, which are tried in the order of `Engine::ALL` until one answers. An
//! engine is in it if it *supports* all that the question needs, and is likely to *pay*. The cell
//! engine is in every plan, and never gives up.
//!
//! A choice that can affect which of several equal routes comes back goes by the grid and the
//! question alone: never by timing, the processor, the threads or the questions before it.

use fearless_simd::Level;

use super::derived::Context;
use crate::answer::{Engine, Engines};
use crate::engines::jump_points::{self, Metric, Planes};
use crate::engines::wavefront::{self, small, word};
use crate::engines::{Layout, PathQuestion, TILES_SUPPORT, breadth, index, walk};
use crate::slim::IS_SLIM;
use crate::steps::{Bound, Needs, View};
use crate::{Pos, Result};

/// Lets tests and the benchmark see what an engine does, and what happens without it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Overrule {
    pub(crate) banned: Engines,
    /// Used wherever it can give the answer, whether or not it pays. Only the general engines follow.
    pub(crate) insisted: Option<Engine>,
}

/// A plan in the making.
struct Chooser {
    needs: Needs,
    overrule: Overrule,
    plan: Engines,
}

impl Chooser {
    fn new(needs: Needs, overrule: Overrule) -> Self {
        Self { needs, overrule, plan: Engines::default().with(Engine::Cells) }
    }

    /// `fits` is the engine's limit on sizes and numbers.
    #[inline(always)]
    fn consider(
        &mut self,
        engine: Engine,
        fits: impl FnOnce() -> bool,
        pays: impl FnOnce() -> bool,
    ) {
        let Overrule { banned, insisted } = self.overrule;
        let is_wanted = || match insisted {
            None => !banned.has(engine) && pays(),
            Some(other) => other == engine || engine == Engine::Tiles && other != Engine::Cells,
        };
        if self.needs.are_met_by(supported_by(engine)) && fits() && is_wanted() {
            self.plan = self.plan.with(engine);
        }
    }

    fn consider_tiles(&mut self, view: &View<'_>) {
        self.consider(Engine::Tiles, || !Layout::of(view.size()).is_thin, || true);
    }
}

#[inline(always)]
fn supported_by(engine: Engine) -> Needs {
    match engine {
        Engine::Index => index::SUPPORTS,
        Engine::WordWavefront => word::SUPPORTS,
        Engine::SmallWavefront => small::SUPPORTS,
        Engine::Wavefront => wavefront::SUPPORTS,
        Engine::Walk => walk::SUPPORTS,
        Engine::JumpPoints => jump_points::SUPPORTS,
        Engine::Breadth => breadth::SUPPORTS,
        Engine::Nearby | Engine::Landmarks | Engine::Repair | Engine::Tiles | Engine::Flood => {
            TILES_SUPPORT
        }
        Engine::Cells => Needs::ALL,
    }
}

/// Up to this many steps away a goal is *near*: setting a long search up would cost more than a
/// short one does.
const NEAR: u32 = 32;

/// The work that a search for a near goal may spend.
pub(super) const NEARBY_BUDGET: u64 = 1 << 12;

/// The four-way steps from the first start to the first goal, were they on one floor.
#[inline]
pub(super) fn steps_apart(question: &PathQuestion<'_>) -> u32 {
    let (start, goal) = (question.starts[0].pos, question.goals[0]);
    start.x.abs_diff(goal.x).saturating_add(start.y.abs_diff(goal.y))
}

#[inline]
pub(super) fn for_path(
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    overrule: Overrule,
) -> Engines {
    let (view, mut chooser) = (&question.view, Chooser::new(question.needs(), overrule));
    let (size, steps) = (view.size(), steps_apart(question));
    if let Some(prepared) = context.index {
        let pays = || context.insists_on_index || prepared.serves_path(question);
        chooser.consider(Engine::Index, || prepared.labels().is_some(), pays);
        chooser.consider(Engine::Landmarks, || prepared.landmarks().is_some(), pays);
    }

    let are_small = || !IS_SLIM && wavefront::costs_of(view).is_some();
    chooser.consider(
        Engine::WordWavefront,
        || size.cells() <= word::MOST_CELLS && are_small(),
        || true,
    );
    if chooser.plan.has(Engine::WordWavefront) {
        return chooser.plan;
    }
    let pays = || waves_pay(context, question);
    chooser.consider(Engine::SmallWavefront, || small::fits(view) && are_small(), pays);
    chooser.consider(Engine::Wavefront, || are_small() && fills_sectors(view), pays);

    chooser.consider_tiles(view);
    let is_single = || question.starts.len() == 1 && question.goals.len() == 1;
    let is_near = || steps <= NEAR && question.starts[0].pos.floor == question.goals[0].floor;
    chooser.consider(Engine::Walk, || is_single() && is_near(), || true);
    let has_tiles = chooser.plan.has(Engine::Tiles);
    chooser.consider(Engine::Nearby, || has_tiles && is_single() && is_near(), || true);
    // Each start costs about as much as a few tiles, and each goal is tried by the fans that pass it.
    let has_few_ends = || {
        question.starts.len() as u64 <= (size.cells() / 1024).max(64)
            && question.goals.len() <= 1024
    };
    let fits = || has_few_ends() && jump_point_metric(question).is_some();
    chooser.consider(Engine::JumpPoints, fits, || jump_points_pay(view));
    let fits =
        || has_few_ends() && view.costs().least > 0.0 && view.pad_count() <= breadth::MOST_PADS;
    chooser.consider(Engine::Breadth, fits, || has_tiles);
    chooser.consider(Engine::Flood, || true, || true);
    chooser.plan
}

/// Waves spread all round, but need nothing prepared. Engines that head for the goal do as well or
/// better once they have derived their tables, unless pads are so many that no direction is better
/// than another. A cost is the same from any engine, so this may depend on what was asked before.
fn waves_pay(context: &Context<'_>, question: &PathQuestion<'_>) -> bool {
    const SMALL_MAP: u64 = 1 << 17;
    let cells = question.view.size().cells();
    context.is_first_question && (cells <= SMALL_MAP || steps_apart(question) > wavefront::SPAN)
        || question.view.pad_count() as u64 > cells / 64
}

/// On strips and small floors the sectors would lie mostly outside the map.
fn fills_sectors(view: &View<'_>) -> bool {
    let (size, span) = (view.size(), wavefront::SPAN);
    let across = u64::from(size.width.div_ceil(span)) * u64::from(size.height.div_ceil(span));
    let sectors = across * u64::from(size.floors);
    sectors <= 4 || sectors * u64::from(span * span) <= 8 * size.cells()
}

pub(super) fn jump_point_metric(question: &PathQuestion<'_>) -> Option<Metric> {
    let view = &question.view;
    let plain = view.plain_ground()?;
    Planes::most_bytes(view.size()).and_then(|_| Metric::of(question, plain))
}

/// Scans gain only where they run far: between few stops, in blocks that are mostly on the map.
fn jump_points_pay(view: &View<'_>) -> bool {
    let (cells, bytes) = (view.size().cells(), Planes::most_bytes(view.size()).unwrap_or(0) as u64);
    bytes <= (cells + cells / 2).max(72 << 10)
        && view.pad_count() as u64 <= cells / 256
        && view.plain_ground().is_some_and(|plain| plain.others <= plain.cells / 400)
}

/// Whether long paths on this map begin with jump point search, as far as its cells tell.
pub(super) fn favours_jump_points(view: &View<'_>) -> bool {
    view.needs().are_met_by(jump_points::SUPPORTS) && jump_points_pay(view)
}

/// A last look before jump point search begins, which would be wasted on a question that an earlier
/// engine answers: among small obstacles at both ends, tiles are quicker.
pub(super) fn is_too_cluttered(
    planes: &Planes<'_>,
    question: &PathQuestion<'_>,
    overrule: Overrule,
) -> Result<bool> {
    Ok(overrule.insisted.is_none()
        && planes.is_cluttered(question.starts[0].pos)?
        && planes.is_cluttered(question.goals[0])?)
}

/// How well the lower bound would lead a search to the goal.
pub(super) enum Guidance {
    Good,
    Doubtful,
    None,
}

/// A last look before breadth-first search begins. It spreads all round, so it pays only where no
/// bound guides: among cheap jumps that are too many for the bound to know, unless jump point search
/// can skip the ground between them, and in a maze. But lanes one cell wide need not be a maze.
pub(super) fn guidance(
    question: &PathQuestion<'_>,
    (plan, overrule): (Engines, Overrule),
    level: Level,
    is_cluttered: impl FnOnce() -> Result<bool>,
) -> Result<Guidance> {
    let (view, ends) = (&question.view, [question.starts[0].pos, question.goals[0]]);
    let is_cheap = |(least, _)| {
        ends[0].floor != ends[1].floor
            || 8.0 * least < f64::from(steps_apart(question)) * view.costs().least
    };
    let is_lost = !Bound::knows_all_pads(view)
        && view.jump_costs().is_some_and(is_cheap)
        && (!plan.has(Engine::JumpPoints) || is_cluttered()?);
    Ok(if is_lost || overrule.insisted.is_some() {
        Guidance::None
    } else if ends.into_iter().all(|end| breadth::is_among_lanes(view, end, level)) {
        Guidance::Doubtful
    } else {
        Guidance::Good
    })
}

/// Whether an index can answer anything in this view.
pub(super) fn admits_index(view: &View<'_>) -> bool {
    view.needs().are_met_by(supported_by(Engine::Landmarks))
}

/// Whether hub labels can.
pub(super) fn admits_labels(view: &View<'_>) -> bool {
    view.needs().are_met_by(supported_by(Engine::Index))
}

/// Whether floods look for a route, and for the end of a path that reaches no goal.
pub(super) fn floods(view: &View<'_>, overrule: Overrule) -> bool {
    let mut chooser = Chooser::new(view.needs(), overrule);
    chooser.consider(Engine::Flood, || true, || true);
    chooser.plan.has(Engine::Flood)
}

pub(super) fn for_matrix(
    context: &Context<'_>,
    (from, to): (&[Pos], &[Pos]),
    limit: f64,
    overrule: Overrule,
) -> Engines {
    let (view, mut chooser) = (&context.view, Chooser::new(context.view.needs(), overrule));
    if let Some(prepared) = context.index {
        let pays = || prepared.serves_matrix(view, from, to, limit);
        let fits = || prepared.labels().is_some() && !view.is_restricted();
        chooser.consider(Engine::Index, fits, || context.insists_on_index || pays());
        // They may guide poorly round what is barred, and each pair would pay for that.
        let fits = || prepared.landmarks().is_some() && !view.is_restricted();
        chooser.consider(Engine::Landmarks, fits, pays);
    }
    chooser.consider_tiles(view);
    chooser.plan
}

/// A field that `has_tree` already may be repaired.
pub(super) fn for_field(view: &View<'_>, has_tree: bool, overrule: Overrule) -> Engines {
    let mut chooser = Chooser::new(view.needs(), overrule);
    chooser.consider_tiles(view);
    chooser.consider(Engine::Repair, || has_tree, || true);
    chooser.plan
}
