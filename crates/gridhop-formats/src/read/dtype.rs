//! The types of numbers in binary files, as `NumPy` names them.

use crate::Result;
use crate::cells::Cells;
use crate::error::{bad_input, quoted};
use crate::value::Value;

#[derive(Clone, Copy)]
enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Dtype {
    kind: Kind,
    /// In bytes.
    pub(super) size: usize,
    big_endian: bool,
}

impl Dtype {
    pub(super) fn parse(descr: &str) -> Result<Self> {
        let code = descr.trim_start_matches(['<', '>', '|', '=']);
        let size = code.get(1..).and_then(|digits| digits.parse().ok()).unwrap_or(0);
        let kind = match (code.chars().next(), size) {
            (Some('b'), 1) => Kind::Bool,
            (Some('u'), 1 | 2 | 4 | 8) => Kind::Unsigned,
            (Some('i'), 1 | 2 | 4 | 8) => Kind::Signed,
            (Some('f'), 2 | 4 | 8 | 12 | 16) => Kind::Float,
            (letter, _) => {
                let what = if letter == Some('O') {
                    "Python objects".into()
                } else {
                    format!("the type {}", quoted(descr))
                };
                let error = bad_input!("the array holds {what}, not real numbers");
                return Err(error.with_mend("save it again after .astype(float)"));
            }
        };
        Ok(Self { kind, size, big_endian: descr.starts_with('>') })
    }

    /// The size, if it is a float's.
    pub(super) fn float_bytes(self) -> Option<usize> {
        matches!(self.kind, Kind::Float).then_some(self.size)
    }

    /// Pushes the number in each item.
    pub(super) fn push_all(self, bytes: &[u8], cells: &mut Cells) -> Result<()> {
        if self.size == 1 {
            return cells.push_bytes(bytes, |byte| Value::Number(self.number(&[byte])));
        } else if self.float_bytes().is_some() {
            return self.for_each(bytes, |number| cells.push(Value::Number(number)));
        }
        // Classes are small numbers in whatever type, and go several times faster as bytes.
        let (mut run, mut length) = ([0; 1024], 0);
        let value = |byte: u8| Value::Number(byte.into());
        self.for_each(bytes, |number| {
            if (0.0..256.0).contains(&number) && length < run.len() {
                run[length] = number as u8;
                length += 1;
                return Ok(());
            } else if length > 0 {
                cells.push_bytes(&run[..std::mem::take(&mut length)], value)?;
            }
            cells.push(Value::Number(number))
        })?;
        cells.push_bytes(&run[..length], value)
    }

    /// Calls `take` with the number in each item. The commonest types have loops of their own.
    #[inline]
    pub(super) fn for_each(self, bytes: &[u8], take: impl FnMut(f64) -> Result<()>) -> Result<()> {
        match (self.kind, self.size, self.big_endian) {
            (Kind::Unsigned, 2, false) => each(bytes, |it| u16::from_le_bytes(it).into(), take),
            (Kind::Unsigned, 4, false) => each(bytes, |it| u32::from_le_bytes(it).into(), take),
            (Kind::Signed, 2, false) => each(bytes, |it| i16::from_le_bytes(it).into(), take),
            (Kind::Signed, 4, false) => each(bytes, |it| i32::from_le_bytes(it).into(), take),
            (Kind::Signed, 8, false) => each(bytes, |it| i64::from_le_bytes(it) as f64, take),
            (Kind::Float, 4, false) => each(bytes, |it| f32::from_le_bytes(it).into(), take),
            (Kind::Float, 8, false) => each(bytes, f64::from_le_bytes, take),
            _ => bytes.chunks_exact(self.size).map(|item| self.number(item)).try_for_each(take),
        }
    }

    /// The number in one item's bytes.
    #[inline]
    pub(super) fn number(self, item: &[u8]) -> f64 {
        let join = |bits: u128, byte: &u8| bits << 8 | u128::from(*byte);
        let bits = if self.big_endian {
            item.iter().fold(0, join)
        } else {
            item.iter().rev().fold(0, join)
        };
        match (self.kind, self.size) {
            (Kind::Bool, _) => (bits != 0).into(),
            (Kind::Unsigned, _) => bits as u64 as f64,
            (Kind::Signed, size) => ((bits as i64) << (64 - 8 * size) >> (64 - 8 * size)) as f64,
            (Kind::Float, 2) => ieee(bits, 5, 10),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, 8) => f64::from_bits(bits as u64),
            // The file does not say which long double it holds. As in NumPy, it is this machine's.
            (Kind::Float, 16) if !cfg!(any(target_arch = "x86", target_arch = "x86_64")) => {
                ieee(bits, 15, 112)
            }
            // The x87 format spells out the leading bit, which IEEE leaves implicit.
            (Kind::Float, _) => ieee((bits >> 64 & 0xFFFF) << 63 | bits & ((1 << 63) - 1), 15, 63),
        }
    }
}

#[inline]
fn each<const N: usize>(
    bytes: &[u8],
    number: impl Fn([u8; N]) -> f64,
    take: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    bytes.as_chunks().0.iter().map(|&item| number(item)).try_for_each(take)
}

/// A binary floating-point number with exponent and fraction fields of these widths.
fn ieee(bits: u128, exponent_bits: u32, fraction_bits: u32) -> f64 {
    let top = (1 << exponent_bits) - 1;
    let exponent = (bits >> fraction_bits) as i32 & top;
    let fraction = (bits & ((1 << fraction_bits) - 1)) as f64 / (1_u128 << fraction_bits) as f64;
    let size = match exponent {
        0 => fraction * 2_f64.powi(1 - top / 2),
        _ if exponent < top => (1.0 + fraction) * 2_f64.powi(exponent - top / 2),
        _ if fraction == 0.0 => f64::INFINITY,
        _ => f64::NAN,
    };
    if bits >> (exponent_bits + fraction_bits) & 1 == 1 { -size } else { size }
}
