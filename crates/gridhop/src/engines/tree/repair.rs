//! Brings a tree up to date after edits, in the manner of Ramalingam and Reps (1996).
//!
//! ```text
//!   0 1 2 3 4        0 1 # 3 4        0 1 # · ·        0 1 # 5 6
//!   1 2 3 4 5   →    1 2 3 4 5   →    1 2 3 4 5   →    1 2 3 4 5
//!                    an edit          cutting loose    searching again
//! ```
//!
//! First every cell that has lost its route forgets its label, and so in turn may the cells that
//! hung from it. Then the search carries on from the edges of those holes and from the edits, and
//! routes are read again where it has been. Cutting loose goes cell by cell, which is slower than a
//! fresh search, so it gives up when it has spent its budget.

use super::Roots;
use super::orphans::NONE;
use super::reading::{RouteReading, Scope, tight_steps};
use super::routes::Routes;
use crate::engines::best_first::BestFirst;
use crate::engines::frontier::{Address, Frontier, Labels};
use crate::engines::tiles::Kinship;
use crate::heading::{Heading, Headings};
use crate::memory::{try_extend, try_push};
use crate::number::Label;
use crate::portal::StoredPortal;
use crate::progress::{Meter, Status};
use crate::slim::IS_SLIM;
use crate::sort::Sort;
use crate::sparse::SparseMap;
use crate::steps::{Change, Landing, Pricing, View};
use crate::{Pos, Result, Source, Wrap};

/// It may cut loose one cell in this many.
const SHARE_CUT_LOOSE: u64 = 14;

/// And on top of that this many, so that small fields are repaired too.
const ALWAYS_CUT_LOOSE: u64 = 256;

/// What has changed on a map.
#[derive(Default)]
pub(crate) struct Edits {
    pub(crate) cells: Vec<Pos>,
    /// Those that were added or removed.
    portals: Vec<StoredPortal>,
}

impl Edits {
    pub(crate) fn of<'a>(changes: impl Iterator<Item = &'a Change>) -> Result<Self> {
        let mut edits = Self::default();
        for change in changes {
            match change {
                &Change::Cell(pos) => try_push(&mut edits.cells, pos)?,
                Change::Portal(portal) => try_push(&mut edits.portals, portal.clone())?,
            }
        }
        Ok(edits)
    }

    pub(crate) fn are_none(&self) -> bool {
        self.cells.is_empty() && self.portals.is_empty()
    }

    /// Whether they leave some of a repair's budget.
    pub(super) fn suit_repair<L: Label>(&self, labels: &Labels<L>) -> bool {
        let pads = self.portals.iter().map(|portal| portal.cells.len()).sum::<usize>();
        (self.cells.len() + pads) as u64 <= budget_for(labels)
    }
}

fn budget_for<L: Label>(labels: &Labels<L>) -> u64 {
    ALWAYS_CUT_LOOSE + labels.area() / SHARE_CUT_LOOSE
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    ListingEdits,
    CheckingEdits,
    CuttingLoose,
    /// Finding the best label that each unsettled cell gets from those that have kept theirs.
    Pulling,
    Offering,
    Searching,
    Reading,
    Cleaning,
}

impl Stage {
    /// What it counts as to take one item, which is as long as so many cells take in a tile.
    fn work_for_item(self) -> u64 {
        match self {
            // An edit is far from the last, and all of its cells' steps are priced.
            Self::ListingEdits | Self::CheckingEdits => 24,
            Self::CuttingLoose => 12,
            Self::Cleaning => 4,
            _ => 8,
        }
    }
}

/// It works on the labels of a search that has been told to carry on from them, and to mark tiles.
pub(super) struct Repair<L> {
    reading: Option<RouteReading>,
    stage: Stage,
    /// The edited cells and the pads of edited portals that are yet to be listed, and by tile, the
    /// cells that have been.
    edits: Vec<Pos>,
    edited_pads: Vec<Pos>,
    listed: SparseMap<u64>,
    /// The cells at either end of every edited move, and after them the cells cut loose.
    unsettled: Vec<Pos>,
    edited: usize,
    /// The place in the list that this stage has come to.
    next: usize,
    /// The cells that may have lost their route by the portal in a slot.
    jumped_to: Vec<(Pos, u32)>,
    offers: Vec<(Pos, L)>,
    /// The slots of the groups that must be entered again.
    closed_groups: Vec<u32>,
    /// The cells that it may still cut loose.
    budget: u64,
}

