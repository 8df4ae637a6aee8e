//! Each cell's next move towards its source.
//!
//! A move is *tight* if it gives a cell just the label that it has. Most cells have a *parent*: a
//! neighbour with a lower label, from which a step is tight. The rest are sources or
//! [orphans](super::orphans).

use super::orphans::Orphans;
use crate::engines::frontier::{Address, Labels};
use crate::engines::line;
use crate::heading::Heading;
use crate::number::Label;
use crate::portal::StoredPortal;
use crate::{Pos, Source, Wrap};

#[derive(Clone, Copy)]
pub(crate) struct NextMove<'a> {
    pub(crate) to: Pos,
    pub(crate) portal: Option<&'a StoredPortal>,
}

#[derive(Clone)]
pub(crate) struct Routes<L> {
    /// By slot and place, the headings in which a cell has parents. For an orphan they are those
    /// of all its tight steps.
    pub(super) tight: Vec<[u8; 64]>,
    pub(super) orphans: Orphans<L>,
    pub(super) wrap: Wrap,
}

impl<L: Label> Routes<L> {
    #[inline(always)]
    pub(super) fn tight_at(&mut self, at: Address) -> &mut u8 {
        &mut self.tight[at.slot as usize][at.place % 64]
    }

    #[inline]
    pub(super) fn next_move(
        &self,
        labels: &Labels<L>,
        pos: Pos,
        sources: &[Source],
    ) -> Option<NextMove<'_>> {
        let (at, size) = (labels.find(pos), labels.layout.size);
        let steps = match self.orphans.get(at) {
            Some(orphan) if orphan.steps == 0 => {
                let (to, portal) = self.orphans.jump_back(orphan.portal, pos, size)?;
                return Some(NextMove { to, portal: Some(portal) });
            }
            Some(orphan) => orphan.steps,
            None => self.tight[at.slot as usize][at.place],
        };
        let straight = if let [source] = sources { line::course(pos, source.pos) } else { None };
        let heading = match straight {
            Some((heading, _)) if steps & heading.bit() != 0 => heading,
            _ => Heading::in_set(steps).next()?,
        };
        Some(NextMove { to: heading.neighbour(pos, size, self.wrap)?, portal: None })
    }
}
