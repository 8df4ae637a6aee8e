//! Builds a grid's index, or one for a single question.

use std::sync::Arc;
use std::time::Instant;

use super::calibration::{calibrate, scattered_ground, typical_ends};
use super::choice::{admits_index, admits_labels, favours_jump_points};
use super::derived::Derived;
use super::landmarks;
use super::payoff::{self, Calibration, Demand, MOST_UNASKED_BYTES};
use super::prepared::{Content, HAS_LABELS, NoLabels, Prepared};
use crate::checks::parsed;
use crate::engines::index::{Budget, BuildThreads, Index, Survey};
use crate::memory_limit::memory_limit;
use crate::progress::{Ticker, Watch};
use crate::rules::worded;
use crate::slim::IS_SLIM;
use crate::steps::View;
use crate::{Error, Pos, Result, Stats};

/// The most memory for an index whose budget nobody has set.
const MOST_DEFAULT_BYTES: u64 = 4 << 30;

worded! {
    /// Whether a question goes through an index. See [`Query::index`](crate::Query::index).
    IndexUse {
        /// Wherever the grid and the question show that it is quicker than searching.
        Auto = "auto",
        /// Wherever an index can give the answer.
        Always = "always",
        /// Search, even if the grid has an index.
        Never = "never",
    }
}

worded! {
    /// What [`Grid::index_state`](crate::Grid::index_state) tells.
    IndexState {
        /// The grid has no index.
        Absent = "absent",
        /// The grid was edited, and questions search until
        /// [`Grid::build_index`](crate::Grid::build_index) is called again.
        Stale = "stale",
        /// The index is in use.
        Fresh = "fresh",
    }
}

parsed!(IndexUse = "index", IndexState = "index state");

/// The most bytes for a grid's index. The default goes by the system's limit and not by what is
/// free just now, so that the same index is built every time.
pub(crate) fn budget(view: &View<'_>, derived: &Derived) -> Budget {
    let spare = || memory_limit().map_or(u64::MAX, |limit| limit.saturating_sub(view.cell_bytes()));
    let default = || (spare() / 2).min(MOST_DEFAULT_BYTES);
    Budget { bytes: derived.index_budget.map_or_else(default, |bytes| bytes as u64), ..Budget::ANY }
}

/// What an index is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Paths,
    /// Only hub labels help with a large one.
    Matrix,
    /// A batch that pays for landmarks alone.
    Guidance,
}

/// The best index of a whole view that fits the budget. It is built afresh, or from one that is stale.
pub(crate) fn prepare(
    view: &View<'_>,
    derived: &Derived,
    stale: Option<Arc<Prepared>>,
    (budget, purpose): (Budget, Purpose),
    threads: usize,
    watch: Watch<'_>,
) -> Result<Prepared> {
    let mut builder = Builder { view, derived, budget, threads: BuildThreads::new(threads, watch) };
    let refreshed = stale.map_or(Ok(None), |stale| builder.refresh(stale))?;
    let prepared = refreshed.map_or_else(|| builder.build(purpose), Ok)?;
    builder.threads.finish()?;
    Ok(prepared)
}

struct Builder<'a, 'w> {
    view: &'a View<'a>,
    derived: &'a Derived,
    budget: Budget,
    threads: BuildThreads<'w>,
}

fn if_it_fits<T>(built: Result<T>) -> Result<Option<T>> {
    if let Err(Error::IndexTooLarge { .. }) = built { Ok(None) } else { built.map(Some) }
}

impl Builder<'_, '_> {
    /// Only hub labels can catch up with edits, and only while they fit.
    fn refresh(&mut self, stale: Arc<Prepared>) -> Result<Option<Prepared>> {
        let view = self.view;
        let calibration = stale.calibration;
        if !HAS_LABELS || !stale.labels().is_some_and(|index| index.can_follow(view)) {
            return Ok(None);
        }
        let index = match Arc::try_unwrap(stale) {
            Ok(Prepared { content: Content::Labels(index), .. }) => Some(Ok(*index)),
            Ok(_) => None,
            Err(shared) => shared.labels().map(Index::copy),
        };
        let refreshed = index.map(|index| index?.refresh(view, &mut self.threads));
        let Some(index) = if_it_fits(refreshed.transpose())?.flatten() else { return Ok(None) };
        // A few edits leave searches about as they were.
        if calibration.by_jump_points == favours_jump_points(view) {
            let content = Content::Labels(index.into());
            return Ok(Some(Prepared { content, calibration, stamp: view.stamp() }));
        }
        self.calibrated(Content::Labels(index.into()), scattered_ground(view)).map(Some)
    }

    fn build(&mut self, purpose: Purpose) -> Result<Prepared> {
        let Self { view, derived, budget, ref mut threads } = *self;
        threads.expect(view.size().cells() / 4, 0.02);
        let survey = threads.alone(|ticker| Survey::of(view, ticker))?;
        let too_large =
            |needed, is_rough| NoLabels::TooLarge { needed, is_rough, budget: budget.bytes };
        let least = Index::least_bytes(view, survey);
        // Whoever sets a budget that holds hub labels may want them for matrices.
        let may_save = purpose == Purpose::Paths && derived.index_budget.is_none();
        let watch = &mut |_, _| threads.report();
        let calibrate = || calibrate(view, derived, None, scattered_ground(view), watch);
        let reason = if !HAS_LABELS || !admits_labels(view) {
            NoLabels::Unsupported
        } else if purpose == Purpose::Guidance {
            NoLabels::Unpaid
        } else if budget.check(least, 0).is_err() {
            too_large(least, true)
        } else if may_save && payoff::labels_gain_little(view, survey, calibrate)? {
            NoLabels::TooSlow
        } else {
            match Index::build(view, survey, budget, threads) {
                Ok(index) => {
                    return self.calibrated(Content::Labels(index.into()), scattered_ground(view));
                }
                Err(Error::IndexTooLarge { bytes })
                    if bytes <= budget.bytes && budget.nanoseconds.is_finite() =>
                {
                    NoLabels::Unpaid
                }
                Err(Error::IndexTooLarge { bytes }) => too_large(bytes, false),
                Err(error) => return Err(error),
            }
        };
        if purpose != Purpose::Matrix
            && let Some((landmarks, ends)) =
                if_it_fits(landmarks::build(view, survey.ground, budget.bytes, threads))?
        {
            return self.calibrated(Content::Landmarks(landmarks.into(), reason), ends.into_iter());
        }
        let content = Content::Nothing(budget.bytes);
        Ok(Prepared { content, calibration: Calibration::SLOW, stamp: view.stamp() })
    }

