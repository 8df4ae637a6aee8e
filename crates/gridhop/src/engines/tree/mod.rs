//! What a field holds: a shortest-path tree, as the final labels and each cell's route to a source.
//!
//! Routes are read from the labels alone, so a repaired tree equals a fresh one in every part. A
//! field to goals is the same tree grown backward, and here its goals are sources too.

mod orphans;
mod reading;
mod repair;
mod routes;
mod sources;
mod tight;
mod work;

use std::sync::OnceLock;

use fearless_simd::Level;

pub(crate) use self::reading::Scope;
pub(crate) use self::repair::Edits;
use self::repair::Repair;
pub(crate) use self::routes::NextMove;
use self::routes::{Routes, straight_to_source};
use self::work::Reading;
use super::best_first::BestFirst;
use super::frontier::{Address, Labels};
use crate::heading::{Direction, Heading};
use crate::number::{Label, Scale};
use crate::simd::vectorized;
use crate::slim::IS_SLIM;
use crate::sort::Sort;
use crate::steps::View;
use crate::tiling::{TILE, row_by_row};
use crate::unshared::{Communal, Unshared};
use crate::{Path, Pos, Result, Source, WALL};

/// What a tree was grown from.
#[derive(Clone, Copy)]
pub(crate) struct Roots<'a> {
    pub(crate) view: View<'a>,
    pub(crate) sources: &'a [Source],
    pub(crate) direction: Direction,
}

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
    routes: OnceLock<Routes<L>>,
    /// Until those are read, a cell finds its own parent. No step may then be free, and the tiles
    /// that have pads, and so orphans, must have been read into this.
    routes_of_pads: Option<Routes<L>>,
    shared_reading: Communal<Box<Reading<L>>>,
    repair: Unshared<Box<(Repair<L>, BestFirst<L>)>>,
}

impl<L: Label> Drop for PathTree<L> {
    fn drop(&mut self) {
        self.labels.recycle();
    }
}

impl<L: Label> PathTree<L> {
    pub(crate) fn new(labels: Labels<L>, scale: Scale) -> Self {
        let (routes, routes_of_pads, repair) = Default::default();
        Self { labels, scale, routes, routes_of_pads, shared_reading: None.into(), repair }
    }

    #[inline]
    pub(crate) fn cost(&self, pos: Pos) -> f64 {
        self.cost_at(self.labels.find(pos))
    }

    #[inline(always)]
    fn cost_at(&self, Address { slot, place }: Address) -> f64 {
        self.labels.shown(slot)[place / 8 % 8][place % 8].to_cost(self.scale)
    }

    /// The move from a cell towards its source, unless it is one or was not reached.
    #[inline]
    pub(crate) fn next_move(&self, pos: Pos, roots: &Roots<'_>) -> Option<NextMove<'_>> {
        match self.routes.get() {
            Some(routes) => routes.next_move(&self.labels, pos, roots.sources),
            None => self.find_next_move(pos, roots),
        }
    }

    /// Where that move leads, if the routes are read and it is an ordinary step.
    #[inline]
    pub(crate) fn plain_step(&self, pos: Pos, sources: &[Source]) -> Option<Pos> {
        self.routes.get().filter(|_| !IS_SLIM)?.plain_step(self.labels.find(pos), pos, sources)
    }

    #[inline(never)]
    fn find_next_move(
        &self,
        pos: Pos,
        roots @ Roots { view, sources, direction }: &Roots<'_>,
    ) -> Option<NextMove<'_>> {
        let (labels, back) = (&self.labels, direction.reversed());
        let here @ (_, at) = (pos, labels.find(pos));
        // They come from far apart in memory, and each would be waited for in turn.
        view.prefetch_round(pos);
        labels.tile(at.slot).prefetch_round(at.place);
        let label = Some(labels.at(at)).filter(|&label| label < L::NEVER)?;
        self.read_a_little(roots);
        // Whether a step exists is the slowest to tell, and so comes last.
        let parent = |heading: Heading| {
            let (to, at) = labels.beside(here, heading, view.wrap())?;
            let earlier = Some(labels.at(at)).filter(|&earlier| earlier < label)?;
            let cost = L::from_cost(view.take_exit(pos, heading, back).cost, self.scale);
            (earlier + cost <= label && view.step(pos, heading, back).is_some()).then_some(to)
        };
        let headings = view.headings().iter().copied();
        let straight = straight_to_source(pos, sources).filter(|it| it.index() < headings.len());
        match straight.into_iter().chain(headings).find_map(parent) {
            Some(to) => Some(NextMove { to, portal: None }),
            None => self.routes_of_pads.as_ref()?.next_move(labels, pos, sources),
        }
    }

    /// A cell's route, in the order of walking.
    pub(crate) fn path(&self, mut pos: Pos, roots: &Roots<'_>) -> Result<Option<Path>> {
        let mut path = Path::starting_at(pos, self.cost(pos));
        if path.cost == WALL {
            return Ok(None);
        }
        while let Some(NextMove { to, portal }) = self.next_move(pos, roots) {
            path.push(to, portal)?;
            pos = to;
        }
        let is_forward = roots.direction == Direction::Forward;
        if is_forward {
            path.reverse();
        }
        path.fares = roots.view.fares(&path, if is_forward { self.cost(pos) } else { 0.0 })?;
        Ok(Some(path))
    }

    /// Every reached cell with its cost, in the order of the grid's cells.
    pub(crate) fn reached(&self) -> impl Iterator<Item = (Pos, f64)> {
        let labels = &self.labels;
        let mut ids: Vec<_> = labels.slots().map(|slot| labels.tile(slot).id).collect();
        ids.arrange();
        row_by_row(ids, |id| labels.layout.tile_row(id))
            .flat_map(|(id, row)| {
                let (slot, first) = (labels.slot(id), (row * TILE) as usize);
                (first..first + TILE as usize).map(move |place| Address { slot, place })
            })
            .filter_map(|at| {
                Some(self.cost_at(at))
                    .filter(|&cost| cost < WALL)
                    .map(|cost| (labels.pos(at), cost))
            })
    }

    /// Writes the costs of whole rows, from `first_row` on.
    pub(crate) fn write_rows(&self, first_row: usize, costs: &mut [f64]) {
        let (size, labels) = (self.labels.layout.size, &self.labels);
        let (width, mut row, mut rest) = (size.width as usize, first_row, costs);
        if labels.layout.is_thin {
            for (cost, index) in rest.iter_mut().zip(first_row * width..) {
                let at = Address { slot: labels.slot((index / 64) as u32), place: index % 64 };
                *cost = self.cost_at(at);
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
        vectorized!(Level::new(), simd => {
            for (x, id) in (0..width).step_by(8).zip(first..) {
                labels.tile(labels.slot(id + 2)).prefetch();
                let rows = &labels.shown(labels.slot(id))[top..];
                for (labels, row) in rows.iter().zip(costs.chunks_exact_mut(width)) {
                    let stretch = L::to_costs(simd, *labels, scale);
                    match row[x..].first_chunk_mut() {
                        Some(whole) => *whole = stretch,
                        None => row[x..].copy_from_slice(&stretch[..width - x]),
                    }
                }
            }
        });
    }
}
