//! The cells that a feature touches.

use std::ops::Range;

use gridhop::{Pos, Size};

use super::outline::{Node, Outline, Point, as_drawn_in, cut, outline, rims, split};
use super::{Feature, Features, Part};
use crate::error::bad_input;
use crate::geo::{snapped, span_of};
use crate::memory::try_push;
use crate::progress::Progress;
use crate::window::Area;
use crate::{Map, Result};

/// Any vertex lies within so many cells of the grid, so that sums keep their precision.
const FARTHEST: f64 = 1e12;

impl Features {
    /// Adds each cell of the grid once, in their order.
    pub(crate) fn cover(
        &self,
        feature: &Feature,
        map: &Map,
        cells: &mut Vec<Pos>,
        progress: Progress,
    ) -> Result<()> {
        let mut canvas = Canvas { area: map.area(), floor: 0, runs: Vec::new(), progress };
        for part in &feature.parts {
            if let Part::Point(vertex) = part {
                if let Some(cell) =
                    self.find(map, *vertex)?.ok().and_then(|it| map.area().inner(it))
                {
                    try_push(&mut canvas.runs, (cell.floor, cell.y, cell.x..cell.x + 1))?;
                }
                continue;
            }
            if let Some(&vertex) =
                part.vertices().find(|it| self.coordinates.rules_out(it[0], it[1]))
            {
                // The error that a point there would get.
                self.find(map, vertex)?.map_err(|miss| miss.error)?;
            }
            let Some(floor) = floor_of(part, map.grid.size())? else { continue };
            canvas.floor = floor;
            for copy in self.copies(part, map, progress)? {
                let Some(rings) = self.in_cells(&copy, map)? else { continue };
                let before = canvas.runs.len();
                let drawn = || rings.iter().flat_map(|ring| edges(ring, true));
                if let Part::Polygon(_) = part {
                    canvas.fill(&rings)?;
                    drawn().try_for_each(|it| canvas.trace(it, false))?;
                }
                // A polygon with no area counts as its outline.
                if matches!(part, Part::Line(_)) || canvas.runs.len() == before && is_flat(&rings) {
                    drawn().try_for_each(|it| canvas.trace(it, true))?;
                }
            }
        }
        canvas.list(cells)
    }

    /// The line or the rings of a part. In degrees they are cut to the raster's neighbourhood, which
    /// may hold some of them at their own longitudes and some a turn further.
    fn copies(&self, part: &Part, map: &Map, progress: Progress) -> Result<Vec<Vec<Outline>>> {
        let is_ring = matches!(part, Part::Polygon(_));
        let mut lines: Vec<_> = part.lines().iter().map(|line| outline(line, is_ring)).collect();
        let Some(reach) = &self.reach else { return Ok(vec![lines]) };
        if let Some(projection) = &self.drawn_in {
            for line in &mut lines {
                *line = as_drawn_in(projection, line, is_ring, progress)?;
            }
        }
        let is_bent = map.whole().1.is_some_and(|place| !place.system.is_geographic());
        let mut copies = Vec::new();
        for turn in reach.turns(span_of(lines.iter().flatten().map(|node| node.at.0))) {
            let mut copy = Vec::new();
            for line in &lines {
                progress.tick(line.len())?;
                let near = cut(line, is_ring, turn, reach)?;
                if !near.is_empty() {
                    try_push(&mut copy, near)?;
                }
            }
            if is_bent {
                copy.extend(if is_ring { rims(&copy, reach)? } else { Vec::new() });
                copy = copy.iter().map(|line| split(line, progress)).collect::<Result<_>>()?;
            }
            try_push(&mut copies, copy)?;
        }
        // Converted rings each have their own turn, so a hole may be in another copy than its area.
        Ok(if self.drawn_in.is_some() { vec![copies.concat()] } else { copies })
    }

    /// As columns and rows of the grid, in fractions from its top left corner. `None` if no vertex
    /// has a place in the raster's system.
    fn in_cells(&self, rings: &[Outline], map: &Map) -> Result<Option<Vec<Outline>>> {
        let (origin, place) = (map.area().origin, map.whole().1);
        let point = |node: &Node| {
            let (x, y) = self.reach.as_ref().map_or(Some(node.at), |it| it.to_world(node.at))?;
            let (x, y) = place.map_or((x + 0.5, y + 0.5), |place| place.in_cells(x, y));
            let at = (snapped(x) - f64::from(origin.x), snapped(y) - f64::from(origin.y));
            (x.abs() <= FARTHEST && y.abs() <= FARTHEST).then_some(Node { at, ..*node })
        };
        let converted: Option<_> =
            rings.iter().map(|ring| ring.iter().map(point).collect()).collect();
        if converted.is_none() && rings.iter().flatten().any(|node| point(node).is_some()) {
            return Err(bad_input!("some of its vertices have no place in the raster's system")
                .with_mend("cut it to the raster with `ogr2ogr -clipsrc`"));
        }
        Ok(converted)
    }
}

