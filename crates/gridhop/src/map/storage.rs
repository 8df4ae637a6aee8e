//! Where the cells lie in memory, such that a copy of a map and an edit of one are both quick.
//!
//! All cells begin in one array, which copies share. While they do, an edit goes to a *page*: a
//! square of 32×32 cells that stands in for that part of the array. A page has a rim of one cell,
//! so a tile and the cells round it are always in one page or all in the array.
//!
//! Each edit also tidies a little. Pages go back into an array that is no longer shared. Where
//! they cover much of one that still is, they take its place altogether.

use std::sync::Arc;

use super::palette::WALL_CODE;
use crate::memory::bytes_of;
use crate::shared_map::{Leaf, SharedMap};
use crate::{Pos, Result, Size, WALL};

/// The cells along a side of a page, without its rim and with it.
pub(crate) const PAGE: u32 = 32;
const SIDE: usize = PAGE as usize + 2;

/// A vector that is loaded from the last row may reach past its end.
const LENGTH: usize = SIDE * SIDE + 8;

#[derive(Debug, Clone)]
enum Array {
    Codes(Arc<Vec<u8>>),
    Costs(Arc<Vec<f64>>),
}

#[derive(Debug, Clone)]
enum Page {
    Codes(Arc<[u8; LENGTH]>),
    Costs(Arc<[f64; LENGTH]>),
}

