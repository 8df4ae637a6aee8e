//! The two contest formats, and what their letters mean.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::cells::WALL_CODE;
use crate::error::quoted;
use crate::{Error, Result};

/// The input format of a contest problem. It parses from, and displays as, its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContestFormat {
    /// CSU OJ's "跳跳": a square maze in which equal digits teleport to each other.
    TeleportMaze,
    /// POJ 2312: a tank among bricks, which cost 2, and walls.
    BattleCity,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Letter {
    Plain(u8),
    /// A member of one of the eight groups.
    Pad(usize),
    /// The start (0) or the goal (1).
    End(usize),
}

impl ContestFormat {
    /// Both formats.
    pub const ALL: &[Self] = &[Self::TeleportMaze, Self::BattleCity];

    /// Its word for `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Self::TeleportMaze => "teleport-maze",
            Self::BattleCity => "battle-city",
        }
    }

    /// What the judge expects for a case that has no route.
    pub fn no_route(self) -> &'static str {
        match self {
            Self::TeleportMaze => "Oh No!",
            Self::BattleCity => "-1",
        }
    }

    /// The letters of the start and of the goal.
    pub(super) const fn ends(self) -> [u8; 2] {
        match self {
            Self::TeleportMaze => *b"SE",
            Self::BattleCity => *b"YT",
        }
    }

    #[inline(always)]
    pub(super) const fn letter(self, byte: u8) -> Option<Letter> {
        Some(match (self, byte) {
            (Self::TeleportMaze, b'2'..=b'9') => Letter::Pad((byte - b'2') as usize),
            (Self::TeleportMaze, b'0') | (Self::BattleCity, b'E' | b'e') => Letter::Plain(1),
            (Self::TeleportMaze, b'1') | (Self::BattleCity, b'S' | b's' | b'R' | b'r') => {
                Letter::Plain(WALL_CODE)
            }
            (Self::BattleCity, b'B' | b'b') => Letter::Plain(2),
            _ if byte.to_ascii_uppercase() == self.ends()[0] => Letter::End(0),
            _ if byte.to_ascii_uppercase() == self.ends()[1] => Letter::End(1),
            _ => return None,
        })
    }

    pub(super) fn letter_of(self, c: char) -> Option<Letter> {
        self.letter(u8::try_from(c).ok()?)
    }

    /// Its letters, for messages.
    pub(super) fn alphabet(self) -> &'static str {
        match self {
            Self::TeleportMaze => "0 (floor), 1 (wall), 2 to 9 (teleports), S (start) or E (goal)",
            Self::BattleCity => "E (empty), B (brick), S (steel), R (river), Y (you) or T (target)",
        }
    }

    /// Its size line, for messages.
    pub(super) fn size_line(self) -> &'static str {
        match self {
            Self::TeleportMaze => "one number, the side of the maze",
            Self::BattleCity => "two numbers, the rows and the columns",
        }
    }
}

impl Display for ContestFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for ContestFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|format| format.name() == name).ok_or_else(|| {
            let error = Error::input(format!("{} is not a contest format", quoted(name)));
            error.with_mend("choose teleport-maze or battle-city")
        })
    }
}
