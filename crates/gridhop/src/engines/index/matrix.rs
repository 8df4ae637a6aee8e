//! Matrices: each point's label is made once, and a start then meets many goals at a time.

use std::ops::Range;

use super::distance::Distance;
use super::kernel;
use super::lookup::{End, Lookup};
use super::tree::Seat;
use crate::heading::Direction;
use crate::memory::try_filled;
use crate::parallel;
use crate::progress::Watch;
use crate::{Pos, Result};

/// The goals whose labels are held at one time.
const GOALS_AT_ONCE: usize = 4096;

/// The goals in a block.
const GOALS_TOGETHER: usize = 256;

/// The starts that a thread takes at a time.
const SHARE: usize = 16;

/// The labels of some goals, with a row for each column of a label and a lane for each goal.
#[derive(Clone, Default)]
struct GoalLabels<'a, T> {
    /// Each goal's seat and its column in the matrix. They are sorted, so a region's goals are one range.
    goals: &'a [(Seat, usize)],
    labels: Vec<T>,
}

impl<T: Distance> GoalLabels<'_, T> {
    fn goals_in(&self, nodes: Range<u32>) -> Range<usize> {
        let [start, end] = [nodes.start, nodes.end]
            .map(|id| self.goals.partition_point(|(seat, _)| seat.node < id));
        start..end
    }
}

/// One thread's memory.
#[derive(Default)]
struct Worker<T> {
    end: End<T>,
    /// For the start's node and each above it, the members that the start does not reach as cheaply by another.
    gateways: Vec<(u32, Vec<(u32, T)>)>,
    within: Vec<T>,
}

impl<T: Distance> Lookup<'_, T> {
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
        let threads =
            parallel::thread_count(threads).min(1 + (from.len() + to.len()) / (4 * SHARE));
        let mut workers: Vec<Worker<T>> = (0..threads).map(|_| Worker::default()).collect();
        let total = costs.len() as u64;
        // In this order, starts that follow one another read many of the same labels.
        let mut rows = Vec::new();
        rows.try_reserve_exact(from.len())?;
        let starts = from.iter().zip(costs.chunks_mut(to.len().max(1)));
        rows.extend(starts.filter_map(|(&pos, row)| Some((self.seat(pos)?, row))));
        rows.sort_unstable_by_key(|row| row.0);
        for (first, part) in (0..).step_by(GOALS_AT_ONCE).zip(to.chunks(GOALS_AT_ONCE)) {
            let done = (first * from.len()) as u64;
            let mut goals: Vec<_> = (first..)
                .zip(part)
                .filter_map(|(column, &pos)| Some((self.seat(pos)?, column)))
                .collect();
            goals.sort_unstable();
            let mut blocks: Vec<_> = goals
                .chunks(GOALS_TOGETHER)
                .map(|goals| GoalLabels { goals, labels: Vec::new() })
                .collect();
            parallel::for_each(
                &mut workers,
                blocks.iter_mut(),
                0,
                &mut |_, _| watch(done, total),
                |worker, block, _| self.label_block(block, &mut worker.end).map(|()| 0),
            )?;
            parallel::for_each(
                &mut workers,
                rows.chunks_mut(SHARE),
                0,
                &mut |more, _| watch(done + more, total),
                |worker, rows, _| {
                    for (start, row) in &mut *rows {
                        self.fill_row(*start, &blocks, limit, row, worker);
                    }
                    Ok((rows.len() * part.len()) as u64)
                },
            )?;
        }
        Ok(())
    }

    fn label_block(self, block: &mut GoalLabels<T>, end: &mut End<T>) -> Result<()> {
        let lens = block.goals.iter().map(|(seat, _)| self.tables.label_len(self.tree, seat.node));
        let stride = T::padded(block.goals.len());
        block.labels = try_filled(T::NONE, lens.max().unwrap_or(0) * stride)?;
        // Several labels at a time, since writing one alone would touch a cache line for each entry.
        let mut labels = vec![Vec::new(); T::WIDTH];
        for (first, goals) in (0..).step_by(T::WIDTH).zip(block.goals.chunks(T::WIDTH)) {
            for (label, &(seat, _)) in labels.iter_mut().zip(goals) {
                self.label(Direction::Backward, seat, end).clone_into(label);
            }
            for (column, row) in block.labels.chunks_exact_mut(stride).enumerate() {
                for (lane, label) in row[first..].iter_mut().zip(&labels) {
                    *lane = label.get(column).copied().unwrap_or(T::NONE);
                }
            }
        }
        Ok(())
    }

    fn fill_row(
        self,
        start: Seat,
        blocks: &[GoalLabels<T>],
        limit: f64,
        row: &mut [f64],
        worker: &mut Worker<T>,
    ) {
        let Self { tree, tables, .. } = self;
        let Worker { end, gateways, within } = worker;
        let label = self.label(Direction::Forward, start, end);
        let branches = tree.upwards(start.node).filter(|&id| !tree.is_leaf(id));
        gateways.resize_with(branches.clone().count(), Default::default);
        for (id, (node, kept)) in branches.zip(&mut *gateways) {
            let (table, count) = (tables.node(id), tree.node(id).members.len());
            let [ahead, back] = tables.links(Direction::Forward, id);
            kernel::thin(&label[table.offset..][..count], ahead, back, kept);
            *node = id;
        }

        for block in blocks {
            let (mut best, mut through) = ([T::NONE; GOALS_TOGETHER], [T::NONE; GOALS_TOGETHER]);
            let stride = T::padded(block.goals.len());
            for (id, kept) in gateways.iter().rev() {
                let goals = block.goals_in(*id..tree.node(*id).end);
                if goals.is_empty() {
                    break;
                }
                // Whole vectors also take in some goals of other regions, whose sums mean nothing.
                let lanes = goals.start / T::WIDTH * T::WIDTH..T::padded(goals.end);
                let labels = &block.labels[tables.node(*id).offset * stride..];
                through[lanes.clone()].fill(T::NONE);
                let rows = kept
                    .iter()
                    .map(|&(slot, cost)| (cost, &labels[slot as usize * stride + lanes.start..]));
                kernel::lower(&mut through[lanes.clone()], rows);
                for (best, &through) in best[goals.clone()].iter_mut().zip(&through[goals]) {
                    *best = best.least(through);
                }
            }
            let neighbours = block.goals_in(start.node..start.node + 1);
            if tree.is_leaf(start.node) && !neighbours.is_empty() {
                let (best, goals) = (&mut best[neighbours.clone()], &block.goals[neighbours]);
                let bounds = best.iter().zip(goals).map(|(&best, (seat, _))| (seat.slot, best));
                self.search_leaf(Direction::Forward, start, bounds, within);
                for (best, (seat, _)) in best.iter_mut().zip(goals) {
                    *best = best.least(within[seat.slot as usize]);
                }
            }
            for (&best, &(_, column)) in best.iter().zip(block.goals) {
                let cost = tables.encoding.decode(best);
                row[column] = if cost <= limit { cost } else { f64::INFINITY };
            }
        }
    }
}