/// `None` for a floor that the grid lacks.
fn floor_of(part: &Part, size: Size) -> Result<Option<u32>> {
    let mut floors = part.vertices().map(|vertex| vertex[2]).filter(|_| size.floors > 1);
    let first = floors.next().unwrap_or(0.0);
    if floors.any(|floor| floor != first) {
        return Err(bad_input!("it lies on several floors").with_mend("draw it once for each"));
    }
    Ok(crate::position::whole(first).filter(|&floor| floor < size.floors))
}

fn edges(line: &[Node], only_drawn: bool) -> impl Iterator<Item = [Point; 2]> {
    let pairs = line.windows(2).filter(move |pair| pair[1].is_drawn || !only_drawn);
    pairs.map(|pair| [pair[0].at, pair[1].at])
}

fn is_flat(rings: &[Outline]) -> bool {
    let Some(ring @ [Node { at: (x, y), .. }, ..]) = rings.first().map(Vec::as_slice) else {
        return true;
    };
    // From its first vertex, so that a ring along a cell's border sums to exactly 0.
    let twice_area = |[a, b]: [Point; 2]| (a.0 - x) * (b.1 - y) - (b.0 - x) * (a.1 - y);
    edges(ring, false).map(twice_area).sum::<f64>() == 0.0
}

/// The cells along one axis whose inside lies between two places. Where both are on one border,
/// that is none, or with `takes_border` the later cell. The grid has `count` cells, and the whole
/// raster ends at `edge`.
fn between(a: f64, b: f64, (count, edge): (u32, u32), takes_border: bool) -> Range<u32> {
    let (mut low, mut high) = (a.min(b).floor(), a.max(b).ceil());
    if low == high && takes_border {
        // The raster's own far edge is inside.
        low -= f64::from(low == f64::from(edge));
        high = low + 1.0;
    }
    (low as u32).min(count)..(high as u32).min(count)
}

struct Canvas<'a> {
    area: Area,
    floor: u32,
    /// A floor, a row and some of its columns.
    runs: Vec<(u32, u32, Range<u32>)>,
    progress: Progress<'a>,
}

impl Canvas<'_> {
    fn add(&mut self, row: u32, columns: Range<u32>) -> Result<()> {
        self.progress.tick(8)?;
        if columns.is_empty() {
            Ok(())
        } else {
            try_push(&mut self.runs, (self.floor, row, columns))
        }
    }

    fn trace(&mut self, [from, to]: [Point; 2], takes_border: bool) -> Result<()> {
        let Area { whole, origin, size } = self.area;
        let across = (size.width, whole.width - origin.x);
        let down = (size.height, whole.height - origin.y);
        for row in between(from.1, to.1, down, takes_border) {
            let x_at = |y: f64| {
                let share = ((y - from.1) / (to.1 - from.1)).clamp(0.0, 1.0);
                snapped(from.0 + (to.0 - from.0) * share)
            };
            let top = f64::from(row);
            let (a, b) = if from.1 == to.1 { (from.0, to.0) } else { (x_at(top), x_at(top + 1.0)) };
            self.add(row, between(a, b, across, takes_border))?;
        }
        Ok(())
    }

    /// Adds the cells whose centres are inside, by the even-odd rule along each row.
    fn fill(&mut self, rings: &[Outline]) -> Result<()> {
        let first_from = |place: f64, count: u32| ((place - 0.5).ceil() as u32).min(count);
        let (mut crossings, Size { width, height, .. }) = (Vec::new(), self.area.size);
        for [from, to] in rings.iter().flat_map(|ring| edges(ring, false)) {
            for row in first_from(from.1.min(to.1), height)..first_from(from.1.max(to.1), height) {
                let share = (f64::from(row) + 0.5 - from.1) / (to.1 - from.1);
                self.progress.tick(8)?;
                try_push(
                    &mut crossings,
                    (row, first_from(from.0 + (to.0 - from.0) * share, width)),
                )?;
            }
        }
        crossings.sort_unstable();
        let pairs = crossings.as_chunks().0;
        pairs.iter().try_for_each(|&[(row, first), (_, end)]| self.add(row, first..end))
    }

    fn list(mut self, cells: &mut Vec<Pos>) -> Result<()> {
        self.runs.sort_unstable_by_key(|(floor, row, columns)| (*floor, *row, columns.start));
        for runs in self.runs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let mut done = 0;
            for (floor, row, columns) in runs {
                let new = columns.start.max(done)..columns.end;
                self.progress.tick(new.len())?;
                cells.try_reserve(new.len())?;
                cells.extend(new.map(|x| Pos::new(x, *row, *floor)));
                done = done.max(columns.end);
            }
        }
        Ok(())
    }
}
