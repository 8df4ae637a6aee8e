//! The cells of a route, with all that files and pictures say of each.

use gridhop::{Jump, Path, Pos};

pub(crate) struct RouteCell<'a> {
    pub(crate) pos: Pos,
    /// The one that lands on it.
    pub(crate) jump: Option<&'a Jump>,
    pub(crate) is_waypoint: bool,
}

pub(crate) fn route_cells(path: &Path) -> impl Iterator<Item = RouteCell<'_>> {
    let (mut jumps, mut waypoints) =
        (path.jumps().iter().peekable(), path.waypoints().iter().peekable());
    path.cells().iter().enumerate().map(move |(index, pos)| RouteCell {
        pos: *pos,
        jump: jumps.next_if(|jump| jump.index() == index),
        is_waypoint: waypoints.next_if_eq(&pos).is_some(),
    })
}
