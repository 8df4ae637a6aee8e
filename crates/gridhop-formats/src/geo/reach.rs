//! The longitudes and latitudes near a raster.
//!
//! Far from its raster a projection may fail, fold the globe over, or tear it along a meridian. So
//! lines and areas are cut to this box before they are projected.

use std::sync::Arc;

use super::{Georeference, Projection};

/// The degrees between the raster and the sides of the box, at least.
pub(crate) const MARGIN: f64 = 3.0;
/// The steps across a raster, and down it, at which its longitudes and latitudes are taken.
const SAMPLES: u32 = 16;
/// The degrees by which a point on the tear is moved, so that it stays on its own side.
const INSET: f64 = 1e-10;

pub(crate) struct Reach {
    /// West and east, which may lie beyond ±180.
    pub(crate) longitudes: [f64; 2],
    pub(crate) latitudes: [f64; 2],
    /// Those of the raster's own west and east edges, where x only counts longitude.
    pub(crate) edges: Option<[f64; 2]>,
    projection: Arc<Projection>,
    /// The longitude half a turn from the tear, or that at which x is 0.
    meridian: f64,
    /// Where x only counts longitude, it can count on past the tear.
    degrees_a_unit: Option<f64>,
}

/// The least and the greatest.
pub(crate) fn span_of(numbers: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], number: f64| [low.min(number), high.max(number)];
    numbers.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// The same longitude, within half a turn of another.
pub(crate) fn near(longitude: f64, other: f64) -> f64 {
    longitude - ((longitude - other) / 360.0).round() * 360.0
}

/// Wide enough for what lies between the samples.
fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let margin = MARGIN + (high - low) / 8.0;
    [low - margin, high + margin]
}

impl Reach {
    pub(crate) fn of(place: &Georeference, projection: &Arc<Projection>) -> Self {
        let [left, bottom, right, top] = place.bounds();
        let (slack, degrees_a_unit) =
            (1.0 + (right - left).hypot(top - bottom) / 1e3, place.degrees_a_unit);
        let along = |low: f64, high: f64| {
            (0..=SAMPLES).map(move |step| low + (high - low) * f64::from(step) / f64::from(SAMPLES))
        };
        // A corner of a map of the world is no place, though it may convert to one.
        let on_globe = |(x, y): (f64, f64)| {
            let found = projection.inverse((x, y))?;
            let is_true = |back: (f64, f64)| (back.0 - x).hypot(back.1 - y) <= slack;
            (degrees_a_unit.is_some() || projection.forward(found).is_some_and(is_true))
                .then_some(found)
        };
        let samples = along(left, right).flat_map(|x| along(bottom, top).map(move |y| (x, y)));
        let mut places: Vec<_> = samples.filter_map(on_globe).collect();
        let mut is_round = places.len() < (SAMPLES as usize + 1).pow(2);
        for pole in [(0.0, -90.0), (0.0, 90.0)] {
            if projection.forward(pole).is_some_and(|(x, y)| place.cell(x, y).is_some()) {
                places.push(pole);
                is_round = true;
            }
        }
        let latitudes = if places.is_empty() || place.system.is_geographic() {
            widened([-90.0, 90.0])
        } else {
            widened(span_of(places.iter().map(|it| it.1)))
        };
        let (meridian, longitudes, edges) = if let Some(degrees) = degrees_a_unit {
            let meridian = projection.inverse((0.0, 0.0)).map_or(0.0, |it| it.0);
            // Only a damaged file goes further round, and each turn takes time.
            let longitude = |x: f64| (meridian + x * degrees).clamp(-720.0, 720.0);
            let edges = [left, right].map(longitude);
            (meridian, widened(edges), Some(edges))
        } else {
            let meridian = near(place.system.central_meridian(), 0.0);
            let all = [meridian - 180.0, meridian + 180.0];
            let [west, east] = widened(span_of(places.iter().map(|it| near(it.0, meridian))));
            (meridian, if is_round { all } else { [west.max(all[0]), east.min(all[1])] }, None)
        };
        Self {
            longitudes,
            latitudes,
            edges,
            projection: projection.clone(),
            meridian,
            degrees_a_unit,
        }
    }

    /// The whole turns, in degrees, that bring some of these longitudes into the box.
    pub(crate) fn turns(&self, [west, east]: [f64; 2]) -> impl Iterator<Item = f64> + use<> {
        let first = ((self.longitudes[0] - east) / 360.0).ceil() as i32;
        let last = ((self.longitudes[1] - west) / 360.0).floor() as i32;
        (first..=last).map(|turn| f64::from(turn) * 360.0)
    }

    /// The raster's own coordinates of a place in the box.
    pub(crate) fn to_world(&self, (longitude, latitude): (f64, f64)) -> Option<(f64, f64)> {
        let inside = match self.degrees_a_unit {
            Some(_) => near(longitude, 0.0),
            None => longitude.max(self.meridian - 180.0 + INSET).min(self.meridian + 180.0 - INSET),
        };
        // Some projections put a pole at infinity.
        let forward = |most: f64| self.projection.forward((inside, latitude.clamp(-most, most)));
        let (x, y) = forward(90.0).or_else(|| forward(89.99))?;
        let turned = |degrees: f64| {
            let turns = ((longitude - self.meridian - x * degrees) / 360.0).round();
            x + turns * 360.0 / degrees
        };
        Some((self.degrees_a_unit.map_or(x, turned), y))
    }
}
