//! `gridhop matrix`

use std::path::{Path, PathBuf};

use gridhop_formats::internal::write_matrix_json_between;
use gridhop_formats::{Map, Points, write_matrix_csv};

use crate::failure::{Result, Status};
use crate::flags::{MapFlags, QuestionFlags, check_one_stdin, is_stdin};
use crate::index_flags::IndexFlags;
use crate::terminal;

/// Find the cost from each point to each, and print a row for each start
#[derive(clap::Args)]
#[allow(clippy::doc_markdown, reason = "these comments are the help")]
#[command(after_help = "\
Examples:
  gridhop matrix warehouse.toml --points picks.csv > costs.csv
  gridhop matrix city.map --points depots.csv --to-points customers.csv --json")]
pub(super) struct Args {
    /// GeoJSON points, or CSV: x,y[,floor], or a header with x and y or lon and lat, and perhaps floor and name
    #[arg(long, value_name = "FILE")]
    points: PathBuf,

    /// The goals, where they are not the same points
    #[arg(long, value_name = "FILE")]
    to_points: Option<PathBuf>,

    /// Print JSON, not CSV
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    index: IndexFlags,

    #[command(flatten)]
    map: MapFlags,

    #[command(flatten)]
    question: QuestionFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        check_one_stdin(self.map.inputs().chain([&self.points]).chain(&self.to_points))?;
        let mut map = self.map.load()?;
        self.index.open(&mut map, &self.question.unit)?;
        let from = load_points(&self.points, &map)?;
        let to = self.to_points.as_deref().map(|file| load_points(file, &map)).transpose()?;
        let to = to.as_ref().unwrap_or(&from);
        let matrix = self
            .question
            .ask(&map, |query| self.index.apply(query).matrix(from.cells(), to.cells()))?;
        terminal::print_many(matrix.costs().len(), b",\n", |out| {
            if self.json {
                write_matrix_json_between(out, &matrix, &from, to)?;
            } else {
                write_matrix_csv(out, &matrix, &from, to)?;
            }
            Ok(Status::Answered)
        })
    }
}

fn load_points(file: &Path, map: &Map) -> Result<Points> {
    let points = if is_stdin(file) {
        Points::read(terminal::stdin("points"), map)?
    } else {
        Points::load(file, map)?
    };
    points.notes().iter().for_each(terminal::note);
    Ok(points)
}
