//! `gridhop._core`, the private extension module behind the Python package.
//!
//! The package in `python/gridhop` has the public classes and their docs, and hands this module
//! only tuples and plain C-ordered arrays. `_core.pyi` there lists what is here.

// Python hands over its arguments by value, and names its flags.
#![allow(clippy::needless_pass_by_value, clippy::fn_params_excessive_bools)]

mod allocator;
mod ask;
mod cells;
mod chunks;
mod errors;
mod field;
mod grid;
mod index;
mod job;
mod load;
mod measures;
mod memory;
mod path;
mod pickles;
mod picture;
mod questions;
mod shape;
mod shared;
mod sources;
mod units;
mod watch;
mod wording;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        ask::Options,
        cells::{kind, set_costs, set_kind},
        chunks::{lower, route_ends, step_once},
        field::Field,
        grid::{Grid, PortalId},
        index::{
            build_index, index_budget, index_memory, index_summary, load_index, save_index,
            set_index_budget,
        },
        job::{FieldJob, PathJob},
        load::Loader,
        measures::{heights, lengths, like_nodata, set_lengths, set_slope, slope},
        path::Path,
        pickles::{former_portal_words, kind_codes, pack_kinds, unpack_cells, unpack_kinds},
        questions::{batch, batch_costs, connected, field, line_of_sight, matrix, path, path_cost},
        sources::Sources,
        units::{add_unit, remove_unit, units},
        world::{
            cells_at, cells_in, centres, check_heights, place, restore_coordinates, set_place,
            world_and_lonlat,
        },
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const JUMP: u32 = gridhop::internal::chunks::JUMP;

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| gridhop_cli::run(arguments))
    }
}
