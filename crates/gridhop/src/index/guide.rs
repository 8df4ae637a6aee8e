//! One question's use of an index: the grid's own, or one built for that question alone.

use std::borrow::Cow;
use std::collections::HashMap;
use std::time::Instant;

use super::IndexUse;
use super::crew::Crew;
use super::graph::{Graph, Vertex};
use super::lane::Lane;
use super::lookup::{Meeter, Reader};
use super::payoff::{self, Demand};
use super::prepared::{AnyTables, Budget, Index, on_tables};
use super::route::Walker;
use crate::error::try_filled;
use crate::grid::view::View;
use crate::parallel::Watch;
use crate::search::{Detail, PathQuestion, Scratch};
use crate::{Error, Matrix, Path, Pos, Result, Stats, WALL};

const ENGINE: &str = "index";

/// One thread's memory for reading an index.
#[derive(Default)]
pub(crate) struct IndexScratch {
    short: (Meeter<u16>, Walker<u16>),
    long: (Meeter<u32>, Walker<u32>),
    real: (Meeter<f64>, Walker<f64>),
}

impl IndexScratch {
    pub(crate) fn memory(&self) -> usize {
        self.short.1.memory() + self.long.1.memory() + self.real.1.memory()
    }
}

/// An index that is right for a question.
pub(crate) struct Guide<'a> {
    index: Cow<'a, Index>,
    /// The question's own view may lack the portals.
    view: View<'a>,
    /// Use it even where searching is quicker.
    insist: bool,
}

impl<'a> Guide<'a> {
    /// The grid's index if that is fresh, and otherwise a new one if `usage` and `demand` call for it.
    pub(crate) fn find(
        view: View<'a>,
        (usage, threads): (IndexUse, usize),
        demand: Demand<'_>,
        stats: &mut Stats,
        watch: Watch<'_>,
    ) -> Result<Option<Self>> {
        let (grid, insist) = (view.grid, usage == IndexUse::Always);
        if usage == IndexUse::Never || view.is_restricted() {
            return Ok(None);
        }
        if let Some(index) = grid.index.as_deref().filter(|index| index.is_fresh(grid)) {
            return Ok(Some(Self {
                index: Cow::Borrowed(index),
                view: View::whole(grid)?,
                insist,
            }));
        }
        let Some(budget) = (if insist { Some(Budget::ANY) } else { payoff::budget(grid, demand) })
        else {
            return Ok(None);
        };
        let view = View::whole(grid)?;
        // This target has no clock.
        let began = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
        match Index::build(
            &view,
            budget,
            &mut Crew::new(threads, &mut |_, _| watch(0, demand.answers())),
        ) {
            Ok(index) => {
                let (time, mebibytes) = (
                    began.map(|began| began.elapsed()).unwrap_or_default(),
                    index.memory() as f64 / f64::from(1 << 20),
                );
                stats.note(format!("index built in {time:.1?}, {mebibytes:.1} MiB"));
                Ok(Some(Self { index: Cow::Owned(index), view, insist }))
            }
            Err(Error::IndexTooLarge { .. } | Error::OutOfMemory) if !insist => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The cheapest route or that there is none, unless the question is left to a search.
    #[allow(clippy::option_option, reason = "no answer and no route are different things")]
    pub(crate) fn path(
        &self,
        question: &PathQuestion<'_>,
        scratch: &mut Scratch,
    ) -> Option<Option<Path>> {
        if !self.insist && !payoff::serves_path(&self.index, question) {
            return None;
        }
        let (graph, tree, memory) =
            (Graph { view: &self.view }, &self.index.tree, scratch.index.get_or_insert_default());
        let path = match &self.index.tables {
            AnyTables::U16(tables) => {
                Reader { graph, tree, tables }.path(question, &mut memory.short)
            }
            AnyTables::U32(tables) => {
                Reader { graph, tree, tables }.path(question, &mut memory.long)
            }
            AnyTables::F64(tables) => {
                Reader { graph, tree, tables }.path(question, &mut memory.real)
            }
        }?;
        scratch.stats.record(ENGINE, path.as_ref().map_or(0, |path| path.cells.len() as u64));
        Some(path)
    }

    /// The matrix, unless it is left to searches.
    pub(crate) fn matrix(
        &self,
        from: &[Pos],
        to: &[Pos],
        limit: f64,
        threads: usize,
        stats: &mut Stats,
        watch: Watch<'_>,
    ) -> Result<Option<Matrix>> {
        if !self.insist && !payoff::serves_matrix(&self.index, self.view.grid, from, to, limit) {
            return Ok(None);
        }
        let (graph, tree, rows, columns) =
            (Graph { view: &self.view }, &self.index.tree, from.len(), to.len());
        let mut costs = try_filled(WALL, rows.checked_mul(columns).ok_or(Error::OutOfMemory)?)?;
        on_tables!(&self.index.tables, tables => Reader { graph, tree, tables }.matrix(from, to, limit, &mut costs, threads, watch)?);
        stats.record(ENGINE, (rows + columns) as u64);
        Ok(Some(Matrix { rows, columns, costs }))
    }
}

impl<T: Lane> Reader<'_, T> {
    #[allow(clippy::option_option, reason = "as in `Guide::path`")]
    fn path(
        self,
        question: &PathQuestion<'_>,
        (meeter, walker): &mut (Meeter<T>, Walker<T>),
    ) -> Option<Option<Path>> {
        let (mut cost, mut best) = (WALL, None);
        for start in question.starts {
            for &goal in question.goals {
                let (from, to) = (self.place(start.pos)?, self.place(goal)?);
                let meeting = self.meet(from, to, meeter);
                let total = start.cost + self.tables.scale.decode(meeting.length);
                if total < cost {
                    (cost, best) = (total, Some((from, to, meeting)));
                }
            }
        }
        let Some((from, to, meeting)) = best.filter(|_| cost <= question.limit) else {
            return Some(None);
        };
        if question.detail == Detail::Cost {
            return Some(Some(Path::cost_only(cost)));
        }
        if question.starts.len() * question.goals.len() > 1 {
            self.meet(from, to, meeter);
        }
        let route = self.walk(from, to, meeting, meeter, walker)?;
        erase_loops(route);
        self.spell_out(route, cost).map(Some)
    }

    fn spell_out(self, route: &[Vertex], cost: f64) -> Option<Path> {
        let mut path = Path { cost, cells: Vec::with_capacity(route.len()), jumps: Vec::new() };
        let mut through = None;
        for &vertex in route {
            if !vertex.is_cell() {
                through = Some(self.graph.grid().portals.in_slot(vertex.number())?);
                continue;
            }
            let pos = self.graph.pos(vertex);
            match through.take() {
                Some(portal) => path.push_jump(pos, portal),
                None => path.cells.push(pos),
            }
        }
        Some(path)
    }
}

/// Cuts out every stretch that comes back to a vertex. On a cheapest route those cost nothing.
fn erase_loops(route: &mut Vec<Vertex>) {
    let mut sorted = route.clone();
    sorted.sort_unstable();
    if sorted.windows(2).all(|pair| pair[0] != pair[1]) {
        return;
    }
    let last_visits: HashMap<Vertex, usize> = route.iter().copied().zip(0..).collect();
    let (mut kept, mut at) = (0, 0);
    while let Some(&vertex) = route.get(at) {
        route[kept] = vertex;
        (kept, at) = (kept + 1, last_visits[&vertex] + 1);
    }
    route.truncate(kept);
}
