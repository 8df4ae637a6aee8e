//! `gridhop path`

use std::borrow::Cow;
use std::path::PathBuf;

use gridhop::{Outcome, Reason};
use gridhop_formats::Map;
use gridhop_formats::internal::{area, check_path_file, list_waypoints, write_outcome_json_on};

use crate::draw::Route;
use crate::ends::End;
use crate::failure::{Result, Status};
use crate::flags::{MapFlags, PathFlags, QuestionFlags, check_one_stdin};
use crate::index_flags::SavedIndexFlags;
use crate::save::{prepare, save};
use crate::terminal::{self, Screen};

/// Find the cheapest route from any start to any goal
#[derive(clap::Args)]
#[allow(clippy::doc_markdown, reason = "these comments are the help")]
#[command(after_help = "\
Examples:
  gridhop path maze.txt
  gridhop path costs.csv --from 0,0 --to 40,9 --moves 8 --cell 0=wall
  gridhop path dungeon.toml --without red --closest --json
  gridhop path battle.toml --unit tank --within 3 --waypoints -o route.png
  gridhop path maze.txt -o route.csv
  gridhop path dem.tif --slope tobler --lonlat --from 7.66,45.98 --to 7.75,46.02 -o hike.geojson")]
pub(super) struct Args {
    /// A start, in place of the map's own; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]", allow_hyphen_values = true)]
    from: Vec<String>,

    /// A goal, in place of the map's own; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]", allow_hyphen_values = true)]
    to: Vec<String>,

    /// Starts from a file: CSV points, GeoJSON or a raster of the map's size; repeatable
    #[arg(long, value_name = "FILE")]
    from_file: Vec<PathBuf>,

    /// Goals from a file: CSV points, GeoJSON or a raster of the map's size; repeatable
    #[arg(long, value_name = "FILE")]
    to_file: Vec<PathBuf>,

    /// Where no goal can be reached, end as near to one as possible
    #[arg(long)]
    closest: bool,

    #[command(flatten)]
    path: PathFlags,

    /// Print the answer as JSON
    #[arg(long)]
    json: bool,

    /// Write the route to a file, in the format of its extension: .png, .svg, .csv, .json, .geojson, .tif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write .tif files tiled and compressed
    #[arg(long)]
    compress: bool,

    #[command(flatten)]
    index: SavedIndexFlags,

    #[command(flatten)]
    map: MapFlags,

    #[command(flatten)]
    question: QuestionFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        check_one_stdin(self.map.inputs().chain(&self.from_file).chain(&self.to_file))?;
        let mut map = self.map.load()?;
        self.index.open(&mut map, &self.question.unit)?;
        let from =
            End { flag: "--from", meaning: "start", files: &self.from_file, positions: &self.from };
        let to = End { flag: "--to", meaning: "goal", files: &self.to_file, positions: &self.to };
        let (sources, targets) =
            (from.gather(&mut map, Map::starts)?, to.gather(&mut map, Map::goals)?);
        self.output.iter().try_for_each(|file| check_path_file(&map, file))?;
        prepare(&mut map, self.output.iter(), self.compress)?;
        list_waypoints(&mut map, self.path.waypoints);
        let (starts, goals) = (sources.cells(), targets.cells());
        map.set_starts(starts);
        map.set_goals(goals);
        let outcome = self.question.ask(&map, |query| {
            self.path
                .apply(query)
                .closest(self.closest)
                .path(starts.iter().copied(), goals.iter().copied())
        })?;
        if matches!(outcome, Outcome::None(Reason::StartIsWall | Reason::GoalIsWall)) {
            self.question.unit.note_room_needed(&map);
        }
        // That a lone typed position is a wall shows in the answer, and a route may end near one.
        let is_list = |end: &End, cells: &[_]| cells.len() > 1 || !end.files.is_empty();
        let ends_near = self.closest || self.path.within.is_some();
        let are_noted = [is_list(&from, starts), is_list(&to, goals) && !ends_near];
        let is_seen = !self.json || self.output.is_some() || are_noted.contains(&true);
        let seen = if is_seen { self.question.unit.view(&map)? } else { Cow::Borrowed(&map) };
        for (is_noted, (end, cells)) in
            are_noted.into_iter().zip([(&from, &sources), (&to, &targets)])
        {
            if is_noted {
                end.note_walls(cells, &seen)?;
            }
        }
        if let Some(file) = &self.output {
            let mut seen = Cow::Borrowed(&*seen);
            if let (Outcome::Found(path), Some(_)) = (&outcome, self.path.within) {
                // Otherwise a picture would mark where the route ends, and not what it is near.
                seen.to_mut().set_goals(goals.iter().chain(path.cells().last()).copied());
            }
            save(file, |progress| seen.save_path_with(file, &outcome, progress))?;
        }
        terminal::print(|out| {
            let route = Route {
                grid: seen.grid(),
                area: area(&map),
                outcome: &outcome,
                starts,
                goals,
                glyph: None,
            };
            if self.json {
                write_outcome_json_on(&map, out, &outcome)?;
            } else if self.output.is_some() {
                route.write_summary(out)?;
            } else {
                route.write(out, Screen::detect())?;
            }
            Ok(if matches!(outcome, Outcome::None(_)) {
                Status::Negative
            } else {
                Status::Answered
            })
        })
    }
}