    fn calibrated(
        &mut self,
        content: Content,
        ends: impl Iterator<Item = Pos>,
    ) -> Result<Prepared> {
        let Self { view, derived, ref mut threads, .. } = *self;
        let prepared = Prepared { content, calibration: Calibration::SLOW, stamp: view.stamp() };
        let watch = &mut |_, _| threads.report();
        let calibration = calibrate(view, derived, Some(&prepared), ends, watch)?;
        Ok(Prepared { calibration, ..prepared })
    }
}

/// The grid's index, if a question may use it.
#[inline]
pub(crate) fn fresh<'a>(
    view: &View<'_>,
    derived: &'a Derived,
    usage: IndexUse,
) -> Option<&'a Prepared> {
    derived.index.as_deref().filter(|prepared| usage != IndexUse::Never && prepared.is_fresh(view))
}

/// An index for this demand alone, if `usage` calls for one and the grid's `own` does not do.
#[inline]
pub(crate) fn for_demand(
    view: &View<'_>,
    (derived, own): (&Derived, Option<&Prepared>),
    (usage, threads): (IndexUse, usize),
    demand: Demand<'_>,
    stats: &mut Stats,
    watch: Watch<'_>,
) -> Result<Option<Box<Prepared>>> {
    let purpose = if let Demand::Matrix { .. } = demand { Purpose::Matrix } else { Purpose::Paths };
    let falls_short = |own: &Prepared| match (&own.content, demand) {
        (&Content::Nothing(bytes), _) => bytes < budget(view, derived).bytes,
        // Hub labels that gain little on paths can still pay for a large matrix.
        (Content::Landmarks(_, NoLabels::TooSlow), Demand::Matrix { from, to, limit }) => {
            !own.serves_matrix(view, from, to, limit)
        }
        _ => false,
    };
    if !own.is_none_or(falls_short) {
        return Ok(None);
    }
    let is_wanted = match usage {
        IndexUse::Always => purpose == Purpose::Paths || !view.is_restricted(),
        IndexUse::Auto => !view.is_restricted() && payoff::may_pay(view, demand),
        IndexUse::Never => false,
    };
    if !is_wanted || !admits_index(view) {
        return Ok(None);
    }
    build_for(&view.unrestricted(), derived, (usage, threads), (demand, purpose), stats, watch)
}

/// The progress of a question that builds an index, which is the first half of its work.
pub(crate) fn in_half(
    half: u64,
    demand: Demand<'_>,
    watch: Watch<'_>,
) -> impl FnMut(u64, u64) -> Result<()> {
    // A few answers are too coarse a measure for a long build.
    let whole = demand.answers().max(100);
    move |done, total| {
        let share = f64::midpoint(half as f64, done as f64 / total.max(1) as f64);
        watch((share * whole as f64) as u64, whole)
    }
}

fn build_for(
    view: &View<'_>,
    derived: &Derived,
    (usage, threads): (IndexUse, usize),
    (demand, mut purpose): (Demand<'_>, Purpose),
    stats: &mut Stats,
    watch: Watch<'_>,
) -> Result<Option<Box<Prepared>>> {
    let quiet = &mut |_, _| watch(0, demand.answers());
    let (view, mut budget) = (&view.with_pads(quiet)?, budget(view, derived));
    let held = derived.index.as_deref().map_or(0, Prepared::memory);
    budget.bytes = budget.bytes.saturating_sub(held as u64);
    if usage == IndexUse::Auto {
        let survey = Survey::of(view, &mut Ticker::new(quiet))?;
        let calibration = calibrate(view, derived, None, typical_ends(view, demand), quiet)?;
        match payoff::time_to_build(view, survey, calibration, demand).filter(|_| HAS_LABELS) {
            Some(time) => budget.nanoseconds = time,
            None if payoff::landmarks_pay(view, survey.ground, Some(calibration), demand) => {
                purpose = Purpose::Guidance;
            }
            None => return Ok(None),
        }
        if derived.index_budget.is_none() {
            budget.bytes = budget.bytes.min(MOST_UNASKED_BYTES);
        }
    }
    // This target has no clock.
    let began = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
    let building = &mut in_half(0, demand, watch);
    match prepare(view, derived, None, (budget, purpose), threads, building) {
        Ok(prepared) => {
            if !IS_SLIM {
                let time = began.map(|began| began.elapsed()).unwrap_or_default();
                stats.note(format!("index built in {time:.1?}: {prepared}"));
            }
            Ok(Some(Box::new(prepared)))
        }
        Err(Error::OutOfMemory) if usage == IndexUse::Auto => Ok(None),
        Err(error) => Err(error),
    }
}
