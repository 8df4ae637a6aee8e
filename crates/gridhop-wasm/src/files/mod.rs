//! Reading and saving maps.

mod contest;
mod legend;
mod loader;
mod wording;

use gridhop_formats::{Map, internal};
use wasm_bindgen::prelude::wasm_bindgen;

use self::legend::RawLegend;
use self::loader::{LoadOptions, loader};
use crate::bulk::{flat, positions};
use crate::fault::Result;
use crate::grid::RawGrid;

#[wasm_bindgen]
extern "C" {
    /// Files by their paths.
    #[wasm_bindgen(typescript_type = "{ get(path: string): Uint8Array | undefined }")]
    pub type Source;

    #[wasm_bindgen(method)]
    fn get(this: &Source, path: &str) -> Option<Vec<u8>>;

    #[wasm_bindgen(typescript_type = "Map<string, Uint8Array>")]
    pub type Saved;

    #[wasm_bindgen(method)]
    fn set(this: &Saved, path: &str, bytes: Vec<u8>);
}

#[wasm_bindgen]
pub struct RawMap(Map);

#[wasm_bindgen]
impl RawMap {
    pub fn load(name: &str, files: &Source, options: &LoadOptions) -> Result<Self> {
        let read = |path: &std::path::Path| files.get(path.to_str()?);
        Ok(Self(internal::load_from_memory(&loader(options)?, name, read)?))
    }

    pub fn grid(&self) -> RawGrid {
        self.0.grid().clone().into()
    }

    pub fn legend(&self) -> RawLegend {
        RawLegend::of(&self.0)
    }

    /// By code, with an empty text for a code that is no kind.
    #[wasm_bindgen(js_name = kindValues)]
    pub fn kind_values(&self) -> Vec<String> {
        let mut values = vec![String::new(); self.0.grid().kind_costs().len()];
        internal::kind_values(&self.0).for_each(|(code, value)| values[usize::from(code)] = value);
        values
    }

    pub fn starts(&self) -> Result<Vec<u32>> {
        flat(self.0.starts())
    }

    pub fn goals(&self) -> Result<Vec<u32>> {
        flat(self.0.goals())
    }

    pub fn notes(&self) -> Vec<String> {
        internal::worded_notes(&self.0, wording::word)
    }
}

#[wasm_bindgen]
pub fn save(
    grid: &RawGrid,
    kind_values: Vec<String>,
    starts: &[u32],
    goals: &[u32],
    name: &str,
    out: &Saved,
) -> Result<()> {
    let mut map = internal::with_kind_values(grid.grid.clone(), &kind_values);
    map.set_starts(positions(starts));
    map.set_goals(positions(goals));
    for (path, bytes) in internal::save_to_memory(&map, name)? {
        out.set(&path.to_string_lossy(), bytes);
    }
    Ok(())
}
