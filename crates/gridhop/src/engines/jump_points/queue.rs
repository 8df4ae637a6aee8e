//! The open list: buckets of nearly equal keys, each a stack.
//!
//! Items leave a bucket in no exact order, so a cell may be visited again at a lower cost. That
//! mostly costs far less than keeping a heap in order, and the search's budget catches the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Room;
use super::visits::NONE;
use crate::memory::bytes_of;

/// The number of buckets at hand. Later ones wait in a heap.
const WINDOW: usize = 1024;

/// Items are numbers, which first come in order from 0. One that was taken may be added again.
pub(super) struct Queue {
    /// For each item, the one below it.
    below: Vec<u32>,
    /// The top of each stack.
    tops: [u32; WINDOW],
    filled: [u64; WINDOW / 64],
    /// The bucket that is the first of the window, and the word of `filled` reached so far.
    first: u32,
    cursor: usize,
    later: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Default for Queue {
    fn default() -> Self {
        let (below, later) = (Vec::new(), BinaryHeap::new());
        Self { below, tops: [NONE; WINDOW], filled: [0; WINDOW / 64], first: 0, cursor: 0, later }
    }
}

impl Queue {
    pub(super) fn reset(&mut self) {
        for (word, tops) in self.filled.iter_mut().zip(self.tops.as_chunks_mut::<64>().0) {
            if std::mem::take(word) != 0 {
                tops.fill(NONE);
            }
        }
        self.later.clear();
        (self.first, self.cursor) = (0, 0);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, bucket: u32, item: u32) -> Room<()> {
        // Rounding may put a key just under the last one taken.
        let place = (bucket.saturating_sub(self.first) as usize).max(self.cursor * 64);
        let below =
            if place < WINDOW { self.stack(place, item) } else { self.defer(bucket, item)? };
        match self.below.get_mut(item as usize) {
            Some(link) => *link = below,
            None => self.lengthen(below)?,
        }
        Ok(())
    }

    #[cold]
    fn lengthen(&mut self, link: u32) -> Room<()> {
        let more = self.below.len().max(256);
        self.below.try_reserve_exact(more)?;
        self.below.resize(self.below.len() + more, link);
        Ok(())
    }

    /// Puts an item on top of a stack, and gives the former top.
    #[inline(always)]
    fn stack(&mut self, place: usize, item: u32) -> u32 {
        self.filled[place / 64] |= 1 << (place % 64);
        std::mem::replace(&mut self.tops[place], item)
    }

    #[cold]
    fn defer(&mut self, bucket: u32, item: u32) -> Room<u32> {
        self.later.try_reserve(1)?;
        self.later.push(Reverse((bucket, item)));
        Ok(NONE)
    }

    /// Takes an item from the lowest bucket.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u32> {
        while self.filled[self.cursor % (WINDOW / 64)] == 0 {
            self.cursor += 1;
            if self.cursor == WINDOW / 64 {
                self.move_window()?;
            }
        }
        let word = self.cursor % (WINDOW / 64);
        let bit = self.filled[word].trailing_zeros() as usize % 64;
        let item = self.tops[word * 64 + bit];
        let below = self.below[item as usize];
        self.tops[word * 64 + bit] = below;
        self.filled[word] ^= u64::from(below == NONE) << bit;
        Some(item)
    }

    #[cold]
    fn move_window(&mut self) -> Option<()> {
        self.cursor = 0;
        self.first = self.later.peek()?.0.0;
        while let Some(&Reverse((bucket, item))) = self.later.peek()
            && let place @ ..WINDOW = (bucket - self.first) as usize
        {
            self.later.pop();
            self.below[item as usize] = self.stack(place, item);
        }
        Some(())
    }

    pub(super) fn memory(&self) -> usize {
        bytes_of(&self.below) + self.later.capacity() * size_of::<(u32, u32)>()
    }
}
