//! The bit wavefront on the grids that it serves, around the borders of its blocks and regions.

use super::oracle::Oracle;
use super::random::Random;
use super::{alike, engines_used, levels, searcher};
use crate::answer::Engine;
use crate::{Grid, Portal, PortalKind, Pos, Searcher, Size, Source, WALL};

const SIDES: &[u32] = &[1, 2, 3, 15, 16, 17, 33, 63, 64, 65, 127, 128, 129, 145, 257];
const PALETTES: &[&[f64]] = &[
    &[1.0],
    &[1.0],
    &[1.0, 2.0],
    &[1.0, 2.0],
    &[2.0],
    &[1.0, 1.0, 3.0],
    &[1.0, 2.0, 3.0, 4.0],
    &[4.0],
];

const FORMS: [Engine; 3] = [Engine::Wavefront, Engine::SmallWavefront, Engine::WordWavefront];

fn searchers() -> Vec<Searcher> {
    FORMS.into_iter().flat_map(|form| alike(Some(form))).collect()
}

fn add_portal(random: &mut Random, grid: &mut Grid, costs: &[f64]) {
    let portal = random.portal(grid);
    if portal.kind() != PortalKind::Forced {
        grid.add_portal(portal.with_cost(random.pick(costs))).unwrap();
    }
}

fn edit(random: &mut Random, grid: &mut Grid) {
    let (pos, oldest) = (random.pos(grid), grid.portals().next());
    match (random.rng.u8(..4), oldest) {
        (0, Some((id, _))) => drop(grid.remove_portal(id).unwrap()),
        (1, _) => add_portal(random, grid, &[0.0, 0.0, 5.0]),
        _ => grid.set_cost(pos, random.pick(&[WALL, WALL, 1.0, 2.0])).unwrap(),
    }
}

/// Asks for the cost from some starts to many sets of goals, and counts each form's answers.
fn check_questions(
    random: &mut Random,
    grid: &Grid,
    searchers: &mut [Searcher],
    answered: &mut [usize; 3],
) {
    let starts: Vec<_> = random.positions(grid, &[1, 1, 3]).into_iter().map(Source::from).collect();
    let mut options = random.options(grid);
    let costs = options.oracle(grid, &starts).field(&starts);
    for _ in 0..8 {
        let goals = random.positions(grid, &[1, 1, 1, 4]);
        let cost_of = |&goal| costs[grid.size().index(goal).unwrap()];
        let cost = goals.iter().map(cost_of).fold(WALL, f64::min);
        options.limit = random.pick(&[WALL, WALL, WALL, cost, cost - 0.5, cost - 1.0]);
        for searcher in &mut *searchers {
            let got = options.query(grid).searcher(searcher).path_cost(starts.clone(), &goals);
            assert_eq!(got.unwrap().unwrap_or(WALL), options.within_limit(cost), "to {goals:?}");
        }
        let used = |form| searchers.iter().any(|searcher| engines_used(searcher) == [form]);
        answered.iter_mut().zip(FORMS).for_each(|(count, form)| *count += usize::from(used(form)));
    }
}

#[test]
fn the_wavefront_finds_the_least_cost_between_edits() {
    let (mut searchers, mut answered) = (searchers(), [0; 3]);
    for seed in 0..900 {
        let mut random = Random::new(seed);
        random.palette = random.pick(PALETTES);
        // Small maps crowd the portals, so that waves meet in and beside them.
        let sides = if seed % 4 == 0 { SIDES } else { &SIDES[..6] };
        let size = Size::new(random.pick(sides), random.pick(sides), random.pick(&[1, 1, 1, 2]));
        let mut grid = random.bare_grid(size);
        let costs = random.pick(&[&[0.0][..], &[0.0, 0.0, 0.0, 1.0, 2.0, 9.0, 300.0]]);
        (0..random.pick(&[0, 1, 3, 10, 40]))
            .for_each(|_| add_portal(&mut random, &mut grid, costs));
        for _ in 0..2 {
            check_questions(&mut random, &grid, &mut searchers, &mut answered);
            (0..6).for_each(|_| edit(&mut random, &mut grid));
        }
    }
    assert!(answered[0] > 10_000 && answered[2] > 100, "only {answered:?} reached each form");
}

#[test]
fn small_mazes_of_every_size_get_the_least_cost() {
    let (mut searchers, mut answered) = (searchers(), [0; 3]);
    for side in 1..=129 {
        let mut random = Random { palette: &[1.0], ..Random::new(side.into()) };
        let other = random.pick(&[side, 130 - side, 128]);
        let mut grid = random.bare_grid(Size::new(side, other, 1));
        (0..random.pick(&[0, 2, 8])).for_each(|_| add_portal(&mut random, &mut grid, &[0.0]));
        check_questions(&mut random, &grid, &mut searchers, &mut answered);
    }
    assert!(answered[1] > 300, "only {answered:?} reached each form");
}

#[test]
fn the_wavefront_hands_a_long_corridor_over() {
    let size = Size::new(300, 301, 1);
    let cost = |Pos { x, y, .. }| match y % 4 {
        1 if x < 299 => WALL,
        3 if x > 0 => WALL,
        _ => f64::from(1 + (x + y) % 2),
    };
    let grid = Grid::new(size, (0..size.cells() as usize).map(|i| cost(size.pos(i)))).unwrap();
    let (start, goal) = (Pos::new(0, 0, 0), Pos::new(299, 300, 0));
    let want = Oracle::new(&grid).cost(start, goal);
    assert!(want > 65_535.0);
    for mut searcher in alike(Some(Engine::Wavefront)) {
        assert_eq!(grid.query().searcher(&mut searcher).path_cost([start], [goal]), Ok(Some(want)));
        assert_eq!(engines_used(&searcher), [Engine::Wavefront, Engine::Tiles]);
    }
}

#[test]
fn the_plan_gives_the_wavefront_a_first_cost_and_no_route() {
    let (grid, mut searcher) = (Grid::filled((200, 200), 1.0).unwrap(), Searcher::new());
    let mut used = |cost_only| {
        let (query, starts, goals) = (grid.query().searcher(&mut searcher), [(0, 0)], [(150, 90)]);
        if cost_only {
            assert_eq!(query.path_cost(starts, goals), Ok(Some(240.0)));
        } else {
            assert_eq!(query.path(starts, goals).unwrap().path().unwrap().cells().len(), 241);
        }
        engines_used(&searcher) == [Engine::Wavefront]
    };
    assert_eq!([false, true, true].map(&mut used), [false, true, false]);
}

#[test]
fn a_short_question_of_a_large_map_takes_little_memory() {
    let mut grid = Grid::filled((4000, 4000), 1.0).unwrap();
    grid.add_portal(Portal::link((2000, 2001), (3, 3)).with_cost(1e6)).unwrap();
    let mut searcher = searcher(Some(Engine::Wavefront), levels()[0]);
    let cost = grid.query().searcher(&mut searcher).path_cost([(2000, 2000)], [(2030, 2010)]);
    assert_eq!(cost, Ok(Some(40.0)));
    assert!(searcher.memory() < 100_000, "{searcher:?}");
}
