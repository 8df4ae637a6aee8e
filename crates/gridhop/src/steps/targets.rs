//! The places that a lower bound leads through, and finding the nearest of many at once.

use std::hint::select_unpredictable;
use std::ops::Deref;

use fearless_simd::Level;

use super::open_ground::Extent;
use crate::number::Number;
use crate::simd::vectorized_wide;

const LANES: usize = 8;

/// Up to this many targets are quicker to try one by one.
const FEW: usize = 3;

/// A place on a floor from which a goal costs at least `extra`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Target {
    pub(crate) extent: Extent,
    pub(super) floor: u32,
    pub(crate) extra: f64,
}

/// Targets with each of their numbers in a vector. Unused lanes cost infinity.
#[derive(Debug, Clone)]
struct Batch {
    low: [[f64; LANES]; 2],
    high: [[f64; LANES]; 2],
    floor: [u32; LANES],
    extra: [f64; LANES],
}

impl Batch {
    const EMPTY: Self = Self {
        low: [[0.0; LANES]; 2],
        high: [[0.0; LANES]; 2],
        floor: [0; LANES],
        extra: [f64::INFINITY; LANES],
    };

    #[inline(always)]
    fn get(&self, lane: usize) -> Target {
        let Self { low, high, floor, extra } = self;
        let extent =
            Extent { low: [low[0][lane], low[1][lane]], high: [high[0][lane], high[1][lane]] };
        Target { extent, floor: floor[lane], extra: extra[lane] }
    }

    fn set(&mut self, lane: usize, Target { extent, floor, extra }: Target) {
        for axis in 0..2 {
            (self.low[axis][lane], self.high[axis][lane]) = (extent.low[axis], extent.high[axis]);
        }
        (self.floor[lane], self.extra[lane]) = (floor, extra);
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Targets {
    list: Vec<Target>,
    /// The same again, unless they are few.
    batches: Vec<Batch>,
}

/// The least cost through any target, that target, and the least through all the others.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub(super) cost: f64,
    pub(super) index: usize,
    pub(super) others: f64,
}

impl Nearest {
    const NONE: Self = Self { cost: f64::INFINITY, index: 0, others: f64::INFINITY };

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        let is_beaten = other.cost < self.cost;
        let beaten = if is_beaten { self.cost } else { other.cost };
        Self {
            cost: self.cost.least(other.cost),
            index: select_unpredictable(is_beaten, other.index, self.index),
            others: self.others.least(other.others).least(beaten),
        }
    }
}

impl Targets {
    pub(super) fn of(list: Vec<Target>) -> Self {
        let mut targets = Self { list, batches: Vec::new() };
        targets.batch_from(0);
        targets
    }

    pub(super) fn push(&mut self, target: Target) {
        self.list.push(target);
        self.batch_from(if self.batches.is_empty() { 0 } else { self.list.len() - 1 });
    }

    fn batch_from(&mut self, first: usize) {
        if self.list.len() > FEW {
            self.batches.resize(self.list.len().div_ceil(LANES), Batch::EMPTY);
            for index in first..self.list.len() {
                self.batches[index / LANES].set(index % LANES, self.list[index]);
            }
        }
    }

    /// `cost` must have no branches, and give at least a target's `extra`.
    #[inline(always)]
    pub(super) fn nearest(&self, cost: impl Fn(&Target) -> f64) -> Nearest {
        let only = |target: &Target, index| Nearest { cost: cost(target), index, ..Nearest::NONE };
        if self.batches.is_empty() {
            let each = self.list.iter().zip(0..).map(|(target, index)| only(target, index));
            return each.fold(Nearest::NONE, Nearest::or);
        }
        vectorized_wide!(Level::new(), _simd => {
            let (mut costs, mut indices) = ([f64::INFINITY; LANES], [0; LANES]);
            let mut others = costs;
            let held = |costs: &[f64], indices: &[usize], others: &[f64], lane: usize| {
                Nearest { cost: costs[lane], index: indices[lane], others: others[lane] }
            };
            for (batch, first) in self.batches.iter().zip((0..).step_by(LANES)) {
                for lane in 0..LANES {
                    let new = held(&costs, &indices, &others, lane).or(only(&batch.get(lane), first + lane));
                    (costs[lane], indices[lane], others[lane]) = (new.cost, new.index, new.others);
                }
            }
            (0..LANES).map(|lane| held(&costs, &indices, &others, lane)).fold(Nearest::NONE, Nearest::or)
        })
    }
}

impl Deref for Targets {
    type Target = [Target];

    #[inline(always)]
    fn deref(&self) -> &[Target] {
        &self.list
    }
}
