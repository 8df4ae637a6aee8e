//! Making grids, from files and from arrays.

mod array;
mod codes;

use std::path::PathBuf;

use gridhop::Pos;
use gridhop_formats::internal;
use gridhop_formats::{Map, TiledNames};
use numpy::{PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::errors::{Number, count, file_error, word};
use crate::grid::Grid;
use crate::memory;
use crate::shape::{Shape, copied};
use crate::shared::Shared;
use crate::watch::{MANY, aside};
use crate::wording::{self, warn_of};
use crate::world::{Place, placed};

#[pyclass(frozen, module = "gridhop._core")]
#[allow(clippy::struct_field_names, reason = "it wraps the library's own")]
pub(crate) struct Loader {
    loader: gridhop_formats::Loader,
    /// No option gives a positive number any meaning but itself, or is still to be checked.
    positives_are_costs: bool,
    /// Where an array's first cell stands in the larger one whose chunk it is.
    origin: Pos,
    /// Files of lines in `GeoJSON`.
    links: Vec<PathBuf>,
}

#[pymethods]
impl Loader {
    /// `keywords` are those of `gridhop.load`, less the legend and any that are `None`. For an
    /// array there are also `float_bytes`, `raster`, `heights` and `vertical`, and for a chunk `nodata`
    /// and `origin`.
    #[new]
    fn new(cells: Vec<(String, String)>, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (mut loader, mut tiled) = (gridhop_formats::Loader::new(), TiledNames::default());
        for (key, meaning) in &cells {
            loader = loader.cell(key, word(meaning)?).map_err(file_error)?;
        }
        let mut positives_are_costs = cells.iter().all(|(key, _)| array::spares_positives(key));
        let (mut origin, mut links) = (Pos::default(), Vec::new());
        for (keyword, value) in keywords {
            let keyword = keyword.extract()?;
            if MEASURES.contains(&keyword) {
                (loader, positives_are_costs) = (with_measure(loader, keyword, &value)?, false);
                continue;
            }
            let (text, number) = (value.str()?, || value.extract::<Number>().map(|n| n.0));
            let text = text.to_str()?;
            loader = match keyword {
                "nodata" => {
                    positives_are_costs &= number()?.is_nan() || number()? <= 0.0;
                    internal::with_raster(loader, None, Some(number()?))
                }
                "origin" => {
                    (origin.y, origin.x) = value.extract()?;
                    loader
                }
                "links" => {
                    links = value.extract()?;
                    loader
                }
                "world" => loader.world(value.is_truthy()?),
                "lonlat" => loader.lonlat(value.is_truthy()?),
                "format" => loader.format(word(text)?),
                "moves" => loader.moves(word(text)?),
                "diagonal" => loader.diagonal(number()?),
                "step" => loader.step(word(text)?),
                "corners" => loader.corners(word(text)?),
                "wrap" => loader.wrap(word(text)?),
                "max_cells" => loader.max_cells(count("max_cells", &value)? as u64),
                "float_bytes" => internal::with_float_bytes(loader, value.extract()?),
                "jump_cost" => {
                    positives_are_costs &= number()? == 0.0;
                    loader.jump_cost(number()?)
                }
                "csv_labels" => {
                    let (row, column) = csv_labels(text)?;
                    loader.csv_labels(row, column)
                }
                list => {
                    *tiled_list(&mut tiled, list)? = value.extract()?;
                    loader
                }
            };
        }
        Ok(Self { loader: loader.tiled_names(tiled), positives_are_costs, origin, links })
    }

    fn load(&self, py: Python<'_>, file: PathBuf, progress: Option<Py<PyAny>>) -> PyResult<Grid> {
        // A pipe may not even open.
        let bytes =
            file.metadata().map_or(0, |it| if it.is_file() { it.len() as usize } else { MANY });
        let loader = self.loader.clone();
        aside(py, bytes, progress.as_ref(), move |report| {
            loader.load_with(file, report).map_err(file_error)
        })
        .and_then(|map| self.finished(py, Shape::of(map.grid().size()), map))
    }

    fn read(
        &self,
        py: Python<'_>,
        data: PyBackedBytes,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Grid> {
        let loader = self.loader.clone();
        aside(py, data.len(), progress.as_ref(), move |report| {
            loader.read_with(&*data, report).map_err(file_error)
        })
        .and_then(|map| self.finished(py, Shape::of(map.grid().size()), map))
    }

    fn array(&self, array: &Bound<'_, PyUntypedArray>) -> PyResult<Grid> {
        memory::begin()?;
        let (map, shape) = self.read_array(array)?;
        self.finished(array.py(), shape, map)
    }

    /// As `array`, but it gives its warnings to the caller, who may be on another machine.
    fn quiet_array(&self, array: &Bound<'_, PyUntypedArray>) -> PyResult<(Grid, Vec<String>)> {
        memory::begin()?;
        let (map, shape) = self.read_array(array)?;
        let warnings =
            internal::warnings(&map, |term| wording::word_from(self.origin, term, shape.ndim));
        Ok((Grid { map: Shared::new(map), shape }, warnings))
    }
}

impl Loader {
    /// Adds the links, and warns of the notes.
    fn finished(&self, py: Python<'_>, shape: Shape, mut map: Map) -> PyResult<Grid> {
        for file in self.links.clone() {
            map = aside(py, MANY, None, move |_| {
                map.load_links(file).map(|()| map).map_err(file_error)
            })?;
        }
        warn_of(py, &map, shape.ndim)?;
        Ok(Grid { shape, map: Shared::new(map) })
    }
}

/// The keywords that only the library's own loader can apply.
const MEASURES: [&str; 7] =
    ["cell_size", "lengths", "slope", "elevation", "heights", "vertical", "raster"];

fn with_measure(
    loader: gridhop_formats::Loader,
    keyword: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<gridhop_formats::Loader> {
    let located = |dims: &[usize], place: Option<Place>| {
        let size = Shape::of_dims(dims)?.size;
        PyResult::Ok((size, place.map(|place| placed(&place, size)).transpose()?))
    };
    Ok(match keyword {
        "cell_size" => {
            let (height, width) = value.extract()?;
            loader.cell_size(width, height)
        }
        "lengths" => loader.metres(match value.str()?.to_str()? {
            "metres" | "meters" => true,
            "cells" => false,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "lengths must be \"metres\" or \"cells\", not {value:?}; \
                     cell_size=(height, width) takes numbers"
                )));
            }
        }),
        "slope" => loader.slope(word(value.extract()?)?),
        "elevation" => loader.elevation(value.extract::<PathBuf>()?),
        "heights" => {
            let (dims, place, heights): (Vec<_>, _, PyReadonlyArray1<'_, f64>) = value.extract()?;
            let (size, place) = located(&dims, place)?;
            internal::with_heights(loader, size, copied(&heights)?, place)
        }
        "vertical" => {
            let (units, positive, system): (String, String, String) = value.extract()?;
            internal::with_vertical(loader, &units, &positive, &system)
        }
        _ => {
            let (dims, place, nodata): (Vec<_>, _, _) = value.extract()?;
            internal::with_raster(loader, located(&dims, place)?.1, nodata)
        }
    })
}

fn csv_labels(which: &str) -> PyResult<(bool, bool)> {
    match which {
        "none" | "row" | "column" | "both" => {
            Ok((matches!(which, "row" | "both"), matches!(which, "column" | "both")))
        }
        _ => Err(PyValueError::new_err("csv_labels must be none, row, column or both")),
    }
}

fn tiled_list<'a>(names: &'a mut TiledNames, keyword: &str) -> PyResult<&'a mut Vec<String>> {
    Ok(match keyword {
        "wall_layers" => &mut names.wall_layers,
        "wall_properties" => &mut names.wall_properties,
        "cost_properties" => &mut names.cost_properties,
        "side_properties" => &mut names.side_properties,
        "warp_classes" => &mut names.warp_classes,
        _ => return Err(PyTypeError::new_err(format!("unknown keyword {keyword}"))),
    })
}
