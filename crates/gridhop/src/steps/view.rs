//! A map as one question sees it.

use super::restrictions::{Altered, Restrictions, is_marked};
use crate::heading::{Direction, Heading};
use crate::map::Map;
use crate::map::cells::CostRange;
use crate::map::journal::{Change, Stamp};
use crate::map::portals::TilePads;
use crate::progress::Watch;
use crate::shared_map::SharedMap;
use crate::sparse::SparseMap;
use crate::tiling::Tiling;
use crate::{Moves, Path, Pos, Result, Size, WALL, Wrap};

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    /// The whole map, or the question's altered copy of it.
    pub(super) map: &'a Map,
    pub(super) whole: &'a Map,
    /// There are some only if they take something away.
    pub(super) restrictions: Option<&'a Restrictions>,
    pub(super) avoided: Option<&'a SparseMap<u64>>,
    pub(super) pads: Option<&'a SharedMap<TilePads>>,
}

impl<'a> View<'a> {
    /// The map with nothing taken away.
    pub(crate) fn whole(map: &'a Map, watch: Watch<'_>) -> Result<Self> {
        Self::bare(map).with_pads(watch)
    }

    /// The same without its pads.
    #[inline]
    pub(crate) fn bare(map: &'a Map) -> Self {
        Self { map, whole: map, restrictions: None, avoided: None, pads: None }
    }

    /// A view that cannot find portals by cell until [`with_pads`](Self::with_pads). A map's table
    /// of pads can take longer to derive than a small map takes to search.
    #[inline]
    pub(crate) fn without_pads(map: &'a Map, restrictions: &'a Restrictions) -> Self {
        let avoided = restrictions.avoided.as_deref();
        let altered = restrictions.altered.as_ref().map(|altered| &altered.map);
        let takes_away = avoided.is_some() || altered.is_some() || !restrictions.without.is_empty();
        let restrictions = takes_away.then_some(restrictions);
        Self { map: altered.unwrap_or(map), whole: map, restrictions, avoided, pads: None }
    }

    #[inline]
    pub(crate) fn with_pads(self, watch: Watch<'_>) -> Result<Self> {
        let Map { portals, size, .. } = self.whole;
        let pads = (portals.pad_count() > 0).then(|| portals.pads(*size, watch)).transpose()?;
        Ok(Self { pads, ..self })
    }

    /// The same map with nothing taken away.
    pub(crate) fn unrestricted(self) -> Self {
        Self { map: self.whole, restrictions: None, avoided: None, ..self }
    }

    /// Whether anything is taken away.
    #[inline]
    pub(crate) fn is_restricted(&self) -> bool {
        self.restrictions.is_some()
    }

    #[inline(always)]
    pub(crate) fn size(&self) -> Size {
        self.map.size
    }

    #[inline(always)]
    pub(crate) fn tiling(&self) -> Tiling {
        self.map.tiling
    }

    /// Which edges join.
    #[inline(always)]
    pub(crate) fn wrap(&self) -> Wrap {
        self.map.rules.wrap
    }

