//! Connected areas, which show without a search that a goal cannot be reached.
//!
//! Moves count both ways here, and an edit that only closes ways leaves the areas as they are. So
//! cells in different areas never reach each other, but cells in one area may not either.

use crate::heading::{Direction, Heading};
use crate::memory::{bytes_of, try_collect, try_filled, try_push};
use crate::progress::{Ticker, Watch};
use crate::sort::Sort;
use crate::sparse::SparseMap;
use crate::steps::{Needs, View};
use crate::{Pos, Result, Size};

/// The index of each ground cell whose area is not that of the one before, with its area.
#[derive(Debug, Clone)]
pub(crate) struct Areas(Vec<(u32, u32)>);

impl Areas {
    pub(crate) fn of(view: &View<'_>, watch: Watch<'_>) -> Result<Self> {
        Ok(Self(Runs::connected(view, watch)?.into_borders()))
    }

    /// Whether none of these ground cells shares an area with any of those.
    pub(crate) fn keep_apart(
        &self,
        size: Size,
        these: impl Iterator<Item = Pos>,
        mut those: impl Iterator<Item = Pos>,
    ) -> Result<bool> {
        let area = |pos| {
            let index = size.index_of(pos) as u32;
            self.0[self.0.partition_point(|border| border.0 <= index) - 1].1
        };
        let mut areas = try_collect(these.map(area))?;
        areas.arrange();
        Ok(those.all(|pos| areas.binary_search(&area(pos)).is_err()))
    }

    pub(crate) fn memory(&self) -> usize {
        bytes_of(&self.0)
    }
}

/// The number of cells in each area, largest first.
pub(crate) fn sizes(view: &View<'_>) -> Result<Vec<u64>> {
    let mut runs = Runs::connected(view, &mut |_, _| Ok(()))?;
    let mut sizes = try_filled(0, runs.spans.len())?;
    for run in 0..runs.spans.len() {
        let (first, last) = runs.spans[run];
        sizes[runs.root(run)] += u64::from(last - first) + 1;
    }
    sizes.retain(|&cells| cells > 0);
    sizes.arrange_by(|a, b| b.cmp(a));
    Ok(sizes)
}

/// What leaves it true, away from barriers, that every step along a row exists, and that two runs
/// which touch do so at an end of one of them.
const KEEPS_RUNS_WHOLE: Needs = Needs::of(&[
    Needs::VARIED_COSTS,
    Needs::MEAN_COSTS,
    Needs::DIAGONALS,
    Needs::CUT_CORNERS,
    Needs::HEXAGONS,
    Needs::WRAPPING,
    Needs::FLOORS,
    Needs::BARRIERS,
    Needs::PORTALS,
    Needs::JUMP_COSTS,
    Needs::KNIGHTS,
    Needs::LENGTHS,
]);

/// Tells the cells whose steps must be looked at one by one.
struct Irregular<'a> {
    view: &'a View<'a>,
    is_everywhere: bool,
    /// The tiles that have barriers, and those round them.
    tiles: SparseMap<()>,
}

impl<'a> Irregular<'a> {
    fn of(view: &'a View<'a>, ticker: &mut Ticker<'_>) -> Result<Self> {
        let mut tiles = SparseMap::default();
        for origin in view.tiles_with_barriers() {
            ticker.tick(8)?;
            for tile in (0..9).map(|n| origin.tile_nearby(n)).filter(|&it| view.size().contains(it))
            {
                tiles.get_or_insert(view.tiling().id(tile), || ())?;
            }
        }
        let harmless = KEEPS_RUNS_WHOLE | Needs::SLOPES.when(!view.may_be_too_steep());
        Ok(Self { view, is_everywhere: !view.needs().are_met_by(harmless), tiles })
    }

    #[inline]
    fn is_nowhere(&self) -> bool {
        !self.is_everywhere && self.tiles.is_empty()
    }

    #[inline]
    fn has(&self, pos: Pos) -> bool {
        let Self { view, tiles, .. } = self;
        let wraps = || view.wrapping_edge(pos.tile_origin()) & pos.bit() != 0;
        self.is_everywhere
            || !tiles.is_empty() && (tiles.get(view.tiling().id(pos)).is_some() || wraps())
    }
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
    fn connected(view: &View<'_>, watch: Watch<'_>) -> Result<Self> {
        let (size, mut ticker) = (view.size(), Ticker::new(watch));
        let irregular = Irregular::of(view, &mut ticker)?;
        let mut runs = Self::find(view, &irregular, &mut ticker)?;
        for run in 0..runs.spans.len() {
            let (first, last) = runs.spans[run];
            let (start, length) = (size.pos(first as usize), last - first);
            let stride = if irregular.is_nowhere() { length.max(1) } else { 1 };
            for along in (0..=length).step_by(stride as usize) {
                ticker.tick(8)?;
                let pos = Heading::East.moved(start, along);
                if along == 0 || along == length || irregular.has(pos) {
                    for to in view.steps_lead_to(pos, Direction::Forward) {
                        runs.join(run, runs.at(size, to));
                    }
                }
            }
        }
        for portal in view.portals() {
            let mut previous = None;
            for pos in view.ground_among(&portal.cells) {
                ticker.tick(1)?;
                let run = runs.at(size, pos);
                runs.join(previous.replace(run).unwrap_or(run), run);
            }
        }
        Ok(runs)
    }

    fn find(view: &View<'_>, irregular: &Irregular<'_>, ticker: &mut Ticker<'_>) -> Result<Self> {
        let size = view.size();
        let joined_westward = |pos| {
            !irregular.has(pos)
                || Direction::BOTH.iter().any(|&way| view.step(pos, Heading::West, way).is_some())
        };
        let (mut spans, mut rows) = (Vec::<(u32, u32)>::new(), Vec::new());
        for start in (0..size.cells() as u32).step_by(size.width as usize) {
            try_push(&mut rows, spans.len() as u32)?;
            let row = size.pos(start as usize);
            for x in (0..size.width).filter(|&x| view.is_ground(Pos { x, ..row })) {
                ticker.tick(1)?;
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

    fn at(&self, size: Size, pos: Pos) -> usize {
        let row = pos.floor as usize * size.height as usize + pos.y as usize;
        let (first, end) = (self.rows[row] as usize, self.rows[row + 1] as usize);
        let index = size.index_of(pos) as u32;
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
