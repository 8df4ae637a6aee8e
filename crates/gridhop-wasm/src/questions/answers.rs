//! Paths as plain objects, which hold nothing of the module's memory.

use gridhop::{Jump, Outcome, Path, Size};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::bulk::{flat, listed};
use crate::fault::Result;

#[wasm_bindgen(raw_module = "../glue.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../types.js').Path | import('../types.js').Reason")]
    pub type PlainOutcome;

    #[wasm_bindgen(typescript_type = "import('../types.js').Path")]
    pub type PlainPath;

    #[wasm_bindgen(js_name = makePath)]
    fn make_path(
        is_closest: bool,
        is_partial: bool,
        cost: f64,
        cells: &[u32],
        costs: &[f64],
        floors: u32,
    ) -> PlainPath;

    #[wasm_bindgen(js_name = setWaypoints)]
    fn set_waypoints(path: &PlainPath, cells: &[u32], floors: u32);

    #[wasm_bindgen(js_name = addJump)]
    fn add_jump(path: &PlainPath, index: usize, name: Option<&str>);
}

/// A path, or the reason why there is none.
pub fn outcome(outcome: &Outcome, size: Size) -> Result<PlainOutcome> {
    let value: JsValue = match outcome {
        Outcome::Found(found) => path(found, false, size)?.into(),
        Outcome::Closest(closest) => path(closest, true, size)?.into(),
        Outcome::None(reason) => reason.name().into(),
    };
    Ok(value.into())
}

pub fn path(path: &Path, is_closest: bool, size: Size) -> Result<PlainPath> {
    let (cells, costs) = (flat(path.cells())?, listed(path.costs())?);
    let plain = make_path(is_closest, path.is_partial(), path.cost(), &cells, &costs, size.floors);
    if !path.waypoints().is_empty() {
        set_waypoints(&plain, &flat(path.waypoints())?, size.floors);
    }
    path.jumps().iter().for_each(|jump: &Jump| add_jump(&plain, jump.index(), jump.name()));
    Ok(plain)
}
