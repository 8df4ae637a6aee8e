//! The cheapest cells of a map that has too many costs for a palette.

use crate::map::cells::Cells;
use crate::map::commonest::sample;
use crate::progress::{Ticker, Watch};
use crate::sort::Sort;
use crate::{Result, WALL};

/// The most cells that can count as cheaper than the rest.
pub(super) const MOST_CELLS: usize = 256;

/// A cell is an outlier if it costs less than this share of what all but those few do.
const OUTLIER: f64 = 0.9;

/// Costs and indices, in rising order. No other cell costs less than the last. It holds more than
/// is needed, so that many edits can pass before the map is looked through again.
#[derive(Debug, Clone, Default)]
pub(super) struct Cheapest(Vec<(f64, u32)>);

impl Cheapest {
    const KEPT: usize = 2 * MOST_CELLS;

    /// The least cost of a cell that is no outlier, and the sorted indices of those that are. There
    /// is none where `least`, which may be a cost that no cell has any more, is nearly as good.
    pub(super) fn outliers(
        &mut self,
        cells: &Cells,
        least: f64,
        watch: Watch<'_>,
    ) -> Result<Option<(f64, Vec<u32>)>> {
        let count = cells.storage.size().cells() as usize;
        if count < 64 * MOST_CELLS || sample(count).any(|at| OUTLIER * cells.at_index(at) <= least)
        {
            return Ok(None);
        }
        if self.0.len() <= MOST_CELLS {
            *self = Self::among(cells, watch)?;
        }
        let usual = self.0[MOST_CELLS].0;
        let count = self.0.partition_point(|&(cost, _)| cost < OUTLIER * usual);
        let mut cells: Vec<_> = self.0[..count].iter().map(|&(_, index)| index).collect();
        cells.arrange();
        Ok((usual < WALL && OUTLIER * usual > least).then_some((self.0[count].0, cells)))
    }

    fn among(cells: &Cells, watch: Watch<'_>) -> Result<Self> {
        let (mut kept, mut ticker) = (Self::default(), Ticker::new(watch));
        kept.0.extend((0..Self::KEPT).map(|index| (cells.at_index(index), index as u32)));
        let mut dearest = kept.trim();
        cells.try_each_run(|first, run| {
            for place in Self::KEPT.saturating_sub(first)..run.len() {
                let cost = run.cost(place, cells.table());
                if cost < dearest {
                    kept.0.push((cost, (first + place) as u32));
                    dearest = if kept.0.len() == 2 * Self::KEPT { kept.trim() } else { dearest };
                }
            }
            ticker.tick(run.len())
        })?;
        kept.trim();
        kept.0.arrange_by(|a, b| a.0.total_cmp(&b.0));
        Ok(kept)
    }

    /// Keeps the cheapest, in any order, and gives the cost of the dearest of those.
    fn trim(&mut self) -> f64 {
        let dearest = self.0.select_nth_unstable_by(Self::KEPT - 1, |a, b| a.0.total_cmp(&b.0)).1.0;
        self.0.truncate(Self::KEPT);
        dearest
    }

    /// Follows the edit of a cell.
    pub(super) fn follow(&mut self, index: u32, cost: f64) {
        self.0.retain(|&(_, other)| other != index);
        let place = self.0.partition_point(|&(other, _)| other <= cost);
        if place < self.0.len() {
            self.0.insert(place, (cost, index));
            self.0.truncate(Self::KEPT);
        }
    }
}
