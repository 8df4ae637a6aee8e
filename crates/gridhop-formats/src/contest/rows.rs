//! The rows of a case: 64 cells at a time where they are clean, and else a character at a time.

use std::io::Read;
use std::mem::take;

use fearless_simd::{Level, dispatch};
use gridhop::{Pos, Size};

use super::ContestCase;
use super::format::{ContestFormat, Letter};
use super::lines::{Line, Lines, SLACK};
use super::quick::{Mark, translate};
use crate::error::quoted;
use crate::{Error, Result};

const END_NAMES: [&str; 2] = ["start", "goal"];
/// A case of up to this many cells gets all of its memory at once.
const SMALL_CASE: usize = 1 << 20;
/// The kernel takes about this many times 64 cells at once, which stay in the nearest cache.
const MARKS: usize = 256;
const NOWHERE: Pos = Pos::new(0, 0, u32::MAX);

/// What the kernel needs from one case to the next.
pub(super) struct Tools {
    level: Level,
    marks: Vec<Mark>,
}

impl Tools {
    pub(super) fn new(level: Level) -> Self {
        Self { level, marks: Vec::new() }
    }
}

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
    pub(super) fn read<R: Read>(
        &mut self,
        lines: &mut Lines<R>,
        tools: &mut Tools,
    ) -> Result<bool> {
        let Size { width, height, .. } = self.case.size;
        while self.rows_read < height {
            if self.take_clean_rows(lines, tools)? {
                continue;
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

    /// Takes some rows that are nothing but cells. False if the next line is anything else.
    fn take_clean_rows<R: Read>(
        &mut self,
        lines: &mut Lines<R>,
        tools: &mut Tools,
    ) -> Result<bool> {
        let (format, width) = (self.case.format, self.case.size.width as usize);
        let (parts, rows_left) = (width.div_ceil(64), self.case.size.height - self.rows_read);
        let most = (MARKS / parts).clamp(1, rows_left as usize);
        let Some(run) = lines.run(width, most) else { return Ok(false) };
        let first = self.make_room(run.rows)?;
        let Tools { level, marks } = tools;
        if marks.len() < run.rows * parts {
            marks.try_reserve(run.rows * parts)?;
            marks.resize(run.rows * parts, Mark::default());
        }
        let codes = &mut self.case.codes[first..];
        let (mut rows, marked) =
            dispatch!(*level, simd => translate(simd, format, run, codes, marks));
        'marks: for &Mark { row, first_x, mut cells } in &marks[..marked] {
            while cells != 0 {
                let pos = Pos::new(first_x + cells.trailing_zeros(), self.rows_read + row, 0);
                let letter = format.letter(run.text[row as usize * run.stride + pos.x as usize]);
                if !letter.is_some_and(|letter| self.put(pos, letter)) {
                    rows = row as usize;
                    break 'marks;
                }
                cells &= cells - 1;
            }
        }
        let layout = (run.width, run.stride);
        lines.take_rows(layout, rows);
        self.rows_read += rows as u32;
        Ok(rows > 0)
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
                self.make_room(1)?;
            }
            if count == width {
                let found = line.visible().count();
                return fault(column, format!("the row is too long: {}", self.expected_row(found)));
            }
            if !self.put(Pos::new(count as u32, self.rows_read, 0), letter) {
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

    /// Makes room for more rows, and gives the index of their first cell.
    ///
    /// Memory is taken as rows arrive, whatever the size line claims.
    fn make_room(&mut self, rows: usize) -> Result<usize> {
        let (codes, width) = (&mut self.case.codes, self.case.size.width as usize);
        let first = self.rows_read as usize * width;
        let (length, all) = (first + rows * width + SLACK, self.case.size.cells() as usize + SLACK);
        if codes.capacity() < length {
            codes.try_reserve_exact((4 * length).max(SMALL_CASE).min(all) - codes.len())?;
        }
        codes.resize(length.max(codes.len()), 0);
        Ok(first)
    }

    /// False for a second start or goal, or if memory runs out.
    #[inline(always)]
    fn put(&mut self, pos: Pos, letter: Letter) -> bool {
        let index = pos.y * self.case.size.width + pos.x;
        self.case.codes[index as usize] = if let Letter::Plain(code) = letter { code } else { 1 };
        match letter {
            Letter::Plain(_) => true,
            Letter::Pad(group) => self.case.pads.push(index, group),
            Letter::End(end) => {
                let end = &mut self.case.ends[end];
                if *end == NOWHERE {
                    *end = pos;
                }
                *end == pos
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
