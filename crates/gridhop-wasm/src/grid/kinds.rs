//! Kinds, by their codes, and units.

use gridhop::{Grid, Pos, Unit};
use wasm_bindgen::prelude::wasm_bindgen;

use super::RawGrid;
use crate::bulk::{flat, gathered};
use crate::fault::Result;

#[wasm_bindgen(raw_module = "../glue.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../glue.js').UnitByCodes")]
    pub type UnitByCodes;

    #[wasm_bindgen(js_name = makeUnit)]
    fn make_unit(
        name: &str,
        size: u32,
        codes: &[u8],
        costs: &[f64],
        without: Vec<String>,
    ) -> UnitByCodes;
}

#[wasm_bindgen]
impl RawGrid {
    #[wasm_bindgen(js_name = fromCodes)]
    pub fn from_codes(
        width: u32,
        height: u32,
        floors: u32,
        codes: Vec<u8>,
        costs: &[f64],
    ) -> Result<Self> {
        Ok(Grid::from_codes((width, height, floors), codes, costs)?.into())
    }

    #[wasm_bindgen(js_name = kindCosts)]
    pub fn kind_costs(&self) -> Vec<f64> {
        self.grid.kind_costs().into()
    }

    /// The code of every cell, with `filler` for the [plain ones](Self::plain_cells).
    pub fn codes(&self, filler: u8) -> Result<Vec<u8>> {
        gathered(self.kinds().map(|(_, kind)| kind.unwrap_or(filler)))
    }

    /// The cells that have a cost and no kind.
    #[wasm_bindgen(js_name = plainCells)]
    pub fn plain_cells(&self) -> Result<Vec<u32>> {
        flat(&gathered(self.kinds().filter(|(_, kind)| kind.is_none()).map(|(cell, _)| cell))?)
    }

    pub fn kind(&self, x: u32, y: u32, floor: u32) -> Result<Option<u8>> {
        Ok(self.grid.kind((x, y, floor))?)
    }

    #[wasm_bindgen(js_name = addKind)]
    pub fn add_kind(&mut self, cost: f64, units: Vec<String>, unit_costs: &[f64]) -> Result<u8> {
        let for_units = units.iter().map(String::as_str).zip(unit_costs.iter().copied());
        Ok(self.grid.add_kind(cost, &for_units.collect::<Vec<_>>())?)
    }

    #[wasm_bindgen(js_name = fillKind)]
    pub fn fill_kind(
        &mut self,
        x: u32,
        y: u32,
        floor: u32,
        to_x: u32,
        to_y: u32,
        to_floor: u32,
        code: u8,
    ) -> Result<()> {
        Ok(self.grid.fill_kind((x, y, floor), (to_x, to_y, to_floor), code)?)
    }

    #[wasm_bindgen(js_name = addUnit)]
    pub fn add_unit(
        &mut self,
        name: String,
        size: u32,
        codes: &[u8],
        costs: &[f64],
        without: Vec<String>,
    ) -> Result<()> {
        let unit = without.into_iter().fold(Unit::new(name).with_size(size), Unit::without);
        let own_costs = codes.iter().zip(costs);
        Ok(self
            .grid
            .add_unit(own_costs.fold(unit, |unit, (&at, &cost)| unit.with_cost(at, cost)))?)
    }

    #[wasm_bindgen(js_name = removeUnit)]
    pub fn remove_unit(&mut self, name: &str) -> Result<()> {
        Ok(self.grid.remove_unit(name).map(drop)?)
    }

    pub fn units(&self) -> Vec<UnitByCodes> {
        let describe = |unit: &Unit| {
            let (codes, costs): (Vec<_>, Vec<_>) = unit.costs().unzip();
            make_unit(unit.name(), unit.size(), &codes, &costs, unit.without_names().into())
        };
        self.grid.units().map(describe).collect()
    }
}

impl RawGrid {
    fn kinds(&self) -> impl Iterator<Item = (Pos, Option<u8>)> {
        let size = self.grid.size();
        let cells = (0..size.cells() as usize).map(move |index| size.pos(index));
        cells.map(|cell| (cell, self.grid.kind(cell).ok().flatten()))
    }
}
