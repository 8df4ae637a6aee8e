//! The `gridhop` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    gridhop_cli::run(std::env::args_os()).into()
}
