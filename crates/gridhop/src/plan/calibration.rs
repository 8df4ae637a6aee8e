//! Learns how long searches take on one map, by counting the work of a few.

use super::choice::favours_jump_points;
use super::derived::{Context, Derived};
use super::payoff::{Calibration, Sample, nanoseconds_for_cell};
use super::route;
use super::workspace::Workspace;
use crate::engines::jump_points::PrivateBlocks;
use crate::engines::{Detail, PathQuestion};
use crate::progress::Watch;
use crate::steps::View;
use crate::{Result, WALL};

/// The cells at which it looks for ground.
const TRIES: u64 = 1 << 14;

/// The view must be whole.
pub(super) fn calibrate(
    view: &View<'_>,
    derived: &Derived,
    watch: Watch<'_>,
) -> Result<Calibration> {
    let by_jump_points = favours_jump_points(view);
    // Jump point search is quick, but its times vary widely.
    let wanted = if by_jump_points { 48 } else { 8 };
    let scattered = (1..=TRIES).map(|n| {
        let random = (n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 7).wrapping_pow(3) >> 32;
        view.size().pos(((random * view.size().cells()) >> 32) as usize)
    });
    let ends: Vec<_> = scattered.filter(|&pos| view.is_ground(pos)).take(2 * wanted).collect();
    let private_blocks = &PrivateBlocks::default();
    let context = &Context::plain(*view, derived, private_blocks);
    let (mut workspace, mut samples) = (Workspace::default(), Vec::new());
    for &[from, to] in ends.as_chunks().0 {
        let (starts, goals) = (&[from.into()], &[to]);
        let question =
            PathQuestion { view: *view, starts, goals, limit: WALL, detail: Detail::Route };
        workspace.stats.clear();
        if let Some(path) = route::within_limit(context, &question, &mut workspace, watch)? {
            let times =
                workspace.stats.work().map(|(engine, cells)| cells * nanoseconds_for_cell(engine));
            samples.push(Sample { from, to, cells: path.cells.len(), nanoseconds: times.sum() });
        }
    }
    Ok(Calibration::of(view, by_jump_points, &samples))
}
