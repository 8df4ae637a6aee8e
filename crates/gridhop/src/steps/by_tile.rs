//! The rules of stepping, for all cells of a tile at once.

use std::any::Any;

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::exits::hexagons_touching;
use super::view::View;
use super::window::{Copies, Eight, Rows, Window};
use crate::heading::{Direction, Heading};
use crate::number::{Label, Row, Scale};
use crate::simd::vectorized_wide;
use crate::tiling::{FIRST_COLUMN, FIRST_ROW, TILE};
use crate::{Corners, Moves, Pos, Step};

/// How a search wants the costs of steps.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pricing {
    pub(crate) direction: Direction,
    pub(crate) scale: Scale,
    /// The instruction set for kernels.
    pub(crate) level: Level,
}

/// What each step out of each ground cell of a tile costs. A step that does not exist costs `NEVER`,
/// and so does one over a [wrapping edge](View::wrapping_edge).
#[repr(C, align(64))]
pub(crate) struct Weights<L> {
    /// By a neighbour's heading, and by row and column of the cell that a search leaves.
    pub(crate) of: [[[L; 8]; 8]; 8],
    /// The same for the knights' headings, once a map has had those.
    knights: Option<Box<[[[L; 8]; 8]; 8]>>,
    copies: Copies<L>,
}

/// Which of a step's two cells it pays for, seen from the search.
const PAYS_FAR: u8 = 0;
const PAYS_NEAR: u8 = 1;
const PAYS_BOTH: u8 = 2;

impl<L: Label> Weights<L> {
    pub(crate) fn new() -> Self {
        Self { of: const { [[[L::NEVER; 8]; 8]; 8] }, knights: None, copies: Copies::new() }
    }

    #[inline(always)]
    pub(crate) fn in_heading(&self, heading: Heading) -> &[[L; 8]; 8] {
        let all = self.knights.as_deref().filter(|_| heading.is_knights()).unwrap_or(&self.of);
        &all[heading.index() % 8]
    }

    /// Takes the weights of the tile with this top left cell.
    #[inline]
    pub(crate) fn load(&mut self, view: &View<'_>, pricing: &Pricing, origin: Pos) {
        let (Pricing { direction, scale, level }, rules) = (*pricing, &view.map.rules);
        let parts = scale.grain().parts().unwrap_or(1.0);
        let window = view.window(origin, parts, &mut self.copies);
        let corners = match rules.moves {
            Moves::Four => None,
            Moves::Eight | Moves::Sixteen => Some(rules.corners),
            Moves::HexOddR | Moves::HexEvenR | Moves::HexOddQ | Moves::HexEvenQ => {
                Some(Corners::Always)
            }
        };
        let pays = match (rules.step, direction) {
            (Step::Mean, _) => PAYS_BOTH,
            (_, Direction::Forward) => PAYS_FAR,
            (_, Direction::Backward) => PAYS_NEAR,
        };
        let factor =
            |diagonal, per_part| L::from_cost(view.step_factor(diagonal) * per_part, scale);
        let factors = |per_part| [factor(false, per_part), factor(true, per_part)];
        match window {
            Window::Codes(rows) => {
                weigh_any(&mut self.of, rows, factors(1.0), (pays, corners), level);
            }
            Window::Costs(rows) => {
                weigh_any(&mut self.of, rows, factors(parts.recip()), (pays, corners), level);
            }
        }
        if rules.moves.is_hex() {
            let mut apart = [0; 8];
            for heading in Heading::CORNERS {
                apart[heading.index()] = !hexagons_touching(rules.moves, heading);
            }
            vectorized_wide!(level, simd => self.strike(simd, &apart));
        }
        if !view.map.barriers.is_empty()
            && let Some(barred) = view.barred_steps(origin, direction)
        {
            vectorized_wide!(level, simd => self.strike(simd, &barred));
        }
        if let Some(measures) = view.measures() {
            let Weights { of, knights, .. } = (self as &mut dyn Any)
                .downcast_mut::<Weights<f64>>()
                .expect("whole labels are for maps with no measures");
            let tile = (origin, direction, level);
            view.measure(measures, tile, (view.neighbour_headings(), of));
            if view.has_knights() {
                let knights = knights.get_or_insert_default();
                view.weigh_knights(tile, knights);
                view.measure(measures, tile, (&Heading::KNIGHTS, knights));
            }
        }
    }

    /// Whether any cell has a diagonal step. In a maze none may have, and sweeps are then quicker.
    #[inline]
    pub(crate) fn have_diagonals(&self) -> bool {
        let has_step =
            |row: &[L; 8]| row.iter().fold(false, |any, &weight| any | (weight < L::NEVER));
        Heading::CORNERS.iter().any(|heading| self.of[heading.index()].iter().any(has_step))
    }

