//! The portals of a grid, and the table that finds them by cell.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::journal::unique_number;
use crate::memory::bytes_of;
use crate::number::Grain;
use crate::portal::{Members, Name, StoredPortal};
use crate::progress::{SLICE, Ticker, Watch};
use crate::sparse::SparseMap;
use crate::tiling::Tiling;
use crate::{Error, MAX_COST, Portal, PortalId, Result, Size};

/// The pads of one tile. A pad is a cell that belongs to a portal.
#[derive(Debug, Clone, Default)]
pub(crate) struct TilePads {
    pub(crate) all: u64,
    /// Each portal's slot with its cells here, by rising slot.
    pub(crate) by_portal: Vec<(u32, u64)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Portals {
    slots: Vec<Option<StoredPortal>>,
    free_slots: Vec<u32>,
    /// How many portals have each name, once a question has named one.
    names: OnceLock<BTreeMap<Name, usize>>,
    /// How many portals have each cost, by the cost's bits, which sort as it does.
    costs: BTreeMap<u64, usize>,
    /// How many portals have a cost of each grain.
    grains: [u32; Grain::ALL.len()],
    pad_count: usize,
    pads: OnceLock<SparseMap<TilePads>>,
}

impl Portals {
    /// The cells of all portals, a cell counting once for each portal that it is in.
    #[inline(always)]
    pub(crate) fn pad_count(&self) -> usize {
        self.pad_count
    }

    /// The least and the greatest cost of a jump.
    pub(crate) fn cost_range(&self) -> Option<(f64, f64)> {
        let (least, most) = (self.costs.first_key_value()?.0, self.costs.last_key_value()?.0);
        Some((f64::from_bits(*least), f64::from_bits(*most)))
    }

