use super::{Game, Options};
use crate::answer::Engine;
use crate::plan::Workspace;
use crate::progress::{Meter, Status};
use crate::testing::engines_used;
use crate::testing::random::{Random, starting_cost, widest_start};
use crate::{Field, Grid, Moves, Path, Portal, Pos, Rules, Searcher, Source, WALL};

const SIDES: &[u32] = &[3, 17, 40, 70, 100];
const WORK: &[u64] = &[1, 60, 900, 20_000];

#[test]
fn a_path_in_slices_is_exact_for_the_grid_as_it_began() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let mut game = Game::new(&mut random, SIDES);
        let (options, starts) = (game.options(&mut random), random.sources(&game.grid));
        let (goals, closest) = (random.positions(&game.grid, &[1, 1, 3]), random.chance(0.2));
        let (size, (oracle, costs)) = (game.grid.size(), game.field(&options, &starts, true));
        let query = || options.query(&game.grid).closest(closest);
        let mut job = query().start_path(starts.clone(), &goals).unwrap();
        let (plain, work) = (query().path(starts.clone(), &goals).unwrap(), random.pick(WORK));
        let check_walk = |path: &Path| {
            oracle.check_walk(path, starting_cost(&starts, path.cells()[0]));
        };
        for slice in 0.. {
            if job.advance(work).unwrap() {
                break;
            }
            if slice < 20 {
                game.edit(&mut random);
                let so_far = job.so_far().unwrap().expect("it has a start on ground");
                assert!(so_far.is_partial() || job.advance(0).unwrap());
                check_walk(&so_far);
            }
        }
        let outcome = job.result().unwrap();
        assert_eq!(std::mem::discriminant(&outcome), std::mem::discriminant(&plain));
        let cheapest = goals.iter().map(|&goal| costs[size.index_of(goal)]).fold(WALL, f64::min);
        let Some((path, plain)) = outcome.path().zip(plain.path()) else {
            assert_eq!((&outcome, cheapest), (&plain, WALL));
            continue;
        };
        let expected = if cheapest < WALL { cheapest } else { plain.cost() };
        oracle.check_cost(path.cost(), expected, widest_start(&starts));
        assert!(!path.is_partial());
        check_walk(path);
    }
}

struct Question {
    options: Options,
    sources: Vec<Source>,
    leaves: bool,
    probes: Vec<Pos>,
}

impl Question {
    /// All costs, and some cells' routes.
    fn answers(&self, field: &Field) -> (Vec<f64>, Vec<Option<Path>>) {
        (field.costs().unwrap(), self.probes.iter().map(|&pos| field.path(pos).unwrap()).collect())
    }

    fn check(&self, field: &Field, game: &Game) {
        let Self { options, sources, leaves, .. } = self;
        let ((oracle, expected), (costs, routes)) =
            (game.field(options, sources, *leaves), self.answers(field));
        for (&cost, expected) in costs.iter().zip(expected) {
            oracle.check_cost(cost, expected, widest_start(sources));
        }
        for route in routes.iter().flatten() {
            let source = if *leaves { route.cells().first() } else { route.cells().last() };
            oracle.check_walk(route, starting_cost(sources, *source.unwrap()));
        }
    }
}

