//! A label is the best known cost of a cell in a search. A row of a tile is one vector of eight.

use std::fmt::Debug;
use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u32x8, u32x16};

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use super::wasm::{to_floats, widen};
#[cfg(target_arch = "x86_64")]
use super::x86;
use super::{Number, Scale};
use crate::MAX_COST;

pub(crate) type Row<L, S> = <L as Label>::Row<S>;
/// The rows of a tile, or its columns.
pub(crate) type Lines<L, S> = [Row<L, S>; 8];

pub(crate) trait Label:
    Number + SimdElement + From<u32> + Add<Output = Self> + Debug
{
    type Row<S: Simd>: SimdBase<S, Element = Self, Array = [Self; 8]>;

    /// The label of a cell that is not reached, and the cost of a move that does not exist. Two
    /// numbers up to it add up without overflow.
    const NEVER: Self;
    /// No step or jump may cost this much.
    const MOST_MOVE: Self;
    /// Lower bounds are cut off here.
    const MOST_BOUND: Self;
    /// While all labels are below this, no route was lost for want of range.
    const SAFE: Self;
    /// The lowest bits of a [rank](Self::rank), which say little or nothing.
    const TIE_BITS: u32;
    /// Without those, the ranks of routes of up to this many steps still tell one step from the next.
    const STEPS_TOLD_APART: f64;

    /// A number that is not negative, rounded and cut off at `NEVER`, with no change of unit.
    fn capped(number: f64) -> Self;
    /// A difference of costs as a difference of labels.
    fn from_cost(cost: f64, scale: Scale) -> Self;
    /// For a scale that is exact.
    fn to_cost(self, scale: Scale) -> f64;
    fn to_costs<S: Simd>(simd: S, labels: [Self; 8], scale: Scale) -> [f64; 8];
    /// The least label that is over a limit.
    fn above(limit: f64, scale: Scale) -> Self;
    /// A number that sorts as the label does.
    fn rank(self) -> u64;
    /// The same in fewer bits, for a label that is not negative. Close ones may tie.
    fn coarse_rank(self) -> u32;

    /// The label of a source with this starting cost.
    #[inline(always)]
    fn starting(cost: f64, scale: Scale) -> Self {
        Self::from_cost(cost - scale.base(), scale)
    }

    /// Costs as a map stores them, if that is in this type.
    fn stored(costs: &[f64]) -> Option<&[Self]>;
    /// Makes costs safe to multiply, and gives `NEVER` for each wall among them or else 0.
    fn split_walls<S: Simd>(simd: S, costs: Self::Row<S>) -> (Self::Row<S>, Self::Row<S>);
    fn row_of_bytes<S: Simd>(simd: S, bytes: [u8; 8]) -> Self::Row<S>;
    /// Whether any two differ. Bits are compared, as one test of them all is quicker than eight.
    fn differ<S: Simd>(these: &Lines<Self, S>, those: &Lines<Self, S>) -> bool;
    /// Turns rows into columns.
    fn transpose<S: Simd>(simd: S, lines: &Lines<Self, S>) -> Lines<Self, S>;
}

/// Three of these perfect shuffles make a transposition.
#[inline(always)]
fn shuffle<S: Simd, V: SimdBase<S>>(rows: &[V; 8]) -> [V; 8] {
    let mut out = *rows;
    for pair in 0..4 {
        (out[2 * pair], out[2 * pair + 1]) = rows[pair].interleave(rows[pair + 4]);
    }
    out
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn widen<S: Simd>(simd: S, bytes: [u8; 8]) -> u32x8<S> {
    u32x8::load_array(simd, bytes.map(u32::from))
}

/// The numbers must be below 2^31.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn to_floats<S: Simd>(simd: S, whole: u32x8<S>) -> f64x8<S> {
    let mut floats = [0.0; 8];
    for lane in 0..8 {
        floats[lane] = f64::from(whole[lane] as i32);
    }
    f64x8::load_array(simd, floats)
}

impl Label for u32 {
    type Row<S: Simd> = u32x8<S>;

    const NEVER: Self = (1 << 31) - 1;
    const MOST_MOVE: Self = 1 << 28;
    const MOST_BOUND: Self = 1 << 29;
    const SAFE: Self = 1 << 30;
    const TIE_BITS: u32 = 32;
    const STEPS_TOLD_APART: f64 = f64::MAX;

    #[inline(always)]
    fn capped(number: f64) -> Self {
        // The sum's lowest bits are the nearest whole number, which is quicker than a cast.
        (number.least(Self::NEVER.into()) + super::ROUNDER).to_bits() as Self
    }

    #[inline(always)]
    fn from_cost(cost: f64, scale: Scale) -> Self {
        Self::capped(cost * scale.unit())
    }

    #[inline(always)]
    fn to_cost(self, scale: Scale) -> f64 {
        // Below `NEVER` a label is a valid `i32`, which converts quicker.
        let cost = f64::from(self as i32) * scale.unit().recip() + scale.base();
        if self < Self::NEVER { cost } else { f64::INFINITY }
    }

