//! `gridhop solve`

mod relay;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use gridhop::{Grid, Pos, Searcher};
use gridhop_formats::{ContestCase, ContestFormat, ContestReader, write_outcome_json};

use crate::draw::Route;
use crate::failure::{Failure, Result, Status};
use crate::flags::{is_stdin, one_of};
use crate::terminal::{self, Screen};

/// Answer the cases of a contest problem: the teleport maze, or Battle City
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridhop solve cases.txt
  gridhop solve cases.txt --show
  printf '3 4\\nYBEB\\nEERE\\nSSTE\\n' | gridhop solve

A teleport-maze case is a line `n`, then n rows of n cells: 0 floor, 1 wall, S start, E goal, and
2 to 9, which teleport to the same digit for free. With no route the answer is `Oh No!`.
A battle-city case is a line `rows columns`, then the rows: E empty, B brick (costs 2), S steel,
R river, Y you, T target. With no route the answer is -1. A line `0 0` ends the input.")]
pub(super) struct Args {
    /// The cases; standard input if this is `-` or left out
    file: Option<PathBuf>,

    /// The problem [default: told by the first size line]
    #[arg(long, value_parser = one_of(ContestFormat::ALL))]
    format: Option<ContestFormat>,

    /// Draw each route on its map, and list its jumps
    #[arg(long, conflicts_with = "json")]
    show: bool,

    /// Print each answer, with its route, as a line of JSON
    #[arg(long)]
    json: bool,
}

/// How answers are printed.
#[derive(Clone, Copy)]
enum Style {
    Judge,
    Json,
    Drawn(Screen),
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let file = self.file.filter(|file| !is_stdin(file));
        let name = file.as_ref().map_or(String::new(), |file| format!("{}: ", file.display()));
        let source: Box<dyn Read + Send> = if let Some(file) = &file {
            Box::new(File::open(file).map_err(|error| Failure::new(format!("{name}{error}")))?)
        } else {
            drop(terminal::stdin("contest cases (a size line, then the rows)"));
            Box::new(io::stdin())
        };
        let mut reader = ContestReader::new(source);
        if let Some(format) = self.format {
            reader = reader.with_format(format);
        }
        let style = match (self.show, self.json) {
            (true, _) => Style::Drawn(Screen::detect()),
            (_, true) => Style::Json,
            _ => Style::Judge,
        };
        let cells = relay::run(reader, name, move |case, searcher, out| {
            answer(case, style, searcher, out)
        })?;
        if cells == 0 {
            terminal::note("the input has no cases");
        }
        Ok(Status::Answered)
    }
}

fn answer(
    case: ContestCase,
    style: Style,
    searcher: &mut Searcher,
    out: &mut relay::Text,
) -> gridhop_formats::Result<()> {
    let (format, number, start, goal) = (case.format(), case.number(), case.start(), case.goal());
    let grid = case.into_grid()?;
    let query = grid.query().searcher(searcher).threads(1);
    let write_cost = |out: &mut relay::Text, cost: Option<f64>| match cost {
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
            let route = Route { grid: &grid, outcome, starts: &[start], goals: &[goal], glyph };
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