#[test]
fn a_field_in_slices_is_exact_for_one_moment_and_keeps_its_answers_meanwhile() {
    for seed in 0..160 {
        let mut random = Random::new(seed);
        let mut game = Game::new(&mut random, SIDES);
        let question = Question {
            options: game.options(&mut random),
            sources: random.sources(&game.grid),
            leaves: random.chance(0.5),
            probes: random.positions(&game.grid, &[0, 6]),
        };
        let (query, sources) = (question.options.query(&game.grid), question.sources.clone());
        let job = if question.leaves {
            query.start_field_from(sources)
        } else {
            query.start_field_to(sources)
        };
        let (mut job, then, work, mut edits) =
            (job.unwrap(), game.clone(), random.pick(WORK), 0..9);
        while !job.advance(work).unwrap() {
            edits.next().into_iter().for_each(|_| game.edit(&mut random));
        }
        let mut field = job.result().unwrap();
        question.check(&field, &then);

        for _ in 0..4 {
            (0..random.pick(&[1, 1, 5])).for_each(|_| game.edit(&mut random));
            let (then, earlier, work) = (game.clone(), question.answers(&field), random.pick(WORK));
            let (last_slice, mut slices) = (random.pick(&[3, u32::MAX, u32::MAX, u32::MAX]), 0_u32);
            while slices < last_slice && !field.update_by(&game.grid, work).unwrap() {
                slices += 1;
                if slices.is_power_of_two() {
                    assert!(question.answers(&field) == earlier, "after {slices} slices");
                    game.edit(&mut random);
                }
            }
            if slices < last_slice {
                question.check(&field, &then);
                continue;
            }
            // A clone, and a plain update, can take over half-way.
            for field in [&mut field.clone(), &mut field] {
                assert!(question.answers(field) == earlier);
                field.update(&game.grid).unwrap();
                question.check(field, &game);
            }
        }
    }
}

#[test]
fn the_route_so_far_comes_near_the_goal_among_rocks() {
    let is_rock = |cell: u32| cell % 400 % 40 == 20 && (cell / 400 + cell % 400) % 50 > 3;
    let costs = (0..400 * 400).map(|cell| if is_rock(cell) { WALL } else { 1.0 });
    let grid = Grid::new((400, 400), costs).unwrap().with_rules(Rules::new(Moves::Eight)).unwrap();
    // The second job has the scratch memory of the first.
    for (start, goal) in [(0, 399), (399, 0)] {
        let mut job = grid.query().start_path([(start, 200)], [(goal, 200)]).unwrap();
        let mut columns_left = Vec::new();
        while !job.advance(100).unwrap() {
            let so_far = job.so_far().unwrap().unwrap();
            columns_left.push(so_far.cells().last().unwrap().x.abs_diff(goal));
        }
        assert!(columns_left[0] > 300 && *columns_left.last().unwrap() < 100, "{columns_left:?}");
        let mut searcher = Searcher::new();
        grid.query().searcher(&mut searcher).path([(start, 200)], [(goal, 200)]).unwrap();
        assert_eq!(engines_used(&searcher), [Engine::JumpPoints]);
    }
}

#[test]
fn a_repair_goes_through_a_large_group_a_few_cells_at_a_time() {
    let mut grid = Grid::filled((400, 400), 1.0).unwrap();
    let pads = (0..2000).map(|pad| (pad % 400, 395 + pad / 400));
    grid.add_portal(Portal::group(pads.chain([(1, 0)]))).unwrap();
    let mut field = grid.field_to([(0, 0)]).unwrap();
    grid.set_cost((0, 0), 2.0).unwrap();
    field.begin_update(&grid).unwrap();
    let (mut workspace, mut status) = (Workspace::default(), Status::Paused(0));
    while status != Status::Done {
        let mut meter = Meter::default();
        status = field.state.advance(&mut workspace, meter.allow(100)).unwrap();
        assert!(meter.work() < 5000, "{}", meter.work());
    }
    assert!(workspace.stats.work().any(|(engine, _)| engine == Engine::Repair));
    assert_eq!(field.cost((399, 399)).unwrap(), 2.0);
}

#[test]
fn a_large_unit_begins_afresh_after_many_edits_under_penalties() {
    let mut grid = Grid::new((300, 300), (0..90_000).map(|n| [1.0, 9.0][n % 2])).unwrap();
    let cheap = |count| (0..count).map(|n| (2 * n, 150));
    let query = grid.query().size(8).penalty(cheap(100).map(|cell| (cell, 1.0)));
    let mut field = query.field_to([(0, 0)]).unwrap();
    for (edits, cost, is_repaired) in [(10, 2.0, true), (100, 3.0, false)] {
        cheap(edits).for_each(|cell| grid.set_cost(cell, cost).unwrap());
        let mut workspace = Workspace::default();
        field.update_in(&grid, &mut workspace, &mut |_, _| Ok(())).unwrap();
        assert_eq!(workspace.stats.work().any(|(engine, _)| engine == Engine::Repair), is_repaired);
    }
}
