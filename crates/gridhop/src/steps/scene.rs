//! A view that owns its map, for work and answers that outlast edits.

use std::sync::Arc;

use super::restrictions::Restrictions;
use super::view::View;
use crate::Result;
use crate::map::Map;
use crate::map::storage::OldPages;
use crate::progress::Watch;

#[derive(Clone)]
pub(crate) struct Scene {
    map: Arc<Map>,
    pub(crate) restrictions: Arc<Restrictions>,
}

impl Scene {
    /// The map as it is now. The restrictions must have been made for that.
    pub(crate) fn new(
        map: &Map,
        restrictions: Arc<Restrictions>,
        watch: Watch<'_>,
    ) -> Result<Self> {
        // The snapshot then shares the map's table of pads.
        View::whole(map, watch)?;
        Ok(Self { map: map.snapshot().into(), restrictions })
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        let pads = self.map.portals.known_pads();
        View { pads, ..View::without_pads(&self.map, &self.restrictions) }
    }

    /// Drops it, but for the pages of its cells.
    pub(crate) fn retire(self, old: &mut OldPages) {
        self.restrictions.altered.iter().for_each(|altered| old.keep(&altered.map.cells.storage));
        // Until the altered map is gone, it shares the pages of the whole one.
        drop(self.restrictions);
        old.keep(&self.map.cells.storage);
    }
}
