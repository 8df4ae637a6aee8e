//! The priority queue of the cell engine, and of hubs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::labels::{Address, MOST_SLOTS};
use crate::Result;
use crate::memory::try_collect;
use crate::sort::Sort;

const FIRST_HUB: u32 = MOST_SLOTS * 64;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Node {
    Cell(Address),
    /// The group whose portal has a slot.
    Hub(u32),
}

/// Pops the least rank first, and among equals the least tie-breaker.
#[derive(Debug, Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<u128>>);

impl Queue {
    #[inline(always)]
    pub(crate) fn push(&mut self, rank: u64, tie: u32, node: Node) -> Result<()> {
        if self.0.len() == self.0.capacity() {
            self.0.try_reserve(1)?;
        }
        let node = match node {
            Node::Cell(Address { slot, place }) => slot * 64 + place as u32,
            Node::Hub(slot) => FIRST_HUB + slot,
        };
        self.0.push(Reverse(u128::from(rank) << 64 | u128::from(tie) << 32 | u128::from(node)));
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(u64, Node)> {
        self.0.pop().map(unpack)
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<(u64, Node)> {
        self.0.peek().copied().map(unpack)
    }

    /// Takes out all cells, and gives the slots of their tiles in order.
    pub(crate) fn take_cells(&mut self) -> Result<Vec<u32>> {
        let slot =
            |entry| if let (_, Node::Cell(at)) = unpack(entry) { Some(at.slot) } else { None };
        let mut slots = try_collect(self.0.iter().copied().filter_map(slot))?;
        self.0.retain(|&entry| slot(entry).is_none());
        slots.arrange();
        slots.dedup();
        Ok(slots)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn memory(&self) -> usize {
        self.0.capacity() * size_of::<u128>()
    }
}

#[inline(always)]
fn unpack(Reverse(entry): Reverse<u128>) -> (u64, Node) {
    let node = match entry as u32 {
        hub @ FIRST_HUB.. => Node::Hub(hub - FIRST_HUB),
        cell => Node::Cell(Address { slot: cell / 64, place: cell as usize % 64 }),
    };
    ((entry >> 64) as u64, node)
}
