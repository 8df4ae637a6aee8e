//! Routes and fields drawn in characters, for people.

mod field;
mod route;
mod view;

pub(crate) use field::field;
pub(crate) use route::Route;

/// "1 step", "2 steps".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
