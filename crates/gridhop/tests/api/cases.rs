//! Small questions that pathfinders are known to get wrong.

use gridhop::{Grid, Moves, Outcome, Portal, Pos, Rules, WALL, Wrap};

use crate::grid;

fn cost(grid: &Grid, from: (u32, u32), to: (u32, u32)) -> f64 {
    let cost = grid.path(from, to).unwrap().unwrap().cost();
    assert_eq!(grid.path_cost(from, to), Ok(Some(cost)));
    assert_eq!(grid.field_from([from]).unwrap().cost(to), Ok(cost));
    assert_eq!(grid.field_to([to]).unwrap().cost(from), Ok(cost));
    cost
}

#[test]
fn the_first_sight_of_the_goal_is_not_the_end() {
    let grid = grid("85 17").with_rules(Rules::new(Moves::Eight)).unwrap();
    assert_eq!(cost(&grid, (0, 0), (1, 1)), 8.0);
}

#[test]
fn costs_under_one_are_worth_a_detour() {
    let grid = Grid::new((5, 3), [[1.0; 5], [1.0; 5], [0.1; 5]].concat()).unwrap();
    let path = grid.path((0, 0), (4, 0)).unwrap().unwrap();
    assert!((path.cost() - 3.5).abs() < 1e-12);
}

#[test]
fn the_best_route_may_begin_away_from_the_goal() {
    let mut grid = grid(".........");
    grid.add_portal(Portal::group([(0, 0), (8, 0)]).with_cost(1.0)).unwrap();
    assert_eq!(cost(&grid, (2, 0), (7, 0)), 4.0);
}

#[test]
fn the_best_route_may_cross_an_edge() {
    let grid = grid("........").with_rules(Rules::default().with_wrap(Wrap::X)).unwrap();
    assert_eq!(cost(&grid, (1, 0), (6, 0)), 3.0);
}

#[test]
fn equal_routes_do_not_zig_zag() {
    let rules = Rules::new(Moves::Eight).with_diagonal(1.0);
    let grid = Grid::filled((7, 5), 1.0).unwrap().with_rules(rules).unwrap();
    let row: Vec<_> = (0..7).map(|x| Pos::from((x, 2))).collect();
    assert_eq!(grid.path((0, 2), (6, 2)).unwrap().unwrap().cells(), row);
    assert_eq!(grid.field_to([(6, 2)]).unwrap().path((0, 2)).unwrap().unwrap().cells(), row);
}

#[test]
fn a_start_at_the_goal_is_one_cell() {
    let path = grid("11 14").path((1, 1), (1, 1)).unwrap().unwrap();
    assert_eq!((path.cost(), path.cells()), (0.0, &[Pos::from((1, 1))][..]));
}

#[test]
fn the_closest_route_ends_at_the_cheapest_neighbour() {
    let outcome = grid("11111 15111 11#11 11111").query().closest(true).path([(1, 0)], [(2, 2)]);
    let Ok(Outcome::Closest(path)) = outcome else { panic!("{outcome:?}") };
    assert_eq!((path.cost(), path.cells().last()), (2.0, Some(&Pos::from((2, 1)))));
}

#[test]
fn nothing_is_left_over_from_a_question_or_an_edit() {
    let mut grid = grid("... .#. ...");
    let (path, field) =
        (grid.path((0, 0), (2, 0)).unwrap().unwrap(), grid.field_from([(0, 0)]).unwrap());
    assert_eq!([cost(&grid, (0, 0), (2, 0)), cost(&grid, (0, 0), (2, 0))], [2.0, 2.0]);
    grid.set_cost((1, 0), WALL).unwrap();
    grid.set_cost((1, 1), 1.0).unwrap();
    assert_eq!(cost(&grid, (0, 0), (2, 0)), 4.0);
    assert_eq!((path.cost(), field.path((2, 0)).unwrap()), (2.0, Some(path.clone())));
}

#[test]
fn a_route_is_found_again_with_its_own_cost_as_the_limit() {
    for costs in [[1.0, 1.0, 1.0], [1.0, 2.0, 3.0], [0.1, 0.3, 0.7]] {
        let grid = Grid::new((50, 50), (0..2500).map(|n| costs[n * n % 7 % 3])).unwrap();
        let grid = grid.with_rules(Rules::new(Moves::Eight)).unwrap();
        for goal in (0..50).map(|y| (49, y)) {
            let path = grid.path((0, 7), goal).unwrap().unwrap();
            let again = grid.query().max_cost(path.cost()).path([(0, 7)], [goal]);
            assert_eq!(again.unwrap().path().map(gridhop::Path::cost), Some(path.cost()));
        }
    }
}

#[test]
fn totals_may_pass_every_narrow_kind_of_number() {
    for each in [3.0, 700.0, 6e7, 9e12] {
        for moves in [Moves::Four, Moves::Eight] {
            let mut grid =
                Grid::filled((300, 2), each).unwrap().with_rules(Rules::new(moves)).unwrap();
            (1..300).for_each(|x| grid.set_cost((x, 1), WALL).unwrap());
            assert_eq!(cost(&grid, (0, 1), (299, 0)), 300.0 * each);
        }
    }
}

#[test]
fn a_grid_in_huge_pages_keeps_its_costs() {
    let costs = || (0..1 << 20).map(|n| f64::from(n) / 8.0);
    assert!(Grid::new((1024, 1024), costs()).unwrap().costs().eq(costs()));
}

#[test]
fn a_field_in_huge_pages_is_right_on_one_thread_and_on_two() {
    let mut grid = Grid::filled((2200, 2200), 3.0).unwrap();
    for threads in [1, 2] {
        let mut field = grid.query().threads(threads).field_to([(0, 0)]).unwrap();
        let distances = (0..2200 * 2200).map(|n| f64::from(n % 2200 + n / 2200) * 3.0);
        assert!(field.costs().unwrap().into_iter().eq(distances));
        assert_eq!(field.path((2199, 5)).unwrap().unwrap().cells().len(), 2205);
        let link = grid.add_portal(Portal::link((2199, 2199), (1, 0))).unwrap();
        field.update(&grid).unwrap();
        assert_eq!(field.cost((2199, 2190)), Ok(30.0));
        grid.remove_portal(link).unwrap();
    }
}

#[test]
fn a_grid_keeps_its_costs_as_they_outgrow_a_byte() {
    let mut grid = Grid::filled((20, 20), 1.0).unwrap();
    let costs: Vec<_> = (0..400).map(|n| f64::from(n) * 0.5).collect();
    for (index, &cost) in costs.iter().enumerate() {
        grid.set_cost(grid.size().pos(index), cost).unwrap();
    }
    assert!(grid.costs().eq(costs));
    let every_code = Grid::from_codes((16, 16), (0..=255).collect(), &[7.5; 256]).unwrap();
    assert!(every_code.costs().all(|cost| cost == 7.5));
    let all_different: Vec<_> = (0..256).map(f64::from).collect();
    let grid = Grid::from_codes((16, 16), (0..=255).collect(), &all_different).unwrap();
    assert!(grid.costs().eq(all_different));
}
