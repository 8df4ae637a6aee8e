//! The ways of orphans: reached cells that are no seeds and have no parent.
//!
//! An orphan got its label by a jump or by a free step. Among cells of one label any might be
//! another's way, so they are adopted outwards from the cells that already have one.

use super::Way;
use crate::error::{try_filled, try_push};
use crate::grid::portals::StoredPortal;
use crate::grid::view::{Direction, Hop};
use crate::search::frontier::Setting;
use crate::search::labels::Labels;
use crate::search::lane::Lane;
use crate::sparse::SparseMap;
use crate::{Pos, Result};

#[derive(Debug, Clone, Copy)]
struct Adoption {
    by: Pos,
    /// The slot of the portal, or `STEP`.
    through: u32,
}

const STEP: u32 = u32::MAX;
const PENDING: u32 = u32::MAX - 1;

#[derive(Debug, Clone, Default)]
pub(super) struct Orphans {
    /// Sorted by tile and place.
    cells: Vec<Pos>,
    adoptions: Vec<Adoption>,
    /// For each tile that has orphans, which they are and where they begin in `cells`.
    tiles: SparseMap<(u64, u32)>,
    tiling: crate::grid::tiling::Tiling,
    /// The portals in use, by slot, as they were at the time.
    portals: SparseMap<StoredPortal>,
}

impl Orphans {
    #[inline]
    fn find(&self, pos: Pos) -> Option<usize> {
        let &(cells, first) =
            self.tiles.get(self.tiling.id(pos)).filter(|t| t.0 & pos.bit() != 0)?;
        Some((first + (cells & (pos.bit() - 1)).count_ones()) as usize)
    }

    pub(super) fn contains(&self, pos: Pos) -> bool {
        self.find(pos).is_some()
    }

    pub(super) fn way(&self, pos: Pos) -> Option<Way<'_>> {
        let Adoption { by, through } = self.adoptions[self.find(pos)?];
        Some(Way { to: by, portal: self.portals.get(through) })
    }

    /// Each orphan after the cell that adopted it.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (Pos, Pos)> {
        self.adoptions.iter().map(|adoption| adoption.by).zip(self.cells.iter().copied())
    }

    pub(super) fn take_cells(&mut self) -> Vec<Pos> {
        self.tiles.clear();
        self.portals.clear();
        std::mem::take(&mut self.cells)
    }

    /// Finds a way for each of these cells, after `take_cells`.
    pub(super) fn adopt<L: Lane>(
        &mut self,
        mut cells: Vec<Pos>,
        setting: &Setting<'_>,
        labels: &Labels<L>,
    ) -> Result<()> {
        self.tiling = labels.tiling;
        cells.sort_unstable_by_key(|&pos| (self.tiling.id(pos), pos.place()));
        for (&pos, first) in cells.iter().zip(0..) {
            self.tiles.get_or_insert(self.tiling.id(pos), || (0, first))?.0 |= pos.bit();
        }
        self.adoptions =
            try_filled(Adoption { by: Pos::default(), through: PENDING }, cells.len())?;
        self.cells = cells;
        let mut search = Adopter {
            orphans: self,
            setting,
            labels,
            adopted: Vec::new(),
            groups: SparseMap::default(),
        };
        for orphan in 0..search.orphans.cells.len() {
            search.look_for_adopter(orphan)?;
        }
        let mut next = 0;
        while let Some(&pos) = search.adopted.get(next) {
            search.adopt_from(pos, setting.direction)?;
            next += 1;
        }
        Ok(())
    }
}

struct Adopter<'a, L> {
    orphans: &'a mut Orphans,
    setting: &'a Setting<'a>,
    labels: &'a Labels<L>,
    /// The orphans that have a way, in the order in which they got it.
    adopted: Vec<Pos>,
    /// For each group, the least label with which it has offered its cells. It starts at the best
    /// through a cell that is no orphan.
    groups: SparseMap<L>,
}

impl<L: Lane> Adopter<'_, L> {
    /// Has cells that are no orphans adopt this one, if any can.
    fn look_for_adopter(&mut self, orphan: usize) -> Result<()> {
        let (view, back) = (self.setting.view, self.setting.direction.reversed());
        let pos = self.orphans.cells[orphan];
        for (_, other, cost) in view.steps(pos, back) {
            if !self.orphans.contains(other) {
                self.propose(pos, other, cost, None)?;
            }
        }
        for (portal, hop) in view.hops(pos, back) {
            match hop {
                Hop::To(other) if self.orphans.contains(other) => {}
                Hop::To(other) => self.propose(pos, other, portal.cost, Some(portal))?,
                Hop::Group if self.groups.get(portal.id.slot).is_some() => {}
                Hop::Group => {
                    self.groups.get_or_insert(portal.id.slot, || L::NEVER)?;
                    let entries = view.members(portal).filter(|&pos| !self.orphans.contains(pos));
                    if let Some(entry) = entries.min_by_key(|&pos| self.labels.get(pos).rank()) {
                        self.propose_to_group(entry, portal)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn adopt_from(&mut self, pos: Pos, direction: Direction) -> Result<()> {
        let view = self.setting.view;
        for (_, other, cost) in view.steps(pos, direction) {
            self.propose(other, pos, cost, None)?;
        }
        view.hops(pos, direction).try_for_each(|(portal, hop)| match hop {
            Hop::To(other) => self.propose(other, pos, portal.cost, Some(portal)),
            Hop::Group => self.propose_to_group(pos, portal),
        })
    }

    fn propose_to_group(&mut self, entry: Pos, group: &StoredPortal) -> Result<()> {
        let label = self.labels.get(entry) + L::from_cost(group.cost, self.setting.scale);
        let offered = self.groups.get_or_insert(group.id.slot, || L::NEVER)?;
        if label < *offered {
            *offered = label;
            for member in group.positions(self.setting.view.grid.size) {
                self.propose(member, entry, group.cost, Some(group))?;
            }
        }
        Ok(())
    }

    /// Lets `by` adopt `pos`, if that is an orphan still, and this move gives it its label.
    fn propose(
        &mut self,
        pos: Pos,
        by: Pos,
        cost: f64,
        portal: Option<&StoredPortal>,
    ) -> Result<()> {
        let Some(orphan) = self.orphans.find(pos) else { return Ok(()) };
        let label = self.labels.get(by) + L::from_cost(cost, self.setting.scale);
        if self.orphans.adoptions[orphan].through == PENDING && label <= self.labels.get(pos) {
            let through = portal.map_or(STEP, |portal| portal.id.slot);
            if let Some(portal) = portal {
                self.orphans.portals.get_or_insert(through, || portal.clone())?;
            }
            self.orphans.adoptions[orphan] = Adoption { by, through };
            try_push(&mut self.adopted, pos)?;
        }
        Ok(())
    }
}
