//! `gridhop completions` and `gridhop man`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::failure::{Failure, Result, Status};
use crate::terminal;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(gridhop completions bash)
  gridhop completions fish > ~/.config/fish/completions/gridhop.fish")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<Status> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gridhop", &mut script);
        terminal::print(|out| Ok(out.write_all(&script)?))?;
        Ok(Status::Answered)
    }
}

/// Print the man page of gridhop, or of one command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridhop man path | man -l -
  gridhop man > ~/.local/share/man/man1/gridhop.1")]
pub(super) struct Man {
    /// The command
    command: Option<String>,
}

impl Man {
    pub(super) fn run(self) -> Result<Status> {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let page = match &self.command {
            None => &root,
            Some(name) => root.find_subcommand(name).ok_or_else(|| {
                Failure::new(format!("there is no command {name:?}; gridhop --help lists them"))
            })?,
        };
        terminal::print(|out| Ok(clap_mangen::Man::new(page.clone()).render(out)?))?;
        Ok(Status::Answered)
    }
}
