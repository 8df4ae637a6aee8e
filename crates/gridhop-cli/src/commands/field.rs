//! `gridhop field`

use std::path::{Path, PathBuf};

use gridhop_formats::Map;
use gridhop_formats::internal::{check_field_file, check_nearest_file};

use crate::draw;
use crate::ends::End;
use crate::failure::{Failure, Result, Status};
use crate::flags::{MapFlags, QuestionFlags, check_one_stdin};
use crate::save::{prepare, save};
use crate::terminal::{self, Screen};

/// Find the cheapest cost of every cell, from the nearest source or to the nearest goal
#[derive(clap::Args)]
#[allow(clippy::doc_markdown, reason = "these comments are the help")]
#[command(group = clap::ArgGroup::new("goals").args(["to", "to_file"]).multiple(true).conflicts_with_all(["from", "from_file"]))]
#[command(after_help = "\
Examples:
  gridhop field maze.txt --from 1,1 --max-cost 6
  gridhop field costs.npy --to 40,9 --to 3,70 -o field.npy
  gridhop field friction.tif --lengths metres --to-file clinics.csv --nearest which.tif")]
pub(super) struct Args {
    /// A source, in place of the map's own starts; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]", allow_hyphen_values = true)]
    from: Vec<String>,

    /// A goal; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]", allow_hyphen_values = true)]
    to: Vec<String>,

    /// Sources from a file: CSV points, GeoJSON or a raster of the map's size; repeatable
    #[arg(long, value_name = "FILE")]
    from_file: Vec<PathBuf>,

    /// Goals from a file: CSV points, GeoJSON or a raster of the map's size; repeatable
    #[arg(long, value_name = "FILE")]
    to_file: Vec<PathBuf>,

    /// Write the field to a file, in the format of its extension: .npy, .csv, .png, .svg, .asc, .tif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write which source or goal serves each cell, counted from 1: .tif, .npy, .asc, .csv
    #[arg(long, value_name = "FILE")]
    nearest: Option<PathBuf>,

    /// Write .tif files tiled and compressed
    #[arg(long)]
    compress: bool,

    #[command(flatten)]
    map: MapFlags,

    #[command(flatten)]
    question: QuestionFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        check_one_stdin(self.map.inputs().chain(&self.from_file).chain(&self.to_file))?;
        if self.output.as_ref().zip(self.nearest.as_ref()).is_some_and(|(a, b)| is_one_name(a, b)) {
            return Err(Failure::new("-o and --nearest name one file\n  give each its own"));
        }
        let mut map = self.map.load()?;
        let from =
            End { flag: "--from", meaning: "start", files: &self.from_file, positions: &self.from };
        let to = End { flag: "--to", meaning: "goal", files: &self.to_file, positions: &self.to };
        let (is_to, end) = if to.is_given() { (true, to) } else { (false, from) };
        let sources = end.gather(&mut map, Map::starts)?;
        self.output.iter().try_for_each(|file| check_field_file(&map, file))?;
        if let Some(file) = &self.nearest {
            check_nearest_file(&map, file, &sources)?.into_iter().for_each(terminal::note);
        }
        prepare(&mut map, self.output.iter().chain(&self.nearest), self.compress)?;
        let cells = sources.cells();
        map.set_starts(if is_to { &[] } else { cells });
        map.set_goals(if is_to { cells } else { &[] });
        let field = self.question.ask(&map, |query| {
            if is_to { query.field_to(cells) } else { query.field_from(cells) }
        })?;
        let map = self.question.unit.view(&map)?;
        end.note_walls(&sources, &map)?;
        if field.reached().next().is_none() {
            terminal::note(
                "no cell is reached: each source or goal is a wall, or --max-cost is below 0",
            );
            self.question.unit.note_room_needed(&map);
        }
        if let Some(file) = &self.nearest {
            save(file, |progress| map.save_nearest(file, &field, &sources, progress))?;
        }
        match &self.output {
            Some(file) => save(file, |progress| map.save_field_with(file, &field, progress))?,
            None => {
                terminal::print(|out| Ok(draw::field(out, Screen::detect(), &map, &field)?))?;
            }
        }
        Ok(Status::Answered)
    }
}

/// The files need not exist yet.
fn is_one_name(a: &Path, b: &Path) -> bool {
    let real = |file: &Path| {
        let in_folder =
            || Some(file.with_file_name(".").canonicalize().ok()?.join(file.file_name()?));
        file.canonicalize().ok().or_else(in_folder)
    };
    real(a).is_some_and(|a| Some(a) == real(b))
}
