//! The rules of a question's options: what each takes away from a map, or makes dearer there.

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
    /// The positions of each tile that count as walls.
    pub(super) avoided: SparseMap<u64>,
    /// The names and tags of portals that are off, sorted.
    pub(super) without: Vec<String>,
    pub(super) altered: Option<Box<Altered>>,
}

/// A snapshot of the map, edited to have the penalties, and a trap wherever a walker must stop.
pub(super) struct Altered {
    pub(super) map: Map,
    /// The positions of each tile that were edited.
    pub(super) cells: SparseMap<u64>,
    /// Those of them that are pads and stop a walker, whom no jump takes from there either.
    pub(super) halting_pads: SparseMap<u64>,
}

/// The sorted positions that a question spares.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spared<'a> {
    pub(crate) by_avoid: &'a [Source],
    pub(crate) by_stop_at: &'a [Source],
}

fn mark(set: &mut SparseMap<u64>, map: &Map, pos: Pos) -> Result<()> {
    set.get_or_insert(map.tiling.id(pos), || 0).map(|cells| *cells |= pos.bit())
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
        map: (&Map, Footprint<'_>),
        obstacles: &Obstacles,
        spared: Spared<'_>,
        watch: Watch<'_>,
    ) -> Result<Self> {
        Self::after(None, map, (obstacles, spared), watch)
    }

    /// The same, and sooner where it is given the map as the same sorted obstacles altered it before,
    /// with the positions that may have changed since.
    pub(crate) fn after(
        earlier: Option<((&Map, &Self), &[Pos])>,
        (map, footprint): (&Map, Footprint<'_>),
        (obstacles, spared): (&Obstacles, Spared<'_>),
        watch: Watch<'_>,
    ) -> Result<Self> {
        let mut restrictions = Self { without: obstacles.without.clone(), ..Self::default() };
        restrictions.without.arrange();
        let is_spared = |pos| Source::cost_at(spared.by_avoid, pos).is_some();
        for &cell in &obstacles.avoid {
            if footprint.size == 1 {
                if !is_spared(map.size.check(cell)?) {
                    mark(&mut restrictions.avoided, map, cell)?;
                }
            } else if !footprint.covering(map.size.check(cell)?).any(is_spared) {
                footprint
                    .covering(cell)
                    .try_for_each(|pos| mark(&mut restrictions.avoided, map, pos))?;
            }
        }
        if obstacles.alter_cells() {
            let (cells, halting_pads) = Default::default();
            let mut altered = Altered { map: map.snapshot(), cells, halting_pads };
            if let Some(((earlier, restrictions), edited)) =
                earlier.filter(|_| !obstacles.penalties.is_empty())
            {
                altered.map.cells =
                    restrictions.altered.as_ref().map_or(earlier, |it| &it.map).cells.clone();
                altered.cells =
                    restrictions.altered.as_ref().map(|it| it.cells.clone()).unwrap_or_default();
                edited
                    .iter()
                    .try_for_each(|&pos| altered.reprice(pos, (map, footprint), obstacles))?;
            } else {
                altered.add_penalties(footprint, &obstacles.penalties, &mut Ticker::new(watch))?;
            }
            for &cell in &obstacles.stop_at {
                let covering = footprint.covering(map.size.check(cell)?);
                for pos in covering.filter(|&pos| Source::cost_at(spared.by_stop_at, pos).is_none())
                {
                    altered.add_halt(map, pos, watch)?;
                }
            }
            restrictions.altered = (!altered.cells.is_empty()).then(|| altered.into());
        }
        Ok(restrictions)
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
    fn reprice(
        &mut self,
        pos: Pos,
        (map, footprint): (&Map, Footprint<'_>),
        obstacles: &Obstacles,
    ) -> Result<()> {
        let mut cost = map.cells.get(pos);
        for cell in footprint.covered(pos) {
            cost = cost.max(penalised(footprint, cell, obstacles.penalties_at(cell))?);
        }
        if cost > map.cells.get(pos) {
            mark(&mut self.cells, map, pos)?;
        }
        if cost == self.map.cells.get(pos) { Ok(()) } else { self.map.cells.set(pos, cost) }
    }

    fn add_penalties(
        &mut self,
        footprint: Footprint<'_>,
        penalties: &[(Pos, f64)],
        ticker: &mut Ticker<'_>,
    ) -> Result<()> {
        let size = self.map.size;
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
            self.map.cells.read_costs(size.pos(row * costs.len()), costs);
        }
        for repeats in penalties.chunk_by(|a, b| a.0 == b.0) {
            let (cell, cost) = (repeats[0].0, penalised(footprint, repeats[0].0, repeats)?);
            for pos in footprint.covering(cell) {
                ticker.tick(4)?;
                let dense = costs.get_mut(size.index_of(pos));
                if cost > dense.as_ref().map_or_else(|| self.map.cells.get(pos), |held| **held) {
                    mark(&mut self.cells, &self.map, pos)?;
                    match dense {
                        Some(held) => *held = cost,
                        None => self.map.cells.set(pos, cost)?,
                    }
                }
            }
        }
        if is_dense {
            self.map.cells = Cells::from_costs(size, costs.into_iter())?;
        }
        Ok(())
    }

    fn add_halt(&mut self, whole: &Map, pos: Pos, watch: Watch<'_>) -> Result<()> {
        self.map.barriers.raise(whole.tiling, pos, TRAPPED)?;
        let pads = whole.portals.pads(whole.size, watch)?.get(whole.tiling.id(pos));
        if pads.is_some_and(|pads| pads.all & pos.bit() != 0) {
            mark(&mut self.halting_pads, whole, pos)?;
        }
        mark(&mut self.cells, whole, pos)
    }
}
