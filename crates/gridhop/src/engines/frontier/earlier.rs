//! What tiles held before a repair in slices changed them, from which a field answers meanwhile.

use crate::Result;
use crate::sparse::SparseMap;

/// By slot.
#[derive(Debug, Clone)]
pub(crate) struct EarlierTiles<T> {
    tiles: SparseMap<T>,
    are_kept: bool,
}

impl<T> Default for EarlierTiles<T> {
    fn default() -> Self {
        Self { tiles: SparseMap::default(), are_kept: false }
    }
}

impl<T: Copy> EarlierTiles<T> {
    /// Begins to keep those of this many slots.
    pub(crate) fn keep(&mut self, slots: usize) -> Result<()> {
        // Growing would copy it all in one slice. Memory that is never touched costs nothing.
        self.tiles.reserve(slots)?;
        self.are_kept = true;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn are_kept(&self) -> bool {
        self.are_kept
    }

    /// Takes a tile that is about to change. Only the first time counts.
    #[inline(always)]
    pub(crate) fn note(&mut self, slot: u32, tile: &T) -> Result<()> {
        if self.are_kept { self.tiles.get_or_insert(slot, || *tile).map(drop) } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        if self.are_kept { self.tiles.get(slot) } else { None }
    }

    pub(crate) fn clear(&mut self) {
        self.tiles.clear();
        self.are_kept = false;
    }

    pub(crate) fn memory(&self) -> usize {
        self.tiles.memory()
    }
}