#[derive(Clone, Copy)]
pub(crate) enum Stored<'a> {
    Codes(&'a [u8]),
    Costs(&'a [f64]),
}

/// Memory that holds a cell, its tile, and the cells of the map that touch that tile.
#[derive(Clone, Copy)]
pub(crate) struct Near<'a> {
    pub(crate) stored: Stored<'a>,
    /// The cell's place there, and how far apart the rows are.
    pub(crate) index: usize,
    pub(crate) stride: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Storage {
    size: Size,
    /// It is right wherever there is no page, and on the rim of that square. It is empty once
    /// there are pages everywhere.
    array: Array,
    pages: SharedMap<Page>,
    /// The page that tidying looks at next.
    turn: u32,
}

impl Storage {
    #[inline]
    pub(super) fn of_codes(size: Size, codes: Vec<u8>) -> Self {
        Self { size, array: Array::Codes(codes.into()), pages: SharedMap::default(), turn: 0 }
    }

    pub(super) fn of_costs(size: Size, costs: Vec<f64>) -> Self {
        Self { size, array: Array::Costs(costs.into()), pages: SharedMap::default(), turn: 0 }
    }

    #[inline(always)]
    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// All cells in their order, if they lie so.
    #[inline(always)]
    pub(crate) fn flat(&self) -> Option<Stored<'_>> {
        self.pages.is_empty().then(|| self.array())
    }

    #[inline(always)]
    fn array(&self) -> Stored<'_> {
        match &self.array {
            Array::Codes(codes) => Stored::Codes(codes),
            Array::Costs(costs) => Stored::Costs(costs),
        }
    }

    #[inline(always)]
    pub(crate) fn near(&self, pos: Pos) -> Near<'_> {
        if !self.pages.is_empty()
            && let Some(near) = self.near_in_page(pos)
        {
            return near;
        }
        let (index, stride) = (self.size.index_of(pos), self.size.width as usize);
        Near { stored: self.array(), index, stride }
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    fn near_in_page(&self, pos: Pos) -> Option<Near<'_>> {
        let stored = match self.pages.get(self.page_number(pos))? {
            Page::Codes(codes) => Stored::Codes(&codes[..]),
            Page::Costs(costs) => Stored::Costs(&costs[..]),
        };
        let index = (pos.y % PAGE + 1) as usize * SIDE + (pos.x % PAGE + 1) as usize;
        Some(Near { stored, index, stride: SIDE })
    }

    /// The cells of a row from `first` on, in pieces. There are `count` in all.
    #[inline]
    pub(crate) fn row(&self, first: Pos, count: usize) -> impl Iterator<Item = Stored<'_>> {
        let (mut pos, end) = (first, first.x + count as u32);
        std::iter::from_fn(move || {
            let left = end.checked_sub(pos.x).filter(|&left| left > 0)?;
            let length = if self.pages.is_empty() { left } else { left.min(PAGE - pos.x % PAGE) };
            let Near { stored, index, .. } = self.near(pos);
            pos.x += length;
            Some(stored.part(index, length as usize))
        })
    }

    #[inline(always)]
    fn page_number(&self, pos: Pos) -> u32 {
        let Size { width, height, .. } = self.size;
        (pos.floor * height.div_ceil(PAGE) + pos.y / PAGE) * width.div_ceil(PAGE) + pos.x / PAGE
    }

    /// The top left cell of a page, rim apart.
    fn page_origin(&self, number: u32) -> Pos {
        let (across, down) = (self.size.width.div_ceil(PAGE), self.size.height.div_ceil(PAGE));
        Pos::new(number % across * PAGE, number / across % down * PAGE, number / across / down)
    }

    /// For each row of a page and its rim: where that begins in the array and in the page, and its length.
    fn rows_of(&self, number: u32) -> impl Iterator<Item = (usize, usize, usize)> + use<> {
        let (size, origin) = (self.size, self.page_origin(number));
        let (left, end) = (origin.x.saturating_sub(1), (origin.x + PAGE + 1).min(size.width));
        (origin.y.saturating_sub(1)..(origin.y + PAGE + 1).min(size.height)).map(move |y| {
            let in_page = (y + 1 - origin.y) as usize * SIDE + (left + 1 - origin.x) as usize;
            (size.index_of(Pos { x: left, y, ..origin }), in_page, (end - left) as usize)
        })
    }

    /// Fails unless there is memory for a [`set`](Self::set).
    #[inline]
    pub(super) fn check_room(&self) -> Result<()> {
        self.pages.check_room()
    }

    /// Writes a cell's code, or if it has none, its cost. `table` has the costs of all other codes.
    pub(super) fn set(&mut self, pos: Pos, (code, cost): (Option<u8>, f64), table: &[f64; 256]) {
        fn write<T>(array: &mut Arc<Vec<T>>, index: usize, value: T) -> bool {
            Arc::get_mut(array).and_then(|all| all.get_mut(index)).map(|it| *it = value).is_some()
        }
        let is_in_place = match (&mut self.array, code) {
            (Array::Codes(codes), Some(code)) => write(codes, self.size.index_of(pos), code),
            (Array::Costs(costs), _) => write(costs, self.size.index_of(pos), cost),
            (Array::Codes(_), None) => false,
        };
        if is_in_place && self.pages.is_empty() {
            return;
        }
        let span = |at: u32, end: u32| at.saturating_sub(1) / PAGE..=(at + 1).min(end - 1) / PAGE;
        for top in span(pos.y, self.size.height).map(|row| row * PAGE) {
            for left in span(pos.x, self.size.width).map(|column| column * PAGE) {
                let number = self.page_number(Pos { x: left, y: top, ..pos });
                if !is_in_place {
                    self.add_page(number);
                }
                let place = (pos.y + 1 - top) as usize * SIDE + (pos.x + 1 - left) as usize;
                let page = self.pages.get_mut(number);
                page.into_iter().for_each(|page| page.set(place, (code, cost), table));
            }
        }
        if is_in_place { self.put_a_page_back() } else { self.leave_array_if_due() }
    }

    fn add_page(&mut self, number: u32) {
        fn copy<T: Copy>(
            array: &[T],
            rows: impl Iterator<Item = (usize, usize, usize)>,
            wall: T,
        ) -> Arc<[T; LENGTH]> {
            let mut page = [wall; LENGTH];
            for (from, to, length) in rows {
                page[to..][..length].copy_from_slice(&array[from..][..length]);
            }
            page.into()
        }
        if self.pages.get(number).is_none() {
            let page = match self.array() {
                Stored::Codes(codes) => Page::Codes(copy(codes, self.rows_of(number), WALL_CODE)),
                Stored::Costs(costs) => Page::Costs(copy(costs, self.rows_of(number), WALL)),
            };
            self.pages.get_or_insert(number, || page);
        }
    }

    /// The array must be this map's own, and hold what the pages do.
    fn put_a_page_back(&mut self) {
        let Some((number, _)) = self.pages.iter().next() else { return };
        let page = self.pages.remove(number);
        for (to, from, length) in self.rows_of(number) {
            match (&mut self.array, &page) {
                (Array::Codes(array), Some(Page::Codes(page))) => {
                    Arc::make_mut(array)[to..][..length].copy_from_slice(&page[from..][..length]);
                }
                (Array::Costs(array), Some(Page::Costs(page))) => {
                    Arc::make_mut(array)[to..][..length].copy_from_slice(&page[from..][..length]);
                }
                _ => {
                    unreachable!("pages of costs come with an array of codes that is never written")
                }
            }
        }
    }

    fn leave_array_if_due(&mut self) {
        let Size { width, height, floors } = self.size;
        let all = self.page_number(Pos::new(width - 1, height - 1, floors - 1)) + 1;
        if self.array().len() == 0 || self.pages.len() <= all as usize / 4 {
            return;
        }
        self.add_page(self.turn);
        self.turn = (self.turn + 1) % all;
        if self.pages.len() == all as usize {
            self.array = Array::Codes(Arc::default());
        }
    }

    pub(super) fn memory(&self) -> usize {
        let array = match &self.array {
            Array::Codes(codes) => bytes_of(codes),
            Array::Costs(costs) => bytes_of(costs),
        };
        let bytes = |(_, page): (u32, &Page)| if let Page::Codes(_) = page { 1 } else { 8 };
        array + self.pages.memory() + LENGTH * self.pages.iter().map(bytes).sum::<usize>()
    }
}

