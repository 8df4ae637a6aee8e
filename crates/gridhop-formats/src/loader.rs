//! Reading a map: the options, and the steps that all formats share.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use gridhop::{Corners, MAX_CELLS, Moves, Rules, Size, Step, Wrap};

use crate::cells::Cells;
use crate::error::{bad_input, quoted};
use crate::input::Input;
use crate::legend::Legend;
use crate::measures::Measures;
use crate::position::Coordinates;
use crate::progress::{Progress, unwatched};
use crate::read::Raster;
use crate::value::Value;
use crate::window::Wanted;
use crate::wording::phrase;
use crate::{Format, Georeference, Map, Meaning, Result, Term, TiledNames, read};

pub(crate) const DEFAULT_MAX_CELLS: u64 = 1 << 28;

/// Reads a map in any format, with that format's own legend and rules.
///
/// # Errors
/// As [`Loader::load`].
pub fn load(path: impl AsRef<Path>) -> Result<Map> {
    Loader::new().load(path)
}

/// Reads maps with options, each of which overrides the format's default and the map file's.
///
/// ```
/// use gridhop::Moves;
/// use gridhop_formats::{Loader, Meaning};
///
/// let loader = Loader::new().moves(Moves::Eight).diagonal(1.0).cell("0", Meaning::Wall)?;
/// let map = loader.read("1,1,0\n1,2,1".as_bytes())?;
/// assert_eq!(map.grid().path_cost((0, 0), (2, 1))?, Some(3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    pub(crate) format: Option<Format>,
    pub(crate) legend: Legend,
    pub(crate) jump_cost: Option<f64>,
    pub(crate) moves: Option<Moves>,
    pub(crate) diagonal: Option<f64>,
    pub(crate) step: Option<Step>,
    pub(crate) corners: Option<Corners>,
    pub(crate) wrap: Option<Wrap>,
    pub(crate) max_cells: Option<u64>,
    pub(crate) csv_labels: Option<(bool, bool)>,
    pub(crate) tiled_names: TiledNames,
    pub(crate) world: bool,
    pub(crate) lonlat: bool,
    pub(crate) window: Option<Wanted>,
    pub(crate) float_bytes: Option<usize>,
    pub(crate) measures: Measures,
    /// Set where arrays are rasters: their position and their nodata.
    pub(crate) raster: Option<(Option<Georeference>, Option<f64>)>,
    /// Set for a file of heights or labels that lies on a map.
    pub(crate) wants_numbers: bool,
    /// Set for the image of a ROS map.
    pub(crate) occupancy: Option<read::Occupancy>,
    /// The map files whose `source` led here, outermost first.
    pub(crate) referrers: Vec<PathBuf>,
}

impl Loader {
    /// A loader with no options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format, whatever the name and content suggest.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Adds an entry to the legend. The key is a character, a number, a colour `#rrggbb`, `empty`
    /// (a blank cell of a table), `collision` (a wall of a Tiled map) or an inclusive range: `a..z`,
    /// `2..9`, `99..`, `..-1`. Where keys overlap, the narrower wins.
    ///
    /// # Errors
    /// The key is none of those, or a cost is out of range.
    pub fn cell(mut self, key: &str, meaning: Meaning) -> Result<Self> {
        self.legend.add(key, meaning)?;
        Ok(self)
    }

    /// The cost of a jump between cells that mean [`Meaning::Portal`]; 0 by default.
    pub fn jump_cost(self, cost: f64) -> Self {
        Self { jump_cost: Some(cost), ..self }
    }

