//! The palette. Ramps fall steadily in lightness, the route is orange on blues, and every mark has
//! a shape or a letter of its own, so nothing depends on telling red from green.

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub(super) [u8; 4]);

const fn hex(rgb: u32) -> Colour {
    Colour((rgb << 8 | 0xff).to_be_bytes())
}

pub(super) const PAPER: Colour = hex(0xff_ffff);
pub(super) const INK: Colour = hex(0x1d_222d);
pub(super) const FAINT_INK: Colour = hex(0x69_7181);
pub(super) const WALL: Colour = hex(0x2a_303d);
pub(super) const UNREACHED: Colour = hex(0xd9_d9de);
pub(super) const ROUTE: Colour = hex(0xe8_590c);

pub(super) const TERRAIN: &[Colour] =
    &[hex(0xf8_f4e8), hex(0xd5_e5d5), hex(0xa2_cbcc), hex(0x74_a7c4), hex(0x52_7cb0)];
pub(super) const HEAT: &[Colour] = &[
    hex(0xff_f6b0),
    hex(0xc4_e67e),
    hex(0x6c_cd92),
    hex(0x2f_a9a8),
    hex(0x2f_7fb8),
    hex(0x4a_54ad),
    hex(0x66_2d91),
];

/// After Okabe and Ito's colours for colour-blind readers, less the one that is like the route's.
pub(super) const PORTALS: &[Colour] = &[
    hex(0xcc_79a7),
    hex(0x00_72b2),
    hex(0xf0_e442),
    hex(0x00_9e73),
    hex(0x56_b4e9),
    hex(0x5b_3794),
];

impl Colour {
    pub(super) const fn with_opacity(mut self, opacity: u8) -> Colour {
        self.0[3] = opacity;
        self
    }

    /// The colour at `position`, from 0 to 1, along evenly spaced `stops`.
    pub(super) fn along(stops: &[Colour], position: f64) -> Colour {
        let scaled = position.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let before = (scaled as usize).min(stops.len() - 2);
        let (from, to, share) = (stops[before].0, stops[before + 1].0, scaled - before as f64);
        Colour(std::array::from_fn(|i| {
            (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8
        }))
    }

    /// A shade of this colour in which a thin line shows on white.
    pub(super) fn darker(self) -> Colour {
        Colour::along(&[self, INK], f64::from(self.lightness()) - 0.4)
    }

    fn lightness(self) -> f32 {
        let [red, green, blue, _] = self.0.map(f32::from);
        (0.3 * red + 0.59 * green + 0.11 * blue) / 255.0
    }

    /// The colour in which text can be read on this one.
    pub(super) fn ink(self) -> Colour {
        if self.lightness() > 0.52 { INK } else { PAPER }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ramps_can_be_read_without_colour() {
        for ramp in [TERRAIN, HEAT] {
            assert!(ramp.windows(2).all(|pair| pair[0].lightness() > pair[1].lightness() + 0.05));
            assert!(ramp[ramp.len() - 1].lightness() > WALL.lightness() + 0.08);
        }
    }
}
