//! A grid together with what else its file said.

use std::path::{Path, PathBuf};

use gridhop::{Grid, Pos};

use crate::cells::ValueCount;
use crate::error::bad_input;
use crate::geo::Vertical;
use crate::kinds::Kinds;
use crate::position::Coordinates;
use crate::window::Window;
use crate::wording::Phrase;
use crate::{Format, Georeference, Term};

/// A grid, with the starts, goals and notes of its file. `Map::from(grid)` makes one to save.
///
/// ```
/// let map = gridhop_formats::Loader::new().read("S.#\n..E".as_bytes())?;
/// assert_eq!(map.grid().size().cells(), 6);
/// assert_eq!(map.goals(), [(2, 1).into()]);
/// # Ok::<(), gridhop_formats::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) grid: Grid,
    pub(crate) kinds: Kinds,
    pub(crate) starts: Vec<Pos>,
    pub(crate) goals: Vec<Pos>,
    pub(crate) format: Option<Format>,
    pub(crate) georeference: Option<Georeference>,
    /// Whether it has the rules of a GIS raster.
    pub(crate) is_raster: bool,
    /// The numbers of a file of heights or labels, until they are put to use.
    pub(crate) numbers: Vec<f64>,
    /// What the band says of those numbers.
    pub(crate) vertical: Vertical,
    /// What typed positions are in.
    pub(crate) coordinates: Coordinates,
    pub(crate) window: Option<Window>,
    /// Whether its `GeoTIFF` outputs are tiled and compressed.
    pub(crate) is_compressed: bool,
    /// Whether its paths' JSON and CSV have a place for waypoints even where there is no route.
    pub(crate) lists_waypoints: bool,
    /// As the command line words them.
    notes: Vec<String>,
    /// The same, each with whether it is a warning.
    phrases: Vec<(Phrase, bool)>,
    /// Facts for `info` alone, too ordinary for a note, each under a short heading.
    pub(crate) details: Vec<(&'static str, String)>,
    pub(crate) values: Vec<ValueCount>,
    /// The files that no output may replace.
    pub(crate) inputs: Vec<PathBuf>,
}

impl Map {
    /// The grid, to ask questions of.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The grid, to edit.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    /// The grid alone.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The starts that the file draws or lists.
    pub fn starts(&self) -> &[Pos] {
        &self.starts
    }

    /// The goals that the file draws or lists.
    pub fn goals(&self) -> &[Pos] {
        &self.goals
    }

    /// Replaces the starts, which map files keep and pictures mark.
    pub fn set_starts(&mut self, starts: impl IntoIterator<Item = impl Into<Pos>>) {
        self.starts = starts.into_iter().map(Into::into).collect();
    }

    /// Replaces the goals, which map files keep and pictures mark.
    pub fn set_goals(&mut self, goals: impl IntoIterator<Item = impl Into<Pos>>) {
        self.goals = goals.into_iter().map(Into::into).collect();
    }

    /// The format that it was read as, if it came from a file.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Where the grid lies in the world, if it is a raster that says so.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    /// Places the map in the world. It is no longer a window. Its lengths stay as they are, unless
    /// you give its grid [those of the place](Georeference::lengths).
    ///
    /// # Errors
    /// The georeference is of a raster of another size.
    pub fn set_georeference(&mut self, place: Georeference) -> crate::Result<()> {
        let (placed, size) = (place.size, self.grid.size());
        if placed != size {
            return Err(bad_input!("the georeference is of a {placed} raster, not of {size}"));
        }
        if let Coordinates::LonLat(_) = self.coordinates {
            self.coordinates = Coordinates::LonLat(place.projection()?.into());
        }
        self.window = None;
        self.details.retain(|(heading, _)| !["position", "window"].contains(heading));
        self.details.push(("position", place.to_string()));
        self.georeference = Some(place);
        Ok(())
    }

    /// What the reader assumed or left out, one line each, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn warning_phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.phrases.iter().filter(|(_, is_warning)| *is_warning).map(|(note, _)| note)
    }

    /// Adds a file to those that this map's outputs refuse to replace. Every file that the map was
    /// read from is among them already.
    pub fn protect(&mut self, file: impl AsRef<Path>) {
        let file = file.as_ref();
        // The working folder may change before anything is written.
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        if !self.inputs.contains(&file) {
            self.inputs.push(file);
        }
    }

    pub(crate) fn note(&mut self, note: impl Into<Phrase>) {
        self.add_note(note.into(), false);
    }

    pub(crate) fn warn(&mut self, note: impl Into<Phrase>) {
        self.add_note(note.into(), true);
    }

    fn add_note(&mut self, note: Phrase, is_warning: bool) {
        self.notes.push(note.text.clone());
        self.phrases.push((note, is_warning));
    }
}

impl From<Grid> for Map {
    fn from(grid: Grid) -> Self {
        Self {
            kinds: Kinds::of_codes(grid.kind_costs()),
            grid,
            starts: Vec::new(),
            goals: Vec::new(),
            format: None,
            georeference: None,
            is_raster: false,
            numbers: Vec::new(),
            vertical: Vertical::default(),
            coordinates: Coordinates::Cells,
            window: None,
            is_compressed: false,
            lists_waypoints: false,
            notes: Vec::new(),
            phrases: Vec::new(),
            details: Vec::new(),
            values: Vec::new(),
            inputs: Vec::new(),
        }
    }
}

/// The notes, with each option and cell as `word` spells it.
pub fn worded_notes(map: &Map, word: impl Fn(&Term) -> String) -> Vec<String> {
    map.phrases.iter().map(|(note, _)| note.worded(&word)).collect()
}

/// Those of the [`worded_notes`] that a user must not miss, since routes
/// may not be what the file's author meant.
pub fn warnings(map: &Map, word: impl Fn(&Term) -> String) -> Vec<String> {
    map.warning_phrases().map(|note| note.worded(&word)).collect()
}
