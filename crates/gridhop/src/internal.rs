//! What gridhop's own crates need of the library, and its users do not.
//!
//! **Nothing here is a promise.** Any release may change or remove it.

use std::io;

use crate::map::cells::Cells;
pub use crate::query::chunks;
use crate::{Error, Grid, PortalId, Result, Size};
#[cfg(feature = "overrule")]
use crate::{Searcher, answer::Engine, plan::Overrule};

/// A four-way grid with no kinds, in which each byte is its cell's cost, and 255 is a wall.
#[inline]
pub fn grid_of_bytes(size: Size, costs: Vec<u8>) -> Result<Grid> {
    let size = size.checked()?;
    Ok(Grid::of(size, Cells::from_bytes(size, costs)?))
}

/// The number of portals, and of their cells in all, without copying any.
pub fn portal_counts(grid: &Grid) -> (usize, usize) {
    (grid.map.portals.len(), grid.map.portals.pad_count())
}

/// Whether [`Grid::portal`] would give one, without copying it.
pub fn has_portal(grid: &Grid, id: PortalId) -> bool {
    grid.map.portals.get(id).is_some()
}

/// The names and tags of removed portals, which [`without`](crate::Query::without) still takes.
pub fn former_portal_words(grid: &Grid) -> impl Iterator<Item = &str> {
    grid.map.portals.former_words()
}

/// What [`Grid::read_index`] makes of this failure of its input.
pub fn unreadable_index(error: &io::Error) -> Error {
    crate::archive::unreadable(error)
}

/// The names of the engines that a plan can do without.
#[cfg(feature = "overrule")]
pub fn engines() -> impl Iterator<Item = &'static str> {
    Engine::ALL.into_iter().filter(|&engine| engine != Engine::Cells).map(Engine::name)
}

/// A searcher whose plans leave out the engine of this name.
#[cfg(feature = "overrule")]
pub fn searcher_without(name: &str) -> Searcher {
    let banned = Engine::ALL.into_iter().filter(|engine| engine.name() == name).collect();
    let mut searcher = Searcher::new();
    searcher.workers(1)[0].overrule = Overrule { banned, insisted: None };
    searcher
}
