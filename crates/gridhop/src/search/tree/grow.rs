//! Computes a tree afresh.

use super::{Tree, split};
use crate::parallel::Watch;
use crate::search::frontier::{Ending, Frontier, Setting};
use crate::search::lane::Lane;
use crate::search::route::Attempt;
use crate::search::{Engine, Scratch};
use crate::{Result, Source};

impl<L: Lane> Tree<L> {
    /// Uses a thread for each of `workers`.
    pub(in crate::search) fn grow(
        setting: Setting<'_>,
        seeds: &[Source],
        workers: &mut [Scratch],
        watch: Watch<'_>,
    ) -> Result<Attempt<Self>> {
        let splits = workers.len() > 1 && setting.engine == Engine::Tiles;
        let shared = if splits { split::labels(setting, seeds, workers, watch)? } else { None };
        let mut tree =
            Self::empty(setting.view.grid, if shared.is_some() { 0.0 } else { setting.limit })?;
        tree.scale = setting.scale;
        if let Some(labels) = shared {
            tree.labels = labels;
        } else {
            let scratch = &mut workers[0];
            let mut frontier = Frontier::new(setting, &mut tree.labels, &mut scratch.queue);
            frontier.add_seeds(seeds)?;
            let ending = frontier.run(u64::MAX, watch)?;
            scratch.stats.record(setting.engine.name(), frontier.work);
            if ending == Ending::GaveUp {
                return Ok(Attempt::GaveUp);
            }
        }
        if setting.scale.may_overflow(setting.view.grid, tree.labels.area())
            && tree.labels.near_overflow(tree.labels.slots())
        {
            return Ok(Attempt::Overflowed);
        }

        Ok(Attempt::Answered(tree))
    }
}
