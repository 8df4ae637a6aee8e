//! No question costs more than a constant times the counted work of the plain cell engine.

use fearless_simd::Level;

use super::random::Random;
use super::{engines_used, searcher};
use crate::answer::Engine;
use crate::{Corners, Grid, Moves, Portal, Pos, Rules, Searcher, Side, Size, Source, WALL, Wrap};

/// A tile's visit counts as 64 cells, and takes about as long as 8 do in the cell engine.
const MOST: u64 = 32;

/// What any question may spend on top: the first tries of the quick engines.
const ALLOWANCE: u64 = 30_000;

type Shape = fn(&mut Random, Pos, Size) -> f64;

fn wall_if(is_wall: bool, otherwise: f64) -> f64 {
    if is_wall { WALL } else { otherwise }
}

const SHAPES: &[(&str, Shape)] = &[
    ("rocks and a long wall", |random, pos, size| {
        wall_if(
            random.chance(0.02) || pos.x == size.width * 9 / 10 && pos.y > size.height / 10,
            1.0,
        )
    }),
    ("rocks and a sealed corner", |random, pos, size| {
        wall_if(random.chance(0.02) || (size.width - pos.x).max(size.height - pos.y) == 9, 1.0)
    }),
    ("a winding corridor", |random, pos, size| {
        let gap = if pos.y % 4 == 1 { size.width - 1 } else { 0 };
        wall_if(pos.y % 2 == 1 && pos.x != gap, random.cost().min(9.0))
    }),
    ("diagonal stripes", |_, pos, _| wall_if((pos.x + pos.y) % 3 == 0 && pos.x % 50 != 7, 1.0)),
    ("a binary tree maze", |_, pos, _| {
        let opens_east = (pos.x / 2 * 7919 + pos.y / 2 * 104_729).count_ones() % 2 == 0;
        let (odd_x, odd_y) = (pos.x % 2 == 1, pos.y % 2 == 1);
        wall_if(if odd_y { odd_x || opens_east } else { odd_x && !opens_east && pos.y > 0 }, 1.0)
    }),
    ("nearly too many rocks", |random, _, _| wall_if(random.chance(0.38), 1.0)),
    ("free ground", |_, pos, size| f64::from(u8::from(pos.x < 5 || pos.x + 5 > size.width))),
    ("a cheap winding road", |_, pos, size| {
        let gap = if pos.y % 4 == 1 { size.width - 1 } else { 0 };
        if pos.y % 2 == 1 && pos.x != gap { 1e4 } else { 0.001 }
    }),
    ("costs of every magnitude", |random, _, _| 10_f64.powf(12.0 * random.rng.f64() - 6.0)),
    ("a road network", |_, pos, _| if pos.x % 37 == 5 || pos.y % 41 == 3 { 0.25 } else { 1.0 }),
    ("scattered swamps", |random, _, _| if random.chance(0.03) { 7.0 } else { 1.0 }),
    ("any", |random, _, _| random.cost()),
];

const SIZES: &[(u32, u32, u32)] = &[
    (200, 200, 1),
    (200, 200, 1),
    (200, 200, 1),
    (20_000, 1, 1),
    (2, 10_000, 1),
    (5, 4000, 1),
    (3, 3, 2000),
    (12, 12, 150),
];

fn awkward_grid(random: &mut Random, shape: Shape) -> Grid {
    let size = Size::from(random.pick(SIZES));
    let costs = (0..size.cells() as usize).map(|index| shape(random, size.pos(index), size));
    let mut grid = Grid::new(size, costs).unwrap();
    let moves =
        random.pick(&[Moves::Four, Moves::Four, Moves::Eight, Moves::Eight, Moves::HexOddR]);
    let wrap = if size.floors == 1 && random.chance(0.15) { Wrap::X } else { Wrap::None };
    grid.set_rules(Rules::new(moves).with_corners(random.pick(Corners::ALL)).with_wrap(wrap))
        .unwrap();
    for floor in 1..size.floors {
        grid.add_portal(Portal::two_way((2, 2, floor - 1), (0, 0, floor)).with_cost(1.0)).unwrap();
    }
    for _ in 0..random.pick(&[0, 0, 0, 3, 300]) {
        grid.add_portal(random.portal(&grid)).unwrap();
    }
    for _ in 0..random.pick(&[0, 0, 0, 3, 3000]) {
        grid.set_thin_wall(random.pos(&grid), random.pick(Side::ALL), true).unwrap();
    }
    grid
}

/// The work of the plain cell engine for all that costs no more than `limit`: a field with no bound.
fn plain_work(grid: &Grid, sources: &[Source], limit: f64) -> u64 {
    let mut plain = searcher(Some(Engine::Cells), Level::new());
    grid.query().searcher(&mut plain).max_cost(limit).field_from(sources.to_vec()).unwrap();
    plain.stats().cells()
}

#[track_caller]
fn assert_bounded(what: &str, searcher: &Searcher, plain: u64) {
    let stats = searcher.stats();
    assert!(stats.cells() <= ALLOWANCE + MOST * plain, "{what}: {stats}, against {plain} cells");
}

