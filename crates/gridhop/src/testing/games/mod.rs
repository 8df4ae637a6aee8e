//! Kinds, units and the options for games, written out naively, and the tests that use that.

mod lines;
mod questions;
mod slices;

use std::collections::HashSet;

use super::oracle::Oracle;
use super::random::Random;
use crate::{Grid, Pos, Query, Side, Size, Source, Unit, WALL};

const WORDS: [&str; 4] = ["red", "blue", "key", "boat"];

#[derive(Clone, Copy)]
enum Cell {
    Kind(u8),
    Plain(f64),
}

/// A grid with kinds and units, and beside it what its cells should be.
#[derive(Clone)]
struct Game {
    grid: Grid,
    cells: Vec<Cell>,
    kind_costs: Vec<f64>,
}

impl Game {
    fn new(random: &mut Random, sides: &[u32]) -> Self {
        let size = Size::new(random.pick(sides), random.pick(sides), random.pick(&[1, 1, 1, 2]));
        // Large units need room.
        let rare = random.pick(&[0.0, 0.02, 0.1, 0.6]);
        let mut kind_costs: Vec<_> = (0..5).map(|_| random.cost()).collect();
        kind_costs[0] = random.palette.first().copied().unwrap_or(1.25);
        let kind = |_| if random.chance(rare) { random.rng.u8(..5) } else { 0 };
        let kinds: Vec<_> = (0..size.cells()).map(kind).collect();
        let cells = kinds.iter().copied().map(Cell::Kind).collect();
        let mut grid = Grid::from_codes(size, kinds, &kind_costs).unwrap();
        random.furnish(&mut grid);
        let mut game = Self { grid, cells, kind_costs };
        for name in ["a", "b"] {
            game.add_unit(random, name);
            game.add_tagged_portal(random);
        }
        game
    }

    fn size(&self, random: &mut Random) -> u32 {
        if self.grid.rules().moves.is_hex() { 1 } else { random.pick(&[1, 1, 2, 2, 3, 5]) }
    }

    fn add_unit(&mut self, random: &mut Random, name: &str) {
        let mut unit = Unit::new(name).with_size(self.size(random));
        for _ in 0..random.pick(&[0, 1, 3]) {
            unit = unit.with_cost(random.rng.u8(..5), random.cost());
        }
        let unit = random.rng.choose_multiple(WORDS, 1).into_iter().fold(unit, Unit::without);
        self.grid.add_unit(unit).unwrap();
    }

    fn add_tagged_portal(&mut self, random: &mut Random) {
        let portal = random.portal(&self.grid).with_tag(random.pick(&WORDS)).with_tag("any");
        self.grid.add_portal(portal).unwrap();
    }

    fn lacks_height(&self, index: usize) -> bool {
        self.grid.slope().is_some_and(|(_, heights)| heights[index].is_nan())
    }

    fn anywhere(&self, random: &mut Random) -> Pos {
        self.grid.size().pos(random.rng.usize(..self.cells.len()))
    }

    fn edit(&mut self, random: &mut Random) {
        let (size, pos) = (self.grid.size(), self.anywhere(random));
        match random.rng.u8(..40) {
            0..18 => {
                let (kind, side) =
                    (random.rng.u8(..self.kind_costs.len() as u8), random.pick(&[0, 0, 1, 3]));
                let (right, bottom) =
                    ((pos.x + side).min(size.width - 1), (pos.y + side).min(size.height - 1));
                self.grid.fill_kind((right, bottom, pos.floor), pos, kind).unwrap();
                for (x, y) in (pos.x..=right).flat_map(|x| (pos.y..=bottom).map(move |y| (x, y))) {
                    self.cells[size.index_of(Pos { x, y, ..pos })] = Cell::Kind(kind);
                }
            }
            18..24 => {
                let cost = random.cost();
                self.grid.set_cost(pos, cost).unwrap();
                self.cells[size.index_of(pos)] = Cell::Plain(cost);
            }
            24..26 => self.add_tagged_portal(random),
            26..29 => {
                let ids: Vec<_> = self.grid.portals().map(|(id, _)| id).collect();
                if let Some(id) = random.rng.choice(ids) {
                    self.grid.remove_portal(id).unwrap();
                }
            }
            29..38 => {
                let closes = random.chance(0.6);
                random.change_side(&mut self.grid, closes);
            }
            38 => {
                self.kind_costs.push(random.cost());
                let kind = self.kind_costs.len() - 1;
                let added = self.grid.add_kind(self.kind_costs[kind], &[("a", random.cost())]);
                assert_eq!(added, Ok(kind as u8));
            }
            _ => self.add_unit(random, "b"),
        }
    }

