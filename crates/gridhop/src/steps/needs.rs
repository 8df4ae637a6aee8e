//! What an engine must understand to serve a question.

use std::ops::BitOr;

use super::restrictions::Restrictions;
use super::view::View;
use crate::map::Map;
use crate::{Corners, Lengths, Moves, Rules, Step, Wrap};

/// A set of the ways in which a question differs from the simplest: the cost of a four-way path
/// from one cell to another, among walls alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Needs(u32);

impl Needs {
    pub(crate) const NONE: Self = Self(0);
    /// For the engine that takes all its moves from the seam by cell.
    pub(crate) const ALL: Self = Self(u32::MAX);

    pub(crate) const ROUTE: Self = Self(1);
    pub(crate) const MANY_STARTS: Self = Self(1 << 1);
    pub(crate) const MANY_GOALS: Self = Self(1 << 2);
    pub(crate) const STARTING_COSTS: Self = Self(1 << 3);
    pub(crate) const VARIED_COSTS: Self = Self(1 << 4);
    /// A step between cells of different costs pays for both.
    pub(crate) const MEAN_COSTS: Self = Self(1 << 5);
    pub(crate) const DIAGONALS: Self = Self(1 << 6);
    /// A diagonal may pass a wall.
    pub(crate) const CUT_CORNERS: Self = Self(1 << 7);
    pub(crate) const HEXAGONS: Self = Self(1 << 8);
    pub(crate) const WRAPPING: Self = Self(1 << 9);
    pub(crate) const FLOORS: Self = Self(1 << 10);
    /// Closed sides or forced links.
    pub(crate) const BARRIERS: Self = Self(1 << 11);
    pub(crate) const PORTALS: Self = Self(1 << 12);
    pub(crate) const JUMP_COSTS: Self = Self(1 << 13);
    pub(crate) const PORTALS_OFF: Self = Self(1 << 14);
    pub(crate) const AVOIDED_CELLS: Self = Self(1 << 15);
    /// Pads that a jump may land on, but not leave.
    pub(crate) const HALTING_PADS: Self = Self(1 << 16);
    pub(crate) const KNIGHTS: Self = Self(1 << 17);
    /// Steps that are not as long as the rules say.
    pub(crate) const LENGTHS: Self = Self(1 << 18);
    pub(crate) const SLOPES: Self = Self(1 << 19);

    pub(crate) const fn of(all: &[Self]) -> Self {
        match all {
            [] => Self::NONE,
            [first, rest @ ..] => Self(first.0 | Self::of(rest).0),
        }
    }

    #[inline(always)]
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    #[inline(always)]
    pub(crate) fn are_met_by(self, supported: Self) -> bool {
        self.0 & !supported.0 == 0
    }

    #[inline(always)]
    pub(crate) fn include_any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }
}

impl BitOr for Needs {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl View<'_> {
    /// Every field is named here, so that a new one does not compile until it has its need.
    #[inline]
    pub(crate) fn needs(&self) -> Needs {
        let Map { size, tiling: _, rules, measures, cells, barriers, portals, journal: _ } =
            self.map;
        let Rules { moves, diagonal: _, step, corners, wrap } = *rules;
        let varied = cells.range.least != cells.range.most;
        let diagonals = Needs::DIAGONALS | Needs::CUT_CORNERS.when(corners != Corners::Never);
        let measured = measures.as_deref().map_or(Needs::NONE, |it| {
            Needs::LENGTHS.when(!matches!(it.given, Lengths::Cells))
                | Needs::SLOPES.when(it.relief.is_some())
        });
        let moves = match moves {
            Moves::Four => Needs::NONE,
            Moves::Eight => diagonals,
            Moves::Sixteen => diagonals | Needs::KNIGHTS,
            Moves::HexOddR | Moves::HexEvenR | Moves::HexOddQ | Moves::HexEvenQ => Needs::HEXAGONS,
        };
        let steps = match step {
            Step::Enter => Needs::VARIED_COSTS,
            Step::Mean => Needs::VARIED_COSTS | Needs::MEAN_COSTS,
        };
        let jumps = portals
            .cost_range()
            .map_or(Needs::NONE, |(_, most)| Needs::PORTALS | Needs::JUMP_COSTS.when(most > 0.0));
        let taken =
            self.restrictions.map_or(Needs::NONE, |Restrictions { avoided, without, altered }| {
                Needs::AVOIDED_CELLS.when(avoided.is_some())
                    | Needs::PORTALS_OFF.when(!without.is_empty())
                    | Needs::HALTING_PADS
                        .when(altered.as_ref().is_some_and(|it| it.may_halt_on_pads))
            });
        let shape = Needs::WRAPPING.when(wrap != Wrap::None) | Needs::FLOORS.when(size.floors > 1);
        moves
            | measured
            | steps.when(varied)
            | shape
            | Needs::BARRIERS.when(!barriers.is_empty())
            | jumps
            | taken
    }
}
