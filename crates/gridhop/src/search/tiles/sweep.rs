//! Lowers the labels of one tile until no step inside it can lower one further.
//!
//! A sweep runs down and up the rows, a vector at a time. The tile is then transposed, so that the
//! same code runs along the columns. Every label is a sum of steps in the order of walking, so it
//! is the very number that the cell engine would find.

use fearless_simd::prelude::*;

use super::vector::{Block, Row};
use super::weights::Weights;
use crate::search::labels::Tile;
use crate::search::lane::Lane;

/// The steps from one line to the next: straight on, then one lane up, then one lane down.
type Fan<'a, L> = [&'a [[L; 8]; 8]; 3];

/// Settles a tile, and returns the labels that it offers the row or column beyond each side.
///
/// If there is a `ceiling`, labels from there up are forgotten.
#[inline(always)]
pub(super) fn settle<S: Simd, L: Lane, const DIAGONALS: bool>(
    simd: S,
    tile: &mut Tile<L>,
    weights: &Weights<L>,
    turned: &mut Weights<L>,
    ceiling: Option<L>,
) -> [Row<L, S>; 4] {
    for heading in [1, 3, 4, 5, 6, 7].into_iter().take(if DIAGONALS { 6 } else { 2 }) {
        store::<S, L>(
            &L::transpose(simd, &load(simd, &weights.0[heading])),
            &mut turned.0[heading],
        );
    }
    let ([north, _, south, _, ne, se, sw, nw], turned) = (&weights.0, &turned.0);
    let fans: [[Fan<'_, L>; 2]; 2] = [
        [[south, se, sw], [north, ne, nw]],
        [[&turned[1], &turned[5], &turned[4]], [&turned[3], &turned[6], &turned[7]]],
    ];
    let mut lines = load(simd, &tile.rows);
    let mut axis = usize::from(std::mem::take(&mut tile.entered_sideways));
    if axis == 1 {
        lines = L::transpose(simd, &lines);
    }
    let offered = [&[[L::NEVER; 8]; 2], &tile.columns];
    let mut first = true;
    let mut across = lines;
    while sweep::<S, L, DIAGONALS>(simd, &mut lines, &fans[axis], offered[axis])
        | std::mem::take(&mut first)
    {
        (across, lines, axis) = (lines, L::transpose(simd, &lines), axis ^ 1);
    }
    let (mut rows, mut columns) = if axis == 0 { (lines, across) } else { (across, lines) };
    if let Some(ceiling) = ceiling {
        let (ceiling, never) =
            (Row::<L, S>::splat(simd, ceiling), Row::<L, S>::splat(simd, L::NEVER));
        for line in 0..8 {
            rows[line] = rows[line].simd_lt(ceiling).select(rows[line], never);
            columns[line] = columns[line].simd_lt(ceiling).select(columns[line], never);
        }
    }
    store::<S, L>(&rows, &mut tile.rows);
    tile.columns = [columns[0].to_array(), columns[7].to_array()];
    [
        advance::<S, L, DIAGONALS>(simd, rows[0], &fans[0][1], 0),
        advance::<S, L, DIAGONALS>(simd, columns[7], &fans[1][0], 7),
        advance::<S, L, DIAGONALS>(simd, rows[7], &fans[0][0], 7),
        advance::<S, L, DIAGONALS>(simd, columns[0], &fans[1][1], 0),
    ]
}

/// Takes in what was offered to the first and the last line, and sweeps both ways.
///
/// Afterwards no straight step along this axis lowers a label. Returns whether any changed.
#[inline(always)]
fn sweep<S: Simd, L: Lane, const DIAGONALS: bool>(
    simd: S,
    lines: &mut Block<L, S>,
    [onward, back]: &[Fan<'_, L>; 2],
    [first, last]: &[[L; 8]; 2],
) -> bool {
    let before = *lines;
    lines[0] = lines[0].min(Row::<L, S>::load_array(simd, *first));
    lines[7] = lines[7].min(Row::<L, S>::load_array(simd, *last));
    // The two directions take turns, so that one computes while the other waits for its result.
    for line in 0..7 {
        lines[line + 1] =
            lines[line + 1].min(advance::<S, L, DIAGONALS>(simd, lines[line], onward, line));
        lines[6 - line] =
            lines[6 - line].min(advance::<S, L, DIAGONALS>(simd, lines[7 - line], back, 7 - line));
    }
    if DIAGONALS {
        // A diagonal may have lowered a line that the other direction had passed already.
        for line in 0..7 {
            lines[line + 1] =
                lines[line + 1].min(advance::<S, L, false>(simd, lines[line], onward, line));
            lines[6 - line] =
                lines[6 - line].min(advance::<S, L, false>(simd, lines[7 - line], back, 7 - line));
        }
    }
    let mut same = lines[0].simd_eq(before[0]);
    for line in 1..8 {
        same &= lines[line].simd_eq(before[line]);
    }
    !same.all_true()
}

/// The labels that one line offers the next.
#[inline(always)]
fn advance<S: Simd, L: Lane, const DIAGONALS: bool>(
    simd: S,
    labels: Row<L, S>,
    [straight, up, down]: &Fan<'_, L>,
    line: usize,
) -> Row<L, S> {
    let ahead = labels + Row::<L, S>::load_array(simd, straight[line]);
    if !DIAGONALS {
        return ahead;
    }
    let never = Row::<L, S>::splat(simd, L::NEVER);
    let up = never.slide::<7>(labels + Row::<L, S>::load_array(simd, up[line]));
    let down = (labels + Row::<L, S>::load_array(simd, down[line])).slide::<1>(never);
    ahead.min(up).min(down)
}

#[inline(always)]
pub(super) fn load<S: Simd, L: Lane>(simd: S, rows: &[[L; 8]; 8]) -> Block<L, S> {
    let mut block = [Row::<L, S>::load_array(simd, rows[0]); 8];
    for line in 1..8 {
        block[line] = Row::<L, S>::load_array(simd, rows[line]);
    }
    block
}

#[inline(always)]
fn store<S: Simd, L: Lane>(block: &Block<L, S>, rows: &mut [[L; 8]; 8]) {
    for (line, row) in block.iter().zip(rows) {
        line.store_array(row);
    }
}
