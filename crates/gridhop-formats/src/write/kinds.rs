//! The kinds of a map with units, as values and legends that read back as them.
//!
//! A kind keeps its value where the file can hold that: a character or a digit in a drawing, or a
//! number in an array. Any other gets a spare one.

use std::io::{self, Write};

use gridhop::{Grid, Pos, Unit, WALL};

use super::map_file::{SPARE_CHARS, write_cells, write_floors};
use super::npy;
use crate::decode::is_blank;
use crate::family::Family;
use crate::kinds::{MOST_KINDS, Meanings, own_cost};
use crate::legend::{Key, Legend};
use crate::memory::try_push;
use crate::progress::Progress;
use crate::toml::string;
use crate::value::{Number, Value};
use crate::{Map, Meaning, Result};

struct Written {
    code: u8,
    cost: f64,
    value: Value,
    /// Its value on the map, where that is another.
    former: Option<Value>,
}

pub(super) struct SavedKinds<'a> {
    map: &'a Map,
    kinds: Vec<Written>,
    /// What the values mean in the file.
    meanings: Meanings,
    /// The code that is written for a cell that has no kind.
    filler: u8,
    /// Those cells, by cost.
    plain: Vec<(f64, Pos)>,
}

impl<'a> SavedKinds<'a> {
    /// `None` unless the map has both kinds and a unit.
    pub(super) fn of(map: &'a Map, progress: Progress) -> Result<Option<Self>> {
        let grid = &map.grid;
        let costs = (0..=u8::MAX).zip(grid.kind_costs()).filter(|(_, cost)| !cost.is_nan());
        let Some((first, _)) = costs.clone().next().filter(|_| grid.units().len() > 0) else {
            return Ok(None);
        };
        let (mut in_use, mut plain) = ([false; 256], Vec::new());
        let heights = grid.slope().map_or(&[][..], |(_, heights)| heights);
        for (index, (cell, kind)) in cells(grid).enumerate() {
            progress.tick(1)?;
            match kind {
                Some(code) => in_use[usize::from(code)] = true,
                // Its lack of a height makes it a wall again.
                None if heights.get(index).is_some_and(|height| height.is_nan()) => {}
                None => try_push(&mut plain, (grid.cost(cell)?, cell))?,
            }
        }
        if in_use.iter().filter(|&&used| used).count() > MOST_KINDS {
            // They would not read back as kinds, which only a unit's own costs depend on.
            let are_needed = grid.units().any(|unit| unit.costs().next().is_some());
            return if are_needed { Err(gridhop::Error::TooManyKinds.into()) } else { Ok(None) };
        }
        plain.sort_unstable_by_key(|(cost, cell)| (cost.to_bits(), cell.floor, cell.y, cell.x));
        let filler = (0..=u8::MAX).find(|&code| in_use[usize::from(code)]).unwrap_or(first);

        let value_of = |code| map.kinds.known.iter().find(|it| it.code == code).map(|it| it.value);
        let formers: Vec<_> = costs.clone().map(|(code, _)| value_of(code)).collect();
        let (family, values) = values_for(&formers);
        let written = |(((code, &cost), value), former): ((_, Value), Option<Value>)| {
            let former = former.filter(|former| former.to_string() != value.to_string());
            Written { code, cost, value, former }
        };
        let mut kinds: Vec<_> = costs.zip(values).zip(formers).map(written).collect();
        // A key such as 0.1 also covers the 32-bit float next to it, whose own key must come later.
        kinds.sort_by_key(|it| it.value.number().is_some_and(|n| f64::from(n as f32) == n));

        let legend = map.kinds.meanings.legend.clone();
        let mut meanings = Meanings { legend, family, ..Meanings::default() };
        for kind in &kinds {
            let meaning = meanings.of(kind.value).map(|it| it.0).filter(|it| !it.is_mark());
            if meaning.and_then(|it| it.cost_of(kind.value)) != Some(kind.cost)
                || kind.former.is_some()
            {
                meanings.legend.add(&kind.value.to_string(), Meaning::Cost(kind.cost))?;
            }
        }
        Ok(Some(Self { map, kinds, meanings, filler, plain }))
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.meanings.family == Family::Text
    }

    /// For each cell, what `form` makes of its value.
    fn each_cell<T: Copy + Default>(&self, form: fn(Value) -> T) -> impl Iterator<Item = T> {
        let mut table = [T::default(); 256];
        self.kinds.iter().for_each(|kind| table[usize::from(kind.code)] = form(kind.value));
        cells(&self.map.grid).map(move |(_, kind)| table[usize::from(kind.unwrap_or(self.filler))])
    }

    pub(super) fn write_floors(&self, out: &mut impl Write) -> io::Result<()> {
        let chars = self.each_cell(|value| if let Value::Char(c) = value { c } else { '.' });
        write_floors(out, self.map.grid.size(), chars)
    }

