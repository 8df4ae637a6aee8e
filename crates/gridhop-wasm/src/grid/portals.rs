//! Portals, which JavaScript knows by numbers.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use gridhop::internal::{has_portal, portal_counts};
use gridhop::{Error, Grid, Portal, PortalId, PortalKind};
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawGrid;
use crate::bulk::{flat, positions};
use crate::fault::Result;

#[wasm_bindgen(raw_module = "../glue.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../types.js').Portal")]
    pub type PlainPortal;

    #[wasm_bindgen(js_name = makePortal)]
    fn make_portal(
        id: u32,
        kind: &str,
        cells: &[u32],
        floors: u32,
        cost: f64,
        name: Option<&str>,
        tags: Vec<String>,
    ) -> PlainPortal;
}

/// No number is given twice, so one from another grid names nothing here. Clones share the list,
/// whose numbers rise. Up to half of it may be portals that have been removed.
#[derive(Clone, Default)]
pub struct PortalNumbers(Arc<Vec<(u32, PortalId)>>);

impl PortalNumbers {
    pub fn of(grid: &Grid) -> Self {
        let mut numbers = Self::default();
        grid.portals().for_each(|(id, _)| _ = numbers.add(id));
        numbers
    }

    fn add(&mut self, id: PortalId) -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        let number = NEXT.fetch_add(1, Relaxed);
        Arc::make_mut(&mut self.0).push((number, id));
        number
    }
}

#[wasm_bindgen]
impl RawGrid {
    #[wasm_bindgen(js_name = addPortal)]
    pub fn add_portal(
        &mut self,
        kind: &str,
        cells: &[u32],
        cost: f64,
        name: Option<String>,
        tags: Vec<String>,
    ) -> Result<u32> {
        let mut ends = positions(cells);
        let portal = match (kind, ends.next(), ends.next()) {
            ("link", Some(from), Some(to)) => Portal::link(from, to),
            ("two-way", Some(from), Some(to)) => Portal::two_way(from, to),
            ("forced", Some(from), Some(to)) => Portal::forced(from, to),
            _ => Portal::group(positions(cells)),
        };
        let portal = name.into_iter().fold(portal.with_cost(cost), Portal::with_name);
        let id = self.grid.add_portal(tags.into_iter().fold(portal, Portal::with_tag))?;
        Ok(self.portals.add(id))
    }

    #[wasm_bindgen(js_name = removePortal)]
    pub fn remove_portal(&mut self, number: u32) -> Result<()> {
        let place = self.portals.0.binary_search_by_key(&number, |entry| entry.0);
        let place = place.map_err(|_| Error::UnknownPortal)?;
        self.grid.remove_portal(self.portals.0[place].1)?;
        if self.portals.0.len() > 2 * portal_counts(&self.grid).0 {
            Arc::make_mut(&mut self.portals.0).retain(|&(_, id)| has_portal(&self.grid, id));
        }
        Ok(())
    }

    pub fn portals(&self) -> Result<Vec<PlainPortal>> {
        let describe = |(number, portal): (u32, Portal)| {
            let kind = match portal.kind() {
                PortalKind::Link => "link",
                PortalKind::TwoWay => "two-way",
                PortalKind::Forced => "forced",
                _ => "group",
            };
            let (cells, floors) = (flat(portal.cells())?, self.grid.size().floors);
            let tags = portal.tags().map(String::from).collect();
            Ok(make_portal(number, kind, &cells, floors, portal.cost(), portal.name(), tags))
        };
        let present = |&(number, id)| Some((number, self.grid.portal(id)?));
        self.portals.0.iter().filter_map(present).map(describe).collect()
    }
}
