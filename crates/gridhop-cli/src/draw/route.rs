//! A route on its map, with its jumps and its cost.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use gridhop::{Grid, Lengths, Moves, Outcome, Path, Pos, Reason};
use gridhop_formats::internal::Area;

use super::counted;
use super::view::{Spot, View};
use crate::terminal::{Screen, printable};

const JUMPS_LISTED: usize = 20;
const WAYPOINTS_LISTED: usize = 40;

const WALL: Style = Style::new().dimmed();
const PORTAL: Style = AnsiColor::Cyan.on_default();
const STEP: Style = AnsiColor::Yellow.on_default().bold();
const JUMP: Style = AnsiColor::Cyan.on_default().bold().invert();
const END: Style = AnsiColor::Yellow.on_default().bold().invert();

/// Steps are drawn as `*`, the cells that a knight's step passes through as `~`, waypoints as `^`,
/// the ends of a jump as `@`, and starts and goals as `S` and `E`.
pub(crate) struct Route<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) area: Area,
    pub(crate) outcome: &'a Outcome,
    pub(crate) starts: &'a [Pos],
    pub(crate) goals: &'a [Pos],
    /// The character of a cell off the route, for a map with an alphabet of its own.
    pub(crate) glyph: Option<&'a dyn Fn(Pos) -> char>,
}

impl Route<'_> {
    /// The drawing, the jumps and the summary.
    pub(crate) fn write(&self, out: &mut impl Write, screen: Screen) -> io::Result<()> {
        self.write_map(out, screen)?;
        self.write_summary(out)
    }

    /// The drawing, the jumps and the waypoints.
    pub(crate) fn write_map(&self, out: &mut impl Write, screen: Screen) -> io::Result<()> {
        let path = self.outcome.path();
        let ends = self.starts.iter().chain(self.goals);
        let unjoined = ends.filter(|_| !matches!(self.outcome, Outcome::Found(_)));
        let focus = path.into_iter().flat_map(Path::cells).chain(unjoined);
        let view = View::new(self.grid, self.area, screen, 1, focus.copied());
        let marks = self.marks(&view);
        view.write(out, |spot| {
            marks.get(&spot).copied().unwrap_or_else(|| self.terrain(&view, spot))
        })?;
        let jumps = path.map_or(&[][..], Path::jumps);
        for jump in jumps.iter().take(JUMPS_LISTED) {
            let name = jump.name().map(|name| format!(" by {}", printable(name)));
            writeln!(
                out,
                "jump from {} to {}{}",
                self.area.outer(jump.from()),
                self.area.outer(jump.to()),
                name.unwrap_or_default()
            )?;
        }
        if jumps.len() > JUMPS_LISTED {
            writeln!(out, "and {} more", jumps.len() - JUMPS_LISTED)?;
        }
        if let waypoints @ [_, ..] = path.map_or(&[][..], Path::waypoints) {
            let listed: Vec<_> = waypoints
                .iter()
                .take(WAYPOINTS_LISTED)
                .map(|&cell| self.area.outer(cell).to_string())
                .collect();
            let more = waypoints.len() - listed.len();
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            writeln!(out, "waypoints {}{rest}", listed.join(" "))?;
        }
        Ok(())
    }

    /// One line: the cost, or why there is no path.
    pub(crate) fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let path = match self.outcome {
            Outcome::Found(path) => path,
            Outcome::Closest(path) => {
                write!(out, "no goal is reached; the closest route has ")?;
                path
            }
            Outcome::None(reason) => return writeln!(out, "no path: {}", explain(*reason)),
        };
        let (cells, jumps) = (path.cells(), path.jumps().len());
        write!(out, "cost {}: {}", path.cost(), counted(cells.len() - 1 - jumps, "step"))?;
        if jumps > 0 {
            write!(out, " and {}", counted(jumps, "jump"))?;
        }
        let [first, last] = [cells[0], cells[cells.len() - 1]].map(|it| self.area.outer(it));
        write!(out, " from {first} to {last}")?;
        if *self.grid.lengths() != Lengths::Cells {
            write!(out, ", of length {}", self.grid.length_of(path))?;
        }
        writeln!(out)
    }

    /// What is drawn over the terrain; later marks cover earlier ones.
    fn marks(&self, view: &View) -> HashMap<Spot, (char, Style)> {
        let mut marks = HashMap::new();
        let mut mark = |cells: &[Pos], look: (char, Style)| {
            marks.extend(cells.iter().filter_map(|&cell| view.spot(cell)).map(|spot| (spot, look)));
        };
        if !view.is_scaled() {
            for (_, portal) in self.grid.portals() {
                let name = portal.name().and_then(|name| name.parse::<char>().ok());
                let glyph = name.filter(char::is_ascii_graphic).unwrap_or('O');
                let open = |cell: &&Pos| self.grid.cost(**cell).is_ok_and(f64::is_finite);
                for &cell in portal.cells().iter().filter(open) {
                    mark(&[cell], (self.glyph.map_or(glyph, |own| own(cell)), PORTAL));
                }
            }
        }
        if let Some(path) = self.outcome.path() {
            passed_through(self.grid, path).for_each(|cells| mark(&cells, ('~', STEP)));
            mark(path.cells(), ('*', STEP));
            mark(path.waypoints(), ('^', STEP));
            for jump in path.jumps() {
                mark(&[jump.from(), jump.to()], ('@', JUMP));
            }
        }
        for (ends, letter) in [(self.goals, 'E'), (self.starts, 'S')] {
            for &cell in ends {
                mark(&[cell], (self.glyph.map_or(letter, |own| own(cell)), END));
            }
        }
        marks
    }

    fn terrain(&self, view: &View, spot: Spot) -> (char, Style) {
        let cost = |cell| self.grid.cost(cell).unwrap_or(f64::INFINITY);
        let mut samples = view.samples(spot);
        if view.is_scaled() {
            let walls = samples.clone().filter(|&cell| cost(cell).is_infinite()).count();
            return match 3 * walls / samples.count().max(1) {
                0 => ('.', Style::new()),
                1 => (':', WALL),
                _ => ('#', WALL),
            };
        }
        let Some(cell) = samples.next() else { return (' ', WALL) };
        let (glyph, style) = match cost(cell) {
            f64::INFINITY => ('#', WALL),
            1.0 => ('.', Style::new()),
            cost => (char::from_digit(cost.round() as u32, 10).unwrap_or('+'), Style::new()),
        };
        (self.glyph.map_or(glyph, |own| own(cell)), style)
    }
}

