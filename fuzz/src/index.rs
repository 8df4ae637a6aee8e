//! Saved indexes. They are too long and too rigid to mutate whole, so the bytes are edits to a
//! sound one, whose checksum is then made right again.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use gridhop::{Grid, IndexUse, Moves, Portal, Pos, Rules, Side, WALL, Wrap};
use twox_hash::XxHash3_64;

/// Grids with their saved indexes: hub labels in each width of number, and landmarks.
static SOUND: LazyLock<Vec<(Grid, Vec<u8>)>> = LazyLock::new(|| {
    let (four, eight) = (Rules::default(), Rules::new(Moves::Eight));
    let (ample, tight) = (16 << 20, 40 << 10);
    let kinds = [
        (four.with_wrap(Wrap::X), 2.0, ample),
        (eight, 0.0, ample),
        (four, 0.3, ample),
        (four, 2.0, tight),
        (eight, 0.3, tight),
    ];
    let indexed = |(rules, odd_cost, budget)| {
        let cost = |n: usize| [1.0, 1.0, odd_cost, 3.0, WALL][n * n % 23 % 5];
        let mut grid = Grid::new((40, 15, 2), (0..1200).map(cost))?.with_rules(rules)?;
        grid.add_portal(Portal::group([(0, 0, 0), (38, 14, 0), (6, 0, 1)]).with_name("stairs"))?;
        grid.add_portal(Portal::forced((4, 4), (30, 2)))?;
        grid.set_closed((1, 0), Side::East, true)?;
        grid.set_index_budget(Some(budget));
        grid.build_index_with(1, |_, _| ControlFlow::Continue(()))?;
        let mut file = Vec::new();
        grid.write_index(&mut file).expect("the index is fresh");
        Ok((grid, file))
    };
    kinds.into_iter().map(indexed).collect::<gridhop::Result<_>>().expect("the grids are sound")
});

/// The first byte picks an index. Each six after it are an edit: how, where, how many bytes, and a value.
pub fn index(bytes: &[u8]) {
    let Some((&kind, edits)) = bytes.split_first() else { return };
    let (grid, sound) = &SOUND[usize::from(kind) % SOUND.len()];
    let (mut grid, mut file) = (grid.clone(), sound[..sound.len() - 8].to_vec());
    for &[how, low, middle, high, count, value] in edits.as_chunks().0.iter().take(64) {
        // Most of what says where to look comes early in the file.
        let place = u32::from_le_bytes([low, middle, high, 0]) >> (how / 4 % 4 * 5);
        let start = place as usize % (file.len() + 1);
        let span = start..file.len().min(start + 1 + usize::from(count).pow(2) / 16);
        match how % 4 {
            0 => file[span].fill(value),
            1 => file[span].iter_mut().for_each(|byte| *byte = byte.wrapping_add(value)),
            2 => drop(file.drain(span)),
            _ => drop(file.splice(start..start, vec![value; span.len()])),
        }
    }
    let checksum = XxHash3_64::oneshot(&file).to_le_bytes();
    if file != sound[..sound.len() - 8] {
        let unsealed = [&file, &sound[sound.len() - 8..]].concat();
        assert!(grid.read_index(&unsealed[..]).is_err(), "damage went unnoticed");
    }
    file.extend(checksum);
    match grid.read_index(&file[..]) {
        Ok(()) => ask(&grid),
        Err(error) => assert!(file != *sound, "{error}"),
    }
}

/// A forged index may give wrong answers, but it must give some.
fn ask(grid: &Grid) {
    let points: Vec<Pos> = (0..12).map(|n| grid.size().pos(n * n * 37 % 1200)).collect();
    let pairs: Vec<_> = points.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let query = || grid.query().index(IndexUse::Always).threads(1);
    assert!(query().batch(&pairs).is_ok() && query().matrix(&points, &points[..4]).is_ok());
    assert!(query().avoid([(2, 2)]).without("stairs").path(&points[..2], &points[9..]).is_ok());
}