    /// Sets the rule `moves`.
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves: Some(moves), ..self }
    }

    /// Sets the rule `diagonal`.
    pub fn diagonal(self, length: f64) -> Self {
        Self { diagonal: Some(length), ..self }
    }

    /// Sets the rule `step`.
    pub fn step(self, step: Step) -> Self {
        Self { step: Some(step), ..self }
    }

    /// Sets the rule `corners`.
    pub fn corners(self, corners: Corners) -> Self {
        Self { corners: Some(corners), ..self }
    }

    /// Sets the rule `wrap`.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap: Some(wrap), ..self }
    }

    /// Refuses maps of more cells than this: 2^28 by default, and 2^31 at most.
    pub fn max_cells(self, cells: u64) -> Self {
        Self { max_cells: Some(cells), ..self }
    }

    /// Says whether the first row and the first column of a CSV map are labels. By default that is
    /// told from the content, and it is an error where they could be either.
    pub fn csv_labels(self, row: bool, column: bool) -> Self {
        Self { csv_labels: Some((row, column)), ..self }
    }

    /// Names the layers, properties and classes that have a meaning in a Tiled map.
    pub fn tiled_names(self, tiled_names: TiledNames) -> Self {
        Self { tiled_names, ..self }
    }

    /// Makes [`Map::position`], points files and query files take x and y as map coordinates.
    /// A map without a [`Georeference`](crate::Georeference) is then an error.
    pub fn world(self, world: bool) -> Self {
        Self { world, ..self }
    }

    /// As [`world`](Self::world), for longitudes and latitudes on WGS 84, which routes in `GeoJSON`
    /// then have too. A raster whose coordinate system is unknown or cannot be converted is an error.
    pub fn lonlat(self, lonlat: bool) -> Self {
        Self { lonlat, ..self }
    }

    /// Reads a file.
    ///
    /// # Errors
    /// It, or a file that it names, cannot be read, is malformed or too large, or holds a value with
    /// no meaning; or an option is out of range.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Map> {
        self.load_with(path, unwatched)
    }

    /// As [`load`](Self::load). `progress` is called on this thread every few milliseconds, with
    /// the work done and the work in all, and may cancel.
    ///
    /// # Errors
    /// As [`load`](Self::load), or [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn load_with(
        &self,
        path: impl AsRef<Path>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Map> {
        Progress::watch(progress, |progress| {
            self.reviewed(self.read_input(Input::open(path.as_ref(), progress)?)?)
        })
    }

    /// Reads a stream or bytes. Files that it names are looked for in the working folder.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read(&self, reader: impl Read) -> Result<Map> {
        self.read_with(reader, unwatched)
    }

    /// As [`read`](Self::read), with the `progress` of [`load_with`](Self::load_with).
    ///
    /// # Errors
    /// As [`load_with`](Self::load_with).
    pub fn read_with(
        &self,
        reader: impl Read,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Map> {
        Progress::watch(progress, |progress| {
            self.reviewed(self.read_input(Input::from_reader(reader, progress)?)?)
        })
    }

    /// Reads numbers as it would a `.npy` file: x fastest, then y, then floor.
    ///
    /// ```
    /// use gridhop_formats::{Loader, Meaning};
    ///
    /// let map = Loader::new().cell("0", Meaning::Wall)?.array((3, 1), [1.0, 0.0, 1.0])?;
    /// assert_eq!(map.grid().cost((1, 0))?, gridhop::WALL);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A number has no meaning, their count is not the size's, or an option is out of range.
    pub fn array(
        &self,
        size: impl Into<Size>,
        numbers: impl IntoIterator<Item = f64>,
    ) -> Result<Map> {
        let (size, mut numbers) = (size.into(), numbers.into_iter());
        Progress::idle(|progress| {
            let map = if let Some((_, nodata)) = self.raster {
                let mut raster = Raster::of_array(self, size, nodata, progress)?;
                numbers.try_for_each(|number| raster.push(number))?;
                raster.finish()?
            } else {
                let mut cells = Cells::new(self, size, progress)?.with_floats_of(self.float_bytes);
                numbers.try_for_each(|number| cells.push(Value::Number(number)))?;
                cells.finish(Rules::default())?
            };
            self.finish_array(map, progress)
        })
    }

    fn finish_array(&self, mut map: Map, progress: Progress) -> Result<Map> {
        if let Some((Some(place), _)) = &self.raster {
            map.set_georeference(place.clone())?;
        }
        self.reviewed(self.measured(map, progress)?)
    }

    pub(crate) fn read_input(&self, input: Input) -> Result<Map> {
        input.read_with(|mut input| {
            input.hints.symbols = self.legend.symbols();
            let format = self.format.map_or_else(|| Format::detect(&mut input, self), Ok)?;
            let (path, progress) = (input.path.clone(), input.progress);
            let mut map = read::read(format, input, self)?;
            // A map file hands its options on, and the image of a ROS map has no position yet.
            if format != Format::Toml && self.occupancy.is_none() {
                map = self.measured(map, progress)?;
            }
            map.format = Some(format);
            if let Some(path) = path {
                map.protect(path);
            }
            Ok(map)
        })
    }

    /// These options, with `weaker` filling the gaps: flags over a map file.
    pub(crate) fn over(&self, weaker: &Self) -> Self {
        Self {
            format: weaker.format,
            legend: self.legend.over(&weaker.legend),
            jump_cost: self.jump_cost.or(weaker.jump_cost),
            moves: self.moves.or(weaker.moves),
            diagonal: self.diagonal.or(weaker.diagonal),
            step: self.step.or(weaker.step),
            corners: self.corners.or(weaker.corners),
            wrap: self.wrap.or(weaker.wrap),
            measures: self.measures.over(&weaker.measures),
            tiled_names: self.tiled_names.over(&weaker.tiled_names),
            ..self.clone()
        }
    }

    /// The rules in force, given the format's own.
    pub(crate) fn rules(&self, defaults: Rules) -> Rules {
        Rules::new(self.moves.unwrap_or(defaults.moves))
            .with_diagonal(self.diagonal.unwrap_or(defaults.diagonal))
            .with_step(self.step.unwrap_or(defaults.step))
            .with_corners(self.corners.unwrap_or(defaults.corners))
            .with_wrap(self.wrap.filter(|_| self.window.is_none()).unwrap_or(defaults.wrap))
    }

    /// A bound on what a file unpacks to, which rises with the limit on cells but never falls.
    #[cfg(any(feature = "geotiff", feature = "jpeg", feature = "tiled"))]
    pub(crate) fn work_limit(&self) -> u64 {
        self.max_cells.unwrap_or(0).clamp(DEFAULT_MAX_CELLS, MAX_CELLS)
    }

    /// Checks a size that a file claims, before any memory is taken for it.
    pub(crate) fn check_size(&self, width: u64, height: u64, floors: u64) -> Result<Size> {
        let limit = self.max_cells.unwrap_or(DEFAULT_MAX_CELLS).min(MAX_CELLS);
        let cells = width.saturating_mul(height).saturating_mul(floors);
        if (1..=limit).contains(&cells) {
            return Ok((width as u32, height as u32, floors as u32).into());
        }
        let floors = if floors == 1 { String::new() } else { format!("×{floors}") };
        let size = format!("{width}×{height}{floors}");
        if cells == 0 {
            return Err(bad_input!("the map has no cells: its size is {size}"));
        }
        let error = bad_input!("a map of {size} is over the limit of {limit} cells");
        Err(error.with_mend(if cells <= MAX_CELLS {
            phrase("if that size is right, raise the limit: ") + Term::set("max_cells", &cells)
        } else {
            phrase(format!("no map can have more than {MAX_CELLS}: check the size, or cut the map"))
        }))
    }

    /// Notes what a finished map has, or was given, to no effect.
    pub(crate) fn reviewed(&self, mut map: Map) -> Result<Map> {
        map.coordinates = Coordinates::chosen(self, map.whole().1)?;
        map.coordinates.doubt().into_iter().for_each(|doubt| map.warn(doubt));
        let grid = &map.grid;
        let mut walled = grid.portals().filter_map(|(_, portal)| {
            let is_wall = |cell: &&_| grid.cost(**cell).is_ok_and(f64::is_infinite);
            let cell = *portal.cells().iter().find(is_wall)?;
            Some((portal.name().map_or("an unnamed one".into(), quoted), cell))
        });
        let first = walled.next();
        if let (Some((name, cell)), more) = (first, walled.count()) {
            let what = "portals with a cell on a wall, where no jump starts or ends";
            let note = format!("{what}: {}; the first is {name} at ", 1 + more);
            map.warn(phrase(note) + map.area().term(cell));
        }
        if map.grid.rules().moves.is_hex() && map.grid.closed_sides().next().is_some() {
            map.warn("closed sides have no effect on a hexagonal grid");
        }
        if self.jump_cost.is_some()
            && map.grid.portals().next().is_some()
            && map.values.iter().all(|value| value.meaning != Meaning::Portal)
        {
            map.warn("the jump cost is for portal cells, and there are none: each portal here keeps its own cost");
        }
        Ok(map)
    }
}

