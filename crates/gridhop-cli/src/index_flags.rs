//! The flags that say which index a command has.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use gridhop::{IndexUse, Query};
use gridhop_formats::Map;
use gridhop_formats::internal::offer_index;

use crate::failure::Result;
use crate::flags::one_of;
use crate::terminal;
use crate::unit_flags::UnitFlags;

#[derive(Args)]
pub(crate) struct BudgetFlag {
    /// The most memory for an index, while it is built too [default: half of what the machine or its container has, up to 4096]
    #[arg(long, value_name = "MIB", value_parser = mebibytes, allow_negative_numbers = true)]
    index_memory: Option<usize>,
}

fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let number = text.parse::<f64>().ok().filter(|&number| number >= 0.0);
    let bytes = number.map(|number| (number * f64::from(1 << 20)) as usize);
    bytes.ok_or("give a number of mebibytes, such as 512")
}

impl BudgetFlag {
    pub(crate) fn apply(&self, map: &mut Map) {
        map.grid_mut().set_index_budget(self.index_memory);
    }
}

#[derive(Args)]
pub(crate) struct SavedIndexFlags {
    /// Use the index that `gridhop index` saved; one that does not suit the map is passed over with a note
    #[arg(long, value_name = "FILE")]
    index_file: Option<PathBuf>,

    #[command(flatten)]
    budget: BudgetFlag,
}

impl SavedIndexFlags {
    /// The file is a cache, so nothing that is wrong with it stops the command.
    pub(crate) fn open(&self, map: &mut Map, unit: &UnitFlags) -> Result<()> {
        self.budget.apply(map);
        let Some(name) = &self.index_file else { return Ok(()) };
        map.protect(name);
        unit.check(map)?;
        let note = if unit.has_own_size(map) {
            let offered = offer_index(map, name, unit.name(), |_, _| ControlFlow::Continue(()));
            // A search may do with less memory than the index.
            offered.unwrap_or_else(|error| Some(error.to_string()))
        } else {
            let fault = "no saved index serves --size: give that size to a unit in the map file";
            Some(format!("{}: {fault}\n  answering without it", name.display()))
        };
        note.into_iter().for_each(terminal::note);
        Ok(())
    }
}

/// Those of the commands that ask many questions.
#[derive(Args)]
pub(crate) struct IndexFlags {
    /// Whether to use an index, and build one if there is none; auto does so where the map and the questions show that it pays
    #[arg(long, value_name = "WHEN", value_parser = one_of(IndexUse::ALL), default_value = "auto")]
    index: IndexUse,

    #[command(flatten)]
    saved: SavedIndexFlags,
}

impl IndexFlags {
    pub(crate) fn open(&self, map: &mut Map, unit: &UnitFlags) -> Result<()> {
        if self.index == IndexUse::Never { Ok(()) } else { self.saved.open(map, unit) }
    }

    pub(crate) fn apply<'a>(&self, query: Query<'a>) -> Query<'a> {
        query.index(self.index)
    }
}
