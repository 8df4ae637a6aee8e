//! The formats of maps, and how a file's is told.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;

use crate::decode::{self, filled_lines, is_blank, words};
use crate::error::{bad_input, quoted};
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
    /// A Netpbm image: PGM, PBM or PPM.
    Pgm,
    /// A map of the Moving AI benchmarks.
    MovingAi,
    /// A Tiled map, in XML or JSON.
    Tiled,
    /// An ASCII grid of ESRI or GRASS.
    Asc,
    /// A `GeoTIFF` raster.
    GeoTiff,
    /// gridhop's own map file.
    Toml,
    /// A JPEG image.
    Jpeg,
    /// The YAML file of a ROS map.
    Ros,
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
        Self::Jpeg,
        Self::Ros,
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
            Self::Jpeg => "jpeg",
            Self::Ros => "ros",
        }
    }

    /// Tells the format: by a binary signature, else by a telling name, else by the first lines.
    pub(crate) fn detect(input: &mut Input, loader: &Loader) -> Result<Self> {
        let head = input.head(1 << 16)?;
        refuse_foreign(&head)?;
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
            [0xFF, 0xD8, 0xFF, ..] => Some(Self::Jpeg),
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
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "yaml" | "yml" => Some(Self::Ros),
            "pgm" | "pbm" | "ppm" | "pnm" => Some(Self::Pgm),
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
            let key_of = |line| {
                let colon = str::find(line, ':').map(|colon| &line[..=colon]);
                colon.or(words(line).next().filter(|_| words(line).count() == 2))
            };
            let found = lines.clone().take(12).filter_map(key_of);
            found.filter(|word| keys.iter().any(|key| word.eq_ignore_ascii_case(key))).count()
        };
        let is_assignment = |line: &str| {
            let key = line.split_once('=').map(|(key, _)| key.trim().trim_matches(['"', '\'']));
            matches!(key, Some("version" | "source" | "floors"))
        };
        let after_brace = text.trim_start_matches(is_blank).strip_prefix('{');
        if matches!(words(&first).next(), Some("p1" | "p2" | "p3" | "p4" | "p5" | "p6"))
            && text.starts_with('P')
            && words(&first).nth(1).is_none_or(|word| !word.starts_with(char::is_alphabetic))
        {
            Self::Pgm
        } else if keys(&["type", "height", "width"]) >= 2 {
            Self::MovingAi
        } else if keys(&["ncols", "nrows", "cellsize"]) >= 2
            || keys(&["north:", "south:", "cols:"]) == 3
        {
            Self::Asc
        } else if keys(&["image:", "resolution:"]) >= 2 {
            Self::Ros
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

/// Names a known format that is not read, which would else pass for bad text.
pub(crate) fn refuse_foreign(head: &[u8]) -> Result<()> {
    const IMAGE: &str = "save it as PNG";
    const RASTER: &str = "convert it with `gdal_translate IN OUT.tif`";
    const PACKED: &str = "unpack it";
    const ARRAY: &str = "save one array of it as .npy or CSV";
    const SHAPES: &str = "turn its shapes into a raster or an image";
    let opening = head[..head.len().min(512)].trim_ascii_start();
    let has = |first: u8, word: &str| {
        opening.first() == Some(&first) && memchr::memmem::find(opening, word.as_bytes()).is_some()
    };
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| head.starts_with(mark));
    let known = [
        (starts(&[b"GIF87a", b"GIF89a"]), "a GIF image", IMAGE),
        (matches!(head, [b'B', b'M', _, _, _, _, 0, 0, ..]), "a BMP image", IMAGE),
        (has(b'R', "WEBPVP8"), "a WebP image", IMAGE),
        (has(0, "ftyp") && !has(0, "jp2"), "a HEIF or AVIF image", IMAGE),
        (starts(&[b"8BPS\0", b"gimp xcf", b"P7\nWIDTH"]), "a Photoshop, GIMP or PAM image", IMAGE),
        (starts(&[b"%PDF-"]), "a PDF document", IMAGE),
        (has(b'<', "<svg"), "an SVG drawing", IMAGE),
        (starts(&[b"\0\0\0\x0cjP", b"\xff\x4f\xff\x51"]), "a JPEG 2000 image", RASTER),
        (
            starts(&[b"\x89HDF", b"CDF\x01", b"CDF\x02", b"\x0e\x03\x13\x01"]),
            "a netCDF or HDF file",
            RASTER,
        ),
        (starts(&[b"SQLite format"]), "a GeoPackage or SQLite database", RASTER),
        (starts(&[b"EHFA_HEADER"]), "an ERDAS Imagine raster", RASTER),
        (
            starts(&[b"DSAA\n", b"DSAA\r", b"DSRB\x04"]) || has(b'D', "\0") && starts(&[b"DSBB"]),
            "a Surfer grid",
            RASTER,
        ),
        (starts(&[b"RUU CROSS SYSTEM"]), "a PCRaster map", RASTER),
        (starts(&[b"GRIB\0", b"SIMPLE  =", b"NITF02."]), "a GRIB, FITS or NITF file", RASTER),
        (
            has(b'E', "samples") && starts(&[b"ENVI"]),
            "an ENVI header",
            "convert its data file to GeoTIFF",
        ),
        (has(b'<', "<VRTDataset"), "a virtual raster (VRT)", RASTER),
        (
            starts(&[b"PK\x03\x04"]),
            "a zip archive, a workbook or .npz",
            "unpack it, or save the sheet as CSV",
        ),
        (
            starts(&[b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh91AY", b"7z\xbc\xaf"]),
            "packed with gzip, zstd, xz, bzip2 or 7z",
            PACKED,
        ),
        (starts(&[b"\xd0\xcf\x11\xe0"]), "an old Excel workbook", ARRAY),
        (
            starts(&[
                b"MATLAB 5.0 MAT",
                b"MATLAB 7.3 MAT",
                b"PAR1\x15",
                b"\x80\x04\x95",
                b"\x80\x05\x95",
            ]),
            "a MATLAB, Parquet or pickle file",
            ARRAY,
        ),
        (starts(&[b"\0\0\x27\x0a"]), "a shapefile", SHAPES),
        (has(b'{', "\"FeatureCollection\""), "GeoJSON", SHAPES),
        (has(b'{', "LDtk Project JSON"), "an LDtk project", "export it for Tiled, or as CSV"),
    ];
    known.iter().find(|it| it.0).map_or(Ok(()), |(_, name, mend)| {
        Err(bad_input!("this is {name}, which gridhop does not read").with_mend(mend))
    })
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
            bad_input!("{} is not a format", quoted(text))
                .with_mend(format!("write one of {}", names.join(", ")))
        })
    }
}
