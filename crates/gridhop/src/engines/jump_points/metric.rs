//! Labels are fixed-point counts of straight steps, so that equal routes get equal labels.

use crate::engines::PathQuestion;
use crate::number::{Scale, is_whole};
use crate::steps::PlainGround;

/// Enough to hold any diagonal within 3e-11.
pub(super) const FRACTION_BITS: u32 = 35;
pub(super) const STRAIGHT: u64 = 1 << FRACTION_BITS;
/// No search goes beyond this label, so no sum overflows.
pub(super) const HORIZON: u64 = STRAIGHT << 26;
/// Distances on a floor with no longer side cannot make a label overflow.
const LONGEST_SIDE: u32 = 1 << 26;
/// The label of whatever lies beyond the horizon.
const FAR: u64 = 2 * HORIZON;
/// Multiples of this lie further apart than rounding can move a lower bound.
const COARSE: u64 = STRAIGHT >> 6;
/// Below this cost, rounding moves a lower bound by far less than 1.
const WHOLE_UNDER_ROUNDING: f64 = 1e12;

/// Labels are rounded down, so none is more than the cost that it stands for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Metric {
    pub(super) diagonal: u64,
    pub(crate) plain: PlainGround,
    scale: Scale,
    /// Rounding may have hidden a difference between two routes that must be told apart.
    is_blurred: bool,
}

impl Metric {
    /// The metric of a question, unless its numbers are out of range.
    pub(crate) fn of(question: &PathQuestion<'_>, plain: PlainGround) -> Option<Self> {
        let (view, size) = (&question.view, question.view.size());
        let length = if view.has_diagonals() { view.diagonal() } else { 2.0 };
        let diagonal = (length * STRAIGHT as f64) as u64;
        let are_whole = is_whole(plain.cost) && is_whole(plain.cost * length);
        let least_start = question.starts.iter().map(|start| start.cost).reduce(f64::min)?;
        (plain.cost >= 1e-100 && size.width.max(size.height) <= LONGEST_SIDE).then(|| Self {
            diagonal,
            plain,
            scale: Scale::fixed_point(plain.cost, STRAIGHT).starting_at(least_start),
            is_blurred: are_whole
                && length * STRAIGHT as f64 != (diagonal / COARSE * COARSE) as f64,
        })
    }

    /// Whether a diagonal is no shorter than two straight steps, so that far more routes tie.
    pub(super) fn has_stairs(&self) -> bool {
        self.diagonal == 2 * STRAIGHT
    }

    #[inline(always)]
    pub(super) fn walk(&self, diagonals: u32, straights: u32) -> u64 {
        u64::from(diagonals) * self.diagonal + u64::from(straights) * STRAIGHT
    }

    /// The label of a lower bound, and at most `FAR`.
    #[inline(always)]
    pub(super) fn at_least(&self, cost: f64) -> u64 {
        ((cost * self.scale.unit()).min(FAR as f64) as i64) as u64
    }

    /// The label of the cost of a move that is not a plain step.
    pub(super) fn fare(&mut self, cost: f64) -> u64 {
        let nearest = (self.at_least(cost) + COARSE / 2) / COARSE * COARSE;
        if nearest as f64 / STRAIGHT as f64 * self.plain.cost == cost {
            return nearest;
        }
        self.is_blurred = true;
        self.at_least(cost)
    }

    pub(super) fn starting(&mut self, cost: f64) -> u64 {
        self.fare(cost - self.scale.base())
    }

    /// A label above that of every route within a limit. The plan holds the true cost to it.
    pub(super) fn cutoff_for(&self, limit: f64) -> u64 {
        match self.at_least((limit - self.scale.base()).max(0.0) * (1.0 + 1e-9)) {
            FAR => u64::MAX,
            label => label + STRAIGHT,
        }
    }

    /// Whether the route with the least label, which really has this cost, is surely the cheapest.
    ///
    /// No route costs less than its label, give or take the rounding of lower bounds. So the gap
    /// between the two must be under the promised 1e-9, and too small for a cheaper whole number.
    pub(super) fn proves(&self, label: u64, cost: f64, has_stops: bool) -> bool {
        let moved = cost - self.scale.base();
        let gap = moved - label as f64 / self.scale.unit() + moved * 1e-10;
        // A rounded bound may have ruled out a move whose fare was never looked at.
        let is_blurred = self.is_blurred || has_stops && moved >= WHOLE_UNDER_ROUNDING;
        !is_blurred || gap <= (moved * 5e-10).min(0.5)
    }
}
