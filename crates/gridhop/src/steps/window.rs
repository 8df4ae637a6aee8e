//! The costs of a tile and of the cells round it, ready to be loaded as vectors.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::view::View;
use crate::map::palette::WALL_CODE;
use crate::map::storage::{Near, Stored};
use crate::number::{Label, Row};
use crate::simd::prefetch_at;
use crate::tiling::{FIRST_COLUMN, FIRST_ROW, LAST_COLUMN, LAST_ROW, TILE, places};
use crate::{Pos, WALL};

/// The side of a tile with a border of one cell.
const SIDE: usize = TILE as usize + 2;

/// Beyond the map's edges it has walls.
pub(super) enum Window<'a, L> {
    Codes(Codes<'a>),
    Costs(Costs<'a, L>),
}

/// A window's rows, and how far apart they are. Each code is its own cost.
#[derive(Clone, Copy)]
pub(super) struct Codes<'a>(&'a [u8], usize);

/// The same as costs, times the `parts` that the window was asked for.
#[derive(Clone, Copy)]
pub(super) struct Costs<'a, L>(&'a [L], usize);

/// Room for a window that the map does not hold as it is.
pub(super) struct Copies<L> {
    codes: [[u8; SIDE]; SIDE],
    costs: [[L; SIDE]; SIDE],
}

impl<L: Label> Copies<L> {
    pub(super) fn new() -> Self {
        const { Self { codes: [[WALL_CODE; SIDE]; SIDE], costs: [[L::NEVER; SIDE]; SIDE] } }
    }
}

/// Eight cells in a row: their costs, and `NEVER` for each wall or else 0.
#[derive(Clone, Copy)]
pub(super) struct Eight<V> {
    pub(super) cost: V,
    pub(super) wall: V,
}

/// The rows of one kind of window.
pub(super) trait Rows<L: Label>: Copy {
    /// A row's eight cells, between the same moved one to the left and one to the right.
    fn row<S: Simd>(self, simd: S, y: usize) -> [Eight<Row<L, S>>; 3];
}

impl<L: Label> Rows<L> for Codes<'_> {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, y: usize) -> [Eight<Row<L, S>>; 3] {
        let splat = |value| Row::<L, S>::splat(simd, value);
        let (zero, never) = (splat(L::ZERO), splat(L::NEVER));
        let (codes, mut row) =
            (&self.0[y * self.1..][..SIDE], [Eight { cost: zero, wall: zero }; 3]);
        for (x, cells) in row.iter_mut().enumerate() {
            let codes = *codes[x..].first_chunk().expect("a window is wide enough");
            let cost = L::row_of_bytes(simd, codes);
            let wall = cost.simd_eq(splat(WALL_CODE.into())).select(never, zero);
            *cells = Eight { cost, wall };
        }
        row
    }
}

impl<L: Label> Rows<L> for Costs<'_, L> {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, y: usize) -> [Eight<Row<L, S>>; 3] {
        let zero = Row::<L, S>::splat(simd, L::ZERO);
        let (costs, mut row) =
            (&self.0[y * self.1..][..SIDE], [Eight { cost: zero, wall: zero }; 3]);
        for (x, cells) in row.iter_mut().enumerate() {
            let (cost, wall) =
                L::split_walls(simd, Row::<L, S>::from_slice(simd, &costs[x..x + 8]));
            *cells = Eight { cost, wall };
        }
        row
    }
}

