//! The number types that the baselines add up.

use std::ops::Add;

use pathfinding::num_traits::Zero;

/// The cost of a route.
pub(super) trait Cost: Copy + Ord + Zero + 'static {
    /// How a cell's cost is stored.
    type Cell: Copy + PartialEq;
    /// A cost and a node in one integer that sorts by cost, for the quickest heap.
    type Entry: Copy + Ord;
    const WALL: Self::Cell;
    const NO_ROUTE: Self;

    fn cell(cost: f64) -> Self::Cell;
    fn from_f64(cost: f64) -> Self;
    fn to_f64(self) -> f64;
    /// The cost of a step of this length into a cell.
    fn into_cell(self, cell: Self::Cell) -> Self;
    fn times(self, steps: u32) -> Self;
    fn entry(self, node: u32) -> Self::Entry;
    fn split(entry: Self::Entry) -> (Self, u32);
}

macro_rules! integer_cost {
    ($cost:ty, $entry:ty, $unit:expr) => {
        impl Cost for $cost {
            type Cell = u8;
            type Entry = $entry;
            const WALL: u8 = u8::MAX;
            const NO_ROUTE: Self = Self::MAX;

            fn cell(cost: f64) -> u8 {
                cost as u8
            }
            fn from_f64(cost: f64) -> Self {
                (cost * $unit).round() as Self
            }
            fn to_f64(self) -> f64 {
                if self == Self::NO_ROUTE { f64::INFINITY } else { u64::from(self) as f64 / $unit }
            }
            fn into_cell(self, cell: u8) -> Self {
                self * Self::from(cell)
            }
            fn times(self, steps: u32) -> Self {
                self * Self::from(steps)
            }
            fn entry(self, node: u32) -> $entry {
                <$entry>::from(self) << 32 | <$entry>::from(node)
            }
            fn split(entry: $entry) -> (Self, u32) {
                ((entry >> 32) as Self, entry as u32)
            }
        }
    };
}

integer_cost!(u32, u64, 1.0);
// A diagonal is 47321 of these units, which is within 2.2e-10 of √2.
integer_cost!(u64, u128, 33461.0);

/// A float that is not negative, kept as its bits, which sort as the numbers do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Float(u64);

impl Add for Float {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_f64(self.to_f64() + other.to_f64())
    }
}

impl Zero for Float {
    fn zero() -> Self {
        Self(0)
    }
    fn is_zero(&self) -> bool {
        self.0 == 0
    }
}

impl Cost for Float {
    type Cell = f64;
    type Entry = u128;
    const WALL: f64 = f64::INFINITY;
    const NO_ROUTE: Self = Self(f64::INFINITY.to_bits());

    fn cell(cost: f64) -> f64 {
        cost
    }
    fn from_f64(cost: f64) -> Self {
        Self(cost.to_bits())
    }
    fn to_f64(self) -> f64 {
        f64::from_bits(self.0)
    }
    fn into_cell(self, cell: f64) -> Self {
        Self::from_f64(self.to_f64() * cell)
    }
    fn times(self, steps: u32) -> Self {
        self.into_cell(f64::from(steps))
    }
    fn entry(self, node: u32) -> u128 {
        self.0.entry(node)
    }
    fn split(entry: u128) -> (Self, u32) {
        let (bits, node) = u64::split(entry);
        (Self(bits), node)
    }
}
