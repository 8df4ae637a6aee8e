//! What steps add to a label. Equal routes must get equal labels, or each would be searched anew.

use crate::grid::cells::is_whole;
use crate::search::PathQuestion;
use crate::{Moves, Pos};

/// The search needs a diagonal to be clearly shorter than two straight steps.
const LONGEST_DIAGONAL: f64 = 1.99;
/// What is taken off a diagonal of length 2 to make it so.
const DISCOUNT: f64 = 1.0 / (1 << 22) as f64;

#[derive(Debug, Clone, Copy)]
pub(super) struct Metric {
    pub(super) straight: f64,
    diagonal: f64,
    /// The cost that a label of 1 stands for.
    pub(super) unit: f64,
    /// Beyond this label, rounding or the sum of the discounts could mislead the search.
    pub(super) horizon: f64,
    /// Every route costs a whole number of straight steps, and diagonals have the discount.
    discounted: bool,
}

impl Metric {
    pub(super) fn of(question: &PathQuestion<'_>) -> Option<Self> {
        let (grid, starts) = (question.view.grid, question.starts);
        let cost = grid.cells.range.least;
        // Four-way routes are eight-way ones whose diagonals have length 2.
        let length = if grid.rules.moves == Moves::Four { 2.0 } else { grid.rules.diagonal };
        if cost < 1e-100 {
            return None;
        }
        if length <= LONGEST_DIAGONAL {
            let (straight, diagonal) = (shortened(cost), shortened(cost * length));
            let horizon = cost * (1_u64 << 36) as f64;
            return Some(Self { straight, diagonal, unit: 1.0, horizon, discounted: false });
        }
        let whole_jumps = grid.portals.cost_range().is_none_or(|(_, dearest)| {
            dearest == 0.0 || cost == 1.0 && grid.portals.costs_are_whole()
        });
        let one_starting_cost = starts.iter().all(|start| start.cost == starts[0].cost);
        (length == 2.0 && whole_jumps && one_starting_cost).then_some(Self {
            straight: 1.0,
            diagonal: 2.0 - DISCOUNT,
            unit: cost,
            horizon: 0.25 / DISCOUNT,
            discounted: true,
        })
    }

    #[inline(always)]
    pub(super) fn walk(&self, diagonals: u32, straights: u32) -> f64 {
        f64::from(diagonals) * self.diagonal + f64::from(straights) * self.straight
    }

    /// The cost on open ground between two cells of one floor.
    #[inline(always)]
    pub(super) fn between(&self, a: Pos, b: Pos) -> f64 {
        let (across, down) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
        self.walk(across.min(down), across.abs_diff(down))
    }

    /// A route beats one with this label only if its lower bound is under the result.
    #[inline]
    pub(super) fn cutoff_after(&self, label: f64) -> f64 {
        if self.discounted { label.ceil() - 0.5 } else { label }
    }
}

/// A cost to 35 significant bits, which is within 3e-11 of it and leaves room for exact sums.
fn shortened(cost: f64) -> f64 {
    if is_whole(cost) { cost } else { f64::from_bits((cost.to_bits() + (1 << 17)) >> 18 << 18) }
}
