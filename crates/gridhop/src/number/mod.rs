//! The numbers in which engines keep costs.
//!
//! `f64` serves every grid. Where all moves cost small multiples of one unit, a whole type counts
//! those units, so that a vector holds more of them and equal routes tie exactly. A [`Scale`] says
//! what the unit is.

mod label;
mod scale;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use label::{Label, Lines, Row};
pub(crate) use scale::{Grain, Scale};

/// Adding this rounds a cost to a whole number, and leaves that in the lowest bits.
pub(crate) const ROUNDER: f64 = (1u64 << 52) as f64;

/// Up to here `f64` holds every whole number.
pub(crate) const EXACT: f64 = (1u64 << 53) as f64;

#[inline]
pub(crate) fn is_whole(number: f64) -> bool {
    number as i64 as f64 == number
}

pub(crate) trait Number: Copy + PartialOrd + From<u8> + Send + Sync + 'static {
    const ZERO: Self;

    /// The nearest value of this type.
    fn nearest(value: f64) -> Self;
    fn widen(self) -> f64;
    /// Undoes `From<u8>`.
    fn to_byte(self) -> u8;

    /// `f64::min` is slower, as it cares for NaN.
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }
}

macro_rules! whole_numbers {
    ($($whole:ty)*) => {$(
        impl Number for $whole {
            const ZERO: Self = 0;

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                (value + 0.5) as Self
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn to_byte(self) -> u8 {
                self as u8
            }
        }
    )*};
}

whole_numbers!(u16 u32);

impl Number for f64 {
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }

    #[inline(always)]
    fn to_byte(self) -> u8 {
        // Unlike a cast, this vectorises.
        (self + ROUNDER).to_bits() as u8
    }
}

/// A limit that takes in what is over it by rounding alone, and no greater whole number.
#[inline]
pub(crate) fn forgiving(limit: f64) -> f64 {
    limit + (limit.abs() * 1e-12).min(0.25)
}
