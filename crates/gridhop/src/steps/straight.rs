//! The rules of stepping, for many steps in a straight line along a row or a column.
//!
//! A *corridor* is a line of cells with walls on both sides, from which steps lead only on or back.

use super::needs::Needs;
use super::view::View;
use crate::heading::{Direction, Heading};
use crate::map::cells::Storage;
use crate::{Pos, Step, WALL};

/// What the steps along a row or a column are known under. A line ends at an edge, even one that wraps.
const SUPPORTS: Needs = Needs::of(&[
    Needs::VARIED_COSTS,
    Needs::MEAN_COSTS,
    Needs::DIAGONALS,
    Needs::CUT_CORNERS,
    Needs::HEXAGONS,
    Needs::WRAPPING,
    Needs::FLOORS,
    Needs::BARRIERS,
    Needs::PORTALS,
    Needs::JUMP_COSTS,
    Needs::PORTALS_OFF,
    Needs::AVOIDED_CELLS,
]);

/// The straight lines of a view.
#[derive(Clone, Copy)]
pub(crate) struct Straights<'a> {
    view: &'a View<'a>,
    /// A step may lead diagonally past a wall.
    cuts_corners: bool,
}

impl<'a> View<'a> {
    /// There are none where the rules are such that steps must be taken one by one.
    #[inline]
    pub(crate) fn straights(&'a self) -> Option<Straights<'a>> {
        let needs = self.needs();
        let cuts_corners = needs.include_any(Needs::CUT_CORNERS | Needs::HEXAGONS);
        needs.are_met_by(SUPPORTS).then_some(Straights { view: self, cuts_corners })
    }
}

impl Straights<'_> {
    /// Writes the costs of the steps from a ground cell on in one of `Heading::SIDES`, as far as
    /// there are any and `costs` has room. Gives their number.
    pub(crate) fn line(
        self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
        costs: &mut [f64],
    ) -> usize {
        self.walk::<false>(pos, heading, direction, costs)
    }

    /// The same, up to the first cell that is a pad or is not in a corridor.
    pub(crate) fn corridor(
        self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
        costs: &mut [f64],
    ) -> usize {
        let steps = self.walk::<true>(pos, heading, direction, costs);
        if self.view.pad_count() == 0 {
            return steps;
        }
        (1..steps).find(|&step| self.view.is_pad(heading.moved(pos, step as u32))).unwrap_or(steps)
    }

    #[inline(always)]
    fn walk<const WALLED: bool>(
        self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
        costs: &mut [f64],
    ) -> usize {
        let steps = match &self.view.map.cells.storage {
            Storage::Coded { codes, palette } => {
                let (codes, table) = (&codes[..], palette.costs());
                self.walk_over::<WALLED>(
                    |index| table[usize::from(codes[index])],
                    pos,
                    heading,
                    direction,
                    costs,
                )
            }
            Storage::Wide(cells) => {
                let cells = &cells[..];
                self.walk_over::<WALLED>(|index| cells[index], pos, heading, direction, costs)
            }
        };
        let view = self.view;
        if view.avoided.is_none() && view.map.barriers.is_empty() {
            return steps;
        }
        let is_stopped = |&step: &usize| {
            let (near, far) =
                (heading.moved(pos, step as u32), heading.moved(pos, step as u32 + 1));
            view.is_avoided(far) || view.bars_straight_step((near, far), heading, direction)
        };
        (0..steps).find(is_stopped).unwrap_or(steps)
    }

    #[inline(always)]
    fn walk_over<const WALLED: bool>(
        self,
        cost_at: impl Fn(usize) -> f64,
        pos: Pos,
        heading: Heading,
        direction: Direction,
        costs: &mut [f64],
    ) -> usize {
        let (size, row) = (self.view.size(), self.view.size().width as usize);
        // The steps to the edge, what one adds to an index, and the same for the two sides.
        let (room, stride, (across, width, beside)) = match heading {
            Heading::North => (pos.y, row.wrapping_neg(), (pos.x, size.width, 1)),
            Heading::South => (size.height - 1 - pos.y, row, (pos.x, size.width, 1)),
            Heading::East => (size.width - 1 - pos.x, 1, (pos.y, size.height, row)),
            _ => (pos.x, usize::MAX, (pos.y, size.height, row)),
        };
        let wrap = self.view.wrap();
        let wraps_across = if heading.is_sideways() { wrap.joins_y() } else { wrap.joins_x() };
        let has_rim = !wraps_across;
        let is_walled = |index: usize| {
            (if across == 0 { has_rim } else { cost_at(index - beside) == WALL })
                && if across + 1 == width { has_rim } else { cost_at(index + beside) == WALL }
        };
        // A step pays these shares of the cell that the search leaves and of the one that it enters.
        let (pays_near, pays_far) = match (self.view.map.rules.step, direction) {
            (Step::Mean, _) => (1.0, 1.0),
            (Step::Enter, Direction::Forward) => (0.0, 1.0),
            (Step::Enter, Direction::Backward) => (1.0, 0.0),
        };
        let (factor, most) = (self.view.step_factor(false), costs.len().min(room as usize));
        let mut index = size.index_of(pos);
        let (mut near, goes_on) =
            (cost_at(index), !(WALLED && self.cuts_corners) || is_walled(index));
        for (step, cost) in costs[..most].iter_mut().enumerate() {
            index = index.wrapping_add(stride);
            let far = cost_at(index);
            if far == WALL {
                return step;
            }
            *cost = factor * (pays_near * near + pays_far * far);
            if WALLED && !(is_walled(index) && goes_on) {
                // A diagonal from the cell before may lead to an opening beside this one.
                return if self.cuts_corners { step.max(1) } else { step + 1 };
            }
            near = far;
        }
        most
    }
}
