//! Tables of positions, whose columns are named by a header or else known by their order.

use super::{Row, Table, is_number};
use crate::error::{bad_input, quoted};
use crate::position::{Coordinates, Found};
use crate::{Error, Map, Result};

/// The columns of one kind of file.
pub(crate) struct Schema {
    /// Without a header, the columns come in this order.
    pub(crate) names: &'static [&'static str],
    /// How many of the first names a file must have.
    pub(crate) required: usize,
    /// How many of the first names a file without a header may have.
    pub(crate) most_unnamed: usize,
    /// Whether a row of only separators under a header is a record, as it is to GDAL and pandas.
    pub(crate) keeps_empty_rows: bool,
    pub(crate) mend: &'static str,
}

/// A row, whose fields are asked for by their place in the schema.
pub(crate) struct Record<'a> {
    table: &'a Table<'a>,
    schema: &'a Schema,
    columns: &'a [Option<usize>],
    row: &'a Row<'a>,
}

impl Record<'_> {
    /// `None` where the file has no such column.
    pub(crate) fn text(&self, name: usize) -> Option<&str> {
        self.columns[name].map(|column| self.row.fields.get(column).map_or("", AsRef::as_ref))
    }

    pub(crate) fn line(&self) -> usize {
        self.row.line
    }

    /// The position in the columns for x, y and floor. An empty floor is floor 0.
    pub(crate) fn find(
        &self,
        map: &Map,
        coordinates: &Coordinates,
        names: [usize; 3],
    ) -> Result<Found> {
        let floor = self.text(names[2]).is_some_and(|text| !text.is_empty());
        let names = &names[..2 + usize::from(floor)];
        let mut numbers = [0.0; 3];
        for (number, &name) in numbers.iter_mut().zip(names) {
            let text = self.text(name).unwrap_or("");
            let parsed = self.table.number(text).and_then(|number| {
                let found = if text.is_empty() { "empty".into() } else { quoted(text) };
                let fault = || format!("{} is {found}, not a number", self.schema.names[name]);
                number.ok_or_else(|| Error::input(fault()).with_mend(self.schema.mend))
            });
            *number = parsed
                .map_err(|error| error.at(self.row.line, self.columns[name].unwrap_or(0) + 1))?;
        }
        map.find(coordinates, &numbers[..names.len()]).map_err(|error| error.at_line(self.row.line))
    }
}

/// A column's name without its case, its spacing, a unit in brackets, or `NumPy`'s comment mark.
fn simplified(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name);
    let name: String =
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    match &name[..] {
        "long" | "lng" | "longitude" => "lon".into(),
        "latitude" => "lat".into(),
        _ => name,
    }
}