impl<L: Label> Repair<L> {
    pub(super) fn begin(
        view: &View<'_>,
        edits: Edits,
        routes: &mut Routes<L>,
        labels: &mut Labels<L>,
    ) -> Result<Self> {
        let (mut edited_pads, mut closed_groups) = (Vec::new(), Vec::new());
        for portal in edits.portals {
            try_extend(&mut edited_pads, portal.positions(view.size()))?;
            routes.orphans.portals.remove(portal.id.slot);
            close_group(portal.id.slot, routes, labels, &mut closed_groups)?;
        }
        let (reading, listed, unsettled, edited, next, jumped_to, offers) = Default::default();
        Ok(Self {
            reading,
            stage: Stage::ListingEdits,
            edits: edits.cells,
            edited_pads,
            listed,
            unsettled,
            edited,
            next,
            jumped_to,
            offers,
            closed_groups,
            budget: budget_for(labels),
        })
    }

    fn list(&mut self, view: &View<'_>, cells: impl Iterator<Item = Pos>) -> Result<()> {
        for pos in cells {
            let listed = self.listed.get_or_insert(view.tiling().id(pos), || 0)?;
            if std::mem::replace(listed, *listed | pos.bit()) & pos.bit() == 0 {
                try_push(&mut self.unsettled, pos)?;
            }
        }
        Ok(())
    }

    pub(super) fn advance(
        &mut self,
        roots @ Roots { view, .. }: &Roots<'_>,
        search: &mut BestFirst<L>,
        routes: &mut Routes<L>,
        meter: &mut Meter,
    ) -> Result<Status> {
        while self.stage < Stage::Searching {
            if meter.is_due() {
                return Ok(Status::Paused(0));
            }
            let before = (self.unsettled.len(), self.jumped_to.len());
            self.take_next_cell(roots, &mut search.frontier, routes)?;
            meter.count(self.stage.work_for_item());
            let listed = self.unsettled.len() - before.0;
            let spent = (listed + self.jumped_to.len().saturating_sub(before.1)) as u64;
            let Some(left) = self.budget.checked_sub(spent) else { return Ok(Status::GaveUp) };
            self.budget = left;
        }
        if self.stage == Stage::Searching {
            if search.advance(view, &[], meter)? != Status::Done {
                return Ok(Status::Paused(0));
            }
            let Frontier { labels, pricing, .. } = &search.frontier;
            if labels.might_overflow(view.dearest_move() * pricing.scale.unit())
                && labels.near_overflow(labels.dirty.iter().copied())
            {
                return Ok(Status::GaveUp);
            }
            let reading =
                self.reading.insert(RouteReading::begin(routes, labels, Scope::Dirty, *pricing)?);
            (reading.closed_groups, self.stage) =
                (std::mem::take(&mut self.closed_groups), Stage::Reading);
        }
        if let Some(reading) = self.reading.as_mut().filter(|_| self.stage == Stage::Reading) {
            match reading.advance(roots, search.labels(), routes, meter)? {
                Status::Done => self.stage = Stage::Cleaning,
                paused => return Ok(paused),
            }
        }
        while search.labels_mut().clean_one() {
            meter.count(self.stage.work_for_item());
            if meter.is_due() {
                return Ok(Status::Paused(0));
            }
        }
        Ok(Status::Done)
    }

