//! Options and cells in errors and notes, as JavaScript spells them.

use gridhop_formats::internal::{Term, worded};
use gridhop_formats::{Error, ErrorKind};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::fault::Fault;

#[wasm_bindgen(raw_module = "../glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = makeFileError)]
    fn make_file_error(message: &str, unknown_value: Option<&str>) -> JsValue;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, js_name = stringify)]
    fn quoted(text: &str) -> String;
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::OutOfMemory => gridhop::Error::OutOfMemory.into(),
            _ => Self(make_file_error(&worded(&error, word), error.unknown_value())),
        }
    }
}

pub fn word(term: &Term) -> String {
    match term {
        Term::Cell(at, size) if size.floors > 1 => format!("[{}, {}, {}]", at.x, at.y, at.floor),
        Term::Cell(at, _) => format!("[{}, {}]", at.x, at.y),
        Term::Legend(entries) => {
            let entries = entries.iter().map(|(key, meaning)| {
                format!("{}: {}", quoted(key), literal(&meaning.to_string()))
            });
            format!("cells: {{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        Term::Option("cell", _) => "cells".into(),
        Term::Option("lengths", Some(value)) => format!("--lengths {value} on the command line"),
        Term::Option(name, Some(value)) => format!("{}: {}", camel_case(name), literal(value)),
        Term::Option(name, None) => camel_case(name),
        other => other.to_string(),
    }
}

fn literal(word: &str) -> String {
    if word.parse().is_ok_and(f64::is_finite) { word.into() } else { quoted(word) }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}
