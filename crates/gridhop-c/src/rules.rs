//! The rules of movement.

use gridhop::{Corners, Moves, Rules, Step, Wrap};

use crate::arguments::{choice, given};
use crate::grid::{GridhopGrid, edit, read};
use crate::status::{Failure, GridhopStatus, Result, guard};

/// Which cells are neighbours: one of `GRIDHOP_MOVES_*`.
pub type GridhopMoves = i32;
/// Squares that share a side.
pub const GRIDHOP_MOVES_4: GridhopMoves = 4;
/// Squares that share a side or a corner.
pub const GRIDHOP_MOVES_8: GridhopMoves = 8;
/// Those, and the knight's steps.
pub const GRIDHOP_MOVES_16: GridhopMoves = 16;
/// Hexagons whose odd rows sit half a cell to the right.
pub const GRIDHOP_MOVES_HEX_ODD_R: GridhopMoves = 60;
/// Hexagons whose even rows sit half a cell to the right.
pub const GRIDHOP_MOVES_HEX_EVEN_R: GridhopMoves = 61;
/// Hexagons whose odd columns sit half a cell down.
pub const GRIDHOP_MOVES_HEX_ODD_Q: GridhopMoves = 62;
/// Hexagons whose even columns sit half a cell down.
pub const GRIDHOP_MOVES_HEX_EVEN_Q: GridhopMoves = 63;

const MOVES: &[(GridhopMoves, Moves)] = &[
    (GRIDHOP_MOVES_4, Moves::Four),
    (GRIDHOP_MOVES_8, Moves::Eight),
    (GRIDHOP_MOVES_16, Moves::Sixteen),
    (GRIDHOP_MOVES_HEX_ODD_R, Moves::HexOddR),
    (GRIDHOP_MOVES_HEX_EVEN_R, Moves::HexEvenR),
    (GRIDHOP_MOVES_HEX_ODD_Q, Moves::HexOddQ),
    (GRIDHOP_MOVES_HEX_EVEN_Q, Moves::HexEvenQ),
];

/// What a step costs: one of `GRIDHOP_STEP_*`.
pub type GridhopStep = i32;
/// A step costs its length times the cell entered.
pub const GRIDHOP_STEP_ENTER: GridhopStep = 0;
/// A step costs its length times the mean of both cells.
pub const GRIDHOP_STEP_MEAN: GridhopStep = 1;

const STEPS: &[(GridhopStep, Step)] =
    &[(GRIDHOP_STEP_ENTER, Step::Enter), (GRIDHOP_STEP_MEAN, Step::Mean)];

/// When a diagonal step may pass a corner: one of `GRIDHOP_CORNERS_*`.
pub type GridhopCorners = i32;
/// Both L-shaped walks round a diagonal step must be clear.
pub const GRIDHOP_CORNERS_NEVER: GridhopCorners = 0;
/// One of them must be clear.
pub const GRIDHOP_CORNERS_ONE: GridhopCorners = 1;
/// One must be free of closed sides, so a step may squeeze between two walls.
pub const GRIDHOP_CORNERS_ALWAYS: GridhopCorners = 2;

const CORNERS: &[(GridhopCorners, Corners)] = &[
    (GRIDHOP_CORNERS_NEVER, Corners::Never),
    (GRIDHOP_CORNERS_ONE, Corners::One),
    (GRIDHOP_CORNERS_ALWAYS, Corners::Always),
];

/// Which opposite edges are joined: one of `GRIDHOP_WRAP_*`.
pub type GridhopWrap = i32;
/// No edges are joined.
pub const GRIDHOP_WRAP_NONE: GridhopWrap = 0;
/// Left and right are joined.
pub const GRIDHOP_WRAP_X: GridhopWrap = 1;
/// Top and bottom are joined.
pub const GRIDHOP_WRAP_Y: GridhopWrap = 2;
/// Both pairs are joined.
pub const GRIDHOP_WRAP_BOTH: GridhopWrap = 3;

const WRAPS: &[(GridhopWrap, Wrap)] = &[
    (GRIDHOP_WRAP_NONE, Wrap::None),
    (GRIDHOP_WRAP_X, Wrap::X),
    (GRIDHOP_WRAP_Y, Wrap::Y),
    (GRIDHOP_WRAP_BOTH, Wrap::Both),
];

/// The rules of movement. Read a grid's, change some, and set them.
#[repr(C)]
pub struct GridhopRules {
    /// Set it to `sizeof(GridhopRules)` first. It tells later releases which fields there are.
    pub struct_size: usize,
    /// The length of a diagonal step, from 1 to 2. At first, the square root of 2.
    pub diagonal: f64,
    /// At first, `GRIDHOP_MOVES_4`.
    pub moves: GridhopMoves,
    /// At first, `GRIDHOP_STEP_ENTER`.
    pub step: GridhopStep,
    /// At first, `GRIDHOP_CORNERS_NEVER`.
    pub corners: GridhopCorners,
    /// At first, `GRIDHOP_WRAP_NONE`.
    pub wrap: GridhopWrap,
}

/// A release that adds a field must go on taking this size, and then touch no byte past it. The
/// field's default must be 0, which is what a program that does not name it gives.
fn check_struct_size(size: usize) -> Result<()> {
    if size == size_of::<GridhopRules>() {
        return Ok(());
    }
    Err(Failure::argument(format!(
        "`struct_size` is {size}: set it to sizeof(GridhopRules), and use a library no older than the header"
    )))
}

fn constant<T: Copy + PartialEq>(value: T, choices: &[(i32, T)]) -> i32 {
    choices.iter().find(|choice| choice.1 == value).expect("rules are set by constants").0
}

/// Fills in the rules. Their `struct_size` must have been set.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_rules(
    grid: Option<&GridhopGrid>,
    rules: Option<&mut GridhopRules>,
) -> GridhopStatus {
    guard(|| {
        let (own, rules) = (read(grid)?.rules(), given(rules, "rules")?);
        check_struct_size(rules.struct_size)?;
        rules.diagonal = own.diagonal;
        rules.moves = constant(own.moves, MOVES);
        rules.step = constant(own.step, STEPS);
        rules.corners = constant(own.corners, CORNERS);
        rules.wrap = constant(own.wrap, WRAPS);
        Ok(())
    })
}

/// Changes the rules. One that means nothing under the chosen moves is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn gridhop_grid_set_rules(
    grid: Option<&mut GridhopGrid>,
    rules: Option<&GridhopRules>,
) -> GridhopStatus {
    guard(|| {
        let rules = given(rules, "rules")?;
        check_struct_size(rules.struct_size)?;
        let rules = Rules::new(choice(rules.moves, MOVES, "GRIDHOP_MOVES")?)
            .with_diagonal(rules.diagonal)
            .with_step(choice(rules.step, STEPS, "GRIDHOP_STEP")?)
            .with_corners(choice(rules.corners, CORNERS, "GRIDHOP_CORNERS")?)
            .with_wrap(choice(rules.wrap, WRAPS, "GRIDHOP_WRAP")?);
        Ok(edit(grid)?.set_rules(rules)?)
    })
}