    /// Does the present stage's work for one cell, or goes on to the next stage.
    #[inline(always)]
    fn take_next_cell(
        &mut self,
        Roots { view, sources, .. }: &Roots<'_>,
        frontier: &mut Frontier<L>,
        routes: &mut Routes<L>,
    ) -> Result<()> {
        if self.stage == Stage::ListingEdits {
            if let Some(pos) = self.edits.pop() {
                self.list(view, view.around(pos))?;
            } else if let Some(pad) = self.edited_pads.pop() {
                self.list(view, std::iter::once(pad))?;
            } else {
                (self.stage, self.edited) = (Stage::CheckingEdits, self.unsettled.len());
            }
            return Ok(());
        }
        let Self { unsettled, jumped_to, closed_groups, .. } = self;
        let (pricing, next) = (frontier.pricing, self.next);
        let (cell, labels) = (unsettled.get(next).copied(), &mut frontier.labels);
        let mut cutter =
            Cutter { view, pricing, labels, routes, lost: unsettled, jumped_to, closed_groups };
        if let Some((pos, portal)) = cutter.jumped_to.pop() {
            return cutter.cut_if_by(portal, pos);
        }
        self.next += 1;
        match (self.stage, cell) {
            (Stage::CheckingEdits, Some(pos)) if next < self.edited => cutter.check_edited(pos)?,
            (Stage::CheckingEdits, _) => {
                (self.stage, self.next) = (Stage::CuttingLoose, self.edited);
            }
            (Stage::CuttingLoose, Some(pos)) => cutter.cut_dependants(pos, self.budget)?,
            (Stage::CuttingLoose, None) => (self.stage, self.next) = (Stage::Pulling, 0),
            (Stage::Pulling, Some(pos)) => {
                let best = best_label(view, frontier, sources, pos);
                if best < L::NEVER {
                    try_push(&mut self.offers, (pos, best))?;
                }
            }
            (Stage::Pulling, None) => self.stage = Stage::Offering,
            _ => match self.offers.pop() {
                Some((pos, label)) => frontier.offer(pos, label)?,
                None => self.enter_closed_groups(view, frontier)?,
            },
        }
        Ok(())
    }

    fn enter_closed_groups(&mut self, view: &View<'_>, frontier: &mut Frontier<L>) -> Result<()> {
        self.stage = Stage::Searching;
        self.closed_groups.arrange();
        self.closed_groups.dedup();
        self.closed_groups.retain(|&slot| view.portal(slot).is_some_and(StoredPortal::is_group));
        for group in self.closed_groups.iter().filter_map(|&slot| view.portal(slot)) {
            let cells = view
                .entrances_among(&group.cells, frontier.pricing.direction)
                .map(|pos| (frontier.labels.get(pos), pos));
            if let Some((label, entry)) = cells.min_by_key(|(label, _)| label.rank()) {
                frontier.jump((group, Landing::Group), entry, label)?;
            }
        }
        Ok(())
    }
}

fn close_group<L: Label>(
    slot: u32,
    routes: &mut Routes<L>,
    labels: &mut Labels<L>,
    closed_groups: &mut Vec<u32>,
) -> Result<()> {
    routes.orphans.passages.remove(slot);
    labels.hubs.remove(slot);
    try_push(closed_groups, slot)
}

/// Forgets the labels that no route bears out any more.
struct Cutter<'a, L> {
    view: &'a View<'a>,
    pricing: Pricing,
    labels: &'a mut Labels<L>,
    routes: &'a mut Routes<L>,
    lost: &'a mut Vec<Pos>,
    jumped_to: &'a mut Vec<(Pos, u32)>,
    closed_groups: &'a mut Vec<u32>,
}

