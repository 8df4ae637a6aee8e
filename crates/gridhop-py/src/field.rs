//! A field, with the grid that it follows.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use gridhop::{Error, Outcome, Pos, Rules, WALL};
use gridhop_formats::{Map, Picture};
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::ask::Walker;
use crate::errors::{file_error, work_of};
use crate::grid::Grid;
use crate::memory::with_capacity;
use crate::path::Path;
use crate::picture::{Request, draw, is_picture};
use crate::shape::{Cells, Shape};
use crate::shared::{Large, Shared};
use crate::sources::Sources;
use crate::watch::{MANY, Pauses, Report, aside, blocks, in_slices, lock, vector, watched};
use crate::world::{Place, place};

#[pyclass(frozen, module = "gridhop._core")]
pub(crate) struct Field {
    answer: Shared<gridhop::Field>,
    pub(crate) grid: Py<Grid>,
    subject: Subject,
    /// An update that is cut short leaves no routes, so the next reading finishes it first.
    is_half_updated: AtomicBool,
    /// The rules that it answers for, and those of an update in slices that is under way.
    rules: Mutex<(Rules, Option<Rules>)>,
}

/// What a field was asked, as far as its picture shows that.
pub(crate) struct Subject {
    pub(crate) ends: Vec<Pos>,
    pub(crate) to_goals: bool,
    pub(crate) walker: Walker,
    /// Those under which it was first answered.
    pub(crate) rules: Rules,
}

impl Large for gridhop::Field {
    fn bytes(&self) -> usize {
        self.reached().count() * 2 * size_of::<f64>()
    }
}

impl Field {
    pub(crate) fn new(grid: &Bound<'_, Grid>, field: gridhop::Field, subject: Subject) -> Self {
        let (answer, grid) = (Shared::new(field), grid.clone().unbind());
        let rules = Mutex::new((subject.rules, None));
        Self { answer, grid, subject, rules, is_half_updated: AtomicBool::new(false) }
    }

    fn parts(&self, py: Python<'_>) -> PyResult<(Arc<gridhop::Field>, Shape)> {
        let mut field = self.answer.snapshot(py)?;
        if self.is_half_updated.load(Relaxed) {
            drop(field);
            self.update(py)?;
            field = self.answer.snapshot(py)?;
        }
        Ok((field, self.grid.get().shape))
    }

    /// The map to draw on. A picture marks its ends, which must then be this field's.
    fn backdrop(&self, py: Python<'_>) -> PyResult<Map> {
        let Subject { ends, to_goals, walker, .. } = &self.subject;
        let mut map = walker.view(py, self.grid.get().map.snapshot(py)?)?;
        let ends = vector(py, ends.len(), |index| Ok(ends[index]))?;
        let (sources, goals) = if *to_goals { (Vec::new(), ends) } else { (ends, Vec::new()) };
        map.set_starts(sources);
        map.set_goals(goals);
        Ok(map)
    }
}

/// A guess at the length of a cell's route, which is too high rather than too low.
fn steps_from(field: &gridhop::Field, pos: Pos) -> gridhop::Result<usize> {
    const SAMPLE: usize = 16;
    let mut route = std::iter::successors(Some(pos), |&pos| field.next(pos).ok().flatten());
    let cells = field.size().cells() as usize;
    if cells < 16 * MANY {
        return Ok(0);
    }
    let Some(later) = route.nth(SAMPLE) else { return Ok(0) };
    let (whole, rest) = (field.cost(pos)?, field.cost(later)?);
    Ok(if whole > rest && rest > 0.0 { SAMPLE * (whole / (whole - rest)) as usize } else { cells })
}

/// `Field::nearest` for one of many cells. Routes merge, so each is walked only up to a cell whose
/// end is `known`.
fn nearest(
    field: &gridhop::Field,
    mut pos: Pos,
    known: &mut HashMap<Pos, Pos>,
) -> gridhop::Result<Option<Pos>> {
    if field.cost(pos)? == WALL {
        return Ok(None);
    }
    let mut walked = Vec::new();
    let end = loop {
        walked.try_reserve(1)?;
        match (known.get(&pos), field.next(pos)?) {
            (Some(&end), _) => break end,
            (None, Some(next)) => walked.push(std::mem::replace(&mut pos, next)),
            (None, None) => break pos,
        }
    };
    known.try_reserve(walked.len())?;
    known.extend(walked.into_iter().map(|pos| (pos, end)));
    Ok(Some(end))
}

