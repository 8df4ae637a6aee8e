//! The lengths of a map's steps and the heights of its cells, where the rules alone do not tell them.

use std::sync::Arc;

use crate::heading::Heading;
use crate::memory::{bytes_of, try_collect};
use crate::slim::IS_SLIM;
use crate::{Error, Lengths, Moves, Result, Rules, Slope};

/// A step at a pole has no length, but a slope must be a number.
const SHORTEST: f64 = 1e-100;

#[derive(Clone)]
pub(crate) struct Relief {
    pub(crate) rule: Slope,
    /// NaN stands for none, and only walls have that.
    pub(crate) heights: Arc<Vec<f64>>,
}

/// A map has them if it has lengths, slopes or knight's steps.
pub(crate) struct Measures {
    pub(crate) given: Lengths,
    pub(crate) relief: Option<Relief>,
    /// The lengths of `Lengths::STEPS`: once for all rows, or else for each from two before the first
    /// to a tile beyond the last.
    rows: Vec<[f64; 5]>,
    /// The least of each over all rows, and the greatest of any.
    pub(crate) shortest: [f64; 5],
    pub(crate) longest: f64,
    pub(crate) least_factor: f64,
}

const LEFT_OUT: &str = "the JavaScript package has no knight's steps, lengths or slopes: \
    leave those out, or use the command line or Python";

impl Measures {
    pub(crate) fn of(
        rules: Rules,
        given: Lengths,
        relief: Option<Relief>,
    ) -> Result<Option<Arc<Self>>> {
        let rows = match &given {
            Lengths::Cells if relief.is_none() && rules.moves != Moves::Sixteen => return Ok(None),
            _ if IS_SLIM => return Err(Error::BadLengths { reason: LEFT_OUT.into() }),
            Lengths::Cells => {
                let diagonal = if rules.moves.is_hex() { 1.0 } else { rules.diagonal };
                vec![[1.0, 1.0, diagonal, 5_f64.sqrt(), 5_f64.sqrt()]]
            }
            &Lengths::CellSize { width, height } => vec![
                Lengths::STEPS
                    .map(|(dx, dy)| distance(f64::from(dx) * width, f64::from(dy) * height)),
            ],
            Lengths::ByRow(rows) => {
                let wrapped =
                    (0..rows.len() + 10).map(|at| rows[(at + 2 * rows.len() - 2) % rows.len()]);
                try_collect(wrapped.map(|row| row.map(|length| length.max(SHORTEST))))?
            }
        };
        let shortest = std::array::from_fn(|step| {
            rows.iter().fold(f64::INFINITY, |least, row| least.min(row[step]))
        });
        let longest = rows.as_flattened().iter().copied().fold(0.0, f64::max);
        let least_factor = relief.as_ref().map_or(1.0, |relief| relief.rule.least_factor());
        Ok(Some(Arc::new(Self { given, relief, rows, shortest, longest, least_factor })))
    }

    /// That of the step in a heading from a cell of row `y`.
    #[inline(always)]
    pub(crate) fn length(&self, y: u32, heading: Heading) -> f64 {
        let (row, step) = place_of(y, heading);
        self.rows[row.min(self.rows.len() - 1)][step]
    }

    /// The same for each row of a tile.
    #[inline(always)]
    pub(crate) fn lengths_down(&self, y: u32, heading: Heading) -> [f64; 8] {
        let (row, step) = place_of(y, heading);
        let Some(rows) = self.rows.get(row..row + 8) else { return [self.rows[0][step]; 8] };
        let mut lengths = [0.0; 8];
        for y in 0..8 {
            lengths[y] = rows[y][step];
        }
        lengths
    }

    pub(crate) fn memory(&self) -> usize {
        2 * bytes_of(&self.rows) + self.relief.as_ref().map_or(0, |it| bytes_of(&it.heights))
    }
}

/// Where the length of a step from row `y` is: by the upper of its two rows, and among `Lengths::STEPS`.
#[inline(always)]
fn place_of(y: u32, heading: Heading) -> (usize, usize) {
    const STEP: [usize; 16] = [1, 0, 1, 0, 2, 2, 2, 2, 4, 3, 4, 3, 3, 4, 3, 4];
    (
        (y as usize + 2).wrapping_add_signed(heading.offset().1.min(0) as isize),
        STEP[heading.index()],
    )
}

/// Unlike `hypot`, it is the same on every system.
#[inline]
pub(crate) fn distance(across: f64, down: f64) -> f64 {
    (across * across + down * down).sqrt()
}
