//! The portals of a grid, and the table that finds them by cell.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::journal::unique_number;
use crate::memory::bytes_of;
use crate::number::Grain;
use crate::portal::{Members, Name, StoredPortal};
use crate::progress::{SLICE, Ticker, Watch};
use crate::shared_map::SharedMap;
use crate::sort::Sort;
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
    slots: SharedMap<StoredPortal>,
    /// The least and the greatest cost of a jump.
    cost_range: Option<(f64, f64)>,
    /// How many portals have a cost of each grain.
    grains: [u32; Grain::ALL.len()],
    pad_count: usize,
    pads: OnceLock<SharedMap<TilePads>>,
    ledger: Ledger,
}

/// What edits and the checking of questions need, and searches do not.
#[derive(Debug, Clone, Default)]
struct Ledger {
    free_slots: Vec<u32>,
    /// No portal has had this slot or a later one.
    fresh_slot: u32,
    /// How many portals have each cost, by the cost's bits, which sort as it does.
    costs: BTreeMap<u64, usize>,
    /// The names and tags that portals have or had, once a question has given one.
    words: OnceLock<BTreeSet<Name>>,
    /// Those of removed portals.
    former_words: BTreeSet<Name>,
}

impl Portals {
    /// A copy for searches, which takes no time. It cannot be edited.
    pub(super) fn snapshot(&self) -> Self {
        let (slots, pads) = (self.slots.clone(), self.pads.clone());
        Self { slots, pads, ledger: Ledger::default(), ..*self }
    }

    /// A copy without the portals that fail a test. The others keep their slots.
    pub(crate) fn only(&self, size: Size, test: impl Fn(&StoredPortal) -> bool) -> Result<Self> {
        let mut copy = Self::default();
        for portal in self.iter().filter(|portal| test(portal)) {
            copy.slots.check_room()?;
            copy.insert(portal.clone(), size);
        }
        Ok(copy)
    }

    /// The cells of all portals, a cell counting once for each portal that it is in.
    #[inline(always)]
    pub(crate) fn pad_count(&self) -> usize {
        self.pad_count
    }

    /// The least and the greatest cost of a jump.
    #[inline]
    pub(crate) fn cost_range(&self) -> Option<(f64, f64)> {
        self.cost_range
    }

