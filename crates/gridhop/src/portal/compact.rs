//! The name and the cells of a portal, in forms that need no allocation while they are small.
//!
//! Most portals are links or small groups, and drawn maps name theirs by one character.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::Result;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Name {
    Ascii(u8),
    Other(Arc<str>),
}

impl From<&str> for Name {
    #[inline]
    fn from(name: &str) -> Self {
        match *name.as_bytes() {
            [byte] => Self::Ascii(byte),
            _ => Self::Other(name.into()),
        }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Ascii(byte) => str::from_utf8(std::slice::from_ref(byte)).unwrap_or_default(),
            Self::Other(name) => name,
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

const FEW: usize = 7;

/// Indices of cells, which take a third of the memory of positions.
#[derive(Debug, Clone)]
pub(crate) enum Members {
    Few(u8, [u32; FEW]),
    Many(Arc<Vec<u32>>),
}

impl Members {
    #[inline]
    pub(crate) fn collect(cells: impl ExactSizeIterator<Item = u32>) -> Result<Self> {
        let count = cells.len();
        if count <= FEW {
            let mut few = [0; FEW];
            for (place, cell) in few.iter_mut().zip(cells) {
                *place = cell;
            }
            return Ok(Self::Few(count as u8, few));
        }
        let mut many = Vec::new();
        many.try_reserve_exact(count)?;
        many.extend(cells);
        Ok(Self::Many(Arc::new(many)))
    }
}

impl Deref for Members {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        match self {
            Self::Few(count, cells) => &cells[..usize::from(*count)],
            Self::Many(cells) => cells,
        }
    }
}
