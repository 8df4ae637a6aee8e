//! Maps from small whole numbers, such as tile ids, whose size follows the keys in use.
//!
//! A look-up is two loads and no hashing, and the order of entries is the same in every run.

use crate::Result;
use crate::memory::{bytes_of, try_push};
use crate::simd::prefetch_at;

const PAGE: usize = 256;

/// A map from keys to numbers, in which 0 stands for no entry.
#[derive(Debug, Clone, Default)]
pub(crate) struct Directory {
    /// For each run of `PAGE` keys, its page. Page 0 stays blank.
    page_of: Vec<u32>,
    pages: Vec<[u32; PAGE]>,
    runs_in_use: Vec<u32>,
}

impl Directory {
    #[inline(always)]
    pub(crate) fn get(&self, key: u32) -> u32 {
        let page = self.page_of.get(key as usize / PAGE).copied().unwrap_or(0);
        self.pages.get(page as usize).map_or(0, |page| page[key as usize % PAGE])
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u32) {
        let page = self.page_of.get(key as usize / PAGE).copied().unwrap_or(0);
        prefetch_at(self.pages.as_flattened(), page as usize * PAGE + key as usize % PAGE);
    }

    /// The numbers of a key and of the one on each side.
    #[inline(always)]
    pub(crate) fn get_three(&self, middle: u32) -> [u32; 3] {
        let place = middle as usize % PAGE;
        if place == 0 || place == PAGE - 1 {
            return self.get_across_pages(middle);
        }
        let page = self.page_of.get(middle as usize / PAGE).copied().unwrap_or(0);
        (self.pages.get(page as usize))
            .map_or([0; 3], |page| [page[place - 1], page[place], page[place + 1]])
    }

    /// The least key from this one on that has a number, with that number.
    #[inline]
    pub(crate) fn first_from(&self, key: u32) -> Option<(u32, u32)> {
        let runs = self.page_of.iter().enumerate().skip(key as usize / PAGE);
        runs.filter(|&(_, &page)| page != 0).find_map(|(run, &page)| {
            let (page, first) =
                (&self.pages[page as usize], (key as usize).saturating_sub(run * PAGE));
            let place = first + page[first..].iter().position(|&number| number != 0)?;
            Some(((run * PAGE + place) as u32, page[place]))
        })
    }

    #[cold]
    fn get_across_pages(&self, middle: u32) -> [u32; 3] {
        [middle.wrapping_sub(1), middle, middle.wrapping_add(1)].map(|key| self.get(key))
    }

    #[inline]
    pub(crate) fn set(&mut self, key: u32, value: u32) -> Result<()> {
        let run = key as usize / PAGE;
        if self.page_of.get(run).is_none_or(|&page| page == 0) {
            self.add_page(run)?;
        }
        self.pages[self.page_of[run] as usize][key as usize % PAGE] = value;
        Ok(())
    }

    #[cold]
    fn add_page(&mut self, run: usize) -> Result<()> {
        if self.page_of.len() <= run {
            self.page_of.try_reserve(run + 1 - self.page_of.len())?;
            self.page_of.resize(run + 1, 0);
        }
        self.pages.try_reserve(self.runs_in_use.len() + 2 - self.pages.len())?;
        try_push(&mut self.runs_in_use, run as u32)?;
        self.pages.resize(self.runs_in_use.len() + 1, [0; PAGE]);
        self.page_of[run] = self.runs_in_use.len() as u32;
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        for run in self.runs_in_use.drain(..) {
            self.page_of[run as usize] = 0;
        }
        self.pages.truncate(1);
    }

    pub(crate) fn memory(&self) -> usize {
        bytes_of(&self.page_of) + bytes_of(&self.pages) + bytes_of(&self.runs_in_use)
    }
}

/// A map from keys to values, which it keeps in the order of their insertion.
#[derive(Debug, Clone)]
pub(crate) struct SparseMap<T> {
    directory: Directory,
    entries: Vec<(u32, T)>,
}

impl<T> Default for SparseMap<T> {
    fn default() -> Self {
        Self { directory: Directory::default(), entries: Vec::new() }
    }
}

impl<T> SparseMap<T> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn get(&self, key: u32) -> Option<&T> {
        let place = self.directory.get(key).checked_sub(1)?;
        Some(&self.entries[place as usize].1)
    }

    /// Whether it has a key, or the one before or after.
    #[inline(always)]
    pub(crate) fn has_any_of_three(&self, middle: u32) -> bool {
        self.directory.get_three(middle) != [0; 3]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        let place = self.directory.get(key).checked_sub(1)?;
        Some(&mut self.entries[place as usize].1)
    }

    #[inline]
    pub(crate) fn get_or_insert(&mut self, key: u32, make: impl FnOnce() -> T) -> Result<&mut T> {
        let mut place = self.directory.get(key) as usize;
        if place == 0 {
            self.entries.try_reserve(1)?;
            place = self.entries.len() + 1;
            self.directory.set(key, place as u32)?;
            self.entries.push((key, make()));
        }
        Ok(&mut self.entries[place - 1].1)
    }

    pub(crate) fn reserve(&mut self, more: usize) -> Result<()> {
        Ok(self.entries.try_reserve(more)?)
    }

    pub(crate) fn remove(&mut self, key: u32) {
        let Some(place) = self.directory.get(key).checked_sub(1) else { return };
        self.entries.swap_remove(place as usize);
        // Both keys have their pages already, so neither `set` can fail.
        let _ = self.directory.set(key, 0);
        if let Some(&(moved, _)) = self.entries.get(place as usize) {
            let _ = self.directory.set(moved, place + 1);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.entries.iter().map(|(key, value)| (*key, value))
    }

    pub(crate) fn clear(&mut self) {
        self.directory.clear();
        self.entries.clear();
    }

    pub(crate) fn memory(&self) -> usize {
        self.directory.memory() + bytes_of(&self.entries)
    }
}
