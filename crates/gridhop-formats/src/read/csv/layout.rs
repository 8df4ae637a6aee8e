//! Where in a table the map is: inside any titles, labels, comments and empty margins.

use std::ops::Range;

use super::is_word;
use crate::error::try_push;
use crate::read::most_common;
use crate::table::{Row, Table, is_number};
use crate::value::Value;
use crate::{Error, Loader, Result};

/// Fewer numbers than this, counting up from 0, are as likely to be cells as labels.
const SHORTEST_COUNT: usize = 3;
const INDEX_NAMES: [&str; 7] = ["index", "unnamed: 0", "row", "id", "y", "y/x", "y\\x"];

pub(super) struct Layout {
    lines: Vec<usize>,
    pub(super) columns: Range<usize>,
    pub(super) height: usize,
    pub(super) notes: Vec<String>,
}

/// What the layout depends on in one row.
#[derive(Clone)]
struct Shape {
    line: usize,
    fields: usize,
    /// From the first field that is not empty to the last.
    filled: Range<usize>,
    words: usize,
    numbers: usize,
    /// The first filled field, if it is a whole number in plain digits.
    count: Option<u32>,
    starts_with_word: bool,
    comment: bool,
}

impl Shape {
    fn of(row: &Row, separator: char) -> Self {
        let is_filled = |field: &std::borrow::Cow<str>| !field.is_empty();
        let start = row.fields.iter().position(is_filled).unwrap_or(0);
        let end = row.fields.iter().rposition(is_filled).map_or(0, |last| last + 1);
        let first = row.filled().next().unwrap_or("");
        let (mut numbers, mut words) = (0, 0);
        for field in row.filled() {
            if is_number(field) { numbers += 1 } else { words += usize::from(is_word(field)) }
        }
        let hash_then_text = first == "#" && separator == ' ' && words > 0;
        Self {
            line: row.line,
            fields: row.fields.len(),
            filled: start..end,
            words,
            numbers,
            count: first.parse().ok(),
            starts_with_word: is_word(first),
            comment: hash_then_text || first.starts_with("# ") || first.starts_with("//"),
        }
    }

    fn is_empty(&self) -> bool {
        self.filled.is_empty()
    }

    /// Whether it is prose, beside rows of `width` cells. A row of cells with a slip in it is not.
    fn is_prose(&self, width: usize) -> bool {
        self.words > 0
            && (self.numbers == 0 && self.words == self.filled.len()
                || 2 * self.words > self.filled.len()
                || self.starts_with_word && self.filled.len() < width)
    }
}

impl Layout {
    pub(super) fn has_line(&self, line: usize) -> bool {
        self.lines.binary_search(&line).is_ok()
    }

    pub(super) fn of(table: &Table, loader: &Loader) -> Result<Self> {
        let mut shapes = Vec::new();
        for row in table.rows() {
            let shape = Shape::of(&row?, table.separator);
            if !shape.comment {
                try_push(&mut shapes, shape)?;
            }
        }
        // Empty rows and columns before the map move it, so they stay if the legend names them.
        let empty_is_cell = loader.legend.find(Value::Empty).is_some();
        let mut notes = Vec::new();
        let (above, mut body) = without_prose(&shapes, empty_is_cell, &mut notes)?;
        let margin =
            body.iter().filter(|s| !s.is_empty()).map(|s| s.filled.start).min().unwrap_or(0);
        let labels = Labels::of(table, loader, above, body, margin)?;
        if labels.row {
            notes.push(format!("line {} is taken as column labels", body[0].line));
            body = &body[1..];
        }
        let start = if labels.column {
            notes.push("the first column is taken as row labels".into());
            margin + 1
        } else if margin > 0 && !empty_is_cell {
            notes.push(format!("x counts from column {}: those before it are empty", margin + 1));
            margin
        } else {
            0
        };
        let end = body.iter().map(|shape| shape.filled.end).max().unwrap_or(0).max(labels.width);
        check_widths(body, start, end)?;
        if empty_is_cell && body.iter().all(|shape| shape.fields > end) {
            notes.push("the empty columns on the right are left out".into());
        }
        let mut lines = Vec::new();
        lines.try_reserve_exact(body.len())?;
        lines.extend(body.iter().map(|shape| shape.line));
        Ok(Self { lines, columns: start..end, height: body.len(), notes })
    }
}

/// The last line of prose above the table, and the table's rows.
fn without_prose<'a>(
    shapes: &'a [Shape],
    empty_is_cell: bool,
    notes: &mut Vec<String>,
) -> Result<(Option<&'a Shape>, &'a [Shape])> {
    let of_cells = shapes.iter().filter(|s| !s.is_empty() && !s.is_prose(0));
    let width = most_common(of_cells.map(|shape| shape.filled.len()));
    let is_table = |shape: &Shape| !shape.is_empty() && !shape.is_prose(width);
    let (Some(mut first), Some(last)) =
        (shapes.iter().position(is_table), shapes.iter().rposition(is_table))
    else {
        let error = Error::input("the table has no row of numbers or single characters");
        return Err(error.with_mend("if it is a map of one character a cell, add --format text"));
    };
    let above = shapes[..first].iter().rfind(|shape| !shape.is_empty());
    let below = shapes[last + 1..].iter().find(|shape| !shape.is_empty());
    if above.is_none() && empty_is_cell {
        first = 0;
    }
    if first > 0 {
        let what = if above.is_some() { "a title or labels" } else { "empty" };
        notes
            .push(format!("y counts from line {}: what is above it is {what}", shapes[first].line));
    }
    if let Some(below) = below {
        notes.push(format!("the text from line {} on is left out", below.line));
    } else if empty_is_cell && last + 1 < shapes.len() {
        notes.push("the empty rows at the end are left out".into());
    }
    Ok((above, &shapes[first..=last]))
}

