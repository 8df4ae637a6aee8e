//! What PNG and PGM share: a two-tone image is a maze, and any other needs the legend.

use gridhop::{Rules, Size};

use crate::cells::Cells;
use crate::progress::Progress;
use crate::value::Value;
use crate::{Error, Loader, Map, Meaning, Result};

/// The first three different values of an image, which is enough to tell a two-tone one.
/// A transparent pixel is [`Value::Empty`].
#[derive(Default)]
pub(super) struct Tones(Vec<Value>);

impl Tones {
    pub(super) fn add(&mut self, pixels: impl Iterator<Item = Value>) {
        for pixel in pixels {
            if self.are_many() {
                return;
            }
            if !self.0.contains(&pixel) {
                self.0.push(pixel);
            }
        }
    }

    pub(super) fn are_many(&self) -> bool {
        self.0.len() > 2
    }

    /// The meaning of each tone of a maze; none for any other image. `white` is the top grey level.
    fn meanings(&self, white: f64) -> Vec<(Value, Meaning)> {
        let lightness = |value| match value {
            Value::Colour([r, g, b]) => {
                (0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b)) / 255.0
            }
            other => other.number().map_or(1.0, |grey| grey / white),
        };
        let (wall, floor) = (Meaning::Wall, Meaning::Cost(1.0));
        match self.0[..] {
            [only] => vec![(only, if lightness(only) < 0.5 { wall } else { floor })],
            // Light lines on nothing may be the walls or the corridors.
            [Value::Empty, ink] | [ink, Value::Empty] if lightness(ink) >= 0.5 => Vec::new(),
            [a, b] if lightness(a) < lightness(b) => vec![(a, wall), (b, floor)],
            [a, b] => vec![(b, wall), (a, floor)],
            _ => Vec::new(),
        }
    }

    /// Makes the map from the pixels that `fill` pushes.
    pub(super) fn read(
        &self,
        loader: &Loader,
        size: Size,
        white: f64,
        progress: Progress,
        fill: impl FnOnce(&mut Cells<'_>) -> Result<()>,
    ) -> Result<Map> {
        let meanings = self.meanings(white);
        let usual =
            |value| meanings.iter().find(|(tone, _)| *tone == value).map(|&(_, meaning)| meaning);
        let mut cells = Cells::new(loader, size, progress)?.with_defaults(usual);
        fill(&mut cells).map_err(with_image_mend)?;
        let mut map = cells.finish(Rules::default())?;
        let assumed: Vec<_> = (meanings.iter())
            .filter(|(tone, _)| loader.legend.find(*tone).is_none())
            .map(|(tone, meaning)| format!("{tone}={meaning}"))
            .collect();
        if !assumed.is_empty() {
            map.note(format!(
                "read as a maze, where dark is wall and light costs 1: {}",
                assumed.join(", ")
            ));
        }
        Ok(map)
    }
}

fn with_image_mend(error: Error) -> Error {
    let advice = match error.unknown_value() {
        None => return error,
        Some("empty") => "a transparent pixel is an empty cell",
        Some(_) => {
            "only an image of two tones needs no legend; a range names many greys at once:\n  \
             --cell ..127=wall --cell 128..=1   dark is wall, and light costs 1\n  \
             --cell 0=wall --cell 1..=value   each grey level is its own cost"
        }
    };
    let mend = format!("{}\n{advice}", error.mend().unwrap_or_default());
    error.with_mend(mend)
}
