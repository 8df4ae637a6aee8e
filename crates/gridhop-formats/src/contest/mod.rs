//! Streams of cases in the formats of two contest problems.

mod case;
mod format;
mod lines;
mod quick;
mod rows;
mod size_line;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::Read;

use fearless_simd::Level;

pub use self::case::ContestCase;
pub use self::format::ContestFormat;
use self::lines::{Line, Lines};
use self::rows::{Draft, Tools};
use self::size_line::Between;
use crate::{Error, Result};

/// The bytes that a line may have besides its cells. Endless input with no line end stops here.
const LONGEST_LINE: usize = 1 << 20;

/// Reads contest cases one by one, holding no more than one in memory.
///
/// Each case is given as soon as its last row has arrived. After an error there are no more.
///
/// ```
/// use gridhop_formats::ContestReader;
///
/// for case in ContestReader::new("3 4\nYBEB\nEERE\nSSTE\n0 0\n".as_bytes()) {
///     let case = case?;
///     let (start, goal) = (case.start(), case.goal());
///     assert_eq!(case.into_grid()?.path_cost(start, goal)?, Some(8.0));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ContestReader<R> {
    lines: Lines<R>,
    tools: Tools,
    format: Option<ContestFormat>,
    cases_read: u64,
    state: State,
    /// The error to give if no size line follows the words that were taken for a title.
    unless_title: Option<Error>,
}

enum State {
    BetweenCases,
    InCase(Draft),
    /// Under a title such as "Sample Output".
    InAnswers,
    /// After a maze of size 0. The format has no end mark, so no case that follows may be dropped.
    AfterZero(Error),
    Ended,
}

impl<R: Read> ContestReader<R> {
    /// A reader that tells the format by the first size line. It does its own buffering.
    pub fn new(source: R) -> Self {
        Self {
            lines: Lines::new(source),
            tools: Tools::new(Level::new()),
            format: None,
            cases_read: 0,
            state: State::BetweenCases,
            unless_title: None,
        }
    }

    /// Accepts this format alone.
    #[must_use]
    pub fn with_format(self, format: ContestFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The next case if it has been read from the source already, so that this never waits.
    pub fn next_buffered(&mut self) -> Option<Result<ContestCase>> {
        self.parse().map_err(|error| self.fail(error)).transpose()
    }

    fn fail(&mut self, error: Error) -> Error {
        self.state = State::Ended;
        match error.kind() {
            crate::ErrorKind::Io(_) => error,
            _ => error.about(format_args!("case {}", self.cases_read + 1)),
        }
    }

    fn parse(&mut self) -> Result<Option<ContestCase>> {
        loop {
            match &mut self.state {
                State::Ended => return Ok(None),
                State::InCase(draft) => {
                    if !draft.read(&mut self.lines, &mut self.tools)? {
                        return Ok(None);
                    }
                    let case = draft.finish()?;
                    (self.state, self.cases_read) = (State::BetweenCases, self.cases_read + 1);
                    return Ok(Some(case));
                }
                _ => {}
            }
            if self.lines.is_exhausted() {
                self.state = State::Ended;
                return self.unless_title.take().map_or(Ok(None), Err);
            }
            if !self.take_line_between_cases()? {
                return Ok(None);
            }
        }
    }

    /// False if no line has arrived.
    fn take_line_between_cases(&mut self) -> Result<bool> {
        let Some(line) = self.lines.take(LONGEST_LINE) else { return Ok(false) };
        let Some((column, _)) = line.visible().next() else {
            return if line.is_whole { Ok(true) } else { Err(too_long(line)) };
        };
        let mentions = |words: [&str; 2]| {
            let text = line.text().to_lowercase();
            words.iter().any(|word| text.contains(word))
        };
        let (input, output) = (["input", "输入"], ["output", "输出"]);
        match &self.state {
            State::AfterZero(error) => return Err(error.clone()),
            State::InAnswers if line.is_whole && !mentions(input) => return Ok(true),
            _ => {}
        }
        let between = size_line::classify(line, self.format)?;
        self.state = match between {
            _ if !line.is_whole => return Err(too_long(line)),
            Between::Title if self.cases_read > 0 && mentions(output) && !mentions(input) => {
                State::InAnswers
            }
            Between::Title => {
                self.unless_title
                    .get_or_insert_with(|| size_line::no_size(line, self.format, column));
                State::BetweenCases
            }
            Between::Blank => State::BetweenCases,
            Between::EndMark(ContestFormat::BattleCity) => State::Ended,
            Between::EndMark(ContestFormat::TeleportMaze) => {
                let message = "a maze has no cells: expected a size of at least 1, or the end here";
                State::AfterZero(Error::input(message).at(line.number, column))
            }
            Between::Size(format, size) => {
                (self.format, self.unless_title) = (Some(format), None);
                State::InCase(Draft::new(format, self.cases_read + 1, size, (line.number, column)))
            }
        };
        Ok(true)
    }
}

impl<R: Read> Iterator for ContestReader<R> {
    type Item = Result<ContestCase>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let case = self.next_buffered();
            if case.is_some() || matches!(self.state, State::Ended) {
                return case;
            }
            if let Err(error) = self.lines.read_more() {
                return Some(Err(self.fail(error)));
            }
        }
    }
}

impl<R> fmt::Debug for ContestReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContestReader")
            .field("format", &self.format)
            .field("cases_read", &self.cases_read)
            .finish_non_exhaustive()
    }
}

fn too_long(line: Line<'_>) -> Error {
    Error::input("the line is far too long: expected it to end").at(line.number, LONGEST_LINE)
}
