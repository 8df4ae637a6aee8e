//! Holds searches by landmarks to the oracle.

use std::sync::Arc;

use super::index::{check_any_question, pairs, terrain, traced};
use super::paths::check_question;
use super::random::Random;
use super::{alike, engines_used};
use crate::answer::Engine;
use crate::engines::index::Budget;
use crate::plan::index::{Purpose, prepare};
use crate::steps::View;
use crate::{Grid, IndexState, IndexUse, Portal, Pos, Query, Searcher, Size, WALL};

/// Gives the grid landmarks, or nothing, as there is no time for hub labels.
pub(super) fn build_landmarks(grid: &mut Grid, bytes: u64) {
    let view = View::whole(&grid.map, &mut |_, _| Ok(())).unwrap();
    let order = (Budget { bytes, nanoseconds: -1.0, tuning: None }, Purpose::Paths);
    let prepared = prepare(&view, &grid.derived, None, order, 1, &mut |_, _| Ok(())).unwrap();
    grid.derived.index = Some(Arc::new(prepared));
}

#[test]
fn landmarks_find_the_cheapest_path_under_any_options_and_never_outlast_an_edit() {
    let (mut searchers, mut guided) = ([alike(Some(Engine::Landmarks))], 0);
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let mut grid = random.grid();
        if random.chance(0.3) {
            random.add_odd_cells(&mut grid);
        }
        let bytes = grid.size().cells().max(400) * random.pick(&[20, 30, 60]);
        build_landmarks(&mut grid, bytes);
        assert!(grid.index_memory() as u64 <= bytes);
        for _ in 0..4 {
            check_question(&mut random, &grid, &mut searchers);
            guided += usize::from(engines_used(&searchers[0][0]).contains(&Engine::Landmarks));
        }
        (0..3).for_each(|_| random.edit(&mut grid));
        check_any_question(&mut random, &grid, IndexUse::Auto);
    }
    assert!(guided > 800, "{guided}");
}

fn work(query: Query<'_>, pairs: &[(Pos, Pos)]) -> (Vec<f64>, u64) {
    let mut searcher = Searcher::new();
    let costs = query.searcher(&mut searcher).batch_costs(pairs).unwrap();
    (costs, searcher.stats().cells())
}

#[test]
fn landmarks_spare_most_of_the_work_in_each_large_district() {
    let (mut random, mut grid) = terrain(Size::new(150, 150, 2));
    for floor in [0, 1] {
        let mut pad = || Pos { floor, ..random.pos(&grid) };
        let links: Vec<_> = (0..40).map(|_| Portal::link(pad(), pad()).with_cost(40.0)).collect();
        links.into_iter().for_each(|link| _ = grid.add_portal(link).unwrap());
    }
    grid.add_portal(Portal::link((3, 3), (90, 90)).with_name("chute")).unwrap();
    build_landmarks(&mut grid, u64::MAX);
    let crowd = random.positions(&grid, &[200]);
    for floor in [0, 1] {
        let on_floor = |(from, to)| (Pos { floor, ..from }, Pos { floor, ..to });
        let pairs: Vec<_> = pairs(&mut random, &grid, 40).into_iter().map(on_floor).collect();
        let query = || grid.query().avoid(&crowd).without("chute");
        let (guided, plain) = (work(query(), &pairs), work(query().index(IndexUse::Never), &pairs));
        assert_eq!(guided.0, plain.0);
        assert!(guided.1 * 3 < plain.1, "{} against {}", guided.1, plain.1);
    }
}

#[test]
fn landmarks_know_what_is_sealed_off_and_serve_small_matrices() {
    let (mut random, mut grid) = terrain((200, 200));
    (0..9).for_each(|n| grid.set_cost((n % 3, n / 3), if n == 4 { 1.0 } else { WALL }).unwrap());
    grid.set_index_budget(Some(4 << 20));
    grid.build_index().unwrap();
    let (far, sealed) = (random.pos(&grid), Pos::from((1, 1)));
    assert_eq!(work(grid.query(), &[(far, sealed), (sealed, far)]), (vec![WALL; 2], 0));

    for (count, is_guided) in [(3, true), (100, false)] {
        let (from, to) = (random.positions(&grid, &[2]), random.positions(&grid, &[count]));
        let (matrix, stats) = traced(grid.query(), |query| query.matrix(&from, &to));
        let searched = grid.query().index(IndexUse::Never).matrix(&from, &to).unwrap();
        assert_eq!((matrix.costs(), stats.contains("landmarks")), (searched.costs(), is_guided));
    }

    let landmarks = Arc::downgrade(grid.derived.index.as_ref().unwrap().landmarks().unwrap());
    grid.path(far, random.pos(&grid)).unwrap();
    grid.set_cost(far, WALL).unwrap();
    assert_eq!(grid.index_state(), IndexState::Stale);
    grid.drop_index();
    assert_eq!(landmarks.strong_count(), 0);
}

#[test]
fn a_matrix_that_insists_on_an_index_builds_hub_labels_where_landmarks_do_not_serve() {
    let (mut random, mut grid) = terrain((100, 100));
    // Once saved, they are landmarks that were preferred to hub labels for speed.
    let mut saved = Vec::new();
    build_landmarks(&mut grid, u64::MAX);
    grid.write_index(&mut saved).unwrap();
    grid.read_index(&saved[..]).unwrap();
    assert!(grid.index_summary().contains("gain little"));

    for (count, usage, is_built) in
        [(2, IndexUse::Always, false), (40, IndexUse::Auto, false), (40, IndexUse::Always, true)]
    {
        let points = random.positions(&grid, &[count]);
        let (matrix, stats) =
            traced(grid.query().index(usage), |query| query.matrix(&points, &points));
        let searched = grid.query().index(IndexUse::Never).matrix(&points, &points).unwrap();
        assert_eq!((matrix.costs(), stats.contains("built")), (searched.costs(), is_built));
    }
}