    #[inline(always)]
    fn to_costs<S: Simd>(simd: S, labels: [Self; 8], scale: Scale) -> [f64; 8] {
        let labels = to_floats(simd, u32x8::load_array(simd, labels));
        let (costs, none) = (labels * scale.unit().recip() + scale.base(), f64::INFINITY);
        labels.simd_lt(f64::from(Self::NEVER)).select(costs, f64x8::splat(simd, none)).to_array()
    }

    fn above(limit: f64, scale: Scale) -> Self {
        // The base is a whole number of units, so this rounds nowhere.
        let units = (limit * scale.unit()).floor() - scale.base() * scale.unit();
        (units + 1.0).least(Self::NEVER.into()) as Self
    }

    #[inline(always)]
    fn rank(self) -> u64 {
        u64::from(self) << Self::TIE_BITS
    }

    #[inline(always)]
    fn coarse_rank(self) -> u32 {
        self
    }

    #[inline(always)]
    fn stored(_: &[f64]) -> Option<&[Self]> {
        None
    }

    #[inline(always)]
    fn split_walls<S: Simd>(simd: S, costs: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
        let walls = costs.simd_eq(Self::NEVER).select(costs, u32x8::splat(simd, 0));
        (costs - walls, walls)
    }

    #[inline(always)]
    fn differ<S: Simd>(these: &[u32x8<S>; 8], those: &[u32x8<S>; 8]) -> bool {
        let mut bits = these[0] ^ those[0];
        for line in 1..8 {
            bits |= these[line] ^ those[line];
        }
        !bits.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn row_of_bytes<S: Simd>(simd: S, bytes: [u8; 8]) -> u32x8<S> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2() {
            return u32x8::load_array(simd, x86::widen(avx2, i64::from_le_bytes(bytes)).to_array());
        }
        widen(simd, bytes)
    }

    #[inline(always)]
    #[allow(clippy::used_underscore_binding, reason = "only x86-64 uses it")]
    fn transpose<S: Simd>(_simd: S, lines: &[u32x8<S>; 8]) -> [u32x8<S>; 8] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = _simd.level().as_avx2() {
            return x86::rewrap(_simd, &x86::transpose_u32(avx2, &x86::rewrap(avx2, lines)));
        }
        shuffle(&shuffle(&shuffle(lines)))
    }
}

impl Label for f64 {
    type Row<S: Simd> = f64x8<S>;

    const NEVER: Self = Self::INFINITY;
    const MOST_MOVE: Self = Self::INFINITY;
    const MOST_BOUND: Self = Self::INFINITY;
    const SAFE: Self = Self::INFINITY;
    const TIE_BITS: u32 = 24;
    const STEPS_TOLD_APART: f64 = (1 << (52 - Self::TIE_BITS)) as f64;

    #[inline(always)]
    fn capped(number: f64) -> Self {
        number
    }

    #[inline(always)]
    fn from_cost(cost: f64, _: Scale) -> Self {
        cost
    }

    #[inline(always)]
    fn to_cost(self, _: Scale) -> f64 {
        self
    }

    #[inline(always)]
    fn to_costs<S: Simd>(_: S, labels: [Self; 8], _: Scale) -> [f64; 8] {
        labels
    }

    fn above(limit: f64, _: Scale) -> Self {
        limit.next_up()
    }

    #[inline(always)]
    fn rank(self) -> u64 {
        let bits = self.to_bits();
        bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
    }

    #[inline(always)]
    fn coarse_rank(self) -> u32 {
        (self.to_bits() >> 31) as u32
    }

    #[inline(always)]
    fn stored(costs: &[f64]) -> Option<&[Self]> {
        Some(costs)
    }

    #[inline(always)]
    fn split_walls<S: Simd>(_: S, costs: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        (costs, (costs - MAX_COST).max(0.0))
    }

    #[inline(always)]
    fn differ<S: Simd>(these: &[f64x8<S>; 8], those: &[f64x8<S>; 8]) -> bool {
        let mut bits = u32x16::splat(these[0].simd, 0);
        for line in 0..8 {
            bits |= these[line].bitcast::<u32x16<S>>() ^ those[line].bitcast::<u32x16<S>>();
        }
        !bits.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn row_of_bytes<S: Simd>(simd: S, bytes: [u8; 8]) -> f64x8<S> {
        to_floats(simd, u32::row_of_bytes(simd, bytes))
    }

    #[inline(always)]
    #[allow(clippy::used_underscore_binding, reason = "only x86-64 uses it")]
    fn transpose<S: Simd>(_simd: S, lines: &[f64x8<S>; 8]) -> [f64x8<S>; 8] {
        #[cfg(target_arch = "x86_64")]
        if let (Some(avx2), None) = (_simd.level().as_avx2(), _simd.level().as_avx512()) {
            return x86::rewrap(_simd, &x86::transpose_f64(avx2, &x86::rewrap(avx2, lines)));
        }
        shuffle(&shuffle(&shuffle(lines)))
    }
}
