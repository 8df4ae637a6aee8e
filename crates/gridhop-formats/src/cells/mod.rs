//! Turns the values that a reader finds, through the legend, into a map.
//!
//! A reader makes [`Cells`], pushes every value in order (x fastest, then y, then floor) and
//! finishes it. Memory is taken as values arrive, so a false size in a header costs none.

mod no_meaning;
mod store;
mod tally;

use std::collections::BTreeMap;

use gridhop::{MAX_COST, Portal, Pos, Rules, Size, WALL};

use crate::error::try_push;
use crate::legend::check_cost;
use crate::progress::Progress;
use crate::value::Value;
use crate::{Error, Loader, Map, Meaning, Result};
use store::Store;
pub(crate) use tally::ValueCount;
use tally::{Known, Tally};

type Defaults<'a> = dyn Fn(Value) -> Option<Meaning> + 'a;

pub(crate) struct Cells<'a> {
    loader: &'a Loader,
    size: Size,
    defaults: Option<Box<Defaults<'a>>>,
    /// Positive numbers under this are their own cost, with no look-up. It is 0 until so many
    /// different values have come that remembering them is no use.
    own_cost_below: f64,
    nodata: Option<f64>,
    store: Store<'a>,
    tally: Tally,
    starts: Vec<Pos>,
    goals: Vec<Pos>,
    groups: BTreeMap<(u8, u64), (Value, Vec<Pos>)>,
    /// For `push_bytes`: where the tally keeps each byte of plain ground or wall, and its code.
    plain_bytes: [Option<(u16, u8)>; 256],
}

impl<'a> Cells<'a> {
    pub(crate) fn new(loader: &'a Loader, size: Size, progress: Progress<'a>) -> Result<Self> {
        loader.check_size(size.width.into(), size.height.into(), size.floors.into())?;
        Ok(Self {
            loader,
            size,
            defaults: None,
            own_cost_below: 0.0,
            nodata: None,
            store: Store::new(size.cells() as usize, progress),
            tally: Tally::new(),
            starts: Vec::new(),
            goals: Vec::new(),
            groups: BTreeMap::new(),
            plain_bytes: [None; 256],
        })
    }

    /// What values mean where the legend is silent, in place of [`Value::usual_meaning`].
    pub(crate) fn with_defaults(self, defaults: impl Fn(Value) -> Option<Meaning> + 'a) -> Self {
        Self { defaults: Some(Box::new(defaults)), ..self }
    }

    /// A number that is a wall, unless the legend names it exactly.
    pub(crate) fn with_nodata(self, nodata: Option<f64>) -> Self {
        Self { nodata, ..self }
    }

    /// The cell that the next value is for: after an error, the cell at fault.
    pub(crate) fn next_pos(&self) -> Pos {
        self.size.pos(self.store.len().min(self.size.cells() as usize - 1))
    }

    /// An error gives the cell; a reader of text adds the line.
    #[inline]
    pub(crate) fn push(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Number(n) if n > 0.0 && n < self.own_cost_below && Some(n) != self.nodata => {
                self.tally.count_own_cost(n);
                self.store.push(n, None)
            }
            _ => self.push_counted(value).map(drop),
        }
    }

    /// As `push` for each byte, but several times faster. `value` must be the same in every call.
    pub(crate) fn push_bytes(&mut self, bytes: &[u8], value: impl Fn(u8) -> Value) -> Result<()> {
        let mut rest = bytes;
        while !rest.is_empty() {
            let mut codes = [0; 256];
            let mut run = 0;
            for (code, &byte) in codes.iter_mut().zip(rest) {
                let Some((slot, known)) = self.plain_bytes[usize::from(byte)] else { break };
                self.tally.count_again(slot);
                *code = known;
                run += 1;
            }
            self.store.push_codes(&codes[..run])?;
            rest = &rest[run..];
            if let Some((&byte, after)) = rest.split_first() {
                let known = self.push_counted(value(byte))?;
                if !matches!(known.meaning, Meaning::Start | Meaning::Goal | Meaning::Portal) {
                    self.plain_bytes[usize::from(byte)] = known.slot.zip(known.code);
                }
                rest = after;
            }
        }
        Ok(())
    }

    #[inline]
    fn push_counted(&mut self, value: Value) -> Result<Known> {
        let known = match self.tally.count_known(value) {
            Some(known) => known,
            None => self.learn(value)?,
        };
        if matches!(known.meaning, Meaning::Start | Meaning::Goal | Meaning::Portal) {
            self.mark(value, known.meaning)?;
        }
        self.store.push(known.cost, known.code)?;
        Ok(known)
    }

    fn mark(&mut self, value: Value, meaning: Meaning) -> Result<()> {
        let pos = self.next_pos();
        let list = match meaning {
            Meaning::Start => &mut self.starts,
            Meaning::Goal => &mut self.goals,
            _ => &mut self.groups.entry(value.identity()).or_insert((value, Vec::new())).1,
        };
        try_push(list, pos)
    }

    fn learn(&mut self, value: Value) -> Result<Known> {
        // Like a key of one value, a mark for "no data" is narrower than any range.
        let no_data =
            matches!(value, Value::Number(n) if n.is_nan() || n == WALL || Some(n) == self.nodata);
        let entry = self.loader.legend.find(value).filter(|entry| entry.exact || !no_data);
        let meaning = match &entry {
            Some(entry) => Some(entry.meaning),
            None if no_data => Some(Meaning::Wall),
            None => self.defaults.as_ref().map_or_else(|| value.usual_meaning(), |own| own(value)),
        };
        let meaning = meaning.ok_or_else(|| no_meaning::unknown(value, self.next_pos()))?;
        let cost = match meaning {
            Meaning::Cost(cost) => cost,
            Meaning::Wall => WALL,
            Meaning::Start | Meaning::Goal | Meaning::Portal => 1.0,
            Meaning::Value => (value.number().filter(|n| (0.0..=MAX_COST).contains(n)))
                .ok_or_else(|| no_meaning::not_a_cost(value, self.next_pos()))?,
        };
        let known =
            Known { meaning, cost: cost + 0.0, code: self.store.code_for(cost), slot: None };
        let known = self.tally.count_new(value, known, entry.map(|entry| entry.index), no_data);
        if known.slot.is_none() && known.code.is_none() && self.defaults.is_none() {
            self.own_cost_below = self.loader.legend.least_positive().min(MAX_COST);
        }
        Ok(known)
    }

    /// The map, under the loader's rules over `default_rules`. Closed sides and links come after.
    pub(crate) fn finish(self, default_rules: Rules) -> Result<Map> {
        let (found, size) = (self.store.len(), self.size);
        if (found as u64) < size.cells() {
            return Err(Error::input(format!("the data ends after {found} cells of a {size} map")));
        }
        let jump_cost = check_cost(self.loader.jump_cost.unwrap_or(0.0))
            .map_err(|error| error.about("the jump cost"))?;
        let mut grid = self.store.into_grid(size)?.with_rules(self.loader.rules(default_rules))?;
        for (value, cells) in self.groups.into_values() {
            grid.add_portal(
                Portal::group(cells).with_cost(jump_cost).with_name(value.to_string()),
            )?;
        }
        let mut map = Map::from(grid);
        (map.starts, map.goals, map.values) = (self.starts, self.goals, self.tally.finish());
        Ok(map)
    }
}
