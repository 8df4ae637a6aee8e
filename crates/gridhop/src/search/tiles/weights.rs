//! What each step out of each cell of a tile costs, as vectors.
//!
//! This is `View::step` for a whole tile at once, and the property tests hold the two together.

use fearless_simd::prelude::*;

use super::barred;
use super::vector::Row;

use crate::grid::cells::{Storage, WALL_CODE};
use crate::grid::tiling::{TILE, places};
use crate::grid::view::{Direction, Heading, View};
use crate::search::frontier::Setting;
use crate::search::lane::Lane;
use crate::simd::{prefetch, vectorized};
use crate::{Corners, Grid, Moves, Pos, Step, WALL};

/// A tile with a border of one cell.
const WINDOW: usize = TILE as usize + 2;

/// By heading, row and column of the cell that a search leaves. A step that does not exist, or
/// that wraps, costs `NEVER`.
#[repr(C, align(32))]
pub(in crate::search) struct Weights<L>(pub(super) [[[L; 8]; 8]; 8]);

/// The costs of a window's rows, `stride` apart.
#[derive(Clone, Copy)]
enum Window<'a, L> {
    /// Each code is its own cost.
    Codes(&'a [u8], usize),
    Lanes(&'a [L], usize),
}

/// Eight cells in a row: their costs, and `NEVER` for each wall or else 0.
#[derive(Clone, Copy)]
struct Cells<V> {
    cost: V,
    wall: V,
}

/// Which of a step's two cells it pays for, seen from the search.
const PAYS_FAR: u8 = 0;
const PAYS_NEAR: u8 = 1;
const PAYS_BOTH: u8 = 2;

impl<L: Lane> Weights<L> {
    pub(in crate::search) fn new() -> Self {
        Self([[[L::NEVER; 8]; 8]; 8])
    }

    /// Takes the weights of the tile with this top left cell.
    #[inline]
    pub(super) fn load(&mut self, setting: &Setting<'_>, direction: Direction, origin: Pos) {
        let (view, rules) = (&setting.view, &setting.view.grid.rules);
        let copy;
        let window = if let Some(window) = window_in_place(view, origin) {
            window
        } else {
            copy = copied_window(view, origin);
            Window::Lanes(copy.as_flattened(), WINDOW)
        };
        let factors =
            [false, true].map(|diagonal| L::from_cost(rules.factor(diagonal), setting.scale));
        let corners = match rules.moves {
            Moves::Four => None,
            Moves::Eight => Some(rules.corners),
            _ => Some(Corners::Always),
        };
        let level = setting.level;
        match (rules.step, direction) {
            (Step::Mean, _) => {
                vectorized!(level, s => self.weigh::<_, PAYS_BOTH>(s, window, factors, corners));
            }
            (_, Direction::Forward) => {
                vectorized!(level, s => self.weigh::<_, PAYS_FAR>(s, window, factors, corners));
            }
            (_, Direction::Backward) => {
                vectorized!(level, s => self.weigh::<_, PAYS_NEAR>(s, window, factors, corners));
            }
        }
        if rules.moves.is_hex() {
            self.keep_hexagon_steps(rules.moves);
        }
        if !view.grid.barriers.is_empty() {
            barred::strike(self, setting, direction, origin);
        }
    }

    #[inline(always)]
    fn weigh<S: Simd, const PAYS: u8>(
        &mut self,
        simd: S,
        window: Window<'_, L>,
        factors: [L; 2],
        corners: Option<Corners>,
    ) {
        let [straight, diagonal] =
            [Row::<L, S>::splat(simd, factors[0]), Row::<L, S>::splat(simd, factors[1])];
        let (mut above, mut level) = (window.row(simd, 0), window.row(simd, 1));
        for y in 0..8 {
            let below = window.row(simd, y + 2);
            let sides = [above[1], level[2], below[1], level[0]];
            for (heading, far) in sides.into_iter().enumerate() {
                let weight = price::<S, _, PAYS>(level[1], far, straight);
                weight.store_array(&mut self.0[heading][y]);
            }
            if let Some(corners) = corners {
                // Each corner lies between the side of its number and the next.
                for (corner, far) in
                    [above[2], below[2], below[0], above[0]].into_iter().enumerate()
                {
                    let weight = price::<S, _, PAYS>(level[1], far, diagonal);
                    let (one, other) = (sides[corner].wall, sides[(corner + 1) % 4].wall);
                    let weight = match corners {
                        Corners::Never => weight.max(one.max(other)),
                        Corners::One => weight.max(one.min(other)),
                        Corners::Always => weight,
                    };
                    weight.store_array(&mut self.0[4 + corner][y]);
                }
            }
            (above, level) = (level, below);
        }
    }

    fn keep_hexagon_steps(&mut self, moves: Moves) {
        for heading in &Heading::ALL[4..] {
            let (dx, dy) = heading.offset();
            // A tile begins at even x and y, and only their parity counts.
            let touch = [0, 1].map(|y| [0, 1].map(|x| moves.hexes_touch(x, y, dx, dy)));
            for (y, row) in self.0[heading.index()].iter_mut().enumerate() {
                for (x, weight) in row.iter_mut().enumerate() {
                    *weight = if touch[y % 2][x % 2] { *weight } else { L::NEVER };
                }
            }
        }
    }
}

#[inline(always)]
fn price<S: Simd, V: SimdBase<S>, const PAYS: u8>(near: Cells<V>, far: Cells<V>, factor: V) -> V {
    let cost = match PAYS {
        PAYS_FAR => far.cost,
        PAYS_NEAR => near.cost,
        _ => near.cost + far.cost,
    };
    (cost * factor).max(far.wall)
}

impl<L: Lane> Window<'_, L> {
    /// A row's eight cells, between the same moved one to the left and one to the right.
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, y: usize) -> [Cells<Row<L, S>>; 3] {
        let splat = |value| Row::<L, S>::splat(simd, value);
        let (zero, never) = (splat(L::ZERO), splat(L::NEVER));
        let mut row = [Cells { cost: zero, wall: zero }; 3];
        match self {
            Self::Codes(codes, stride) => {
                let codes = &codes[y * stride..][..WINDOW];
                for (x, cells) in row.iter_mut().enumerate() {
                    let cost =
                        L::widen(simd, *codes[x..].first_chunk().expect("a window is wide enough"));
                    *cells = Cells {
                        cost,
                        wall: cost.simd_eq(splat(L::from_byte(WALL_CODE))).select(never, zero),
                    };
                }
            }
            Self::Lanes(costs, stride) => {
                let costs = &costs[y * stride..][..WINDOW];
                for (x, cells) in row.iter_mut().enumerate() {
                    let cost = Row::<L, S>::from_slice(simd, &costs[x..x + 8]);
                    let (cost, wall) = L::split_walls(simd, cost);
                    *cells = Cells { cost, wall };
                }
            }
        }
        row
    }
}