    pub(super) fn write_array(&self, out: &mut impl Write) -> io::Result<()> {
        let (size, numbers) =
            (self.map.grid.size(), self.each_cell(|value| value.number().unwrap_or(f64::NAN)));
        let is_byte = |it: &Written| it.value.number().is_some_and(|n| f64::from(n as u8) == n);
        if self.kinds.iter().all(is_byte) {
            npy::write_bytes(out, size, numbers.map(|number| number as u8))
        } else {
            npy::write_floats(out, size, numbers)
        }
    }

    /// The legend, and the cells that have no kind.
    pub(super) fn write_tables(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_legend(out, "cells", &self.meanings.legend)?;
        for run in self.plain.chunk_by(|a, b| a.0 == b.0) {
            let meaning = if run[0].0 == WALL { Meaning::Wall } else { Meaning::Cost(run[0].0) };
            writeln!(out, "\n[[plain]]\ncost = {}", word(meaning))?;
            write_cells(out, "cells", run, |it| it.1)?;
        }
        Ok(())
    }

    pub(super) fn write_unit_cells(&self, out: &mut impl Write, unit: &Unit) -> Result<()> {
        let mut legend = Legend::default();
        for (key, meaning) in self.map.kinds.legend_of(unit).iter().flat_map(|it| it.entries()) {
            // The key of a value that means nothing in the file would be refused.
            let value = Key::read(key)?.value().map(|it| self.meanings.family.own_form(it));
            if value.is_none_or(|value| self.meanings.of(value).is_some()) {
                legend.add(key, meaning)?;
            }
        }
        for kind in &self.kinds {
            let own = own_cost(unit, kind.code);
            if self.meanings.cost_for_unit(&legend, kind.value).ok() != Some(own) {
                legend.add(&kind.value.to_string(), Meaning::Cost(own.unwrap_or(kind.cost)))?;
            }
        }
        Ok(self.write_legend(out, &format!("units.{}.cells", string(unit.name())), &legend)?)
    }

    fn write_legend(&self, out: &mut impl Write, table: &str, legend: &Legend) -> io::Result<()> {
        let entries: Vec<_> = legend.entries().collect();
        if !entries.is_empty() {
            writeln!(out, "\n[{table}]")?;
        }
        let renamed = self.kinds.iter().filter_map(|it| Some((it.value.to_string(), it.former?)));
        let renamed: Vec<_> = renamed.collect();
        for (place, &(key, meaning)) in entries.iter().enumerate() {
            if entries[place + 1..].iter().all(|later| later.0 != key) {
                let former = renamed.iter().find(|it| it.0 == key);
                let remark = former.map(|it| format!("  # for {}", string(&it.1.to_string())));
                writeln!(out, "{} = {}{}", string(key), word(meaning), remark.unwrap_or_default())?;
            }
        }
        Ok(())
    }
}

fn word(meaning: Meaning) -> String {
    if let Meaning::Cost(cost) = meaning {
        Number(cost).to_string()
    } else {
        format!("\"{meaning}\"")
    }
}

fn cells(grid: &Grid) -> impl Iterator<Item = (Pos, Option<u8>)> {
    let size = grid.size();
    let rows = (0..size.floors).flat_map(move |floor| (0..size.height).map(move |y| (y, floor)));
    let cells =
        rows.flat_map(move |(y, floor)| (0..size.width).map(move |x| Pos::new(x, y, floor)));
    cells.map(|cell| (cell, grid.kind(cell).ok().flatten()))
}

/// A value for each kind: characters, unless an array keeps more of the `formers` or they run out.
fn values_for(formers: &[Option<Value>]) -> (Family, Vec<Value>) {
    let as_number = |value: Value| value.number().map(Value::Number);
    let as_char = |value: Value| match value {
        // Backticks could be taken for a fence round the drawing.
        Value::Char(c) => (!is_blank(c) && !c.is_control() && c != '`').then_some(value),
        _ => {
            Some(Family::Text.own_form(as_number(value)?)).filter(|it| matches!(it, Value::Char(_)))
        }
    };
    let kept = |form: &dyn Fn(Value) -> Option<Value>| {
        formers.iter().filter(|former| former.and_then(form).is_some()).count()
    };
    if kept(&as_char) >= kept(&as_number)
        && let Some(chars) = filled(formers, as_char, SPARE_CHARS.chars().map(Value::Char))
    {
        return (Family::Text, chars);
    }
    let spare = (0..=u8::MAX).rev().map(|number| Value::Number(number.into()));
    (Family::Numbers, filled(formers, as_number, spare).expect("there are 256 codes at most"))
}

/// Each value in this `form`, or else a spare one. No two are alike.
fn filled(
    formers: &[Option<Value>],
    form: impl Fn(Value) -> Option<Value>,
    spare: impl Iterator<Item = Value>,
) -> Option<Vec<Value>> {
    let mut taken = std::collections::HashSet::new();
    let mut take = |value: &Value| taken.insert(value.identity());
    let kept: Vec<_> = formers.iter().map(|it| it.and_then(&form).filter(&mut take)).collect();
    let mut spare = spare.filter(take);
    kept.into_iter().map(|value| value.or_else(|| spare.next())).collect()
}
