//! How numbers stand for costs.

use std::f64::consts::SQRT_2;

use super::{Number, is_whole};

/// A straight step and a diagonal one, whose ratio is within 2.2e-10 of √2, and a little above it.
const STRAIGHT: u64 = 33_461;
const DIAGONAL: u64 = 47_321;
/// Multiplying by this undoes multiplying by [`DIAGONAL`], modulo [`STRAIGHT`].
const UNDO_DIAGONAL: u64 = 19_601;
const _: () = assert!(DIAGONAL * UNDO_DIAGONAL % STRAIGHT == 1);

/// The fraction of which some costs are all multiples: 1, 1/2 and so on to 1/16, or none of those.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Grain(u8);

impl Grain {
    pub(crate) const WHOLE: Self = Self(0);
    pub(crate) const NONE: Self = Self(5);
    pub(crate) const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    #[inline]
    pub(crate) fn of(cost: f64) -> Self {
        let fits = |grain: &Self| grain.parts().is_none_or(|parts| is_whole(cost * parts));
        Self::ALL.into_iter().find(fits).unwrap_or(Self::NONE)
    }

    /// How many make 1.
    #[inline]
    pub(crate) fn parts(self) -> Option<f64> {
        (self < Self::NONE).then(|| f64::from(1_u8 << self.0))
    }

    /// Its place in [`ALL`](Self::ALL).
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// `cost = base + number / unit`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Scale {
    unit: f64,
    base: f64,
    /// That of the cells and jumps whose costs it can hold.
    grain: Grain,
    /// The unit includes [`STRAIGHT`].
    root_two: bool,
}

impl Scale {
    /// Costs as they are, for `f64`.
    pub(crate) const REAL: Self =
        Self { unit: 1.0, base: 0.0, grain: Grain::NONE, root_two: false };

    /// The coarsest scale in which costs of this grain are whole, and so are their diagonals.
    pub(crate) fn whole(grain: Grain, diagonal: f64) -> Option<Self> {
        let root_two = diagonal == SQRT_2;
        let straight = if root_two { STRAIGHT as f64 } else { Grain::of(diagonal).parts()? };
        Some(Self { unit: grain.parts()? * straight, base: 0.0, grain, root_two })
    }

    /// A scale in which one straight step over ground of this cost is `units`. Other costs round.
    pub(crate) fn fixed_point(cost: f64, units: u64) -> Self {
        Self { unit: units as f64 / cost, ..Self::REAL }
    }

    /// With half the unit of cost.
    pub(crate) fn refined(self) -> Self {
        Self { unit: self.unit * 2.0, ..self }
    }

    /// With 0 standing for `base`.
    pub(crate) fn starting_at(self, base: f64) -> Self {
        Self { base, ..self }
    }

    /// What a cost of 1 comes to.
    #[inline(always)]
    pub(crate) fn unit(self) -> f64 {
        self.unit
    }

    #[inline(always)]
    pub(crate) fn base(self) -> f64 {
        self.base
    }

    #[inline(always)]
    pub(crate) fn grain(self) -> Grain {
        self.grain
    }

    /// If not, diagonals are a little too long. Routes are then within 2.2e-10 of the optimum.
    pub(crate) fn is_exact(self) -> bool {
        !self.root_two
    }

    /// A difference of costs as a difference of numbers.
    #[inline(always)]
    pub(crate) fn encode<N: Number>(self, cost: f64) -> N {
        N::nearest(cost * self.unit)
    }

    /// The cost that a sum of steps and jumps stands for, with all its digits.
    #[inline(always)]
    pub(crate) fn decode<N: Number>(self, number: N) -> f64 {
        if !self.root_two {
            return number.widen() / self.unit + self.base;
        }
        // Parting the straight steps from the diagonal ones gives the digits that the ratio lacks.
        let whole = number.widen() as u64;
        let diagonal = whole * UNDO_DIAGONAL % STRAIGHT;
        let straight = whole.saturating_sub(diagonal * DIAGONAL) / STRAIGHT;
        (straight as f64 + diagonal as f64 * SQRT_2) / (self.unit / STRAIGHT as f64) + self.base
    }
}
