//! What a field holds: the final labels, and each cell's way back to a seed.
//!
//! The ways are read from the labels alone, so a repaired tree equals a fresh one in every part.

mod grow;
mod orphans;
mod repair;
pub(super) mod split;
mod ways;

use std::sync::OnceLock;

use fearless_simd::Level;

use self::ways::Ways;
use super::frontier::Setting;
use super::labels::Labels;
use super::lane::{Lane, Scale};
use super::line;
use crate::grid::portals::StoredPortal;
use crate::grid::tiling::TILE;
use crate::grid::view::{Direction, Heading, neighbour};
use crate::simd::vectorized;
use crate::{Grid, Path, Pos, Result, Size, Source, WALL, Wrap};

#[derive(Clone)]
pub(crate) enum AnyTree {
    Whole(Tree<u32>),
    Real(Tree<f64>),
}

/// Evaluates one expression for either kind of tree.
macro_rules! on_tree {
    ($any:expr, $tree:ident => $body:expr) => {
        match $any {
            AnyTree::Whole($tree) => $body,
            AnyTree::Real($tree) => $body,
        }
    };
}
pub(crate) use on_tree;

/// One move towards a seed.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub(crate) to: Pos,
    pub(crate) portal: Option<&'a StoredPortal>,
}

#[derive(Clone)]
pub(crate) struct Tree<L: Lane> {
    pub(super) labels: Labels<L>,
    pub(super) scale: Scale,
    size: Size,
    wrap: Wrap,
    /// Until they are read, no cell has a way.
    ways: OnceLock<Ways>,
}

impl<L: Lane> Drop for Tree<L> {
    fn drop(&mut self) {
        self.labels.recycle();
    }
}

impl<L: Lane> Tree<L> {
    /// A tree that reaches nothing yet, and may grow up to a limit.
    pub(super) fn empty(grid: &Grid, limit: f64) -> Result<Self> {
        let labels = Labels::for_field(grid, limit)?;
        Ok(Self {
            labels,
            scale: Scale::REAL,
            size: grid.size,
            wrap: grid.rules.wrap,
            ways: OnceLock::new(),
        })
    }

    #[inline]
    pub(crate) fn has_ways(&self) -> bool {
        self.ways.get().is_some()
    }

    pub(super) fn read_ways(
        &self,
        setting: Setting<'_>,
        seeds: &[Source],
        threads: usize,
    ) -> Result<()> {
        let ways =
            Ways::read(&Setting { scale: self.scale, ..setting }, &self.labels, seeds, threads)?;
        self.ways.get_or_init(|| ways);
        Ok(())
    }

    #[inline]
    pub(crate) fn cost(&self, pos: Pos) -> f64 {
        self.labels.get(pos).to_cost(self.scale)
    }

    /// The move from a cell towards its seed, unless it is one or was not reached.
    pub(crate) fn way(&self, pos: Pos, seeds: &[Source]) -> Option<Way<'_>> {
        let ways = self.ways.get()?;
        let parents = ways.parents_of(&self.labels, pos);
        if parents == 0 {
            return ways.orphans.way(pos);
        }
        let straight = if let [seed] = seeds { line::course(pos, seed.pos) } else { None };
        let heading = match straight {
            Some((heading, _)) if parents >> heading.index() & 1 == 1 => heading,
            _ => Heading::ALL[parents.trailing_zeros() as usize],
        };
        Some(Way { to: neighbour(self.size, self.wrap, pos, heading)?, portal: None })
    }

    /// A cell's route, in the order of walking.
    pub(crate) fn path(
        &self,
        mut pos: Pos,
        seeds: &[Source],
        direction: Direction,
    ) -> Option<Path> {
        let mut path = Path::starting_at(pos, self.cost(pos));
        while let Some(Way { to, portal }) = self.way(pos, seeds) {
            match portal {
                Some(portal) => path.push_jump(to, portal),
                None => path.cells.push(to),
            }
            pos = to;
        }
        if direction == Direction::Forward {
            path.reverse();
        }
        (path.cost < WALL).then_some(path)
    }

    /// Every reached cell with its cost, in the order of the grid's cells.
    pub(crate) fn reached(&self) -> impl Iterator<Item = (Pos, f64)> {
        let mut tiles: Vec<_> = self.labels.slots().map(|slot| self.labels.tile(slot)).collect();
        tiles.sort_unstable_by_key(|tile| tile.id);
        let band_of = |origin: Pos| (origin.floor, origin.y);
        let bands = tiles.chunk_by(|a, b| band_of(a.origin) == band_of(b.origin));
        let bands: Vec<_> = bands.map(<[_]>::to_vec).collect();
        let stretches = bands.into_iter().flat_map(|band| {
            (0..band.len() * 8).map(move |n| (band[n % band.len()], n / band.len() * 8))
        });
        stretches
            .flat_map(|(tile, first)| (first..first + 8).map(move |place| (tile, place)))
            .filter(|(tile, place)| tile.at(*place) < L::NEVER)
            .map(|(tile, place)| (tile.origin.at_place(place), tile.at(place).to_cost(self.scale)))
    }

    /// Writes the costs of whole rows from `start` on, all of which lie in one row of tiles.
    pub(crate) fn write_rows(&self, start: Pos, costs: &mut [f64]) {
        let (labels, scale, width) = (&self.labels, self.scale, self.size.width as usize);
        let (first, top) = (labels.tiling.id(start), (start.y % TILE) as usize);
        vectorized!(Level::new(), _simd => {
            for (x, id) in (0..width).step_by(8).zip(first..) {
                labels.tile(labels.slot(id + 2)).prefetch();
                let rows = &labels.tile(labels.slot(id)).rows[top..];
                for (labels, row) in rows.iter().zip(costs.chunks_exact_mut(width)) {
                    let mut stretch = [0.0; 8];
                    for lane in 0..8 {
                        stretch[lane] = labels[lane].to_cost(scale);
                    }
                    match row[x..].first_chunk_mut() {
                        Some(whole) => *whole = stretch,
                        None => row[x..].copy_from_slice(&stretch[..width - x]),
                    }
                }
            }
        });
    }
}
