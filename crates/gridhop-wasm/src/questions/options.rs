//! The options of a question. Their lists come a band at a time, as a copy for which memory lacked
//! would trap while the grid is borrowed, and leave it so.

use std::iter::from_fn;

use gridhop::{Grid, Pos, Query, Source};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::bulk::{Numbers, Reader, positions};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('../options.js').CheckedOptions")]
    pub type Options;

    #[wasm_bindgen(method, getter)]
    fn unit(this: &Options) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Options) -> Option<u32>;
    #[wasm_bindgen(method, getter, js_name = maxCost)]
    fn max_cost(this: &Options) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn avoid(this: &Options) -> Option<Numbers>;
    #[wasm_bindgen(method, getter, js_name = stopAt)]
    fn stop_at(this: &Options) -> Option<Numbers>;
    /// The x, y, floor and cost of each.
    #[wasm_bindgen(method, getter)]
    fn penalty(this: &Options) -> Option<Numbers>;
    #[wasm_bindgen(method, getter)]
    fn without(this: &Options) -> Option<Vec<String>>;
    #[wasm_bindgen(method, getter)]
    fn within(this: &Options) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn closest(this: &Options) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn waypoints(this: &Options) -> Option<bool>;
    #[wasm_bindgen(method, getter, js_name = startingCosts)]
    fn starting_costs(this: &Options) -> Option<Numbers>;
}

pub fn query<'a>(grid: &'a Grid, options: Option<&Options>) -> Query<'a> {
    let mut query = grid.query();
    let Some(options) = options else { return query };
    query = options.unit().into_iter().fold(query, Query::unit);
    query = options.size().into_iter().fold(query, Query::size);
    query = options.max_cost().into_iter().fold(query, Query::max_cost);
    query = options.within().into_iter().fold(query, Query::within);
    query = options.without().unwrap_or_default().into_iter().fold(query, Query::without);
    let mut penalty = Reader::of(options.penalty());
    query
        .penalty(from_fn(|| Some((next_cell(&mut penalty)?, penalty.next()?))))
        .avoid(cells(options.avoid()))
        .stop_at(cells(options.stop_at()))
        .closest(options.closest().unwrap_or_default())
        .waypoints(options.waypoints().unwrap_or_default())
}

/// These positions with their starting costs.
pub fn sources(cells: &[u32], options: Option<&Options>) -> impl Iterator<Item = Source> {
    let mut costs = Reader::of(options.and_then(Options::starting_costs));
    positions(cells).map(move |cell| Source::new(cell, costs.next().unwrap_or(0.0)))
}

fn cells(numbers: Option<Numbers>) -> impl Iterator<Item = Pos> {
    let mut numbers = Reader::of(numbers);
    from_fn(move || next_cell(&mut numbers))
}

fn next_cell(numbers: &mut Reader) -> Option<Pos> {
    Some(Pos::new(numbers.next()? as u32, numbers.next()? as u32, numbers.next()? as u32))
}
