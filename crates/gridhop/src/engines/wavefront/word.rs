//! One wave over a map of up to 64 cells, each a bit of one word, in the order of the cells.

use super::DEAREST_CELL;
use crate::engines::PathQuestion;
use crate::steps::{Needs, SmallCosts};

pub(crate) const SUPPORTS: Needs = Needs::VARIED_COSTS;
pub(crate) const MOST_CELLS: u64 = 64;

/// The least cost.
#[inline]
pub(crate) fn cost(question: &PathQuestion<'_>, costs: SmallCosts<'_>) -> Option<f64> {
    const COSTS: usize = DEAREST_CELL as usize;
    let (size, by_cost) = (question.view.size(), costs.whole_map::<COSTS>());
    let first_column = (0..size.height).fold(0, |cells, y| cells | 1_u64 << (y * size.width));
    let (mut front, goal) =
        (1_u64 << size.index_of(question.starts[0].pos), 1 << size.index_of(question.goals[0]));
    // Entry `k` has the cells that join the front in `k + 1` ticks.
    let (mut fresh, mut due, mut tick) = (!front, [0; COSTS], 0);
    while front & goal == 0 {
        let sideways = front << 1 & !first_column | (front & !first_column) >> 1;
        let touched =
            (sideways | front.unbounded_shl(size.width) | front.unbounded_shr(size.width)) & fresh;
        fresh ^= touched;
        let now: [u64; COSTS] = std::array::from_fn(|k| due[k] | touched & by_cost[k]);
        if now == [0; COSTS] {
            return None;
        }
        (front, tick) = (now[0], tick + 1);
        due = std::array::from_fn(|k| now.get(k + 1).copied().unwrap_or(0));
    }
    Some(f64::from(tick))
}