impl Schema {
    /// Whether one of the first rows is a header with its names.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        let table = Table::new(text);
        let mut rows = table.rows().map_while(Result::ok).take(100);
        rows.any(|row| !matches!(self.header(&row, table.separator), Ok(None)))
    }

    /// Calls `each` for every record, and returns notes on what was assumed.
    pub(crate) fn read(
        &self,
        text: &str,
        map: &Map,
        mut each: impl FnMut(&Record) -> Result<()>,
    ) -> Result<Vec<String>> {
        let table = Table::new(text);
        let mut notes = Vec::new();
        let Some(head) = self.head(&table, &mut notes)? else { return Ok(notes) };
        let floor = self.names.iter().position(|name| name.ends_with("floor"));
        if head.named
            && map.grid.size().floors > 1
            && floor.is_some_and(|name| head.columns[name].is_none())
        {
            notes.push("the header names no floor, so the positions are on floor 0".into());
        }
        for row in table.rows() {
            let row = row?;
            let record = Record { table: &table, schema: self, columns: &head.columns, row: &row };
            let has_numbers =
                (0..self.required).all(|name| record.text(name).is_some_and(is_number));
            // In a column of names, "#3" is a name.
            let is_name = head.columns[0] != Some(0) && row.fields.len() == head.width;
            let first = row.filled().next();
            let keeps_empty = self.keeps_empty_rows && head.named && row.fields.len() > 1;
            // Joined files repeat their header.
            let skipped = || {
                first.map_or(!keeps_empty, |first| {
                    is_comment(first) && (!is_name || row.filled().count() == 1 || first == "#")
                }) || matches!(self.header(&row, table.separator), Ok(Some(c)) if c == head.columns)
            };
            if row.line < head.first_line || !has_numbers && skipped() {
                continue;
            }
            let width = row.span().unwrap_or_default().end;
            if width > head.width {
                let fault =
                    format!("this row has {width} fields, and at most {} are expected", head.width);
                return Err(Error::input(fault).with_mend(self.mend).at_line(row.line));
            }
            each(&record)?;
        }
        Ok(notes)
    }

    /// `None` for a file with no rows.
    fn head(&self, table: &Table, notes: &mut Vec<String>) -> Result<Option<Head>> {
        let mut above: Option<Row> = None;
        for row in table.rows() {
            let row = row?;
            let filled = row.filled().count();
            if let Some(columns) = self.header(&row, table.separator)? {
                // A header has every required name, so it is as wide as a record must be.
                let width = row.fields.len();
                return Ok(Some(Head { columns, first_line: row.line + 1, width, named: true }));
            }
            if filled >= self.required && row.filled().all(is_number) {
                // Names that are not known here may well mean another order, such as row,col.
                if let Some(above) = above.as_ref().filter(|above| {
                    above.filled().count() >= filled && table.separator != ' '
                        || above.filled().count() == filled
                }) {
                    return Err(self.unknown_header(above));
                }
                notes
                    .extend(above.map(|_| format!("the text above line {} is left out", row.line)));
                return Ok(Some(self.unnamed(table, &row)));
            }
            if row.filled().next().is_some_and(|first| !is_comment(first)) {
                let is_record = row.filled().filter(|field| is_number(field)).count() * 2 >= filled;
                let mut later = table
                    .rows()
                    .map_while(Result::ok)
                    .take(100)
                    .filter(|later| later.line > row.line);
                if is_record
                    && !later.any(|later| !matches!(self.header(&later, table.separator), Ok(None)))
                {
                    return Err(self.unknown_header(above.as_ref().unwrap_or(&row)));
                }
                above = Some(row);
            }
        }
        above.map_or(Ok(None), |above| Err(self.unknown_header(&above)))
    }

    fn unknown_header(&self, row: &Row) -> Error {
        let required = self.names[..self.required].join(", ");
        let fault = format!(
            "this line is neither {} numbers nor a header that names {required}",
            self.required
        );
        Error::input(fault).with_mend(self.mend).at_line(row.line)
    }

    /// The columns of a file that starts with numbers.
    fn unnamed(&self, table: &Table, first: &Row) -> Head {
        let indent = |row: &Row| row.span().map(|span| span.start);
        let rows = || table.rows().map_while(Result::ok).filter(|row| row.line >= first.line);
        // pandas numbers unnamed columns, above an index.
        let counts = first.filled().zip(0_u32..).all(|(field, n)| field.parse() == Ok(n));
        let is_header = indent(first) == Some(1)
            && counts
            && rows().nth(1).is_some_and(|row| indent(&row) == Some(0));
        let margin =
            if is_header { 1 } else { rows().filter_map(|row| indent(&row)).min().unwrap_or(0) };
        let columns =
            (0..self.names.len()).map(|name| (name < self.most_unnamed).then_some(margin + name));
        let first_line = first.line + usize::from(is_header);
        Head {
            columns: columns.collect(),
            first_line,
            width: margin + self.most_unnamed,
            named: false,
        }
    }

    /// Where each name is, if this row is a header.
    fn header(&self, row: &Row, separator: char) -> Result<Option<Vec<Option<usize>>>> {
        let comment_mark = usize::from(separator == ' ' && row.fields[0] == "#");
        let names = row.fields.iter().skip(comment_mark).take(4096);
        let found: Vec<String> = names.map(|field| simplified(field)).collect();
        let places = |name: &str| {
            let name = simplified(name);
            let found = &found;
            (0..found.len()).filter(move |&column| found[column] == name)
        };
        if self.names[..self.required].iter().any(|name| places(name).next().is_none()) {
            return Ok(None);
        }
        match self.names.iter().find(|name| places(name).count() > 1) {
            Some(twice) => Err(bad_input!("two columns are named {twice}")
                .with_mend("rename one")
                .at_line(row.line)),
            None => Ok(Some(self.names.iter().map(|name| places(name).next()).collect())),
        }
    }
}

struct Head {
    /// For each name of the schema.
    columns: Vec<Option<usize>>,
    first_line: usize,
    /// More fields than this mean that the columns have slipped.
    width: usize,
    named: bool,
}

/// Spreadsheets start their error values with `#` too, and those rows must not vanish.
fn is_comment(first_field: &str) -> bool {
    let is_error = |rest: &str| {
        rest.starts_with("###")
            || rest == "N/A"
            || rest.ends_with(['!', '?']) && !rest.contains(' ')
    };
    first_field.strip_prefix('#').map_or(first_field.starts_with("//"), |rest| !is_error(rest))
}
