//! Query files: Moving AI scenarios and CSV.

use std::io::Read;
use std::path::Path;

use gridhop::{Pos, Reason, WALL};

use crate::decode::{filled_lines, words};
use crate::error::{bad_input, quoted};
use crate::input::Input;
use crate::memory::try_push;
use crate::progress::Progress;
use crate::table::Schema;
use crate::{Error, Map, Result};

const SCHEMA: Schema = Schema {
    names: &["from_x", "from_y", "to_x", "to_y", "from_floor", "to_floor"],
    required: 4,
    most_unnamed: 4,
    keeps_empty_rows: false,
    mend: "start with the header from_x,from_y,to_x,to_y; add from_floor,to_floor if there are floors",
};

/// The questions of a Moving AI scenario, or of CSV with the columns `from_x`, `from_y`, `to_x`,
/// `to_y` and perhaps `from_floor` and `to_floor`.
///
/// ```
/// use gridhop_formats::{Loader, Queries};
///
/// let map = Loader::new().read("...\n...".as_bytes())?;
/// let queries = Queries::read("version 1\n0 tiny.map 3 2 0 0 2 1 3.00".as_bytes(), &map)?;
/// let costs = map.grid().query().batch_costs(queries.pairs())?;
/// assert!(queries.expected()[0].allows(costs[0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Queries {
    pairs: Vec<(Pos, Pos)>,
    outside: Vec<(usize, Reason)>,
    expected: Vec<Expected>,
    notes: Vec<String>,
}

/// The length that a scenario gives for one question.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    length: f64,
    tolerance: f64,
    line: u64,
    /// Generators also write 0 between two different cells that have no route.
    allows_none: bool,
}

impl Expected {
    fn parse(text: &str, line: usize, ends_differ: bool) -> Option<Self> {
        let length = text.parse().ok().filter(|length: &f64| !length.is_nan())?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let unit = 10_f64.powf(exponent.parse::<f64>().ok()? - decimals as f64);
        // Some generators mark a question that has no path with -1.
        let length = if length < 0.0 { f64::INFINITY } else { length };
        Some(Self {
            length,
            tolerance: unit.min(0.01) + 1e-9 * length,
            line: line as u64,
            allows_none: length == 0.0 && ends_differ,
        })
    }

    /// The length as written; infinite where there is to be no path.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The line of the scenario, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether a cost is within one unit of the length's last written decimal, at most 0.01, plus
    /// 1e-9 of the length. A length of 0 between two different cells also allows infinity.
    pub fn allows(&self, cost: f64) -> bool {
        cost == self.length
            || self.allows_none && cost == f64::INFINITY
            || self.length.is_finite() && (cost - self.length).abs() <= self.tolerance
    }
}

impl Queries {
    /// Reads a file of questions about this map. The map that a scenario names is not looked at.
    ///
    /// # Errors
    /// It cannot be read, has a row that is not two positions on the map, or is a scenario for a map
    /// of another size.
    pub fn load(path: impl AsRef<Path>, map: &Map) -> Result<Self> {
        Progress::idle(|idle| {
            Input::open(path.as_ref(), idle)?.read_with(|it| Self::parse(it, map))
        })
    }

