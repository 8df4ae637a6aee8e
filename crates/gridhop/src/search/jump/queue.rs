//! The open list: buckets of nearly equal keys, each a stack.
//!
//! Visits leave a bucket in no exact order, so a cell may be visited again at a lower cost. That
//! happens seldom, and costs far less than keeping a heap in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Result;
use crate::sparse::bytes_of;

/// The number of buckets at hand. Later ones wait in a heap.
const WINDOW: usize = 2048;
const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Default)]
pub(super) struct Queue {
    /// The top of each stack, which means something only while its bit in `filled` is set.
    tops: Vec<u32>,
    filled: [u64; WINDOW / 64],
    /// For each item, the one below it.
    below: Vec<u32>,
    /// The bucket that is the first of the window, and the place in the window reached so far.
    first: u64,
    cursor: usize,
    later: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Queue {
    /// Empties the queue, and starts it at this bucket.
    pub(super) fn reset(&mut self, first: u64) {
        self.tops.resize(WINDOW, NONE);
        self.filled.fill(0);
        self.below.clear();
        self.later.clear();
        (self.first, self.cursor) = (first, 0);
    }

    /// Adds an item. Items are numbered from 0 in the order in which they are added.
    #[inline(always)]
    pub(super) fn push(&mut self, bucket: u64) -> Result<()> {
        let item = self.below.len() as u32;
        self.below.try_reserve(1)?;
        let place = bucket.saturating_sub(self.first).max(self.cursor as u64);
        let below = if place < WINDOW as u64 {
            self.stack(place as usize, item)
        } else {
            self.later.try_reserve(1)?;
            self.later.push(Reverse((bucket, item)));
            NONE
        };
        self.below.push(below);
        Ok(())
    }

    /// Puts an item on top of a stack, and gives the former top.
    #[inline(always)]
    fn stack(&mut self, place: usize, item: u32) -> u32 {
        let word = &mut self.filled[place / 64 % (WINDOW / 64)];
        let none_if_empty = (*word >> (place % 64) & 1).wrapping_sub(1) as u32;
        *word |= 1 << (place % 64);
        std::mem::replace(&mut self.tops[place], item) | none_if_empty
    }

    /// Takes an item from the lowest bucket, and gives that bucket too.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u64, u32)> {
        let mut word = self.cursor / 64;
        while self.filled[word] == 0 {
            word += 1;
            if word == WINDOW / 64 {
                self.move_window()?;
                word = 0;
            }
        }
        let bit = self.filled[word].trailing_zeros();
        self.cursor = word * 64 + bit as usize;
        let item = self.tops[self.cursor];
        let below = self.below[item as usize];
        self.tops[self.cursor] = below;
        self.filled[word] ^= u64::from(below == NONE) << bit;
        Some((self.first + self.cursor as u64, item))
    }

    #[cold]
    fn move_window(&mut self) -> Option<()> {
        self.first = self.later.peek()?.0.0;
        while let Some(&Reverse((bucket, item))) = self.later.peek() {
            if bucket - self.first >= WINDOW as u64 {
                break;
            }
            self.later.pop();
            self.below[item as usize] = self.stack((bucket - self.first) as usize, item);
        }
        Some(())
    }

    pub(super) fn memory(&self) -> usize {
        let later = self.later.capacity() * size_of::<(u64, u32)>();
        bytes_of(&self.tops) + bytes_of(&self.below) + later
    }
}
