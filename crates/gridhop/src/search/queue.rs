//! The priority queue of the cell and tile engines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::labels::MOST_SLOTS;
use crate::Result;

const FIRST_HUB: u32 = MOST_SLOTS * 64;

#[derive(Debug, Clone, Copy)]
pub(super) enum Node {
    /// A place in the tile with a slot. The tile engine ignores the place.
    Cell { slot: u32, place: usize },
    /// The group whose portal has a slot.
    Hub(u32),
}

/// Pops the least rank first, and among equals the least tie-breaker.
#[derive(Debug, Default)]
pub(super) struct Queue(BinaryHeap<Reverse<u128>>);

impl Queue {
    #[inline(always)]
    pub(super) fn push(&mut self, rank: u64, tie: u32, node: Node) -> Result<()> {
        if self.0.len() == self.0.capacity() {
            self.0.try_reserve(1)?;
        }
        let node = match node {
            Node::Cell { slot, place } => slot * 64 + place as u32,
            Node::Hub(slot) => FIRST_HUB + slot,
        };
        self.0.push(Reverse(u128::from(rank) << 64 | u128::from(tie) << 32 | u128::from(node)));
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u64, Node)> {
        self.0.pop().map(unpack)
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Option<(u64, Node)> {
        self.0.peek().copied().map(unpack)
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn memory(&self) -> usize {
        self.0.capacity() * size_of::<u128>()
    }
}

#[inline(always)]
fn unpack(Reverse(entry): Reverse<u128>) -> (u64, Node) {
    let node = match entry as u32 {
        hub @ FIRST_HUB.. => Node::Hub(hub - FIRST_HUB),
        cell => Node::Cell { slot: cell / 64, place: cell as usize % 64 },
    };
    ((entry >> 64) as u64, node)
}
