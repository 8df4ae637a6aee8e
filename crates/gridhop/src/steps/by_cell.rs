//! The rules of stepping, for one cell at a time.

use super::view::View;
use crate::answer::Fares;
use crate::heading::{Direction, Heading, Headings};
use crate::map::barriers::{TRAPPED, TRAPS};
use crate::map::palette::WALL_CODE;
use crate::map::storage::{Near, Stored};
use crate::memory::try_collect;
use crate::tiling::RIM;
use crate::{Corners, Moves, Path, Pos, Result, Size, Step, WALL};

/// One step as a search takes it. Going backward, a walker takes it from `to`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) heading: Heading,
    pub(crate) to: Pos,
    pub(crate) cost: f64,
}

/// What closed sides and forced links leave open round a cell.
struct Unbarred {
    /// Here only a trap bars a corner.
    steps: Headings,
    /// For each corner, in the low four bits, the walk by its first flank and that by its second.
    walks: [u16; 2],
}

impl Unbarred {
    const ALL: Self = Self { steps: Headings::MAX, walks: [0xF; 2] };
}

impl Moves {
    /// Whether the row or column of a hexagon is the kind that sits half a cell further on.
    #[inline]
    pub(super) const fn is_shifted(self, x: u32, y: u32) -> bool {
        match self {
            Self::Four | Self::Eight | Self::Sixteen => false,
            Self::HexOddR => y & 1 == 1,
            Self::HexEvenR => y & 1 == 0,
            Self::HexOddQ => x & 1 == 1,
            Self::HexEvenQ => x & 1 == 0,
        }
    }

    /// The two corners in which the hexagon at `x`, `y` has neighbours, as a set of headings.
    #[inline]
    pub(super) const fn hexagon_corners(self, x: u32, y: u32) -> Headings {
        use Heading::{NorthEast, NorthWest, SouthEast, SouthWest};
        match (self.staggers_rows(), self.is_shifted(x, y)) {
            (true, true) => NorthEast.bit() | SouthEast.bit(),
            (true, false) => NorthWest.bit() | SouthWest.bit(),
            (false, true) => SouthEast.bit() | SouthWest.bit(),
            (false, false) => NorthEast.bit() | NorthWest.bit(),
        }
    }
}

/// Adds what the step to each cell of a route costs, given the factors of a straight and a diagonal one.
#[inline(always)]
fn price(
    fares: &mut Vec<f64>,
    (route, factors, is_mean): (&[Pos], [f64; 2], bool),
    cost: impl Fn(Pos) -> f64,
) {
    let (mut from, mut near) = (route[0], cost(route[0]));
    fares.extend(route[1..].iter().map(move |&to| {
        let far = cost(to);
        let factor = factors[usize::from(from.x != to.x) & usize::from(from.y != to.y)];
        let fare = factor * if is_mean { near + far } else { far };
        (from, near) = (to, far);
        fare
    }));
}

impl<'a> View<'a> {
    /// The headings of the steps from the ground cell `pos`, or going backward, to it.
    #[inline(always)]
    pub(crate) fn exits(&self, pos: Pos, direction: Direction) -> Headings {
        let exits = self.level_exits(pos, direction);
        if self.measures().is_some() { self.measured_exits(pos, exits, direction) } else { exits }
    }

    /// Those that lead to neighbours, however steep.
    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(super) fn level_exits(&self, pos: Pos, direction: Direction) -> Headings {
        let (rules, ground) = (&self.map.rules, self.ground_around(pos));
        let Unbarred { steps, walks } = if self.map.barriers.is_empty() {
            Unbarred::ALL
        } else {
            self.unbarred(pos, ground, direction)
        };
        let corners = match rules.moves {
            Moves::Four => 0,
            Moves::Eight | Moves::Sixteen => {
                let flanks = if rules.corners == Corners::Always { 0xF } else { ground & 0xF };
                let (one, other) = (flanks & walks[0], (flanks >> 1 | flanks << 3) & walks[1]);
                (if rules.corners == Corners::Never { one & other } else { one | other }) << 4
            }
            Moves::HexOddR | Moves::HexEvenR | Moves::HexOddQ | Moves::HexEvenQ => {
                rules.moves.hexagon_corners(pos.x, pos.y)
            }
        };
        ground & steps & (0xF | corners)
    }

    /// The step in one of the [`exits`](Self::exits) of `pos`.
    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn take_exit(&self, pos: Pos, heading: Heading, direction: Direction) -> Stride {
        let to = self.neighbour(pos, heading).unwrap_or(pos);
        let cost = |pos| self.map.cells.get(pos);
        let paid = match self.map.rules.step {
            Step::Mean => cost(pos) + cost(to),
            Step::Enter => cost(if direction == Direction::Forward { to } else { pos }),
        };
        let mut cost = self.step_factor(!heading.is_side()) * paid;
        if self.measures().is_some() {
            cost = self.measured_cost(pos, heading, direction, cost);
        }
        Stride { heading, to, cost }
    }

