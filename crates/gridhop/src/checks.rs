//! Checks positions, sizes, rules and words as they come in.

use crate::slim::IS_SLIM;
use crate::{Corners, Error, MAX_CELLS, Moves, Pos, Result, Rules, Side, Size, Step, Wrap};

/// Reads the values of `worded` enums from their words. Errors call each enum by the name given.
macro_rules! parsed {
    ($($name:ty = $what:literal),*) => {$(
        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                let known = Self::ALL.iter().find(|value| value.name().eq_ignore_ascii_case(word));
                known.copied().ok_or_else(|| $crate::Error::UnknownWord {
                    what: $what,
                    word: word.into(),
                    choices: $crate::checks::choices(Self::ALL.iter().map(|value| value.name())),
                })
            }
        }
    )*};
}
pub(crate) use parsed;

parsed!(Moves = "moves", Step = "step", Corners = "corners", Wrap = "wrap", Side = "side");

/// The words that an error offers, less any that this build would refuse next.
pub(crate) fn choices(words: impl Iterator<Item = &'static str>) -> String {
    words.filter(|&word| !IS_SLIM || word != Moves::Sixteen.name()).collect::<Vec<_>>().join(", ")
}

impl Size {
    /// A cell's place in a list of all cells, in which x changes fastest, then y, then the floor.
    ///
    /// # Errors
    /// If the position lies outside, or no grid can have this size.
    #[inline]
    pub fn index(self, pos: impl Into<Pos>) -> Result<usize> {
        Ok(self.index_of(self.checked()?.check(pos)?))
    }

    #[inline]
    pub(crate) fn check(self, pos: impl Into<Pos>) -> Result<Pos> {
        let pos = pos.into();
        if self.contains(pos) { Ok(pos) } else { Err(Error::Outside { pos, size: self }) }
    }

    #[inline]
    pub(crate) fn checked(self) -> Result<Self> {
        let fits = (1..=MAX_CELLS).contains(&self.cells());
        if fits { Ok(self) } else { Err(Error::BadSize { size: self }) }
    }

    /// Checks that a list has an entry for each cell.
    pub(crate) fn check_length(self, found: usize) -> Result<()> {
        let (expected, found) = (self.cells(), found as u64);
        if found == expected { Ok(()) } else { Err(Error::WrongLength { expected, found }) }
    }
}

impl Rules {
    pub(crate) fn checked(self, size: Size) -> Result<Self> {
        let Self { moves, wrap, .. } = self;
        if !(1.0..=2.0).contains(&self.diagonal) {
            return Err(Error::BadDiagonal { length: self.diagonal });
        }
        let (joined, staggered) = if moves.staggers_rows() {
            (wrap.joins_y(), size.height)
        } else {
            (wrap.joins_x(), size.width)
        };
        if moves.is_hex() && joined && staggered % 2 == 1 {
            return Err(Error::BadWrap { size, moves, wrap });
        }
        Ok(self)
    }
}
