//! The kind of each cell: the code that it was made from, or was given later.

use std::sync::Arc;

use super::Map;
use super::cells::checked;
use crate::memory::{bytes_of, large_vec};
use crate::shared_map::SharedMap;
use crate::sort::Sort;
use crate::{Error, Pos, Result};

const MOST_KINDS: usize = 255;

#[derive(Debug, Clone)]
pub(crate) struct Kinds {
    /// By code. NaN stands for a code that is no kind.
    costs: Vec<f64>,
    original: Original,
    /// By tile: the cells that were given a kind, with those kinds.
    given: SharedMap<(u64, [u8; 64])>,
    /// By tile: the cells that were given a plain cost after that, and so have none.
    plain: SharedMap<u64>,
}

/// The kinds of the cells that were never edited.
#[derive(Debug, Clone)]
enum Original {
    /// No two cost the same, so a cell's cost tells its kind. They are by rising cost.
    ByCost(Vec<(f64, u8)>),
    Listed(Arc<Vec<u8>>),
}

impl Kinds {
    /// `in_use` has the cost and the code of each kind that some of the `cells` have.
    pub(super) fn new(costs: &[f64], mut in_use: Vec<(f64, u8)>, cells: &[u8]) -> Result<Self> {
        in_use.arrange_by(|a, b| a.0.total_cmp(&b.0));
        let original = if in_use.is_sorted_by(|a, b| a.0 < b.0) {
            Original::ByCost(in_use)
        } else {
            let mut listed = large_vec(cells.len())?;
            listed.extend_from_slice(cells);
            Original::Listed(listed.into())
        };
        let valid = |&cost| checked(cost, Pos::default).unwrap_or(f64::NAN);
        let costs = costs.iter().take(256).map(valid).collect();
        Ok(Self { costs, original, given: SharedMap::default(), plain: SharedMap::default() })
    }

    pub(crate) fn costs(&self) -> &[f64] {
        &self.costs
    }

    pub(crate) fn cost(&self, kind: u8) -> Result<f64> {
        let cost = self.costs.get(usize::from(kind)).filter(|cost| !cost.is_nan());
        cost.copied().ok_or(Error::UnknownKind { kind })
    }

    /// The code that the next new kind gets.
    pub(crate) fn free_code(&self) -> Result<u8> {
        let count = self.costs.iter().filter(|cost| !cost.is_nan()).count();
        let code = (0..=u8::MAX).find(|&code| self.cost(code).is_err());
        code.filter(|_| count < MOST_KINDS).ok_or(Error::TooManyKinds)
    }

    pub(crate) fn define(&mut self, kind: u8, cost: f64) {
        self.costs.resize(self.costs.len().max(usize::from(kind) + 1), f64::NAN);
        self.costs[usize::from(kind)] = cost;
    }

    /// The kind of a cell of the map, which has this cost there.
    #[inline]
    pub(crate) fn at(&self, map: &Map, pos: Pos, cost: f64) -> Option<u8> {
        let tile = map.tiling.id(pos);
        if self.plain.get(tile).is_some_and(|cells| cells & pos.bit() != 0) {
            return None;
        }
        match (self.given.get(tile), &self.original) {
            (Some((cells, kinds)), _) if cells & pos.bit() != 0 => Some(kinds[pos.place()]),
            (_, Original::Listed(kinds)) => Some(kinds[map.size.index_of(pos)]),
            (_, Original::ByCost(kinds)) => Some(kinds[kinds.partition_point(|it| it.0 < cost)].1),
        }
    }

    /// Fails unless there is memory for a [`set`](Self::set).
    #[inline]
    pub(crate) fn check_room(&self) -> Result<()> {
        self.given.check_room().and(self.plain.check_room())
    }

    /// Notes a cell's new kind, or that it has none.
    pub(crate) fn set(&mut self, map: &Map, pos: Pos, kind: Option<u8>) {
        let tile = map.tiling.id(pos);
        let Some(kind) = kind else {
            if self.plain.get(tile).is_none_or(|cells| cells & pos.bit() == 0) {
                *self.plain.get_or_insert(tile, || 0) |= pos.bit();
            }
            return;
        };
        self.plain.get_mut(tile).into_iter().for_each(|cells| *cells &= !pos.bit());
        let (cells, kinds) = self.given.get_or_insert(tile, || (0, [0; 64]));
        (*cells, kinds[pos.place()]) = (*cells | pos.bit(), kind);
    }

    pub(crate) fn memory(&self) -> usize {
        let listed = if let Original::Listed(kinds) = &self.original { bytes_of(kinds) } else { 0 };
        bytes_of(&self.costs) + listed + self.given.memory() + self.plain.memory()
    }
}
