//! One large field on several threads.
//!
//! The map is dealt out in bands. Each thread searches with labels of its own, and posts a tile of
//! another's band instead of visiting it. The final labels are the same in any order, but what a
//! thread does far ahead of the others has to be corrected later, so they keep pace.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use crate::grid::tiling::Tiling;
use crate::parallel::Watch;
use crate::search::Scratch;
use crate::search::frontier::{Frontier, REPORT_EVERY, Setting};
use crate::search::labels::Labels;
use crate::search::lane::Lane;
use crate::search::queue::Node;
use crate::search::tiles::Kit;
use crate::{Pos, Result, Source, WALL};

/// The rows of tiles in a band.
const BAND: u32 = 16;

/// Threads that run dry more often than once in this many cells are only taking turns, as they do
/// along a corridor, and one alone is quicker.
const CELLS_PER_WAIT: u64 = 1 << 13;
const FREE_WAITS: u64 = 200;

/// The most threads that a map has bands for.
pub(in crate::search) fn most_threads(tiling: Tiling, floors: u32) -> usize {
    ((tiling.down * floors).div_ceil(BAND) / 2) as usize
}

#[allow(clippy::large_enum_variant, reason = "nearly every letter is a tile")]
enum Letter<L> {
    Tile(Pos, [[L; 8]; 8]),
    Stop,
}

struct Team<'a, L> {
    setting: Setting<'a>,
    seeds: &'a [Source],
    addresses: Vec<Sender<Letter<L>>>,
    /// The threads at work plus the tiles in the post. At 0 the field is complete.
    unfinished: AtomicUsize,
    /// For each thread, about the cost that it has got to: the bits of an `f64`.
    positions: Vec<AtomicU64>,
}

/// One thread's view of how far the others have got.
struct Pace<'a> {
    positions: &'a [AtomicU64],
    member: usize,
    announced: f64,
    /// The cost up to which it may work without looking at the others again.
    horizon: f64,
    /// A running mean of the costs of cells.
    ground: f64,
}

impl<'a> Pace<'a> {
    /// How many cells a thread may be ahead of the last.
    const LEAD: f64 = 16.0;

    fn new(positions: &'a [AtomicU64], member: usize) -> Self {
        Self { positions, member, announced: WALL, horizon: -WALL, ground: 0.0 }
    }

    fn announce(&mut self, cost: f64) {
        self.announced = cost;
        self.positions[self.member].store(cost.to_bits(), Relaxed);
    }

    /// Whether to visit a tile with this key and this cost at its corner. The last thread always may.
    fn allows(&mut self, cost: f64, ground: f64) -> bool {
        if ground < WALL {
            self.ground += (ground - self.ground) / 64.0;
        }
        let lead = Self::LEAD * self.ground;
        if cost > self.horizon || (cost - self.announced).abs() > lead / 8.0 {
            self.announce(cost);
            let positions =
                self.positions.iter().map(|position| f64::from_bits(position.load(Relaxed)));
            self.horizon = positions.fold(cost, f64::min) + lead;
        }
        cost <= self.horizon
    }
}

/// The final labels, or `None` if this field is better computed by one thread.
pub(super) fn labels<L: Lane>(
    setting: Setting<'_>,
    seeds: &[Source],
    workers: &mut [Scratch],
    watch: Watch<'_>,
) -> Result<Option<Labels<L>>> {
    let (addresses, inboxes): (_, Vec<_>) = workers.iter().map(|_| mpsc::channel()).unzip();
    let positions = workers.iter().map(|_| AtomicU64::new(WALL.to_bits())).collect();
    let team =
        &Team { setting, seeds, addresses, unfinished: AtomicUsize::new(workers.len()), positions };
    let shares = thread::scope(|scope| {
        let mut members = workers.iter_mut().zip(inboxes).enumerate();
        let own = members.next();
        let others: Vec<_> = members
            .map(|(member, (scratch, inbox))| {
                let work = move || team.work(member, &inbox, scratch, &mut |_, _| Ok(()));
                thread::Builder::new().spawn_scoped(scope, work).inspect_err(|_| team.stop())
            })
            .collect();
        let own = own.map(|(member, (scratch, inbox))| team.work(member, &inbox, scratch, watch));
        let others = others
            .into_iter()
            .flatten()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.into_iter().chain(others).collect::<Result<Vec<_>>>()
    })?;
    if team.unfinished.fetch_add(0, AcqRel) > 0 {
        return Ok(None);
    }
    Labels::merged(shares, |member, id| team.owner(id) == member).map(Some)
}

