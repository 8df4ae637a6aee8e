//! The errors for a value that is never guessed at, with the legend for each reading.

use gridhop::MAX_COST;

use crate::Meaning::{Cost, Portal, Wall};
use crate::error::quoted;
use crate::value::Value;
use crate::wording::{Reading, phrase, readings_table};
use crate::{Error, Term};

pub(super) fn unknown(value: Value, at: Term) -> Error {
    let key = &value.to_string()[..];
    let ground = (key, Cost(1.0));
    let mut readings = vec![("a wall", vec![(key, Wall)]), ("ground of cost 1", vec![ground])];
    let free = ("free to enter", vec![(key, Cost(0.0))]);
    match value {
        Value::Number(0.0) | Value::Char('0') => {
            readings.extend([free, ("ground, where 1 is a wall", vec![ground, ("1", Wall)])]);
        }
        Value::Number(number) if number < 0.0 => {
            readings
                .extend([free, ("a wall, like 0 and every negative number", vec![("..0", Wall)])]);
            if number == -1.0 {
                readings.push((
                    "no tile, in a layer from Tiled whose tiles are walls",
                    vec![ground, ("0..", Wall)],
                ));
            }
        }
        Value::Empty => {}
        _ => readings.push(("a portal; or write start, goal or any cost", vec![(key, Portal)])),
    }
    error(value, at, "has no meaning", &readings)
}

/// For a value that is to be its own cost, and cannot.
pub(super) fn not_a_cost(value: Value, at: Term) -> Error {
    let key = &value.to_string()[..];
    let mut readings = vec![("a wall", vec![(key, Wall)])];
    if value.number().is_some_and(|number| number > MAX_COST) {
        readings.push(("a wall, like every number from 1e15 up", vec![("1e15..", Wall)]));
    }
    error(value, at, "cannot be its own cost, which is a number from 0 to 1e15", &readings)
}

fn error(value: Value, at: Term, fault: &str, readings: &[Reading]) -> Error {
    let what = match value {
        Value::Char(c) => format!("the character {}", quoted(&c.to_string())),
        Value::Colour(..) => format!("the colour {value}"),
        Value::Empty => "the empty cell".into(),
        _ => format!("the value {value}"),
    };
    Error::input(phrase(what) + " at " + at + " " + fault)
        .with_mend(phrase("say what it is:") + readings_table(readings))
        .with_unknown_value(value.to_string())
}
