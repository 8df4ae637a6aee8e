//! The work on a tree that goes in slices: reading its routes, and repairing it.

use fearless_simd::Level;

use super::reading::{RouteReading, Scope};
use super::repair::{Edits, Repair};
use super::routes::Routes;
use super::{PathTree, Roots};
use crate::Result;
use crate::engines::best_first::{BestFirst, Setting};
use crate::number::Label;
use crate::progress::{Meter, Status};
use crate::steps::{Pricing, View};

/// Until the routes are read, a turn of this much work is taken at that for every so many moves
/// that are asked for.
const TURN: u64 = 256;
const MOVES_FOR_TURN: u32 = 128;

/// Routes that are being read.
pub(crate) struct Reading<L> {
    progress: RouteReading,
    routes: Option<Routes<L>>,
    moves_asked: u32,
}

impl<L: Label> PathTree<L> {
    fn reading(&self, roots: &Roots<'_>, scope: Scope, level: Level) -> Result<Reading<L>> {
        let pricing = Pricing { direction: roots.direction, scale: self.scale, level };
        let mut routes = Routes::new(&roots.view);
        let progress = RouteReading::begin(&mut routes, &self.labels, scope, pricing)?;
        Ok(Reading { progress, routes: Some(routes), moves_asked: 0 })
    }

    /// A reading of all routes for [`read_with`](Self::read_with), unless they are read.
    pub(crate) fn whole_reading(
        &self,
        roots: &Roots<'_>,
        level: Level,
    ) -> Result<Option<Reading<L>>> {
        self.routes.get().is_none().then(|| self.reading(roots, Scope::Whole, level)).transpose()
    }

    /// Advances a reading of all routes. When that is done the tree has them.
    pub(crate) fn read_with(
        &self,
        whole: &mut Reading<L>,
        roots: &Roots<'_>,
        meter: &mut Meter,
    ) -> Result<Status> {
        let status = whole.advance(self, roots, meter)?;
        if let Some(routes) = whole.routes.take_if(|_| status == Status::Done) {
            self.routes.get_or_init(|| routes);
        }
        Ok(status)
    }

    /// Advances the tree's own reading, which it begins if it has none.
    pub(crate) fn read_on(
        &mut self,
        roots: &Roots<'_>,
        scope: Scope,
        level: Level,
        meter: &mut Meter,
    ) -> Result<Status> {
        let begun = self.shared_reading.get_mut().and_then(Option::take);
        if self.routes.get().is_some() {
            return Ok(Status::Done);
        }
        let mut reading =
            begun.map_or_else(|| self.reading(roots, scope, level).map(Box::new), Ok)?;
        let status = reading.advance(self, roots, meter)?;
        match (status, scope) {
            (Status::Done, Scope::Pads) => self.routes_of_pads = reading.routes,
            (Status::Done, _) => {
                self.routes = reading.routes.map_or_else(Default::default, Into::into);
            }
            _ => self.shared_reading = Some(reading).into(),
        }
        Ok(status)
    }

    /// Has a move that was found by cell pay for a little of the reading, so that those who ask for
    /// many soon look them up, and no call does much.
    pub(super) fn read_a_little(&self, roots: &Roots<'_>) {
        let Some(mut shared) = self.shared_reading.try_lock() else { return };
        if shared.is_none() {
            *shared = self.reading(roots, Scope::Whole, Level::new()).ok().map(Box::new);
        }
        shared.take_if(|reading| {
            reading.moves_asked += 1;
            reading.moves_asked % MOVES_FOR_TURN == 0
                && !matches!(
                    self.read_with(reading, roots, Meter::default().allow(TURN)),
                    Ok(Status::Paused(_))
                )
        });
    }

    /// The routes must have been read. If it `keeps_answers`, the tree gives those that it has now
    /// until the repair is done. Where the edits alone would spend its budget, none begins.
    pub(crate) fn begin_repair(
        &mut self,
        view: &View<'_>,
        edits: Edits,
        setting: Setting,
        keeps_answers: bool,
    ) -> Result<()> {
        let Some(routes) = self.routes.get_mut().filter(|_| edits.suit_repair(&self.labels)) else {
            return Ok(());
        };
        self.routes_of_pads = None;
        if keeps_answers {
            self.labels.keep_earlier()?;
            routes.keep_earlier()?;
        }
        let mut search = BestFirst::default();
        search.carry_on(setting);
        search.frontier.marks_dirty = true;
        *self.repair =
            Some(Box::new((Repair::begin(view, edits, routes, &mut self.labels)?, search)));
        Ok(())
    }

    /// After it has given up or failed, the tree is of no more use but for the answers that it kept.
    pub(crate) fn repair_on(&mut self, roots: &Roots<'_>, meter: &mut Meter) -> Result<Status> {
        let (Some((repair, search)), Some(routes)) =
            (self.repair.as_deref_mut(), self.routes.get_mut())
        else {
            return Ok(Status::GaveUp);
        };
        std::mem::swap(search.labels_mut(), &mut self.labels);
        let status = repair.advance(roots, search, routes, meter);
        std::mem::swap(search.labels_mut(), &mut self.labels);
        if status == Ok(Status::Done) {
            self.labels.drop_earlier();
            routes.drop_earlier();
        }
        self.repair.take_if(|_| !matches!(status, Ok(Status::Paused(_))));
        status
    }

    /// Whether anyone has wanted its routes.
    pub(crate) fn were_routes_wanted(&self) -> bool {
        self.routes.get().is_some() || self.shared_reading.try_lock().is_none_or(|it| it.is_some())
    }

    /// Whether it shows other labels than it has.
    pub(crate) fn is_half_repaired(&self) -> bool {
        self.labels.keeps_earlier()
    }
}

impl<L: Label> Reading<L> {
    fn advance(
        &mut self,
        tree: &PathTree<L>,
        roots: &Roots<'_>,
        meter: &mut Meter,
    ) -> Result<Status> {
        let routes = self.routes.as_mut();
        routes.map_or(Ok(Status::Done), |it| self.progress.advance(roots, &tree.labels, it, meter))
    }
}
