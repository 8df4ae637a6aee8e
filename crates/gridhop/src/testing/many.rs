use super::random::Random;
use super::searchers;
use crate::answer::Engine;
use crate::{Pos, WALL};

#[test]
fn matrices_and_batches_are_right_on_any_number_of_threads() {
    let mut searchers = searchers(&[Engine::Cells]);
    for seed in 0..250 {
        let mut random = Random::new(seed);
        let grid = random.grid();
        let (from, to) =
            (random.positions(&grid, &[0, 1, 3, 5]), random.positions(&grid, &[1, 2, 4]));
        let mut options = random.options(&grid);
        let oracle = options.oracle(&grid, &[]);
        let pairs: Vec<(Pos, Pos)> =
            from.iter().flat_map(|&a| to.iter().map(move |&b| (a, b))).collect();
        let costs: Vec<_> = pairs.iter().map(|&(from, to)| oracle.cost(from, to)).collect();
        options.limit = random.limit(&[&costs[..], &[1.0]].concat(), oracle.is_exact());
        let check = |got: &[f64]| {
            assert_eq!(got.len(), costs.len());
            for (&got, &want) in got.iter().zip(&costs) {
                oracle.check_cost(got, options.within_limit(want), 0.0);
            }
        };
        for searcher in searchers.iter_mut().flatten() {
            check(
                options
                    .query(&grid)
                    .threads(1)
                    .searcher(searcher)
                    .matrix(&from, &to)
                    .unwrap()
                    .costs(),
            );
        }
        check(options.query(&grid).threads(3).matrix(&from, &to).unwrap().costs());
        check(&options.query(&grid).threads(3).batch_costs(&pairs).unwrap());
        let outcomes = options.query(&grid).threads(3).batch(&pairs).unwrap();
        assert_eq!(outcomes, options.query(&grid).threads(1).batch(&pairs).unwrap());
        outcomes
            .iter()
            .filter_map(|outcome| outcome.path())
            .for_each(|path| oracle.check_walk(path, 0.0));
        check(
            &outcomes.iter().map(|o| o.path().map_or(WALL, crate::Path::cost)).collect::<Vec<_>>(),
        );
    }
}
