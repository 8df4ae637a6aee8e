//! Options and cells in errors and notes, as Python spells them.

use gridhop::Pos;
use gridhop_formats::Map;
use gridhop_formats::internal::{self, Term};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

/// Words a term about a grid of `ndim` dimensions.
pub(crate) fn word(term: &Term, ndim: usize) -> String {
    match term {
        Term::Cell(at, size) if ndim == 3 || size.floors > 1 => {
            format!("({}, {}, {})", at.floor, at.y, at.x)
        }
        Term::Cell(at, _) => format!("({}, {})", at.y, at.x),
        Term::Legend(entries) => {
            let entry = |(key, meaning): &(String, _)| {
                format!("{}: {}", literal(key), literal(&format!("{meaning}")))
            };
            format!("cells={{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Term::Option("cell", _) => "cells=".into(),
        Term::Option(name @ ("lonlat" | "world"), _) => format!("{name}=True"),
        Term::Option("window", _) => {
            "from_xarray, as a slice of rioxarray.open_rasterio(file)".into()
        }
        Term::Option(name, value) => {
            format!("{name}={}", value.as_deref().map(literal).unwrap_or_default())
        }
        other => other.to_string(),
    }
}

/// Words a term about an array whose first cell stands at `origin` in a larger one.
pub(crate) fn word_from(origin: Pos, term: &Term, ndim: usize) -> String {
    match *term {
        Term::Cell(at, size) => {
            word(&Term::Cell(Pos::new(origin.x + at.x, origin.y + at.y, at.floor), size), ndim)
        }
        _ => word(term, ndim),
    }
}

fn literal(word: &str) -> String {
    if word.parse().is_ok_and(f64::is_finite) {
        return word.into();
    }
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\x{:02x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", word.chars().map(escaped).collect::<String>())
}

/// Warns at the line that called the package, which in turn called the extension.
pub(crate) fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = String>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| {
        let warning = std::ffi::CString::new(warning.replace('\0', "\\x00"))?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &warning, 2)
    })
}

/// Warns of what the reader of a map found that its user must not miss.
pub(crate) fn warn_of(py: Python<'_>, map: &Map, ndim: usize) -> PyResult<()> {
    warn(py, internal::warnings(map, |term| word(term, ndim)))
}
