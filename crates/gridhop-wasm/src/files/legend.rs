//! What a map's legend says of a value, asked after its cells have left for the other module.

use gridhop::{Error, Grid};
use gridhop_formats::{Map, internal};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::fault::Result;

#[wasm_bindgen(raw_module = "../glue.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../glue.js').KindMeaning")]
    pub type KindMeaning;

    #[wasm_bindgen(js_name = makeKindMeaning)]
    fn make_meaning(code: Option<u8>, cost: f64, units: Vec<String>, costs: &[f64]) -> KindMeaning;
}

#[wasm_bindgen]
pub struct RawLegend {
    packed: String,
    kind_costs: Vec<f64>,
}

impl RawLegend {
    pub fn of(map: &Map) -> Self {
        Self { packed: internal::pack_kinds(map), kind_costs: map.grid().kind_costs().into() }
    }
}

#[wasm_bindgen]
impl RawLegend {
    pub fn meaning(&self, value: &str) -> Result<KindMeaning> {
        let any_kind = self.kind_costs.iter().position(|cost| !cost.is_nan());
        let one_cell = vec![any_kind.ok_or(Error::NoKinds)? as u8];
        let grid = Grid::from_codes((1, 1), one_cell, &self.kind_costs)?;
        let mut map = internal::unpack_kinds(grid, &self.packed)?;
        let code = map.kind_code(value)?;
        let own_costs = map.grid().units().filter_map(|unit| {
            Some((unit.name().to_owned(), unit.costs().find(|own| own.0 == code)?.1))
        });
        let (units, costs): (Vec<_>, Vec<_>) = own_costs.unzip();
        let cost = map.grid().kind_costs()[usize::from(code)];
        let is_known = self.kind_costs.get(usize::from(code)).is_some_and(|cost| !cost.is_nan());
        Ok(make_meaning(is_known.then_some(code), cost, units, &costs))
    }
}
