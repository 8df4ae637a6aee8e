//! A real-time game: a thousand units follow flow fields over a map that changes in every frame.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use fastrand::Rng;
use gridhop::{Field, Grid, PathJob, Pos, Side};

use super::{BUILDING, GRASS, countryside, sorts};
use crate::race::{check_costs, median, thread_time};
use crate::report::{Detail, Row, Target, duration, rounded};
use crate::{Settings, maps};

const SIDE: u32 = 1024;
const UNITS: usize = 1000;
const FRAMES: usize = 1500;
const BUILDINGS: usize = 100;

/// A crossroads.
const GOAL: Pos = Pos::new(572, 572, 0);

/// The work that each frame gives to one field's update, and to one order.
const UPDATE_WORK: u64 = 6_000;
const ORDER_WORK: u64 = 6_000;

struct Game {
    grid: Grid,
    rng: Rng,
    names: Vec<String>,
    fields: Vec<Field>,
    units: Vec<Pos>,
    buildings: VecDeque<Pos>,
    /// The order that is being worked on, and the latest, which waits for it.
    orders: [Option<PathJob>; 2],
    finished_orders: usize,
    finished_updates: usize,
}

impl Game {
    fn new() -> Result<Self> {
        let (mut grid, mut rng) = (countryside(SIDE)?, Rng::with_seed(21));
        sorts().into_iter().try_for_each(|sort| grid.add_unit(sort))?;
        let names: Vec<_> = grid.units().map(|unit| unit.name().to_owned()).collect();
        let field = |name| {
            let field = grid.query().unit(name).field_to([GOAL])?;
            field.read_routes(|_, _| ControlFlow::Continue(())).map(|()| field)
        };
        let place = |n: usize| Ok(maps::random_ground(grid.seen_by(&names[n % 4])?, &mut rng));
        Ok(Self {
            fields: names.iter().map(field).collect::<Result<_, _>>()?,
            units: (0..UNITS).map(place).collect::<Result<_>>()?,
            buildings: VecDeque::new(),
            orders: [None, None],
            finished_orders: 0,
            finished_updates: 0,
            grid,
            rng,
            names,
        })
    }

    fn frame(&mut self, frame: usize) -> Result<()> {
        self.build()?;
        self.work_a_door()?;
        self.give_an_order(frame)?;
        let field = &mut self.fields[self.finished_updates % 4];
        self.finished_updates += usize::from(field.update_by(&self.grid, UPDATE_WORK)?);
        for (number, pos) in self.units.iter_mut().enumerate() {
            let next = self.fields[number % 4].next(*pos)?;
            *pos = next.unwrap_or_else(|| Pos::new(self.rng.u32(..SIDE), self.rng.u32(..SIDE), 0));
        }
        Ok(())
    }

    fn build(&mut self) -> Result<()> {
        let mut fill =
            |corner: Pos, kind| self.grid.fill_kind(corner, (corner.x + 2, corner.y + 2), kind);
        // Left of the goal's road, which no building may block for good.
        let x = self.rng.u32(..SIDE - 10);
        let site = Pos::new(if x + 3 > GOAL.x { x + 7 } else { x }, self.rng.u32(..SIDE - 2), 0);
        fill(site, BUILDING)?;
        self.buildings.push_back(site);
        if self.buildings.len() > BUILDINGS {
            fill(self.buildings.pop_front().context("there are buildings")?, GRASS)?;
        }
        Ok(())
    }

    /// Opens or shuts one of the gates that stand across the roads.
    fn work_a_door(&mut self) -> Result<()> {
        let (x, y, is_shut) = (self.rng.u32(..8) * 128, self.rng.u32(..8) * 128, self.rng.bool());
        Ok((60..64)
            .try_for_each(|lane| self.grid.set_thin_wall((x, y + lane), Side::East, is_shut))?)
    }

    /// Sends a unit to a crossroads on the far side of the map.
    fn give_an_order(&mut self, frame: usize) -> Result<()> {
        let (from, name) = (self.units[frame % UNITS], &self.names[frame % 4]);
        let far = |at: u32| (at + SIDE / 2) % SIDE / 128 * 128 + 60;
        let latest =
            self.grid.query().unit(name).start_path([from], [(far(from.x), far(from.y))])?;
        let [current, waiting] = &mut self.orders;
        *waiting = Some(latest);
        if let Some(mut job) = current.take().or_else(|| waiting.take()) {
            if job.advance(ORDER_WORK)? {
                self.finished_orders += usize::from(job.result()?.path().is_some());
            } else {
                *current = Some(job);
            }
        }
        Ok(())
    }

    /// The mean seconds for a fresh field, to which each of the game's must come when updated.
    fn check_fields(&mut self) -> Result<f64> {
        let mut total = 0.0;
        for (field, name) in self.fields.iter_mut().zip(&self.names) {
            let query = self.grid.query().unit(name);
            let (fresh, seconds) = thread_time(|| Ok(query.field_to([GOAL])?))?;
            field.update(&self.grid)?;
            check_costs(name, &field.costs()?, &fresh.costs()?)?;
            total += seconds;
        }
        Ok(total / 4.0)
    }
}

pub(crate) fn run(settings: &Settings) -> Result<Vec<Row>> {
    let frames = settings.query_count(FRAMES);
    let (mut times, mut counts) = (vec![Vec::new(); frames], [0; 2]);
    // Work is counted, so every turn plays the same game, and each frame has a median of its own.
    let [fresh] = settings.race(
        5,
        [&mut || {
            let mut game = Game::new()?;
            for (frame, times) in times.iter_mut().enumerate() {
                times.push(thread_time(|| game.frame(frame))?.1);
            }
            counts = [game.finished_orders, game.finished_updates];
            game.check_fields()
        }],
    )?;
    let times: Vec<f64> = times.into_iter().map(median).collect();
    let worst = times.iter().copied().fold(0.0, f64::max);
    let [order, update] = counts.map(|count| rounded(frames as f64 / count as f64));
    let note = format!(
        "the median frame takes {}; an order {order} frames, and an update {update}",
        duration(median(times))
    );
    let detail = Detail::speedup("1,000 units on 1024×1024", worst, Some(fresh)).with_note(note);
    let row = Row::new("A game's worst frame", Target::EachAtLeast(15.0), vec![detail]);
    Ok(vec![row.with_columns("Worst frame", "A fresh field")])
}
