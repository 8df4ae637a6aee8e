//! An index that was saved: for its own map, for others, and after damage.

use std::hash::Hasher;

use twox_hash::XxHash3_64;

use super::index::{build_tuned, check_any_question, pairs, terrain};
use super::landmarks::build_landmarks;
use super::random::Random;
use crate::engines::index::Tuning;
use crate::{Corners, Error, Grid, IndexState, IndexUse, Portal, Pos, Side, WALL, Wrap};

/// A grid with an index of any kind. Hub labels have been refreshed.
fn indexed(random: &mut Random) -> Grid {
    let mut grid = random.grid();
    if random.chance(0.3) {
        build_landmarks(&mut grid, random.pick(&[0, 50_000, 200_000]));
        return grid;
    }
    let (leaf_area, label_entries) = (random.pick(&[12, 100]), random.pick(&[0, 3000, 30_000]));
    build_tuned(&mut grid, Tuning { leaf_area, patch_area: 100, label_entries });
    (0..random.pick(&[0, 10])).for_each(|_| random.edit(&mut grid));
    grid.build_index().unwrap();
    grid
}

fn saved(grid: &Grid) -> Vec<u8> {
    let mut bytes = Vec::new();
    grid.write_index(&mut bytes).unwrap();
    bytes
}

/// Why a file is refused, which leaves the grid with no index.
fn refusal(grid: &Grid, bytes: &[u8]) -> String {
    let mut grid = grid.clone();
    grid.drop_index();
    let Err(Error::UnusableIndex { reason, .. }) = grid.read_index(bytes) else {
        panic!("not refused")
    };
    assert_eq!(grid.index_state(), IndexState::Absent);
    reason
}

#[test]
fn a_saved_index_gives_the_same_routes_and_is_built_afresh_after_edits() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let grid = indexed(&mut random);
        let (mut other, bytes) = (grid.clone(), saved(&grid));
        other.drop_index();
        other.read_index(&bytes[..]).unwrap();
        assert!(saved(&other).len() == bytes.len() && other.index_memory() <= grid.index_memory());
        let (pairs, points) = (pairs(&mut random, &grid, 20), random.positions(&grid, &[8]));
        for usage in [IndexUse::Auto, IndexUse::Always] {
            let answers = [&grid, &other].map(|grid| {
                let query = || grid.query().index(usage).threads(1);
                (
                    query().batch(&pairs).unwrap(),
                    query().matrix(&points, &points).unwrap().into_costs(),
                )
            });
            assert_eq!(answers[0], answers[1]);
        }
        random.edit(&mut other);
        check_any_question(&mut random, &other, IndexUse::Auto);
        other.build_index().unwrap();
        check_any_question(&mut random, &other, IndexUse::Always);
    }
}

#[test]
fn a_saved_index_goes_by_the_content_of_a_map_and_not_by_its_history() {
    let portals = [Portal::link((0, 0), (39, 39)).with_cost(3.0), Portal::group([(9, 0), (0, 30)])];
    let mut edited = Grid::filled((40, 40), 2.5).unwrap();
    let gone = edited.add_portal(Portal::link((1, 1), (2, 2))).unwrap();
    portals.iter().for_each(|portal| _ = edited.add_portal(portal.clone()).unwrap());
    edited.build_index().unwrap();
    edited.remove_portal(gone).unwrap();
    edited.set_cost((0, 0), 1.5).unwrap();
    assert!(edited.write_index(Vec::new()).is_err());
    edited.build_index().unwrap();
    let bytes = saved(&edited);

    let mut grid = Grid::new((40, 40), edited.costs()).unwrap();
    portals
        .into_iter()
        .rev()
        .for_each(|portal| _ = grid.add_portal(portal.with_name("new")).unwrap());
    grid.read_index(&bytes[..]).unwrap();
    let path = grid.query().index(IndexUse::Always).path([(1, 0)], [(39, 39)]).unwrap();
    assert_eq!(path.path().map(|path| (path.cost, path.jumps.len())), Some((4.5, 1)));

    let changes: [fn(&mut Grid) -> crate::Result<()>; 7] = [
        |grid| grid.set_cost((39, 39), WALL),
        |grid| grid.set_cost((0, 0), 1.25),
        |grid| grid.set_closed((5, 5), Side::East, true),
        |grid| grid.add_portal(Portal::link((3, 3), (4, 4))).map(drop),
        |grid| {
            let (id, link) = grid.portals().last().unwrap();
            grid.remove_portal(id).and(grid.add_portal(link.with_cost(4.0))).map(drop)
        },
        |grid| grid.set_rules(grid.rules().with_wrap(Wrap::X)),
        |grid| grid.set_rules(grid.rules().with_corners(Corners::One)),
    ];
    for change in changes {
        let mut other = grid.clone();
        change(&mut other).unwrap();
        assert!(refusal(&other, &bytes).contains("another map"));
    }
}

#[test]
fn a_file_that_is_cut_damaged_foreign_or_over_the_budget_is_refused() {
    for budget in [None, Some(50_000)] {
        let (mut random, mut grid) = terrain((30, 30));
        grid.set_index_budget(budget);
        grid.build_index().unwrap();
        let bytes = saved(&grid);
        let anywhere: Vec<_> = (0..60).map(|_| random.rng.usize(..bytes.len())).collect();
        for at in (0..140).chain(anywhere).chain([bytes.len() - 1]) {
            assert_eq!(refusal(&grid, &bytes[..at]), "it is cut short");
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << random.rng.u8(..8);
            let reason = refusal(&grid, &damaged);
            assert_eq!(reason.contains("another version"), (14..22).contains(&at), "{at}");
        }
        assert_eq!(refusal(&grid, &[&bytes[..], &[0]].concat()), "it is damaged");
        assert_eq!(refusal(&grid, b"S..\n..E"), "it is not an index");
        grid.set_index_budget(Some(10_000));
        assert!(refusal(&grid, &bytes).contains("budget"));
    }
}

#[test]
fn a_file_forged_to_match_its_checksum_causes_no_panic() {
    let mut accepted = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut grid = indexed(&mut random);
        let (sound, pairs) = (saved(&grid), pairs(&mut random, &grid, 10));
        let points: Vec<Pos> = pairs.iter().map(|pair| pair.0).collect();
        for _ in 0..20 {
            let mut bytes = sound[..sound.len() - 8].to_vec();
            // The cuts come first, and say where to look for all else.
            let end = bytes.len().min(random.pick(&[400, 4000, usize::MAX, usize::MAX]));
            let first = random.rng.usize(40..end);
            for _ in 0..random.pick(&[1, 30, 3000]) {
                let at = random.rng.usize(first..end);
                bytes[at] = random.pick(&[0, 1, 255, bytes[at] ^ 4, bytes[at - 1]]);
            }
            let mut checksum = XxHash3_64::new();
            checksum.write(&bytes);
            bytes.extend(checksum.finish().to_le_bytes());
            if grid.read_index(&bytes[..]).is_ok() {
                let query = || grid.query().index(IndexUse::Always).threads(1);
                assert!(query().batch(&pairs).is_ok() && query().matrix(&points, &points).is_ok());
                accepted += 1;
            }
        }
    }
    assert!(accepted > 300, "{accepted}");
}
