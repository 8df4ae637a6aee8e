//! A path question as engines get it, and what they give back.

use crate::steps::{Needs, View};
use crate::{Path, Pos, Source};

/// How much of a path is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// An engine may answer with `Path::cost_only`.
    Cost,
    Route,
}

/// What came of one engine's try.
pub(crate) enum Attempt {
    /// The cheapest route, or that there is none. It may be over the limit.
    Answered(Option<Path>),
    GaveUp,
    /// Whole labels could not hold the answer.
    Overflowed,
}

/// It has at least one start and one goal, and all of them are on ground.
#[derive(Clone, Copy)]
pub(crate) struct PathQuestion<'a> {
    pub(crate) view: View<'a>,
    /// In the order of the cells.
    pub(crate) starts: &'a [Source],
    pub(crate) goals: &'a [Pos],
    pub(crate) limit: f64,
    pub(crate) detail: Detail,
}

impl PathQuestion<'_> {
    /// Every field is named here, so that a new one does not compile until it has its need.
    #[inline]
    pub(crate) fn needs(&self) -> Needs {
        let Self { view, starts, goals, limit: _, detail } = *self;
        view.needs()
            | Needs::ROUTE.when(detail == Detail::Route)
            | Needs::MANY_STARTS.when(starts.len() > 1)
            | Needs::MANY_GOALS.when(goals.len() > 1)
            | Needs::STARTING_COSTS.when(starts.iter().any(|start| start.cost != 0.0))
    }
}
