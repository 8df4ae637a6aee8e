//! Each cell's next move towards its source.
//!
//! A move is *tight* if it gives a cell just the label that it has. Most cells have a *parent*: a
//! neighbour with a lower label, from which a step is tight. The rest are sources or
//! [orphans](super::orphans).

use super::orphans::Orphans;
use super::tight::Tight;
use crate::engines::frontier::{Address, Labels};
use crate::engines::line;
use crate::heading::{Heading, Headings};
use crate::number::Label;
use crate::portal::StoredPortal;
use crate::steps::View;
use crate::{Pos, Result, Source, Wrap};

#[derive(Clone, Copy)]
pub(crate) struct NextMove<'a> {
    pub(crate) to: Pos,
    pub(crate) portal: Option<&'a StoredPortal>,
}

#[derive(Clone)]
pub(crate) struct Routes<L> {
    pub(super) tight: Tight,
    pub(super) orphans: Orphans<L>,
    wrap: Wrap,
}

impl<L: Label> Routes<L> {
    pub(super) fn new(view: &View<'_>) -> Self {
        Self { tight: Tight::new(view.has_knights()), orphans: Orphans::new(), wrap: view.wrap() }
    }

    /// From now on `next_move` gives what it does now, whatever changes.
    pub(super) fn keep_earlier(&mut self) -> Result<()> {
        self.orphans.keep_earlier();
        self.tight.keep_earlier()
    }

    pub(super) fn drop_earlier(&mut self) {
        self.tight.drop_earlier();
        self.orphans.drop_earlier();
    }

    /// The neighbours of a tile's cells that are their parents, if that tells all of their next moves
    /// but for knight's steps.
    #[inline]
    pub(super) fn only_parents(&self, slot: u32) -> Option<&[u8; 64]> {
        (self.wrap == Wrap::None && !self.orphans.has_had_any(slot))
            .then(|| self.tight.shown_neighbours(slot))?
    }

    /// Where the next move leads, if that is a step to a parent and no edge wraps.
    #[inline]
    pub(super) fn plain_step(&self, at: Address, pos: Pos, sources: &[Source]) -> Option<Pos> {
        let parents = self.only_parents(at.slot).filter(|_| !self.tight.has_knights())?;
        Some(chosen_step(parents[at.place % 64].into(), pos, sources)?.moved(pos, 1))
    }

    #[inline]
    pub(super) fn next_move(
        &self,
        labels: &Labels<L>,
        pos: Pos,
        sources: &[Source],
    ) -> Option<NextMove<'_>> {
        let (at, size) = (labels.find(pos), labels.layout.size);
        let steps = match self.orphans.shown(at) {
            Some(orphan) if orphan.steps == 0 => {
                let (to, portal) = self.orphans.jump_back(orphan.portal, pos, size)?;
                return Some(NextMove { to, portal: Some(portal) });
            }
            Some(orphan) => orphan.steps,
            None => self.tight.shown(at),
        };
        let to = chosen_step(steps, pos, sources)?.neighbour(pos, size, self.wrap)?;
        Some(NextMove { to, portal: None })
    }
}

/// Of a cell's steps to its parents, it takes the one along the line to the only source, or else the first.
#[inline]
fn chosen_step(steps: Headings, pos: Pos, sources: &[Source]) -> Option<Heading> {
    let straight = straight_to_source(pos, sources).filter(|it| steps & it.bit() != 0);
    straight.or_else(|| Heading::in_set(steps).next())
}

#[inline]
pub(super) fn straight_to_source(pos: Pos, sources: &[Source]) -> Option<Heading> {
    let [source] = sources else { return None };
    line::course(pos, source.pos).map(|(heading, _)| heading)
}
