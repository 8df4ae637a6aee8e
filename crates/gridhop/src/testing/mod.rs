//! Seeded property tests that hold every engine to a naive oracle.

mod fields;
mod jump;
mod many;
pub(crate) mod oracle;
mod paths;
pub(crate) mod random;
mod wavefront;

use fearless_simd::{Level, Simd};

use crate::Searcher;
use crate::search::Engine;

/// Every instruction-set level that this machine can run.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        best.as_sse2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_avx2().map(Simd::level),
        best.as_avx512().map(Simd::level),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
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
