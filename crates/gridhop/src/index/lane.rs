//! The number types that the tables hold.

use fearless_simd::{Simd, SimdBase, SimdElement, SimdInt, f64x4, u16x16, u32x8};

/// A distance in a table. Whole types saturate, so [`Lane::NONE`] absorbs whatever is added to it.
pub(super) trait Lane: SimdElement + From<u8> + Send + Sync + 'static {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    /// Lanes in a vector. Every row of every table is a multiple of this long.
    const WIDTH: usize = 32 / size_of::<Self>();
    const ZERO: Self;
    /// No route.
    const NONE: Self;
    /// Two distances of up to this much add up without reaching [`Lane::NONE`].
    const ROOM: f64;

    fn plus(self, other: Self) -> Self;
    fn plus_each<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;
    /// The nearest value of this type.
    fn nearest(value: f64) -> Self;
    fn widen(self) -> f64;
    /// Undoes `From<u8>`.
    fn to_byte(self) -> u8;

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    fn padded(len: usize) -> usize {
        len.next_multiple_of(Self::WIDTH)
    }
}

macro_rules! whole_lane {
    ($lane:ty, $vector:ident) => {
        impl Lane for $lane {
            type Vector<S: Simd> = $vector<S>;

            const ZERO: Self = 0;
            const NONE: Self = Self::MAX;
            const ROOM: f64 = (Self::MAX / 2) as f64;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            #[inline(always)]
            fn plus_each<S: Simd>(a: $vector<S>, b: $vector<S>) -> $vector<S> {
                a.saturating_add(b)
            }

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                (value + 0.5) as Self
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                f64::from(self)
            }

            #[inline(always)]
            fn to_byte(self) -> u8 {
                self as u8
            }
        }
    };
}

whole_lane!(u16, u16x16);
whole_lane!(u32, u32x8);

impl Lane for f64 {
    type Vector<S: Simd> = f64x4<S>;

    const ZERO: Self = 0.0;
    const NONE: Self = Self::INFINITY;
    const ROOM: f64 = Self::INFINITY;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn plus_each<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
        a + b
    }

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
        self as u8
    }
}
