//! What a field holds: a shortest-path tree, as the final labels and each cell's route to a source.
//!
//! Routes are read from the labels alone, so a repaired tree equals a fresh one in every part. A
//! field to goals is the same tree grown backward, and here its goals are sources too.

mod orphans;
mod reading;
mod repair;
mod routes;

use std::sync::OnceLock;

use fearless_simd::Level;

pub(crate) use self::reading::RouteReading;
pub(crate) use self::repair::Repair;
pub(crate) use self::routes::NextMove;
use self::routes::Routes;
use super::frontier::{Address, Labels};
use crate::heading::Direction;
use crate::number::{Label, Scale};
use crate::simd::vectorized;
use crate::tiling::{TILE, row_by_row};
use crate::{Path, Pos, Result, Source, WALL};

#[derive(Clone)]
pub(crate) enum AnyTree {
    Whole(PathTree<u32>),
    Real(PathTree<f64>),
}

/// Evaluates one expression for either kind of tree.
macro_rules! on_tree {
    ($any:expr, $tree:ident => $body:expr) => {
        match $any {
            $crate::engines::tree::AnyTree::Whole($tree) => $body,
            $crate::engines::tree::AnyTree::Real($tree) => $body,
        }
    };
}
pub(crate) use on_tree;

#[derive(Clone)]
pub(crate) struct PathTree<L: Label> {
    pub(crate) labels: Labels<L>,
    pub(crate) scale: Scale,
    /// Until they are read, no cell has a next move.
    pub(crate) routes: OnceLock<Routes<L>>,
}

impl<L: Label> Drop for PathTree<L> {
    fn drop(&mut self) {
        self.labels.recycle();
    }
}

impl<L: Label> PathTree<L> {
    pub(crate) fn new(labels: Labels<L>, scale: Scale) -> Self {
        Self { labels, scale, routes: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn cost(&self, pos: Pos) -> f64 {
        self.labels.get(pos).to_cost(self.scale)
    }

    /// The move from a cell towards its source, unless it is one or was not reached.
    #[inline]
    pub(crate) fn next_move(&self, pos: Pos, sources: &[Source]) -> Option<NextMove<'_>> {
        self.routes.get()?.next_move(&self.labels, pos, sources)
    }

    /// A cell's route, in the order of walking.
    pub(crate) fn path(
        &self,
        mut pos: Pos,
        sources: &[Source],
        direction: Direction,
    ) -> Result<Option<Path>> {
        let mut path = Path::starting_at(pos, self.cost(pos));
        while let Some(NextMove { to, portal }) = self.next_move(pos, sources) {
            path.push(to, portal)?;
            pos = to;
        }
        if direction == Direction::Forward {
            path.reverse();
        }
        Ok((path.cost < WALL).then_some(path))
    }

    /// Every reached cell with its cost, in the order of the grid's cells.
    pub(crate) fn reached(&self) -> impl Iterator<Item = (Pos, f64)> {
        let labels = &self.labels;
        let mut ids: Vec<_> = labels.slots().map(|slot| labels.tile(slot).id).collect();
        ids.sort_unstable();
        row_by_row(ids, |id| labels.layout.tile_row(id))
            .flat_map(|(id, row)| {
                let (slot, first) = (labels.slot(id), (row * TILE) as usize);
                (first..first + TILE as usize).map(move |place| Address { slot, place })
            })
            .filter(|&at| labels.at(at) < L::NEVER)
            .map(|at| (labels.pos(at), labels.at(at).to_cost(self.scale)))
    }

    /// Writes the costs of whole rows, from `first_row` on.
    pub(crate) fn write_rows(&self, first_row: usize, costs: &mut [f64]) {
        let (size, labels) = (self.labels.layout.size, &self.labels);
        let (width, mut row, mut rest) = (size.width as usize, first_row, costs);
        if labels.layout.is_thin {
            for (cost, index) in rest.iter_mut().zip(first_row * width..) {
                let at = Address { slot: labels.slot((index / 64) as u32), place: index % 64 };
                *cost = labels.at(at).to_cost(self.scale);
            }
            return;
        }
        while !rest.is_empty() {
            let start = size.pos(row * width);
            let rows = (TILE - start.y % TILE).min(size.height - start.y) as usize;
            let (costs, later) = rest.split_at_mut(rest.len().min(rows * width));
            self.write_tile_row(start, costs);
            (row, rest) = (row + rows, later);
        }
    }

    /// Writes the costs of whole rows from `start` on, all of which lie in one row of tiles.
    fn write_tile_row(&self, start: Pos, costs: &mut [f64]) {
        let (labels, scale) = (&self.labels, self.scale);
        let width = labels.layout.size.width as usize;
        let (first, top) = (labels.layout.tiling.id(start), (start.y % TILE) as usize);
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
