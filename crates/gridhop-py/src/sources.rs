//! The starts, sources or goals that a file holds.

use std::path::PathBuf;
use std::sync::Arc;

use gridhop_formats::internal::{self, Term};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::ask::{Options, Walker};
use crate::errors::{error_in_words, file_error};
use crate::field::Field;
use crate::grid::Grid;
use crate::shape::{Cells, Shape};
use crate::watch::{MANY, aside, vector};
use crate::wording::word;

#[pyclass(frozen, module = "gridhop._core")]
#[derive(Clone)]
pub(crate) struct Sources {
    all: Arc<gridhop_formats::Sources>,
    shape: Shape,
}

fn failure(error: &gridhop_formats::Error, shape: Shape) -> PyErr {
    error_in_words(error, |term| match term {
        // These are no keywords of the question that is under way.
        Term::Option("world" | "lonlat", _) => format!("load(..., {})", word(term, shape.ndim)),
        _ => word(term, shape.ndim),
    })
}

/// Labels count from 1, and indices from 0.
fn index_of(label: i32) -> i32 {
    label.wrapping_sub(1)
}

impl Sources {
    fn labels(&self) -> PyResult<(&[i32], i32)> {
        internal::source_labels(&self.all).map_err(|error| failure(&error, self.shape))
    }

    /// Turns places among its cells into indices of its sources. -1 stays.
    pub(crate) fn renumber(&self, places: &mut [i32]) -> PyResult<()> {
        let (labels, _) = self.labels()?;
        for place in places {
            let label = usize::try_from(*place).ok().and_then(|at| labels.get(at));
            *place = label.copied().map_or(-1, index_of);
        }
        Ok(())
    }
}

#[pymethods]
impl Sources {
    /// The grid's outputs then refuse to replace the file.
    #[new]
    fn new(py: Python<'_>, grid: &Grid, file: PathBuf) -> PyResult<Self> {
        let (map, shape) = (grid.map.snapshot(py)?, grid.shape);
        // A small file may hold a polygon that covers millions of cells.
        let (sources, files) = aside(py, MANY, None, move |report| {
            internal::sources_in(&file, &map, report).map_err(|error| failure(&error, shape))
        })?;
        grid.map.edit(py, |map| {
            files.iter().for_each(|file| map.protect(file));
            Ok(())
        })?;
        Ok(Self { all: Arc::new(sources), shape })
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Cells<'py>> {
        self.shape.array(py, self.all.cells())
    }

    /// The index of each cell's source, and how many sources were counted.
    fn indices<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyArray1<i32>>, i32)> {
        let (labels, count) = self.labels()?;
        Ok((
            PyArray1::from_vec(py, vector(py, labels.len(), |at| Ok(index_of(labels[at])))?),
            count,
        ))
    }

    fn notes(&self) -> Vec<String> {
        self.all.notes().to_vec()
    }

    /// As the walker of a question with these options sees the grid.
    fn notes_on_walls(
        &self,
        py: Python<'_>,
        grid: &Grid,
        options: Option<&Options>,
    ) -> PyResult<Vec<String>> {
        let (map, Self { all, shape }) =
            (Walker::of(options).view(py, grid.map.snapshot(py)?)?, self.clone());
        aside(py, all.cells().len(), None, move |_| {
            internal::worded_walls(&all, &map, |term| word(term, shape.ndim)).map_err(file_error)
        })
    }

    fn note_on_twins(&self, py: Python<'_>, field: &Field) -> PyResult<Option<String>> {
        let (map, all) = (field.grid.get().map.snapshot(py)?, Arc::clone(&self.all));
        aside(py, all.cells().len(), None, move |_| {
            internal::note_on_twins(&all, &map).map_err(file_error)
        })
    }
}
