use std::fmt;

use crate::memory::{check_room, try_push};
use crate::portal::{Name, StoredPortal};
use crate::{PortalId, Pos, Result};

/// A cheapest route: its cost, its cells and the jumps among them. It repeats no cell.
///
/// ```
/// use gridhop::{Grid, Portal, Pos};
///
/// let mut grid = Grid::filled((9, 1), 1.0)?;
/// grid.add_portal(Portal::link((1, 0), (8, 0)).with_name("chute"))?;
/// let path = grid.path((0, 0), (8, 0))?.unwrap();
/// assert_eq!(path.cells(), [(0, 0), (1, 0), (8, 0)].map(Pos::from));
/// assert_eq!(path.jumps()[0].name(), Some("chute"));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Clone)]
pub struct Path {
    pub(crate) cost: f64,
    pub(crate) cells: Vec<Pos>,
    pub(crate) jumps: Vec<Jump>,
    pub(crate) fares: Fares,
    pub(crate) waypoints: Box<[Pos]>,
    pub(crate) is_partial: bool,
}

/// What a path's steps cost.
#[derive(Clone)]
pub(crate) enum Fares {
    /// Every straight step costs the same, and so does every diagonal one.
    Even { starting_cost: f64, steps: [f64; 2] },
    /// The starting cost, and then the cost of a step to each cell.
    Listed(Box<[f64]>),
}

/// Two paths are equal if their costs and their routes are.
impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.cost == other.cost && self.cells == other.cells && self.jumps == other.jumps
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cost, cells, jumps, .. } = self;
        f.debug_struct("Path")
            .field("cost", cost)
            .field("cells", cells)
            .field("jumps", jumps)
            .finish_non_exhaustive()
    }
}

impl Path {
    /// The cost of all steps and jumps, plus the starting cost if there was one.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Every cell in order, with both ends. There is at least one.
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// The jumps in order. Every other move is a step.
    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    /// The cost so far at each of its cells. The last is [`cost`](Self::cost).
    pub fn costs(&self) -> impl ExactSizeIterator<Item = f64> {
        let (listed, steps) = match &self.fares {
            Fares::Listed(fares) => (&fares[..], [0.0; 2]),
            Fares::Even { starting_cost, steps } => (std::slice::from_ref(starting_cost), *steps),
        };
        let (mut jumps, mut from, mut so_far) = (&self.jumps[..], Pos::default(), 0.0);
        self.cells.iter().enumerate().map(move |(index, &to)| {
            so_far += match (jumps, listed.get(index)) {
                ([jump, later @ ..], _) if jump.index == index => {
                    jumps = later;
                    f64::from_bits(jump.cost)
                }
                (_, Some(&fare)) => fare,
                _ => steps[usize::from(from.x != to.x && from.y != to.y)],
            };
            from = to;
            if index + 1 == self.cells.len() { self.cost } else { so_far }
        })
    }

    /// The cells between which to walk in straight lines, if the question
    /// [asked for them](crate::Query::waypoints). Otherwise there are none.
    pub fn waypoints(&self) -> &[Pos] {
        &self.waypoints
    }

    /// Whether it is only [the best so far](crate::PathJob::so_far) of an unfinished search.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// A copy, where `clone` would abort for want of memory.
    pub(crate) fn try_clone(&self) -> Result<Self> {
        let fares = if let Fares::Listed(fares) = &self.fares { size_of_val(&**fares) } else { 0 };
        let route = size_of_val(self.cells()) + size_of_val(self.jumps());
        check_room(route + fares + size_of_val(self.waypoints()))?;
        Ok(self.clone())
    }

    /// A path that begins at a cell, for an engine to extend.
    pub(crate) fn starting_at(pos: Pos, cost: f64) -> Self {
        Self { cells: vec![pos], ..Self::cost_only(cost) }
    }

    /// Only the cost, for a question that asks for no more.
    #[inline]
    pub(crate) fn cost_only(cost: f64) -> Self {
        let (cells, jumps, waypoints, is_partial) = Default::default();
        let fares = Fares::Even { starting_cost: 0.0, steps: [0.0; 2] };
        Self { cost, cells, jumps, fares, waypoints, is_partial }
    }

    /// Adds a step, or a jump through a portal.
    #[inline(always)]
    pub(crate) fn push(&mut self, to: Pos, portal: Option<&StoredPortal>) -> Result<()> {
        if let Some(portal) = portal {
            let (index, name) = (self.cells.len(), portal.name.clone());
            let (from, cost) = (self.cells[index - 1], portal.cost.to_bits());
            let jump = Jump { index, from, to, portal: portal.id, name, cost };
            try_push(&mut self.jumps, jump)?;
        }
        try_push(&mut self.cells, to)
    }

    pub(crate) fn reverse(&mut self) {
        self.cells.reverse();
        self.jumps.reverse();
        for jump in &mut self.jumps {
            (jump.index, jump.from, jump.to) = (self.cells.len() - jump.index, jump.to, jump.from);
        }
    }
}

/// A move of a [`Path`] through a portal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jump {
    index: usize,
    from: Pos,
    to: Pos,
    portal: PortalId,
    name: Option<Name>,
    /// As bits, which can be `Eq`.
    cost: u64,
}

impl Jump {
    /// Where the cell that it lands on stands in [`Path::cells`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// The cell that it leaves.
    pub fn from(&self) -> Pos {
        self.from
    }

    /// The cell that it lands on.
    pub fn to(&self) -> Pos {
        self.to
    }

    /// The portal that it uses.
    pub fn portal(&self) -> PortalId {
        self.portal
    }

    /// The portal's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

/// The answer to a path question.
#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// The cheapest route to a goal.
    Found(Path),
    /// No goal was reached, and this route ends as near to one as it can. See
    /// [`Query::closest`](crate::Query::closest).
    Closest(Path),
    /// There is no route.
    None(Reason),
}

impl Outcome {
    /// The route, whether it was found or is only the closest.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Found(path) | Self::Closest(path) => Some(path),
            Self::None(_) => None,
        }
    }

    /// Like [`path`](Self::path), by value.
    pub fn into_path(self) -> Option<Path> {
        match self {
            Self::Found(path) | Self::Closest(path) => Some(path),
            Self::None(_) => None,
        }
    }
}

/// Why there is no route: the first of these that applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Every start is a wall.
    StartIsWall,
    /// Every goal is a wall or is avoided.
    GoalIsWall,
    /// No goal can be reached within the greatest cost.
    OverLimit,
    /// No goal can be reached.
    Unreachable,
}

impl Reason {
    /// The word for it in JSON and Python, such as `goal-is-wall`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::StartIsWall => "start-is-wall",
            Self::GoalIsWall => "goal-is-wall",
            Self::OverLimit => "over-limit",
            Self::Unreachable => "unreachable",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
