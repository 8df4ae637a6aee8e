//! Labels are fixed-point counts of straight steps, so that equal routes get equal labels.

use crate::grid::cells::is_whole;
use crate::search::PathQuestion;
use crate::{Moves, Source};

/// Enough to hold any diagonal within 2e-11.
pub(super) const FRACTION_BITS: u32 = 35;
pub(super) const STRAIGHT: u64 = 1 << FRACTION_BITS;
/// No search goes beyond this label, so no sum overflows and the discounts stay under one step.
pub(super) const HORIZON: u64 = STRAIGHT << 26;
/// Distances on a floor with no longer side cannot make a label overflow.
pub(super) const LONGEST_SIDE: u32 = 1 << 26;
/// The label of whatever lies beyond the horizon.
pub(super) const FAR: u64 = 2 * HORIZON;

#[derive(Debug, Clone, Copy)]
pub(super) struct Metric {
    pub(super) diagonal: u64,
    /// The cost of a straight step.
    step: f64,
    /// The search needs a diagonal to be shorter than two straight steps. One of length 2 is made
    /// so by the least discount, which is exact as long as all else is whole steps.
    discounted: bool,
    least_starting_cost: f64,
}

impl Metric {
    /// The metric of a question, if labels can tell its routes apart.
    pub(super) fn of(question: &PathQuestion<'_>) -> Option<Self> {
        let (grid, starts) = (question.view.grid, question.starts);
        let step = grid.cells.range.least;
        // Four-way routes are eight-way ones whose diagonals have length 2.
        let length = if grid.rules.moves == Moves::Four { 2.0 } else { grid.rules.diagonal };
        let exact = length * STRAIGHT as f64;
        let diagonal = ((exact + 0.5) as u64).min(2 * STRAIGHT - 1);
        // Whole costs must give the exact optimum, whatever the length of the route.
        let blurred = !is_whole(exact) && is_whole(step) && is_whole(step * length);
        let least_starting_cost = starts.iter().map(|start| start.cost).reduce(f64::min)?;
        (step >= 1e-100 && !blurred).then_some(Self {
            diagonal,
            step,
            discounted: length == 2.0,
            least_starting_cost,
        })
    }

    #[inline(always)]
    pub(super) fn walk(&self, diagonals: u32, straights: u32) -> u64 {
        u64::from(diagonals) * self.diagonal + u64::from(straights) * STRAIGHT
    }

    /// The label of a cost, rounded down, and at most `FAR`.
    #[inline]
    pub(super) fn at_least(&self, cost: f64) -> u64 {
        ((cost / self.step * STRAIGHT as f64) as u64).min(FAR)
    }

    /// The label of the cost of a jump, unless rounding it could change which route is cheapest.
    pub(super) fn fare(&self, cost: f64) -> Option<u64> {
        let label = self.at_least(cost);
        let exact = label as f64 / STRAIGHT as f64 * self.step == cost && self.step <= 1024.0;
        let fits = if self.discounted {
            exact && label.is_multiple_of(STRAIGHT)
        } else {
            exact || label >= STRAIGHT && self.step <= 1024.0
        };
        (fits || cost == 0.0 || label == FAR).then_some(label)
    }

    pub(super) fn starting(&self, start: &Source) -> Option<u64> {
        self.fare(start.cost - self.least_starting_cost)
    }

    /// A label above that of every route within a limit. The planner holds the true cost to it.
    pub(super) fn cutoff_for(&self, limit: f64) -> u64 {
        match (limit - self.least_starting_cost) * (1.0 + 1e-9) {
            cost if self.at_least(cost) == FAR => u64::MAX,
            cost => self.at_least(cost) + STRAIGHT,
        }
    }

    /// A route beats one with this label only if its lower bound is under the result.
    #[inline]
    pub(super) fn cutoff_after(&self, label: u64) -> u64 {
        if self.discounted {
            label.next_multiple_of(STRAIGHT).saturating_sub(STRAIGHT / 2)
        } else {
            label
        }
    }
}
