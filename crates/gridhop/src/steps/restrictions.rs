//! The rules of a question's options: what each takes away from a map, or makes dearer there.

use std::sync::Arc;

use super::footprint::Footprint;
use crate::map::Map;
use crate::map::barriers::TRAPPED;
use crate::map::cells::Cells;
use crate::memory::{try_collect, try_filled};
use crate::progress::{Ticker, Watch};
use crate::sort::Sort;
use crate::sparse::SparseMap;
use crate::{Error, MAX_COST, Pos, Result, Source, WALL};

/// The options as they were given, by cell.
#[derive(Debug, Clone, Default)]
pub(crate) struct Obstacles {
    pub(crate) avoid: Vec<Pos>,
    pub(crate) without: Vec<String>,
    pub(crate) penalties: Vec<(Pos, f64)>,
    pub(crate) stop_at: Vec<Pos>,
}

/// What they come to on the map of a unit's positions. They never make a route cheaper.
#[derive(Default)]
pub(crate) struct Restrictions {
    /// The positions of each tile that count as walls, if any do.
    pub(super) avoided: Option<Arc<SparseMap<u64>>>,
    /// The names and tags of portals that are off, sorted.
    pub(super) without: Vec<String>,
    pub(super) altered: Option<Box<Altered>>,
}

/// A snapshot of the map, edited to have the penalties, and a trap wherever a walker must stop.
pub(super) struct Altered {
    pub(super) map: Map,
    pub(super) marks: Arc<Marks>,
    pub(super) may_halt_on_pads: bool,
}

/// Sets of positions by tile, which stay the same whatever is edited.
#[derive(Default)]
pub(super) struct Marks {
    /// Those that cover a cell with a penalty, and the halts.
    pub(super) altered: SparseMap<u64>,
    /// Those that stop a walker, whom no jump takes from there either.
    pub(super) halts: SparseMap<u64>,
}

/// The sorted positions that a question spares.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spared<'a> {
    pub(crate) by_avoid: &'a [Source],
    pub(crate) by_stop_at: &'a [Source],
}

pub(super) fn mark(set: &mut SparseMap<u64>, map: &Map, pos: Pos) -> Result<()> {
    set.get_or_insert(map.tiling.id(pos), || 0).map(|cells| *cells |= pos.bit())
}

#[inline(always)]
pub(super) fn is_marked(set: &SparseMap<u64>, map: &Map, pos: Pos) -> bool {
    set.get(map.tiling.id(pos)).is_some_and(|cells| cells & pos.bit() != 0)
}

/// Those of one cell go by size, so that they always add up to the same.
fn sort_by_cell(penalties: &mut [(Pos, f64)]) {
    penalties.arrange_by_key(|&(pos, penalty)| (pos.order(), penalty.to_bits()));
}

impl Obstacles {
    #[inline]
    pub(crate) fn are_none(&self) -> bool {
        self.avoid.is_empty() && self.without.is_empty() && !self.alter_cells()
    }

    /// Puts the penalties in the order of the cells.
    pub(crate) fn sort(&mut self) {
        sort_by_cell(&mut self.penalties);
    }

    /// Those of one cell, once they are sorted.
    pub(crate) fn penalties_at(&self, cell: Pos) -> &[(Pos, f64)] {
        let rest =
            &self.penalties[self.penalties.partition_point(|it| it.0.order() < cell.order())..];
        &rest[..rest.iter().take_while(|it| it.0 == cell).count()]
    }

    #[inline]
    pub(crate) fn alter_cells(&self) -> bool {
        !self.penalties.is_empty() || !self.stop_at.is_empty()
    }
}

