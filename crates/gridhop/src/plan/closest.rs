//! Where a path ends when it reaches no goal.
//!
//! Two ways take turns, and the first to finish decides. One looks outward from the goals for the
//! nearest ground that leads back to a start. The other finds all that the starts reach.

use std::ops::ControlFlow;

use super::derived::Context;
use super::drive::Driver;
use super::growth::Growth;
use super::workspace::Workspace;
use super::{choice, route};
use crate::answer::Engine;
use crate::engines::PathQuestion;
use crate::engines::nearest::{self, NearestGround};
use crate::engines::tree::{AnyTree, on_tree};
use crate::heading::Direction;
use crate::memory::try_collect;
use crate::progress::{Meter, SLICE, Status, Watch};
use crate::steps::{OpenGround, View};
use crate::{Path, Pos, Result, Source, WALL};

/// The work of the first turn. Each is twice the one before, up to a slice.
const FIRST_TURN: u64 = 1 << 11;

/// The path, and whether it ends at a goal after all. Here the question's goals may be walls.
pub(super) fn path(
    context: &Context<'_>,
    question: &PathQuestion<'_>,
    workspace: &mut Workspace,
    watch: Watch<'_>,
) -> Result<Option<(Path, bool)>> {
    let PathQuestion { view, starts, goals, limit, .. } = question;
    let plan = choice::for_field(view, false, workspace.overrule);
    workspace.stats.record_plan(plan);
    let mut driver = Driver { watch, cells: view.size().cells(), slice: workspace.slice };
    let mut nearest =
        choice::looks_outward(&question.view, workspace.overrule).then(NearestGround::default);
    let (mut growth, mut turn) = (None, FIRST_TURN);
    let mut tree = loop {
        if let Some(outward) = &mut nearest {
            let (flood, mut meter) = (workspace.flood.get_or_insert_default(), Meter::default());
            let status = outward.advance(question, flood, workspace.level, meter.allow(turn))?;
            workspace.stats.record(Engine::Flood, meter.work());
            // Ground that leads back to a start may still be over the limit, as any goal here is.
            if status == Status::Done && outward.distance() > 0.0 {
                let question = &PathQuestion { goals: outward.cells(), ..*question };
                if let Some(path) = route::within_limit(context, question, workspace, driver.watch)?
                {
                    return Ok(Some((path, false)));
                }
            }
            nearest.take_if(|_| !matches!(status, Status::Paused(_)));
        }
        let growth = match &mut growth {
            Some(growth) => growth,
            none => none.insert(Growth::begin(
                view,
                starts,
                (Direction::Forward, *limit),
                plan,
                workspace,
            )?),
        };
        match growth.advance(view, starts, &mut workspace.stats, Meter::default().allow(turn))? {
            ControlFlow::Break(tree) => break tree,
            ControlFlow::Continue(covered) => driver.report(covered)?,
        }
        turn = SLICE.min(2 * turn);
    };
    let Some((end, distance)) = nearest_reached(view, &tree, goals, workspace, &mut driver)? else {
        return Ok(None);
    };
    let path = on_tree!(&mut tree, tree => route::path_to(end, question, (&mut tree.labels, tree.scale), &mut driver))?;
    Ok(Some((path, distance == 0.0)))
}

/// The reached cell that is nearest to a goal over open ground, with that distance.
fn nearest_reached(
    view: &View<'_>,
    tree: &AnyTree,
    goals: &[Pos],
    workspace: &mut Workspace,
    driver: &mut Driver<'_>,
) -> Result<Option<(Pos, f64)>> {
    let area = on_tree!(tree, tree => tree.labels.area());
    let mut distances = None;
    if goals.len() as u64 * area > 16 * view.size().cells() {
        // For this many goals, one field over open ground is quicker than a distance to each.
        let open = OpenGround::map(view)?;
        let (view, goals) = (&View::bare(&open), try_collect(goals.iter().map(Source::from))?);
        let plan = choice::for_field(view, false, workspace.overrule);
        let growth = Growth::begin(view, &goals, (Direction::Forward, WALL), plan, workspace)?;
        distances = Some(growth.finish(view, &goals, &mut workspace.stats, driver)?);
    }
    let watch = &mut |_, _| driver.report(area);
    on_tree!(tree, tree => nearest::among_reached(view, &tree.labels, goals, distances.as_ref(), watch))
}
