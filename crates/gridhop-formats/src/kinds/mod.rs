//! A grid's kinds by the values that they were made from, and units whose costs go by those values.

pub(crate) mod packed;

use gridhop::{MAX_COST, Pos, Unit, WALL};

use crate::error::{bad_input, quoted, some_of};
use crate::family::Family;
use crate::legend::{Key, Legend};
use crate::value::{Value, rounded};
use crate::wording::phrase;
use crate::{Error, Map, Meaning, Result, Term};

pub(crate) const MOST_KINDS: usize = 255;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    pub(crate) code: u8,
    pub(crate) value: Value,
    pub(crate) meaning: Meaning,
}

/// All that decides what a value means.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meanings {
    pub(crate) legend: Legend,
    pub(crate) family: Family,
    /// A number that is a wall, unless the legend names it exactly.
    pub(crate) nodata: Option<f64>,
    /// The size of the file's numbers, unless they are integers. Keys are compared in that precision.
    pub(crate) float_bytes: Option<usize>,
}

impl Meanings {
    pub(crate) fn is_no_data(&self, value: Value) -> bool {
        matches!(value, Value::Number(n) if n.is_nan() || n == WALL || Some(n) == self.nodata)
    }

    fn precision(&self) -> usize {
        self.float_bytes.unwrap_or(8)
    }

    /// With the entry of the legend that gave it, if one did.
    pub(crate) fn of(&self, value: Value) -> Option<(Meaning, Option<usize>)> {
        match self.entry_of(&self.legend, value) {
            Some((meaning, index)) => Some((meaning, Some(index))),
            None if self.is_no_data(value) => Some((Meaning::Wall, None)),
            None => Some((self.family.meaning(value)?, None)),
        }
    }

    fn entry_of(&self, legend: &Legend, value: Value) -> Option<(Meaning, usize)> {
        let entry = legend.find_as(value, self.precision())?;
        // Like a key of one value, a mark for "no data" is narrower than any range.
        (entry.exact || !self.is_no_data(value)).then_some((entry.meaning, entry.index))
    }