impl<L: Lane> Team<'_, L> {
    fn owner(&self, tile: u32) -> usize {
        (tile / self.setting.view.grid.tiling.across / BAND) as usize % self.addresses.len()
    }

    fn stop(&self) {
        self.addresses.iter().for_each(|address| drop(address.send(Letter::Stop)));
    }

    /// However one member's work ends, that ends the work of all.
    fn work(
        &self,
        member: usize,
        inbox: &Receiver<Letter<L>>,
        scratch: &mut Scratch,
        watch: Watch<'_>,
    ) -> Result<Labels<L>> {
        struct StopAll<'a, L: Lane>(&'a Team<'a, L>);
        impl<L: Lane> Drop for StopAll<'_, L> {
            fn drop(&mut self) {
                self.0.stop();
            }
        }
        let _stop_all = StopAll(self);
        let (grid, limit) = (self.setting.view.grid, self.setting.limit);
        let (tiling, mut labels) = (grid.tiling, Labels::for_field(grid, limit)?);
        let mut frontier = Frontier::new(self.setting, &mut labels, &mut scratch.queue);
        for seed in self.seeds.iter().filter(|seed| self.owner(tiling.id(seed.pos)) == member) {
            frontier.add_seeds(&[*seed])?;
        }
        self.search(member, inbox, &mut frontier, watch)?;
        scratch.stats.record(self.setting.engine.name(), frontier.work);
        Ok(labels)
    }

    fn search(
        &self,
        member: usize,
        inbox: &Receiver<Letter<L>>,
        frontier: &mut Frontier<'_, L>,
        watch: Watch<'_>,
    ) -> Result<()> {
        let (mut kit, mut waits, mut pause) = (Kit::new(&self.setting), 0, REPORT_EVERY);
        let mut pace = Pace::new(&self.positions, member);
        let cells = self.setting.view.grid.size.cells();
        let mut report = |area: u64| watch((area * self.addresses.len() as u64).min(cells), cells);
        loop {
            let letter = if let Ok(letter) = inbox.try_recv() {
                if matches!(letter, Letter::Tile(..)) {
                    self.unfinished.fetch_sub(1, AcqRel);
                }
                letter
            } else if let Some((rank, node)) = frontier.queue.peek() {
                if let Node::Cell { slot, .. } = node {
                    let tile = frontier.labels.tile(slot);
                    let (cost, ground) =
                        (tile.key.to_cost(self.setting.scale), self.setting.view.cost(tile.origin));
                    if tile.key.rank() == rank && !pace.allows(cost, ground) {
                        thread::yield_now();
                        continue;
                    }
                }
                frontier.queue.pop();
                self.take_on(member, frontier, &mut kit, rank, node)?;
                if frontier.work >= pause {
                    pause = frontier.work + REPORT_EVERY;
                    report(frontier.labels.area())?;
                    if frontier.thrashes() {
                        return Ok(());
                    }
                }
                continue;
            } else {
                pace.announce(WALL);
                waits += 1;
                let takes_turns = waits > FREE_WAITS + frontier.work / CELLS_PER_WAIT;
                if takes_turns || self.unfinished.fetch_sub(1, AcqRel) == 1 {
                    return Ok(());
                }
                // The tile that wakes this thread stands for it in the count from now on.
                loop {
                    match inbox.recv_timeout(Duration::from_millis(50)) {
                        Ok(letter) => break letter,
                        Err(_) => report(frontier.labels.area())?,
                    }
                }
            };
            let Letter::Tile(origin, rows) = letter else { return Ok(()) };
            for (place, &label) in rows.as_flattened().iter().enumerate() {
                if label < L::NEVER {
                    frontier.offer(origin.at_place(place), label)?;
                }
            }
        }
    }

    fn take_on(
        &self,
        member: usize,
        frontier: &mut Frontier<'_, L>,
        kit: &mut Kit<'_, L>,
        rank: u64,
        node: Node,
    ) -> Result<()> {
        let slot = match node {
            Node::Hub(slot) => return frontier.leave_hub(slot),
            Node::Cell { slot, .. } => slot,
        };
        let tile = frontier.labels.tile_mut(slot);
        let owner = self.owner(tile.id);
        if owner == member {
            return frontier.visit_tile(kit, slot, rank);
        }
        if std::mem::replace(&mut tile.key, L::NEVER) < L::NEVER {
            // A band spans the map, so nothing enters its tiles sideways and `rows` holds it all.
            self.unfinished.fetch_add(1, AcqRel);
            drop(self.addresses[owner].send(Letter::Tile(tile.origin, tile.rows)));
        }
        Ok(())
    }
}
