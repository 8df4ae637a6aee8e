//! How one row of stored bytes becomes numbers: predictors, byte order and sample types.

use super::directory::Directory;
use crate::Result;
use crate::error::bad_input;
use crate::geo::tag;
use crate::read::npy::dtype::ieee;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Predictor {
    None,
    /// Each sample is stored as the difference from the one to its left.
    Horizontal,
    /// The row is split into planes of bytes, most significant first, stored as differences.
    FloatingPoint,
}

#[derive(Clone, Copy)]
pub(super) struct Samples {
    kind: Kind,
    bits: usize,
    /// The samples stored together for each pixel, of which the first is read.
    pub(super) interleaved: usize,
    predictor: Predictor,
    is_big_endian: bool,
}

impl Samples {
    pub(super) fn read(directory: &Directory<'_>, may_predict: bool) -> Result<Self> {
        let bits = directory.number(tag::BITS_PER_SAMPLE)?.unwrap_or(1);
        let kind = match (directory.number(tag::SAMPLE_FORMAT)?.unwrap_or(1), bits) {
            (1 | 4, 1..=16 | 32 | 64) => Some(Kind::Unsigned),
            (2, 8 | 16 | 32 | 64) => Some(Kind::Signed),
            (3, 16 | 32 | 64) => Some(Kind::Float),
            _ => None,
        };
        let is_plain =
            directory.values(tag::BITS_PER_SAMPLE)?.integers().all(|other| other == bits)
                && directory.number(tag::FILL_ORDER)? != Some(2);
        let kind = kind.filter(|_| is_plain).ok_or_else(|| {
            bad_input!("gridhop does not read this kind of {bits}-bit sample")
                .with_mend("convert the file: gdal_translate -ot Float32 IN.tif OUT.tif")
        })?;
        let predictor = match directory.number(tag::PREDICTOR)?.filter(|_| may_predict) {
            None | Some(1) => Predictor::None,
            Some(2) if bits % 8 == 0 => Predictor::Horizontal,
            Some(3) if kind == Kind::Float => Predictor::FloatingPoint,
            Some(other) => return Err(bad_input!("predictor {other} does not suit these samples")),
        };
        let is_planar = directory.number(tag::PLANAR_CONFIGURATION)? == Some(2);
        let interleaved = match directory.number(tag::SAMPLES_PER_PIXEL)?.unwrap_or(1) {
            bands @ (0 | 0x1_0000..) => return Err(bad_input!("the raster claims {bands} bands")),
            _ if is_planar => 1,
            bands => bands as usize,
        };
        let is_big_endian = directory.file.is_big_endian;
        Ok(Self { kind, bits: bits as usize, interleaved, predictor, is_big_endian })
    }

    pub(super) fn row_bytes(self, pixels: u32) -> u64 {
        (u64::from(pixels) * (self.interleaved * self.bits) as u64).div_ceil(8)
    }

    /// The nearest number that a sample can hold, where it is a float.
    pub(super) fn rounded(self, number: f64) -> f64 {
        if self.kind == Kind::Float && self.bits == 32 { f64::from(number as f32) } else { number }
    }

    /// Calls `take` with the first sample of each of the row's first `pixels`. Changes the row.
    pub(super) fn decode(
        self,
        row: &mut [u8],
        pixels: usize,
        take: impl FnMut(f64) -> Result<()>,
    ) -> Result<()> {
        match (self.kind, self.bits) {
            (Kind::Unsigned, 8) => {
                self.whole_bytes::<1>(row, pixels, |bits| (bits as u8).into(), take)
            }
            (Kind::Unsigned, 16) => {
                self.whole_bytes::<2>(row, pixels, |bits| (bits as u16).into(), take)
            }
            (Kind::Unsigned, 32) => {
                self.whole_bytes::<4>(row, pixels, |bits| (bits as u32).into(), take)
            }
            (Kind::Unsigned, 64) => self.whole_bytes::<8>(row, pixels, |bits| bits as f64, take),
            (Kind::Unsigned, _) => {
                (0..pixels).map(|pixel| self.packed(row, pixel)).try_for_each(take)
            }
            (Kind::Signed, 8) => {
                self.whole_bytes::<1>(row, pixels, |bits| (bits as i8).into(), take)
            }
            (Kind::Signed, 16) => {
                self.whole_bytes::<2>(row, pixels, |bits| (bits as i16).into(), take)
            }
            (Kind::Signed, 32) => {
                self.whole_bytes::<4>(row, pixels, |bits| (bits as i32).into(), take)
            }
            (Kind::Signed, _) => {
                self.whole_bytes::<8>(row, pixels, |bits| bits as i64 as f64, take)
            }
            (Kind::Float, 16) => {
                self.whole_bytes::<2>(row, pixels, |bits| ieee((bits as u16).into(), 5, 10), take)
            }
            (Kind::Float, 32) => {
                self.whole_bytes::<4>(row, pixels, |bits| f32::from_bits(bits as u32).into(), take)
            }
            (Kind::Float, _) => self.whole_bytes::<8>(row, pixels, f64::from_bits, take),
        }
    }

    /// Decodes samples of `N` bytes. `number` ignores the bits above those.
    fn whole_bytes<const N: usize>(
        self,
        row: &mut [u8],
        pixels: usize,
        number: impl Fn(u64) -> f64,
        take: impl FnMut(f64) -> Result<()>,
    ) -> Result<()> {
        let push = |bits: u64, byte: u8| bits << 8 | u64::from(byte);
        if self.predictor == Predictor::FloatingPoint {
            for index in self.interleaved..row.len() {
                row[index] = row[index].wrapping_add(row[index - self.interleaved]);
            }
            let plane = row.len() / N;
            let gather = |pixel| {
                (0..N).map(|byte| row[byte * plane + pixel * self.interleaved]).fold(0, push)
            };
            return (0..pixels).map(gather).map(number).try_for_each(take);
        }
        let mut previous = 0u64;
        let samples = row.as_chunks::<N>().0.iter().step_by(self.interleaved).take(pixels);
        let bits = samples.map(|&bytes| {
            let bytes = bytes.into_iter();
            let stored =
                if self.is_big_endian { bytes.fold(0, push) } else { bytes.rev().fold(0, push) };
            previous = previous.wrapping_add(stored);
            if self.predictor == Predictor::Horizontal { previous } else { stored }
        });
        bits.map(number).try_for_each(take)
    }

    /// Samples that are not whole bytes follow one another, most significant bit first.
    fn packed(self, row: &[u8], pixel: usize) -> f64 {
        let first = pixel * self.interleaved * self.bits;
        let bits = (first..first + self.bits).map(|bit| row[bit / 8] >> (7 - bit % 8) & 1);
        bits.fold(0u32, |number, bit| number << 1 | u32::from(bit)).into()
    }
}
