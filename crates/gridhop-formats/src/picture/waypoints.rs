//! Waypoints: squares on the route, joined by thin straight lines.

use gridhop::Path;

use super::colour;
use super::layout::Layout;
use super::route::{line_width, wrap_heading};
use super::scene::{Outline, Pen, Point, Scene, point};
use crate::Result;
use crate::route::route_cells;

pub(super) fn draw(scene: &mut Scene, layout: &Layout, path: &Path) -> Result<()> {
    let cells = path.cells();
    let width = (line_width(layout, cells.len()) * 0.4).max(0.8);
    let (mut lines, mut corners) = (Outline::default(), Outline::default());
    let mut last = None;
    for (index, cell) in route_cells(path).enumerate().filter(|(_, cell)| cell.is_waypoint) {
        scene.advance(8)?;
        let centre = layout.centre(cell.pos);
        if let Some(last) = last.replace(centre)
            && cell.jump.is_none()
            && wrap_heading(layout, cells[index - 1], cell.pos).is_none()
        {
            lines.line([last, centre]);
        }
        add_corner(&mut corners, centre, width);
    }
    paint(scene, &lines, &corners, width);
    Ok(())
}

pub(super) fn add_corner(corners: &mut Outline, centre: Point, width: f32) {
    let half = point(1.0, 1.0) * (width * 1.2 + 1.0);
    corners.rectangle(centre - half, half * 2.0);
}

pub(super) fn paint(scene: &mut Scene, lines: &Outline, corners: &Outline, width: f32) {
    // With no halo, which would hide the route where the two run together.
    scene.stroke(lines, Pen::solid(colour::INK, width * 0.8));
    scene.fill_with_rim(corners, colour::PAPER, Pen::solid(colour::INK, width * 1.6));
}
