//! Warp objects, which become one-way links.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use gridhop::Portal;

use super::geometry::Window;
use super::traits::Traits;
use crate::error::bad_input;
use crate::memory::try_push;
use crate::{Map, Result};

/// The most cells that all warps together may cover.
const MAX_CELLS: usize = 1_000_000;
/// Each link has its own copy of the name, so a longer one is cut.
const MAX_NAME_CHARS: usize = 100;

struct Warp {
    name: Option<Rc<str>>,
    traits: Traits,
    cells: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Warps {
    list: Vec<Warp>,
    cells: usize,
    /// The cell under the middle of each object, by id, as the editor numbers cells.
    pub(super) targets: HashMap<u32, (i64, i64)>,
}

impl Warps {
    pub(super) fn add(
        &mut self,
        name: Option<Rc<str>>,
        traits: Traits,
        mut cells: Vec<usize>,
    ) -> Result<()> {
        cells.sort_unstable();
        cells.dedup();
        self.cells += cells.len();
        Self::check_cells(self.cells, 1)?;
        try_push(&mut self.list, Warp { name, traits, cells })
    }

    /// Refuses too many cells, where each may have been counted up to `repeats` times.
    pub(super) fn check_cells(count: usize, repeats: usize) -> Result<()> {
        if count > MAX_CELLS * repeats {
            return Err(bad_input!("warps cover more than {MAX_CELLS} cells"));
        }
        Ok(())
    }

    /// Adds the links, and notes the warps that were left out. `file` is the map's own.
    pub(super) fn link(self, map: &mut Map, window: Window, file: Option<&Path>) -> Result<()> {
        let (local, foreign): (Vec<_>, Vec<_>) = (self.list.iter()).partition(|warp| {
            warp.traits.dest_map.as_deref().is_none_or(|name| is_own_name(name, file))
        });
        let landing = |warp: &Warp| {
            let (x, y) = match warp.traits {
                Traits { dest_object: Some(id), .. } => *self.targets.get(&id)?,
                Traits { dest_x, dest_y, .. } => (dest_x?.floor() as i64, dest_y?.floor() as i64),
            };
            window.index(x, y).filter(|_| !warp.cells.is_empty())
        };
        let linked: Vec<_> = local.iter().filter_map(|warp| Some((warp, landing(warp)?))).collect();
        let landings: HashSet<usize> = linked.iter().map(|&(_, landing)| landing).collect();
        let size = map.grid.size();
        for &(warp, landing) in &linked {
            let name = warp
                .name
                .as_ref()
                .map(|name| name.chars().take(MAX_NAME_CHARS).collect::<String>());
            for &cell in warp.cells.iter().filter(|&&cell| cell != landing) {
                // Whoever lands on a warp must be able to walk off it.
                let kind = if landings.contains(&cell) { Portal::link } else { Portal::forced };
                let mut portal = kind(size.pos(cell), size.pos(landing))
                    .with_cost(warp.traits.cost.unwrap_or(0.0));
                if let Some(name) = &name {
                    portal = portal.with_name(name);
                }
                map.grid.add_portal(portal)?;
            }
        }
        if !foreign.is_empty() {
            map.warn(format!("warps that lead to another map were left out: {}", foreign.len()));
        }
        if local.len() > linked.len() {
            map.warn(format!(
                "warps with no destination, or an end outside the map, were left out: {}",
                local.len() - linked.len()
            ));
        }
        Ok(())
    }
}

/// Games name a map by its file, with or without the extension.
fn is_own_name(name: &str, file: Option<&Path>) -> bool {
    let bare = [".tmx", ".tmj", ".json"].iter().find_map(|ending| name.strip_suffix(ending));
    file.and_then(Path::file_stem)
        .is_some_and(|stem| stem.eq_ignore_ascii_case(bare.unwrap_or(name)))
}
