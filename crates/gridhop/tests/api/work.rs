//! How much a question examines, counted rather than timed.

use gridhop::{Grid, Moves, Outcome, Portal, Reason, Rules, Searcher, WALL};

#[test]
fn a_goal_that_is_walled_in_is_searched_for_only_once() {
    for moves in [Moves::Four, Moves::Eight] {
        let mut grid =
            Grid::filled((2048, 2048), 1.0).unwrap().with_rules(Rules::new(moves)).unwrap();
        for wall in [(999, 1000), (1001, 1000), (1000, 999), (1000, 1001)] {
            grid.set_cost(wall, WALL).unwrap();
        }
        let mut searcher = Searcher::new();
        for is_first in [true, false] {
            let outcome = grid.query().searcher(&mut searcher).path([(3, 4)], [(1000, 1000)]);
            assert_eq!(outcome, Ok(Outcome::None(Reason::Unreachable)));
            assert_eq!(searcher.stats().cells() > 0, is_first, "{}", searcher.stats());
        }
        grid.add_portal(Portal::link((3, 5), (1000, 1000))).unwrap();
        assert_eq!(grid.path_cost((3, 4), (1000, 1000)), Ok(Some(1.0)));
    }
}

#[test]
fn short_questions_ignore_the_size_of_the_map() {
    let work = |side: u32| {
        let codes = (0..side * side).map(|n| ((n % side * 7 + n / side * 3) % 5) as u8).collect();
        let grid = Grid::from_codes((side, side), codes, &[1.0, 2.0, 3.0, 1.0, 5.0]).unwrap();
        let mut searcher = Searcher::new();
        grid.query().searcher(&mut searcher).path([(60, 60)], [(72, 68)]).unwrap();
        let path = searcher.stats().cells();
        let range = grid.query().searcher(&mut searcher).max_cost(20.0).field_from([(60, 60)]);
        assert!(searcher.memory() < 1 << 17);
        (path, searcher.stats().cells(), range.unwrap().reached().count())
    };
    assert_eq!(work(128), work(2048));
}

#[test]
fn walking_up_to_a_unit_floods_nothing() {
    let (grid, mut searcher) = (Grid::filled((2048, 2048), 1.0).unwrap(), Searcher::new());
    let query = || grid.query().avoid([(60, 60)]).closest(true);
    let outcome = query().searcher(&mut searcher).path([(55, 60)], [(60, 60)]).unwrap();
    assert!(matches!(&outcome, Outcome::Closest(path) if path.cost() == 4.0), "{outcome:?}");
    assert!(searcher.stats().cells() < 2000, "{}", searcher.stats());
    assert_eq!(query().path_cost([(55, 60)], [(60, 60)]), Ok(Some(4.0)));
}

#[test]
fn a_large_group_is_expanded_once() {
    let mut grid = Grid::filled((300, 300), 1.0).unwrap();
    let size = grid.size();
    grid.add_portal(Portal::group((1..89_999).map(|index| size.pos(index)))).unwrap();
    let mut searcher = Searcher::new();
    let outcome = grid.query().searcher(&mut searcher).path([(0, 0)], [(299, 299)]).unwrap();
    assert_eq!(outcome.path().unwrap().cost(), 2.0);
    assert!(searcher.stats().cells() < 4 * size.cells(), "{}", searcher.stats());
}

#[test]
fn a_grid_can_be_shared_between_threads() {
    let grid = Grid::filled((50, 50), 2.0).unwrap();
    let fields = std::thread::scope(|scope| {
        let threads = [(0, 0), (49, 9)].map(|source| {
            let grid = &grid;
            scope.spawn(move || grid.field_from([source]).unwrap())
        });
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(fields.map(|field| field.cost((0, 9)).unwrap()), [18.0, 98.0]);
}