impl<'a> View<'a> {
    /// The window of the tile with this top left cell.
    #[inline(always)]
    pub(super) fn window<'w, L: Label>(
        &self,
        origin: Pos,
        parts: f64,
        copies: &'w mut Copies<L>,
    ) -> Window<'w, L>
    where
        'a: 'w,
    {
        let Near { stored, index, stride } = self.map.cells.storage.near(origin);
        let (in_place, first) = (self.holds_window(origin), index.wrapping_sub(stride + 1));
        match stored {
            Stored::Codes(codes) => {
                let (codes, stride) = if in_place {
                    (&codes[first..], stride)
                } else {
                    self.copy_window(origin, codes, WALL_CODE, &mut copies.codes);
                    (copies.codes.as_flattened(), SIDE)
                };
                let own = self.costs().own_codes;
                if own == WALL_CODE || all_below(codes, stride, own) {
                    return Window::Codes(Codes(codes, stride));
                }
                decode(codes, stride, (self.map.cells.table(), parts), &mut copies.costs);
            }
            Stored::Costs(costs) => match L::stored(costs) {
                Some(costs) if in_place => return Window::Costs(Costs(&costs[first..], stride)),
                Some(costs) => self.copy_window(origin, costs, L::capped(WALL), &mut copies.costs),
                None => unreachable!("whole labels are for coded cells"),
            },
        }
        Window::Costs(Costs(copies.costs.as_flattened(), SIDE))
    }

    /// For each row of the same window, a bit for each cell that is ground.
    #[inline(always)]
    pub(super) fn ground_in_window<S: Simd>(&self, simd: S, origin: Pos) -> [u16; SIDE] {
        let Near { stored, index, stride } = self.map.cells.storage.near(origin);
        let (first, mut rows) = (index.wrapping_sub(stride + 1), [0; SIDE]);
        if let Stored::Codes(codes) = stored
            && self.holds_window(origin)
            && let Some(codes) = codes.get(first..first + (SIDE - 1) * stride + 16)
        {
            for (y, row) in rows.iter_mut().enumerate() {
                let codes = u8x16::from_slice(simd, &codes[y * stride..][..16]);
                *row = !codes.simd_eq(WALL_CODE).to_bitmask() as u16;
            }
            return rows;
        }
        match stored {
            Stored::Codes(codes) => self.ground_in_copy(origin, codes, WALL_CODE),
            Stored::Costs(costs) => self.ground_in_copy(origin, costs, WALL),
        }
    }

    #[inline(never)]
    fn ground_in_copy<T: Copy + PartialEq>(
        &self,
        origin: Pos,
        cells: &[T],
        wall: T,
    ) -> [u16; SIDE] {
        let mut copy = [[wall; SIDE]; SIDE];
        self.copy_window(origin, cells, wall, &mut copy);
        copy.map(|row| (0..SIDE).fold(0, |bits, x| bits | u16::from(row[x] != wall) << x))
    }

    /// Whether the map holds a tile's window as this view sees it.
    #[inline(always)]
    fn holds_window(&self, origin: Pos) -> bool {
        origin.x > 0
            && origin.y > 0
            && origin.x + TILE < self.size().width
            && origin.y + TILE < self.size().height
            && (self.avoided.is_none() || !self.avoids_near(origin))
    }

    /// `cells` is the memory that is near the tile.
    #[inline(never)]
    fn copy_window<T: Copy>(&self, origin: Pos, cells: &[T], wall: T, out: &mut [[T; SIDE]; SIDE]) {
        let (size, Near { index, stride, .. }) = (self.size(), self.map.cells.storage.near(origin));
        *out = [[wall; SIDE]; SIDE];
        let within = |at: u32, first: u32| (at + 1 - first) as usize;
        let (left, end) = (origin.x.saturating_sub(1), (origin.x + TILE + 1).min(size.width));
        for y in origin.y.saturating_sub(1)..(origin.y + TILE + 1).min(size.height) {
            let row = &mut out[within(y, origin.y)][within(left, origin.x)..within(end, origin.x)];
            let first =
                index + within(y, origin.y) * stride + within(left, origin.x) - (stride + 1);
            row.copy_from_slice(&cells[first..][..row.len()]);
        }
        if self.avoided.is_some() {
            for pos in self.avoided_near(origin) {
                out[within(pos.y, origin.y)][within(pos.x, origin.x)] = wall;
            }
        }
    }

    /// Whether a window that lies inside the map has avoided cells.
    #[inline(never)]
    fn avoids_near(&self, origin: Pos) -> bool {
        let (id, across) = (self.tiling().id(origin), self.tiling().across);
        let has_some = |row| self.avoided.is_some_and(|cells| cells.has_any_of_three(row));
        [id - across, id, id + across].into_iter().any(has_some)
            && self.avoided_near(origin).next().is_some()
    }

    /// The avoided cells in a window.
    fn avoided_near(&self, origin: Pos) -> impl Iterator<Item = Pos> {
        const COLUMNS: [u64; 3] = [LAST_COLUMN, u64::MAX, FIRST_COLUMN];
        const ROWS: [u64; 3] = [LAST_ROW, u64::MAX, FIRST_ROW];
        let tiles = (0..9).map(move |n| (n as usize, origin.tile_nearby(n)));
        tiles.filter(|&(_, tile)| self.size().contains(tile)).flat_map(|(n, tile)| {
            let cells = self.avoided_in(self.tiling().id(tile)) & COLUMNS[n % 3] & ROWS[n / 3];
            places(cells).map(move |place| tile.at_place(place))
        })
    }

    /// Starts fetching the costs that the weights of a tile depend on.
    #[inline(always)]
    pub(crate) fn prefetch_tile(&self, origin: Pos) {
        #[inline(always)]
        fn rows<T>(cells: &[T], first: usize, stride: usize) {
            for y in 0..SIDE {
                prefetch_at(cells, first + y * stride);
                prefetch_at(cells, first + y * stride + SIDE - 1);
            }
        }
        let Near { stored, index, stride } = self.map.cells.storage.near(origin);
        let first = index.saturating_sub(stride + 1);
        match stored {
            Stored::Codes(codes) => rows(codes, first, stride),
            Stored::Costs(costs) => rows(costs, first, stride),
        }
        if let Some(relief) = self.map.relief() {
            self.prefetch_heights(relief, origin);
        }
    }

    /// Starts fetching the costs of a cell and of those above and below it.
    #[inline(always)]
    pub(crate) fn prefetch_round(&self, pos: Pos) {
        let Near { stored, index, stride } = self.map.cells.storage.near(pos);
        for index in [index.wrapping_sub(stride), index, index + stride] {
            match stored {
                Stored::Codes(codes) => prefetch_at(codes, index),
                Stored::Costs(costs) => prefetch_at(costs, index),
            }
        }
    }

    /// Starts fetching most costs of the tiles above and below one, if they are bytes.
    #[inline(always)]
    pub(crate) fn prefetch_above_and_below(&self, origin: Pos) {
        let Some(Stored::Codes(codes)) = self.map.cells.storage.flat() else { return };
        let (first, stride) = (self.size().index_of(origin), self.size().width as usize);
        for y in 2..SIDE {
            prefetch_at(codes, first.wrapping_sub(y * stride));
            prefetch_at(codes, first.wrapping_add((y + TILE as usize - 1) * stride));
        }
    }
}

/// Whether each code of a window is a wall's or is below `end`.
#[inline(never)]
fn all_below(codes: &[u8], stride: usize, end: u8) -> bool {
    // Adding 1 turns the wall into 0.
    let highest =
        |row: &[u8]| row[..SIDE].iter().fold(0, |most, code| code.wrapping_add(1).max(most));
    (0..SIDE).all(|y| highest(&codes[y * stride..]) <= end)
}

#[inline(never)]
fn decode<L: Label>(
    codes: &[u8],
    stride: usize,
    (costs, parts): (&[f64; 256], f64),
    out: &mut [[L; SIDE]; SIDE],
) {
    for (y, row) in out.iter_mut().enumerate() {
        for (cost, &code) in row.iter_mut().zip(&codes[y * stride..][..SIDE]) {
            *cost = L::capped(costs[usize::from(code)] * parts);
        }
    }
}
