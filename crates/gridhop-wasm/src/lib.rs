//! The WebAssembly behind the npm package, whose TypeScript in `js/src` checks every argument's type.
//!
//! It is built twice. Both modules can hold and edit a grid; one adds the questions and the other
//! the files. A list of positions crosses as x, y and floor for each.

#![allow(
    clippy::needless_pass_by_value,
    clippy::too_many_arguments,
    unreachable_pub,
    reason = "wasm-bindgen decides the form of what JavaScript calls"
)]

mod allocator;
mod bulk;
mod fault;
#[cfg(feature = "files")]
mod files;
mod grid;
#[cfg(feature = "questions")]
mod questions;