    /// What is true of the costs of all ground.
    #[inline(always)]
    pub(crate) fn costs(&self) -> &'a CostRange {
        &self.map.cells.range
    }

    #[inline(always)]
    pub(crate) fn cost(&self, pos: Pos) -> f64 {
        if self.is_avoided(pos) { WALL } else { self.map.cells.get(pos) }
    }

    #[inline(always)]
    pub(crate) fn is_ground(&self, pos: Pos) -> bool {
        self.cost(pos) < WALL
    }

    /// The cost of the cell with this index, in a view that avoids nothing.
    #[inline(always)]
    pub(crate) fn cost_of_index(&self, index: u32) -> f64 {
        debug_assert!(self.avoided.is_none());
        self.map.cells.at_index(index as usize)
    }

    #[inline(always)]
    pub(super) fn is_avoided(&self, pos: Pos) -> bool {
        self.avoided.is_some() && self.avoided_in(self.tiling().id(pos)) & pos.bit() != 0
    }

    #[inline(always)]
    pub(super) fn avoided_in(&self, tile: u32) -> u64 {
        self.avoided.and_then(|cells| cells.get(tile)).copied().unwrap_or(0)
    }

    /// The top left cell of each tile in which this question may see other ground than the map has.
    pub(crate) fn altered_tiles(&self) -> impl Iterator<Item = Pos> + use<'a> {
        let tiling = self.tiling();
        let sets = self.avoided.into_iter().chain(self.altered().map(|it| &it.marks.altered));
        sets.flat_map(SparseMap::iter).map(move |(id, _)| tiling.origin(id))
    }

    #[inline(always)]
    pub(super) fn altered(&self) -> Option<&'a Altered> {
        self.restrictions?.altered.as_deref()
    }

    /// The cell in a heading from `pos`, whether or not a step leads there.
    #[inline(always)]
    pub(crate) fn neighbour(&self, pos: Pos, heading: Heading) -> Option<Pos> {
        heading.neighbour(pos, self.size(), self.wrap())
    }

    /// Whether a step can change both the column and the row.
    #[inline(always)]
    pub(crate) fn has_diagonals(&self) -> bool {
        self.map.rules.moves != Moves::Four
    }

    /// The headings in which any step can lead.
    #[inline(always)]
    pub(crate) fn headings(&self) -> &'static [Heading] {
        if self.has_knights() { &Heading::ALL } else { self.neighbour_headings() }
    }

    /// The same without the knights'.
    #[inline(always)]
    pub(crate) fn neighbour_headings(&self) -> &'static [Heading] {
        &Heading::NEIGHBOURS[..if self.has_diagonals() { 8 } else { 4 }]
    }

    /// Those in which one cell lies next to another. On a narrow map that wraps there may be several.
    pub(super) fn headings_between(&self, from: Pos, to: Pos) -> impl Iterator<Item = Heading> {
        self.headings().iter().copied().filter(move |&way| self.neighbour(from, way) == Some(to))
    }

    /// A cell and those round it: the ends of every step that an edit of that cell can affect.
    pub(crate) fn around(&self, pos: Pos) -> impl Iterator<Item = Pos> + use<'a> {
        let view = *self;
        self.headings().iter().filter_map(move |&heading| view.neighbour(pos, heading)).chain([pos])
    }

    /// Whether a route of the whole map is still open in this view, and as cheap.
    pub(crate) fn allows(&self, path: &Path) -> bool {
        if self.altered().is_some_and(|it| {
            path.cells.iter().any(|&pos| is_marked(&it.marks.altered, self.map, pos))
        }) {
            return false;
        }
        let mut jumps = path.jumps.iter().peekable();
        path.cells.windows(2).zip(1..).all(|(pair, index)| {
            let (from, to) = (pair[0], pair[1]);
            // An avoided cell also bars the diagonals that pass it.
            let can_step = || {
                self.avoided.is_none()
                    || from.x == to.x
                    || from.y == to.y
                    || self.steps(from, Direction::Forward).any(|step| step.to == to)
            };
            let jump = jumps.next_if(|jump| jump.index() == index);
            !self.is_avoided(to)
                && jump.map_or_else(can_step, |jump| self.portal(jump.portal().slot).is_some())
        })
    }

    /// The bytes that the costs and the heights of the cells take.
    pub(crate) fn cell_bytes(&self) -> u64 {
        let costs = if self.map.cells.palette().is_some() { 1 } else { 8 };
        self.size().cells() * (costs + 8 * u64::from(self.map.relief().is_some()))
    }

    /// Names the state of the map.
    pub(crate) fn stamp(&self) -> Stamp {
        self.whole.journal.stamp()
    }

    /// The changes since a state, or `None` if that is too old or another map's.
    pub(crate) fn changes_since(
        &self,
        stamp: Stamp,
    ) -> Option<impl Iterator<Item = &'a Change> + use<'a>> {
        self.whole.journal.since(stamp)
    }
}
