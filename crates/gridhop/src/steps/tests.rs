//! Holds each form of the rules to the form by cell, and that to the oracle.

use super::{
    Bound, CheapCells, Footprint, Obstacles, Pricing, Restrictions, Spared, View, Weights,
};
use crate::heading::{Direction, Heading};
use crate::number::{Grain, Label, Scale};
use crate::simd::vectorized;
use crate::testing::levels;
use crate::testing::random::{Options, Random};
use crate::{Corners, Grid, Pos, Size, WALL, Wrap};

fn with_view(grid: &Grid, options: &Options, check: impl FnOnce(&View<'_>)) {
    let (avoid, without) = (options.avoid.clone(), options.without.clone());
    let footprint = Footprint { cells: &grid.map, kinds: None, unit: None, size: 1 };
    let obstacles = Obstacles { avoid, without, ..Obstacles::default() };
    let taken = Restrictions::new(
        (&grid.map, footprint),
        &obstacles,
        Spared::default(),
        &mut |_, _| Ok(()),
    )
    .unwrap();
    check(&View::without_pads(&grid.map, &taken).with_pads(&mut |_, _| Ok(())).unwrap());
}

fn ground<'a>(view: &'a View<'a>) -> impl Iterator<Item = Pos> {
    (0..view.size().cells() as usize)
        .map(|index| view.size().pos(index))
        .filter(|&pos| view.is_ground(pos))
}

fn check_tiles<L: Label>(view: &View<'_>, pricing: &Pricing) {
    let (mut weights, mut loaded) = (Weights::<L>::new(), None);
    for pos in ground(view) {
        if loaded.replace(pos.tile_origin()) != loaded {
            weights.load(view, pricing, pos.tile_origin());
        }
        let (origin, direction) = (pos.tile_origin(), pricing.direction);
        let exits = vectorized!(pricing.level, simd => view.tile_exits(simd, origin, direction));
        for &heading in view.headings() {
            let step = view.step(pos, heading, pricing.direction);
            assert_eq!(step.is_some(), view.exits(pos, pricing.direction) & heading.bit() != 0);
            let wraps = !view.size().contains(heading.moved(pos, 1));
            assert!(
                !wraps || step.is_none() || view.wrapping_edge(pos.tile_origin()) & pos.bit() != 0
            );
            let by_cell =
                step.filter(|_| !wraps).map(|step| L::from_cost(step.cost, pricing.scale));
            let by_tile = weights.in_heading(heading)[pos.place() / 8][pos.place() % 8];
            assert_eq!(by_tile, by_cell.unwrap_or(L::NEVER), "{heading:?} from {pos}");
            assert!(
                exits
                    .get(heading.index())
                    .is_none_or(|it| (it & pos.bit() != 0) == by_cell.is_some())
            );
        }
    }
}

#[test]
fn steps_are_the_same_by_cell_by_tile_and_in_the_oracle() {
    for seed in 0..250 {
        let mut random = Random::new(seed);
        let grid = random.grid();
        let options = random.options(&grid);
        let oracle = options.oracle(&grid, &[]);
        with_view(&grid, &options, |view| {
            for pos in ground(view) {
                for to in view.around(pos).filter(|&to| view.is_ground(to)) {
                    let cost = |at, direction, other| {
                        let steps = view.steps(at, direction).filter(|step| step.to == other);
                        steps.map(|step| step.cost).fold(WALL, f64::min)
                    };
                    oracle.check_cost(
                        cost(pos, Direction::Forward, to),
                        oracle.move_cost(pos, to, None),
                        0.5,
                    );
                    assert_eq!(
                        cost(pos, Direction::Forward, to),
                        cost(to, Direction::Backward, pos)
                    );
                }
            }
            let (direction, level) = (random.pick(&Direction::BOTH), random.pick(&levels()));
            check_tiles::<f64>(view, &Pricing { direction, scale: Scale::REAL, level });
            if let Some(scale) = view.label_scale(&[(0, 0).into()], Grain::WHOLE, 0.0) {
                check_tiles::<u32>(view, &Pricing { direction, scale, level });
            }
        });
    }
}

#[test]
fn every_move_from_plain_ground_is_regular_but_at_a_stop() {
    let mut regular = 0;
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let grid = random.grid();
        let options = random.options(&grid);
        let rules = grid.rules();
        if rules.moves.is_hex()
            || grid.map.measures.is_some()
            || rules.wrap != Wrap::None
            || rules.corners != Corners::Never
        {
            continue;
        }
        with_view(&grid, &options, |view| {
            let Some(plain) = view.plain_ground() else { return };
            let origin = random.pick(&[Pos::default(), Pos::new(3, 5, 0)]);
            if !view.size().contains(origin) {
                return;
            }
            let square = vectorized!(levels()[0], simd => view.plain_block(simd, plain, origin));
            let has = |rows: &[u64; 64], pos: Pos| {
                rows[pos.y.wrapping_add(1).wrapping_sub(origin.y) as usize]
                    >> pos.x.wrapping_add(1).wrapping_sub(origin.x)
                    & 1
                    == 1
            };
            let inside = |pos: &Pos| {
                pos.floor == 0
                    && pos.x.wrapping_sub(origin.x).max(pos.y.wrapping_sub(origin.y)) < 62
            };
            for pos in ground(view).filter(inside).filter(|&pos| !has(&square.blocked, pos)) {
                assert!(!view.is_pad(pos) || has(&square.stops, pos));
                for &heading in view.headings() {
                    let is_open = |heading: Heading| !has(&square.blocked, heading.moved(pos, 1));
                    let cost = view.step(pos, heading, Direction::Forward).map(|step| step.cost);
                    let length = if heading.is_side() { 1.0 } else { view.diagonal() };
                    if is_open(heading)
                        && (heading.is_side() || heading.flanks().into_iter().all(is_open))
                    {
                        assert_eq!(cost, Some(length * plain.cost), "{heading:?} from {pos}");
                        regular += 1;
                    } else {
                        assert!(
                            cost.is_none() || has(&square.stops, pos),
                            "{heading:?} from {pos}"
                        );
                    }
                }
            }
        });
    }
    assert!(regular > 10_000);
}

