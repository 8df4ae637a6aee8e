//! The tile engine's priority queue: a tournament of two rounds.
//!
//! A front has only hundreds of tiles, and their keys often fall. In a binary heap nearly every
//! move would be a branch that cannot be predicted. Here n seats form about √n heats. A key falls
//! by three `min`s, and taking a tile out costs a vector scan of its heat and one of the winners.
//!
//! ```text
//!   least              2
//!   winners      2     │     5
//!   seats     7 · 2 9  │  5 8 · ·
//! ```

use std::hint::select_unpredictable;

use crate::Result;
use crate::memory::bytes_of;
use crate::number::Label;

/// Scans take this many entries at a time, and a heat has at least as many.
const BATCH: usize = 16;

/// From the top: a key's rank, the lower bound that is part of it, and the seat. A key that is a
/// float loses its last bits to them. AVX2 compares only signed numbers, hence the type.
type Entry = i64;
const VACANT: Entry = Entry::MAX;

pub(crate) struct TileQueue {
    seats: Vec<Entry>,
    winners: Vec<Entry>,
    least: Entry,
    /// For each seat the slot of its tile, or if it is vacant, the next such seat.
    slots: Vec<u32>,
    first_vacant: u32,
    /// A heat has 2 to the power of this many seats.
    heat_bits: u32,
    /// The bits of an entry that are its seat, and those that break ties between keys.
    seat_mask: u64,
    tie_mask: u64,
    /// Keys from this rank up need all their bits, as they do behind a very dear step.
    ties_end: u64,
}

impl TileQueue {
    pub(crate) fn new() -> Self {
        let (seats, winners, slots, first_vacant, heat_bits, seat_mask, tie_mask, ties_end) =
            Default::default();
        let least = VACANT;
        Self {
            seats,
            winners,
            least,
            slots,
            first_vacant,
            heat_bits,
            seat_mask,
            tie_mask,
            ties_end,
        }
    }

    /// Empties it. Of two equal keys below `ties_end`, the one that is nearer to a goal goes first.
    pub(crate) fn reset<L: Label>(&mut self, ties_end: Option<L>) {
        self.tie_mask = (1 << L::TIE_BITS) - 1;
        self.ties_end = ties_end.map_or(0, |key| key.rank() & !self.tie_mask);
        self.seats.clear();
        self.slots.clear();
        (self.least, self.first_vacant) = (VACANT, 0);
    }

    /// The slot of the first tile, and a rank that no key in the queue is below.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<(u32, u64)> {
        let bits = (self.least != VACANT).then_some((self.least ^ Entry::MIN) as u64)?;
        Some((
            self.slots[(bits & self.seat_mask) as usize],
            bits & !(self.seat_mask | self.tie_bits(bits)),
        ))
    }

    #[inline(always)]
    fn tie_bits(&self, rank: u64) -> u64 {
        if rank < self.ties_end { self.tie_mask } else { 0 }
    }

    /// Takes out the first tile. There must be one.
    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn pop(&mut self) {
        let seat = (self.least as u64 & self.seat_mask) as usize;
        let heat = seat >> self.heat_bits;
        // A vector would have to wait for an entry that has just been written, so both scans go first.
        let rivals = &self.seats[heat << self.heat_bits..][..1 << self.heat_bits];
        let (winner, other) = (least_but(rivals, self.least), least_but(&self.winners, self.least));
        (self.seats[seat], self.winners[heat], self.least) = (VACANT, winner, winner.min(other));
        self.slots[seat] = std::mem::replace(&mut self.first_vacant, seat as u32);
    }

    /// Queues a tile, or if it `has_seat` already, lowers its key to this one. Gives its seat.
    #[inline(always)]
    pub(crate) fn push<L: Label>(
        &mut self,
        slot: u32,
        (has_seat, seat): (bool, u32),
        (key, ahead): (L, L),
    ) -> Result<u32> {
        if self.first_vacant as usize >= self.slots.len() {
            self.grow()?;
        }
        let seat = select_unpredictable(has_seat, seat, self.first_vacant);
        let next_vacant = std::mem::replace(&mut self.slots[seat as usize], slot);
        self.first_vacant = select_unpredictable(has_seat, self.first_vacant, next_vacant);
        // A float's bits sort as it does, and say most about it in the fewest.
        let tie = u64::from((ahead.widen() as f32).to_bits() << 1) >> (32 - L::TIE_BITS);
        let mask = self.tie_bits(key.rank());
        let bits = (key.rank() & !mask | tie & mask) & !self.seat_mask | u64::from(seat);
        self.lower(seat as usize, bits as Entry ^ Entry::MIN);
        Ok(seat)
    }

    #[inline(always)]
    fn lower(&mut self, seat: usize, entry: Entry) {
        let (held, winner) = (&mut self.seats[seat], &mut self.winners[seat >> self.heat_bits]);
        (*held, *winner, self.least) =
            (entry.min(*held), entry.min(*winner), entry.min(self.least));
    }

    /// Doubles the seats, when all are taken.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let (taken, seats) = (self.seats.len(), (2 * self.seats.len()).max(4 * BATCH));
        self.heat_bits = (seats.ilog2() / 2).max(BATCH.ilog2());
        let heats = (seats >> self.heat_bits).max(BATCH);
        self.winners.clear();
        self.winners.try_reserve(heats)?;
        self.seats.try_reserve(seats - taken)?;
        self.slots.try_reserve(seats - taken)?;
        self.winners.resize(heats, VACANT);
        self.seats.resize(seats, VACANT);
        self.slots.extend(taken as u32 + 1..=seats as u32);
        (self.least, self.seat_mask) = (VACANT, seats as u64 - 1);
        for seat in 0..taken {
            // The seat takes one more bit from the rest.
            self.lower(seat, self.seats[seat] & !(taken as Entry));
        }
        Ok(())
    }

    pub(crate) fn memory(&self) -> usize {
        bytes_of(&self.seats) + bytes_of(&self.winners) + bytes_of(&self.slots)
    }
}

/// The least of some entries, of which none is below `least`, apart from that one.
#[inline(always)]
fn least_but(entries: &[Entry], least: Entry) -> Entry {
    // Adding this keeps the others in order, and makes `least` the greatest of all.
    let turn = Entry::MAX.wrapping_sub(least);
    let mut lanes = [Entry::MAX; BATCH / 2];
    for batch in entries.as_chunks::<BATCH>().0 {
        for lane in 0..BATCH / 2 {
            let pair = [batch[lane], batch[lane + BATCH / 2]].map(|entry| entry.wrapping_add(turn));
            lanes[lane] = lanes[lane].min(pair[0].min(pair[1]));
        }
    }
    lanes.into_iter().fold(Entry::MAX, Entry::min).wrapping_sub(turn)
}
