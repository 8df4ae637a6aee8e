//! The steps and jumps of a grid, as one question sees them. Engines learn the rules from here.

use super::barriers::TRAPPED;
use super::portals::{StoredPortal, TilePads};
use crate::sparse::SparseMap;
use crate::{Corners, Grid, Moves, PortalKind, Pos, Result, Size, Source, WALL, Wrap};

/// One of the eight ways out of a cell: the four sides in the order of `Side`, then the corners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Heading(u8);

impl Heading {
    pub(crate) const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    const OFFSETS: [(i32, i32); 8] =
        [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];

    /// The heading whose offset has the signs of these numbers.
    #[inline]
    pub(crate) fn towards(dx: i64, dy: i64) -> Option<Self> {
        const BY_SIGNS: [[usize; 3]; 3] = [[7, 0, 4], [3, 8, 1], [6, 2, 5]];
        Self::ALL.get(BY_SIGNS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize]).copied()
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 8
    }

    #[inline(always)]
    pub(crate) const fn offset(self) -> (i32, i32) {
        Self::OFFSETS[self.index()]
    }

    #[inline(always)]
    pub(crate) const fn opposite(self) -> Self {
        Self(self.0 ^ 2)
    }

    #[inline(always)]
    pub(crate) const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }

    /// The two straight headings that add up to this one, if it is diagonal: across, then along.
    #[inline(always)]
    pub(crate) const fn sides(self) -> Option<(Self, Self)> {
        let (dx, dy) = self.offset();
        if self.is_diagonal() { Some((Self((2 - dx) as u8), Self((1 + dy) as u8))) } else { None }
    }
}

/// Whether a search follows moves or traces them back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(crate) fn reversed(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// The cell next to `pos`, unless that lies beyond an edge that does not wrap.
#[inline(always)]
pub(crate) fn neighbour(size: Size, wrap: Wrap, pos: Pos, heading: Heading) -> Option<Pos> {
    let along = |at: u32, by: i32, count: u32, joined: bool| match at.wrapping_add_signed(by) {
        next if next < count => Some(next),
        _ => joined.then_some(if by > 0 { 0 } else { count - 1 }),
    };
    let (dx, dy) = heading.offset();
    let x = along(pos.x, dx, size.width, wrap.joins_x())?;
    Some(Pos::new(x, along(pos.y, dy, size.height, wrap.joins_y())?, pos.floor))
}

/// What one question takes away from a grid.
#[derive(Debug, Clone, Default)]
pub(crate) struct Restrictions {
    /// The cells of each tile that count as walls.
    pub(crate) avoided: SparseMap<u64>,
    /// The names of portals that are off, sorted.
    pub(crate) without: Vec<String>,
}

impl Restrictions {
    /// Avoids the cells of `avoid` that are not among the sorted sources `spared`.
    #[inline]
    pub(crate) fn new(
        grid: &Grid,
        avoid: &[Pos],
        spared: &[Source],
        mut without: Vec<String>,
    ) -> Result<Self> {
        let mut avoided = SparseMap::default();
        for &pos in avoid {
            if Source::cost_at(spared, grid.size.check(pos)?).is_none() {
                *avoided.get_or_insert(grid.tiling.id(pos), || 0)? |= pos.bit();
            }
        }
        without.sort_unstable();
        Ok(Self { avoided, without })
    }
}

/// Where a portal leads from one of its cells.
pub(crate) enum Hop {
    /// To any cell of the group.
    Group,
    To(Pos),
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) grid: &'a Grid,
    avoided: Option<&'a SparseMap<u64>>,
    without: &'a [String],
    pads: Option<&'a SparseMap<TilePads>>,
}

impl<'a> View<'a> {
    /// The grid with nothing taken away.
    pub(crate) fn whole(grid: &'a Grid) -> Result<Self> {
        Self { grid, avoided: None, without: &[], pads: None }.with_pads()
    }

    pub(crate) fn restricted(grid: &'a Grid, restrictions: &'a Restrictions) -> Result<Self> {
        Self::without_pads(grid, restrictions).with_pads()
    }

    /// A view that cannot find portals by cell until [`with_pads`](Self::with_pads). A grid's table
    /// of pads can take longer to derive than a small map takes to search.
    pub(crate) fn without_pads(grid: &'a Grid, restrictions: &'a Restrictions) -> Self {
        let avoided = Some(&restrictions.avoided).filter(|cells| !cells.is_empty());
        Self { grid, avoided, without: &restrictions.without, pads: None }
    }

    pub(crate) fn with_pads(self) -> Result<Self> {
        let Grid { portals, size, .. } = self.grid;
        Ok(Self {
            pads: (portals.pad_count() > 0).then(|| portals.pads(*size)).transpose()?,
            ..self
        })
    }

    #[inline(always)]
    pub(crate) fn avoids_cells(&self) -> bool {
        self.avoided.is_some()
    }

    /// Whether anything is taken away.
    pub(crate) fn is_restricted(&self) -> bool {
        self.avoids_cells() || !self.without.is_empty()
    }