#[test]
fn a_bound_is_never_more_than_the_cost_to_a_goal() {
    let mut with_cheap_cells = 0;
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let size = Size::new(random.pick(&[9, 40]), random.pick(&[30, 50]), random.pick(&[1, 2]));
        let mut grid = random.grid_of(size);
        random.add_odd_cells(&mut grid);
        let (options, mut goals) = (random.options(&grid), random.positions(&grid, &[1, 1, 3, 20]));
        if random.chance(0.5) {
            let (Pos { x, y, floor }, rng) = (goals[0], &mut random.rng);
            let beside = (0..5).map(|_| Pos::new(x + rng.u32(..4), y + rng.u32(..4), floor));
            goals.extend(beside.filter(|&pos| size.contains(pos)));
        }
        let costs = options
            .oracle(&grid, &[])
            .reversed()
            .field(&goals.iter().map(Into::into).collect::<Vec<_>>());
        with_view(&grid, &options, |view| {
            let cheap_cells = CheapCells::default();
            let cheap = cheap_cells.get(view, &mut |_, _| Ok(())).unwrap();
            with_cheap_cells += u32::from(cheap.is_some());
            for bound in [Bound::close(view, &goals, cheap), Bound::rough(view, &goals, 2)] {
                for pos in ground(view) {
                    let (nearest, others) = bound.split_at_tile(pos.tile_origin());
                    let through =
                        |target| bound.through(&target, pos.floor, &bound.ground.cell(pos));
                    let by_tile =
                        nearest.and_then(|it| bound.target(it)).map_or(WALL, through).min(others);
                    let cost = costs[size.index_of(pos)] * (1.0 + 1e-12);
                    assert!(bound.at(pos).max(by_tile) <= cost, "at {pos}");
                }
            }
        });
    }
    assert!(with_cheap_cells > 50);
}

#[test]
fn a_straight_line_has_the_steps_of_its_cells_and_a_corridor_no_others() {
    let mut in_corridors = 0;
    for seed in 0..200 {
        let mut random = Random::new(seed);
        random.walls = random.pick(&[0.1, 0.5, 0.6]);
        let grid = random.grid();
        with_view(&grid, &random.options(&grid), |view| {
            let Some(straights) = view.straights() else { return };
            for pos in ground(view) {
                let (heading, direction) =
                    (random.pick(&Heading::SIDES), random.pick(&Direction::BOTH));
                let step = |pos| {
                    view.step(pos, heading, direction).filter(|it| it.to == heading.moved(pos, 1))
                };
                let steps = std::iter::successors(step(pos), |last| step(last.to));
                let (by_cell, mut costs) =
                    (steps.take(5).map(|step| step.cost).collect::<Vec<_>>(), [0.0; 5]);
                let count = straights.line(pos, heading, direction, &mut costs);
                assert_eq!(costs[..count], by_cell);
                let count = straights.corridor(pos, heading, direction, &mut costs);
                assert_eq!((&costs[..count], count == 0), (&by_cell[..count], by_cell.is_empty()));
                for passed in (1..count as u32).map(|steps| heading.moved(pos, steps)) {
                    assert_eq!(
                        view.exits(passed, direction) & !heading.opposite().bit(),
                        heading.bit()
                    );
                    assert!(!view.is_pad(passed));
                    in_corridors += 1;
                }
            }
        });
    }
    assert!(in_corridors > 1000);
}

#[test]
fn an_update_does_not_take_in_the_obstacles_again() {
    let mut grid = crate::Grid::filled((9, 9), 1.0).unwrap();
    let query = grid.query().avoid([(1, 1)]).stop_at([(2, 2)]).penalty([((3, 3), 1.0)]);
    let mut field = query.field_to([(0, 0)]).unwrap();
    let sets = |field: &crate::Field| {
        let taken = field.state.tree_with_roots().unwrap().1.view.restrictions.unwrap();
        (taken.avoided.clone().unwrap(), taken.altered.as_ref().unwrap().marks.clone())
    };
    let before = sets(&field);
    grid.set_cost((3, 3), 5.0).unwrap();
    field.update(&grid).unwrap();
    let after = sets(&field);
    assert!(
        std::sync::Arc::ptr_eq(&before.0, &after.0) && std::sync::Arc::ptr_eq(&before.1, &after.1)
    );
}
