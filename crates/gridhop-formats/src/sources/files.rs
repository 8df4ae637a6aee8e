//! The sources in a table of points, in `GeoJSON` or in a raster.

use std::path::{Path, PathBuf};

use super::{Member, Sources};
use crate::error::quoted;
use crate::features::{Features, Part, is_geojson};
use crate::input::Input;
use crate::loader::DEFAULT_MAX_CELLS;
use crate::memory::try_push;
use crate::position::Miss;
use crate::read::Layer;
use crate::value::Number;
use crate::wording::phrase;
use crate::{Error, Format, Loader, Map, Result, points};

/// What one file has that is passed over, or may not be read as it is meant.
#[derive(Default)]
pub(super) struct Losses {
    pub(super) empty: Vec<String>,
    pub(super) outside: Vec<String>,
    pub(super) cut: Vec<String>,
    pub(super) long: Vec<String>,
    lands: bool,
    first_miss: Option<Miss>,
}

impl Losses {
    fn add_miss(&mut self, miss: Miss) {
        if self.first_miss.as_ref().is_none_or(|first| miss.is_slip && !first.is_slip) {
            self.first_miss = Some(miss);
        }
    }
}

impl Sources {
    /// Adds all of a file or nothing, and gives the files that were read with it.
    pub(super) fn add_file(&mut self, input: Input, map: &Map) -> Result<Vec<PathBuf>> {
        let (cells, members, last_label) = (self.cells.len(), self.members.len(), self.last_label);
        let label_fault = self.label_fault.clone();
        self.add_content(input, map).inspect_err(|_| {
            self.cells.truncate(cells);
            self.labels.truncate(cells);
            self.members.truncate(members);
            (self.last_label, self.label_fault) = (last_label, label_fault);
        })
    }

    fn add_content(&mut self, mut input: Input, map: &Map) -> Result<Vec<PathBuf>> {
        use Format::{Asc, GeoTiff, Jpeg, Npy, Pgm, Png};
        let (path, mut losses) = (input.path.clone(), Losses::default());
        let name = path.as_ref().map_or("the sources".into(), |path| path.display().to_string());
        let (mut notes, mut files) = (Vec::new(), Vec::new());
        if is_geojson(&mut input)? {
            notes = self.add_features(&mut input, map, &mut losses)?;
        } else if let Asc | GeoTiff | Jpeg | Npy | Pgm | Png =
            Format::detect(&mut input, &Loader::new())?
        {
            let limits = Loader::new().max_cells(map.grid.size().cells().max(DEFAULT_MAX_CELLS));
            let layer = Layer::read(input, &limits, map)?.fitted(map, "the sources", "near")?;
            self.add_raster(&layer, &name, path.as_deref(), map)?;
            notes.extend(layer.warnings.into_iter().map(|warning| warning.text));
            notes.extend(map.window.as_ref().map(|_| "only the cells in the window count".into()));
            (losses.lands, files) = (true, layer.files);
        } else {
            notes = points::read_table(&mut input, map, true, |found, name, line| {
                let first = self.cells.len();
                let name =
                    name.filter(|name| !name.is_empty()).map(|name| format!(" ({})", quoted(name)));
                let title = format!("line {line}{}", name.unwrap_or_default());
                let Ok(found) = found else {
                    try_push(&mut losses.empty, title.clone())?;
                    return self.close_member(title, first);
                };
                losses.lands |= found.is_ok();
                match found.map(|cell| map.area().inner(cell)) {
                    Ok(Some(cell)) => try_push(&mut self.cells, cell)?,
                    Ok(None) => try_push(&mut losses.outside, title.clone())?,
                    Err(Miss { error, is_slip }) => {
                        losses.add_miss(Miss { error: error.at_line(line), is_slip });
                        try_push(&mut losses.outside, title.clone())?;
                    }
                }
                self.close_member(title, first)
            })?;
        }
        match losses.first_miss.take() {
            Some(miss) if miss.is_slip && !losses.lands => return Err(miss.error),
            Some(Miss { error, .. }) if self.first_miss.is_none() => {
                self.first_miss = Some(path.as_deref().into_iter().fold(error, Error::in_file));
            }
            _ => {}
        }
        self.lands |= losses.lands;
        notes.extend(losses.notes(map));
        self.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
        Ok(files)
    }

    fn add_features(
        &mut self,
        input: &mut Input,
        map: &Map,
        losses: &mut Losses,
    ) -> Result<Vec<String>> {
        let features = Features::read(input, map)?;
        if features.all.iter().all(|feature| feature.parts.is_empty()) {
            return Err(
                Error::input("no feature has a geometry").with_mend("export them with theirs")
            );
        }
        for feature in &features.all {
            let (first, title) = (self.cells.len(), feature.title());
            let about = |error: Error| error.about(&title);
            features.cover(feature, map, &mut self.cells, input.progress).map_err(about)?;
            let (has_cells, mut is_cut) = (self.cells.len() > first, false);
            for &vertex in feature.parts.iter().flat_map(Part::vertices) {
                match features.find(map, vertex).map_err(about)? {
                    Ok(cell) => (losses.lands, is_cut) = (true, map.area().inner(cell).is_none()),
                    Err(Miss { error, is_slip }) => {
                        losses.add_miss(Miss { error: about(error), is_slip });
                        is_cut = true;
                    }
                }
                if is_cut {
                    break;
                }
            }
            losses.lands |= has_cells;
            if features.goes_the_long_way(feature) {
                try_push(&mut losses.long, title.clone())?;
            }
            match (has_cells, is_cut) {
                (true, false) => {}
                (true, true) => try_push(&mut losses.cut, title.clone())?,
                (false, _) if feature.parts.is_empty() => {
                    try_push(&mut losses.empty, title.clone())?;
                }
                (false, _) => try_push(&mut losses.outside, title.clone())?,
            }
            self.close_member(title, first)?;
        }
        Ok(features.notes)
    }

    fn add_raster(
        &mut self,
        layer: &Layer,
        name: &str,
        path: Option<&Path>,
        map: &Map,
    ) -> Result<()> {
        let (first, taken) = (self.cells.len(), 1..=self.last_label);
        let marked = layer.numbers.iter().enumerate().filter(|it| *it.1 != 0.0 && !it.1.is_nan());
        for (index, &value) in marked {
            let (cell, label) = (map.grid.size().pos(index), value as i32);
            let fault = if f64::from(label) != value {
                Some(("is not a whole number of 32 bits", "give each source such a number"))
            } else if taken.contains(&label) {
                Some((
                    "may be the label of an earlier source",
                    "give this raster first, and no other",
                ))
            } else {
                None
            };
            if let Some((fault, mend)) = fault.filter(|_| self.label_fault.is_none()) {
                let subject = phrase(format!("the value {} at ", Number(value)));
                let error =
                    Error::input(subject + map.area().term(cell) + " " + fault).with_mend(mend);
                self.label_fault = Some(path.into_iter().fold(error, Error::in_file));
            }
            self.last_label = self.last_label.max(label);
            try_push(&mut self.cells, cell)?;
            try_push(&mut self.labels, label)?;
        }
        if self.cells.len() == first && map.window.is_none() {
            return Err(Error::input("the raster has no sources: every cell is 0 or nodata")
                .with_mend("give each source a number other than 0"));
        }
        try_push(&mut self.members, Member { title: name.into(), cells: first..self.cells.len() })
    }
}
