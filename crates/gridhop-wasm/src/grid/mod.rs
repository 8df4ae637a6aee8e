//! A grid's cells, rules and closed sides.

mod kinds;
mod portals;

use gridhop::{Grid, Rules};
use wasm_bindgen::prelude::wasm_bindgen;

use self::portals::PortalNumbers;
use crate::bulk::{BAND, Costs, Numbers, Reader, listed};
use crate::fault::Result;

#[wasm_bindgen]
#[derive(Clone)]
pub struct RawGrid {
    pub(crate) grid: Grid,
    portals: PortalNumbers,
}

impl From<Grid> for RawGrid {
    fn from(grid: Grid) -> Self {
        Self { portals: PortalNumbers::of(&grid), grid }
    }
}

#[wasm_bindgen]
impl RawGrid {
    pub fn filled(width: u32, height: u32, floors: u32) -> Result<Self> {
        Ok(Grid::filled((width, height, floors), 1.0)?.into())
    }

    #[wasm_bindgen(js_name = fromCosts)]
    pub fn from_costs(width: u32, height: u32, floors: u32, costs: Numbers) -> Result<Self> {
        Ok(Grid::new((width, height, floors), Reader::of(Some(costs)))?.into())
    }

    pub fn copy(&self) -> Self {
        self.clone()
    }

    pub fn size(&self) -> Vec<u32> {
        let size = self.grid.size();
        vec![size.width, size.height, size.floors]
    }

    /// The words for `moves`, `step`, `corners` and `wrap`.
    #[wasm_bindgen(js_name = ruleWords)]
    pub fn rule_words(&self) -> Vec<String> {
        let Rules { moves, step, corners, wrap, .. } = self.grid.rules();
        [moves.name(), step.name(), corners.name(), wrap.name()].map(String::from).into()
    }

    pub fn diagonal(&self) -> f64 {
        self.grid.rules().diagonal
    }

    #[wasm_bindgen(js_name = setRules)]
    pub fn set_rules(
        &mut self,
        moves: &str,
        diagonal: f64,
        step: &str,
        corners: &str,
        wrap: &str,
    ) -> Result<()> {
        let rules = Rules::new(moves.parse()?).with_diagonal(diagonal).with_step(step.parse()?);
        Ok(self.grid.set_rules(rules.with_corners(corners.parse()?).with_wrap(wrap.parse()?))?)
    }

    pub fn cost(&self, x: u32, y: u32, floor: u32) -> Result<f64> {
        Ok(self.grid.cost((x, y, floor))?)
    }

    #[wasm_bindgen(js_name = setCost)]
    pub fn set_cost(&mut self, x: u32, y: u32, floor: u32, cost: f64) -> Result<()> {
        Ok(self.grid.set_cost((x, y, floor), cost)?)
    }

    #[wasm_bindgen(js_name = writeCosts)]
    pub fn write_costs(&self, out: &Costs) {
        let (mut costs, mut band) = (self.grid.costs(), Vec::new());
        for start in (0..costs.len()).step_by(BAND) {
            band.clear();
            band.extend(costs.by_ref().take(BAND));
            out.set(&band, start);
        }
    }

    #[wasm_bindgen(js_name = setClosed)]
    pub fn set_closed(&mut self, x: u32, y: u32, floor: u32, side: &str, on: bool) -> Result<()> {
        Ok(self.grid.set_closed((x, y, floor), side.parse()?, on)?)
    }

    #[wasm_bindgen(js_name = setThinWall)]
    pub fn set_thin_wall(
        &mut self,
        x: u32,
        y: u32,
        floor: u32,
        side: &str,
        on: bool,
    ) -> Result<()> {
        Ok(self.grid.set_thin_wall((x, y, floor), side.parse()?, on)?)
    }

    /// Nothing if no side is closed.
    #[wasm_bindgen(js_name = closedMasks)]
    pub fn closed_masks(&self) -> Result<Option<Vec<u8>>> {
        if self.grid.closed_sides().next().is_none() {
            return Ok(None);
        }
        let size = self.grid.size();
        let mut masks = listed(std::iter::repeat_n(0, size.cells() as usize))?;
        for (cell, side) in self.grid.closed_sides() {
            masks[size.index(cell)?] |= side.bit();
        }
        Ok(Some(masks))
    }

    #[wasm_bindgen(js_name = setClosedMasks)]
    pub fn set_closed_masks(&mut self, masks: &[u8]) -> Result<()> {
        Ok(self.grid.set_closed_masks(masks)?)
    }
}
