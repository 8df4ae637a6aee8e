//! The part of a map that fits on the screen, and at what scale.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;

use anstyle::Style;
use gridhop::{Grid, Moves, Pos, Size};
use gridhop_formats::internal::Area;

use crate::terminal::Screen;

const MARGIN: u32 = 4;
const FLOORS_SHOWN: usize = 8;

/// A character of the drawing: its column, row and floor.
pub(super) type Spot = (u32, u32, u32);

pub(super) struct View {
    size: Size,
    area: Area,
    columns: Range<u32>,
    rows: Range<u32>,
    floors: BTreeSet<u32>,
    /// The cells across and down that one character stands for.
    scale: (u32, u32),
    /// On a grid of hexagons in rows, the parity of the rows that sit half a cell to the right.
    shifted_rows: Option<u32>,
    /// The characters across that one spot takes.
    pitch: u32,
    colour: bool,
}

impl View {
    /// The whole map if it fits; else the surroundings of `focus`, scaled down if they must be.
    pub(super) fn new(
        grid: &Grid,
        area: Area,
        screen: Screen,
        pitch: u32,
        focus: impl Iterator<Item = Pos>,
    ) -> Self {
        let size = grid.size();
        let shifted_rows = match grid.rules().moves {
            Moves::HexOddR => Some(1),
            Moves::HexEvenR => Some(0),
            _ => None,
        };
        let pitch = if shifted_rows.is_some() { pitch.next_multiple_of(2) } else { pitch };
        let room = ((screen.columns - pitch / 2) / pitch).max(1);
        let (mut low, mut high, mut floors) = ((u32::MAX, u32::MAX), (0, 0), BTreeSet::new());
        for cell in focus {
            low = (low.0.min(cell.x), low.1.min(cell.y));
            high = (high.0.max(cell.x), high.1.max(cell.y));
            floors.insert(cell.floor);
        }
        let whole = floors.is_empty() || size.width <= room && size.height <= screen.rows;
        let span = |low: u32, high: u32, end: u32| {
            if whole { 0..end } else { low.saturating_sub(MARGIN)..(high + MARGIN + 1).min(end) }
        };
        let (columns, rows) = (span(low.0, high.0, size.width), span(low.1, high.1, size.height));
        if floors.is_empty() {
            floors.insert(0);
        }
        let across = (columns.len() as u32).div_ceil(room);
        let scale = if across == 1 && rows.len() as u32 <= screen.rows {
            (1, 1)
        } else {
            // A character is twice as tall as it is wide.
            let across = across.max((rows.len() as u32).div_ceil(screen.rows));
            (across, 2 * across)
        };
        Self {
            size,
            area,
            columns,
            rows,
            floors,
            scale,
            shifted_rows,
            pitch,
            colour: screen.colour,
        }
    }

    pub(super) fn is_scaled(&self) -> bool {
        self.scale != (1, 1)
    }

    pub(super) fn spot(&self, cell: Pos) -> Option<Spot> {
        let inside = self.columns.contains(&cell.x) && self.rows.contains(&cell.y);
        (inside && self.floors.contains(&cell.floor)).then(|| {
            let (x, y) = (cell.x - self.columns.start, cell.y - self.rows.start);
            (x / self.scale.0, y / self.scale.1, cell.floor)
        })
    }

    /// Up to 25 cells spread over those that a spot stands for.
    pub(super) fn samples(&self, (x, y, floor): Spot) -> impl Iterator<Item = Pos> + Clone + use<> {
        let spread = |range: &Range<u32>, place: u32, scale: u32| {
            let first = range.start + place * scale;
            // An odd stride does not fall into step with the walls of a maze.
            (first..first.saturating_add(scale).min(range.end))
                .step_by(scale.div_ceil(5) as usize | 1)
        };
        let columns = spread(&self.columns, x, self.scale.0);
        let rows = spread(&self.rows, y, self.scale.1);
        rows.flat_map(move |y| columns.clone().map(move |x| Pos::new(x, y, floor)))
    }

    /// Draws each spot as `paint` says, under a line that tells what part is shown.
    pub(super) fn write<T: std::fmt::Display>(
        &self,
        out: &mut impl Write,
        paint: impl Fn(Spot) -> (T, Style),
    ) -> io::Result<()> {
        self.write_caption(out)?;
        for &floor in self.floors.iter().take(FLOORS_SHOWN) {
            if self.size.floors > 1 {
                writeln!(out, "floor {floor}")?;
            }
            for y in 0..(self.rows.len() as u32).div_ceil(self.scale.1) {
                if !self.is_scaled() && self.shifted_rows == Some((self.rows.start + y) % 2) {
                    write!(out, "{:1$}", "", self.pitch as usize / 2)?;
                }
                let mut current = Style::new();
                for x in 0..(self.columns.len() as u32).div_ceil(self.scale.0) {
                    let (text, style) = paint((x, y, floor));
                    if self.colour && style != current {
                        write!(out, "{current:#}{style}")?;
                        current = style;
                    }
                    write!(out, "{text:>0$}", self.pitch as usize)?;
                }
                writeln!(out, "{current:#}")?;
            }
        }
        if self.floors.len() > FLOORS_SHOWN {
            writeln!(out, "and {} more floors", self.floors.len() - FLOORS_SHOWN)?;
        }
        writeln!(out)
    }

    fn write_caption(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { area, columns, rows, scale: (across, down), .. } = self;
        let size = area.whole;
        if !self.is_scaled() && (columns, rows) == (&(0..size.width), &(0..size.height)) {
            return Ok(());
        }
        let corners = [(columns.start, rows.start), (columns.end - 1, rows.end - 1)];
        let [first, last] = corners.map(|corner| area.outer(corner.into()));
        write!(out, "{first} to {last} of a {size} map")?;
        if self.is_scaled() {
            write!(out, "; a character stands for {across}×{down} cells")?;
        }
        writeln!(out)
    }
}
