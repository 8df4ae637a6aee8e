//! A second raster that lies on the map: its heights, or its sources.

use std::path::PathBuf;

use gridhop::Size;

use crate::error::bad_input;
use crate::geo::{Vertical, check_alignment};
use crate::input::Input;
use crate::window::Wanted;
use crate::wording::Phrase;
use crate::{Format, Georeference, Loader, Map, Result};

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// That of the whole raster, as is the position.
    pub(crate) size: Size,
    pub(crate) place: Option<Georeference>,
    /// NaN where there is no data.
    pub(crate) numbers: Vec<f64>,
    /// Whether the numbers are only those in the map's window.
    pub(crate) is_cropped: bool,
    /// As the map's.
    pub(crate) vertical: Vertical,
    pub(crate) warnings: Vec<Phrase>,
    pub(crate) files: Vec<PathBuf>,
}

impl Layer {
    pub(crate) fn read(input: Input, limits: &Loader, under: &Map) -> Result<Self> {
        let (max_cells, csv_labels) = (limits.max_cells, limits.csv_labels);
        let window = under.window.as_ref().map(|window| Wanted::Like(window.area));
        let loader = Loader { wants_numbers: true, max_cells, csv_labels, window, ..Loader::new() };
        let map = loader.read_input(input)?;
        let warnings = map.warning_phrases().cloned().collect();
        let (size, place) = (map.whole().0, map.whole().1.cloned());
        let Map { numbers, window, vertical, inputs: files, .. } = map;
        Ok(Self { size, place, numbers, is_cropped: window.is_some(), vertical, warnings, files })
    }

    pub(crate) fn of_array(size: Size, numbers: Vec<f64>, place: Option<Georeference>) -> Self {
        let (warnings, files) = (Vec::new(), Vec::new());
        Self {
            size,
            place,
            numbers,
            is_cropped: false,
            vertical: Vertical::default(),
            warnings,
            files,
        }
    }

    /// The numbers of a map that holds its own heights.
    pub(crate) fn taken_from(map: &mut Map) -> Self {
        let numbers = std::mem::take(&mut map.numbers);
        let own = Self::of_array(map.whole().0, numbers, map.whole().1.cloned());
        Self { is_cropped: true, vertical: map.vertical, ..own }
    }

    /// Checks that it lies on the map, and keeps the numbers of the grid's cells. The words are
    /// those of [`check_alignment`].
    pub(crate) fn fitted(mut self, map: &Map, what: &str, resampling: &str) -> Result<Self> {
        check_alignment(map.whole(), (self.size, self.place.as_ref()), what, resampling)?;
        if map.window.is_some() && !self.is_cropped {
            let (area, mut index) = (map.area(), 0..);
            self.numbers
                .retain(|_| index.next().and_then(|it| area.inner(area.whole.pos(it))).is_some());
            self.numbers.shrink_to_fit();
        }
        Ok(self)
    }
}

/// Refuses a format that cannot hold the heights or labels which the loader looks for in it.
pub(super) fn check_format(format: Format, loader: &Loader) -> Result<()> {
    let is_map = matches!(format, Format::MovingAi | Format::Tiled | Format::Ros);
    if loader.wants_numbers && (is_map || format == Format::Toml) {
        let error = bad_input!("this is a map in the {format} format, and no raster");
        Err(error.with_mend("give a GeoTIFF, an ASCII grid, a .npy array or a grey image"))
    } else if is_map && loader.keeps_numbers() {
        let error = bad_input!("a map in the {format} format holds no heights");
        Err(error.with_mend(Phrase::from("give them by ") + crate::Term::option("elevation")))
    } else {
        Ok(())
    }
}