/// The pages of maps that are gone. After a long run of edits, freeing them all would be no small work.
#[derive(Default)]
pub(crate) struct OldPages(Vec<Leaf<Page>>);

impl OldPages {
    /// Takes over those that only this storage has, which is about to be dropped.
    pub(crate) fn keep(&mut self, storage: &Storage) {
        self.0.extend(storage.pages.unshared_leaves());
    }

    /// Frees a share of them, and so keeps up however many come.
    pub(crate) fn free_some(&mut self) {
        self.0.drain(..self.0.len().div_ceil(16));
    }
}

impl Page {
    fn set(&mut self, place: usize, (code, cost): (Option<u8>, f64), table: &[f64; 256]) {
        match (&mut *self, code) {
            (Self::Codes(codes), Some(code)) => Arc::make_mut(codes)[place] = code,
            (Self::Costs(costs), _) => Arc::make_mut(costs)[place] = cost,
            (Self::Codes(codes), None) => {
                let mut costs = codes.map(|code| table[usize::from(code)]);
                costs[place] = cost;
                *self = Self::Costs(costs.into());
            }
        }
    }
}

impl Stored<'_> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Codes(codes) => codes.len(),
            Self::Costs(costs) => costs.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn part(self, first: usize, length: usize) -> Self {
        match self {
            Self::Codes(codes) => Self::Codes(&codes[first..][..length]),
            Self::Costs(costs) => Self::Costs(&costs[first..][..length]),
        }
    }

    /// The cost of one of these cells, given that of each code.
    #[inline(always)]
    pub(crate) fn cost(self, index: usize, table: &[f64; 256]) -> f64 {
        match self {
            Self::Codes(codes) => table[usize::from(codes[index])],
            Self::Costs(costs) => costs[index],
        }
    }
}

#[test]
fn old_pages_go_a_share_at_a_time() {
    let mut storage = Storage::of_codes(Size::new(1024, 1024, 1), vec![1; 1 << 20]);
    let (_shares_array, mut old) = (storage.clone(), OldPages::default());
    (0..32)
        .for_each(|row| storage.set(Pos::new(9, PAGE * row + 9, 0), (Some(2), 2.0), &[0.0; 256]));
    old.keep(&storage);
    drop(storage);
    old.free_some();
    assert_eq!(old.0.iter().flat_map(|leaf| leaf.iter().flatten()).count(), 30);
    (0..30).for_each(|_| old.free_some());
    assert!(old.0.is_empty());
}
