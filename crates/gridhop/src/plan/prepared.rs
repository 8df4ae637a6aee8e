//! What a grid keeps as its index.

use std::fmt;
use std::sync::Arc;

use super::payoff::{self, Calibration};
use crate::Pos;
use crate::engines::index::Index;
use crate::engines::landmarks::{Aim, Landmarks};
use crate::engines::{Layout, PathQuestion};
use crate::slim::IS_SLIM;
use crate::steps::{Stamp, View};

pub(super) const HAS_LABELS: bool = !IS_SLIM;

/// An index, with what is known of the searches that it competes with.
pub(crate) struct Prepared {
    pub(super) content: Content,
    pub(super) calibration: Calibration,
    /// The state of the map that it knows.
    pub(super) stamp: Stamp,
}

pub(super) enum Content {
    Labels(Box<Index>),
    Landmarks(Arc<Landmarks>, NoLabels),
    /// Not even one landmark fits in this many bytes.
    Nothing(u64),
}

/// Why an index has no hub labels.
#[derive(Clone, Copy)]
pub(super) enum NoLabels {
    /// They need about this many bytes, or over this many where that `is_rough`.
    TooLarge {
        needed: u64,
        is_rough: bool,
        budget: u64,
    },
    TooSlow,
    /// They would take longer to build than they save the one batch that the index is for.
    Unpaid,
    Unsupported,
}

impl Prepared {
    #[inline]
    pub(crate) fn is_fresh(&self, view: &View<'_>) -> bool {
        self.stamp == view.stamp()
    }

    #[inline]
    pub(crate) fn labels(&self) -> Option<&Index> {
        match &self.content {
            Content::Labels(index) if HAS_LABELS => Some(index),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn landmarks(&self) -> Option<&Arc<Landmarks>> {
        if let Content::Landmarks(landmarks, _) = &self.content { Some(landmarks) } else { None }
    }

    /// What its landmarks know of the goals, unless they show that there is no route.
    pub(super) fn aim(&self, question: &PathQuestion<'_>) -> Option<Aim> {
        let layout = Layout::of(question.view.size());
        let starts = question.starts.iter().map(|start| layout.locate(start.pos));
        Aim::new(self.landmarks()?, starts, question.goals.iter().map(|&goal| layout.locate(goal)))
    }

    /// Whether it is likely to be quicker than a plain search.
    #[inline]
    pub(super) fn serves_path(&self, question: &PathQuestion<'_>) -> bool {
        match self.labels() {
            Some(index) => payoff::serves_path((index, self.calibration), question),
            None => self.calibration.favours_landmarks(1, 1),
        }
    }

    /// Likewise. Landmarks find each pair's route, where one search would serve a row or a column.
    pub(super) fn serves_matrix(
        &self,
        view: &View<'_>,
        from: &[Pos],
        to: &[Pos],
        limit: f64,
    ) -> bool {
        match self.labels() {
            Some(index) => payoff::serves_matrix((index, self.calibration), view, from, to, limit),
            None => self.calibration.favours_landmarks(from.len().max(to.len()), 2),
        }
    }

    pub(crate) fn memory(&self) -> usize {
        match &self.content {
            Content::Labels(index) => index.memory(),
            Content::Landmarks(landmarks, _) => landmarks.memory(),
            Content::Nothing(_) => 0,
        }
    }
}

pub(super) fn mebibytes(bytes: u64) -> String {
    let mebibytes = bytes as f64 / f64::from(1 << 20);
    let digits = if bytes > 0 && mebibytes < 0.1 { 3 } else { 1 };
    format!("{mebibytes:.digits$} MiB").replace(".0 ", " ")
}

impl fmt::Display for NoLabels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooLarge { needed, is_rough, budget } => {
                // Rounded up, it is a budget that holds them.
                let rounded = if is_rough {
                    needed
                } else {
                    needed.div_ceil(1 << 20).saturating_mul(1 << 20)
                };
                write!(f, "need {}{}", if is_rough { "over " } else { "" }, mebibytes(rounded))?;
                if needed > budget {
                    write!(f, " and the budget is {}", mebibytes(budget))
                } else {
                    f.write_str(" and the system refuses that")
                }
            }
            Self::TooSlow => f.write_str("would gain little on this map"),
            Self::Unpaid => f.write_str("would not pay for this batch"),
            Self::Unsupported => f.write_str("take no knight's steps"),
        }
    }
}

impl fmt::Display for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = mebibytes(self.memory() as u64);
        match &self.content {
            Content::Labels(_) => write!(f, "hub labels, {size}"),
            Content::Landmarks(landmarks, reason) => {
                let plural = if landmarks.count() == 1 { "" } else { "s" };
                write!(f, "{} landmark{plural}, {size}, as hub labels {reason}", landmarks.count())
            }
            Content::Nothing(budget) => {
                write!(f, "empty, as nothing fits in {}", mebibytes(*budget))
            }
        }
    }
}
