//! The `gridhop` command.

fn main() {}
