//! Netpbm images: PBM, PGM and PPM, plain (`P1` to `P3`) and raw (`P4` to `P6`).
//!
//! The `image` crate was tried. It rescales levels to 255 or 65535, so that a legend could not name
//! them as stored, and passes over surplus pixels and levels above the header's in silence.

use std::borrow::Cow;

use super::image::{self, Pixels};
use crate::error::{bad_input, quoted};
use crate::input::Input;
use crate::memory::filled;
use crate::value::Value;
use crate::wording::phrase;
use crate::{Error, Loader, Map, Result, Term};

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let is_raw = matches!(input.head(2)?[..], [b'P', b'4'..=b'6']);
    let bytes = if is_raw { input.bytes()? } else { input.text()?.into_bytes() };
    let mut words = Words(&bytes);
    let Some(&[b'P', kind @ b'1'..=b'6']) = words.next() else {
        return Err(bad_input!("this is not a Netpbm image, which starts with P1 to P6"));
    };
    let mut header =
        || words.next().map_or_else(|| Err(bad_input!("the header is cut short")), number);
    let size = loader.check_size(header()?, header()?, 1)?;
    let (width, height) = (size.width as usize, size.height as usize);
    let is_bitmap = matches!(kind, b'1' | b'4');
    let white = if is_bitmap { 1 } else { header()? };
    let white = u16::try_from(white).ok().filter(|&white| white > 0).ok_or_else(|| {
        bad_input!("the greatest grey level must be from 1 to 65535, not {white}")
    })?;
    let count = if matches!(kind, b'3' | b'6') { 3 } else { 1 };
    let (pixels, row_bytes) = if is_bitmap {
        (Pixels::Bits([255, 0].map(|level| Value::pixel([level; 3], 255))), width.div_ceil(8))
    } else {
        (Pixels::Channels { count, white }, (width * count) << usize::from(white > 255))
    };
    let cut_short = || bad_input!("the file is cut short: it lacks pixels of a {size} image");
    let surplus = || {
        bad_input!("the file has more data than the pixels of a {size} image")
            .with_mend("check the size, and that exactly one blank follows the header")
    };
    let over = |level: u64, index: usize| {
        let at =
            phrase(format!("the level {level} at ")) + Term::Cell(size.pos(index / count), size);
        Error::input(at + format!(" is over the header's {white}"))
    };
    let level_bytes = 1 + usize::from(white > 255);
    let rows: Cow<[u8]> = if is_raw {
        // Exactly one blank follows the header: a second would be a pixel.
        let data = words.0.get(1..).and_then(|it| it.split_at_checked(row_bytes * height));
        let (data, rest) = data.ok_or_else(cut_short)?;
        // Some writers end with a line break, or go on to another image.
        let is_late = words.0[0] == b'#' || words.0.starts_with(b"\r\n") && !rest.is_empty();
        if is_late || !matches!(rest, [] | [b'\n'] | [b'P', ..]) {
            return Err(surplus());
        }
        if !is_bitmap && !matches!(white, 255 | 65535) {
            let levels =
                data.chunks(level_bytes).map(|it| it.iter().fold(0, |a, &b| a << 8 | u64::from(b)));
            if let Some((index, level)) = levels.enumerate().find(|it| it.1 > white.into()) {
                return Err(over(level, index));
            }
        }
        data.into()
    } else {
        let all = width * height * count;
        let mut data =
            filled(0, if all <= bytes.len() { row_bytes * height } else { Err(cut_short())? })?;
        // The digits of a bitmap need nothing between them.
        let mut levels = words.flat_map(|word| word.chunks(if is_bitmap { 1 } else { word.len() }));
        for index in 0..all {
            match number(levels.next().ok_or_else(cut_short)?)? {
                level if level > white.into() => return Err(over(level, index)),
                bit if is_bitmap => {
                    data[index / width * row_bytes + index % width / 8] |=
                        (bit as u8) << (7 - index % width % 8);
                }
                level => data[index * level_bytes..][..level_bytes]
                    .copy_from_slice(&level.to_be_bytes()[8 - level_bytes..]),
            }
            input.progress.tick(1)?;
        }
        levels.next().map_or(Ok(data.into()), |_| Err(surplus()))?
    };
    let beside = image::beside(&input, size, loader)?;
    image::read(input, loader, (size, pixels, beside), |input, take| {
        image::for_each_row(&rows, height, input.progress, take)
    })
}

/// The words between blanks and comments.
struct Words<'a>(&'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let split = |bytes: &'a [u8], ends: fn(&u8) -> bool| {
            bytes.split_at(bytes.iter().position(ends).unwrap_or(bytes.len()))
        };
        let mut rest = self.0.trim_ascii_start();
        while rest.starts_with(b"#") {
            rest = split(rest, |byte| matches!(byte, b'\n' | b'\r')).1.trim_ascii_start();
        }
        let (word, rest) = split(rest, |byte| byte.is_ascii_whitespace() || *byte == b'#');
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

fn number(word: &[u8]) -> Result<u64> {
    let word = String::from_utf8_lossy(&word[..word.len().min(100)]);
    word.parse().map_err(|_| bad_input!("{} is not a whole number", quoted(&word)))
}