impl Restrictions {
    /// `map` is that of the footprint's positions.
    pub(crate) fn new(
        (map, footprint): (&Map, Footprint<'_>),
        obstacles: &Obstacles,
        spared: Spared<'_>,
        watch: Watch<'_>,
    ) -> Result<Self> {
        let (mut without, mut avoided) = (obstacles.without.clone(), SparseMap::default());
        without.arrange();
        let is_spared = |pos| Source::cost_at(spared.by_avoid, pos).is_some();
        for &cell in &obstacles.avoid {
            if footprint.size == 1 {
                if !is_spared(map.size.check(cell)?) {
                    mark(&mut avoided, map, cell)?;
                }
            } else if !footprint.covering(map.size.check(cell)?).any(is_spared) {
                footprint.covering(cell).try_for_each(|pos| mark(&mut avoided, map, pos))?;
            }
        }
        let altered = (obstacles.alter_cells())
            .then(|| Altered::new((map, footprint), obstacles, spared.by_stop_at, watch))
            .transpose()?
            .filter(|altered| !altered.marks.altered.is_empty());
        let avoided = (!avoided.is_empty()).then(|| avoided.into());
        Ok(Self { avoided, without, altered: altered.map(Box::new) })
    }

    /// The same sorted obstacles on a later state of the map, in a time that follows the positions
    /// that may have changed since.
    pub(crate) fn after(
        &self,
        edited: &[Pos],
        map: (&Map, Footprint<'_>),
        obstacles: &Obstacles,
    ) -> Result<Self> {
        let altered =
            self.altered.as_ref().map(|it| it.after(edited, map, obstacles)).transpose()?;
        let (avoided, without) = (self.avoided.clone(), self.without.clone());
        Ok(Self { avoided, without, altered: altered.map(Box::new) })
    }
}

/// What a cell costs a unit with all of its penalties.
fn penalised(footprint: Footprint<'_>, cell: Pos, penalties: &[(Pos, f64)]) -> Result<f64> {
    let penalty = penalties.iter().map(|it| it.1).sum::<f64>();
    let cost = footprint.cell_cost(cell) + penalty;
    if cost > MAX_COST && cost < WALL {
        Err(Error::BadPenalty { pos: cell, penalty })
    } else {
        Ok(cost)
    }
}

impl Altered {
    fn new(
        (whole, footprint): (&Map, Footprint<'_>),
        obstacles: &Obstacles,
        spared: &[Source],
        watch: Watch<'_>,
    ) -> Result<Self> {
        let (mut map, mut marks, mut may_halt_on_pads) =
            (whole.snapshot(), Marks::default(), false);
        let penalties = (footprint, &obstacles.penalties[..]);
        add_penalties(&mut map, &mut marks.altered, penalties, &mut Ticker::new(watch))?;
        for &cell in &obstacles.stop_at {
            let covering = footprint.covering(whole.size.check(cell)?);
            for pos in covering.filter(|&pos| Source::cost_at(spared, pos).is_none()) {
                map.barriers.raise(whole.tiling, pos, TRAPPED)?;
                let pads = whole.portals.pads(whole.size, watch)?.get(whole.tiling.id(pos));
                may_halt_on_pads |= pads.is_some_and(|pads| pads.all & pos.bit() != 0);
                mark(&mut marks.halts, whole, pos)?;
                mark(&mut marks.altered, whole, pos)?;
            }
        }
        Ok(Self { map, marks: marks.into(), may_halt_on_pads })
    }

    fn after(
        &self,
        edited: &[Pos],
        (whole, footprint): (&Map, Footprint<'_>),
        obstacles: &Obstacles,
    ) -> Result<Self> {
        let (mut map, Marks { altered, halts }) = (whole.snapshot(), &*self.marks);
        if !obstacles.penalties.is_empty() {
            map.cells = self.map.cells.clone();
            for &pos in edited {
                let mut cost = whole.cells.get(pos);
                if is_marked(altered, whole, pos) {
                    cost = cost.max(dearest_penalised(footprint, pos, obstacles)?);
                }
                if cost != map.cells.get(pos) {
                    map.cells.set(pos, cost)?;
                }
            }
        }
        if !halts.is_empty() {
            map.barriers = self.map.barriers.clone();
            for &pos in edited {
                let trap = if is_marked(halts, whole, pos) { TRAPPED } else { 0 };
                map.barriers.set(
                    whole.tiling,
                    pos,
                    whole.barriers.flags(whole.tiling, pos) | trap,
                )?;
            }
        }
        Ok(Self { map, marks: self.marks.clone(), may_halt_on_pads: !halts.is_empty() })
    }
}

/// The most that any cell costs that has a penalty and that a position covers.
fn dearest_penalised(footprint: Footprint<'_>, pos: Pos, obstacles: &Obstacles) -> Result<f64> {
    footprint.covered(pos).try_fold(0.0, |most: f64, cell| match obstacles.penalties_at(cell) {
        [] => Ok(most),
        penalties => Ok(most.max(penalised(footprint, cell, penalties)?)),
    })
}

fn add_penalties(
    map: &mut Map,
    altered: &mut SparseMap<u64>,
    (footprint, penalties): (Footprint<'_>, &[(Pos, f64)]),
    ticker: &mut Ticker<'_>,
) -> Result<()> {
    let size = map.size;
    for &(pos, penalty) in penalties {
        if !(size.check(pos).map(|_| 0.0..=MAX_COST)?).contains(&penalty) {
            return Err(Error::BadPenalty { pos, penalty });
        }
    }
    let mut penalties = try_collect(penalties.iter().copied().filter(|&(_, it)| it > 0.0))?;
    sort_by_cell(&mut penalties);
    // Past this many, taking in all costs again is quicker than an edit for each.
    let is_dense = penalties.len() as u64 > (size.cells() / 16).max(64);
    let mut costs = try_filled(0.0, if is_dense { size.cells() as usize } else { 0 })?;
    for (row, costs) in costs.chunks_mut(size.width as usize).enumerate() {
        ticker.tick(costs.len())?;
        map.cells.read_costs(size.pos(row * costs.len()), costs);
    }
    for repeats in penalties.chunk_by(|a, b| a.0 == b.0) {
        let (cell, cost) = (repeats[0].0, penalised(footprint, repeats[0].0, repeats)?);
        for pos in footprint.covering(cell) {
            ticker.tick(4)?;
            mark(altered, map, pos)?;
            match costs.get_mut(size.index_of(pos)) {
                Some(held) => *held = held.max(cost),
                None if cost > map.cells.get(pos) => map.cells.set(pos, cost)?,
                None => {}
            }
        }
    }
    if is_dense {
        map.cells = Cells::from_costs(size, costs.into_iter())?;
    }
    Ok(())
}