/// The next cell or the end of each route, as rows of `numbers`.
fn follow_all(
    (field, shape): (&gridhop::Field, Shape),
    starts: impl ExactSizeIterator<Item = Pos>,
    to_end: bool,
    numbers: &mut Vec<i64>,
    report: Report<'_>,
) -> gridhop::Result<()> {
    let (mut known, total) = (HashMap::new(), starts.len() as u64);
    for (pos, done) in starts.zip(1..) {
        shape.push(
            numbers,
            if to_end { nearest(field, pos, &mut known)? } else { field.next(pos)? },
        );
        if done % 1024 == 0 && report(done, total).is_break() {
            return Err(Error::Cancelled);
        }
    }
    Ok(())
}

#[pymethods]
impl Field {
    fn end_counts(&self) -> (usize, usize) {
        let Subject { ends, to_goals, .. } = &self.subject;
        if *to_goals { (0, ends.len()) } else { (ends.len(), 0) }
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let (field, shape) = self.parts(py)?;
        let width = shape.size.width as usize;
        shape.filled(py, |first, costs| {
            if first % width == 0 && costs.len() % width == 0 {
                return field.write_costs(first / width, costs);
            }
            let mut cells = costs.iter_mut().zip(first..);
            cells.try_for_each(|(slot, at)| field.cost(shape.size.pos(at)).map(|cost| *slot = cost))
        })
    }

