//! Standard output and standard error: results, notes, errors and progress.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Result;

/// Lends buffered standard output, and flushes it even if `write` fails.
pub(crate) fn print<T>(
    write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> Result<T>,
) -> Result<T> {
    buffered(io::stdout().lock(), write)
}

fn buffered<W: Write, T>(out: W, write: impl FnOnce(&mut BufWriter<W>) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let written = write(&mut out);
    let flushed = out.flush();
    let value = written?;
    flushed?;
    Ok(value)
}

/// As [`print`], with a bar, for `total` answers that each end in one of the bytes `ends`.
pub(crate) fn print_many<T>(
    total: usize,
    ends: &'static [u8],
    write: impl FnOnce(&mut BufWriter<Counted<'_>>) -> Result<T>,
) -> Result<T> {
    // On one terminal, the answers would run through the bar.
    let is_shown = io::stderr().is_terminal() && !io::stdout().is_terminal();
    let (mut bar, mut done) = (progress("writing"), 0);
    let count = &mut |bytes: &[u8]| {
        if is_shown {
            done += bytes.iter().filter(|byte| ends.contains(byte)).count();
            _ = bar(done.min(total) as u64, total as u64);
        }
    };
    buffered(Counted(io::stdout().lock(), count), write)
}

/// Standard output, and who is shown all that it takes.
pub(crate) struct Counted<'a>(StdoutLock<'static>, &'a mut dyn FnMut(&[u8]));

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&taken| self.1(&bytes[..taken]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The room and the colours that standard output has for a drawing.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub(crate) columns: u32,
    /// More than a window holds, since people scroll.
    pub(crate) rows: u32,
    pub(crate) colour: bool,
}

impl Screen {
    pub(crate) fn detect() -> Self {
        let width = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
        let columns = width.map_or(120, |width| u32::from(width).max(20));
        let colour = anstream::stdout().current_choice() == anstream::ColorChoice::AlwaysAnsi;
        Self { columns, rows: 100, colour }
    }
}

/// Text from a user with everything escaped that a terminal would obey, line breaks too.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// As [`printable`], for text whose line breaks are meant. It ends in one.
pub(crate) fn printable_lines(text: impl Display) -> String {
    text.to_string().lines().fold(String::new(), |mut safe, line| {
        writeln!(safe, "{}", printable(line)).ok();
        safe
    })
}

fn tell(label: &str, colour: AnsiColor, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // A closed standard error must not stop the answer.
    write!(anstream::stderr(), "{style}{label}:{style:#} {}", printable_lines(message)).ok();
}

pub(crate) fn error(message: impl Display) {
    tell("error", AnsiColor::Red, message);
}

pub(crate) fn note(message: impl Display) {
    tell("note", AnsiColor::Cyan, message);
}

/// What `--stats` and `--check` have to say, beside the answer.
pub(crate) fn report(label: &str, message: impl Display) {
    tell(label, AnsiColor::Green, message);
}

/// Standard input. Someone at a terminal is told what it is waiting for.
pub(crate) fn stdin(what: &str) -> io::StdinLock<'static> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        note(format!("waiting for {what} on standard input; {end} ends it"));
    }
    io::stdin().lock()
}

/// A callback that draws a bar on a terminal once the work has proved long, and clears it when
/// dropped.
pub(crate) fn progress(doing: &'static str) -> impl FnMut(u64, u64) -> ControlFlow<()> {
    let began = io::stderr().is_terminal().then(Instant::now);
    let mut bar = None;
    move |done, total| {
        if began.is_some_and(|began| began.elapsed() > Duration::from_millis(300)) {
            let bar = bar.get_or_insert_with(|| {
                let template = "{prefix} {wide_bar} {percent:>3}%, {eta} left";
                let style = ProgressStyle::with_template(template);
                let bar = ProgressBar::new(total).with_position(done).with_prefix(doing);
                bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                    .with_finish(ProgressFinish::AndClear)
            });
            bar.set_length(total);
            bar.set_position(done);
        }
        ControlFlow::Continue(())
    }
}