    /// That of the costs of all jumps.
    #[inline]
    pub(crate) fn grain(&self) -> Grain {
        Grain::ALL[self.grains.iter().rposition(|&count| count > 0).unwrap_or(0)]
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(crate) fn in_slot(&self, slot: u32) -> Option<&StoredPortal> {
        self.slots.get(slot)
    }

    pub(crate) fn get(&self, id: PortalId) -> Option<&StoredPortal> {
        self.in_slot(id.slot).filter(|portal| portal.id == id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &StoredPortal> {
        self.slots.iter().map(|(_, portal)| portal)
    }

    pub(crate) fn former_words(&self) -> impl Iterator<Item = &str> {
        self.ledger.former_words.iter().map(|word| &**word)
    }

    /// Checks that some portal has this name or tag, or once had.
    pub(crate) fn check_word(&self, word: &str) -> Result<()> {
        let words = self.ledger.words.get_or_init(|| {
            let mut words = self.ledger.former_words.clone();
            self.iter().for_each(|portal| words.extend(portal.words().cloned()));
            words
        });
        if words.contains(&word.into()) {
            return Ok(());
        }
        let mut known: Vec<_> = words.iter().map(|word| word.to_string()).collect();
        known.arrange();
        Err(Error::UnknownPortalName { name: word.into(), known })
    }

    /// The pads of each tile, derived when first needed and then kept up to date.
    #[inline]
    pub(crate) fn pads(&self, size: Size, watch: Watch<'_>) -> Result<&SharedMap<TilePads>> {
        if let Some(pads) = self.pads.get() {
            return Ok(pads);
        }
        let (mut pads, mut ticker) = (SharedMap::default(), Ticker::new(watch));
        for portal in self.iter() {
            for cells in portal.cells.chunks(SLICE as usize) {
                ticker.tick(cells.len())?;
                add_pads(&mut pads, portal.id.slot, cells, size)?;
            }
        }
        Ok(self.pads.get_or_init(|| pads))
    }

    /// That table, if it has been derived and has any.
    #[inline]
    pub(crate) fn known_pads(&self) -> Option<&SharedMap<TilePads>> {
        self.pads.get().filter(|_| self.pad_count > 0)
    }

    /// Checks a portal and gives it its stored form and a slot, without adding it yet.
    #[inline(always)]
    pub(super) fn prepare(&self, portal: Portal, size: Size) -> Result<StoredPortal> {
        let Portal { kind, cells: positions, cost, name, tags } = portal;
        if !(0.0..=MAX_COST).contains(&cost) {
            return Err(Error::BadPortalCost { cost });
        }
        if let Some(&outside) = positions.iter().find(|&&pos| !size.contains(pos)) {
            size.check(outside)?;
        }
        let cells = Members::collect(positions.iter().map(|&pos| size.index_of(pos) as u32))?;
        self.slots.check_room()?;
        let slot = self.ledger.free_slots.last().copied().unwrap_or(self.ledger.fresh_slot);
        let id = PortalId { serial: unique_number(), slot };
        Ok(StoredPortal { id, kind, cells, cost: cost.abs(), name, tags })
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, portal: StoredPortal, size: Size) {
        let add = |pads| add_pads(pads, portal.id.slot, &portal.cells, size);
        if self.pads.get_mut().is_some_and(|pads| add(pads).is_err()) {
            self.pads.take();
        }
        if let Some(words) = self.ledger.words.get_mut() {
            words.extend(portal.words().cloned());
        }
        *self.ledger.costs.entry(portal.cost.to_bits()).or_default() += 1;
        let (Ledger { free_slots, fresh_slot, .. }, slot) = (&mut self.ledger, portal.id.slot);
        // The portals of a unit's map come with their slots, and so in any order.
        if let Some(place) = free_slots.iter().rposition(|&free| free == slot) {
            free_slots.remove(place);
        }
        *fresh_slot = (slot + 1).max(*fresh_slot);
        self.note_costs();
        self.grains[Grain::of(portal.cost).index()] += 1;
        self.pad_count += portal.cells.len();
        self.slots.get_or_insert(portal.id.slot, || portal);
    }

    pub(super) fn remove(&mut self, id: PortalId, size: Size) -> Option<StoredPortal> {
        self.get(id)?;
        let (portal, ledger) = (self.slots.remove(id.slot)?, &mut self.ledger);
        ledger.free_slots.push(id.slot);
        if let Some(pads) = self.pads.get_mut() {
            remove_pads(pads, &portal, size);
        }
        ledger.former_words.extend(portal.words().cloned());
        match ledger.costs.get_mut(&portal.cost.to_bits()) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(ledger.costs.remove(&portal.cost.to_bits())),
        }
        self.note_costs();
        self.grains[Grain::of(portal.cost).index()] -= 1;
        self.pad_count -= portal.cells.len();
        Some(portal)
    }

    fn note_costs(&mut self) {
        let ends = self.ledger.costs.keys().next().zip(self.ledger.costs.keys().next_back());
        self.cost_range = ends.map(|(&least, &most)| (f64::from_bits(least), f64::from_bits(most)));
    }

    pub(crate) fn memory(&self) -> usize {
        let pads = self.pads.get().map_or(0, |pads| {
            pads.memory() + pads.iter().map(|(_, tile)| bytes_of(&tile.by_portal)).sum::<usize>()
        });
        self.slots.memory() + self.pad_count * size_of::<u32>() + pads
    }
}

fn add_pads(pads: &mut SharedMap<TilePads>, slot: u32, cells: &[u32], size: Size) -> Result<()> {
    let tiling = Tiling::of(size);
    let mut cells = size.positions(cells).map(|pos| (tiling.id(pos), pos.bit())).peekable();
    while let Some((id, mut bits)) = cells.next() {
        while let Some((_, bit)) = cells.next_if(|&(other, _)| other == id) {
            bits |= bit;
        }
        pads.check_room()?;
        let tile = pads.get_or_insert(id, TilePads::default);
        tile.all |= bits;
        // While a table is derived the slots rise, so this one is last or comes next.
        let place = match tile.by_portal.last() {
            Some(&(last, _)) if last == slot => Ok(tile.by_portal.len() - 1),
            Some(&(last, _)) if last < slot => Err(tile.by_portal.len()),
            _ => tile.by_portal.binary_search_by_key(&slot, |entry| entry.0),
        };
        match place {
            Ok(place) => tile.by_portal[place].1 |= bits,
            Err(place) => {
                tile.by_portal.try_reserve(1)?;
                tile.by_portal.insert(place, (slot, bits));
            }
        }
    }
    Ok(())
}

fn remove_pads(pads: &mut SharedMap<TilePads>, portal: &StoredPortal, size: Size) {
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
