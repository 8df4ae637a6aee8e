//! What a grid is made of: cells, rules, heights, barriers and portals, with their edits and its journal.
//!
//! It only stores them. What they mean for a walker is said in `steps`.

pub(crate) mod barriers;
pub(crate) mod cells;
pub(crate) mod commonest;
mod edits;
mod histogram;
pub(crate) mod intake;
pub(crate) mod journal;
pub(crate) mod kinds;
pub(crate) mod measures;
pub(crate) mod palette;
pub(crate) mod portals;
pub(crate) mod storage;

use std::sync::Arc;

use self::barriers::Barriers;
use self::cells::Cells;
pub(crate) use self::edits::Observer;
use self::journal::Journal;
use self::measures::{Measures, Relief};
use self::portals::Portals;
use crate::slim::IS_SLIM;
use crate::tiling::Tiling;
use crate::{Lengths, Rules, Size};

#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) size: Size,
    pub(crate) tiling: Tiling,
    pub(crate) rules: Rules,
    pub(crate) measures: Option<Arc<Measures>>,
    pub(crate) cells: Cells,
    pub(crate) barriers: Barriers,
    pub(crate) portals: Portals,
    pub(crate) journal: Journal,
}

impl Map {
    #[inline]
    pub(crate) fn new(size: Size, cells: Cells) -> Self {
        Self {
            size,
            tiling: Tiling::of(size),
            rules: Rules::default(),
            measures: None,
            cells,
            barriers: Barriers::default(),
            portals: Portals::default(),
            journal: Journal::default(),
        }
    }

    /// A map of other cells that has its size, rules, lengths and slopes.
    pub(crate) fn with_cells(&self, cells: Cells) -> Self {
        Self { rules: self.rules, measures: self.measures.clone(), ..Self::new(self.size, cells) }
    }

    #[inline(always)]
    pub(crate) fn measures(&self) -> Option<&Measures> {
        self.measures.as_deref().filter(|_| !IS_SLIM)
    }

    pub(crate) fn lengths(&self) -> &Lengths {
        self.measures().map_or(&Lengths::Cells, |measures| &measures.given)
    }

    #[inline(always)]
    pub(crate) fn relief(&self) -> Option<&Relief> {
        self.measures()?.relief.as_ref()
    }

    /// The moves as they are now, for searches, in a time that does not grow with the map.
    pub(crate) fn snapshot(&self) -> Self {
        Self {
            measures: self.measures.clone(),
            cells: self.cells.clone(),
            barriers: self.barriers.clone(),
            portals: self.portals.snapshot(),
            journal: self.journal.snapshot(),
            ..*self
        }
    }

    /// Its measures do not count, as the maps of its units share those.
    pub(crate) fn memory(&self) -> usize {
        self.cells.memory() + self.barriers.memory() + self.portals.memory() + self.journal.memory()
    }
}