#[test]
fn paths_fields_and_updates_stay_within_a_constant_of_plain_cells() {
    let mut planned = Searcher::new();
    for (seed, &(name, shape)) in (0..72).zip(SHAPES.iter().cycle()) {
        let mut random = Random::new(seed);
        let mut grid = awkward_grid(&mut random, shape);
        let ends = [Pos::default(), grid.size().pos(grid.size().cells() as usize - 1)];
        ends.into_iter().for_each(|end| grid.set_cost(end, 1.0).unwrap());
        let (anywhere, many) = ([random.pos(&grid)], random.positions(&grid, &[500]));
        let starts = random.pick(&[&ends[..1], &ends[..1], &anywhere, &many]);
        let starts: Vec<_> = starts.iter().map(Source::from).collect();
        for goal in [ends[1], random.pos(&grid)] {
            let query = grid.query().searcher(&mut planned).closest(random.chance(0.5));
            let outcome = query.path(starts.clone(), [goal]).unwrap();
            let limit = if let crate::Outcome::Found(path) = outcome { path.cost() } else { WALL };
            let plain = plain_work(&grid, &starts, limit);
            assert_bounded(&format!("a path on {name}"), &planned, plain);
            grid.clone().query().searcher(&mut planned).path_cost(starts.clone(), [goal]).unwrap();
            assert_bounded(&format!("a cost on {name}"), &planned, plain);
        }

        let mut field =
            grid.query().searcher(&mut planned).threads(1).field_from(starts.clone()).unwrap();
        let mut plain = plain_work(&grid, &starts, WALL);
        assert_bounded(&format!("a field on {name}"), &planned, plain);
        let beside_start =
            Pos { x: (starts[0].pos.x + 1).min(grid.size().width - 1), ..starts[0].pos };
        for (pos, cost) in [(beside_start, WALL), (beside_start, 1.0), (random.pos(&grid), WALL)] {
            grid.set_cost(pos, cost).unwrap();
            let update = |it: &mut Searcher| {
                field.update_in(&grid, &mut it.workers(1)[0], &mut |_, _| Ok(()))
            };
            planned.answer(update).unwrap();
            // An update has to undo the earlier field as well as make the later one.
            let earlier = std::mem::replace(&mut plain, plain_work(&grid, &starts, WALL));
            assert_bounded(&format!("an update on {name}"), &planned, plain.max(earlier));
        }
    }
}

#[test]
fn a_field_stops_making_large_repairs() {
    let (mut grid, mut searcher) = (Grid::filled((150, 150), 2.0).unwrap(), Searcher::new());
    let (mut field, mut repairs) = (grid.field_to([(0, 0)]).unwrap(), 0);
    for cost in [3.0, 2.0].repeat(10) {
        grid.set_cost((0, 0), cost).unwrap();
        searcher
            .answer(|it| field.update_in(&grid, &mut it.workers(1)[0], &mut |_, _| Ok(())))
            .unwrap();
        assert_eq!(field.cost((149, 0)).unwrap(), 296.0 + cost);
        repairs += u32::from(engines_used(&searcher).contains(&Engine::Repair));
    }
    assert_eq!(repairs, 3);
}

#[test]
fn a_few_odd_cells_add_little_work_among_very_many_costs() {
    let work = |grid: &Grid| {
        let (mut searcher, ends) = (Searcher::new(), [Pos::new(20, 200, 0), Pos::new(380, 230, 0)]);
        let cost = grid.query().searcher(&mut searcher).path_cost([ends[0]], [ends[1]]).unwrap();
        let expected = grid.field_from([ends[0]]).unwrap().cost(ends[1]).unwrap();
        assert!((cost.unwrap() - expected).abs() < 1e-9, "{cost:?} is not {expected}");
        searcher.stats().cells()
    };
    let (mut random, rules) = (Random::new(1), Rules::new(Moves::Eight));
    let costs = (0..400 * 400).map(|_| 1.0 + random.rng.f64() / 10.0);
    let rough = Grid::new((400, 400), costs).unwrap().with_rules(rules).unwrap();
    let plain = Grid::filled((400, 400), 1.0).unwrap().with_rules(rules).unwrap();
    for mut grid in [rough, plain] {
        let before = work(&grid);
        (0..300).for_each(|x| grid.set_cost((x, 3), 2.0 + random.rng.f64()).unwrap());
        for (pos, cost) in [((3, 9), 0.1), ((200, 215), 0.0), ((200, 215), 1.0), ((3, 9), 1.0)] {
            grid.set_cost(pos, cost).unwrap();
            assert!(work(&grid) < 2 * before + 3000, "{} against {before}", work(&grid));
        }
    }
}

#[test]
fn one_very_dear_step_adds_little_work() {
    let work = |dear: f64| {
        let mut random = Random::new(1);
        let costs =
            (0..300 * 300).map(|n| if n % 300 == 20 { dear } else { 1.0 + random.rng.f64() });
        let (grid, mut searcher) = (Grid::new((300, 300), costs).unwrap(), Searcher::new());
        grid.query().searcher(&mut searcher).path([(5, 10)], [(290, 280)]).unwrap();
        searcher.stats().cells()
    };
    let usual = work(1e6);
    for dear in [1e10, 1e11, 1e12, 1e13] {
        assert!(work(dear) < usual * 3 / 2, "{dear}: {} against {usual}", work(dear));
    }
}
