//! What a grid is made of: cells, rules, barriers and portals, with their edits and its journal.
//!
//! It only stores them. What they mean for a walker is said in `steps`.

pub(crate) mod barriers;
pub(crate) mod cells;
pub(crate) mod commonest;
mod edits;
mod histogram;
mod intake;
pub(crate) mod journal;
pub(crate) mod palette;
pub(crate) mod portals;

use std::sync::Arc;

use self::barriers::Barriers;
use self::cells::Cells;
pub(crate) use self::edits::Observer;
use self::journal::Journal;
use self::portals::Portals;
use crate::memory::check_room;
use crate::tiling::Tiling;
use crate::{Result, Rules, Size};

#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) size: Size,
    pub(crate) tiling: Tiling,
    pub(crate) rules: Rules,
    /// Shared with clones and large fields until one of them is edited.
    pub(crate) cells: Arc<Cells>,
    pub(crate) barriers: Barriers,
    pub(crate) portals: Portals,
    pub(crate) journal: Journal,
}

impl Map {
    #[inline]
    pub(crate) fn new(size: Size, cells: impl Into<Arc<Cells>>) -> Self {
        Self {
            size,
            tiling: Tiling::of(size),
            rules: Rules::default(),
            cells: cells.into(),
            barriers: Barriers::default(),
            portals: Portals::default(),
            journal: Journal::default(),
        }
    }

    /// A copy of the moves as they are now, without their history.
    pub(crate) fn snapshot(&self) -> Result<Self> {
        check_room(2 * (self.barriers.memory() + self.portals.memory()))?;
        let (barriers, portals) = (self.barriers.clone(), self.portals.clone());
        Ok(Self {
            rules: self.rules,
            barriers,
            portals,
            ..Self::new(self.size, self.cells.clone())
        })
    }

    pub(crate) fn memory(&self) -> usize {
        self.cells.memory() + self.barriers.memory() + self.portals.memory() + self.journal.memory()
    }
}
