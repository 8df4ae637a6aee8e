//! Seeded property tests that hold every engine to a naive oracle.

mod fields;
mod jump;
mod many;
pub(crate) mod oracle;
mod paths;
pub(crate) mod random;
mod wavefront;

use fearless_simd::Level;

use crate::Searcher;
use crate::search::Engine;

/// Every instruction-set level for which there are kernels, and that this machine can run.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [best.as_sse2().map(Level::Sse2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}

/// A searcher that uses `engine` wherever it applies, or with `None` leaves it to the planner.
pub(crate) fn searcher(engine: Option<Engine>, level: Level) -> Searcher {
    let mut searcher = Searcher::new();
    for scratch in searcher.workers(4) {
        (scratch.insist, scratch.level) = (engine, level);
    }
    searcher
}

/// For the planner and for each engine, a searcher at every level.
pub(crate) fn searchers() -> Vec<Vec<Searcher>> {
    let engines = Engine::ALL.iter().copied().map(Some).chain([None]);
    engines
        .map(|engine| levels().into_iter().map(|level| searcher(engine, level)).collect())
        .collect()
}