    fn options(&self, random: &mut Random) -> Options {
        let mut some = |counts: &[usize]| -> Vec<_> {
            (0..random.pick(counts)).map(|_| self.anywhere(random)).collect()
        };
        let (avoid, stop_at, dear) = (some(&[0, 0, 4]), some(&[0, 0, 12]), some(&[0, 0, 9, 300]));
        let is_safe = |cost: &f64| *cost < 1e14;
        let penalties = (dear.into_iter().filter(|_| random.palette.iter().all(is_safe)))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|pos| (pos, random.pick(&[0.0, 1.0, 4.0, 0.5])))
            .collect();
        Options {
            unit: random.pick(&[None, Some("a"), Some("a"), Some("b")]),
            size: random.chance(0.2).then(|| self.size(random)),
            without: random.pick(&[None, None, Some("any")]),
            avoid,
            stop_at,
            penalties,
        }
    }

    fn unit(&self, options: &Options) -> Option<&Unit> {
        self.grid.units().find(|unit| Some(unit.name()) == options.unit)
    }

    fn side(&self, options: &Options) -> u32 {
        options.size.or(self.unit(options).map(Unit::size)).unwrap_or(1)
    }

    /// The cell some way right of and below a position, unless that is outside the grid.
    fn beside(&self, pos: Pos, right: u32, down: u32) -> Option<Pos> {
        let (size, wrap) = (self.grid.size(), self.grid.rules().wrap);
        let x = if wrap.joins_x() { (pos.x + right) % size.width } else { pos.x + right };
        let y = if wrap.joins_y() { (pos.y + down) % size.height } else { pos.y + down };
        Some(Pos { x, y, ..pos }).filter(|&cell| size.contains(cell))
    }

    fn covered(&self, pos: Pos, side: u32) -> impl Iterator<Item = Option<Pos>> {
        (0..side * side).map(move |n| self.beside(pos, n % side, n / side))
    }

    /// What each position costs, and its closed sides.
    fn positions(&self, options: &Options, spared: &[Source]) -> (Vec<f64>, HashSet<(Pos, Side)>) {
        let (size, side, unit) = (self.grid.size(), self.side(options), self.unit(options));
        let own = |kind| unit?.costs().find(|&(its, _)| its == kind).map(|(_, cost)| cost);
        let cost = |&cell: &Cell| match cell {
            Cell::Kind(kind) => own(kind).unwrap_or(self.kind_costs[usize::from(kind)]),
            Cell::Plain(cost) => cost,
        };
        let mut cells: Vec<_> = self.cells.iter().map(cost).collect();
        (0..cells.len()).filter(|&it| self.lacks_height(it)).for_each(|index| cells[index] = WALL);
        options.penalties.iter().for_each(|&(pos, penalty)| cells[size.index_of(pos)] += penalty);
        let is_spared = |cell| {
            spared.iter().any(|source| self.covered(source.pos, side).any(|it| it == Some(cell)))
        };
        for &cell in options.avoid.iter().filter(|&&cell| !is_spared(cell)) {
            cells[size.index_of(cell)] = WALL;
        }

        let closed: HashSet<_> = self.grid.closed_sides().collect();
        let has = |cell: Option<Pos>, side| cell.is_some_and(|cell| closed.contains(&(cell, side)));
        let (mut costs, mut sides) = (Vec::new(), HashSet::new());
        for pos in (0..cells.len()).map(|index| size.pos(index)) {
            let at = |right, down| self.beside(pos, right, down);
            let straddles = (0..side).any(|a| {
                (1..side).any(|b| {
                    (has(at(b - 1, a), Side::East) && has(at(b, a), Side::West))
                        || (has(at(a, b - 1), Side::South) && has(at(a, b), Side::North))
                })
            });
            let covered = self.covered(pos, side);
            let most = covered.map(|cell| cell.map_or(WALL, |cell| cells[size.index_of(cell)]));
            costs.push(if straddles { WALL } else { most.fold(0.0, f64::max) });
            let shut =
                Side::ALL.iter().filter(|&&it| self.covered(pos, side).any(|at| has(at, it)));
            sides.extend(shut.map(|&it| (pos, it)));
        }
        (costs, sides)
    }

    /// The oracle for a question with these sources, which are goals unless it `leaves` them.
    fn oracle(&self, options: &Options, sources: &[Source], leaves: bool) -> Oracle {
        self.oracle_under(self.grid.rules(), options, sources, leaves)
    }

    fn oracle_under(
        &self,
        rules: crate::Rules,
        options: &Options,
        sources: &[Source],
        leaves: bool,
    ) -> Oracle {
        let mut without =
            self.unit(options).map_or(Vec::new(), |unit| unit.without_names().to_vec());
        without.extend(options.without.map(String::from));
        let (costs, closed) = self.positions(options, sources);
        let mut oracle = Oracle::of_positions(&self.grid, rules, (&costs, &closed), &without);
        let (size, side) = (self.grid.size(), self.side(options));
        for pos in (0..costs.len()).map(|index| size.pos(index)) {
            let stops = self.covered(pos, side).flatten().any(|it| options.stop_at.contains(&it));
            if stops && !(leaves && sources.iter().any(|source| source.pos == pos)) {
                oracle.stop_at(pos);
            }
        }
        oracle
    }

    /// The oracle's cost of each cell, from the sources or to them.
    fn field(&self, options: &Options, sources: &[Source], leaves: bool) -> (Oracle, Vec<f64>) {
        let oracle = self.oracle(options, sources, leaves);
        let costs = if leaves { oracle.field(sources) } else { oracle.reversed().field(sources) };
        (oracle, costs)
    }
}

struct Options {
    unit: Option<&'static str>,
    size: Option<u32>,
    without: Option<&'static str>,
    avoid: Vec<Pos>,
    stop_at: Vec<Pos>,
    penalties: Vec<(Pos, f64)>,
}

impl Options {
    fn query<'a>(&self, grid: &'a Grid) -> Query<'a> {
        let query = grid.query().avoid(&self.avoid).stop_at(&self.stop_at);
        let query = self.unit.into_iter().fold(query.penalty(self.penalties.clone()), Query::unit);
        self.without
            .into_iter()
            .fold(self.size.into_iter().fold(query, Query::size), Query::without)
    }
}