impl<L: Label> Cutter<'_, L> {
    fn check_edited(&mut self, pos: Pos) -> Result<()> {
        let at = self.labels.find(pos);
        self.labels.mark_dirty(at.slot)?;
        if self.labels.at(at) == L::NEVER {
            return Ok(());
        }
        let portal = self.routes.orphans.get(at).map_or(NONE, |orphan| orphan.portal);
        if !self.view.is_ground(pos)
            || portal != NONE && self.routes.orphans.portals.get(portal).is_none()
        {
            return self.cut(pos, at);
        }
        self.drop_steps(
            (pos, at),
            !tight_steps(
                self.view,
                self.labels,
                (self.pricing.direction, self.pricing.scale),
                pos,
                Kinship::Any,
            ),
        )
    }

    /// Takes away the moves from a cell that has been cut loose.
    #[inline(always)]
    fn cut_dependants(&mut self, pos: Pos, budget: u64) -> Result<()> {
        let (here, mut headings) = ((pos, self.labels.find(pos)), 0);
        if self.view.wrap() == Wrap::None
            && self.routes.orphans.are_none()
            && self.labels.is_inner(here.1)
            && let Some(tight) = self.routes.tight.without_knights(here.1.slot)?
        {
            // Most dependants have another parent. Telling which takes no branch, which could not be predicted.
            for &heading in self.view.neighbour_headings() {
                let (parents, back) =
                    (&mut tight[here.1.moved(heading).place % 64], heading.opposite().bit() as u8);
                let is_last = *parents == back;
                headings |= u16::from(is_last) << heading.index();
                *parents &= !(back * u8::from(!is_last));
            }
        } else {
            headings = Headings::MAX >> (16 - self.view.headings().len());
        }
        for heading in Heading::in_set(headings) {
            if let Some(other) = self.labels.beside(here, heading, self.view.wrap()) {
                self.drop_steps(other, heading.opposite().bit())?;
            }
        }
        if self.view.is_pad(pos) { self.list_jumps(pos, budget) } else { Ok(()) }
    }

    /// Lists the cells that a pad's jumps lead to, or of those just enough to overspend the budget.
    #[inline(never)]
    fn list_jumps(&mut self, pos: Pos, budget: u64) -> Result<()> {
        let view = self.view;
        for portal in view.portals_from(pos, self.pricing.direction) {
            let slot = portal.id.slot;
            if portal.is_group() {
                if self.routes.orphans.passages.get(slot).is_none_or(|it| it.entry != pos) {
                    continue;
                }
                close_group(slot, self.routes, self.labels, self.closed_groups)?;
            }
            let ends = portal.positions(view.size()).map(|end| (end, slot));
            try_extend(self.jumped_to, ends.take(budget as usize + 1 - self.jumped_to.len()))?;
        }
        Ok(())
    }

    fn cut_if_by(&mut self, portal: u32, pos: Pos) -> Result<()> {
        let at = self.labels.find(pos);
        let is_by = self.routes.orphans.get(at).is_some_and(|orphan| orphan.portal == portal);
        if is_by { self.cut(pos, at) } else { Ok(()) }
    }

    /// Takes some steps away from a cell's routes, and cuts it loose if they were the last.
    #[inline(always)]
    fn drop_steps(&mut self, (pos, at): (Pos, Address), headings: Headings) -> Result<()> {
        let tight = self.routes.tight.get(at);
        if tight & headings == 0 {
            return Ok(());
        }
        self.routes.tight.set(at, tight & !headings)?;
        let mut were_last = tight & !headings == 0;
        if let Some(orphan) = self.routes.orphans.get_mut(at) {
            were_last = orphan.steps != 0 && orphan.steps & !headings == 0;
            orphan.steps &= !headings;
        }
        if were_last { self.cut(pos, at) } else { Ok(()) }
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    fn cut(&mut self, pos: Pos, at: Address) -> Result<()> {
        if !IS_SLIM && !self.labels.tile(at.slot).dirty {
            self.prefetch_round(at.slot);
        }
        self.labels.mark_dirty(at.slot)?;
        self.labels.tile_mut(at.slot).forget(at.place);
        self.routes.tight.set(at, 0)?;
        self.routes.orphans.forget(at);
        try_push(self.lost, pos)
    }

    /// A hole is often a thin shadow, which would wait for the memory of each tile in turn.
    #[inline(never)]
    fn prefetch_round(&self, slot: u32) {
        for other in self.labels.slots_around::<true>(self.labels.tile(slot).id) {
            self.routes.tight.prefetch(other);
            self.labels.tile(other).prefetch();
        }
    }
}

/// The best label that any move or its own starting cost gives a cell.
#[inline(always)]
fn best_label<L: Label>(
    view: &View<'_>,
    frontier: &Frontier<L>,
    sources: &[Source],
    pos: Pos,
) -> L {
    if !view.is_ground(pos) {
        return L::NEVER;
    }
    let (labels, Pricing { direction, scale, .. }) = (&frontier.labels, frontier.pricing);
    let mut best = Source::cost_at(sources, pos).map_or(L::NEVER, |cost| L::starting(cost, scale));
    let here = (pos, labels.find(pos));
    for &heading in view.headings() {
        // Most neighbours are lost too, which is quicker to see than whether a step joins them.
        let earlier =
            labels.beside(here, heading, view.wrap()).map_or(L::NEVER, |(_, at)| labels.at(at));
        if earlier < best
            && let Some(step) = view.step(pos, heading, direction.reversed())
        {
            best = best.least(earlier + L::from_cost(step.cost, scale));
        }
    }
    view.jumps(pos, direction.reversed()).fold(best, |best, (portal, landing)| {
        best.least(match landing {
            Landing::At(other) => labels.get(other) + L::from_cost(portal.cost, scale),
            Landing::Group => labels.hubs.get(portal.id.slot).map_or(L::NEVER, |hub| hub.label),
        })
    })
}
