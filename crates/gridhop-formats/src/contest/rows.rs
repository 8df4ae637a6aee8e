//! The rows of a case: 64 cells at a time where they are clean, and else a character at a time.

use std::io::Read;
use std::mem::take;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};
use gridhop::{Pos, Size};

use super::ContestCase;
use super::format::{ContestFormat, Letter};
use super::lines::{Line, Lines, SLACK};
use crate::error::{quoted, try_push};
use crate::{Error, Result};

const END_NAMES: [&str; 2] = ["start", "goal"];
/// Memory is taken as rows arrive, about this far ahead of them, whatever the size line claims.
const STRIDE: usize = 1 << 17;
const NOWHERE: Pos = Pos::new(0, 0, u32::MAX);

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

/// A case whose rows are still being read.
pub(super) struct Draft {
    case: ContestCase,
    rows_read: u32,
    /// The line and column of its size.
    place: (usize, usize),
}

impl Draft {
    pub(super) fn new(
        format: ContestFormat,
        number: u64,
        size: Size,
        place: (usize, usize),
    ) -> Self {
        let (codes, pads) = Default::default();
        let case = ContestCase { format, number, size, codes, pads, ends: [NOWHERE; 2] };
        Self { case, rows_read: 0, place }
    }

    /// Takes the rows that have arrived. True once the case has all of its rows.
    pub(super) fn read<R: Read>(&mut self, lines: &mut Lines<R>, level: Level) -> Result<bool> {
        let Size { width, height, .. } = self.case.size;
        while self.rows_read < height {
            dispatch!(level, simd => self.take_clean_rows(simd, lines));
            if self.rows_read == height {
                break;
            }
            // That is room for wide spaces between all cells, and much indentation.
            let limit = (width as usize).saturating_mul(8).saturating_add(super::LONGEST_LINE);
            if let Some(line) = lines.take(limit) {
                self.take_row(line)?;
            } else if lines.is_exhausted() {
                return Err(self.cut_off(lines.taken + 1));
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn finish(&mut self) -> Result<ContestCase> {
        let case = &mut self.case;
        if let Some(end) = case.ends.iter().position(|&end| end == NOWHERE) {
            let letter = char::from(case.format.ends()[end]);
            let message = format!("the case of this size has no {}", END_NAMES[end]);
            let error = Error::input(format!("{message}: expected one {letter} in its rows"));
            return Err(error.at(self.place.0, self.place.1));
        }
        case.codes.truncate(case.size.cells() as usize);
        Ok(ContestCase { codes: take(&mut case.codes), pads: take(&mut case.pads), ..*case })
    }

    /// Takes rows that are nothing but cells, and stops at the first other line, fault or not.
    #[inline(always)]
    fn take_clean_rows<S: Simd, R: Read>(&mut self, simd: S, lines: &mut Lines<R>) {
        let tables = match self.case.format {
            ContestFormat::TeleportMaze => &TELEPORT_MAZE,
            ContestFormat::BattleCity => &BATTLE_CITY,
        };
        let letters = u8x64::block_splat(u8x16::load_array(simd, tables.letters));
        let codes = u8x64::block_splat(u8x16::load_array(simd, tables.codes));
        let fold = u8x64::splat(simd, tables.fold);
        let (width, rows_left) =
            (self.case.size.width as usize, self.case.size.height - self.rows_read);
        let (last, in_last) = ((width - 1) / 64, u64::MAX >> (width.wrapping_neg() % 64));
        lines.take_runs(
            width,
            rows_left,
            #[inline(always)]
            |text| {
                let Ok(first) = self.make_room() else { return false };
                for (part, text) in text.as_chunks::<64>().0[..=last].iter().enumerate() {
                    let bytes = u8x64::load_array_ref(simd, text) | fold;
                    let hashes = (bytes + (bytes >> 4)) & 15;
                    let row = &mut self.case.codes[first + 64 * part..][..64];
                    codes.swizzle_dyn_within_blocks(hashes).store_slice(row);
                    let plain = letters.swizzle_dyn_within_blocks(hashes).simd_eq(bytes);
                    let mut others = !plain.to_bitmask() & if part == last { in_last } else { !0 };
                    while others != 0 {
                        let place = others.trailing_zeros() as usize % 64;
                        others &= others - 1;
                        let letter = self.case.format.letter(text[place]);
                        if !letter.is_some_and(|letter| self.put(64 * part + place, letter)) {
                            return false;
                        }
                    }
                }
                self.rows_read += 1;
                true
            },
        );
    }

    /// Takes any line as a row, unless it is blank.
    ///
    /// The quick reader may have begun on it. It gives up on a row only at a fault, or for lack of
    /// memory, so that a pad put twice is either never used or harmless.
    fn take_row(&mut self, line: Line<'_>) -> Result<()> {
        let (format, width) = (self.case.format, self.case.size.width as usize);
        let (mut count, mut end_column) = (0, 1);
        let fault = |column, message: String| Err(Error::input(message).at(line.number, column));
        for (column, c) in line.visible() {
            let Some(letter) = format.letter_of(c) else {
                let (found, cells) = (quoted(&c.to_string()), format.alphabet());
                let error =
                    Error::input(format!("{found} is not a {format} cell: expected {cells}"));
                return Err(self.blame_size(error, line).at(line.number, column));
            };
            if count == 0 {
                self.make_room()?;
            }
            if count == width {
                let found = line.visible().count();
                return fault(column, format!("the row is too long: {}", self.expected_row(found)));
            }
            if !self.put(count, letter) {
                let Letter::End(end) = letter else {
                    return Err(gridhop::Error::OutOfMemory.into());
                };
                let (name, Pos { x, y, .. }) = (END_NAMES[end], self.case.ends[end]);
                let first = format!("which is cell {} of row {}", x + 1, y + 1);
                return fault(column, format!("a second {name}: expected only one {c}, {first}"));
            }
            (count, end_column) = (count + 1, column + 1);
        }
        if !line.is_whole {
            return Err(super::too_long(line));
        }
        if count > 0 && count < width {
            let error = Error::input(format!("the row is too short: {}", self.expected_row(count)));
            return Err(self.blame_size(error, line).at(line.number, end_column));
        }
        self.rows_read += u32::from(count > 0);
        Ok(())
    }

    /// Makes room for the next row, and gives the index of its first cell.
    #[inline(always)]
    fn make_room(&mut self) -> Result<usize> {
        let width = self.case.size.width as usize;
        let first = self.rows_read as usize * width;
        if self.case.codes.len() < first + width + SLACK {
            self.grow(first + width)?;
        }
        Ok(first)
    }

    #[cold]
    fn grow(&mut self, cells: usize) -> Result<()> {
        let (codes, all) = (&mut self.case.codes, self.case.size.cells() as usize);
        let length = all.min(cells + STRIDE) + SLACK;
        if codes.capacity() < length {
            codes.try_reserve_exact(length.max(2 * codes.len()).min(all + SLACK) - codes.len())?;
        }
        codes.resize(length, 0);
        Ok(())
    }

    /// Puts a cell in the row being read. False for a second start or goal, or if memory runs out.
    #[inline(always)]
    fn put(&mut self, x: usize, letter: Letter) -> bool {
        let index = self.rows_read as usize * self.case.size.width as usize + x;
        self.case.codes[index] = if let Letter::Plain(code) = letter { code } else { 1 };
        match letter {
            Letter::Plain(_) => true,
            Letter::Pad(group) => try_push(&mut self.case.pads[group], index as u32).is_ok(),
            Letter::End(end) => {
                let (end, here) = (&mut self.case.ends[end], Pos::new(x as u32, self.rows_read, 0));
                if *end == NOWHERE {
                    *end = here;
                }
                *end == here
            }
        }
    }

    fn expected_row(&self, found: usize) -> String {
        format!("expected a length of {}, found {found}", self.case.size.width)
    }

    fn rows_wanted(&self) -> String {
        let (line, height) = (self.place.0, self.case.size.height);
        format!(
            "line {line} gives a height of {height}, and the case has {} so far",
            self.rows_read
        )
    }

    /// Adds a hint where a faulty row could be the size line of the next case.
    fn blame_size(&self, error: Error, line: Line<'_>) -> Error {
        if line.visible().count() <= 12 && line.visible().all(|(_, c)| c.is_ascii_digit()) {
            error.with_mend(format!(
                "if this is a size line, rows are missing: {}",
                self.rows_wanted()
            ))
        } else {
            error
        }
    }

    fn cut_off(&self, line: usize) -> Error {
        let width = self.case.size.width;
        let message = format!("the input ends too early: expected a row of length {width}");
        Error::input(message).with_mend(self.rows_wanted()).at(line, 1)
    }
}
