//! Times gridhop beside its peers, in turns, and checks every cost.
//!
//! A workload is a function from [`Settings`] to rows of the report. To add one, write a file in
//! `workloads/` and list it in [`workloads::ALL`].

// Every error here means the same thing: a file was missing or an answer was wrong.
#![allow(clippy::missing_errors_doc)]

pub mod baseline;
pub mod chart;
pub mod data;
pub mod maps;
pub mod race;
pub mod report;
pub mod workloads;

pub use race::Settings;
