//! Finds the parents of all cells of a tile at once.

use fearless_simd::prelude::*;

use super::vector::Row;
use super::weights::Weights;

use crate::Moves;

use crate::search::frontier::Setting;
use crate::search::labels::{BLANK, Labels, Tile};
use crate::search::lane::Lane;
use crate::simd::vectorized;

/// Does what `parents_at` does, for every step that does not wrap. Returns the reached cells that
/// have no parent.
pub(in crate::search) fn find_parents<L: Lane>(
    setting: &Setting<'_>,
    labels: &Labels<L>,
    slot: u32,
    weights: &mut Weights<L>,
    parents: &mut [u8; 64],
) -> u64 {
    let (origin, grid) = (labels.tile(slot).origin, setting.view.grid);
    weights.load(setting, setting.direction.reversed(), origin);
    let diagonals = grid.rules.moves != Moves::Four;
    let mut around = [[labels.tile(BLANK); 3]; 3];
    for (tile, n) in around
        .as_flattened_mut()
        .iter_mut()
        .zip(0..)
        .filter(|(_, n)| diagonals || n % 2 == 1 || *n == 4)
    {
        let pos = origin.tile_nearby(n);
        if grid.size.contains(pos) {
            *tile = labels.tile(labels.slot_at(pos));
        }
    }
    if diagonals {
        vectorized!(setting.level, simd => compare::<_, L, true>(simd, &around, weights, parents))
    } else {
        vectorized!(setting.level, simd => compare::<_, L, false>(simd, &around, weights, parents))
    }
}

#[inline(always)]
fn compare<S: Simd, L: Lane, const DIAGONALS: bool>(
    simd: S,
    around: &[[&Tile<L>; 3]; 3],
    weights: &Weights<L>,
    parents: &mut [u8; 64],
) -> u64 {
    let (zero, never) = (Row::<L, S>::splat(simd, L::ZERO), Row::<L, S>::splat(simd, L::NEVER));
    let (mut above, mut level) = (line(simd, &around[0], 7), line(simd, &around[1], 0));
    let mut parentless = 0;
    for (y, parents) in parents.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let below = line(simd, &around[1 + y / 7], (y + 1) % 8);
        let (own, mut bits) = (level[1], zero);
        let neighbours =
            [above[1], level[2], below[1], level[0], above[2], below[2], below[0], above[0]];
        // Written out, as a loop would keep the neighbours in memory rather than in registers.
        macro_rules! test {
            ($($heading:literal)*) => {$(
                let through = neighbours[$heading] + Row::<L, S>::load_array(simd, weights.0[$heading][y]);
                let is_parent = neighbours[$heading].simd_lt(own) & through.simd_eq(own);
                bits += is_parent.select(Row::<L, S>::splat(simd, L::from_byte(1 << $heading)), zero);
            )*};
        }
        test!(0 1 2 3);
        if DIAGONALS {
            test!(4 5 6 7);
        }
        let unreached = own.simd_eq(never);
        let bits = unreached.select(zero, bits);
        parentless |= (bits.simd_eq(zero) & !unreached).to_bitmask() << (8 * y);
        for (parent, bits) in parents.iter_mut().zip(bits.to_array()) {
            *parent = bits.to_byte();
        }
        (above, level) = (level, below);
    }
    parentless
}

/// A row of the middle tile, between the same moved one to the left and one to the right.
#[inline(always)]
fn line<S: Simd, L: Lane>(simd: S, tiles: &[&Tile<L>; 3], y: usize) -> [Row<L, S>; 3] {
    let middle = Row::<L, S>::load_array(simd, tiles[1].rows[y]);
    let (left, right) = (
        Row::<L, S>::splat(simd, tiles[0].columns[1][y]),
        Row::<L, S>::splat(simd, tiles[2].columns[0][y]),
    );
    [left.slide::<7>(middle), middle, middle.slide::<1>(right)]
}
