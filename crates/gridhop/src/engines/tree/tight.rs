//! For each cell of a tree, the headings in which it has parents. For an orphan they are those of
//! all its tight steps.

use crate::Result;
use crate::engines::frontier::{Address, EarlierTiles};
use crate::heading::Headings;
use crate::simd::prefetch_all;

/// Those of a tile: a byte for the neighbours of each cell, and then one for its knight's steps.
pub(super) type TightTile = [[u8; 64]; 2];

#[derive(Clone, Default)]
struct Plane {
    by_slot: Vec<[u8; 64]>,
    earlier: EarlierTiles<[u8; 64]>,
}

impl Plane {
    #[inline(always)]
    fn tile_mut(&mut self, slot: u32) -> Result<&mut [u8; 64]> {
        let tile = &mut self.by_slot[slot as usize];
        self.earlier.note(slot, tile)?;
        Ok(tile)
    }

    #[inline(always)]
    fn shown_tile(&self, slot: u32) -> Option<&[u8; 64]> {
        self.earlier.get(slot).or_else(|| self.by_slot.get(slot as usize))
    }

    #[inline(always)]
    fn shown(&self, Address { slot, place }: Address) -> u16 {
        self.shown_tile(slot).map_or(0, |tile| tile[place % 64].into())
    }
}

#[derive(Clone)]
pub(super) struct Tight {
    neighbours: Plane,
    knights: Option<Box<Plane>>,
}

impl Tight {
    pub(super) fn new(has_knights: bool) -> Self {
        Self { neighbours: Plane::default(), knights: has_knights.then(Box::default) }
    }

    fn planes(&mut self) -> impl Iterator<Item = &mut Plane> {
        std::iter::once(&mut self.neighbours).chain(self.knights.as_deref_mut())
    }

    #[inline(always)]
    pub(super) fn has_knights(&self) -> bool {
        self.knights.is_some()
    }

    pub(super) fn slots(&self) -> usize {
        self.neighbours.by_slot.len()
    }

    pub(super) fn reserve(&mut self, slots: usize) -> Result<()> {
        Ok(self.planes().try_for_each(|it| it.by_slot.try_reserve(slots - it.by_slot.len()))?)
    }

    pub(super) fn grow_to(&mut self, slots: usize) {
        self.planes().for_each(|plane| plane.by_slot.resize(slots, [0; 64]));
    }

    /// From now on what is [shown](Self::shown) stays as it is.
    pub(super) fn keep_earlier(&mut self) -> Result<()> {
        self.planes().try_for_each(|plane| plane.earlier.keep(plane.by_slot.len()))
    }

    pub(super) fn drop_earlier(&mut self) {
        self.planes().for_each(|plane| plane.earlier.clear());
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        self.neighbours.by_slot.get(slot as usize).into_iter().for_each(prefetch_all);
    }

    #[inline(always)]
    pub(super) fn get(&self, Address { slot, place }: Address) -> Headings {
        let byte = |plane: &Plane| u16::from(plane.by_slot[slot as usize][place % 64]);
        byte(&self.neighbours) | self.knights.as_deref().map_or(0, byte) << 8
    }

    #[inline(always)]
    pub(super) fn shown(&self, at: Address) -> Headings {
        self.neighbours.shown(at) | self.knights.as_ref().map_or(0, |plane| plane.shown(at)) << 8
    }

    #[inline(always)]
    pub(super) fn shown_neighbours(&self, slot: u32) -> Option<&[u8; 64]> {
        self.neighbours.shown_tile(slot)
    }

    #[inline(always)]
    pub(super) fn set(
        &mut self,
        Address { slot, place }: Address,
        headings: Headings,
    ) -> Result<()> {
        self.neighbours.tile_mut(slot)?[place % 64] = headings as u8;
        if let Some(plane) = &mut self.knights {
            plane.tile_mut(slot)?[place % 64] = (headings >> 8) as u8;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn set_tile(&mut self, slot: u32, [neighbours, knights]: &TightTile) -> Result<()> {
        *self.neighbours.tile_mut(slot)? = *neighbours;
        if let Some(plane) = &mut self.knights {
            *plane.tile_mut(slot)? = *knights;
        }
        Ok(())
    }

    /// The headings of a tile, if all lead to neighbours.
    #[inline(always)]
    pub(super) fn without_knights(&mut self, slot: u32) -> Result<Option<&mut [u8; 64]>> {
        self.knights.is_none().then(|| self.neighbours.tile_mut(slot)).transpose()
    }
}