    /// Counts the cells that were given, or the sources of the `file` that they came from.
    fn nearest_indices<'py>(
        &self,
        py: Python<'py>,
        file: Option<&Sources>,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let ((field, shape), file) = (self.parts(py)?, file.cloned());
        let indices = aside(py, shape.size.cells() as usize, None, move |report| {
            let mut indices =
                field.nearest_indices_with(report).map_err(|error| shape.error(error))?;
            file.iter().try_for_each(|file| file.renumber(&mut indices))?;
            Ok(indices)
        })?;
        Ok(PyArray1::from_vec(py, indices))
    }

    fn place(&self, py: Python<'_>) -> PyResult<Option<Place>> {
        place(py, self.grid.get())
    }

    fn cost(&self, position: &Bound<'_, PyTuple>) -> PyResult<f64> {
        let (field, shape) = self.parts(position.py())?;
        field.cost(shape.position(position)?).map_err(|error| shape.error(error))
    }

    fn follow<'py>(
        &self,
        position: &Bound<'py, PyTuple>,
        to_end: bool,
    ) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let (py, pos) = (position.py(), self.grid.get().shape.position(position)?);
        let (field, shape) = self.parts(py)?;
        let fail = move |error| shape.error(error);
        let cell = if to_end {
            let steps = steps_from(&field, pos).map_err(fail)?;
            aside(py, steps, None, move |_| field.nearest(pos).map_err(fail))?
        } else {
            field.next(pos).map_err(fail)?
        };
        cell.map(|pos| shape.tuple(py, pos)).transpose()
    }

    fn waypoint<'py>(
        &self,
        position: &Bound<'py, PyTuple>,
    ) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let (field, shape) = self.parts(position.py())?;
        let cell = field.waypoint(shape.position(position)?).map_err(|error| shape.error(error))?;
        cell.map(|pos| shape.tuple(position.py(), pos)).transpose()
    }

    /// For `positions`, or for all cells.
    fn follow_all<'py>(
        &self,
        py: Python<'py>,
        positions: Option<&Bound<'py, PyAny>>,
        to_end: bool,
    ) -> PyResult<Cells<'py>> {
        let starts = positions.map(|cells| self.grid.get().shape.positions(cells)).transpose()?;
        let (field, shape) = self.parts(py)?;
        let count = starts.as_ref().map_or(shape.size.cells() as usize, Vec::len);
        let mut numbers = with_capacity(count * shape.ndim)?;
        let mut steps = count;
        for &pos in starts.iter().flatten().filter(|_| to_end).take(64) {
            steps += steps_from(&field, pos).map_err(|error| shape.error(error))?;
        }
        let numbers = aside(py, steps, None, move |report| {
            // Routes are otherwise read where they are asked for, which is slower for most of them.
            if steps > shape.size.cells() as usize / 16 {
                field.read_routes(&mut *report).map_err(|error| shape.error(error))?;
            }
            let start =
                |at| starts.as_ref().map_or_else(|| shape.size.pos(at), |starts| starts[at]);
            follow_all((&field, shape), (0..count).map(start), to_end, &mut numbers, report)
                .map_err(|error| shape.error(error))?;
            Ok(numbers)
        })?;
        Ok(shape.rows(py, numbers))
    }

    fn path(&self, position: &Bound<'_, PyTuple>) -> PyResult<Option<Path>> {
        let (py, pos) = (position.py(), self.grid.get().shape.position(position)?);
        let (field, shape) = self.parts(py)?;
        let fail = move |error| shape.error(error);
        let steps = steps_from(&field, pos).map_err(fail)?;
        let path = aside(py, steps, None, move |_| field.path(pos).map_err(fail))?;
        let asked = (self.subject.walker.clone(), lock(&self.rules).0);
        Ok(path.map(|path| Path::new(self.grid.bind(py), asked, Outcome::Found(path))))
    }

    fn reached<'py>(&self, py: Python<'py>) -> PyResult<(Cells<'py>, Bound<'py, PyArray1<f64>>)> {
        let (field, shape) = self.parts(py)?;
        let (mut reached, mut count, mut pauses) = (field.reached(), 0, Pauses::default());
        while let more @ 1.. = reached.by_ref().take(MANY).count() {
            count += more;
            pauses.take(py)?;
        }
        let (mut numbers, mut costs) = (with_capacity(count * shape.ndim)?, with_capacity(count)?);
        reached = field.reached();
        blocks(py, count, MANY, |block| {
            for (pos, cost) in reached.by_ref().take(block.len()) {
                shape.push(&mut numbers, Some(pos));
                costs.push(cost);
            }
            Ok(())
        })?;
        Ok((shape.rows(py, numbers), PyArray1::from_vec(py, costs)))
    }

    fn update(&self, py: Python<'_>) -> PyResult<()> {
        let Grid { map, shape } = self.grid.get();
        let map = map.snapshot(py)?;
        self.answer.edit(py, |field| {
            let mut was_refused = false;
            let result = watched(py, None, |report| {
                field.update_with(map.grid(), report).map_err(|error| {
                    was_refused = !matches!(error, Error::Cancelled | Error::OutOfMemory);
                    shape.error(error)
                })
            });
            // A field whose unit is gone keeps its answers.
            if !was_refused {
                self.is_half_updated.store(result.is_err(), Relaxed);
                *lock(&self.rules) = (map.grid().rules(), None);
            }
            result
        })
    }

    fn update_by(&self, work: &Bound<'_, PyAny>) -> PyResult<bool> {
        let (py, work, Grid { map, shape }) = (work.py(), work_of(work)?, self.grid.get());
        let map = map.snapshot(py)?;
        self.answer.edit(py, |field| {
            let slice = |work| {
                let rules = lock(&self.rules).1.take().unwrap_or(map.grid().rules());
                let has_ended = field.update_by(map.grid(), work)?;
                let (answered, under_way) = &mut *lock(&self.rules);
                if has_ended {
                    *answered = rules;
                } else {
                    *under_way = Some(rules);
                }
                Ok(has_ended)
            };
            let has_ended = watched(py, None, |report| {
                in_slices(work, report, slice).map_err(|error| shape.error(error))
            })?;
            self.is_half_updated.fetch_and(!has_ended, Relaxed);
            Ok(has_ended)
        })
    }

    fn draw<'py>(&self, py: Python<'py>, request: Request) -> PyResult<Bound<'py, PyBytes>> {
        let (map, field) = (self.backdrop(py)?, self.parts(py)?.0);
        draw(py, move |out| out.write(Picture::from(&map).with_field(&field), request))
    }

    fn save(&self, py: Python<'_>, file: PathBuf, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let (mut map, field) = (self.grid.get().map.snapshot(py)?, self.parts(py)?.0);
        if is_picture(&file) {
            map = Arc::new(self.backdrop(py)?);
        }
        crate::wording::warn(py, gridhop_formats::internal::output_warning(&map, &file))?;
        watched(py, progress.as_ref(), |report| {
            map.save_field_with(file, &field, report).map_err(file_error)
        })
    }
}