    /// The avoided cells of a tile.
    #[inline(always)]
    pub(crate) fn avoided_in(&self, tile: u32) -> u64 {
        self.avoided.and_then(|cells| cells.get(tile)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(crate) fn cost(&self, pos: Pos) -> f64 {
        if self.avoids_cells() && self.avoided_in(self.grid.tiling.id(pos)) & pos.bit() != 0 {
            return WALL;
        }
        self.grid.cells.get(self.grid.size.index_of(pos))
    }

    #[inline(always)]
    pub(crate) fn is_ground(&self, pos: Pos) -> bool {
        self.cost(pos) < WALL
    }

    #[inline(always)]
    pub(crate) fn neighbour(&self, pos: Pos, heading: Heading) -> Option<Pos> {
        neighbour(self.grid.size, self.grid.rules.wrap, pos, heading)
    }

    /// The headings in which any step can lead.
    #[inline(always)]
    pub(crate) fn headings(&self) -> &'static [Heading] {
        &Heading::ALL[..if self.grid.rules.moves == Moves::Four { 4 } else { 8 }]
    }

    /// The step from the ground cell `pos` in one heading, or going backward the step to `pos`
    /// from there: the other cell and the cost.
    #[inline(always)]
    pub(crate) fn step(
        &self,
        pos: Pos,
        heading: Heading,
        direction: Direction,
    ) -> Option<(Pos, f64)> {
        let other = self.neighbour(pos, heading)?;
        let (here, there) = (self.cost(pos), self.cost(other));
        let (allowed, left, entered) = match direction {
            _ if there == WALL => return None,
            Direction::Forward => (self.allows(pos, other, heading), here, there),
            Direction::Backward => (self.allows(other, pos, heading.opposite()), there, here),
        };
        allowed.then(|| (other, self.grid.rules.price(left, entered, heading.is_diagonal())))
    }

    /// Every [`step`](Self::step) at the ground cell `pos`, with its heading.
    #[inline(always)]
    pub(crate) fn steps(
        &self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = (Heading, Pos, f64)> + use<'a> {
        let view = *self;
        self.headings().iter().filter_map(move |&heading| {
            view.step(pos, heading, direction).map(|(other, cost)| (heading, other, cost))
        })
    }

    /// Whether the rules allow a step between two neighbouring ground cells.
    #[inline(always)]
    fn allows(&self, from: Pos, to: Pos, heading: Heading) -> bool {
        let Grid { rules, barriers, tiling, .. } = self.grid;
        let flags = |pos| if barriers.is_empty() { 0 } else { barriers.flags(*tiling, pos) };
        let (leaving, (dx, dy)) = (flags(from), heading.offset());
        if leaving & TRAPPED != 0 {
            return false;
        }
        if rules.moves.is_hex() {
            return !heading.is_diagonal() || rules.moves.hexes_touch(from.x, from.y, dx, dy);
        }
        let Some((across, along)) = heading.sides() else {
            return leaving >> heading.index() & 1 == 0;
        };
        let (across, along) = (1 << across.index(), 1 << along.index());
        let clear = |first: u8, corner: Pos, second: u8| {
            leaving & first == 0
                && flags(corner) & second == 0
                && (rules.corners == Corners::Always || self.is_ground(corner))
        };
        let one = clear(across, Pos { x: to.x, ..from }, along);
        let other = clear(along, Pos { y: to.y, ..from }, across);
        if rules.corners == Corners::Never { one && other } else { one || other }
    }

    pub(crate) fn is_on(&self, portal: &StoredPortal) -> bool {
        let is_off = |name: &str| self.without.binary_search_by(|off| (**off).cmp(name)).is_ok();
        self.without.is_empty() || !portal.name.as_deref().is_some_and(is_off)
    }

    #[inline(always)]
    pub(crate) fn pads_in(&self, tile: u32) -> Option<&'a TilePads> {
        debug_assert!(self.pads.is_some() || self.grid.portals.pad_count() == 0);
        self.pads?.get(tile)
    }

    #[inline(always)]
    pub(crate) fn is_pad(&self, pos: Pos) -> bool {
        self.pads.is_some()
            && self.pads_in(self.grid.tiling.id(pos)).is_some_and(|pads| pads.all & pos.bit() != 0)
    }

    /// The portals that lead from the ground cell `pos`, or going backward, to it.
    pub(crate) fn hops(
        &self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = (&'a StoredPortal, Hop)> + use<'a> {
        let view = *self;
        let pads = self.pads_in(self.grid.tiling.id(pos)).filter(|pads| pads.all & pos.bit() != 0);
        (pads.map_or(&[][..], |pads| &pads.by_portal).iter())
            .filter(move |(_, cells)| cells & pos.bit() != 0)
            .filter_map(move |&(slot, _)| view.hop(slot, pos, direction))
    }

    /// Where the portal in a slot leads from `pos`, which is ground and one of its cells.
    #[inline]
    pub(crate) fn hop(
        &self,
        slot: u32,
        pos: Pos,
        direction: Direction,
    ) -> Option<(&'a StoredPortal, Hop)> {
        let portal = self.grid.portals.in_slot(slot).filter(|portal| self.is_on(portal))?;
        let near = match portal.kind {
            PortalKind::Group => return Some((portal, Hop::Group)),
            PortalKind::TwoWay if self.is_end(portal, 0, pos) => 0,
            PortalKind::TwoWay => 1,
            PortalKind::Link | PortalKind::Forced => usize::from(direction == Direction::Backward),
        };
        let far = self.grid.size.pos(portal.cells[1 - near] as usize);
        (self.is_end(portal, near, pos) && self.is_ground(far)).then_some((portal, Hop::To(far)))
    }

    fn is_end(&self, link: &StoredPortal, end: usize, pos: Pos) -> bool {
        link.cells[end] as usize == self.grid.size.index_of(pos)
    }

    /// The cells of a portal that are not walls.
    pub(crate) fn members(&self, portal: &'a StoredPortal) -> impl Iterator<Item = Pos> + use<'a> {
        let view = *self;
        portal.positions(self.grid.size).filter(move |&pos| view.is_ground(pos))
    }
}
