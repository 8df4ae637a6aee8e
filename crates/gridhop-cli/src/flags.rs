//! The groups of flags that several commands share.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Instant;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridhop::{Corners, Moves, Pos, Query, Searcher, Step, Wrap};
use gridhop_formats::internal::position_in_window;
use gridhop_formats::{Format, Loader, Map, TiledNames};

use crate::failure::{Failure, Result};
use crate::ground_flags::GroundFlags;
use crate::terminal;
use crate::unit_flags::UnitFlags;

/// A parser for an enum whose values display as, and parse from, their words.
pub(crate) fn one_of<T>(all: &[T]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: ToString + FromStr + Clone + Send + Sync + 'static,
    T::Err: std::error::Error + Send + Sync,
{
    PossibleValuesParser::new(all.iter().map(T::to_string)).try_map(|word| word.parse::<T>())
}

pub(crate) fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}

/// Refuses to read standard input twice.
pub(crate) fn check_one_stdin<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if files.into_iter().filter(|file| is_stdin(file)).count() > 1 {
        return Err(Failure::new("only one file can be -, the standard input"));
    }
    Ok(())
}

/// The positions that a repeated flag gives, less those outside the window, which are walls.
fn positions(map: &Map, flag: &str, texts: &[String]) -> Result<Vec<Pos>> {
    let position = |text: &String| {
        let found = position_in_window(map, text);
        found.map_err(|error| Failure::new(format!("{flag} {text}: {error}"))).transpose()
    };
    texts.iter().filter_map(position).collect()
}

/// The value of a flag that takes so many numbers between commas.
pub(crate) fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let numbers =
        text.split(',').map(|part| part.trim().parse().ok().filter(|it: &f64| it.is_finite()));
    numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
}

fn window(text: &str) -> Result<[f64; 4], &'static str> {
    numbers(text).ok_or("give two opposite corners, as in 100,200,599,699")
}

fn penalty(map: &Map, entry: &str) -> Result<Option<(Pos, f64)>> {
    let fail = |fault: &dyn Display| Failure::new(format!("--penalty {entry}: {fault}"));
    let parts =
        entry.rsplit_once('=').and_then(|(cell, cost)| Some((cell, cost.trim().parse().ok()?)));
    let (cell, cost) = parts.ok_or_else(|| fail(&"write X,Y=COST, as in --penalty 3,4=2.5"))?;
    Ok(position_in_window(map, cell).map_err(|error| fail(&error))?.zip(Some(cost)))
}

#[derive(Args)]
#[allow(clippy::doc_markdown, reason = "these comments are the help")]
pub(crate) struct MapFlags {
    /// The map, or - for standard input
    #[arg(value_name = "MAP")]
    file: PathBuf,

    /// The map's format [default: told from its name and content]
    #[arg(long, value_parser = one_of(Format::ALL), help_heading = READING)]
    format: Option<Format>,

    /// What a value in the map means; repeatable
    ///
    /// KEY is a character, a number, a colour #rrggbb, empty (a blank CSV cell), collision (a wall of
    /// a Tiled map) or a range such as a..z, 2..9, 99.. or ..-1. MEANING is a cost, wall, start, goal,
    /// portal or value (the number is its own cost). Where keys overlap, the narrower wins.
    #[arg(long, value_name = "KEY=MEANING", allow_hyphen_values = true, help_heading = READING)]
    cell: Vec<String>,

    /// The cost of a jump between portal cells [default: 0]
    #[arg(long, value_name = "COST", allow_negative_numbers = true, help_heading = READING)]
    jump_cost: Option<f64>,

    /// Which of a CSV map's first row and first column are labels [default: told from the content]
    #[arg(long, value_parser = ["none", "row", "column", "both"], value_name = "WHICH", help_heading = READING)]
    csv_labels: Option<String>,

    /// Take x and y in flags, points files and query files as a raster's map coordinates
    #[arg(long, help_heading = READING)]
    world: bool,

    /// Take them as longitude and latitude on WGS 84, and write GeoJSON in those too
    #[arg(long, conflicts_with = "world", help_heading = READING)]
    lonlat: bool,

