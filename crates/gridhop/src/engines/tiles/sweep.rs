//! Lowers the labels of one tile until no step inside it can lower one further.
//!
//! A sweep runs down and up the rows, a vector at a time. The tile is then transposed, so that the
//! same code runs along the columns. Every label is a sum of steps in the order of walking, so it
//! is the very number that the cell engine would find.

use fearless_simd::prelude::*;

use crate::engines::frontier::Tile;
use crate::heading::Heading::{
    self, East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West,
};
use crate::number::{Label, Lines, Row};
use crate::steps::Weights;

/// The steps from one line to the next: straight on, then one lane up, then one lane down.
type Onward<'a, L> = [&'a [[L; 8]; 8]; 3];

/// The weights of the steps that leave their column, by heading, column and row.
#[repr(C, align(64))]
pub(super) struct Turned<L>([[[L; 8]; 8]; 8]);

impl<L: Label> Turned<L> {
    pub(super) fn new() -> Self {
        const { Self([[[L::NEVER; 8]; 8]; 8]) }
    }
}

/// Settles a tile, and returns the labels that it offers beyond each of `Heading::NEIGHBOURS`: to a
/// row or column of the tile there, or beyond a corner, to one end of a row.
///
/// If there is a `ceiling`, labels from there up are forgotten.
#[inline(always)]
pub(super) fn settle<S: Simd, L: Label, const DIAGONALS: bool>(
    simd: S,
    tile: &mut Tile<L>,
    weights: &Weights<L>,
    turned: &mut Turned<L>,
    ceiling: Option<L>,
) -> [Row<L, S>; 8] {
    let crosswise = [East, West, NorthEast, SouthEast, SouthWest, NorthWest];
    for heading in crosswise.into_iter().take(if DIAGONALS { 6 } else { 2 }) {
        let columns = L::transpose(simd, &load(simd, &weights.of[heading.index()]));
        store::<S, L>(&columns, &mut turned.0[heading.index()]);
    }
    let rows = |heading: Heading| &weights.of[heading.index()];
    let columns = |heading: Heading| &turned.0[heading.index()];
    let onwards: [[Onward<'_, L>; 2]; 2] = [
        [
            [rows(South), rows(SouthEast), rows(SouthWest)],
            [rows(North), rows(NorthEast), rows(NorthWest)],
        ],
        [
            [columns(East), columns(SouthEast), columns(NorthEast)],
            [columns(West), columns(SouthWest), columns(NorthWest)],
        ],
    ];
    let mut rows = load(simd, &tile.rows);
    if !std::mem::take(&mut tile.entered_sideways) {
        rows = sweep::<S, L, DIAGONALS>(simd, rows, &onwards[0]);
    }
    let mut columns = L::transpose(simd, &rows);
    columns[0] = columns[0].min(Row::<L, S>::load_array(simd, tile.columns[0]));
    columns[7] = columns[7].min(Row::<L, S>::load_array(simd, tile.columns[1]));
    columns = sweep::<S, L, DIAGONALS>(simd, columns, &onwards[1]);
    // Each axis has its own copy of the sweep, so that no weight is reached through a pointer.
    loop {
        rows = L::transpose(simd, &columns);
        let lower = sweep::<S, L, DIAGONALS>(simd, rows, &onwards[0]);
        if !L::differ(&lower, &rows) && stays_swept::<S, L, DIAGONALS>(simd, columns, &onwards[1]) {
            break;
        }
        (rows, columns) = (lower, L::transpose(simd, &lower));
        let lower = sweep::<S, L, DIAGONALS>(simd, columns, &onwards[1]);
        if !L::differ(&lower, &columns) && stays_swept::<S, L, DIAGONALS>(simd, rows, &onwards[0]) {
            break;
        }
        columns = lower;
    }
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
    let never = Row::<L, S>::splat(simd, L::NEVER);
    let beyond = |heading: Heading, y: usize| {
        rows[y] + Row::<L, S>::load_array(simd, weights.of[heading.index()][y])
    };
    [
        advance::<S, L, DIAGONALS>(simd, rows[0], &onwards[0][1], 0),
        advance::<S, L, DIAGONALS>(simd, columns[7], &onwards[1][0], 7),
        advance::<S, L, DIAGONALS>(simd, rows[7], &onwards[0][0], 7),
        advance::<S, L, DIAGONALS>(simd, columns[0], &onwards[1][1], 0),
        beyond(NorthEast, 0).slide::<7>(never),
        beyond(SouthEast, 7).slide::<7>(never),
        never.slide::<1>(beyond(SouthWest, 7)),
        never.slide::<1>(beyond(NorthWest, 0)),
    ]
}

/// Whether no straight step along their axis lowers lines that have just been swept. A diagonal
/// may have lowered a line that the other direction had passed already.
#[inline(always)]
fn stays_swept<S: Simd, L: Label, const DIAGONALS: bool>(
    simd: S,
    lines: Lines<L, S>,
    steps: &[Onward<'_, L>; 2],
) -> bool {
    !DIAGONALS || !L::differ(&sweep::<S, L, false>(simd, lines, steps), &lines)
}

/// Sweeps both ways. They take turns, so that one computes while the other waits for its result.
#[inline(always)]
fn sweep<S: Simd, L: Label, const DIAGONALS: bool>(
    simd: S,
    mut lines: Lines<L, S>,
    [onward, back]: &[Onward<'_, L>; 2],
) -> Lines<L, S> {
    for line in 0..7 {
        lines[line + 1] =
            lines[line + 1].min(advance::<S, L, DIAGONALS>(simd, lines[line], onward, line));
        lines[6 - line] =
            lines[6 - line].min(advance::<S, L, DIAGONALS>(simd, lines[7 - line], back, 7 - line));
    }
    lines
}

/// The labels that one line offers the next.
#[inline(always)]
fn advance<S: Simd, L: Label, const DIAGONALS: bool>(
    simd: S,
    labels: Row<L, S>,
    [straight, up, down]: &Onward<'_, L>,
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
pub(super) fn load<S: Simd, L: Label>(simd: S, rows: &[[L; 8]; 8]) -> Lines<L, S> {
    let mut lines = [Row::<L, S>::load_array(simd, rows[0]); 8];
    for line in 1..8 {
        lines[line] = Row::<L, S>::load_array(simd, rows[line]);
    }
    lines
}

#[inline(always)]
pub(super) fn store<S: Simd, L: Label>(lines: &Lines<L, S>, rows: &mut [[L; 8]; 8]) {
    for (line, row) in lines.iter().zip(rows) {
        line.store_array(row);
    }
}
