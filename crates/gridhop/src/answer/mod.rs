//! What questions return. Every answer is a snapshot that later edits leave alone.

mod field;
mod matrix;
mod path;
mod stats;

pub use field::Field;
pub use matrix::Matrix;
pub use path::{Jump, Outcome, Path, Reason};
pub use stats::Stats;