    /// Read only the part of a GeoTIFF between two corners, both included; the rest is wall
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = window, allow_hyphen_values = true, help_heading = READING)]
    window: Option<[f64; 4]>,

    /// Add a two-way link between the ends of each GeoJSON line, with its cost and name; repeatable
    #[arg(long, value_name = "FILE", help_heading = READING)]
    links: Vec<PathBuf>,

    /// Refuse a map of more cells; at most 2147483648 [default: 268435456]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=gridhop::MAX_CELLS), help_heading = READING)]
    max_cells: Option<u64>,

    /// The neighbours of a cell
    #[arg(long, value_parser = one_of(Moves::ALL), help_heading = RULES)]
    moves: Option<Moves>,

    /// The length of a diagonal step, from 1 to 2 [default: the square root of 2]
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true, help_heading = RULES)]
    diagonal: Option<f64>,

    /// Whether a step pays for the cell entered, or the mean of both cells
    #[arg(long, value_parser = one_of(Step::ALL), help_heading = RULES)]
    step: Option<Step>,

    /// Whether a diagonal step may pass no wall, one, or two
    #[arg(long, value_parser = one_of(Corners::ALL), help_heading = RULES)]
    corners: Option<Corners>,

    /// Which opposite edges join
    #[arg(long, value_parser = one_of(Wrap::ALL), help_heading = RULES)]
    wrap: Option<Wrap>,

    #[command(flatten)]
    ground: GroundFlags,

    #[command(flatten)]
    tiled: TiledFlags,
}

#[derive(Args)]
struct TiledFlags {
    /// A layer whose tiles and objects are walls [default: collision, collisions, blocking, walls]
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    wall_layer: Vec<String>,

    /// A property that makes a wall when true [default: collides, ge-collide, solid]
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    wall_property: Vec<String>,

    /// A property that holds a cost [default: cost, move-cost, movement-cost, ge-cost]
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    cost_property: Vec<String>,

    /// A property that, ending in up, down, left or right, bars entry there [default: ge-collide]
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    side_property: Vec<String>,

    /// The class of the objects that are warps [default: warp, teleport, teleporter, portal]
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    warp_class: Vec<String>,
}

impl TiledFlags {
    fn names(&self) -> TiledNames {
        let mut names = TiledNames::default();
        names.wall_layers.clone_from(&self.wall_layer);
        names.wall_properties.clone_from(&self.wall_property);
        names.cost_properties.clone_from(&self.cost_property);
        names.side_properties.clone_from(&self.side_property);
        names.warp_classes.clone_from(&self.warp_class);
        names
    }
}

const READING: &str = "Reading the map";
const TILED: &str = "Tiled maps (each repeatable; case, _ and - do not matter)";
const RULES: &str = "Rules (the defaults are the format's or the map file's)";

/// Gives the loader an option, if its flag is there.
pub(crate) fn set<T>(loader: Loader, value: Option<T>, setter: fn(Loader, T) -> Loader) -> Loader {
    value.into_iter().fold(loader, setter)
}

impl MapFlags {
    /// Loads the map and prints its notes.
    pub(crate) fn load(&self) -> Result<Map> {
        let map = self.load_quietly()?;
        map.notes().iter().for_each(terminal::note);
        Ok(map)
    }