/// The two cells between the ends of each knight's step.
fn passed_through<'a>(grid: &Grid, path: &'a Path) -> impl Iterator<Item = [Pos; 2]> + use<'a> {
    let (size, has_knights) = (grid.size(), grid.rules().moves == Moves::Sixteen);
    let mut landings = path.jumps().iter().map(gridhop::Jump::index).peekable();
    let steps = path.cells().windows(2).zip(1..).take_while(move |_| has_knights);
    let steps = steps.filter(move |(_, index)| landings.next_if_eq(index).is_none());
    steps.filter_map(move |(ends, _)| {
        let (from, to) = (ends[0], ends[1]);
        // A step of more than two cells goes round a wrapping edge.
        let offset = |from: u32, to: u32, count: u32| match i64::from(to) - i64::from(from) {
            long if long.abs() > 2 => long - long.signum() * i64::from(count),
            short => short,
        };
        let (dx, dy) = (offset(from.x, to.x, size.width), offset(from.y, to.y, size.height));
        let along =
            |at: u32, by: i64, count: u32| (i64::from(at) + by).rem_euclid(count.into()) as u32;
        let (x, y) = (along(from.x, dx / 2, size.width), along(from.y, dy / 2, size.height));
        let second = if dx.abs() == 2 { (x, to.y) } else { (to.x, y) };
        let cells = [(x, y), second].map(|(x, y)| Pos::new(x, y, from.floor));
        ((dx * dy).abs() == 2).then_some(cells)
    })
}

fn explain(reason: Reason) -> String {
    let why = match reason {
        Reason::StartIsWall => "every start is a wall",
        Reason::GoalIsWall => "every goal is a wall, or avoided",
        Reason::OverLimit => "no goal is within --max-cost",
        _ => "no goal can be reached",
    };
    format!("{why} ({reason})")
}
