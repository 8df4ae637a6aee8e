//! From costs to colours, and numbers fit to print.

use super::colour::{self, Colour};

/// Terrain with at most this many costs gets a colour for each, however near two of them lie.
const MOST_CLASSES: usize = 9;
/// Steps in a ramp: few enough that their edges show as contour lines.
const BANDS: usize = 40;

/// What one pass over the values finds out. Infinities are left out.
pub(super) struct Survey {
    least: f64,
    most: f64,
    least_positive: f64,
    /// The different values, until there are too many.
    classes: Vec<f64>,
    sample: Vec<f64>,
    stride: u64,
    until_sample: u64,
}

impl Survey {
    pub(super) fn new(cells: u64) -> Survey {
        Survey {
            least: f64::INFINITY,
            most: f64::NEG_INFINITY,
            least_positive: f64::INFINITY,
            classes: Vec::new(),
            sample: Vec::new(),
            stride: (cells / 20_000) | 1,
            until_sample: 1,
        }
    }

    pub(super) fn add(&mut self, values: &[f64]) {
        for &value in values.iter().filter(|value| value.is_finite()) {
            self.least = self.least.min(value);
            self.most = self.most.max(value);
            if value > 0.0 {
                self.least_positive = self.least_positive.min(value);
            }
            if self.classes.len() <= MOST_CLASSES && !self.classes.contains(&value) {
                self.classes.push(value);
            }
            self.until_sample -= 1;
            if self.until_sample == 0 {
                self.sample.push(value);
                self.until_sample = self.stride;
            }
        }
    }

    pub(super) fn terrain_scale(mut self) -> Scale {
        if self.classes.len() > MOST_CLASSES {
            return self.ramp(colour::TERRAIN);
        }
        self.classes.sort_by(f64::total_cmp);
        let last = self.classes.len().saturating_sub(1).max(2) as f64;
        let colours =
            (0..self.classes.len()).map(|rank| Colour::along(colour::TERRAIN, rank as f64 / last));
        Scale::Classes(self.classes.iter().copied().zip(colours).collect())
    }

    pub(super) fn heat_scale(self) -> Scale {
        if self.classes.len() > 1 {
            return self.ramp(colour::HEAT);
        }
        Scale::Classes(self.classes.iter().map(|&only| (only, colour::HEAT[0])).collect())
    }

    fn ramp(mut self, stops: &[Colour]) -> Scale {
        let Survey { least, most, least_positive, .. } = self;
        self.sample.sort_by(f64::total_cmp);
        let median = self.sample[self.sample.len() / 2];
        // On an even scale a few huge values would give all the others one colour.
        let logarithmic =
            least >= 0.0 && most > 100.0 * least_positive && median - least < 0.04 * (most - least);
        let bands =
            (0..BANDS).map(|band| Colour::along(stops, band as f64 / (BANDS - 1) as f64)).collect();
        let least = if logarithmic { least_positive } else { least };
        Scale::Ramp(Ramp { least, most, logarithmic, bands })
    }
}

pub(super) enum Scale {
    /// Each value with its colour, in rising order.
    Classes(Vec<(f64, Colour)>),
    Ramp(Ramp),
}

impl Scale {
    /// The colour of a finite value that was surveyed.
    pub(super) fn colour(&self, value: f64) -> Colour {
        match self {
            Scale::Classes(classes) => classes[classes.partition_point(|class| class.0 < value)].1,
            Scale::Ramp(ramp) => {
                ramp.bands[((ramp.position(value) * BANDS as f64) as usize).min(BANDS - 1)]
            }
        }
    }
}

pub(super) struct Ramp {
    least: f64,
    most: f64,
    pub(super) logarithmic: bool,
    pub(super) bands: Vec<Colour>,
}

impl Ramp {
    /// Where `value` lies on the colour bar, from 0 to 1.
    pub(super) fn position(&self, value: f64) -> f64 {
        if self.logarithmic {
            (value.max(self.least).ln() - self.least.ln()) / (self.most.ln() - self.least.ln())
        } else {
            (value - self.least) / (self.most - self.least)
        }
    }

    /// Values to write under the colour bar: both ends, and round numbers that keep clear of them.
    pub(super) fn ticks(&self) -> Vec<f64> {
        let plain = |value: f64| if self.logarithmic { value.log10() } else { value };
        let (low, high) = (plain(self.least), plain(self.most));
        let step = round_step((high - low) / 6.0);
        let step = if self.logarithmic { step.max(1.0) } else { step };
        let inner = (0..8)
            .map(|i| ((low / step).ceil() + f64::from(i)) * step)
            .map(|tick| if self.logarithmic { 10_f64.powf(tick) } else { tick })
            .filter(|&tick| (0.12..0.88).contains(&self.position(tick)));
        [self.least].into_iter().chain(inner).chain([self.most]).collect()
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `step`.
pub(super) fn round_step(step: f64) -> f64 {
    let power = 10_f64.powf(step.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|m| m * power).find(|&s| s >= step).unwrap_or(10.0 * power)
}

/// `value` to about `digits` significant digits, with no needless zeros.
pub(super) fn number(value: f64, digits: usize) -> String {
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_owned()
    };
    if value == 0.0 {
        return "0".to_owned();
    }
    let magnitude = value.abs().log10().floor() as i32;
    if (-3..digits as i32 + 3).contains(&magnitude) {
        let decimals = (digits as i32 - 1 - magnitude).max(0) as usize;
        return trim(&format!("{value:.decimals$}"));
    }
    let text = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{}e{exponent}", trim(mantissa))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: &[f64]) -> Vec<String> {
        let mut survey = Survey::new(values.len() as u64);
        survey.add(values);
        let Scale::Ramp(ramp) = survey.heat_scale() else { panic!("one value only") };
        ramp.ticks().into_iter().map(|tick| number(tick, 4)).collect()
    }

    #[test]
    fn numbers_are_short() {
        let printed =
            [0.0, 100.0, 2.5, -1.412_7, 12_345.6, 1e15, 0.000_012_5].map(|v| number(v, 3));
        assert_eq!(printed, ["0", "100", "2.5", "-1.41", "12346", "1e15", "1.25e-5"]);
    }

    #[test]
    fn ticks_are_round_and_include_both_ends() {
        assert_eq!(ticks(&[0.0, 50.0, 103.0, f64::INFINITY]), ["0", "20", "40", "60", "80", "103"]);
        assert_eq!(ticks(&[-4.0, 0.0, 4.0]), ["-4", "-2", "0", "2", "4"]);
    }

    #[test]
    fn an_outlier_makes_the_scale_logarithmic() {
        assert_eq!(ticks(&[0.0, 1.0, 2.0, 3.0, 1e4]), ["1", "10", "100", "1000", "10000"]);
    }
}
