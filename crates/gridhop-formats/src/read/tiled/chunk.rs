//! The tiles of a layer, decoded as a stream, so that no encoding can ask for memory.

use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use ruzstd::decoding::StreamingDecoder;

use super::tree::Node;
use crate::error::{bad_input, quoted};
use crate::memory::reserved;
use crate::progress::Progress;
use crate::{Error, Result};

/// A rectangle of tiles: a whole layer, or one piece of a layer of an infinite map.
pub(super) struct Chunk<'a> {
    left: i64,
    top: i64,
    width: u32,
    height: u32,
    encoding: Option<&'a str>,
    compression: Option<&'a str>,
    /// The node that holds the tiles.
    body: &'a Node,
    progress: Progress<'a>,
}

impl<'a> Chunk<'a> {
    /// All chunks of a tile layer, moved by `shift`. `size` serves where a layer states none.
    pub(super) fn all(
        layer: &'a Node,
        size: (u32, u32),
        infinite: bool,
        shift: (i64, i64),
        progress: Progress<'a>,
    ) -> Result<Vec<Self>> {
        let format = layer.child("data").unwrap_or(layer);
        let (encoding, compression) = (format.get("encoding"), format.get("compression"));
        let chunk = |place: &Node, body| {
            Ok(Self {
                left: shift.0 + i64::from(place.whole::<i32>("x")?.unwrap_or(0)),
                top: shift.1 + i64::from(place.whole::<i32>("y")?.unwrap_or(0)),
                width: place.whole("width")?.unwrap_or(size.0),
                height: place.whole("height")?.unwrap_or(size.1),
                encoding,
                compression,
                body,
                progress,
            })
        };
        let is_blank = format.gids.is_empty() && text_of(format).is_empty();
        if format.child("chunk").is_some() || (infinite && is_blank) {
            format.children("chunk").map(|node| chunk(node, node)).collect()
        } else {
            Ok(vec![chunk(layer, format)?])
        }
    }

    /// The column and the row just after it.
    pub(super) fn end(&self) -> (i64, i64) {
        (self.left + i64::from(self.width), self.top + i64::from(self.height))
    }

    pub(super) fn tiles(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Calls `visit(x, y, gid)` for each tile that is not empty. The gid keeps its flip bits.
    pub(super) fn for_each(
        &self,
        mut visit: impl FnMut(i64, i64, u32) -> Result<()>,
    ) -> Result<()> {
        let (width, height) = (self.width, self.height);
        let (mut x, mut y) = (0, 0);
        self.decode(|gid| {
            if y == height || width == 0 {
                return Err(bad_input!("the data holds more than its {width}×{height} tiles"));
            }
            let (column, row) = (self.left + i64::from(x), self.top + i64::from(y));
            let is_tile = |gid| gid & super::tileset::GID_MASK != 0;
            gid.and_then(|gid| if is_tile(gid) { visit(column, row, gid) } else { Ok(()) })
                .map_err(|error| error.about(format!("column {column}, row {row}")))?;
            (x, y) = if x + 1 == width { (0, y + 1) } else { (x + 1, y) };
            self.progress.tick(1)
        })?;
        let count = u64::from(y) * u64::from(width) + u64::from(x);
        if count < self.tiles() {
            return Err(bad_input!(
                "the data is cut short: it holds {count} of {width}×{height} tiles"
            ));
        }
        Ok(())
    }

    /// Hands over each gid, or the fault in its place.
    fn decode(&self, mut take: impl FnMut(Result<u32>) -> Result<()>) -> Result<()> {
        let text = text_of(self.body);
        match self.encoding {
            _ if text.is_empty() => self.body.gids.iter().try_for_each(|&gid| take(Ok(gid))),
            Some("csv") => text
                .split(|c: char| c == ',' || c.is_whitespace())
                .filter(|word| !word.is_empty())
                .try_for_each(|word| {
                    let fault = |_| bad_input!("{} is not a tile number", quoted(word));
                    take(word.parse().map_err(fault))
                }),
            Some("base64") => {
                let mut digits = String::new();
                digits.try_reserve_exact(text.len())?;
                digits.extend(text.split_whitespace());
                let mut bytes = reserved(base64::decoded_len_estimate(digits.len()))?;
                STANDARD_PAD_INDIFFERENT
                    .decode_vec(digits, &mut bytes)
                    .map_err(|error| bad_input!("the base64 data is damaged: {error}"))?;
                read_gids(self.decompress(&bytes)?, |gid| take(Ok(gid)))
            }
            other => {
                Err(bad_input!("the encoding {} is not csv or base64", quoted(other.unwrap_or(""))))
            }
        }
    }

    fn decompress<'b>(&self, bytes: &'b [u8]) -> Result<Box<dyn Read + 'b>> {
        match self.compression {
            None => Ok(Box::new(bytes)),
            Some("gzip") => Ok(Box::new(flate2::bufread::GzDecoder::new(bytes))),
            Some("zlib") => Ok(Box::new(flate2::bufread::ZlibDecoder::new(bytes))),
            // This refuses a frame whose window is over 128 MiB, as `zstd` itself does.
            Some("zstd") => Ok(Box::new(StreamingDecoder::new(bytes).map_err(|it| damaged(&it))?)),
            Some(other) => {
                Err(bad_input!("the compression {} is not gzip, zlib or zstd", quoted(other)))
            }
        }
    }
}

fn text_of(node: &Node) -> &str {
    node.get("data").unwrap_or_else(|| node.text.trim())
}

fn read_gids(mut reader: impl Read, mut take: impl FnMut(u32) -> Result<()>) -> Result<()> {
    let mut block = Vec::new();
    loop {
        block.clear();
        reader.by_ref().take(1 << 16).read_to_end(&mut block).map_err(|error| damaged(&error))?;
        match block.as_chunks() {
            ([], []) => return Ok(()),
            (gids, []) => gids.iter().try_for_each(|&gid| take(u32::from_le_bytes(gid)))?,
            _ => return Err(bad_input!("the data is cut short in the middle of a tile")),
        }
    }
}

fn damaged(error: &dyn Display) -> Error {
    bad_input!("the compressed data is damaged or cut short: {error}")
}
