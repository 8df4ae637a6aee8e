//! The latest edits, from which fields and the index catch up with a grid.

use std::collections::VecDeque;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Pos;
use crate::portal::StoredPortal;

/// After more edits than this, starting afresh is about as quick as catching up.
pub(crate) const KEPT: usize = 4096;

/// A number that is higher than all given before in this process.
pub(crate) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Names one state of one grid. Clones share their stamps until they are edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u64);

#[derive(Debug, Clone)]
pub(crate) enum Change {
    /// The cell's cost, or what bars the way out of it, has changed.
    Cell(Pos),
    /// The portal was added or removed. A forced link also changes its first cell.
    Portal(StoredPortal),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Journal {
    /// No state has a stamp, and no change is kept, until someone asks for a stamp.
    now: OnceLock<Stamp>,
    /// Each change, with the state that it was made to.
    changes: VecDeque<(Stamp, Change)>,
}

impl Journal {
    pub(crate) fn stamp(&self) -> Stamp {
        *self.now.get_or_init(|| Stamp(unique_number()))
    }

    /// One that knows the present state, and none before it.
    pub(super) fn snapshot(&self) -> Self {
        Self { now: self.stamp().into(), changes: VecDeque::new() }
    }

    pub(super) fn record(&mut self, change: Change) {
        if let Some(now) = self.now.get_mut() {
            if self.changes.len() == KEPT {
                self.changes.pop_front();
            }
            self.changes.push_back((*now, change));
            *now = Stamp(unique_number());
        }
    }

    /// The changes since a state, or `None` if that is too old or another grid's.
    pub(crate) fn since(&self, stamp: Stamp) -> Option<impl Iterator<Item = &Change>> {
        let first = if Some(&stamp) == self.now.get() {
            self.changes.len()
        } else {
            self.changes.binary_search_by_key(&stamp, |entry| entry.0).ok()?
        };
        Some(self.changes.range(first..).map(|entry| &entry.1))
    }

    pub(super) fn memory(&self) -> usize {
        self.changes.capacity() * size_of::<(Stamp, Change)>()
    }
}
