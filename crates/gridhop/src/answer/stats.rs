use std::fmt;

/// Which engines worked on a question, and how much. See [`Searcher::stats`](crate::Searcher::stats).
///
/// Both the words and the figures describe the inner workings, and may change in any release.
#[derive(Debug, Clone, Default)]
pub struct Stats {
    engines: Vec<Tally>,
    notes: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
struct Tally {
    engine: &'static str,
    runs: u64,
    cells: u64,
}

impl Stats {
    /// How many cells were examined, each as often as it was.
    pub fn cells(&self) -> u64 {
        self.engines.iter().map(|tally| tally.cells).sum()
    }

    pub(crate) fn record(&mut self, engine: &'static str, cells: u64) {
        self.add(Tally { engine, runs: 1, cells });
    }

    /// Tells of work that was no search.
    pub(crate) fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    fn add(&mut self, more: Tally) {
        match self.engines.iter_mut().find(|tally| tally.engine == more.engine) {
            Some(tally) => {
                (tally.runs, tally.cells) = (tally.runs + more.runs, tally.cells + more.cells);
            }
            None => self.engines.push(more),
        }
    }

    /// Moves all of `other` into this.
    pub(crate) fn take_from(&mut self, other: &mut Self) {
        other.engines.drain(..).for_each(|tally| self.add(tally));
        self.notes.append(&mut other.notes);
    }

    pub(crate) fn clear(&mut self) {
        self.engines.clear();
        self.notes.clear();
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| write!(f, "{note}; "))?;
        if self.engines.is_empty() {
            return f.write_str("no search");
        }
        for (place, Tally { engine, runs, cells }) in self.engines.iter().enumerate() {
            let separator = if place == 0 { "" } else { "; " };
            let plural = if *runs == 1 { "" } else { "s" };
            write!(f, "{separator}{engine}: {runs} run{plural}, {cells} cells")?;
        }
        Ok(())
    }
}
