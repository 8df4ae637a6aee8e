//! The README's chart: a bar for each headline ratio.

use std::fmt::Write;

use anyhow::{Result, ensure};

use crate::report::Row;

const WIDTH: f64 = 760.0;
const BARS_LEFT: f64 = 310.0;
const BARS_WIDTH: f64 = 385.0;
const BARS_TOP: f64 = 64.0;
const PITCH: f64 = 30.0;

// The page may be light or dark, and a picture cannot ask which: the chart brings its own card.
const CARD: &str = "#f6f8fa";
const RULE: &str = "#d0d7de";
const INK: &str = "#1f2328";
const FAINT_INK: &str = "#59636e";
const BAR: &str = "#1f6feb";

/// Draws the rows that have a headline, on a logarithmic scale that starts at 1×.
pub fn svg(rows: &[Row]) -> Result<String> {
    let bars: Vec<(&str, f64)> =
        rows.iter().filter_map(|row| Some((row.headline.as_deref()?, row.figure()?))).collect();
    ensure!(!bars.is_empty(), "nothing to draw: run the workloads of paths and fields");
    let longest = bars.iter().map(|bar| bar.1).fold(10.0, f64::max);
    let x_of = |ratio: f64| BARS_LEFT + BARS_WIDTH * ratio.max(1.0).log(longest);
    let bottom = BARS_TOP + PITCH * bars.len() as f64;
    let height = bottom + 34.0;

    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="14" fill="{INK}">
<title>How many times as fast gridhop is as the baseline</title>
<rect x="0.5" y="0.5" width="{}" height="{}" rx="8" fill="{CARD}" stroke="{RULE}"/>
<text x="20" y="28" font-size="16" font-weight="bold">Times as fast as the baseline, with the same exact costs</text>
<text x="20" y="48" font-size="12" fill="{FAINT_INK}">Paths against the pathfinding crate’s A*, fields against a binary-heap Dijkstra. One thread, no index, log scale.</text>
"#,
        WIDTH - 1.0,
        height - 1.0,
    );
    for tick in [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0].into_iter().filter(|&t| t <= longest) {
        let (x, y) = (x_of(tick), bottom + 20.0);
        writeln!(svg, r#"<path d="M{x:.1} {BARS_TOP}V{}" stroke="{RULE}"/>"#, bottom + 4.0)?;
        writeln!(
            svg,
            r#"<text x="{x:.1}" y="{y}" font-size="12" text-anchor="middle" fill="{FAINT_INK}">{tick}×</text>"#
        )?;
    }
    for (i, (label, ratio)) in bars.into_iter().enumerate() {
        let top = BARS_TOP + PITCH * i as f64 + 5.0;
        let (y, end, decimals) = (top + 15.0, x_of(ratio), usize::from(ratio < 10.0));
        writeln!(
            svg,
            r#"<text x="{}" y="{y}" text-anchor="end">{label}</text>
<rect x="{BARS_LEFT}" y="{top}" width="{:.1}" height="20" rx="2" fill="{BAR}"/>
<rect x="{end:.1}" y="{top}" width="56" height="20" fill="{CARD}"/>
<text x="{:.1}" y="{y}" font-weight="bold">{ratio:.decimals$}×</text>"#,
            BARS_LEFT - 10.0,
            end - BARS_LEFT,
            end + 6.0,
        )?;
    }
    Ok(svg + "</svg>\n")
}
