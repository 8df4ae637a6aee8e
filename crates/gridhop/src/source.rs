use std::fmt;

use crate::sort::Sort;
use crate::{Error, Pos, Result, Size};

/// A start of a path, or a source or goal of a field: a position with a starting cost.
///
/// A bare position converts to one that starts at 0. A starting cost is added to every route that
/// uses this source. It may be negative, which makes the source more attractive.
///
/// ```
/// use gridhop::{Grid, Source};
///
/// // Walk from where we stand, or first cast a spell that costs 5 and lands us in town.
/// let grid = Grid::filled((40, 1), 1.0)?;
/// let starts = [Source::new((0, 0), 0.0), Source::new((30, 0), 5.0)];
/// assert_eq!(grid.query().path_cost(starts, [(32, 0)])?, Some(7.0));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub(crate) pos: Pos,
    pub(crate) cost: f64,
    /// Where it stood in its list, once that is sorted.
    pub(crate) place: u32,
}

impl Source {
    /// A position with a starting cost, which must be finite.
    pub fn new(pos: impl Into<Pos>, cost: f64) -> Self {
        Self { pos: pos.into(), cost, place: 0 }
    }

    /// Checks sources and sorts them in the order of the cells, and gives the first of the cheapest at each.
    #[inline]
    pub(crate) fn sort(size: Size, sources: &mut [Self]) -> Result<&[Self]> {
        for (index, Self { pos, cost, place }) in sources.iter_mut().enumerate() {
            *place = i32::try_from(index).map_err(|_| Error::OutOfMemory)? as u32;
            size.check(*pos)?;
            if !cost.is_finite() {
                return Err(Error::BadStartingCost { pos: *pos, cost: *cost });
            }
            *cost += 0.0; // -0 becomes 0
        }
        sources.arrange_by(|a, b| {
            a.pos
                .order()
                .cmp(&b.pos.order())
                .then(a.cost.total_cmp(&b.cost))
                .then(a.place.cmp(&b.place))
        });
        let mut kept = sources.len().min(1);
        for next in 1..sources.len() {
            if sources[next].pos != sources[kept - 1].pos {
                (sources[kept], kept) = (sources[next], kept + 1);
            }
        }
        Ok(&sources[..kept])
    }

    /// The one at a position, among sources that [`sort`](Self::sort) gave.
    #[inline]
    pub(crate) fn at(sources: &[Self], pos: Pos) -> Option<&Self> {
        sources.get(sources.binary_search_by_key(&pos.order(), |it| it.pos.order()).ok()?)
    }

    #[inline]
    pub(crate) fn cost_at(sources: &[Self], pos: Pos) -> Option<f64> {
        Self::at(sources, pos).map(|source| source.cost)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pos, cost, .. } = self;
        f.debug_struct("Source").field("pos", pos).field("cost", cost).finish_non_exhaustive()
    }
}

impl<P: Into<Pos>> From<P> for Source {
    fn from(pos: P) -> Self {
        Self::new(pos, 0.0)
    }
}
