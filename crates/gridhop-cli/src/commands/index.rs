//! `gridhop index`

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use gridhop_formats::internal::{check_index_file, note_on_empty_index};

use crate::failure::{Result, Status};
use crate::flags::MapFlags;
use crate::index_flags::BudgetFlag;
use crate::save::save;
use crate::terminal;
use crate::unit_flags::check_unit;

/// Build a map's index and save it, for --index-file in path, matrix and batch
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridhop index city.map -o city.index
  gridhop index world.toml -o world.index --index-memory 512
  gridhop batch world.toml trips.csv --index-file world.index

The file is a cache: it serves only this map, rules and unit, and this version of gridhop.")]
pub(super) struct Args {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Build the index of this unit of the map file
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,

    #[command(flatten)]
    budget: BudgetFlag,

    /// The most threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    #[command(flatten)]
    map: MapFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut map = self.map.load()?;
        if let Some(name) = &self.unit {
            check_unit(&map, name)?;
            map = map.seen_by(Some(name), None)?;
        }
        check_index_file(&map, &self.output)?;
        self.budget.apply(&mut map);
        let began = Instant::now();
        map.grid_mut()
            .build_index_with(self.threads.unwrap_or(0), terminal::progress("indexing"))?;
        let report = format!("built in {:.1?}: {}", began.elapsed(), map.grid().index_summary());
        save(&self.output, |progress| map.save_index(&self.output, None, progress))?;
        if self.output.metadata().is_ok_and(|written| written.is_file()) {
            terminal::print(|out| Ok(writeln!(out, "{report}")?))?;
        } else {
            // The index may have gone to standard output.
            terminal::note(report);
        }
        note_on_empty_index(map.grid(), "--index-memory").into_iter().for_each(terminal::note);
        Ok(Status::Answered)
    }
}
