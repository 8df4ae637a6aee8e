//! Maps of the Tiled editor, in XML or JSON.
//!
//! Both syntaxes are parsed into one tree. Its tile data is then read twice: once to check it and
//! find the map's extent before any memory is taken for cells, and once to paint them.
//!
//! The `tiled` crate (0.16) reads no JSON, refuses the tilesets without `tilecount` that real games
//! have, and masks only three of the four flip bits.

mod canvas;
mod chunk;
mod geometry;
mod json;
mod layer;
mod library;
mod object;
mod painter;
mod tileset;
mod traits;
mod tree;
mod warps;
mod xml;

use std::collections::BTreeSet;

use gridhop::Moves;

use crate::error::{quoted, some_of};
use crate::input::Input;
use crate::wording::phrase;
use crate::{Loader, Map, Meaning, Result, Term};
use canvas::Canvas;
use chunk::Chunk;
use geometry::{Layout, Window};
use layer::{Layer, in_layer};
use library::Library;
use painter::Painter;
use traits::Vocabulary;
use tree::{Budget, Node};
use warps::Warps;

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let mut budget = Budget::new(input.progress, loader.work_limit());
    let root = Node::parse(&input.text()?, &mut budget)?;
    root.expect_kind("map")?;
    let layout = Layout::read(&root)?;
    let declared = (root.required("width")?, root.required("height")?);
    let is_infinite = matches!(root.get("infinite"), Some("1" | "true"));
    if !is_infinite {
        loader.check_size(u64::from(declared.0), u64::from(declared.1), 1)?;
    }
    let mut library = Library::new(Vocabulary::new(&loader.tiled_names), budget);
    let tilesets = library.tilesets(&root, input.folder())?;
    let layers = Layer::all(&root, &library.vocabulary)?;

    let mut tile_layers = Vec::new();
    for layer in layers.iter().filter(|layer| layer.holds_tiles()) {
        let shift = layout.shift(layer.offset);
        let chunks = Chunk::all(layer.node, declared, is_infinite, shift, input.progress);
        let chunks = chunks.map_err(|error| in_layer(error, layer.node))?;
        chunks.iter().try_for_each(|chunk| library.budget.add_cells(chunk.tiles()))?;
        tile_layers.push((layer, chunks));
    }
    let window = match Extent::of(&tile_layers)?.filter(|_| is_infinite) {
        Some(extent) => extent.window(declared, layout.is_staggered(), loader)?,
        None => Window { left: 0, top: 0, width: declared.0, height: declared.1 },
    };
    let size = loader.check_size(window.width.into(), window.height.into(), 1)?;

    let (canvas, warps, notes) = (Canvas::new(loader, size)?, Warps::default(), BTreeSet::new());
    let mut painter = Painter { layout: &layout, window, tilesets, library, canvas, warps, notes };
    for (layer, chunks) in &tile_layers {
        painter.tiles(layer, chunks).map_err(|error| in_layer(error, layer.node))?;
    }
    for layer in &layers {
        for object in layer.node.children("object") {
            let painted = painter.object(layer, object, input.folder());
            painted.map_err(|error| in_layer(error, layer.node))?;
        }
    }
    let layer_names = some_of(layers.iter().map(|layer| quoted(layer.node.name())), 40, ", ");
    let meanings = painter.library.vocabulary.review(&layer_names)?;

    let mut map = painter.canvas.finish(layout.moves(), input.progress)?;
    note_reading(&mut map, meanings, &layout, window);
    painter.notes.into_iter().for_each(|note| map.warn(note));
    painter.warps.link(&mut map, window, input.path.as_deref())?;
    map.details.push(("layers", layer_names));
    painter.library.files().for_each(|file| map.protect(file));
    Ok(map)
}

/// Where the tiles of a map lie, as the editor numbers cells: x, then y.
#[derive(Clone, Copy)]
struct Extent {
    first_tile: [i64; 2],
    last_tile: [i64; 2],
    chunks_end: [i64; 2],
}

impl Extent {
    /// Reads all tile data, which checks it. `None` for a map without tiles.
    fn of(layers: &[(&Layer<'_>, Vec<Chunk<'_>>)]) -> Result<Option<Self>> {
        let (mut first, mut last, mut end) = ([i64::MAX; 2], [i64::MIN; 2], [i64::MIN; 2]);
        for (layer, chunks) in layers {
            for chunk in chunks {
                end = [end[0].max(chunk.end().0), end[1].max(chunk.end().1)];
                let checked = chunk.for_each(|x, y, _| {
                    (first, last) =
                        ([first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]);
                    Ok(())
                });
                checked.map_err(|error| in_layer(error, layer.node))?;
            }
        }
        Ok((first <= last).then_some(Self { first_tile: first, last_tile: last, chunks_end: end }))
    }

    /// The cells of an infinite map: all tiles, and as much of the declared size as chunks hold.
    /// It starts at 0,0, so that positions are the editor's, wherever that is possible.
    fn window(self, declared: (u32, u32), is_staggered: bool, loader: &Loader) -> Result<Window> {
        let end = |axis: usize, declared: u32| {
            (self.last_tile[axis] + 1).max(self.chunks_end[axis].min(declared.into()))
        };
        let (right, bottom) = (end(0, declared.0), end(1, declared.1));
        let starting_at = |start: [i64; 2]| {
            // An odd start would swap the shifted rows or columns with the others.
            let [left, top] = start.map(|start| if is_staggered { start & !1 } else { start });
            let size = loader.check_size(right.abs_diff(left), bottom.abs_diff(top), 1)?;
            Ok(Window { left, top, width: size.width, height: size.height })
        };
        starting_at(self.first_tile.map(|first| first.min(0)))
            .or_else(|_: crate::Error| starting_at(self.first_tile))
    }
}

fn note_reading(map: &mut Map, meanings: Vec<String>, layout: &Layout, window: Window) {
    let mut reading = vec![format!("moves {}", map.grid.rules().moves)];
    reading.extend(meanings);
    map.note(reading.join("; "));
    if map.values.iter().all(|value| value.meaning != Meaning::Wall) {
        let [layers, properties] = ["wall_layers", "wall_properties"].map(Term::option);
        let note = phrase("no walls were recognised; name them with ") + layers + ", ";
        map.warn(note + properties + " or " + Term::option("cell"));
    }
    if (window.left, window.top) != (0, 0) {
        map.warn(format!(
            "positions have an offset: 0,0 here is {},{} in the editor",
            window.left, window.top
        ));
    }
    if layout.is_staggered() && layout.moves() == Moves::Four {
        map.warn("staggered isometric maps are not modelled: cells are joined as on a square grid");
    }
}
