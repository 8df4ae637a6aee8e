//! What is done with each case, on whichever thread.

use std::fmt::Display;
use std::io::{self, Read, Write};

use gridhop::{Grid, Pos, Searcher};
use gridhop_formats::internal::Area;
use gridhop_formats::{ContestCase, ContestFormat, ContestReader, write_outcome_json};

use crate::draw::Route;
use crate::failure::{Failure, Result};
use crate::terminal::Screen;

pub(super) type Reader = ContestReader<Box<dyn Read + Send>>;

/// Answers waiting to be printed. Lack of memory is an error, not an abort.
#[derive(Default)]
pub(super) struct Text(Vec<u8>);

impl Text {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Prints it, and empties it.
    pub(super) fn print(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(self.0.drain(..).as_slice())?;
        stdout.flush()
    }
}

impl Write for Text {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// How answers are printed.
#[derive(Clone, Copy)]
pub(super) enum Style {
    Judge,
    Json,
    Drawn(Screen),
}

pub(super) struct Job {
    pub(super) style: Style,
    /// What goes before a message about the input.
    pub(super) name: String,
}

impl Job {
    /// Adds the whole answer to `text`, or nothing.
    pub(super) fn answer(
        &self,
        case: ContestCase,
        searcher: &mut Searcher,
        text: &mut Text,
    ) -> Result<()> {
        let (number, length) = (case.number(), text.len());
        write_answer(case, self.style, searcher, text).map_err(|error| {
            text.0.truncate(length);
            self.failure(&format_args!("case {number}: {error}"))
        })
    }

    pub(super) fn failure(&self, error: &dyn Display) -> Failure {
        Failure::new(format!("{}{error}", self.name))
    }
}

fn write_answer(
    case: ContestCase,
    style: Style,
    searcher: &mut Searcher,
    out: &mut Text,
) -> gridhop_formats::Result<()> {
    let (format, number, start, goal) = (case.format(), case.number(), case.start(), case.goal());
    let grid = case.into_grid()?;
    let query = grid.query().searcher(searcher).threads(1);
    let write_cost = |out: &mut Text, cost: Option<f64>| match cost {
        Some(cost) => writeln!(out, "{}", cost as u64),
        None => writeln!(out, "{}", format.no_route()),
    };
    match style {
        Style::Judge => write_cost(out, query.path_cost([start], [goal])?)?,
        Style::Json => write_outcome_json(out, &query.path([start], [goal])?)?,
        Style::Drawn(screen) => {
            let outcome = &query.path([start], [goal])?;
            let tank = |pos| battle_city_glyph(&grid, [start, goal], pos);
            let glyph = (format == ContestFormat::BattleCity).then_some(&tank as _);
            let route = Route {
                grid: &grid,
                area: Area::all(grid.size()),
                outcome,
                starts: &[start],
                goals: &[goal],
                glyph,
            };
            write!(out, "{}case {number}: ", if number > 1 { "\n" } else { "" })?;
            write_cost(out, outcome.path().map(gridhop::Path::cost))?;
            route.write(out, screen)?;
        }
    }
    Ok(())
}

/// A route would be lost among the letters of the input, so floor and walls are drawn plainly.
fn battle_city_glyph(grid: &Grid, [start, goal]: [Pos; 2], pos: Pos) -> char {
    match grid.cost(pos) {
        _ if pos == start => 'Y',
        _ if pos == goal => 'T',
        Ok(1.0) => '.',
        Ok(2.0) => 'B',
        _ => '#',
    }
}
