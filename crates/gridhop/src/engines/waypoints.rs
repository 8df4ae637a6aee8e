//! Waypoints: the few cells of a route between which a walker can go in straight lines.
//!
//! It is string pulling, in which a line must be clear and no dearer than the stretch that it
//! replaces. From each waypoint, doubling and then halving finds a far cell that such a line
//! reaches. A waypoint is dropped again if the line between its neighbours is as cheap.
//!
//! ```text
//!   S · · · · ·            S
//!       # # #   ·     →        # # #   w
//!       # # #     · G          # # #       G
//! ```

use crate::heading::{Direction, Heading};
use crate::memory::{try_collect, try_push};
use crate::steps::{OpenGround, View};
use crate::{Path, Pos, Result, WALL, Wrap};

/// Lines this close in cost, relative to that, are equal but for rounding.
const TIE: f64 = 1e-13;

pub(crate) fn of_route(view: &View<'_>, path: &Path) -> Result<Box<[Pos]>> {
    let (cells, mut landings) = (&path.cells, path.jumps.iter().map(crate::Jump::index).peekable());
    let (mut puller, mut waypoints, mut first) =
        (Puller::new(view, Direction::Forward), Vec::new(), 0);
    for end in 1..=cells.len() {
        let is_landing = landings.next_if_eq(&end).is_some();
        if is_landing || end == cells.len() || wraps(view, cells[end - 1], cells[end]) {
            puller.pull(&cells[first..end], &mut waypoints)?;
            first = end;
        }
    }
    Ok(try_collect(waypoints.into_iter().map(|(pos, _)| pos))?.into())
}

/// The waypoint after the first of some cells, which steps join in their order or in its reverse.
pub(crate) fn next(view: &View<'_>, cells: &[Pos], direction: Direction) -> Result<Pos> {
    let is_cut = |pair: &[Pos]| match direction {
        Direction::Forward => wraps(view, pair[0], pair[1]),
        Direction::Backward => wraps(view, pair[1], pair[0]),
    };
    Ok(match cells.windows(2).position(is_cut).map_or(cells, |last| &cells[..=last]) {
        [_] => cells[1],
        stretch => stretch[Puller::new(view, direction).farthest(stretch)?.0],
    })
}

/// Whether a step leads over an edge.
fn wraps(view: &View<'_>, from: Pos, to: Pos) -> bool {
    let direct = || view.step(from, Heading::between(from, to)?, Direction::Forward);
    // Across so few cells, a step over an edge may join the same two as one that is dearer.
    let is_narrow = view.size().width.min(view.size().height) <= 4;
    view.wrap() != Wrap::None
        && direct().is_none_or(|step| is_narrow && view.cheapest_between(from, to) < step.cost)
}

struct Puller<'a> {
    view: &'a View<'a>,
    direction: Direction,
    /// What the lines through all cells cost, from the latest waypoint to each cell after it.
    stepwise: Vec<f64>,
}

impl<'a> Puller<'a> {
    fn new(view: &'a View<'a>, direction: Direction) -> Self {
        Self { view, direction, stepwise: Vec::new() }
    }

    fn line(&self, near: Pos, far: Pos, most: f64) -> Option<f64> {
        let (from, to) =
            if self.direction == Direction::Forward { (near, far) } else { (far, near) };
        let most = most * (1.0 + TIE);
        Some(self.view.line_cost(from, to, most)).filter(|&cost| cost <= most && cost < WALL)
    }

    /// Adds the waypoints of a stretch, both ends too, each with the cost of the line to it.
    fn pull(&mut self, mut stretch: &[Pos], waypoints: &mut Vec<(Pos, f64)>) -> Result<()> {
        let first = waypoints.len();
        try_push(waypoints, (stretch[0], 0.0))?;
        while stretch.len() > 1 {
            let (steps, mut cost) = self.farthest(stretch)?;
            stretch = &stretch[steps..];
            while let [.., (before, _), (_, to_last)] = waypoints[first..]
                && self.view.prices_lines()
                && let Some(direct) = self.line(before, stretch[0], to_last + cost)
            {
                cost = direct;
                waypoints.pop();
            }
            try_push(waypoints, (stretch[0], cost))?;
        }
        Ok(())
    }

    /// How many steps along a stretch a line from its first cell reaches, and what that costs.
    fn farthest(&mut self, stretch: &[Pos]) -> Result<(usize, f64)> {
        if !self.view.prices_lines() {
            return Ok((straight_run(self.view, stretch), 0.0));
        }
        self.stepwise.clear();
        let (mut reached, mut missed) = ((1, self.stepwise_to(stretch, 1)?), None);
        loop {
            let steps = match missed {
                None => (2 * reached.0).min(stretch.len() - 1),
                Some(missed) => reached.0.midpoint(missed),
            };
            if steps == reached.0 {
                return Ok(reached);
            }
            let most = self.stepwise_to(stretch, steps)?;
            match self.line(stretch[0], stretch[steps], most) {
                Some(cost) => reached = (steps, cost),
                None => missed = Some(steps),
            }
        }
    }

    fn stepwise_to(&mut self, stretch: &[Pos], steps: usize) -> Result<f64> {
        let known = self.stepwise.len();
        if known < steps {
            self.stepwise.try_reserve(steps - known)?;
            let mut sum = self.stepwise.last().copied().unwrap_or(0.0);
            self.stepwise.extend(stretch[known..=steps].windows(2).map(|pair| {
                sum += self.view.short_line_cost(pair[0], pair[1]);
                sum
            }));
        }
        Ok(self.stepwise[steps - 1])
    }
}

/// How many steps of a stretch go the way that its first does.
fn straight_run(view: &View<'_>, stretch: &[Pos]) -> usize {
    let ground = OpenGround::of(view);
    let way = |pair: &[Pos]| {
        [0, 1].map(|axis| ground.cell(pair[1]).low[axis] - ground.cell(pair[0]).low[axis])
    };
    stretch.windows(2).take_while(|pair| way(pair) == way(stretch)).count()
}
