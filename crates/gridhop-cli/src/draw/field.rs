//! A field as a table of costs or, where that would not fit, as bands from near to far.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Style};
use gridhop::Field;
use gridhop_formats::Map;
use gridhop_formats::internal::area;

use super::counted;
use super::view::View;
use crate::terminal::Screen;

/// From blue to yellow, rising in lightness, so that the order needs no sense of hue.
const BAND_COLOURS: [u8; 10] = [27, 33, 39, 38, 44, 79, 114, 149, 185, 226];

pub(crate) fn field(
    out: &mut impl Write,
    screen: Screen,
    map: &Map,
    field: &Field,
) -> io::Result<()> {
    let grid = map.grid();
    let (mut count, mut dearest, mut whole) = (0, 0.0_f64, true);
    for (_, cost) in field.reached() {
        count += 1;
        dearest = dearest.max(cost);
        whole &= cost.fract() == 0.0;
    }
    let decimals = if whole {
        0
    } else if dearest < 10.0 {
        2
    } else {
        1
    };
    let view =
        |pitch| View::new(grid, area(map), screen, pitch, field.reached().map(|(cell, _)| cell));
    let table = view(format!(" {dearest:.decimals$}").len() as u32);
    let banded = table.is_scaled();
    let view = if banded { view(1) } else { table };
    view.write(out, |spot| {
        let costs = view.samples(spot).filter_map(|cell| field.cost(cell).ok());
        let cost = costs.fold(f64::INFINITY, f64::min);
        if cost.is_infinite() {
            let open = view.samples(spot).any(|cell| grid.cost(cell).is_ok_and(f64::is_finite));
            return (String::from(if open { '.' } else { '#' }), Style::new().dimmed());
        }
        let band = ((10.0 * cost / dearest) as usize).min(9);
        let text = if banded { band.to_string() } else { format!("{cost:.decimals$}") };
        (text, Ansi256Color(BAND_COLOURS[band]).on_default())
    })?;
    if banded {
        writeln!(out, "0 to 9 are tenths of the greatest cost; -o FILE writes every cost")?;
    }
    writeln!(out, "{} reached; the greatest cost is {dearest}", counted(count, "cell"))
}
