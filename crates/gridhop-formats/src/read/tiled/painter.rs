//! Paints each layer's tiles and objects, and keeps track of what the grid cannot express.

use std::collections::BTreeSet;
use std::path::Path;

use super::canvas::{Canvas, Paint};
use super::chunk::Chunk;
use super::geometry::{Layout, Window};
use super::layer::Layer;
use super::library::Library;
use super::object::Object;
use super::tileset::{GID_MASK, Tilesets};
use super::traits::Traits;
use super::tree::Node;
use super::warps::Warps;
use crate::Result;
use crate::memory::try_push;

pub(super) struct Painter<'a> {
    pub(super) layout: &'a Layout,
    pub(super) window: Window,
    pub(super) tilesets: Tilesets,
    pub(super) library: Library<'a>,
    pub(super) canvas: Canvas<'a>,
    pub(super) warps: Warps,
    pub(super) notes: BTreeSet<&'static str>,
}

impl Painter<'_> {
    pub(super) fn tiles(&mut self, layer: &Layer<'_>, chunks: &[Chunk<'_>]) -> Result<()> {
        let mut last = (0, Paint::default());
        let mut affects_routes = false;
        for chunk in chunks {
            chunk.for_each(|x, y, gid| {
                if gid != last.0 {
                    last = (gid, self.paint_for(&layer.apply_to(self.tilesets.find(gid)?.1))?);
                    affects_routes |= last.1.affects_routes();
                    if last.1.is_one_way() && gid > GID_MASK {
                        self.notes
                            .insert("the closed sides of flipped tiles are not flipped with them");
                    }
                }
                if let Some(cell) = self.window.index(x, y) {
                    self.canvas.paint(cell, last.1);
                }
                Ok(())
            })?;
        }
        if affects_routes && layer.offset != (0.0, 0.0) {
            self.notes.insert(if self.layout.is_staggered() {
                "the offsets of tile layers are ignored on a staggered or hexagonal map"
            } else {
                "a tile layer with an offset is moved by the nearest whole number of cells"
            });
        }
        Ok(())
    }

    /// `folder` is the map's own.
    pub(super) fn object(&mut self, layer: &Layer<'_>, node: &Node, folder: &Path) -> Result<()> {
        let template = node.get("template").map(|source| self.library.template(folder, source));
        let template = template.transpose()?.unwrap_or_default();
        let object = Object::read(node, &template, &self.tilesets, &self.library.vocabulary)?;
        let outline = object.outline(self.layout, layer.offset);
        self.library.budget.add_cells(8 * outline.len() as u64)?;
        if let Some(id) = object.id {
            self.warps.targets.insert(id, self.layout.middle(&outline));
        }
        let (own, shape) = (object.traits(), (&outline[..], object.is_closed()));
        if own.warp == Some(true) {
            let mut cells = Vec::new();
            let spend = |work| self.library.budget.add_cells(work);
            self.layout.cover(shape, self.window, spend, |cell| {
                Warps::check_cells(cells.len(), 4)?;
                try_push(&mut cells, cell)
            })?;
            return self.warps.add(object.name, own, cells);
        }
        let paint = self.paint_for(&layer.apply_to(&own))?;
        if paint.affects_routes() {
            let spend = |work| self.library.budget.add_cells(work);
            self.layout.cover(shape, self.window, spend, |cell| {
                self.canvas.paint(cell, paint);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn paint_for(&mut self, traits: &Traits) -> Result<Paint> {
        if traits.has_side_cost {
            self.notes.insert("per-direction costs are not modelled, and were left out");
        }
        if traits.has_collision_shape && traits.wall != Some(true) {
            self.notes.insert(
                "collision shapes drawn inside tiles are not modelled: such tiles are open ground",
            );
        }
        self.canvas.paint_for(traits)
    }
}