    /// That of the costs of all jumps.
    #[inline]
    pub(crate) fn grain(&self) -> Grain {
        Grain::ALL[self.grains.iter().rposition(|&count| count > 0).unwrap_or(0)]
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    #[inline]
    pub(crate) fn in_slot(&self, slot: u32) -> Option<&StoredPortal> {
        self.slots.get(slot as usize)?.as_ref()
    }

    pub(crate) fn get(&self, id: PortalId) -> Option<&StoredPortal> {
        self.in_slot(id.slot).filter(|portal| portal.id == id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &StoredPortal> {
        self.slots.iter().flatten()
    }

    pub(crate) fn check_name(&self, name: &str) -> Result<()> {
        let names = self.names.get_or_init(|| {
            let mut names = BTreeMap::new();
            for name in self.iter().filter_map(|portal| portal.name.clone()) {
                *names.entry(name).or_default() += 1;
            }
            names
        });
        if names.contains_key(&name.into()) {
            return Ok(());
        }
        let mut known: Vec<_> = names.keys().map(|name| name.to_string()).collect();
        known.sort_unstable();
        Err(Error::UnknownPortalName { name: name.into(), known })
    }

    /// The pads of each tile, derived when first needed and then kept up to date.
    #[inline]
    pub(crate) fn pads(&self, size: Size, watch: Watch<'_>) -> Result<&SparseMap<TilePads>> {
        if let Some(pads) = self.pads.get() {
            return Ok(pads);
        }
        let (mut pads, mut ticker) = (SparseMap::default(), Ticker::new(watch));
        for portal in self.iter() {
            for cells in portal.cells.chunks(SLICE as usize) {
                ticker.tick(cells.len())?;
                add_pads(&mut pads, portal.id.slot, cells, size)?;
            }
        }
        Ok(self.pads.get_or_init(|| pads))
    }

    /// Checks a portal and gives it its stored form and a slot, without adding it yet.
    pub(super) fn prepare(&mut self, portal: Portal, size: Size) -> Result<StoredPortal> {
        let Portal { kind, cells: positions, cost, name } = portal;
        if !(0.0..=MAX_COST).contains(&cost) {
            return Err(Error::BadPortalCost { cost });
        }
        let index = |pos| Ok(size.index_of(size.check(pos)?) as u32);
        let cells = Members::collect(positions.iter().map(index))?;
        self.slots.try_reserve(if self.slots.is_empty() { 8 } else { 1 })?;
        let slot = self.free_slots.last().copied().unwrap_or(self.slots.len() as u32);
        let id = PortalId { serial: unique_number(), slot };
        Ok(StoredPortal { id, kind, cells, cost: cost.abs(), name })
    }

    pub(super) fn insert(&mut self, portal: StoredPortal, size: Size) {
        let add = |pads| add_pads(pads, portal.id.slot, &portal.cells, size);
        if self.pads.get_mut().is_some_and(|pads| add(pads).is_err()) {
            self.pads.take();
        }
        if let (Some(name), Some(names)) = (&portal.name, self.names.get_mut()) {
            *names.entry(name.clone()).or_default() += 1;
        }
        *self.costs.entry(portal.cost.to_bits()).or_default() += 1;
        self.grains[Grain::of(portal.cost).index()] += 1;
        self.pad_count += portal.cells.len();
        match self.free_slots.pop() {
            Some(slot) => self.slots[slot as usize] = Some(portal),
            None => self.slots.push(Some(portal)),
        }
    }

    pub(super) fn remove(&mut self, id: PortalId, size: Size) -> Option<StoredPortal> {
        let portal = self.slots.get_mut(id.slot as usize)?.take_if(|portal| portal.id == id)?;
        self.free_slots.push(id.slot);
        if let Some(pads) = self.pads.get_mut() {
            remove_pads(pads, &portal, size);
        }
        if let (Some(name), Some(names)) = (&portal.name, self.names.get_mut()) {
            count_down(names, name);
        }
        count_down(&mut self.costs, &portal.cost.to_bits());
        self.grains[Grain::of(portal.cost).index()] -= 1;
        self.pad_count -= portal.cells.len();
        Some(portal)
    }

    pub(crate) fn memory(&self) -> usize {
        let pads = self.pads.get().map_or(0, |pads| {
            pads.memory() + pads.iter().map(|(_, tile)| bytes_of(&tile.by_portal)).sum::<usize>()
        });
        bytes_of(&self.slots) + self.pad_count * size_of::<u32>() + pads
    }
}

fn count_down<K: Ord>(counts: &mut BTreeMap<K, usize>, key: &K) {
    match counts.get_mut(key) {
        Some(count @ 2..) => *count -= 1,
        _ => drop(counts.remove(key)),
    }
}

fn add_pads(pads: &mut SparseMap<TilePads>, slot: u32, cells: &[u32], size: Size) -> Result<()> {
    let tiling = Tiling::of(size);
    for pos in size.positions(cells) {
        let tile = pads.get_or_insert(tiling.id(pos), TilePads::default)?;
        tile.all |= pos.bit();
        // While a table is derived the slots rise, so this one is last or comes next.
        let place = match tile.by_portal.last() {
            Some(&(last, _)) if last == slot => Ok(tile.by_portal.len() - 1),
            Some(&(last, _)) if last < slot => Err(tile.by_portal.len()),
            _ => tile.by_portal.binary_search_by_key(&slot, |entry| entry.0),
        };
        match place {
            Ok(place) => tile.by_portal[place].1 |= pos.bit(),
            Err(place) => {
                tile.by_portal.try_reserve(1)?;
                tile.by_portal.insert(place, (slot, pos.bit()));
            }
        }
    }
    Ok(())
}

fn remove_pads(pads: &mut SparseMap<TilePads>, portal: &StoredPortal, size: Size) {
    let tiling = Tiling::of(size);
    for id in portal.positions(size).map(|pos| tiling.id(pos)) {
        let Some(tile) = pads.get_mut(id) else { continue };
        let Ok(place) = tile.by_portal.binary_search_by_key(&portal.id.slot, |entry| entry.0)
        else {
            continue;
        };
        let vacated = tile.by_portal.remove(place).1;
        tile.all &= !vacated;
        for &(_, cells) in &tile.by_portal {
            tile.all |= cells;
            if vacated & !tile.all == 0 {
                break;
            }
        }
        if tile.all == 0 {
            pads.remove(id);
        }
    }
}
