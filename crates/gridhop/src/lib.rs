//! Exact shortest paths on grids with terrain costs and teleports.
//!
//! ```
//! use gridhop::{Grid, Portal, WALL};
//!
//! let mut grid = Grid::new((4, 2), [1.0, 5.0, WALL, 1.0, 1.0, 1.0, WALL, 1.0])?;
//! grid.add_portal(Portal::group([(1, 1), (3, 1)]).with_cost(2.0))?;
//! let path = grid.path((0, 0), (3, 0))?.expect("the portal crosses the wall");
//! assert_eq!(path.cost(), 5.0);
//! # Ok::<(), gridhop::Error>(())
//! ```
//!
//! A [`Grid`] holds the cells, the [`Rules`] of movement and the [`Portal`]s, and can be edited at
//! any time. It answers four questions:
//!
//! | Question | Answer |
//! |---|---|
//! | [`Grid::path`] | the cheapest [`Path`] between two cells |
//! | [`Grid::field_from`], [`Grid::field_to`] | a [`Field`]: the cost and the way for every cell |
//! | [`Grid::matrix`] | a [`Matrix`] of costs between two lists of points |
//! | [`Grid::batch`] | many paths at once, on all cores |
//!
//! [`Grid::query`] asks the same questions with options. You never name an algorithm: the grid
//! chooses among its engines, and all of them are exact. For many questions of one map,
//! [`Grid::build_index`] makes the same calls much quicker.
//!
//! For games, a [`Unit`] has its own costs, size and portals, and [`Query::start_path`] and
//! [`Field::update_by`] spread work over frames. For real ground, a grid can have [`Lengths`] in
//! metres and a rule of [`Slope`]s.

// Each group uses only those above it. `tests/api/layers.rs` holds the code to that.
mod answer;
mod archive;
mod checks;
mod error;
mod heading;
mod lengths;
mod memory;
mod memory_limit;
mod number;
mod parallel;
mod portal;
mod position;
mod progress;
mod rules;
mod shared_map;
mod simd;
mod slim;
mod slope;
mod sort;
mod source;
mod sparse;
mod tiling;
mod unit;
mod unshared;

mod map;

mod steps;

mod engines;

mod plan;

mod field;
mod grid;
mod job;
mod query;
mod searcher;

#[doc(hidden)]
pub mod internal;

#[cfg(test)]
mod testing;

pub use answer::{Jump, Matrix, Outcome, Path, Reason, Stats};
pub use error::{Error, Result};
pub use field::Field;
pub use grid::Grid;
pub use job::{FieldJob, PathJob};
pub use lengths::Lengths;
pub use plan::index::{IndexState, IndexUse};
pub use portal::{Portal, PortalId, PortalKind};
pub use position::{Pos, Size};
pub use query::Query;
pub use rules::{Corners, Moves, Rules, Side, Step, Wrap};
pub use searcher::Searcher;
pub use slope::Slope;
pub use source::Source;
pub use unit::Unit;

/// The cost of a cell that cannot be entered.
pub const WALL: f64 = f64::INFINITY;

/// The greatest cost of a cell or a portal.
pub const MAX_COST: f64 = 1e15;

/// The greatest number of cells in a grid.
pub const MAX_CELLS: u64 = 1 << 31;
