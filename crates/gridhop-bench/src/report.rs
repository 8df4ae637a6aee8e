//! The results, and their Markdown tables.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

/// One line of the summary: a piece of work, measured on one or more maps.
#[derive(Debug, Serialize, Deserialize)]
pub struct Row {
    /// What was measured.
    pub work: String,
    /// The headings of the two times of each detail: what is judged, and what it is set against.
    pub columns: [String; 2],
    /// What the figures should come to.
    pub target: Target,
    /// What follows each figure: `×` for a ratio.
    pub unit: String,
    /// The row's label in the chart, if it is drawn there.
    pub headline: Option<String>,
    /// A measurement for each map.
    pub details: Vec<Detail>,
}

/// What a row's figures should come to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Target {
    /// Their geometric mean is at least this.
    MeanAtLeast(f64),
    /// Each is at least this.
    EachAtLeast(f64),
    /// Each is at most this.
    EachAtMost(f64),
    /// They are only reported, by their geometric mean.
    None,
}

/// The measurement on one map.
#[derive(Debug, Serialize, Deserialize)]
pub struct Detail {
    /// The map's name.
    pub map: String,
    /// Seconds, under the row's two columns.
    pub seconds: [Option<f64>; 2],
    /// The figure that the target is about.
    pub figure: Option<f64>,
    /// Anything else worth knowing.
    pub note: String,
}

impl Detail {
    /// How many times as fast as `theirs` `ours` is. Both are seconds.
    pub fn speedup(map: &str, ours: f64, theirs: Option<f64>) -> Self {
        let figure = theirs.map(|theirs| theirs / ours);
        Self { map: map.into(), seconds: [Some(ours), theirs], figure, note: String::new() }
    }

    /// How many times as long as `small` `large` takes. Both are seconds.
    pub fn growth(map: &str, large: f64, small: f64) -> Self {
        Self { figure: Some(large / small), ..Self::speedup(map, large, Some(small)) }
    }

    /// A figure that is not a time.
    pub fn amount(map: &str, figure: f64) -> Self {
        Self { map: map.into(), seconds: [None; 2], figure: Some(figure), note: String::new() }
    }

    /// Adds a note.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

impl Row {
    /// A row of ratios between gridhop and a baseline.
    pub fn new(work: impl Into<String>, target: Target, details: Vec<Detail>) -> Self {
        let columns = ["gridhop".into(), "Baseline".into()];
        Self { work: work.into(), columns, target, unit: "×".into(), headline: None, details }
    }

    /// Names the two times otherwise.
    #[must_use]
    pub fn with_columns(self, judged: &str, against: &str) -> Self {
        Self { columns: [judged.into(), against.into()], ..self }
    }

    /// Gives the figures a unit.
    #[must_use]
    pub fn with_unit(self, unit: &str) -> Self {
        Self { unit: format!(" {unit}"), ..self }
    }

    /// Has the row drawn in the chart, under this label.
    #[must_use]
    pub fn with_headline(self, label: &str) -> Self {
        Self { headline: Some(label.into()), ..self }
    }

    /// The one figure that is held against the target: the mean or the worst.
    pub fn figure(&self) -> Option<f64> {
        let figures: Vec<f64> = self.details.iter().map(|d| d.figure).collect::<Option<_>>()?;
        let count = figures.len() as f64;
        let figures = figures.into_iter();
        match self.target {
            Target::MeanAtLeast(_) | Target::None => {
                figures.reduce(|a, b| a * b).map(|p| p.powf(1.0 / count))
            }
            Target::EachAtLeast(_) => figures.reduce(f64::min),
            Target::EachAtMost(_) => figures.reduce(f64::max),
        }
    }

    fn show(&self, figure: Option<f64>) -> String {
        figure.map_or(String::new(), |figure| format!("{}{}", rounded(figure), self.unit))
    }

    fn summary(&self) -> String {
        let (bound, limit) = match self.target {
            Target::MeanAtLeast(limit) | Target::EachAtLeast(limit) => ("≥", limit),
            Target::EachAtMost(limit) => ("≤", limit),
            Target::None => {
                return format!("| {} | {} | | |\n", self.work, self.show(self.figure()));
            }
        };
        let verdict = match (self.figure(), self.target) {
            (None, _) => "",
            (Some(figure), Target::EachAtMost(_)) if figure <= limit => "yes",
            (Some(figure), Target::MeanAtLeast(_) | Target::EachAtLeast(_)) if figure >= limit => {
                "yes"
            }
            _ => "**no**",
        };
        let worst = self.details.len() > 1 && !matches!(self.target, Target::MeanAtLeast(_));
        let worst = if worst { " at worst" } else { "" };
        let (work, unit, figure) = (&self.work, &self.unit, self.show(self.figure()));
        format!("| {work} | {figure}{worst} | {bound} {limit}{unit} | {verdict} |\n")
    }

    fn table(&self) -> String {
        let timed = self.details.iter().any(|detail| detail.seconds[0].is_some());
        let noted = self.details.iter().any(|detail| !detail.note.is_empty());
        let line = |cells: [&str; 5]| {
            let shown = cells.into_iter().zip([true, timed, timed, true, noted]).filter(|c| c.1);
            format!("| {} |\n", shown.map(|cell| cell.0).collect::<Vec<_>>().join(" | "))
        };
        let mut text = line(["Map", &self.columns[0], &self.columns[1], "Figure", "Note"]);
        text += &line(["---", "---:", "---:", "---:", "---"]);
        for detail in &self.details {
            let [first, second] = detail.seconds.map(|s| s.map_or(String::new(), duration));
            text += &line([&detail.map, &first, &second, &self.show(detail.figure), &detail.note]);
        }
        text
    }
}

/// A number to three significant digits, or to the nearest whole one if it has more.
pub fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}")
}

/// Seconds, in the unit that suits them.
pub fn duration(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (name, size) = units.into_iter().find(|unit| seconds >= unit.1).unwrap_or(("ns", 1e-9));
    format!("{} {name}", rounded(seconds / size))
}

/// The summary table, then a table of maps for each row.
pub fn markdown(rows: &[Row]) -> String {
    let mut text = String::from("| Work | Measured | Target | Met |\n|---|---:|---:|---|\n");
    text.extend(rows.iter().map(Row::summary));
    for row in rows {
        let _ = write!(text, "\n### {}\n\n{}", row.work, row.table());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_judged_by_its_mean_or_its_worst_map() {
        let summary = |target| {
            let maps = [2.0, 8.0].map(|theirs| Detail::speedup("map", 1.0, Some(theirs)));
            Row::new("Work", target, maps.into()).summary()
        };
        assert_eq!(summary(Target::MeanAtLeast(3.0)), "| Work | 4.00× | ≥ 3× | yes |\n");
        assert_eq!(
            summary(Target::EachAtLeast(3.0)),
            "| Work | 2.00× at worst | ≥ 3× | **no** |\n"
        );
        assert_eq!(summary(Target::EachAtMost(3.0)), "| Work | 8.00× at worst | ≤ 3× | **no** |\n");
    }
}
