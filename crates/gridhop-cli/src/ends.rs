//! The starts, sources or goals of a question.

use std::path::PathBuf;

use gridhop::Pos;
use gridhop_formats::internal::add_position;
use gridhop_formats::{Map, Sources};

use crate::failure::{Failure, Result};
use crate::flags::is_stdin;
use crate::terminal;

/// One end of a question, as its flags give it.
pub(crate) struct End<'a> {
    /// `--from` or `--to`.
    pub(crate) flag: &'static str,
    /// What the legend calls it.
    pub(crate) meaning: &'static str,
    pub(crate) files: &'a [PathBuf],
    pub(crate) positions: &'a [String],
}

impl End<'_> {
    pub(crate) fn is_given(&self) -> bool {
        !self.files.is_empty() || !self.positions.is_empty()
    }

    /// Those of the files and then of the flags, or else those that the map draws. Prints their notes.
    pub(crate) fn gather(&self, map: &mut Map, drawn: fn(&Map) -> &[Pos]) -> Result<Sources> {
        let (Self { flag, meaning, .. }, mut sources) = (self, Sources::new());
        for file in self.files {
            if is_stdin(file) {
                sources.read(terminal::stdin("sources"), map)?;
                map.protect("/dev/stdin");
            } else {
                sources.load(file, map, terminal::progress("reading"))?;
            }
        }
        for text in self.positions {
            let added = add_position(&mut sources, text, map);
            added.map_err(|error| Failure::new(format!("{flag} {text}: {error}")))?;
        }
        if !self.is_given() && drawn(map).is_empty() {
            let mend = format!(
                "give {flag} X,Y or {flag}-file FILE, or name its value with --cell KEY={meaning}"
            );
            return Err(Failure::new(format!("the map has no {meaning}\n  {mend}")));
        } else if !self.is_given() {
            sources.add_cells(drawn(map))?;
        }
        sources.check()?;
        sources.notes().iter().for_each(terminal::note);
        Ok(sources)
    }

    /// Names those that are walls on the map as the question's unit sees it.
    pub(crate) fn note_walls(&self, sources: &Sources, seen: &Map) -> Result<()> {
        for note in sources.notes_on_walls(seen)? {
            terminal::note(format!("{}s: {note}", self.meaning));
        }
        Ok(())
    }
}
