//! What all images share: a two-tone image is a maze, and any other needs the legend.

use std::ops::ControlFlow::{self, Break, Continue};

use gridhop::{Rules, Size};

use super::beside::Beside;
use crate::cells::Cells;
use crate::input::Input;
use crate::progress::Progress;
use crate::value::Value;
use crate::wording::{phrase, readings_table};
use crate::{Error, Loader, Map, Meaning, Result};

/// How a row holds its pixels.
#[derive(Clone, Copy)]
pub(super) enum Pixels {
    /// Eight to a byte, highest first: what a 0 and a 1 stand for.
    Bits([Value; 2]),
    /// Grey or RGB, perhaps with alpha, from 0 to `white`: in two bytes each where that is over 255.
    Channels { count: usize, white: u16 },
}

impl Pixels {
    fn white(self) -> u16 {
        if let Self::Channels { white, .. } = self { white } else { 255 }
    }

    /// The bytes of a pixel that has its own.
    pub(super) fn bytes(self) -> usize {
        if let Self::Channels { count, white } = self {
            count << usize::from(white > 255)
        } else {
            1
        }
    }

    #[inline]
    pub(super) fn value(self, bytes: &[u8]) -> Value {
        let (count, white) = match self {
            Self::Bits(values) => return values[usize::from(bytes[0])],
            Self::Channels { count, white } => (count, white),
        };
        let level = |channel: usize| match white {
            ..256 => bytes[channel].into(),
            _ => u16::from_be_bytes([bytes[2 * channel], bytes[2 * channel + 1]]),
        };
        match count {
            2 | 4 if level(count - 1) == 0 => Value::Empty,
            1 | 2 => Value::pixel([level(0); 3], white),
            _ => Value::pixel([0, 1, 2].map(level), white),
        }
    }
}

/// Takes a row of pixels, and may stop the reading.
pub(super) type Take<'a> = &'a mut dyn FnMut(&[u8]) -> Result<ControlFlow<()>>;

/// Goes through an image that is held whole.
pub(super) fn for_each_row(
    image: &[u8],
    height: usize,
    progress: Progress,
    take: Take,
) -> Result<()> {
    for row in image.chunks_exact(image.len() / height) {
        progress.tick(row.len())?;
        if take(row)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Makes the map. `for_each_row` goes through the image from its top, and may be called twice.
pub(super) fn read(
    mut input: Input,
    loader: &Loader,
    (size, pixels): (Size, Pixels),
    mut for_each_row: impl FnMut(&mut Input, Take) -> Result<()>,
) -> Result<Map> {
    let (width, white) = (size.width as usize, pixels.white());
    let mut tones = Vec::new();
    let most = if matches!(pixels, Pixels::Bits(_)) { 2 } else { 3 };
    let mut seen = [false; 256];
    for_each_row(&mut input, &mut |row| {
        let mut add = |pixel: &[u8]| {
            let is_seen =
                pixel.len() == 1 && std::mem::replace(&mut seen[usize::from(pixel[0])], true);
            if !is_seen && !tones.contains(&pixels.value(pixel)) {
                tones.push(pixels.value(pixel));
            }
            if tones.len() == most { Break(()) } else { Continue(()) }
        };
        Ok(match pixels {
            Pixels::Bits(_) => (0..width).try_for_each(|x| add(&[row[x / 8] >> (7 - x % 8) & 1])),
            Pixels::Channels { .. } => row.chunks_exact(pixels.bytes()).try_for_each(add),
        })
    })?;

    let meanings = if loader.occupancy.is_some() { Vec::new() } else { meanings(&tones, white) };
    let usual = |value| match loader.occupancy {
        Some(occupancy) => Some(occupancy.meaning(value, white)),
        None => meanings.iter().find(|(tone, _)| *tone == value).map(|&(_, meaning)| meaning),
    };
    let mut cells = Cells::new(loader, size, input.progress)?.with_defaults(usual);
    let filled = for_each_row(&mut input, &mut |row| {
        match (pixels, pixels.bytes()) {
            (Pixels::Bits(values), _) => cells.push_bits(row, width, values)?,
            (_, 1) => cells.push_bytes(row, |grey| pixels.value(&[grey]))?,
            (_, bytes) => {
                row.chunks_exact(bytes).try_for_each(|it| cells.push(pixels.value(it)))?;
            }
        }
        Ok(Continue(()))
    });
    filled.map_err(|error| with_image_mend(error, white))?;
    let mut map = cells.finish(Rules::default())?;
    let assumed: Vec<_> = (meanings.iter())
        .filter(|(tone, _)| loader.legend.find(*tone).is_none())
        .map(|(tone, meaning)| format!("{tone}={meaning}"))
        .collect();
    if !assumed.is_empty() {
        let assumed = assumed.join(", ");
        map.note(format!("read as a maze, where dark is wall and light costs 1: {assumed}"));
    }
    if loader.occupancy.is_none() {
        let mut beside = Beside::default();
        beside.look(&input);
        beside.add_to(&mut map)?;
    }
    Ok(map)
}

/// The meaning of each tone of a maze; none for any other image.
fn meanings(tones: &[Value], white: u16) -> Vec<(Value, Meaning)> {
    let lightness = |value: Value| value.level().map_or(1.0, |level| level / f64::from(white));
    let (wall, floor) = (Meaning::Wall, Meaning::Cost(1.0));
    match *tones {
        [only] => vec![(only, if lightness(only) < 0.5 { wall } else { floor })],
        // Light lines on nothing may be the walls or the corridors.
        [Value::Empty, ink] | [ink, Value::Empty] if lightness(ink) >= 0.5 => Vec::new(),
        [a, b] if lightness(a) < lightness(b) => vec![(a, wall), (b, floor)],
        [a, b] => vec![(b, wall), (a, floor)],
        _ => Vec::new(),
    }
}

fn with_image_mend(error: Error, white: u16) -> Error {
    let (dark, light) = (format!("..{}", white / 2), format!("{}..", white / 2 + 1));
    let readings = [
        (
            "dark is wall, and light costs 1",
            vec![(&*dark, Meaning::Wall), (&light, Meaning::Cost(1.0))],
        ),
        ("each level is its own cost", vec![("..0", Meaning::Wall), ("1..", Meaning::Value)]),
    ];
    let advice = "only an image of two tones needs no legend; a range names pixels by brightness:";
    match error.unknown_value() {
        None => error,
        Some("empty") => error.with_further_mend("a transparent pixel is an empty cell"),
        Some(_) => error.with_further_mend(phrase(advice) + readings_table(&readings)),
    }
}
