//! Text, CSV, `.npy`, Moving AI and TOML maps; points, query and contest files; output.

mod contest;
mod csv;
mod kinds;
mod legend;
mod lists;
mod map_file;
mod misreads;
mod movingai;
mod npy;
mod output;
mod pictures;
mod progress;
mod text;
mod units;

use gridhop::WALL;
use gridhop_formats::{Error, Format, Loader, Map};

const W: f64 = WALL;

/// A loader with these `KEY=MEANING` entries.
fn warnings_of(map: &Map) -> Vec<String> {
    gridhop_formats::internal::warnings(map, ToString::to_string)
}

fn legend(entries: &[&str]) -> Loader {
    entries.iter().fold(Loader::new(), |loader, entry| {
        let (key, meaning) = entry.rsplit_once('=').unwrap();
        loader.cell(key, meaning.parse().unwrap()).unwrap()
    })
}

fn read(format: Format, content: impl AsRef<[u8]>) -> Result<Map, Error> {
    Loader::new().format(format).read(content.as_ref())
}

/// The costs, a row at a time, floor after floor.
fn rows(map: &Map) -> Vec<Vec<f64>> {
    let costs: Vec<f64> = map.grid().costs().collect();
    costs.chunks(map.grid().size().width as usize).map(<[f64]>::to_vec).collect()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

/// The same text as editors, Windows and web pages save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let around = |before: &str, after: &str| {
        text.lines().flat_map(|line| [before, line, after, "\n"]).collect::<String>().into()
    };
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\n\n{}\n \n", text.replace('\n', "\n\n")).into(),
        format!("```text\n{text}```\n").into(),
        around("", "  "),
        around("    ", ""),
        around("\u{a0}\u{3000}", "\u{a0}"),
    ]
}
