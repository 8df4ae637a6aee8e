//! What a grid is asked.

mod answers;
mod field;
mod jobs;
mod options;

use std::ops::ControlFlow;

use gridhop::{Pos, WALL};
use wasm_bindgen::prelude::wasm_bindgen;

use self::answers::{PlainOutcome, outcome};
use self::field::RawField;
use self::jobs::{RawFieldJob, RawPathJob};
use self::options::{Options, query, sources};
use crate::bulk::{listed, positions};
use crate::fault::Result;
use crate::grid::RawGrid;

#[wasm_bindgen]
impl RawGrid {
    pub fn path(&self, from: &[u32], to: &[u32], options: Option<Options>) -> Result<PlainOutcome> {
        let (grid, options) = (&self.grid, options.as_ref());
        let found = query(grid, options).path(sources(from, options), positions(to))?;
        outcome(&found, grid.size())
    }

    /// The commonest question, with no arrays to copy.
    #[wasm_bindgen(js_name = plainPath)]
    pub fn plain_path(&self, x: u32, y: u32, to_x: u32, to_y: u32) -> Result<PlainOutcome> {
        self.path(&[x, y, 0], &[to_x, to_y, 0], None)
    }

    #[wasm_bindgen(js_name = pathCost)]
    pub fn path_cost(&self, from: &[u32], to: &[u32], options: Option<Options>) -> Result<f64> {
        let options = options.as_ref();
        let cost = query(&self.grid, options).path_cost(sources(from, options), positions(to))?;
        Ok(cost.unwrap_or(WALL))
    }

    pub fn connected(&self, from: &[u32], to: &[u32], options: Option<Options>) -> Result<bool> {
        let options = options.as_ref();
        Ok(query(&self.grid, options).connected(sources(from, options), positions(to))?)
    }

    #[wasm_bindgen(js_name = lineOfSight)]
    pub fn line_of_sight(
        &self,
        x: u32,
        y: u32,
        floor: u32,
        to_x: u32,
        to_y: u32,
        to_floor: u32,
        options: Option<Options>,
    ) -> Result<bool> {
        let query = query(&self.grid, options.as_ref());
        Ok(query.line_of_sight((x, y, floor), (to_x, to_y, to_floor))?)
    }

    pub fn field(&self, is_to: bool, ends: &[u32], options: Option<Options>) -> Result<RawField> {
        let (query, ends) = (query(&self.grid, options.as_ref()), sources(ends, options.as_ref()));
        Ok(RawField(if is_to { query.field_to(ends) } else { query.field_from(ends) }?))
    }

    pub fn matrix(&self, from: &[u32], to: &[u32], options: Option<Options>) -> Result<Vec<f64>> {
        let (from, to) = (listed(positions(from))?, listed(positions(to))?);
        Ok(query(&self.grid, options.as_ref()).matrix(&from, &to)?.into_costs())
    }

    pub fn batch(&self, ends: &[u32], options: Option<Options>) -> Result<Vec<PlainOutcome>> {
        let found = query(&self.grid, options.as_ref()).batch(&pairs(ends)?)?;
        found.iter().map(|found| outcome(found, self.grid.size())).collect()
    }

    #[wasm_bindgen(js_name = batchCosts)]
    pub fn batch_costs(&self, ends: &[u32], options: Option<Options>) -> Result<Vec<f64>> {
        Ok(query(&self.grid, options.as_ref()).batch_costs(&pairs(ends)?)?)
    }

    #[wasm_bindgen(js_name = startPath)]
    pub fn start_path(
        &self,
        from: &[u32],
        to: &[u32],
        options: Option<Options>,
    ) -> Result<RawPathJob> {
        let options = options.as_ref();
        let job = query(&self.grid, options).start_path(sources(from, options), positions(to))?;
        Ok(RawPathJob { job, size: self.grid.size() })
    }

    #[wasm_bindgen(js_name = startField)]
    pub fn start_field(
        &self,
        is_to: bool,
        ends: &[u32],
        options: Option<Options>,
    ) -> Result<RawFieldJob> {
        let (query, ends) = (query(&self.grid, options.as_ref()), sources(ends, options.as_ref()));
        let job = if is_to { query.start_field_to(ends) } else { query.start_field_from(ends) };
        Ok(RawFieldJob(job?))
    }

    #[wasm_bindgen(js_name = buildIndex)]
    pub fn build_index(&mut self, unit: Option<String>, budget_mib: f64) -> Result<()> {
        let unwatched = |_, _| ControlFlow::Continue(());
        self.grid.set_index_budget(Some((budget_mib * f64::from(1 << 20)) as usize));
        Ok(match unit {
            Some(unit) => self.grid.build_unit_index(&unit, 1, unwatched),
            None => self.grid.build_index_with(1, unwatched),
        }?)
    }
}

fn pairs(ends: &[u32]) -> Result<Vec<(Pos, Pos)>> {
    let pair = |&[x, y, floor, to_x, to_y, to_floor]: &[u32; 6]| {
        (Pos::new(x, y, floor), Pos::new(to_x, to_y, to_floor))
    };
    listed(ends.as_chunks().0.iter().map(pair))
}
