//! The commands, one a file.

mod batch;
mod field;
mod index;
mod info;
mod manual;
mod matrix;
mod path;
mod solve;

use clap::{Parser, Subcommand};

use crate::failure::{Result, Status};

/// Exact shortest paths on grids with terrain costs and teleports
#[derive(Parser)]
#[command(name = "gridhop", bin_name = "gridhop", version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  gridhop solve cases.txt --show
  gridhop path maze.txt
  gridhop field costs.npy --to 40,9 -o field.npy
  gridhop info level.toml

A position is x,y or x,y,floor, counted from 0 at the top left; x is the column.
Exit status: 0 answered, 1 no path or a failed --check, 2 bad input or usage.")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Path(path::Args),
    Field(field::Args),
    Matrix(matrix::Args),
    Batch(batch::Args),
    Index(index::Args),
    Info(info::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub(crate) fn run(self) -> Result<Status> {
        match self.command {
            Command::Solve(args) => args.run(),
            Command::Path(args) => args.run(),
            Command::Field(args) => args.run(),
            Command::Matrix(args) => args.run(),
            Command::Batch(args) => args.run(),
            Command::Index(args) => args.run(),
            Command::Info(args) => args.run(),
            Command::Completions(args) => args.run(),
            Command::Man(args) => args.run(),
        }
    }
}
