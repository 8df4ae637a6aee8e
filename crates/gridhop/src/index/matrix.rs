//! Matrices: each point's label is made once, and each pair is then one pass over two labels.

use super::kernel;
use super::lane::Lane;
use super::lookup::{End, Reader};
use super::tree::Place;
use crate::error::try_filled;
use crate::grid::view::Direction;
use crate::parallel::{self, Watch};
use crate::{Pos, Result};

/// The columns whose labels are held at one time.
const COLUMNS: usize = 4096;

/// The rows that go through the columns together. Their labels stay in the nearest cache.
const ROWS: usize = 16;

/// A start or a goal that is ground.
#[derive(Clone)]
struct Point<T> {
    place: Place,
    label: Box<[T]>,
}

struct Start<T> {
    point: Point<T>,
    /// For each node from the root down to the start's, the nodes below it and the length of its labels.
    lineage: Vec<(std::ops::Range<u32>, usize)>,
    /// The distances to the members of its leaf, once a goal is there.
    within: Vec<T>,
}

impl<T: Lane> Reader<'_, T> {
    fn point(self, pos: Pos, direction: Direction, end: &mut End<T>) -> Option<Point<T>> {
        let place = self.place(pos)?;
        Some(Point { place, label: self.label(direction, place, end).into() })
    }

    fn start(self, pos: Pos, end: &mut End<T>) -> Option<Start<T>> {
        let point = self.point(pos, Direction::Forward, end)?;
        let describe = |id| (id..self.tree.node(id).end, self.tables.label_len(self.tree, id));
        let mut lineage: Vec<_> = self.tree.upwards(point.place.node).map(describe).collect();
        lineage.reverse();
        Some(Start { point, lineage, within: Vec::new() })
    }

    #[inline]
    fn between(self, start: &mut Start<T>, goal: &Point<T>) -> T {
        let (from, to) = (start.point.place, goal.place);
        let shared = start
            .lineage
            .iter()
            .take_while(|(nodes, _)| nodes.contains(&to.node))
            .last()
            .map_or(0, |node| node.1);
        let over = kernel::least_sum(&start.point.label[..shared], &goal.label[..shared]);
        if from.node != to.node || !self.tree.is_leaf(from.node) {
            return over;
        }
        if start.within.is_empty() {
            self.search_leaf(Direction::Forward, from, &mut start.within);
        }
        over.least(start.within[to.slot as usize])
    }

    /// Writes the costs of up to `limit` to `costs`, which holds infinity for every pair.
    pub(super) fn matrix(
        self,
        from: &[Pos],
        to: &[Pos],
        limit: f64,
        costs: &mut [f64],
        threads: usize,
        watch: Watch<'_>,
    ) -> Result<()> {
        let threads = parallel::thread_count(threads).min(1 + (from.len() + to.len()) / (4 * ROWS));
        let mut ends: Vec<End<T>> = (0..threads).map(|_| End::default()).collect();
        let total = costs.len() as u64;
        for (first, part) in (0..).step_by(COLUMNS).zip(to.chunks(COLUMNS)) {
            let done = (first * from.len()) as u64;
            let mut goals = try_filled(None, part.len())?;
            let items = part.chunks(ROWS).zip(goals.chunks_mut(ROWS));
            parallel::for_each(
                &mut ends,
                items,
                0,
                &mut |_, _| watch(done, total),
                |end, (part, goals), _| {
                    for (&pos, goal) in part.iter().zip(goals) {
                        *goal = self.point(pos, Direction::Backward, end);
                    }
                    Ok(0)
                },
            )?;
            let items = from.chunks(ROWS).zip(costs.chunks_mut(ROWS * to.len()));
            parallel::for_each(
                &mut ends,
                items,
                0,
                &mut |more, _| watch(done + more, total),
                |end, (from, costs), _| {
                    let rows = from.iter().zip(costs.chunks_mut(to.len()));
                    let mut rows: Vec<_> =
                        rows.filter_map(|(&pos, row)| Some((self.start(pos, end)?, row))).collect();
                    for (column, goal) in (first..).zip(&goals) {
                        let Some(goal) = goal else { continue };
                        for (start, row) in &mut rows {
                            let cost = self.tables.scale.decode(self.between(start, goal));
                            row[column] = if cost <= limit { cost } else { f64::INFINITY };
                        }
                    }
                    Ok((from.len() * part.len()) as u64)
                },
            )?;
        }
        Ok(())
    }
}
