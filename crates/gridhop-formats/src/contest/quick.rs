//! The vector kernel that turns clean rows into codes, 64 cells at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::format::{ContestFormat, Letter};
use super::lines::Run;

/// The plain letters of a format and their codes, in the places that [`hash`] gives them.
struct Tables {
    letters: [u8; 16],
    codes: [u8; 16],
    /// The bit that makes a letter lower case, or 0 where that would make digits of other bytes.
    fold: u8,
}

const fn hash(byte: u8) -> usize {
    (byte.wrapping_add(byte >> 4) & 15) as usize
}

impl Tables {
    const fn of(format: ContestFormat, plain: &[u8], fold: u8) -> Self {
        let mut tables = Self { letters: [plain[0]; 16], codes: [1; 16], fold };
        let mut place = 0;
        while place < plain.len() {
            if let Some(Letter::Plain(code)) = format.letter(plain[place]) {
                tables.letters[hash(plain[place])] = plain[place];
                tables.codes[hash(plain[place])] = code;
            }
            place += 1;
        }
        tables
    }
}

static TELEPORT_MAZE: Tables = Tables::of(ContestFormat::TeleportMaze, b"01", 0);
static BATTLE_CITY: Tables = Tables::of(ContestFormat::BattleCity, b"ebsr", 0x20);

/// The bytes, among 64 of a row, that are not plain floor or wall: pads, ends and faults.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub(super) row: u32,
    pub(super) first_x: u32,
    pub(super) cells: u64,
}

/// Writes the codes of a run's rows for as long as they end alike, and gives the number of those
/// rows and of the marks made. Marked bytes are left to the caller, so that no branch here depends
/// on the map. `codes` needs room for 64 more, and `marks` for one for each 64 cells of a row.
#[inline(always)]
pub(super) fn translate<S: Simd>(
    simd: S,
    format: ContestFormat,
    run: Run<'_>,
    codes: &mut [u8],
    marks: &mut [Mark],
) -> (usize, usize) {
    let tables = match format {
        ContestFormat::TeleportMaze => &TELEPORT_MAZE,
        ContestFormat::BattleCity => &BATTLE_CITY,
    };
    let letter_table = u8x64::block_splat(u8x16::load_array(simd, tables.letters));
    let code_table = u8x64::block_splat(u8x16::load_array(simd, tables.codes));
    let fold = u8x64::splat(simd, tables.fold);
    let mut marked = 0;
    for row in 0..run.rows {
        let Some(text) = run.row(row) else { return (row, marked) };
        let codes = &mut codes[row * run.width..][..text.len()];
        let (mut x, mut inside) = (0, u64::MAX);
        while x < run.width {
            if run.width - x < 64 {
                inside >>= 64 - (run.width - x);
            }
            let bytes = u8x64::from_slice(simd, &text[x..x + 64]) | fold;
            let hashes = (bytes + (bytes >> 4)) & 15;
            code_table.swizzle_dyn_within_blocks(hashes).store_slice(&mut codes[x..x + 64]);
            let plain = letter_table.swizzle_dyn_within_blocks(hashes).simd_eq(bytes);
            let cells = !plain.to_bitmask() & inside;
            marks[marked] = Mark { row: row as u32, first_x: x as u32, cells };
            marked += usize::from(cells != 0);
            x += 64;
        }
    }
    (run.rows, marked)
}
