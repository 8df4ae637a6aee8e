//! Answers questions from the tables, in whichever numbers they are.

use std::collections::HashMap;

use super::distance::Distance;
use super::graph::{Graph, Vertex};
use super::lookup::{Lookup, LookupMemory};
use super::prepared::{AnyTables, Index, on_tables};
use super::route::RouteMemory;
use crate::engines::{Attempt, Detail, PathQuestion};
use crate::progress::{Ticker, Watch};
use crate::steps::View;
use crate::{Path, Pos, Result, WALL};

/// For progress, what finding the distance between two cells counts as.
const CELLS_IN_LOOKUP: usize = 1 << 10;

/// One thread's memory for reading an index.
#[derive(Default)]
pub(crate) struct IndexMemory {
    short: (LookupMemory<u16>, RouteMemory<u16>),
    long: (LookupMemory<u32>, RouteMemory<u32>),
    real: (LookupMemory<f64>, RouteMemory<f64>),
}

impl IndexMemory {
    /// The distances that routes have looked up since this was last asked.
    pub(crate) fn take_work(&mut self) -> u64 {
        self.short.1.take_work() + self.long.1.take_work() + self.real.1.take_work()
    }

    pub(crate) fn memory(&self) -> usize {
        self.short.1.memory() + self.long.1.memory() + self.real.1.memory()
    }
}

impl Index {
    /// The cheapest route or that there is none, unless the walk along it gives up or the question
    /// bars it. The index must be fresh for the question's map.
    #[inline]
    pub(crate) fn path(
        &self,
        question: &PathQuestion<'_>,
        memory: &mut IndexMemory,
        watch: Watch<'_>,
    ) -> Result<Attempt> {
        if !question.view.is_restricted() {
            return self.unrestricted_path(question, memory, watch);
        }
        // Taking moves away makes no route cheaper.
        let (view, detail) = (question.view.unrestricted(), Detail::Route);
        Ok(
            match self.unrestricted_path(
                &PathQuestion { view, detail, ..*question },
                memory,
                watch,
            )? {
                Attempt::Answered(Some(path)) if !question.view.allows(&path) => Attempt::GaveUp,
                attempt => attempt,
            },
        )
    }

    fn unrestricted_path(
        &self,
        question: &PathQuestion<'_>,
        memory: &mut IndexMemory,
        watch: Watch<'_>,
    ) -> Result<Attempt> {
        let (graph, tree, ticker) =
            (Graph { view: &question.view }, &self.tree, &mut Ticker::new(watch));
        match &self.tables {
            AnyTables::U16(tables) => {
                Lookup { graph, tree, tables }.path(question, &mut memory.short, ticker)
            }
            AnyTables::U32(tables) => {
                Lookup { graph, tree, tables }.path(question, &mut memory.long, ticker)
            }
            AnyTables::F64(tables) => {
                Lookup { graph, tree, tables }.path(question, &mut memory.real, ticker)
            }
        }
    }

    /// Writes the costs of up to `limit` to `costs`, which holds infinity for every pair.
    pub(crate) fn matrix(
        &self,
        view: &View<'_>,
        (from, to): (&[Pos], &[Pos]),
        limit: f64,
        costs: &mut [f64],
        threads: usize,
        watch: Watch<'_>,
    ) -> Result<()> {
        let (graph, tree) = (Graph { view }, &self.tree);
        on_tables!(&self.tables, tables => {
            Lookup { graph, tree, tables }.matrix(from, to, limit, costs, threads, watch)
        })
    }
}

impl<T: Distance> Lookup<'_, T> {
    fn path(
        self,
        question: &PathQuestion<'_>,
        (lookup, memory): &mut (LookupMemory<T>, RouteMemory<T>),
        ticker: &mut Ticker<'_>,
    ) -> Result<Attempt> {
        let (mut cost, mut best) = (WALL, None);
        let member = |pos| self.tree.seat(self.graph.vertex(pos));
        for start in question.starts {
            for &goal in question.goals {
                ticker.tick(CELLS_IN_LOOKUP)?;
                let (from, to) = (member(start.pos), member(goal));
                let meeting = self.meet(from, to, lookup);
                let total = start.cost + self.tables.encoding.decode(meeting.length);
                if total < cost {
                    (cost, best) = (total, Some((from, to, meeting)));
                }
            }
        }
        let Some((from, to, meeting)) = best.filter(|_| cost <= question.limit) else {
            return Ok(Attempt::Answered(None));
        };
        let mut path = Path::cost_only(cost);
        if question.detail == Detail::Route {
            if question.starts.len() * question.goals.len() > 1 {
                self.meet(from, to, lookup);
            }
            let Some(route) = self.walk(from, to, meeting, lookup, memory) else {
                return Ok(Attempt::GaveUp);
            };
            erase_loops(route);
            path.cells.try_reserve_exact(route.len())?;
            let mut through = None;
            for &vertex in &*route {
                if vertex.is_cell() {
                    path.push(self.graph.pos(vertex), through.take())?;
                } else {
                    through = self.graph.view.portal(vertex.number());
                }
            }
        }
        Ok(Attempt::Answered(Some(path)))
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
