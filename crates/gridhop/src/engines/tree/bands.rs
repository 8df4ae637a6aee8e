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

use crate::answer::Engine;
use crate::engines::best_first::{BestFirst, Setting};
use crate::engines::frontier::{Labels, Node};
use crate::number::Label;
use crate::progress::{SLICE, Watch};
use crate::steps::{Pricing, View};
use crate::{Pos, Result, Source, Stats, WALL};

/// The rows of tiles in a band.
const BAND: u32 = 16;

/// Threads that run dry more often than once in this many cells are only taking turns, as they do
/// along a corridor, and one alone is quicker.
const CELLS_PER_WAIT: u64 = 1 << 13;
const FREE_WAITS: u64 = 200;

/// The most threads that a map has bands for.
pub(crate) fn most_threads(view: &View<'_>) -> usize {
    ((view.tiling().down * view.size().floors).div_ceil(BAND) / 2) as usize
}

#[allow(clippy::large_enum_variant, reason = "nearly every message is a tile")]
enum Message<L> {
    Tile(Pos, [[L; 8]; 8]),
    Stop,
}

struct Shared<'a, L> {
    view: &'a View<'a>,
    pricing: Pricing,
    limit: f64,
    sources: &'a [Source],
    senders: Vec<Sender<Message<L>>>,
    /// The threads at work plus the tiles in the post. At 0 the field is complete.
    unfinished: AtomicUsize,
    /// For each thread, about the cost that it has got to: the bits of an `f64`.
    positions: Vec<AtomicU64>,
}

/// One thread's view of how far the others have got.
struct Pace<'a> {
    positions: &'a [AtomicU64],
    thread: usize,
    announced: f64,
    /// The cost up to which it may work without looking at the others again.
    horizon: f64,
    /// A running mean of the costs of cells.
    ground: f64,
}

impl<'a> Pace<'a> {
    /// How many cells a thread may be ahead of the last.
    const LEAD: f64 = 16.0;

    fn new(positions: &'a [AtomicU64], thread: usize) -> Self {
        Self { positions, thread, announced: WALL, horizon: -WALL, ground: 0.0 }
    }

