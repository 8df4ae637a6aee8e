//! What a band and its coordinate system say of its heights.

use super::System;
use super::system::{FOOT, SURVEY_FOOT, linear_unit};

const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

/// How a band's numbers stand for heights, as far as that is declared.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertical {
    /// The metres in their unit.
    pub(crate) metres: Option<f64>,
    pub(crate) is_depth: Option<bool>,
}

impl Vertical {
    /// From the CF conventions' attributes `units` and `positive`.
    pub(crate) fn named(units: &str, positive: &str) -> Self {
        let is = |word| positive.trim().eq_ignore_ascii_case(word);
        Self { metres: unit_named(units), is_depth: (is("down") || is("up")).then(|| is("down")) }
    }

    pub(crate) fn or(self, weaker: Self) -> Self {
        Self { metres: self.metres.or(weaker.metres), is_depth: self.is_depth.or(weaker.is_depth) }
    }
}

/// The metres in a unit that a band names, as GDAL and people spell it.
fn unit_named(name: &str) -> Option<f64> {
    let letters = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    Some(match &letters[..] {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "ft" | "foot" | "feet" | "internationalfoot" => FOOT,
        "ussurveyfoot" | "ussurveyfeet" | "usft" | "ftus" | "footus" => SURVEY_FOOT,
        "dm" | "decimetre" | "decimetres" | "decimeter" | "decimeters" => 0.1,
        "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => 0.01,
        "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 0.001,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000.0,
        _ => return None,
    })
}

/// The WKT of the ground, and what follows from the start of the heights' own.
pub(super) fn split_compound(wkt: &str) -> (&str, Option<&str>) {
    let capitals = wkt.to_ascii_uppercase();
    let marks = ["VERT_CS[", "VERTCS[", "VERTCRS["];
    let Some(start) = marks.iter().find_map(|mark| capitals.find(mark)) else { return (wkt, None) };
    let ground = wkt[..start].trim_end().trim_end_matches(',');
    // ESRI puts the two side by side, and others wrap them, after a name.
    let wrapped = ground.splitn(3, '"').nth(2).filter(|_| capitals.starts_with("COMP"));
    (wrapped.map_or(ground, |it| it.trim_start_matches([',', ' '])), Some(&wkt[start..]))
}

impl System {
    pub(crate) fn vertical(&self) -> Vertical {
        Vertical { metres: self.height_unit(), is_depth: self.points_down().then_some(true) }
    }

    fn points_down(&self) -> bool {
        let wkt = self.wkt().unwrap_or_default().to_ascii_uppercase().replace(' ', "");
        // The systems of depths in version 11.022 of the EPSG dataset.
        let is_listed = matches!(
            self.keys.get(VERTICAL_SYSTEM).unwrap_or(0),
            5336 | 5612 | 5614 | 5706 | 5715 | 5734 | 5739 | 5789 | 5831 | 5861..=5867 | 5873
                | 6357..=6359 | 7976 | 8051 | 8053 | 8358 | 8378 | 8897 | 9287 | 9288 | 9672
                | 10150 | 10151 | 10349 | 10364 | 10370..=10379 | 10547..=10552 | 10649 | 10650
                | 10678
        );
        is_listed || ["\",DOWN]", "\",DOWN,", "\"DIRECTION\",-1"].iter().any(|it| wkt.contains(it))
    }

    /// The metres in a unit of height, if the system declares it.
    fn height_unit(&self) -> Option<f64> {
        let by_unit = match self.keys.get(VERTICAL_UNIT) {
            Some(9001) => Some(1.0),
            Some(9002) => Some(FOOT),
            Some(9003) => Some(SURVEY_FOOT),
            _ => None,
        };
        // The table of EPSG codes has no systems of heights. All but these are in metres.
        let by_code = || match self.keys.get(VERTICAL_SYSTEM)? {
            5614 | 5754 | 6130..=6132 | 8050 | 8051 | 8228 | 8897 => Some(FOOT),
            5702 | 6358..=6360 | 8052 | 8053 => Some(SURVEY_FOOT),
            1024..32767 => Some(1.0),
            _ => None,
        };
        let by_text = || {
            let text = self.text.as_deref()?;
            let Some(wkt) = self.wkt() else {
                let mut words = text.split_whitespace();
                words.find(|word| word.eq_ignore_ascii_case("zunits"))?;
                return unit_named(words.next()?);
            };
            let heights = split_compound(wkt).1?.to_ascii_uppercase().replace(' ', "");
            linear_unit(&heights)?.metres()
        };
        by_unit.or_else(by_code).or_else(by_text)
    }
}