    /// Every step from the ground cell `pos`, or going backward, to it.
    #[inline(always)]
    pub(crate) fn steps(
        &self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = Stride> + use<'a> {
        let view = *self;
        Heading::in_set(self.exits(pos, direction))
            .map(move |heading| view.take_exit(pos, heading, direction))
    }

    /// The far ends of those, without the work of pricing them.
    #[inline(always)]
    pub(crate) fn steps_lead_to(
        &self,
        pos: Pos,
        direction: Direction,
    ) -> impl Iterator<Item = Pos> + use<'a> {
        let view = *self;
        Heading::in_set(self.exits(pos, direction)).filter_map(move |way| view.neighbour(pos, way))
    }

    /// The one of those [`steps`](Self::steps) that has this heading.
    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn step(&self, pos: Pos, heading: Heading, direction: Direction) -> Option<Stride> {
        if self.measures().is_some() {
            return self.measured_step(pos, heading, direction);
        }
        let exists = if heading.is_side() {
            let far = self.neighbour(pos, heading)?;
            self.is_ground(far) && !self.bars_straight_step((pos, far), heading, direction)
        } else {
            self.level_exits(pos, direction) & heading.bit() != 0
        };
        exists.then(|| self.take_exit(pos, heading, direction))
    }

    /// Whether a barrier stops the step between two cells that a search passes in order.
    #[inline(always)]
    pub(super) fn bars_straight_step(
        &self,
        (near, far): (Pos, Pos),
        heading: Heading,
        direction: Direction,
    ) -> bool {
        let (walker, side) = match direction {
            _ if self.map.barriers.is_empty() => return false,
            Direction::Forward => (near, heading),
            Direction::Backward => (far, heading.opposite()),
        };
        let planes = self.map.barriers.planes_in(self.tiling().id(walker));
        let closed = if self.map.rules.moves.is_hex() { 0 } else { planes[side.index() % 4] };
        (closed | planes[TRAPS]) & walker.bit() != 0
    }

    /// What the steps of a route cost, from the starting cost on.
    pub(crate) fn fares(&self, path: &Path, starting_cost: f64) -> Result<Fares> {
        if self.measures().is_some() {
            let steps = path.cells.windows(2).map(|pair| self.cheapest_between(pair[0], pair[1]));
            return Ok(Fares::Listed(
                try_collect([starting_cost].into_iter().chain(steps))?.into(),
            ));
        }
        let (cells, is_mean) = (&self.map.cells, self.map.rules.step == Step::Mean);
        let factors = [false, true].map(|is_diagonal| self.step_factor(is_diagonal));
        if cells.range.least == cells.range.most {
            let paid = cells.range.least * if is_mean { 2.0 } else { 1.0 };
            return Ok(Fares::Even { starting_cost, steps: factors.map(|factor| factor * paid) });
        }
        let (mut fares, size, table) = (Vec::new(), self.size(), cells.table());
        fares.try_reserve_exact(path.cells.len())?;
        fares.push(starting_cost);
        let steps = (&path.cells[..], factors, is_mean);
        match cells.storage.flat() {
            Some(Stored::Codes(all)) => {
                price(&mut fares, steps, |pos| table[usize::from(all[size.index_of(pos)])]);
            }
            Some(Stored::Costs(all)) => price(&mut fares, steps, |pos| all[size.index_of(pos)]),
            None => price(&mut fares, steps, |pos| cells.get(pos)),
        }
        Ok(Fares::Listed(fares.into()))
    }

    /// What a step from one ground cell to another costs.
    pub(crate) fn cheapest_between(&self, from: Pos, to: Pos) -> f64 {
        let joining = self.headings_between(from, to);
        let steps = joining.filter_map(|heading| self.step(from, heading, Direction::Forward));
        steps.fold(WALL, |least, step| least.min(step.cost))
    }

    /// The length of a diagonal step by the rules. Other steps have length 1, as do all between hexagons.
    #[inline(always)]
    pub(crate) fn diagonal(&self) -> f64 {
        if self.map.rules.moves.has_corners() { self.map.rules.diagonal } else { 1.0 }
    }

    /// A step costs this times the cell entered, or under `Mean` times the sum of both cells. Where
    /// there are measures, its length and its slope are yet to count.
    #[inline(always)]
    pub(super) fn step_factor(&self, is_diagonal: bool) -> f64 {
        let length = if is_diagonal && self.measures().is_none() { self.diagonal() } else { 1.0 };
        if self.map.rules.step == Step::Mean { length * 0.5 } else { length }
    }

    /// The headings in which the neighbour is ground.
    #[inline(always)]
    fn ground_around(&self, pos: Pos) -> Headings {
        let storage = &self.map.cells.storage;
        if storage.flat().is_none() && self.wrapping_edge(pos.tile_origin()) & pos.bit() != 0 {
            return self.ground_one_by_one(pos);
        }
        let near = storage.near(pos);
        let ground = match near.stored {
            Stored::Codes(codes) => self.neighbours_that(pos, near, |at| codes[at] != WALL_CODE),
            Stored::Costs(costs) => self.neighbours_that(pos, near, |at| costs[at] < WALL),
        };
        if self.avoided.is_some() { self.not_avoided(pos, ground) } else { ground }
    }

    /// The same where a neighbour may be in another page.
    #[inline(never)]
    fn ground_one_by_one(&self, pos: Pos) -> Headings {
        let is_ground = |heading: &&Heading| {
            self.neighbour(pos, **heading).is_some_and(|it| self.is_ground(it))
        };
        self.neighbour_headings()
            .iter()
            .filter(is_ground)
            .fold(0, |set, heading| set | heading.bit())
    }

    /// The headings in which there is a neighbour whose index passes a test.
    #[inline(always)]
    fn neighbours_that(&self, pos: Pos, near: Near<'_>, test: impl Fn(usize) -> bool) -> Headings {
        let (Size { width, height, .. }, wrap) = (self.size(), self.wrap());
        let (index, row) = (near.index, near.stride as isize);
        let (mut sides, mut present) = ([-row, 1, row, -1], u8::MAX);
        if pos.x == 0 || pos.y == 0 || pos.x + 1 == width || pos.y + 1 == height {
            let at_edge = [pos.y == 0, pos.x + 1 == width, pos.y + 1 == height, pos.x == 0];
            let far_sides = [(height, wrap.joins_y()), (width, wrap.joins_x())];
            for side in 0..4 {
                if at_edge[side] {
                    let (cells, joined) = far_sides[side % 2];
                    sides[side] *= if joined { 1 - cells as isize } else { 0 };
                    let with_corners = 1 << side | 16 << side | 16 << ((side + 3) % 4);
                    present &= if joined { u8::MAX } else { !with_corners };
                }
            }
        }
        let bit =
            |offset: isize, bit: usize| u8::from(test(index.wrapping_add_signed(offset))) << bit;
        let [north, east, south, west] = sides;
        let mut passing = bit(north, 0) | bit(east, 1) | bit(south, 2) | bit(west, 3);
        if self.has_diagonals() {
            passing |= bit(north + east, 4) | bit(south + east, 5);
            passing |= bit(south + west, 6) | bit(north + west, 7);
        }
        (passing & present).into()
    }

    #[inline(never)]
    fn not_avoided(&self, pos: Pos, headings: Headings) -> Headings {
        let avoided =
            |&heading: &_| self.neighbour(pos, heading).is_some_and(|n| self.is_avoided(n));
        Heading::in_set(headings).filter(avoided).fold(headings, |rest, gone| rest & !gone.bit())
    }

    /// Only the headings in which there is `ground` are looked at.
    #[inline(never)]
    fn unbarred(&self, pos: Pos, ground: Headings, direction: Direction) -> Unbarred {
        let (moves, tiling) = (self.map.rules.moves, self.tiling());
        let has_none = |pos| self.map.barriers.planes_of(tiling.id(pos)).is_none();
        let is_bare = |corner| self.neighbour(pos, corner).is_some_and(has_none);
        // The tiles of the four corners hold all eight neighbours, unless an edge wraps between them.
        if has_none(pos)
            && (RIM & pos.bit() == 0 || Heading::CORNERS.into_iter().all(is_bare))
            && self.wrapping_edge(pos.tile_origin()) & pos.bit() == 0
        {
            return Unbarred::ALL;
        }
        // Hexagons have no sides to close.
        let counted = if moves.is_hex() { TRAPPED } else { u8::MAX };
        let flags_at = |pos| self.map.barriers.flags(tiling, pos) & counted;
        let flags = |heading| self.neighbour(pos, heading).map_or(0, flags_at);
        let own = flags_at(pos);
        // Whether a walker may cross the side between two cells that the search passes in order.
        let open = |near: u8, far: u8, side: Heading| match direction {
            Direction::Forward => near & side.flag() == 0,
            Direction::Backward => far & side.opposite().flag() == 0,
        };
        let mut unbarred = Unbarred { steps: 0, walks: [0; 2] };
        for heading in Heading::in_set(ground) {
            let far = if direction == Direction::Backward { flags(heading) } else { 0 };
            let walker = if direction == Direction::Backward { far } else { own };
            if walker & TRAPPED == 0 && (!heading.is_side() || open(own, far, heading)) {
                unbarred.steps |= heading.bit();
            }
            if !heading.is_side() && moves.has_corners() {
                let [one, other] = heading.flanks();
                for (walks, (first, second)) in
                    unbarred.walks.iter_mut().zip([(one, other), (other, one)])
                {
                    let between = flags(first);
                    let is_clear = open(own, between, first) && open(between, far, second);
                    *walks |= if is_clear { heading.bit() >> 4 } else { 0 };
                }
            }
        }
        unbarred
    }
}
