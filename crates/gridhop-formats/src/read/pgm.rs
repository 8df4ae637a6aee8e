//! Netpbm grey images, plain (`P2`) and raw (`P5`).

use super::image::Tones;
use crate::error::{bad_input, quoted};
use crate::input::Input;
use crate::value::Value;
use crate::{Loader, Map, Result};

pub(super) fn read(mut input: Input, loader: &Loader) -> Result<Map> {
    let is_raw = input.head(2)? == b"P5";
    let bytes = if is_raw { input.bytes()? } else { input.text()?.into_bytes() };
    let mut words = Words(&bytes);
    if !matches!(words.next(), Some(b"P2" | b"P5")) {
        return Err(bad_input!("this is not a PGM image, which starts with P2 or P5"));
    }
    let mut header =
        || words.next().map_or_else(|| Err(bad_input!("the header is cut short")), number);
    let size = loader.check_size(header()?, header()?, 1)?;
    let white = header()?;
    if !(1..=65535).contains(&white) {
        return Err(bad_input!("the greatest grey level must be from 1 to 65535, not {white}"));
    }
    let levels = || -> Box<dyn Iterator<Item = Result<u64>>> {
        // Exactly one blank follows the header: a second would be a pixel.
        let raw = words.0.get(1..).unwrap_or_default();
        match white {
            _ if !is_raw => Box::new(words.clone().map(number)),
            ..256 => Box::new(raw.iter().map(|&level| Ok(level.into()))),
            _ => Box::new(
                raw.as_chunks().0.iter().map(|&level| Ok(u16::from_be_bytes(level).into())),
            ),
        }
    };
    let count = levels().count() as u64;
    if count < size.cells() {
        return Err(bad_input!("the file is cut short: it has {count} pixels of a {size} image"));
    }
    let value = |level: u64| match white {
        255 => Value::Colour([level as u8; 3]),
        _ => Value::Number(level as f64),
    };
    let pixels = || levels().take(size.cells() as usize);
    // Some writers end raw pixels with a line break, or go on to another image.
    let pixel_bytes = size.cells() as usize * if white < 256 { 1 } else { 2 };
    let rest = if is_raw { &words.0[1 + pixel_bytes..] } else { &[][..] };
    let has_more =
        if is_raw { !matches!(rest, [] | [b'\n'] | [b'P', ..]) } else { count > size.cells() };
    if has_more
        || is_raw && (words.0[0] == b'#' || words.0.starts_with(b"\r\n") && !rest.is_empty())
    {
        return Err(bad_input!("the file has more data than the pixels of a {size} image")
            .with_mend("check the size, and that exactly one blank follows the header"));
    }
    let mut tones = Tones::default();
    tones.add(pixels().flatten().map(value));
    tones.read(loader, size, white as f64, input.progress, |cells| {
        pixels().try_for_each(|level| match level? {
            level if level <= white => cells.push(value(level)),
            level => Err(bad_input!(
                "the level {level} at {} is over the header's {white}",
                cells.next_pos()
            )),
        })
    })
}

/// The words between blanks and comments.
#[derive(Clone)]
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