    /// Takes away, for each heading, the steps from some cells.
    #[inline(always)]
    fn strike<S: Simd>(&mut self, simd: S, barred: &[u64; 8]) {
        let never = Row::<L, S>::splat(simd, L::NEVER);
        for (rows, cells) in self.of.iter_mut().zip(barred).filter(|(_, cells)| **cells != 0) {
            for (row, cells) in rows.iter_mut().zip(cells.to_le_bytes()) {
                let struck = <Row<L, S> as SimdBase<S>>::Mask::from_bitmask(simd, cells.into());
                struck.select(never, Row::<L, S>::load_array(simd, *row)).store_array(row);
            }
        }
    }
}

/// Picks the kernel that has nothing left to decide.
#[inline(always)]
fn weigh_any<L: Label>(
    weights: &mut [[[L; 8]; 8]; 8],
    rows: impl Rows<L>,
    factors: [L; 2],
    (pays, corners): (u8, Option<Corners>),
    level: Level,
) {
    macro_rules! weigh {
        ($pays:ident) => {
            match corners {
                None => vectorized_wide!(level, s => weigh::<_, L, $pays>(s, weights, rows, factors, None)),
                Some(rule) => vectorized_wide!(level, s => weigh::<_, L, $pays>(s, weights, rows, factors, Some(rule))),
            }
        };
    }
    match pays {
        PAYS_FAR => weigh!(PAYS_FAR),
        PAYS_NEAR => weigh!(PAYS_NEAR),
        _ => weigh!(PAYS_BOTH),
    }
}

#[inline(always)]
fn weigh<S: Simd, L: Label, const PAYS: u8>(
    simd: S,
    weights: &mut [[[L; 8]; 8]; 8],
    rows: impl Rows<L>,
    factors: [L; 2],
    corners: Option<Corners>,
) {
    let factors = [Row::<L, S>::splat(simd, factors[0]), Row::<L, S>::splat(simd, factors[1])];
    let (mut above, mut level) =
        (priced(rows.row(simd, 0), factors), priced(rows.row(simd, 1), factors));
    for y in 0..8 {
        let below = priced(rows.row(simd, y + 2), factors);
        let sides = [above[1], level[2], below[1], level[0]];
        for side in 0..4 {
            price::<S, _, PAYS>(level[1], sides[side], factors, 0)
                .store_array(&mut weights[Heading::SIDES[side].index()][y]);
        }
        if let Some(corners) = corners {
            let beyond = [above[2], below[2], below[0], above[0]];
            for corner in 0..4 {
                let (heading, far) = (Heading::CORNERS[corner], beyond[corner]);
                let weight = price::<S, _, PAYS>(level[1], far, factors, 1);
                let [one, other] = heading.flanks();
                let (one, other) = (sides[one.index()].0.wall, sides[other.index()].0.wall);
                let weight = match corners {
                    // No search leaves a wall, but `have_diagonals` would count its steps.
                    Corners::Never => weight.max(one.max(other)).max(level[1].0.wall),
                    Corners::One => weight.max(one.min(other)),
                    Corners::Always => weight,
                };
                weight.store_array(&mut weights[heading.index()][y]);
            }
        }
        (above, level) = (level, below);
    }
}

/// Cells with what a straight and a diagonal step pay for them. Several steps share each.
type Priced<V> = (Eight<V>, [V; 2]);

#[inline(always)]
fn priced<S: Simd, V: SimdBase<S>>(row: [Eight<V>; 3], factors: [V; 2]) -> [Priced<V>; 3] {
    let mut priced = [(row[0], factors); 3];
    for x in 0..3 {
        let Eight { cost, wall } = row[x];
        priced[x] = (row[x], [(cost * factors[0]).max(wall), (cost * factors[1]).max(wall)]);
    }
    priced
}

/// `length` is 0 for a straight step and 1 for a diagonal one.
#[inline(always)]
fn price<S: Simd, V: SimdBase<S>, const PAYS: u8>(
    (near, near_prices): Priced<V>,
    (far, far_prices): Priced<V>,
    factors: [V; 2],
    length: usize,
) -> V {
    match PAYS {
        PAYS_FAR => far_prices[length],
        PAYS_NEAR => near_prices[length].max(far.wall),
        _ => ((near.cost + far.cost) * factors[length]).max(far.wall),
    }
}

impl View<'_> {
    /// The cells of a tile that have a step over an edge that wraps. Their steps must be taken by cell.
    #[inline(always)]
    pub(crate) fn wrapping_edge(&self, origin: Pos) -> u64 {
        let edges = |joined: bool, first: u32, count: u32, line: u64, stride: u32| {
            if !joined {
                return 0;
            }
            let nth = |n: u32| if n < TILE { line << (n * stride) } else { 0 };
            let inset =
                |by: u32| nth(by.wrapping_sub(first)) | nth((count - 1 - first).wrapping_sub(by));
            inset(0) | if self.has_knights() { inset(1) } else { 0 }
        };
        let (size, wrap) = (self.size(), self.wrap());
        edges(wrap.joins_x(), origin.x, size.width, FIRST_COLUMN, 1)
            | edges(wrap.joins_y(), origin.y, size.height, FIRST_ROW, TILE)
    }
}
