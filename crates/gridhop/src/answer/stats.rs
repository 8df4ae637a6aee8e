//! Which engines were planned for a question, and the work that each did.

use std::fmt;

use crate::tiling::places;

/// Every way of working that a plan can choose, in the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Engine {
    Index,
    WordWavefront,
    SmallWavefront,
    Wavefront,
    Walk,
    Nearby,
    Landmarks,
    Breadth,
    JumpPoints,
    Repair,
    Tiles,
    Cells,
    Flood,
}

impl Engine {
    pub(crate) const ALL: [Self; 13] = [
        Self::Index,
        Self::WordWavefront,
        Self::SmallWavefront,
        Self::Wavefront,
        Self::Walk,
        Self::Nearby,
        Self::Landmarks,
        Self::Breadth,
        Self::JumpPoints,
        Self::Repair,
        Self::Tiles,
        Self::Cells,
        Self::Flood,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::WordWavefront => "one-word wavefront",
            Self::SmallWavefront => "whole-map wavefront",
            Self::Wavefront => "bit wavefront",
            Self::Walk => "direct walk",
            Self::Nearby => "nearby tile search",
            Self::Landmarks => "search by landmarks",
            Self::JumpPoints => "jump point search",
            Self::Breadth => "breadth-first search",
            Self::Repair => "field repair",
            Self::Tiles => "tile search",
            Self::Cells => "cell search",
            Self::Flood => "flood from the goals",
        }
    }
}

/// A set of engines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Engines(u16);

impl Engines {
    #[inline(always)]
    pub(crate) fn has(self, engine: Engine) -> bool {
        self.0 >> engine as u16 & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn with(self, engine: Engine) -> Self {
        Self(self.0 | 1 << engine as u16)
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = Engine> {
        places(self.0.into()).map(|place| Engine::ALL[place])
    }
}

impl FromIterator<Engine> for Engines {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Engine>>(engines: I) -> Self {
        engines.into_iter().fold(Self::default(), Self::with)
    }
}

/// Which engines worked on a question, and how much. See [`Searcher::stats`](crate::Searcher::stats).
///
/// Both the words and the figures describe the inner workings, and may change in any release.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    planned: Engines,
    ran: Engines,
    /// The runs and the cells of each engine that ran.
    tallies: [(u64, u64); Engine::ALL.len()],
    notes: Vec<String>,
}

impl Stats {
    /// How many cells were examined, each as often as it was.
    pub fn cells(&self) -> u64 {
        self.work().map(|(_, cells)| cells).sum()
    }

    /// Each engine that ran, with the cells that it examined.
    #[inline]
    pub(crate) fn work(&self) -> impl Iterator<Item = (Engine, u64)> {
        self.ran.iter().map(|engine| (engine, self.tallies[engine as usize].1))
    }

    #[inline]
    pub(crate) fn record_plan(&mut self, engines: Engines) {
        self.planned.0 |= engines.0;
    }

    #[inline]
    pub(crate) fn record(&mut self, engine: Engine, cells: u64) {
        self.add(engine, (1, cells));
    }

    /// Tells of work that was no search.
    pub(crate) fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    #[inline]
    fn add(&mut self, engine: Engine, (runs, cells): (u64, u64)) {
        let tally = &mut self.tallies[engine as usize];
        let before = if self.ran.has(engine) { *tally } else { (0, 0) };
        (*tally, self.ran) = ((before.0 + runs, before.1 + cells), self.ran.with(engine));
    }

    /// Moves all of `other` into this.
    pub(crate) fn take_from(&mut self, other: &mut Self) {
        other.ran.iter().for_each(|engine| self.add(engine, other.tallies[engine as usize]));
        self.record_plan(other.planned);
        self.notes.append(&mut other.notes);
        other.clear();
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        (self.planned, self.ran) = Default::default();
        self.notes.clear();
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| write!(f, "{note}; "))?;
        if self.ran == Engines::default() {
            return f.write_str("no search");
        }
        for engine in self.ran.iter() {
            let (runs, cells) = self.tallies[engine as usize];
            let plural = if runs == 1 { "" } else { "s" };
            write!(f, "{}: {runs} run{plural}, {cells} cells; ", engine.name())?;
        }
        let names: Vec<_> = self.planned.iter().map(Engine::name).collect();
        write!(f, "plan: {}", names.join(", "))
    }
}
