//! Builds a grid's index, or one for a single question.

use std::sync::Arc;
use std::time::Instant;

use super::calibration::calibrate;
use super::choice::{admits_index, favours_jump_points};
use super::derived::Derived;
use super::payoff::{self, Calibration, Demand, Prepared};
use crate::checks::parsed;
use crate::engines::index::{Budget, BuildThreads, Index, Survey};
use crate::progress::{Ticker, Watch};
use crate::rules::worded;
use crate::steps::View;
use crate::{Error, Result, Stats};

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

/// The index of a whole view. It is built afresh, or from one that is stale.
pub(crate) fn prepare(
    view: &View<'_>,
    derived: &Derived,
    (stale, budget): (Option<Arc<Prepared>>, Budget),
    threads: usize,
    watch: Watch<'_>,
) -> Result<Prepared> {
    let mut threads = BuildThreads::new(threads, watch);
    let (index, calibration) = if let Some(stale) = stale {
        if Arc::strong_count(&stale) > 1 {
            budget.check(stale.index.memory() as u64)?;
        }
        let Prepared { index, calibration } = Arc::unwrap_or_clone(stale);
        // A few edits leave searches about as they were.
        let holds =
            index.can_follow(view) && calibration.by_jump_points == favours_jump_points(view);
        (index.refresh(view, &mut threads)?, holds.then_some(calibration))
    } else {
        (Index::build(view, budget, &mut threads)?, None)
    };
    let mut prepared = Prepared { index, calibration: calibration.unwrap_or(Calibration::SLOW) };
    if calibration.is_none() {
        let watch = &mut |_, _| threads.report();
        prepared.calibration = calibrate(view, derived, Some(&prepared), watch)?;
    }
    threads.finish()?;
    Ok(prepared)
}

/// The grid's index, if a question may use it.
#[inline]
pub(crate) fn fresh<'a>(
    view: &View<'_>,
    derived: &'a Derived,
    usage: IndexUse,
) -> Option<&'a Prepared> {
    let prepared = derived.index.as_deref().filter(|_| usage != IndexUse::Never)?;
    prepared.index.is_fresh(view).then_some(prepared)
}

/// For a grid with no fresh index: a new one, if `usage` and `demand` call for it.
pub(crate) fn for_demand(
    view: &View<'_>,
    derived: &Derived,
    (usage, threads): (IndexUse, usize),
    demand: Demand<'_>,
    stats: &mut Stats,
    watch: Watch<'_>,
) -> Result<Option<Box<Prepared>>> {
    let insists = usage == IndexUse::Always;
    let may_pay = || usage == IndexUse::Auto && payoff::may_pay(view, demand);
    if !(insists || may_pay()) || !admits_index(view) {
        return Ok(None);
    }
    let watch = &mut |_, _| watch(0, demand.answers());
    let view = &view.with_pads(watch)?;
    let budget = if insists {
        Some(Budget::ANY)
    } else {
        let survey = Survey::of(view, &mut Ticker::new(watch))?;
        payoff::budget(view, survey, calibrate(view, derived, None, watch)?, demand)
    };
    let Some(budget) = budget else { return Ok(None) };
    // This target has no clock.
    let began = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
    match prepare(view, derived, (None, budget), threads, watch) {
        Ok(prepared) => {
            let time = began.map(|began| began.elapsed()).unwrap_or_default();
            let mebibytes = prepared.index.memory() as f64 / f64::from(1 << 20);
            stats.note(format!("index built in {time:.1?}, {mebibytes:.1} MiB"));
            Ok(Some(Box::new(prepared)))
        }
        Err(Error::IndexTooLarge { .. } | Error::OutOfMemory) if !insists => Ok(None),
        Err(error) => Err(error),
    }
}
