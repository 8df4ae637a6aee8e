use std::fmt;

use crate::memory::try_push;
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
#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    pub(crate) cost: f64,
    pub(crate) cells: Vec<Pos>,
    pub(crate) jumps: Vec<Jump>,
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

    /// A path that begins at a cell, for an engine to extend.
    pub(crate) fn starting_at(pos: Pos, cost: f64) -> Self {
        Self { cost, cells: vec![pos], jumps: Vec::new() }
    }

    /// Only the cost, for a question that asks for no more.
    pub(crate) fn cost_only(cost: f64) -> Self {
        Self { cost, cells: Vec::new(), jumps: Vec::new() }
    }

    /// Adds a step, or a jump through a portal.
    #[inline(always)]
    pub(crate) fn push(&mut self, to: Pos, portal: Option<&StoredPortal>) -> Result<()> {
        if let Some(portal) = portal {
            let (index, name) = (self.cells.len(), portal.name.clone());
            let jump = Jump { index, from: self.cells[index - 1], to, portal: portal.id, name };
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
