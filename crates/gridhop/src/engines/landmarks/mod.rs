//! Landmarks: A\* with lower bounds from the triangle inequality (ALT; Goldberg and Harrelson, 2005).
//!
//! ```text
//!   v ╌╌╌╌╌╌╌► t        The way from v to a landmark L is no dearer than the way through t,
//!    ╲        ╱         so  v → t  costs at least  (v → L) − (t → L).  Likewise it costs at
//!     ╲      ╱          least  (L → t) − (L → v).  Taking moves away only makes routes dearer,
//!      ►  L ◄           so both hold for questions that avoid cells or turn portals off.
//! ```
//!
//! Each landmark gives two *potentials*: the cost to it, and minus the cost from it. For either,
//! `v → t ≥ potential(v) − potential(t)`. The bound is the greatest such difference.
//!
//! | Module | Job |
//! |---|---|
//! | `table` | the potentials, in a byte a cell |
//! | `guide` | the bound for one question, a tile at a time, which the tile and cell engines search by |

mod guide;
mod table;

pub(crate) use self::guide::{Aim, Guide};
pub(crate) use self::table::{Landmarks, MOST_LANDMARKS, Quantum};