fn check_widths(body: &[Shape], start: usize, end: usize) -> Result<()> {
    let Some(short) = body.iter().find(|shape| shape.fields < end) else { return Ok(()) };
    let usual = most_common(body.iter().map(|shape| shape.fields.min(end)));
    let odd = body.iter().find(|shape| shape.fields.min(end) != usual);
    let (odd, usual) = odd.map_or((short, end), |odd| (odd, usual));
    let (found, usual) = (odd.fields.min(end).saturating_sub(start), usual.saturating_sub(start));
    Err(crate::read::uneven_row(found, usual).at_line(odd.line))
}

/// Whether the first row and the first column of a table are labels.
struct Labels {
    row: bool,
    column: bool,
    /// The columns that the labels cover, which count even if they are empty.
    width: usize,
}

impl Labels {
    fn of(
        table: &Table,
        loader: &Loader,
        above: Option<&Shape>,
        body: &[Shape],
        margin: usize,
    ) -> Result<Self> {
        let row_at =
            |shape: &Shape| table.rows().map_while(Result::ok).find(|row| row.line == shape.line);
        let (top, rest) = (&body[0], &body[1..]);
        let top_row = row_at(top).map_or_else(Vec::new, |row| row.fields);
        let fields: Vec<&str> =
            top_row.iter().take(top.filled.end).skip(margin).map(AsRef::as_ref).collect();
        // A header of words has been set aside as prose already.
        let worded = above.filter(|a| a.filled.end + 1 >= top.filled.end && a.filled.len() > 1);
        if let Some((row, column)) = loader.csv_labels {
            return Ok(Self { row: row && worded.is_none() && !top.is_empty(), column, width: 0 });
        }
        let counts_down = |rows: &[Shape], from| {
            let mut numbered = rows.iter().zip(from..);
            !rows.is_empty()
                && numbered.all(|(s, n)| s.filled.start == margin && s.count == Some(n))
        };
        let is_index = |rows: &[Shape]| {
            let named = !rows.is_empty() && rows.iter().all(|shape| shape.starts_with_word);
            named || counts_down(rows, 0) || counts_down(rows, 1)
        };
        let (corner, after) = fields.split_first().map_or(("", &[][..]), |(c, after)| (*c, after));
        let all_numbers = !rest.is_empty() && rest.iter().all(|s| s.numbers + 1 >= s.filled.len());
        let is_header = |fields: &[&str]| {
            counts_across(fields, 0)
                || counts_across(fields, 1)
                || all_numbers && is_lettered(fields)
        };
        let corner_is_label = corner.is_empty() || is_word(corner) || is_index_name(corner);
        if corner_is_label && is_header(after) && is_index(rest) {
            return Ok(Self { row: true, column: true, width: top.filled.end });
        }

        // What only counts up from 0 may be cells too, unless 0 has no meaning.
        let zero_is_cell = loader.legend.find(Value::Number(0.0)).is_some();
        let settle = |what: &str, length: usize| {
            match length >= SHORTEST_COUNT {
            true if zero_is_cell => Err(offer_labels(Error::input(format!(
                "the first {what} counts 0, 1, 2 and so on: it could be cells, or labels from pandas"
            )))
            .at_line(top.line)),
            long_enough => Ok(long_enough),
        }
        };
        let row = if worded.is_some() || rest.is_empty() {
            false
        } else if counts_across(&fields, 0) {
            // Among numbers written as 1.0, plain digits stand out.
            let unlike = fields.len() > 1
                && rest.iter().all(|s| s.count.is_none() && s.numbers == s.filled.len());
            unlike && is_all_decimal(row_at(&rest[0])) || settle("row", fields.len())?
        } else {
            all_numbers && fields.len() > 1 && is_lettered(&fields)
        };
        let rows = if row { rest } else { body };
        let labelled = worded.is_some_and(|header| {
            let corner = row_at(header).and_then(|row| row.fields.into_iter().nth(margin));
            // R writes no field at all above its row names.
            header.filled.end < top.filled.end
                || corner.is_some_and(|c| c.is_empty() || is_index_name(&c))
        });
        let column = top.filled.len() > 1
            && (is_index(rows) && (labelled || rows[0].starts_with_word && rows.len() > 1)
                || counts_down(rows, 0) && settle("column", rows.len())?);
        Ok(Self { row, column, width: if row { top.filled.end } else { 0 } })
    }
}

fn counts_across(fields: &[&str], from: u32) -> bool {
    !fields.is_empty() && fields.iter().zip(from..).all(|(field, n)| field.parse() == Ok(n))
}

/// A, B, C and so on, in either case.
fn is_lettered(fields: &[&str]) -> bool {
    let mut letters = fields.iter().zip('a'..='z');
    !fields.is_empty()
        && letters.all(|(field, letter)| field.eq_ignore_ascii_case(&letter.to_string()))
}

fn is_index_name(field: &str) -> bool {
    INDEX_NAMES.iter().any(|name| name.eq_ignore_ascii_case(field))
}

fn is_all_decimal(row: Option<Row>) -> bool {
    row.is_some_and(|row| row.filled().all(|field| field.parse::<i64>().is_err()))
}

pub(super) fn offer_labels(error: Error) -> Error {
    let offer =
        "--csv-labels row, column, both or none says which of the first row and column are labels";
    let mend = error.mend().map_or(offer.into(), |mend| format!("{mend}\n{offer}"));
    error.with_mend(mend)
}
