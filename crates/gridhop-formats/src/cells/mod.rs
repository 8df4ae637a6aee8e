//! Turns the values that a reader finds, through the legend, into a map.
//!
//! A reader makes [`Cells`], pushes every value in order (x fastest, then y, then floor) and
//! finishes it. Memory is taken as values arrive, so a false size in a header costs none.

mod no_meaning;
mod store;
mod tally;

use std::collections::BTreeMap;

use gridhop::{MAX_COST, Portal, Pos, Rules, Size, WALL};

use crate::error::bad_input;
use crate::legend::check_cost;
use crate::memory::try_push;
use crate::progress::Progress;
use crate::value::Value;
use crate::{Loader, Map, Meaning, Result, Term};
use store::Store;
pub(crate) use store::WALL_CODE;
pub(crate) use tally::ValueCount;
use tally::{Known, Tally};

const ONES: u64 = u64::from_le_bytes([1; 8]);

type Defaults<'a> = dyn Fn(Value) -> Option<Meaning> + 'a;

pub(crate) struct Cells<'a> {
    loader: &'a Loader,
    size: Size,
    defaults: Option<Box<Defaults<'a>>>,
    /// Positive numbers under this are their own cost, with no look-up. It is 0 until so many
    /// different values have come that remembering them is no use.
    own_cost_below: f64,
    /// NaN for none.
    nodata: f64,
    /// The precision in which the legend is compared.
    float_bytes: usize,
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
            nodata: f64::NAN,
            float_bytes: 8,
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
    pub(crate) fn with_nodata(self, nodata: f64) -> Self {
        Self { nodata, ..self }
    }

    /// The size of the file's numbers, unless they are integers.
    pub(crate) fn with_floats_of(self, bytes: Option<usize>) -> Self {
        Self { float_bytes: bytes.unwrap_or(8), ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.store.len()
    }

    /// The cell that the next value is for: after an error, the cell at fault.
    pub(crate) fn next_pos(&self) -> Pos {
        self.size.pos(self.store.len().min(self.size.cells() as usize - 1))
    }

    /// An error gives the cell; a reader of text adds the line.
    #[inline]
    pub(crate) fn push(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Number(n) if n > 0.0 && n < self.own_cost_below && n != self.nodata => {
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
                self.tally.count_again(slot, 1);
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

    /// As `push` for each of the first `count` bits, highest first, but eight at a time.
    pub(crate) fn push_bits(
        &mut self,
        bytes: &[u8],
        count: usize,
        values: [Value; 2],
    ) -> Result<()> {
        // The product has a copy of the byte at every ninth bit, and the mask keeps one bit of each.
        let spread = |byte: u8| {
            (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & ONES).to_le_bytes()
        };
        let mut block = [[0; 8]; 512];
        for (bytes, done) in bytes.chunks(block.len()).zip((0..).step_by(8 * block.len())) {
            let count = (count - done).min(8 * bytes.len());
            block.iter_mut().zip(bytes).for_each(|(bits, &byte)| *bits = spread(byte));
            let bits = &mut block.as_flattened_mut()[..count];
            let [Some(zero), Some(one), ..] = self.plain_bytes else {
                self.push_bytes(bits, |bit| values[usize::from(bit)])?;
                continue;
            };
            let ones = u64::from(bits.iter().map(|&bit| u16::from(bit)).sum::<u16>());
            self.tally.count_again(one.0, ones);
            self.tally.count_again(zero.0, count as u64 - ones);
            bits.iter_mut().for_each(|bit| *bit = if *bit == 0 { zero.1 } else { one.1 });
            self.store.push_codes(bits)?;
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
            matches!(value, Value::Number(n) if n.is_nan() || n == WALL || n == self.nodata);
        let entry = self
            .loader
            .legend
            .find_as(value, self.float_bytes)
            .filter(|entry| entry.exact || !no_data);
        let meaning = match &entry {
            Some(entry) => Some(entry.meaning),
            None if no_data => Some(Meaning::Wall),
            None => self.defaults.as_ref().map_or_else(|| value.usual_meaning(), |own| own(value)),
        };
        let at = || Term::Cell(self.next_pos(), self.size);
        let meaning = meaning.ok_or_else(|| no_meaning::unknown(value, at()))?;
        let cost = match meaning {
            Meaning::Cost(cost) => cost,
            Meaning::Wall => WALL,
            Meaning::Start | Meaning::Goal | Meaning::Portal => 1.0,
            Meaning::Value => (value.level().filter(|n| (0.0..=MAX_COST).contains(n)))
                .ok_or_else(|| no_meaning::not_a_cost(value, at()))?,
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
            return Err(bad_input!("the data ends after {found} cells of a {size} map"));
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
        if let Some(values) = self.tally.left_out().filter(|_| self.defaults.is_none()) {
            map.warn(format!("values that the legend leaves out cost their own number: {values}"));
        }
        (map.starts, map.goals, map.values) = (self.starts, self.goals, self.tally.finish());
        Ok(map)
    }
}