    /// What a unit with this legend pays for a value, unless that is what the map says.
    pub(crate) fn cost_for_unit(&self, legend: &Legend, value: Value) -> Result<Option<f64>> {
        self.entry_of(legend, value).map(|(meaning, _)| cost_of(value, meaning)).transpose()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds {
    pub(crate) meanings: Meanings,
    pub(crate) known: Vec<Kind>,
    /// By name. They give each unit its costs for the values that become kinds later.
    unit_legends: Vec<(String, Legend)>,
}

impl Kinds {
    pub(crate) fn new(meanings: Meanings, known: Vec<Kind>) -> Self {
        Self { meanings, known, unit_legends: Vec::new() }
    }

    /// Each kind's value is its code.
    pub(crate) fn of_codes(costs: &[f64]) -> Self {
        let kind = |(code, &cost): (u8, &f64)| {
            let meaning = Meaning::Cost(cost).checked().ok()?;
            Some(Kind { code, value: Value::Number(code.into()), meaning })
        };
        Self::new(Meanings::default(), (0..=u8::MAX).zip(costs).filter_map(kind).collect())
    }

    /// The kind of the value that a key names, or else that value and its meaning.
    fn find(&self, key: Key) -> Result<Result<Kind, (Value, Meaning)>> {
        let value = self.meanings.family.own_form(key.value().ok_or_else(|| {
            Error::input("a kind is one value, and not a range").with_mend(self.choices())
        })?);
        let same = self.known.iter().find(|kind| kind.value.identity() == value.identity());
        let covered =
            || self.known.iter().find(|kind| key.covers(kind.value, self.meanings.precision()));
        if let Some(&kind) = same.or_else(covered) {
            return Ok(Ok(kind));
        }
        let (meaning, _) = self.meanings.of(value).ok_or_else(|| {
            let key = value.to_string();
            let entry = Term::legend(&[(&key, Meaning::Cost(1.0))]);
            bad_input!("the map has no kind {}, and its legend gives that no meaning", quoted(&key))
                .with_mend(phrase(self.choices()) + "; or add it to the legend, as in " + entry)
        })?;
        Ok(Err((value, meaning)))
    }

    fn choices(&self) -> String {
        let mut keys: Vec<_> = self.known.iter().map(|kind| self.key_of(kind.value)).collect();
        for (key, meaning) in self.meanings.legend.entries() {
            if !meaning.is_mark() && !keys.iter().any(|listed| listed == key) {
                keys.push(key.into());
            }
        }
        format!("use one of {}", some_of(keys.iter().map(|key| quoted(key)), 20, ", "))
    }

    /// A value as a legend has it: a fraction in the fewest digits that the map's floats tell apart.
    fn key_of(&self, value: Value) -> String {
        let bytes = self.meanings.precision();
        let fraction = value.number().filter(|number| number.fract().abs() > 0.0);
        let shortest = fraction.and_then(|number| {
            (0..9)
                .filter_map(|digits| format!("{number:.digits$e}").parse().ok())
                .find(|&short| rounded(short, bytes) == number)
        });
        shortest.map_or(value, Value::Number).to_string()
    }

    fn typed_key(&self, kind: &Kind) -> (String, bool) {
        (self.key_of(kind.value), matches!(kind.value, Value::Number(_) | Value::Grey(..)))
    }

    /// Each kind that has a cost of its own for the unit, by its value as a legend key.
    pub(crate) fn costs_of(&self, unit: &Unit) -> impl Iterator<Item = (String, f64)> {
        self.known.iter().filter_map(|it| Some((it.value.to_string(), own_cost(unit, it.code)?)))
    }

    /// The legend of a unit, unless it has been added to the grid itself since.
    pub(crate) fn legend_of(&self, unit: &Unit) -> Option<&Legend> {
        let (_, legend) = self.unit_legends.iter().find(|(name, _)| name == unit.name())?;
        let agrees = |kind: &Kind| match self.meanings.cost_for_unit(legend, kind.value) {
            Ok(Some(cost)) => own_cost(unit, kind.code) == Some(cost),
            _ => true,
        };
        self.known.iter().all(agrees).then_some(legend)
    }
}

pub(crate) fn own_cost(unit: &Unit, kind: u8) -> Option<f64> {
    unit.costs().find(|own| own.0 == kind).map(|own| own.1)
}

fn cost_of(value: Value, meaning: Meaning) -> Result<f64> {
    meaning.cost_of(value).ok_or_else(|| {
        let value = quoted(&value.to_string());
        bad_input!("{value} cannot be its own cost, which is a number from 0 to {MAX_COST:e}")
            .with_mend("give it a cost, or make it a wall")
    })
}

/// Kinds and units. A cell's kind is the value that it was made from, where a map has at most 255
/// different values. The values of `Map::from(grid)` are the codes of the grid's kinds.
impl Map {
    /// Adds a unit to the grid, with its own costs or walls under keys like the
    /// [legend's](crate::Loader::cell). They also hold for values that become kinds later.
    ///
    /// ```
    /// use gridhop::Unit;
    /// use gridhop_formats::{Loader, Meaning};
    ///
    /// let mut map = Loader::new().cell("~", Meaning::Wall)?.read("...".as_bytes())?;
    /// map.add_unit(Unit::new("duck"), [("~", Meaning::Cost(2.0))])?;
    /// map.fill_kind((1, 0), (1, 0), "~")?;
    /// assert_eq!(map.grid().path_cost((0, 0), (2, 0))?, None);
    /// assert_eq!(map.grid().query().unit("duck").path_cost([(0, 0)], [(2, 0)])?, Some(3.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A key names a value that has no meaning on this map; a meaning is a start, a goal or a
    /// portal; there are keys, and the map has no kinds; or as [`gridhop::Grid::add_unit`].
    pub fn add_unit<'a>(
        &mut self,
        unit: Unit,
        cells: impl IntoIterator<Item = (&'a str, Meaning)>,
    ) -> Result<()> {
        let mut legend = Legend::default();
        for (key, meaning) in cells {
            self.check_unit_cell(key, meaning)?;
            legend.add(key, meaning)?;
        }
        let (mut unit, kinds) = (unit, &mut self.kinds);
        for kind in &kinds.known {
            if let Some(cost) = kinds.meanings.cost_for_unit(&legend, kind.value)? {
                unit = unit.with_cost(kind.code, cost);
            }
        }
        let name = unit.name().to_owned();
        self.grid.add_unit(unit)?;
        kinds.unit_legends.retain(|(other, _)| *other != name);
        kinds.unit_legends.push((name, legend));
        Ok(())
    }

    pub(crate) fn check_unit_cell(&self, key: &str, meaning: Meaning) -> Result<()> {
        let parsed = Key::read(key)?;
        self.check_has_kinds()?;
        if meaning.is_mark() {
            return Err(bad_input!("{} cannot be a {meaning} for one unit alone", quoted(key))
                .with_mend("write a cost, wall or value"));
        }
        parsed.value().map_or(Ok(()), |_| self.kinds.find(parsed).map(drop))
    }

    fn check_has_kinds(&self) -> Result<()> {
        if self.grid.kind_costs().is_empty() { Err(gridhop::Error::NoKinds.into()) } else { Ok(()) }
    }

    /// The code that the grid has for the kind of a value, which is written as a key of the legend.
    /// Any value that has a meaning becomes a kind, even if no cell has it.
    ///
    /// # Errors
    /// The value has no meaning, or means a start, a goal or a portal; it would be the 256th kind;
    /// or the map has no kinds.
    pub fn kind_code(&mut self, value: &str) -> Result<u8> {
        self.check_has_kinds()?;
        let found = self.kinds.find(Key::read(value)?)?;
        let (value, meaning) = found.map_or_else(|new| new, |kind| (kind.value, kind.meaning));
        if meaning.is_mark() {
            let value = quoted(&value.to_string());
            return Err(bad_input!("{value} means a {meaning}, so no cell can be given that kind")
                .with_mend(format!(
                    "use a kind of ground, and add the {meaning} by its position"
                )));
        }
        if let Ok(kind) = found {
            return Ok(kind.code);
        }
        let mut own_costs = Vec::new();
        for unit in self.grid.units() {
            let Some(legend) = self.kinds.legend_of(unit) else { continue };
            let cost = self.kinds.meanings.cost_for_unit(legend, value)?;
            own_costs.extend(cost.map(|cost| (unit.name().to_owned(), cost)));
        }
        let own_costs: Vec<_> = own_costs.iter().map(|(name, cost)| (&name[..], *cost)).collect();
        let code = self.grid.add_kind(cost_of(value, meaning)?, &own_costs)?;
        self.kinds.known.push(Kind { code, value, meaning });
        Ok(code)
    }

    /// Gives the kind of a value to the rectangle that has these two opposite corners, which may be
    /// the same cell.
    ///
    /// # Errors
    /// As [`kind_code`](Self::kind_code), or a corner is outside the grid.
    pub fn fill_kind(
        &mut self,
        corner: impl Into<Pos>,
        opposite: impl Into<Pos>,
        value: &str,
    ) -> Result<()> {
        let (corner, opposite, size) = (corner.into(), opposite.into(), self.grid.size());
        size.index(corner).and(size.index(opposite))?;
        let kind = self.kind_code(value)?;
        Ok(self.grid.fill_kind(corner, opposite, kind)?)
    }
}

/// A cell's kind as a key of the legend, and whether that stands for a number.
///
/// # Errors
/// The position is outside the grid.
pub fn kind_key(map: &Map, pos: Pos) -> Result<Option<(String, bool)>> {
    let code = map.grid.kind(pos)?;
    let kind = map.kinds.known.iter().find(|kind| Some(kind.code) == code);
    Ok(kind.map(|kind| map.kinds.typed_key(kind)))
}

/// Each kind that has a cost of its own for a unit of the map, as [`kind_key`] gives it.
pub fn unit_cells(map: &Map, unit: &Unit) -> Vec<((String, bool), f64)> {
    let priced =
        |kind: &Kind| own_cost(unit, kind.code).map(|cost| (map.kinds.typed_key(kind), cost));
    map.kinds.known.iter().filter_map(priced).collect()
}