/// Says that the numbers of an [`array`](Loader::array) were floats of 2 or 4 bytes. Keys are then
/// compared in that precision, so `99999999` names the 32-bit float that stands for it.
pub fn with_float_bytes(loader: Loader, bytes: usize) -> Loader {
    Loader { float_bytes: matches!(bytes, 2 | 4).then_some(bytes), ..loader }
}

/// Makes [`array`](Loader::array) read its numbers as the band of a `GeoTIFF`: by its rules, at
/// this position and with this nodata value.
///
/// ```
/// use gridhop_formats::{Georeference, Loader, internal};
///
/// let place = Georeference::new([600.0, 30.0, 0.0, 400.0, 0.0, -30.0], (3, 1), None)?;
/// let loader = internal::with_raster(Loader::new().metres(true), Some(place), Some(-1.0));
/// let map = loader.array((3, 1), [1.0, 5.0, -1.0])?;
/// assert_eq!(map.grid().field_from([(0, 0)])?.costs()?, [0.0, 90.0, gridhop::WALL]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn with_raster(loader: Loader, place: Option<Georeference>, nodata: Option<f64>) -> Loader {
    Loader { raster: Some((place, nodata)), ..loader }
}

/// As [`array`](Loader::array), many times faster, where each cell is a byte: the place of its
/// number in `numbers`.
///
/// ```
/// use gridhop_formats::{Loader, internal};
///
/// let numbers = std::array::from_fn(|code| code as f64 / 2.0);
/// let map = internal::coded_array(&Loader::new(), (2, 1), vec![1, 5], &numbers)?;
/// assert_eq!(map.grid().cost((1, 0))?, 2.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`array`](Loader::array). Numbers that no cell has are not checked.
pub fn coded_array(
    loader: &Loader,
    size: impl Into<Size>,
    codes: Vec<u8>,
    numbers: &[f64; 256],
) -> Result<Map> {
    let size = size.into();
    Progress::idle(|progress| {
        let map = if let Some((_, nodata)) = loader.raster {
            let mut raster = Raster::of_array(loader, size, nodata, progress)?;
            raster.take_codes(codes, numbers)?;
            raster.finish()?
        } else {
            let mut cells = Cells::new(loader, size, progress)?.with_floats_of(loader.float_bytes);
            cells.take_bytes(codes, |code| Value::Number(numbers[usize::from(code)]))?;
            cells.finish(Rules::default())?
        };
        loader.finish_array(map, progress)
    })
}
