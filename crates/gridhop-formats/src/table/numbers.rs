//! Numbers as they are written around the world: `1.5`, `1,5`, `1.234,5`, `1 234`, `1.0e+00`.

use super::Rows;
use crate::Result;
use crate::decode::narrow;
use crate::error::{bad_input, quoted};

/// What a field could be.
#[derive(Clone, Copy)]
struct Readings {
    /// With a decimal point, and any commas between thousands.
    point: Option<f64>,
    /// With a decimal comma, and any points between thousands.
    comma: Option<f64>,
}

impl Readings {
    fn of(field: &str) -> Self {
        // Spreadsheets put an apostrophe before a number that they hold as text.
        let field = field.strip_prefix('\'').unwrap_or(field);
        if field.len() > 400 || !field.chars().any(char::is_numeric) {
            return Self { point: None, comma: None };
        }
        let field: String = field.chars().map(narrow).collect();
        Self { point: read(&field, '.', ','), comma: read(&field, ',', '.') }
    }
}

fn read(field: &str, decimal: char, thousands: char) -> Option<f64> {
    let (whole, fraction) = field.split_once(decimal).unwrap_or((field, ""));
    let is_gap = |c: char| c == thousands || c == '\'' || c == '\u{2019}' || c.is_whitespace();
    if whole.contains(is_gap) {
        let mut groups = whole.trim_start_matches(['-', '+']).split(is_gap);
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let first = groups.next().filter(|g| (1..=3).contains(&g.len()) && !g.starts_with('0'))?;
        if !digits(first) || !groups.all(|group| group.len() == 3 && digits(group)) {
            return None;
        }
    }
    let point = if field.contains(decimal) { "." } else { "" };
    format!("{}{point}{fraction}", whole.replace(is_gap, "")).parse().ok()
}

/// What the numbers of a table show about its decimal mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
    /// Some number has no mark, so the marks of the others may be there for thousands.
    unmarked: bool,
}

impl Marks {
    pub(super) fn of(rows: Rows) -> Self {
        let mut marks = Self::default();
        for row in rows.map_while(Result::ok) {
            for field in row.filled() {
                let Readings { point, comma } = Readings::of(field);
                marks.point |= point.is_some() && comma.is_none();
                marks.comma |= comma.is_some() && point.is_none();
                marks.unmarked |= point.is_some() && point == comma;
            }
        }
        marks
    }
}

pub(crate) fn is_number(field: &str) -> bool {
    let plain = field.bytes().all(|byte| byte.is_ascii_digit()) && !field.is_empty();
    plain || field.parse::<f64>().is_ok() || {
        let Readings { point, comma } = Readings::of(field);
        point.or(comma).is_some()
    }
}

#[inline]
pub(super) fn parse(
    field: &str,
    separator: char,
    marks: impl Fn() -> Marks,
) -> Result<Option<f64>> {
    if let Ok(number) = field.parse() {
        let three_decimals = field.len() > 4 && field.as_bytes()[field.len() - 4] == b'.';
        if !three_decimals || separator == ',' {
            return Ok(Some(number));
        }
    }
    match Readings::of(field) {
        Readings { point: Some(point), comma: Some(comma) } if point != comma => {
            let (has_comma, marks) = (field.contains(','), marks());
            let comma_is_decimal = match (marks.point, marks.comma) {
                (true, false) => Some(false),
                (false, true) => Some(true),
                (true, true) => None,
                // Semicolons separate where the comma is the decimal mark; all else is for points.
                _ if has_comma == (separator == ';') => Some(has_comma),
                _ => (!marks.unmarked && separator != ',').then_some(has_comma),
            };
            let chosen = comma_is_decimal.map(|is| if is { comma } else { point });
            chosen.map(Some).ok_or_else(|| {
                bad_input!("{} could be {point} or {comma}", quoted(field)).with_mend(
                    "save the table without thousands separators, or with other than three decimals",
                )
            })
        }
        Readings { point, comma } => Ok(point.or(comma)),
    }
}