    /// The files that may be the standard input.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.links)
    }

    pub(crate) fn load_quietly(&self) -> Result<Map> {
        check_one_stdin(self.inputs())?;
        let (loader, progress) = (self.loader()?, terminal::progress("reading"));
        let mut map = if is_stdin(&self.file) {
            loader.read_with(terminal::stdin("a map"), progress)?
        } else {
            loader.load_with(&self.file, progress)?
        };
        for file in &self.links {
            if is_stdin(file) {
                map.read_links(terminal::stdin("links"))?;
            } else {
                map.load_links(file)?;
            }
        }
        if self.inputs().any(|file| is_stdin(file)) {
            // Standard input may have been redirected from a file.
            map.protect("/dev/stdin");
        }
        Ok(map)
    }

    fn loader(&self) -> Result<Loader> {
        let mut loader = self.cell.iter().try_fold(Loader::new(), |loader, entry| {
            let fail = |fault: String| Failure::new(format!("--cell {entry}: {fault}"));
            let (key, meaning) = entry
                .rsplit_once('=')
                .ok_or_else(|| fail("write KEY=MEANING, as in --cell 0=wall".into()))?;
            let added = meaning.parse().and_then(|meaning| loader.cell(key, meaning));
            added.map_err(|error| fail(error.to_string()))
        })?;
        loader = loader.world(self.world).lonlat(self.lonlat).tiled_names(self.tiled.names());
        loader = self.ground.apply(loader)?;
        loader = set(loader, self.window, |it, [x0, y0, x1, y1]| it.window((x0, y0), (x1, y1)));
        loader = set(loader, self.format, Loader::format);
        loader = set(loader, self.jump_cost, Loader::jump_cost);
        loader = set(loader, self.csv_labels.as_deref(), |loader, which| {
            loader.csv_labels(matches!(which, "row" | "both"), matches!(which, "column" | "both"))
        });
        loader = set(loader, self.max_cells, Loader::max_cells);
        loader = set(loader, self.moves, Loader::moves);
        loader = set(loader, self.diagonal, Loader::diagonal);
        loader = set(loader, self.step, Loader::step);
        loader = set(loader, self.corners, Loader::corners);
        Ok(set(loader, self.wrap, Loader::wrap))
    }
}

/// Those of the commands that find paths.
#[derive(Args)]
pub(crate) struct PathFlags {
    /// End at any position that is within this distance of a goal, over open ground
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    pub(crate) within: Option<f64>,

    /// Also give the cells between which to walk in straight lines
    #[arg(long)]
    pub(crate) waypoints: bool,
}

impl PathFlags {
    pub(crate) fn apply<'a>(&self, query: Query<'a>) -> Query<'a> {
        self.within.into_iter().fold(query.waypoints(self.waypoints), Query::within)
    }
}

#[derive(Args)]
#[command(next_help_heading = "The question")]
pub(crate) struct QuestionFlags {
    #[command(flatten)]
    pub(crate) unit: UnitFlags,

    /// Return nothing dearer than this
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    max_cost: Option<f64>,

    /// Treat this cell as a wall; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]", allow_hyphen_values = true)]
    avoid: Vec<String>,

    /// Add a cost of 0 or more to this cell; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]=COST", allow_hyphen_values = true)]
    penalty: Vec<String>,

    /// Let a route enter this cell but not leave it, unless it starts there; repeatable
    #[arg(long, value_name = "X,Y[,FLOOR]", allow_hyphen_values = true)]
    stop_at: Vec<String>,

    /// Turn off the portals of this name or tag; repeatable
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,

    /// The most threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Report the time and the work on standard error
    #[arg(long)]
    stats: bool,

    /// When the flags were read, which is just before the files are.
    #[arg(skip = Instant::now())]
    began: Instant,
}

impl QuestionFlags {
    /// Asks one question under these flags, with a progress bar and statistics where they are due.
    pub(crate) fn ask<T>(
        &self,
        map: &Map,
        question: impl FnOnce(Query<'_>) -> gridhop::Result<T>,
    ) -> Result<T> {
        let mut searcher = Searcher::new();
        let mut query = map.grid().query().threads(self.threads.unwrap_or(0));
        query = query.avoid(positions(map, "--avoid", &self.avoid)?).searcher(&mut searcher);
        query = self.unit.apply(map, query)?.stop_at(positions(map, "--stop-at", &self.stop_at)?);
        for entry in &self.penalty {
            query = query.penalty(penalty(map, entry)?);
        }
        for name in &self.without {
            query = query.without(name);
        }
        if let Some(limit) = self.max_cost {
            query = query.max_cost(limit);
        }
        query = query.progress(terminal::progress("searching"));
        let (reading, asked) = (self.began.elapsed(), Instant::now());
        let answer = question(query)?;
        if self.stats {
            let times = format!("read in {reading:.2?}, answered in {:.2?}", asked.elapsed());
            terminal::report("stats", format!("{times}\n{}", searcher.stats()));
        }
        Ok(answer)
    }
}
