//! Reading and updating a field. A cell goes out as its index, or -1 for none.

use gridhop::{Field, Pos};
use wasm_bindgen::prelude::wasm_bindgen;

use super::answers::{PlainPath, path};
use crate::bulk::{BAND, Costs, gathered, listed, positions};
use crate::fault::Result;
use crate::grid::RawGrid;

#[wasm_bindgen]
pub struct RawField(pub(crate) Field);

#[wasm_bindgen]
impl RawField {
    pub fn cost(&self, x: u32, y: u32, floor: u32) -> Result<f64> {
        Ok(self.0.cost((x, y, floor))?)
    }

    pub fn next(&self, x: u32, y: u32, floor: u32) -> Result<i32> {
        self.index(self.0.next((x, y, floor))?)
    }

    pub fn waypoint(&self, x: u32, y: u32, floor: u32) -> Result<i32> {
        self.index(self.0.waypoint((x, y, floor))?)
    }

    pub fn nearest(&self, x: u32, y: u32, floor: u32) -> Result<i32> {
        self.index(self.0.nearest((x, y, floor))?)
    }

    #[wasm_bindgen(js_name = nextCells)]
    pub fn next_cells(&self, cells: &[u32]) -> Result<Vec<i32>> {
        let mut indices = listed(std::iter::repeat_n(0, cells.len() / 3))?;
        for (index, cell) in indices.iter_mut().zip(positions(cells)) {
            *index = self.next(cell.x, cell.y, cell.floor)?;
        }
        Ok(indices)
    }

    pub fn path(&self, x: u32, y: u32, floor: u32) -> Result<Option<PlainPath>> {
        self.0.path((x, y, floor))?.map(|found| path(&found, false, self.0.size())).transpose()
    }

    /// The x, y, floor and cost of each cell that has a route.
    pub fn reached(&self) -> Result<Vec<f64>> {
        let numbers = |(at, cost): (Pos, f64)| [at.x.into(), at.y.into(), at.floor.into(), cost];
        gathered(self.0.reached().flat_map(numbers))
    }

    #[wasm_bindgen(js_name = writeCosts)]
    pub fn write_costs(&self, out: &Costs) -> Result<()> {
        let size = self.0.size();
        let (width, rows) = (size.width as usize, (size.height * size.floors) as usize);
        // Labels are kept by tiles of eight rows.
        let band_rows = (BAND / width).max(1).next_multiple_of(8).min(rows);
        let mut band = listed(std::iter::repeat_n(0.0, band_rows * width))?;
        for first in (0..rows).step_by(band_rows) {
            band.truncate((rows - first) * width);
            self.0.write_costs(first, &mut band)?;
            out.set(&band, first * width);
        }
        Ok(())
    }

    pub fn update(&mut self, grid: &RawGrid) -> Result<()> {
        Ok(self.0.update(&grid.grid)?)
    }

    #[wasm_bindgen(js_name = updateBy)]
    pub fn update_by(&mut self, grid: &RawGrid, work: f64) -> Result<bool> {
        Ok(self.0.update_by(&grid.grid, work as u64)?)
    }
}

impl RawField {
    fn index(&self, cell: Option<Pos>) -> Result<i32> {
        cell.map_or(Ok(-1), |cell| Ok(self.0.size().index(cell)? as i32))
    }
}
