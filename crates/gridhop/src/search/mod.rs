//! The engines, what they share, and the planner that chooses among them.

mod bound;
mod cells;
mod closest;
mod frontier;
pub(crate) mod jump;
mod labels;
mod lane;
pub(crate) mod line;
pub(crate) mod many;
pub(crate) mod planner;
mod queue;
mod route;
mod tiles;
mod trace;
pub(crate) mod tree;
mod walk;
mod wavefront;

use fearless_simd::Level;

use self::labels::Labels;
use self::queue::Queue;
use crate::grid::view::{Direction, Restrictions, View};
use crate::index::{Guide, IndexScratch};
use crate::{Pos, Source, Stats};

/// How much of a path is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// An engine may answer with `Path::cost_only`.
    Cost,
    Route,
}

#[derive(Clone, Copy)]
pub(crate) struct PathOptions<'a> {
    pub(crate) guide: Option<&'a Guide<'a>>,
    pub(crate) limit: f64,
    pub(crate) closest: bool,
    pub(crate) detail: Detail,
}

/// A path question as engines get it: at least one start and one goal, and all of them on ground.
#[derive(Clone, Copy)]
pub(crate) struct PathQuestion<'a> {
    pub(crate) view: View<'a>,
    /// Sorted by position.
    pub(crate) starts: &'a [Source],
    pub(crate) goals: &'a [Pos],
    pub(crate) limit: f64,
    pub(crate) detail: Detail,
}

/// All that is needed to ask for a field again.
#[derive(Debug, Clone)]
pub(crate) struct FieldQuestion {
    /// The sources or goals, sorted by position. Some may be on walls.
    pub(crate) seeds: Vec<Source>,
    pub(crate) direction: Direction,
    pub(crate) limit: f64,
    pub(crate) avoid: Vec<Pos>,
    pub(crate) restrictions: Restrictions,
}

/// The engines that tests can insist on, wherever they apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Engine {
    /// Best-first search over single cells, which answers everything.
    Cells,
    /// Best-first search over tiles of cells, in vectors.
    Tiles,
    /// Bit planes, for the cost alone of a four-way path over small whole costs.
    Wavefront,
    /// Jump point search, for paths where all ground costs the same.
    Jump,
}

impl Engine {
    #[cfg(test)]
    pub(crate) const ALL: &[Self] = &[Self::Cells, Self::Tiles, Self::Wavefront, Self::Jump];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Cells => "cell search",
            Self::Tiles => "tile search",
            Self::Wavefront => "bit wavefront",
            Self::Jump => "jump point search",
        }
    }
}

/// One thread's reusable memory.
pub(crate) struct Scratch {
    whole: Labels<u32>,
    real: Labels<f64>,
    queue: Queue,
    wavefront: Option<Box<wavefront::Memory>>,
    jump: Option<Box<jump::Memory>>,
    pub(crate) index: Option<Box<IndexScratch>>,
    pub(crate) stats: Stats,
    /// The instruction set for vector kernels. Tests lower it.
    pub(crate) level: Level,
    /// The engine to use wherever it applies, even if another is quicker. Only tests set it.
    pub(crate) insist: Option<Engine>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            whole: Labels::default(),
            real: Labels::default(),
            queue: Queue::default(),
            wavefront: None,
            jump: None,
            index: None,
            stats: Stats::default(),
            level: Level::new(),
            insist: None,
        }
    }
}

impl Scratch {
    pub(crate) fn memory(&self) -> usize {
        let jump = self.jump.as_ref().map_or(0, |memory| memory.bytes());
        let wavefront = self.wavefront.as_ref().map_or(0, |memory| memory.bytes());
        wavefront
            + self.whole.memory()
            + self.real.memory()
            + self.queue.memory()
            + jump
            + self.index.as_deref().map_or(0, IndexScratch::memory)
    }
}
