//! Notes on the sources that are passed over, so that none is dropped in silence.

use std::collections::{HashMap, HashSet};

use gridhop::{Pos, WALL};

use super::files::Losses;
use super::{Member, Sources};
use crate::error::{NAMED, some_of};
use crate::memory::{reserved, try_push};
use crate::{Map, Result, Term};

fn note(what: &str, titles: &[impl AsRef<str>]) -> Option<String> {
    let named = some_of(titles.iter().map(AsRef::as_ref), NAMED, ", ");
    (!titles.is_empty()).then(|| format!("{} {what}: {named}", titles.len()))
}

impl Losses {
    pub(super) fn notes(&self, map: &Map) -> impl Iterator<Item = String> {
        let edge = if map.window.is_some() { "window" } else { "map" };
        let notes = [
            note("with no geometry, passed over", &self.empty),
            note(&format!("outside the {edge}, passed over"), &self.outside),
            note(&format!("partly outside the {edge}, and cut to it"), &self.cut),
            note(
                "with an edge of over 180° of longitude, which runs the long way round unless it is \
                 cut at the antimeridian (`ogr2ogr -wrapdateline OUT.geojson IN.geojson`)",
                &self.long,
            ),
        ];
        notes.into_iter().flatten()
    }
}

impl Sources {
    /// What the readers assumed, and the sources that lie outside the map. One line each, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Notes that count and name the sources on walls. For a unit, give the map as
    /// [that sees it](Map::seen_by).
    ///
    /// # Errors
    /// A cell is outside this map, or memory runs out.
    pub fn notes_on_walls(&self, map: &Map) -> Result<Vec<String>> {
        self.worded_walls(map, &Term::to_string)
    }

    pub(crate) fn worded_walls(
        &self,
        map: &Map,
        word: &dyn Fn(&Term) -> String,
    ) -> Result<Vec<String>> {
        let (mut whole, mut partly) = (Vec::new(), Vec::new());
        for member in &self.members {
            let (cells, mut walls) = (&self.cells[member.cells.clone()], Vec::new());
            for &cell in cells {
                if map.grid.cost(cell)? == WALL {
                    try_push(&mut walls, cell)?;
                }
            }
            if walls.len() == 1 && cells.len() == 1 {
                try_push(&mut whole, self.title(member, map))?;
            } else if !walls.is_empty() {
                let named = walls.iter().map(|&cell| word(&map.area().term(cell)));
                let (count, all, listed) = (walls.len(), cells.len(), some_of(named, 3, " "));
                let title =
                    format!("{} ({count} of {all} cells: {listed})", self.title(member, map));
                try_push(if count == all { &mut whole } else { &mut partly }, title)?;
                if count < all {
                    for label in self.lost_labels(member, |cell| map.grid.cost(cell) == Ok(WALL))? {
                        try_push(&mut whole, format!("label {label} of {}", member.title))?;
                    }
                }
            }
        }
        let notes = [
            note("on a wall, passed over", &whole),
            note("partly on walls, where passed over", &partly),
        ];
        Ok(notes.into_iter().flatten().collect())
    }

    /// The labels of a raster whose cells are all lost, in order.
    fn lost_labels(&self, member: &Member, is_lost: impl Fn(Pos) -> bool) -> Result<Vec<i32>> {
        let range = &member.cells;
        let cells = self.cells[range.clone()].iter().zip(&self.labels[range.clone()]);
        let mut lost = HashSet::new();
        // Values that are no labels have been rounded.
        for (_, &label) in cells.clone().filter(|it| self.label_fault.is_none() && is_lost(*it.0)) {
            lost.try_reserve(1)?;
            lost.insert(label);
        }
        for (&cell, label) in cells {
            if lost.is_empty() {
                break;
            } else if !is_lost(cell) {
                lost.remove(label);
            }
        }
        let mut labels = reserved(lost.len())?;
        labels.extend(lost);
        labels.sort_unstable();
        Ok(labels)
    }

    fn title(&self, member: &Member, map: &Map) -> String {
        match &self.cells[member.cells.clone()] {
            &[cell] if member.title.is_empty() => map.area().outer(cell).to_string(),
            _ => member.title.clone(),
        }
    }

    /// Names the sources whose label no cell can get, since earlier ones have all their cells.
    pub(crate) fn note_on_twins(&self, map: &Map) -> Result<Option<String>> {
        let (mut owners, mut twins) = (HashMap::<Pos, usize>::new(), Vec::new());
        for (place, member) in self.members.iter().enumerate() {
            let cells = &self.cells[member.cells.clone()];
            if let Some(&owner) = cells.first().and_then(|cell| owners.get(cell))
                && cells.iter().all(|cell| owners.contains_key(cell))
            {
                try_push(
                    &mut twins,
                    format!(
                        "{} under {}",
                        self.title(member, map),
                        self.title(&self.members[owner], map)
                    ),
                )?;
                continue;
            }
            for label in self.lost_labels(member, |cell| owners.contains_key(&cell))? {
                try_push(&mut twins, format!("label {label} of {}", member.title))?;
            }
            if place + 1 < self.members.len() {
                // The last is spared this, as it may be a raster of millions.
                owners.try_reserve(cells.len())?;
                cells.iter().for_each(|&cell| _ = owners.entry(cell).or_insert(place));
            }
        }
        Ok(note("on the cell of an earlier source, and so nearest to none", &twins))
    }
}
