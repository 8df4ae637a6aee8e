//! The formats of maps, and how a file's is told.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use crate::decode::{self, filled_lines, is_blank, words};
use crate::error::quoted;
use crate::input::Input;
use crate::{Error, Loader, Result};

/// A format that maps are read from. It parses from, and displays as, the words of `--format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One character a cell.
    Text,
    /// A table, split by commas, semicolons, tabs or spaces.
    Csv,
    /// A `NumPy` array of two or three dimensions.
    Npy,
    /// A PNG image.
    Png,
    /// A Netpbm grey image.
    Pgm,
    /// A map of the Moving AI benchmarks.
    MovingAi,
    /// A Tiled map, in XML or JSON.
    Tiled,
    /// An ESRI ASCII grid.
    Asc,
    /// A `GeoTIFF` raster.
    GeoTiff,
    /// gridhop's own map file.
    Toml,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Text,
        Self::Csv,
        Self::Npy,
        Self::Png,
        Self::Pgm,
        Self::MovingAi,
        Self::Tiled,
        Self::Asc,
        Self::GeoTiff,
        Self::Toml,
    ];

    /// Its word for `--format`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Csv => "csv",
            Self::Npy => "npy",
            Self::Png => "png",
            Self::Pgm => "pgm",
            Self::MovingAi => "movingai",
            Self::Tiled => "tiled",
            Self::Asc => "asc",
            Self::GeoTiff => "geotiff",
            Self::Toml => "toml",
        }
    }

    /// Tells the format: by a binary signature, else by a telling name, else by the first lines.
    pub(crate) fn detect(input: &mut Input, loader: &Loader) -> Result<Self> {
        let head = input.head(1 << 16)?;
        let name = input.path.as_deref().map(extension).unwrap_or_default();
        if let Some(format) = Self::by_signature(&head).or_else(|| Self::by_extension(&name)) {
            return Ok(format);
        }
        let text = decode::read_text(std::io::Cursor::new(&head), 0)?;
        // A row or a number that is cut off would look ragged or malformed.
        let whole = text.rfind('\n').or_else(|| text.rfind([',', ';', '\t', ' ']));
        let end = whole.filter(|_| (head.len() as u64) < input.len).unwrap_or(text.len());
        Ok(Self::by_text(&text[..end], loader))
    }

    fn by_signature(head: &[u8]) -> Option<Self> {
        match head {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Self::Npy),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::GeoTiff),
            _ => None,
        }
    }

    /// `.txt`, `.map` and `.asc` are left to the content: several formats go by those names.
    fn by_extension(extension: &str) -> Option<Self> {
        match extension {
            "csv" | "tsv" => Some(Self::Csv),
            "npy" => Some(Self::Npy),
            "png" => Some(Self::Png),
            "pgm" => Some(Self::Pgm),
            "tmx" | "tmj" | "json" => Some(Self::Tiled),
            "tif" | "tiff" => Some(Self::GeoTiff),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    fn by_text(text: &str, loader: &Loader) -> Self {
        let lines = filled_lines(text).map(|(_, line)| line.trim_start_matches(is_blank));
        let first = lines.clone().next().unwrap_or("").to_ascii_lowercase();
        // In a map whose spaces are floor, a header's key could be a row of portals; two cannot.
        let keys = |keys: &[&str]| {
            let key_of = |line| words(line).next().filter(|_| words(line).count() == 2);
            let found = lines.clone().take(12).filter_map(key_of);
            found.filter(|word| keys.iter().any(|key| word.eq_ignore_ascii_case(key))).count()
        };
        let is_assignment = |line: &str| {
            let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
            matches!(key, Some("version" | "source" | "floors"))
        };
        let after_brace = text.trim_start_matches(is_blank).strip_prefix('{');
        if matches!(words(&first).next(), Some("p2" | "p5")) && text.starts_with('P') {
            Self::Pgm
        } else if keys(&["type", "height", "width"]) >= 2 {
            Self::MovingAi
        } else if keys(&["ncols", "nrows", "cellsize"]) >= 2 {
            Self::Asc
        } else if ["<?xml", "<map", "<!"].iter().any(|start| first.starts_with(start))
            || after_brace.is_some_and(|rest| rest.trim_start().starts_with('"'))
        {
            Self::Tiled
        } else if lines.clone().any(is_assignment) {
            Self::Toml
        } else if crate::read::is_table(text, loader) {
            Self::Csv
        } else {
            Self::Text
        }
    }
}

/// In lower case; empty where there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|format| format.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
            Error::input(format!("{} is not a format", quoted(text)))
                .with_mend(format!("write one of {}", names.join(", ")))
        })
    }
}