    /// Reads a stream or bytes.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read(reader: impl Read, map: &Map) -> Result<Self> {
        Progress::idle(|idle| {
            Input::from_reader(reader, idle)?.read_with(|it| Self::parse(it, map))
        })
    }

    /// The start and goal of each question, in the file's order.
    pub fn pairs(&self) -> &[(Pos, Pos)] {
        &self.pairs
    }

    /// The questions that [`pairs`](Self::pairs) leaves out, as an end lies outside the map's
    /// [window](crate::Loader::window): the place of each in the file, and why it has no path.
    pub fn outside_window(&self) -> &[(usize, Reason)] {
        &self.outside
    }

    /// A scenario's length for each question. Empty for CSV.
    pub fn expected(&self) -> &[Expected] {
        &self.expected
    }

    /// What the reader assumed or left out, one line each, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn parse(mut input: Input, map: &Map) -> Result<Self> {
        let text = input.text()?;
        if filled_lines(&text).next().is_none() {
            return Err(Error::input("the query file is empty").with_mend(SCHEMA.mend));
        }
        let mut queries = Self {
            pairs: Vec::new(),
            outside: Vec::new(),
            expected: Vec::new(),
            notes: Vec::new(),
        };
        let mut lines =
            filled_lines(&text).filter(|(_, line)| !line.trim_start().starts_with('#')).peekable();
        let first: Vec<&str> =
            lines.peek().map_or(Vec::new(), |(_, line)| words(line).take(64).collect());
        let is_number = |word: &&str| word.parse::<f64>().is_ok();
        let version = version(&first);
        let unversioned = first.len() >= 7
            && is_number(&first[0])
            && !is_number(&first[1])
            && first[first.len() - 5..].iter().all(is_number);
        if version.is_some_and(|version| version != 1.0) {
            let error = bad_input!("scenarios of version {} are not supported", first[1]);
            return Err(error
                .with_mend("only version 1 is")
                .at_line(lines.peek().map_or(1, |l| l.0)));
        }
        let versioned = version.is_some();
        if (versioned || unversioned) && map.window.is_some() {
            let error = Error::input("a scenario is for a whole map, and not for a window");
            return Err(error.with_mend(SCHEMA.mend));
        } else if versioned || unversioned {
            for (number, line) in lines.skip(versioned.into()) {
                queries
                    .push_scenario_line(map, number, line, versioned)
                    .map_err(|error| error.at_line(number))?;
            }
        } else {
            queries.notes = SCHEMA.read(&text, map, |record| {
                let end = |names| match record.find(map, &map.coordinates, names)? {
                    Ok(cell) => Ok(map.area().inner(cell)),
                    Err(miss) => Err(miss.error.at_line(record.line())),
                };
                let reason = match (end([0, 1, 4])?, end([2, 3, 5])?) {
                    (Some(from), Some(to)) => return try_push(&mut queries.pairs, (from, to)),
                    (Some(from), None) if map.grid.cost(from)? != WALL => Reason::GoalIsWall,
                    _ => Reason::StartIsWall,
                };
                let place = queries.pairs.len() + queries.outside.len();
                try_push(&mut queries.outside, (place, reason))
            })?;
        }
        if let count @ 1.. = queries.outside.len() {
            queries
                .notes
                .push(format!("questions with an end outside the window have no path: {count}"));
        } else if queries.pairs.is_empty() {
            queries.notes.push("the query file has no questions".into());
        }
        Ok(queries)
    }

    /// The fields are counted from the right, since a map's name may hold spaces.
    fn push_scenario_line(
        &mut self,
        map: &Map,
        number: usize,
        line: &str,
        sized: bool,
    ) -> Result<()> {
        let sizes = if sized { "width, height, " } else { "" };
        let fail = |fault: String| {
            Error::input(fault).with_mend(format!(
                "a line has: bucket, map, {sizes}start x, start y, goal x, goal y, length"
            ))
        };
        let count = if sized { 7 } else { 5 };
        let total = words(line).count();
        if total < count + 2 {
            return Err(fail(format!("this line has {total} fields, not {}", count + 2)));
        }
        let fields: Vec<&str> = words(line).skip(total - count).collect();
        let not_a_number = |field: &str| fail(format!("{} is not a number", quoted(field)));
        let numbers =
            fields[..count - 1].iter().map(|field| field.parse().map_err(|_| not_a_number(field)));
        let numbers = numbers.collect::<Result<Vec<u32>>>()?;
        let (claimed, ends) = numbers.split_at(count - 5);
        let size = map.grid.size();
        if sized && claimed != [size.width, size.height] {
            let fault = format!(
                "the scenario is for a {}×{} map, and this one is {size}",
                claimed[0], claimed[1]
            );
            return Err(Error::input(fault).with_mend("give the map that belongs to it"));
        }
        let (from, to) = (Pos::new(ends[0], ends[1], 0), Pos::new(ends[2], ends[3], 0));
        size.index(from).and(size.index(to))?;
        let length = fields[count - 1];
        try_push(
            &mut self.expected,
            Expected::parse(length, number, from != to).ok_or_else(|| not_a_number(length))?,
        )?;
        try_push(&mut self.pairs, (from, to))
    }
}

/// The version that these words give, if they are the first line of a scenario.
pub(crate) fn version(words: &[&str]) -> Option<f64> {
    let [word, number] = words else { return None };
    number.parse().ok().filter(|_| word.eq_ignore_ascii_case("version"))
}
