//! The visits of one search, and a table that finds the best one at a cell.

use super::Room;
use super::planes::PointId;
use crate::memory::bytes_of;

/// No visit; or as the way in which a cell was reached, a fan.
pub(super) const NONE: u32 = u32::MAX;
/// Reached by one step that no fan finds.
pub(super) const STEP: u32 = NONE - 1;

/// One arrival at a cell. A cheaper arrival there is a new visit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Visit {
    pub(super) at: PointId,
    pub(super) parent: u32,
    /// `NONE`, `STEP` or the slot of the portal that led here.
    pub(super) by: u32,
    /// Where a route may go on from here: nowhere, once a cheaper visit has come.
    pub(super) quadrants: u8,
    /// The quadrants of this and all earlier visits of the cell that have the same label.
    pub(super) covered: u8,
    pub(super) label: u64,
    /// A lower bound on the label at the goal, by way of here.
    pub(super) key: u64,
}

/// Jump points are few and far apart, so they are hashed.
#[derive(Debug, Default)]
pub(super) struct Visits {
    pub(super) list: Vec<Visit>,
    /// Numbers of visits, plus `base`. Lower ones are left from earlier searches and count as empty.
    /// The length is a power of two, and at most a quarter is in use.
    table: Vec<u32>,
    base: u32,
}

/// The place in the table for a new visit, and the visit that it beats.
pub(super) struct Opening {
    place: usize,
    beaten: usize,
}

impl Visits {
    /// The most visits that a search may make.
    pub(super) const MOST: u32 = 1 << 30;

    pub(super) fn reset(&mut self) -> Room<()> {
        self.base += self.list.len() as u32;
        self.list.clear();
        if self.table.is_empty() || self.base > Self::MOST { self.rebuild(1024) } else { Ok(()) }
    }

    #[cold]
    fn rebuild(&mut self, length: usize) -> Room<()> {
        let mut table = Vec::new();
        table.try_reserve_exact(length)?;
        table.resize(length, 0);
        self.list.try_reserve_exact(length / 4 - self.list.len())?;
        (self.table, self.base) = (table, 1);
        for (number, visit) in self.list.iter().enumerate() {
            let place = self.find(visit.at).place;
            self.table[place] = self.base + number as u32;
        }
        Ok(())
    }

    #[inline(always)]
    fn find(&self, at: PointId) -> Opening {
        let mut place = (u64::from(at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
        loop {
            place &= self.table.len() - 1;
            let beaten = self.table[place].wrapping_sub(self.base) as usize;
            if self.list.get(beaten).is_none_or(|visit| visit.at == at) {
                return Opening { place, beaten };
            }
            place += 1;
        }
    }

    /// Where to add a visit, unless its cell has had one as cheap.
    ///
    /// Where a diagonal saves nothing, equal routes from different sides cannot stand in for each
    /// other. So with `keeps_ties` an equal visit goes on in the quadrants that are new. It takes the
    /// route of the first, as its own may have come round by free jumps.
    #[inline(always)]
    pub(super) fn opening(&self, visit: &mut Visit, keeps_ties: bool) -> Option<Opening> {
        let opening = self.find(visit.at);
        let Some(best) = self.list.get(opening.beaten).filter(|best| best.label <= visit.label)
        else {
            return Some(opening);
        };
        let quadrants = visit.quadrants & !best.covered;
        if !keeps_ties || best.label < visit.label || quadrants == 0 {
            return None;
        }
        *visit = Visit { quadrants, covered: best.covered | quadrants, ..*best };
        Some(Opening { beaten: usize::MAX, ..opening })
    }

    /// Adds a visit, and gives its number.
    #[inline(always)]
    pub(super) fn add(&mut self, Opening { place, beaten }: Opening, visit: Visit) -> Room<u32> {
        if let Some(beaten) = self.list.get_mut(beaten) {
            beaten.quadrants = 0;
        }
        let number = self.list.len() as u32;
        self.table[place] = self.base + number;
        self.list.push(visit);
        if self.list.len() * 4 == self.table.len() {
            self.rebuild(self.table.len() * 2)?;
        }
        Ok(number)
    }

    pub(super) fn memory(&self) -> usize {
        bytes_of(&self.list) + bytes_of(&self.table)
    }
}
