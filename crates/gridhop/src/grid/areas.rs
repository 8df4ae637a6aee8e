//! Connected areas, which show without a search that a goal cannot be reached.
//!
//! Moves count both ways here, and an edit that only closes ways leaves the areas as they are. So
//! cells in different areas never reach each other, but cells in one area may not either.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::view::{Direction, Heading, View};
use crate::error::{try_filled, try_push};
use crate::sparse::bytes_of;
use crate::{Grid, Pos, Result};

/// Areas are derived once failed searches have covered this share of the map, and not before.
const SHARE_WORTH_LABELLING: u64 = 8;

#[derive(Debug, Default)]
pub(crate) struct LazyAreas {
    /// The index of each ground cell whose area is not that of the one before, with its area.
    borders: OnceLock<Vec<(u32, u32)>>,
    cells_searched_in_vain: AtomicU64,
}

impl Clone for LazyAreas {
    fn clone(&self) -> Self {
        Self { borders: self.borders.clone(), ..Self::default() }
    }
}

impl LazyAreas {
    /// Whether it is known that none of these ground cells reaches any of those.
    pub(crate) fn apart(
        &self,
        grid: &Grid,
        these: impl Iterator<Item = Pos>,
        mut those: impl Iterator<Item = Pos>,
    ) -> bool {
        self.label_if_worthwhile(grid);
        let Some(borders) = self.borders.get() else { return false };
        let area = |pos| {
            let index = grid.size.index_of(pos) as u32;
            borders[borders.partition_point(|border| border.0 <= index) - 1].1
        };
        let mut areas: Vec<_> = these.map(area).collect();
        areas.sort_unstable();
        those.all(|pos| areas.binary_search(&area(pos)).is_err())
    }

    pub(crate) fn count_failed_search(&self, cells: u64) {
        self.cells_searched_in_vain.fetch_add(cells, Relaxed);
    }

    #[inline]
    pub(crate) fn label_if_worthwhile(&self, grid: &Grid) {
        let (wasted, enough) =
            (&self.cells_searched_in_vain, grid.size.cells() / SHARE_WORTH_LABELLING);
        // Of several threads, only the one that takes the count does the work.
        if wasted.load(Relaxed) > enough
            && self.borders.get().is_none()
            && wasted.swap(0, Relaxed) > enough
        {
            // Without the memory for areas, searches are only slower.
            if let Ok(runs) = Runs::connected(grid) {
                self.borders.get_or_init(|| runs.into_borders());
            }
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.borders.get().map_or(0, bytes_of)
    }
}

pub(super) fn sizes(grid: &Grid) -> Result<Vec<u64>> {
    let mut runs = Runs::connected(grid)?;
    let mut sizes = try_filled(0, runs.spans.len())?;
    for run in 0..runs.spans.len() {
        let (first, last) = runs.spans[run];
        sizes[runs.root(run)] += u64::from(last - first) + 1;
    }
    sizes.retain(|&cells| cells > 0);
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    Ok(sizes)
}

/// The stretches of ground in each row, as a union-find forest.
struct Runs {
    /// The index of each run's first and last cell.
    spans: Vec<(u32, u32)>,
    /// Each row's first run, and lastly the number of runs.
    rows: Vec<u32>,
    parents: Vec<u32>,
}

impl Runs {
    fn connected(grid: &Grid) -> Result<Self> {
        let (view, size) = (View::whole(grid)?, grid.size);
        let mut runs = Self::find(&view)?;
        for run in 0..runs.spans.len() {
            let (first, last) = runs.spans[run];
            // Without barriers, two runs that touch do so at an end of one of them.
            let stride = if grid.barriers.is_empty() { (last - first).max(1) } else { 1 };
            for index in (first..=last).step_by(stride as usize) {
                for (_, other, _) in view.steps(size.pos(index as usize), Direction::Forward) {
                    runs.join(run, runs.at(grid, other));
                }
            }
        }
        for portal in grid.portals.iter() {
            let mut previous = None;
            for pos in view.members(portal) {
                let run = runs.at(grid, pos);
                runs.join(previous.replace(run).unwrap_or(run), run);
            }
        }
        Ok(runs)
    }

    fn find(view: &View<'_>) -> Result<Self> {
        let (grid, west) = (view.grid, Heading::ALL[3]);
        let joined_westward = |pos| {
            let either_way = [Direction::Forward, Direction::Backward];
            grid.barriers.is_empty()
                || either_way.iter().any(|&way| view.step(pos, west, way).is_some())
        };
        let (mut spans, mut rows) = (Vec::<(u32, u32)>::new(), Vec::new());
        for start in (0..grid.size.cells() as u32).step_by(grid.size.width as usize) {
            try_push(&mut rows, spans.len() as u32)?;
            let row = grid.size.pos(start as usize);
            for x in (0..grid.size.width).filter(|&x| view.is_ground(Pos { x, ..row })) {
                let index = start + x;
                match spans.last_mut() {
                    Some((_, last))
                        if x > 0 && *last + 1 == index && joined_westward(Pos { x, ..row }) =>
                    {
                        *last = index;
                    }
                    _ => try_push(&mut spans, (index, index))?,
                }
            }
        }
        try_push(&mut rows, spans.len() as u32)?;
        let mut parents = try_filled(0, spans.len())?;
        parents.iter_mut().zip(0..).for_each(|(parent, run)| *parent = run);
        Ok(Self { spans, rows, parents })
    }

    fn at(&self, grid: &Grid, pos: Pos) -> usize {
        let row = pos.floor as usize * grid.size.height as usize + pos.y as usize;
        let (first, end) = (self.rows[row] as usize, self.rows[row + 1] as usize);
        let index = grid.size.index_of(pos) as u32;
        first + self.spans[first..end].partition_point(|span| span.1 < index)
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.parents[run] as usize != run {
            self.parents[run] = self.parents[self.parents[run] as usize];
            run = self.parents[run] as usize;
        }
        run
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    fn into_borders(mut self) -> Vec<(u32, u32)> {
        for run in 0..self.spans.len() {
            self.spans[run].1 = self.root(run) as u32;
        }
        self.spans.dedup_by_key(|border| border.1);
        self.spans.shrink_to_fit();
        self.spans
    }
}
