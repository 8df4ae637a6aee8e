//! What may stand between cases: size lines, titles and the end mark.

use gridhop::Size;

use super::format::ContestFormat;
use super::lines::Line;
use crate::error::quoted;
use crate::loader::DEFAULT_MAX_CELLS;
use crate::{Error, Result};

pub(super) enum Between {
    Blank,
    /// Words, such as "Sample Input".
    Title,
    /// A size of nothing but zeros.
    EndMark(ContestFormat),
    Size(ContestFormat, Size),
}

/// Tells what a line is, where `format` is that of the input if it is known.
pub(super) fn classify(line: Line<'_>, format: Option<ContestFormat>) -> Result<Between> {
    let Some((column, first)) = line.visible().next() else { return Ok(Between::Blank) };
    if first.is_ascii_digit() {
        return read_size(line, format, column);
    }
    let shown = || line.visible().map(|(_, c)| c);
    let formats = format.as_ref().map_or(ContestFormat::ALL, std::slice::from_ref);
    let is_row = formats.iter().any(|format| shown().all(|c| format.letter_of(c).is_some()));
    if is_row || shown().any(|c| c.is_ascii_control()) {
        Err(no_size(line, format, column))
    } else if shown().any(char::is_alphabetic) {
        Ok(Between::Title)
    } else if shown().any(char::is_numeric) {
        Err(no_size(line, format, column))
    } else {
        // A rule or a code fence, as around a sample on a web page.
        Ok(Between::Blank)
    }
}

fn read_size(
    line: Line<'_>,
    format: Option<ContestFormat>,
    first_column: usize,
) -> Result<Between> {
    let (mut numbers, mut count, mut next_column) = ([0u64; 2], 0, 0);
    let wanted = if format == Some(ContestFormat::TeleportMaze) { 1 } else { 2 };
    for (column, c) in line.visible() {
        let begins = column != next_column;
        count += usize::from(begins);
        // A leading zero is the mark of a maze's surplus row.
        let Some(digit) =
            c.to_digit(10).filter(|_| count <= wanted && (begins || numbers[count - 1] > 0))
        else {
            return Err(no_size(line, format, column));
        };
        numbers[count - 1] = numbers[count - 1].saturating_mul(10).saturating_add(digit.into());
        next_column = column + 1;
    }
    let (format, rows, columns) = match (count, format) {
        (2, _) => (ContestFormat::BattleCity, numbers[0], numbers[1]),
        (_, Some(ContestFormat::BattleCity)) => return Err(no_size(line, format, next_column)),
        _ => (ContestFormat::TeleportMaze, numbers[0], numbers[0]),
    };
    let expected = match rows.saturating_mul(columns) {
        _ if numbers == [0, 0] => return Ok(Between::EndMark(format)),
        1..=DEFAULT_MAX_CELLS => {
            return Ok(Between::Size(format, Size::new(columns as u32, rows as u32, 1)));
        }
        0 => "has no cells: expected at least 1 row and 1 column, or 0 0 to end".to_owned(),
        _ => format!("is over the limit: expected at most {DEFAULT_MAX_CELLS} cells"),
    };
    let error = Error::input(format!("the size {} {expected}", quoted(&line.text())));
    Err(error.at(line.number, first_column))
}

pub(super) fn no_size(line: Line<'_>, format: Option<ContestFormat>, column: usize) -> Error {
    let expected = match format {
        Some(format) => format!("a {format} size line ({})", format.size_line()),
        None => {
            "a size line (\"n\" for teleport-maze, \"rows columns\" for battle-city)".to_owned()
        }
    };
    let mut error = Error::input(format!("expected {expected}, found {}", quoted(&line.text())));
    if line.text().contains('\0') {
        error = error.with_mend(crate::decode::WIDE_TEXT);
    }
    error.at(line.number, column)
}
