//! Streaming decompressors. The caller bounds what they give by reading no more than it needs.

use std::io::{self, Read};

#[cfg(feature = "tiled")]
pub(crate) fn gzip(bytes: &[u8]) -> Box<dyn Read + '_> {
    Box::new(flate2::bufread::GzDecoder::new(bytes))
}

pub(crate) fn zlib(bytes: &[u8]) -> Box<dyn Read + '_> {
    Box::new(flate2::bufread::ZlibDecoder::new(bytes))
}

/// Refuses a frame whose window is over 128 MiB, as `zstd` itself does.
pub(crate) fn zstd(bytes: &[u8]) -> io::Result<Box<dyn Read + '_>> {
    Ok(Box::new(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(io::Error::other)?))
}
