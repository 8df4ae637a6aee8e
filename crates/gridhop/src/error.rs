use std::collections::TryReserveError;
use std::fmt;

use crate::{MAX_CELLS, Moves, Pos, Size, Wrap};

/// The result of anything that can be given bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, or work that could not be finished. That there is no path is never an error.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum Error {
    /// A position lies outside the grid.
    #[error("{pos} is outside the {size} grid: {}", mend_outside(*pos, *size))]
    Outside { pos: Pos, size: Size },

    /// A grid would have no cells, or more than [`MAX_CELLS`].
    #[error("a grid cannot be {size}: it needs from 1 to {MAX_CELLS} cells")]
    BadSize { size: Size },

    /// A list that has an entry for each cell is too short or too long.
    #[error("expected {expected} values, one for each cell, but got {}", count(*found, *expected))]
    WrongLength { expected: u64, found: u64 },

    /// A cell's cost is negative, too large or not a number.
    #[error("the cell at {pos} cannot cost {cost}: use 0 to 1e15, or infinity for a wall")]
    BadCost { pos: Pos, cost: f64 },

    /// A cell's code has no entry in the table of costs.
    #[error("the cell at {pos} has code {code}, which the table of costs is too short to hold")]
    UnknownCode { pos: Pos, code: u8 },

    /// A mask of closed sides has bits that name no side.
    #[error("the mask at {pos} is {mask}: add up north 1, east 2, south 4 and west 8")]
    BadMask { pos: Pos, mask: u8 },

    /// A portal's cost is negative, too large or not a number.
    #[error("a jump cannot cost {cost}: use 0 to 1e15")]
    BadPortalCost { cost: f64 },

    /// A starting cost is infinite or not a number.
    #[error("the starting cost at {pos} is {cost}: use a finite number")]
    BadStartingCost { pos: Pos, cost: f64 },

    /// The greatest cost to return is not a number.
    #[error("the greatest cost is not a number: give a number, or infinity for no limit")]
    BadMaxCost,

    /// The length of a diagonal step is out of range.
    #[error("a diagonal step cannot have length {length}: use 1 to 2")]
    BadDiagonal { length: f64 },

    /// Hexagons cannot wrap across an odd count of staggered rows or columns.
    #[error(
        "a {size} grid of {moves} cannot have wrap {wrap}: \
         add or remove one of the staggered rows or columns, so that their count is even"
    )]
    BadWrap { size: Size, moves: Moves, wrap: Wrap },

    /// The [lengths](crate::Lengths) do not suit the grid.
    #[error("{reason}")]
    BadLengths { reason: String },

    /// A [rule of slopes](crate::Slope) cannot be read, or its table is not valid.
    #[error("{reason}")]
    BadSlope { reason: String },

    /// A cell's height is infinite or too large.
    #[error(
        "the cell at {pos} cannot have height {height:e}: use -1e15 to 1e15, or mark it as having none"
    )]
    BadHeight { pos: Pos, height: f64 },

    /// A word names no value of a rule or no side.
    #[error("{word:?} is not a choice of {what}: use {choices}")]
    UnknownWord { what: &'static str, word: String, choices: String },

    /// No portal has this name or tag, and none ever had.
    #[error("no portal is named {name:?}: {}", mend_name(known, "this grid has no named portals"))]
    UnknownPortalName { name: String, known: Vec<String> },

    /// The portal was removed, or belongs to another grid.
    #[error("that portal is not in this grid: it may have been removed already")]
    UnknownPortal,

    /// The grid has no unit of this name.
    #[error(
        "no unit is named {name:?}: {}",
        mend_name(known, "this grid has no units, so add one first")
    )]
    UnknownUnit { name: String, known: Vec<String> },

    /// A unit's size is out of range.
    #[error("a unit cannot have size {size}: use 1 to 16")]
    BadUnitSize { size: u32 },

    /// A unit of more than one cell would stand on hexagons.
    #[error("a unit cannot have size {size} on hexagons: use size 1, or square cells")]
    SizeOnHexagons { size: u32 },

    /// The grid was made from costs alone.
    #[error("this grid has no kinds of cells: make it from at most 255 different codes or values")]
    NoKinds,

    /// No kind has this code.
    #[error(
        "the grid has no kind {kind}: use a code that has a cost in its table, or add the kind"
    )]
    UnknownKind { kind: u8 },

    /// A kind would be the 256th.
    #[error(
        "a grid can have at most 255 kinds: use one that it has, or give the cell a plain cost"
    )]
    TooManyKinds,

    /// A kind's cost is negative, too large or not a number.
    #[error("a kind cannot cost {cost}: use 0 to 1e15, or infinity for a wall")]
    BadKindCost { cost: f64 },

    /// A penalty is negative or not a number, or would make its cell cost too much.
    #[error(
        "the penalty at {pos} cannot be {penalty}: use 0 or more, up to a cost of 1e15 in all, or avoid the cell"
    )]
    BadPenalty { pos: Pos, penalty: f64 },

    /// The distance that is near enough to a goal is negative or not a number.
    #[error("a route cannot end within {radius} of a goal: use 0 or more")]
    BadRadius { radius: f64 },

    /// An update that is under way was given another grid than the one that it began with.
    #[error(
        "an update with another grid is under way: finish it with that grid, or update in one go"
    )]
    OtherGrid,

    /// The memory for the work could not be had.
    #[error("out of memory: use a smaller map, or bound the search with a greatest cost")]
    OutOfMemory,

    /// An index would need more memory than can be had. A build takes a smaller one instead, so
    /// nothing returns this.
    #[error(
        "an index of this map needs at least {} MiB, which cannot be had: \
         do without one, or use a smaller map or fewer portals that lead far",
        bytes >> 20
    )]
    IndexTooLarge { bytes: u64 },

    /// A saved index is not this grid's, is damaged or cannot be read. The grid answers without it.
    #[error("the saved index cannot be used, as {reason}: {mend}")]
    UnusableIndex { reason: String, mend: &'static str },

    /// A field is asked something after an update that failed or was cancelled half-way.
    #[error("the field's last update did not finish: update it again")]
    UnfinishedUpdate,

    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// The same as the message, since that is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

fn mend_outside(pos: Pos, size: Size) -> String {
    let swapped = Pos::new(pos.y, pos.x, pos.floor);
    let last = |count: u32| count.saturating_sub(1);
    let (x, y) = (last(size.width), last(size.height));
    let ranges = format!("x, the column, runs from 0 to {x} and y, the row, from 0 to {y}");
    if pos.floor >= size.floors {
        format!("floors run from 0 to {}", last(size.floors))
    } else if size.contains(swapped) {
        format!("{ranges}; if x and y are swapped, use {swapped}")
    } else {
        ranges
    }
}

fn mend_name(known: &[String], if_none: &str) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = known.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    match known.len() {
        0 => if_none.into(),
        1..=SHOWN => format!("use one of {}", shown.join(", ")),
        all => format!("use one of {} and {} more", shown.join(", "), all - SHOWN),
    }
}

/// An endless iterator is not counted to its end.
fn count(found: u64, expected: u64) -> String {
    if found > expected { "more".into() } else { found.to_string() }
}