    fn announce(&mut self, cost: f64) {
        self.announced = cost;
        self.positions[self.thread].store(cost.to_bits(), Relaxed);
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
pub(crate) fn labels<L: Label>(
    view: &View<'_>,
    (pricing, limit): (Pricing, f64),
    sources: &[Source],
    threads: usize,
    stats: &mut Stats,
    watch: Watch<'_>,
) -> Result<Option<Labels<L>>> {
    let (senders, inboxes): (_, Vec<_>) = (0..threads).map(|_| mpsc::channel()).unzip();
    let positions = (0..threads).map(|_| AtomicU64::new(WALL.to_bits())).collect();
    let shared = &Shared {
        view,
        pricing,
        limit,
        sources,
        senders,
        unfinished: AtomicUsize::new(threads),
        positions,
    };
    let shares = thread::scope(|scope| {
        let mut inboxes = inboxes.into_iter().enumerate();
        let own = inboxes.next();
        let others: Vec<_> = inboxes
            .map(|(thread, inbox)| {
                let work = move || shared.work(thread, &inbox, &mut |_, _| Ok(()));
                thread::Builder::new().spawn_scoped(scope, work).inspect_err(|_| shared.stop())
            })
            .collect();
        let own = own.map(|(thread, inbox)| shared.work(thread, &inbox, watch));
        let others = others
            .into_iter()
            .flatten()
            .map(|handle| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.into_iter().chain(others).collect::<Result<Vec<_>>>()
    })?;
    let (shares, work): (Vec<_>, Vec<u64>) = shares.into_iter().unzip();
    stats.record(Engine::Bands, work.iter().sum());
    if shared.unfinished.fetch_add(0, AcqRel) > 0 {
        return Ok(None);
    }
    Labels::merged(shares, |thread, id| shared.owner(id) == thread).map(Some)
}

impl<L: Label> Shared<'_, L> {
    fn owner(&self, tile: u32) -> usize {
        (tile / self.view.tiling().across / BAND) as usize % self.senders.len()
    }

    fn stop(&self) {
        self.senders.iter().for_each(|sender| drop(sender.send(Message::Stop)));
    }

    /// However one thread's work ends, that ends the work of all. Gives its labels and its work.
    fn work(
        &self,
        thread: usize,
        inbox: &Receiver<Message<L>>,
        watch: Watch<'_>,
    ) -> Result<(Labels<L>, u64)> {
        struct StopAll<'a, L: Label>(&'a Shared<'a, L>);
        impl<L: Label> Drop for StopAll<'_, L> {
            fn drop(&mut self) {
                self.0.stop();
            }
        }
        let _stop_all = StopAll(self);
        let Self { view, pricing, limit, .. } = *self;
        let mut search = BestFirst::default();
        search.carry_on(Setting { pricing, limit, bound: None, uses_tiles: true });
        search.frontier.labels = Labels::for_field(view.size(), limit)?;
        search.frontier.keeps_to_band = true;
        for &Source { pos, cost } in self.sources {
            if self.owner(view.tiling().id(pos)) == thread && view.is_ground(pos) {
                search.frontier.offer(pos, L::starting(cost, pricing.scale))?;
            }
        }
        self.search(thread, inbox, &mut search, watch)?;
        Ok((search.frontier.labels, search.frontier.work))
    }

    fn search(
        &self,
        thread: usize,
        inbox: &Receiver<Message<L>>,
        search: &mut BestFirst<L>,
        watch: Watch<'_>,
    ) -> Result<()> {
        let (mut waits, mut pause) = (0, SLICE);
        let mut pace = Pace::new(&self.positions, thread);
        let cells = self.view.size().cells();
        let mut report = |area: u64| watch((area * self.senders.len() as u64).min(cells), cells);
        loop {
            let message = if let Ok(message) = inbox.try_recv() {
                if matches!(message, Message::Tile(..)) {
                    self.unfinished.fetch_sub(1, AcqRel);
                }
                message
            } else if let Some((rank, node)) = search.frontier.queue.peek() {
                if let Node::Cell(at) = node {
                    let tile = search.frontier.labels.tile(at.slot);
                    let (cost, ground) =
                        (tile.key.to_cost(self.pricing.scale), self.view.cost(tile.origin));
                    if tile.key.rank() == rank && !pace.allows(cost, ground) {
                        thread::yield_now();
                        continue;
                    }
                }
                search.frontier.queue.pop();
                self.take_on(thread, search, rank, node)?;
                if search.frontier.work >= pause {
                    pause = search.frontier.work + SLICE;
                    report(search.frontier.labels.area())?;
                    if search.is_over_budget() {
                        return Ok(());
                    }
                }
                continue;
            } else {
                pace.announce(WALL);
                waits += 1;
                let takes_turns = waits > FREE_WAITS + search.frontier.work / CELLS_PER_WAIT;
                if takes_turns || self.unfinished.fetch_sub(1, AcqRel) == 1 {
                    return Ok(());
                }
                // The tile that wakes this thread stands for it in the count from now on.
                loop {
                    match inbox.recv_timeout(Duration::from_millis(50)) {
                        Ok(message) => break message,
                        Err(_) => report(search.frontier.labels.area())?,
                    }
                }
            };
            let Message::Tile(origin, rows) = message else { return Ok(()) };
            for (place, &label) in rows.as_flattened().iter().enumerate() {
                if label < L::NEVER {
                    search.frontier.offer(origin.at_place(place), label)?;
                }
            }
        }
    }

    fn take_on(
        &self,
        thread: usize,
        search: &mut BestFirst<L>,
        rank: u64,
        node: Node,
    ) -> Result<()> {
        let slot = match node {
            Node::Hub(slot) => return search.leave_whole_hub(self.view, slot),
            Node::Cell(at) => at.slot,
        };
        let tile = search.frontier.labels.tile_mut(slot);
        let owner = self.owner(tile.id);
        if owner == thread {
            return search.tiles.visit(&mut search.frontier, self.view, slot, rank);
        }
        if std::mem::replace(&mut tile.key, L::NEVER) < L::NEVER {
            // A band spans the map, so nothing enters its tiles sideways and `rows` holds it all.
            tile.pending = 0;
            self.unfinished.fetch_add(1, AcqRel);
            drop(self.senders[owner].send(Message::Tile(tile.origin, tile.rows)));
        }
        Ok(())
    }
}
