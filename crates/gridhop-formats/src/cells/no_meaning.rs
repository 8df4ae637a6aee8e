//! The errors for a value that is never guessed at, with flags to paste for each reading.

use gridhop::{MAX_COST, Pos};

use crate::Error;
use crate::error::quoted;
use crate::value::Value;

pub(super) fn unknown(value: Value, at: Pos) -> Error {
    let key = value.to_string();
    let mut readings = vec![(flag(&key, "wall"), "a wall"), (flag(&key, "1"), "ground of cost 1")];
    match value.number().filter(|_| !matches!(value, Value::Colour(_))) {
        Some(0.0) => readings.extend([
            (flag(&key, "0"), "free to enter"),
            (format!("{} {}", flag(&key, "1"), flag("1", "wall")), "ground, where 1 is a wall"),
        ]),
        Some(number) if number < 0.0 => {
            readings.push((flag(&key, "0"), "free to enter"));
            readings.push((flag("..0", "wall"), "a wall, like 0 and every negative number"));
            if number == -1.0 {
                let flags = format!("{} {}", flag(&key, "1"), flag("0..", "wall"));
                readings.push((flags, "no tile, in a layer from Tiled whose tiles are walls"));
            }
        }
        _ if value != Value::Empty => {
            readings.push((flag(&key, "portal"), "a portal; or write start, goal or any cost"));
        }
        _ => {}
    }
    error(value, at, "has no meaning", &readings)
}

/// For a value that is to be its own cost, and cannot.
pub(super) fn not_a_cost(value: Value, at: Pos) -> Error {
    let mut readings = vec![(flag(&value.to_string(), "wall"), "a wall")];
    if value.number().is_some_and(|number| number > MAX_COST) {
        readings.push((flag("1e15..", "wall"), "a wall, like every number from 1e15 up"));
    }
    error(value, at, "cannot be its own cost, which is a number from 0 to 1e15", &readings)
}

fn error(value: Value, at: Pos, fault: &str, readings: &[(String, &str)]) -> Error {
    let what = match value {
        Value::Char(c) => format!("the character {}", quoted(&c.to_string())),
        Value::Colour(_) => format!("the colour {value}"),
        Value::Empty => "the empty cell".into(),
        _ => format!("the value {value}"),
    };
    let width = readings.iter().map(|(flags, _)| flags.chars().count()).max().unwrap_or(0);
    let lines: Vec<_> =
        readings.iter().map(|(flags, reading)| format!("  {flags:width$}   {reading}")).collect();
    Error::input(format!("{what} at {at} {fault}"))
        .with_mend(format!("say what it is:\n{}", lines.join("\n")))
        .with_unknown_value(value.to_string())
}

/// A `--cell` flag as a shell takes it.
fn flag(key: &str, meaning: &str) -> String {
    if !key.chars().all(|c| c.is_alphanumeric() || ".-+@".contains(c)) {
        let quote = if key == "'" { '"' } else { '\'' };
        format!("--cell {quote}{key}={meaning}{quote}")
    } else if key.starts_with('-') {
        format!("--cell={key}={meaning}")
    } else {
        format!("--cell {key}={meaning}")
    }
}