/// Starts fetching the costs that `Weights::load` will read for a tile.
#[inline(always)]
pub(super) fn prefetch_window(grid: &Grid, origin: Pos) {
    #[inline(always)]
    fn rows<T>(cells: &[T], first: usize, stride: usize) {
        let Some(cells) = cells.get(first..first + (WINDOW - 1) * stride + WINDOW) else { return };
        for row in cells.chunks(stride.max(WINDOW)) {
            prefetch(&row[0]);
            if size_of::<T>() > 1 {
                row.get(WINDOW - 1).into_iter().for_each(prefetch);
            }
        }
    }
    let stride = grid.size.width as usize;
    let first = grid.size.index_of(origin).saturating_sub(stride + 1);
    match &grid.cells.storage {
        Storage::Coded { codes, .. } => rows(codes, first, stride),
        Storage::Wide(costs) => rows(costs, first, stride),
    }
}

/// The window as the grid stores it, if it lies wholly inside and needs no change.
#[inline(always)]
fn window_in_place<'a, L: Lane>(view: &View<'a>, origin: Pos) -> Option<Window<'a, L>> {
    let (grid, size) = (view.grid, view.grid.size);
    let inside = origin.x > 0
        && origin.y > 0
        && origin.x + TILE < size.width
        && origin.y + TILE < size.height;
    if !inside || view.avoids_cells() && avoided_near(view, origin).next().is_some() {
        return None;
    }
    let stride = size.width as usize;
    let first = size.index_of(origin) - stride - 1;
    match &grid.cells.storage {
        Storage::Coded { codes, .. } => {
            grid.cells.range.literal.then(|| Window::Codes(&codes[first..], stride))
        }
        Storage::Wide(costs) => Some(Window::Lanes(L::stored(&costs[first..])?, stride)),
    }
}

fn copied_window<L: Lane>(view: &View<'_>, origin: Pos) -> [[L; WINDOW]; WINDOW] {
    let (grid, size) = (view.grid, view.grid.size);
    let mut window = [[L::NEVER; WINDOW]; WINDOW];
    let within = |at: u32, first: u32| (at + 1 - first) as usize;
    let (left, end) = (origin.x.saturating_sub(1), (origin.x + TILE + 1).min(size.width));
    for y in origin.y.saturating_sub(1)..(origin.y + TILE + 1).min(size.height) {
        let row = &mut window[within(y, origin.y)][within(left, origin.x)..within(end, origin.x)];
        for (cost, index) in row.iter_mut().zip(size.index_of(Pos::new(left, y, origin.floor))..) {
            *cost = L::from_number(grid.cells.get(index));
        }
    }
    if view.avoids_cells() {
        for pos in avoided_near(view, origin) {
            window[within(pos.y, origin.y)][within(pos.x, origin.x)] = L::from_number(WALL);
        }
    }
    window
}

fn avoided_near(view: &View<'_>, origin: Pos) -> impl Iterator<Item = Pos> {
    tiles_around(view, origin).flat_map(|(tile, near)| {
        places(view.avoided_in(view.grid.tiling.id(tile)) & near)
            .map(move |place| tile.at_place(place))
    })
}

/// The top left cell of each tile that a window overlaps, with that tile's cells in the window.
fn tiles_around(view: &View<'_>, origin: Pos) -> impl Iterator<Item = (Pos, u64)> {
    const COLUMNS: [u64; 3] = [0x8080_8080_8080_8080, u64::MAX, 0x0101_0101_0101_0101];
    const ROWS: [u64; 3] = [0xFF << 56, u64::MAX, 0xFF];
    let size = view.grid.size;
    (0..9).filter_map(move |n: u32| {
        let tile = origin.tile_nearby(n);
        size.contains(tile).then_some((tile, COLUMNS[n as usize % 3] & ROWS[n as usize / 3]))
    })
}
