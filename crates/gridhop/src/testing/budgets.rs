//! What is built within a budget, and what it does for questions that take something away.

use std::ops::ControlFlow::{Break, Continue};

use super::index::{check_any_question, pairs, terrain, traced};
use super::oracle::Oracle;
use super::random::Random;
use crate::{Error, Grid, IndexState, IndexUse, Moves, Portal, Query, Rules, WALL};

#[test]
fn any_budget_gives_an_index_that_fits_it_and_is_right() {
    let mut kinds = Vec::new();
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let mut grid = random.grid();
        let budget =
            grid.size().cells() as usize * random.pick(&[0, 5, 30, 200, 700, 3000, 20_000]);
        grid.set_index_budget(Some(budget));
        for _ in 0..3 {
            check_any_question(&mut random, &grid, IndexUse::Always);
            grid.build_index().unwrap();
            assert!(grid.index_memory() <= budget && grid.index_state() == IndexState::Fresh);
            kinds.push(grid.index_summary());
            check_any_question(&mut random, &grid, IndexUse::Always);
            (0..random.pick(&[1, 8])).for_each(|_| random.edit(&mut grid));
        }
    }
    for kind in ["hub labels,", "landmarks,", "empty,"] {
        assert!(kinds.iter().filter(|summary| summary.contains(kind)).count() > 40, "{kind}");
    }
}

#[test]
fn a_question_builds_within_the_budget_and_says_what() {
    let (mut random, mut grid) = terrain((100, 100));
    let pairs = pairs(&mut random, &grid, 5);
    let searched = grid.batch_costs(&pairs).unwrap();
    for (budget, built) in [(1 << 30, "hub labels, "), (1 << 20, "32 landmarks, "), (9, "empty, ")]
    {
        grid.set_index_budget(Some(budget));
        let query = grid.query().index(IndexUse::Always);
        let (costs, stats) = traced(query, |query| query.batch_costs(&pairs));
        assert!(costs == searched && stats.contains(&format!("s: {built}")), "{stats}");
    }
}

#[test]
fn a_build_of_landmarks_tells_its_progress_and_can_be_cancelled() {
    let (_, mut grid) = terrain((100, 100));
    grid.set_index_budget(Some(1 << 20));
    let mut told = Vec::new();
    let tell = |done, total| {
        told.push(done * 100 / total);
        Continue(())
    };
    grid.build_index_with(1, tell).unwrap();
    assert!(told.windows(2).all(|pair| (pair[0]..pair[0] + 10).contains(&pair[1])), "{told:?}");
    assert_eq!((told[0], told[told.len() - 1]), (0, 100));

    grid.drop_index();
    let stop = |done, total| if done * 2 > total { Break(()) } else { Continue(()) };
    assert_eq!(grid.build_index_with(1, stop), Err(Error::Cancelled));
    assert_eq!(grid.index_state(), IndexState::Absent);
}

#[test]
fn hub_labels_answer_unless_their_route_is_barred() {
    let mut grid =
        Grid::filled((60, 60), 2.0).unwrap().with_rules(Rules::new(Moves::Eight)).unwrap();
    grid.add_portal(Portal::link((30, 30), (50, 50)).with_name("near")).unwrap();
    grid.add_portal(Portal::link((0, 59), (1, 50)).with_name("far")).unwrap();
    grid.build_index().unwrap();
    let cases: [(&[(u32, u32)], _, _); 5] = [
        (&[(9, 40)], "far", true),
        (&[], "near", false),
        (&[(9, 9)], "far", false),
        (&[(9, 10)], "far", false),
        (&[(50, 50)], "far", false),
    ];
    for (avoid, without, is_open) in cases {
        let query = grid.query().index(IndexUse::Always).avoid(avoid.to_vec()).without(without);
        let (cost, stats) = traced(query, |query: Query<'_>| query.path_cost([(0, 0)], [(59, 59)]));
        let avoid: Vec<_> = avoid.iter().map(|&pos| pos.into()).collect();
        let oracle = Oracle::restricted(&grid, &avoid, &[without.into()]);
        oracle.check_cost(cost.unwrap_or(WALL), oracle.cost((0, 0).into(), (59, 59).into()), 0.0);
        assert_eq!(stats.matches(" run").count() == 1, is_open, "{stats}");
    }
}

#[test]
fn a_large_batch_among_many_links_builds_an_index_and_a_barred_matrix_passes_it_over() {
    let (mut random, mut grid) = terrain((160, 160));
    for _ in 0..300 {
        let link = Portal::link(random.pos(&grid), random.pos(&grid));
        grid.add_portal(link.with_name("link")).unwrap();
    }
    grid.set_index_budget(Some(4 << 20));
    for (count, builds) in [(20, false), (2000, true)] {
        let pairs = pairs(&mut random, &grid, count);
        let (_, stats) = traced(grid.query(), |query| query.batch_costs(&pairs));
        assert_eq!(stats.contains("landmarks, "), builds, "{stats}");
    }
    grid.build_index().unwrap();
    let points = random.positions(&grid, &[3]);
    let (_, stats) = traced(grid.query().without("link"), |query| query.matrix(&points, &points));
    assert!(!stats.contains("landmarks"), "{stats}");
}
