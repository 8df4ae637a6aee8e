//! The compressions of TIFF, each as a stream.

use std::io::{self, Read};

use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use crate::Result;
use crate::error::bad_input;
use crate::read::compression;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Codec {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

impl Codec {
    pub(super) fn from_tag(number: u64) -> Result<Self> {
        let name = match number {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstd),
            2..=4 => "CCITT".into(),
            6 | 7 => "JPEG".into(),
            34887 => "LERC".into(),
            34925 => "LZMA".into(),
            50001 => "WebP".into(),
            _ => format!("number {number}"),
        };
        Err(bad_input!("the compression is {name}, which gridhop does not read")
            .with_mend("convert the file: gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif"))
    }

    /// A bound on the bytes that one stored byte can stand for.
    pub(super) fn greatest_ratio(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => 1032,
            Self::Lzw => 4096,
            Self::Zstd => 32768,
        }
    }

    pub(super) fn open(self, input: &[u8]) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::None => Box::new(input),
            Self::Deflate => compression::zlib(input),
            Self::Zstd => compression::zstd(input)?,
            Self::PackBits => Box::new(PackBits { input, left: 0, repeated: None }),
            Self::Lzw => {
                // Some writers leave out the end code, so nothing may be decoded ahead of need.
                let lzw = Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
                Box::new(Lzw { input, decoder: lzw.with_yield_on_full_buffer(true).build() })
            }
        })
    }
}

struct Lzw<'a> {
    input: &'a [u8],
    decoder: weezl::decode::Decoder,
}

impl Read for Lzw<'_> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.input, output);
            self.input = &self.input[step.consumed_in..];
            let goes_on = matches!(step.status.map_err(io::Error::other)?, LzwStatus::Ok);
            if step.consumed_out > 0 || !goes_on || output.is_empty() {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct PackBits<'a> {
    input: &'a [u8],
    /// The bytes still to give of the current run.
    left: usize,
    repeated: Option<u8>,
}

impl Read for PackBits<'_> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            (self.left, self.repeated, self.input) = match self.input {
                [128, rest @ ..] => (0, None, rest),
                [head @ ..128, rest @ ..] => (usize::from(*head) + 1, None, rest),
                [head, byte, rest @ ..] => (257 - usize::from(*head), Some(*byte), rest),
                _ => return Ok(0),
            };
        }
        let wanted = self.left.min(output.len());
        let given = match self.repeated {
            Some(byte) => io::repeat(byte).read(&mut output[..wanted])?,
            None => self.input.read(&mut output[..wanted])?,
        };
        self.left -= given;
        Ok(given)
    }
}
