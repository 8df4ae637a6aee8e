//! Advances a search in slices, and tells the watch between them.

use fearless_simd::Level;

use super::choice::steps_apart;
use super::payoff::nanoseconds_for_cell;
use crate::Result;
use crate::answer::Engine;
use crate::engines::PathQuestion;
use crate::engines::flood::Flood;
use crate::progress::{Meter, Status, Watch};

/// How long a search has to itself before the flood begins, in rough nanoseconds as all here.
const HEAD_START: u64 = 100_000;

/// The flood gets one part in this many of the search's time.
const FLOOD_SHARE: u64 = 32;

/// The same once the search has taken far longer than the distance between its ends explains.
const SUSPECT_FLOOD_SHARE: u64 = 4;
const TIME_FOR_SQUARE_STEP: u64 = 200;

pub(super) struct Driver<'a> {
    pub(super) watch: Watch<'a>,
    /// The cells of the map, which is all that a search can cover.
    pub(super) cells: u64,
    pub(super) slice: u64,
}

impl Driver<'_> {
    pub(super) fn report(&mut self, covered: u64) -> Result<()> {
        (self.watch)(covered.min(self.cells), self.cells)
    }

    /// Advances a search until it is done or gives up.
    #[inline]
    pub(super) fn finish(
        &mut self,
        meter: &mut Meter,
        mut advance: impl FnMut(&mut Meter) -> Result<Status>,
    ) -> Result<Status> {
        loop {
            match advance(meter.allow(self.slice))? {
                Status::Paused(covered) => self.report(covered)?,
                ended => return Ok(ended),
            }
        }
    }
}

/// A flood from the goals, which takes turns with the searches of one question.
pub(super) struct SealCheck<'a> {
    /// There is none if the plan has none, and none once it has met a start.
    flood: Option<&'a mut Option<Box<Flood>>>,
    level: Level,
    has_begun: bool,
    pub(super) meter: Meter,
    searched_for: u64,
}

/// How a search with a flood beside it has ended.
#[derive(PartialEq)]
pub(super) enum Ending {
    Done,
    GaveUp,
    /// The flood has shown that there is no route.
    Sealed,
}

impl<'a> SealCheck<'a> {
    pub(super) fn new(flood: Option<&'a mut Option<Box<Flood>>>, level: Level) -> Self {
        Self { flood, level, has_begun: false, meter: Meter::default(), searched_for: 0 }
    }

    /// Advances a search until it is done or gives up, or the goals are found sealed off.
    #[inline]
    pub(super) fn finish(
        &mut self,
        question: &PathQuestion<'_>,
        engine: Engine,
        driver: &mut Driver<'_>,
        meter: &mut Meter,
        mut advance: impl FnMut(&mut Meter) -> Result<Status>,
    ) -> Result<Ending> {
        let pace = nanoseconds_for_cell(engine, &question.view);
        loop {
            // Turns grow with the time spent, so that they soon cost nothing.
            let turn = (self.searched_for / 2).max(HEAD_START) / pace;
            let (before, turn) = (meter.work(), if self.flood.is_some() { turn } else { u64::MAX });
            match advance(meter.allow(turn.min(driver.slice)))? {
                Status::Done => return Ok(Ending::Done),
                Status::GaveUp => return Ok(Ending::GaveUp),
                Status::Paused(covered) if turn >= driver.slice => driver.report(covered)?,
                Status::Paused(_) => {}
            }
            self.searched_for += (meter.work() - before) * pace;
            if self.finds_sealed(question)? {
                return Ok(Ending::Sealed);
            }
        }
    }

    /// Gives the flood its turn.
    fn finds_sealed(&mut self, question: &PathQuestion<'_>) -> Result<bool> {
        let PathQuestion { view, starts, goals, .. } = question;
        let steps = u64::from(steps_apart(question).min(1 << 24));
        let is_suspect = starts[0].pos.floor == goals[0].floor
            && self.searched_for > TIME_FOR_SQUARE_STEP * steps * steps;
        let share = if is_suspect { SUSPECT_FLOOD_SHARE } else { FLOOD_SHARE };
        let allowed = self.searched_for / share / nanoseconds_for_cell(Engine::Flood, view);
        let to_begin = if self.has_begun { 0 } else { (starts.len() + goals.len()) as u64 };
        let (Some(flood), Some(turn)) =
            (&mut self.flood, allowed.checked_sub(self.meter.work() + to_begin))
        else {
            return Ok(false);
        };
        let flood = flood.get_or_insert_default();
        if !std::mem::replace(&mut self.has_begun, true) {
            self.meter.count(to_begin);
            flood.begin(view, starts)?;
            goals.iter().try_for_each(|&goal| flood.add(view, goal))?;
        }
        let status = flood.advance(view, self.level, self.meter.allow(turn))?;
        if flood.has_met_start() {
            self.flood = None;
            return Ok(false);
        }
        Ok(status == Status::Done)
    }

    /// The flood, while it has met no start.
    pub(super) fn flood(&self) -> Option<&Flood> {
        self.flood.as_deref()?.as_deref()
    }
}
