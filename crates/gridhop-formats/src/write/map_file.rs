//! Maps as TOML map files.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use gridhop::{Grid, Lengths, Moves, Portal, PortalKind, Pos, Rules, Size, Slope, WALL};

use super::kinds::SavedKinds;
use super::{atomic, npy, write_joined, writer_for};
use crate::progress::{Progress, unwatched};
use crate::toml::{string, strings};
use crate::{Error, Map, Result};

/// For costs that text maps have no character for. None needs an escape or has a meaning of its own.
pub(super) const SPARE_CHARS: &str = "~^%&+:;,!?$<>()/|_-=ABCDFHIJKLMNOPQRTUVWXYZ";
/// So few closed sides are not worth a second file.
const FEW_SIDES: usize = 1000;
/// About what a listed side takes, where an array of masks takes a byte a cell.
const SIDE_BYTES: usize = 40;

impl Map {
    /// Writes a `.toml` map file that loads as this map: costs, rules, lengths, slopes, portals,
    /// closed sides, units, starts and goals, all exactly. It is of the lowest version that holds
    /// them, and keeps kinds only if there is a unit. A `.png` or `.svg` file gets a picture of the
    /// map instead.
    ///
    /// The cells are drawn in the file. A map with too many different costs for that keeps them
    /// beside it: `level.toml` then has `level.costs.npy` as its source, or `level.kinds.npy` for
    /// kinds. Over 1,000 closed sides go into `level.closed.npy`, if that is smaller, and heights
    /// into `level.heights.npy`.
    ///
    /// ```
    /// let map = gridhop_formats::Map::from(gridhop::Grid::filled((3, 2), 2.5)?);
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("level.toml");
    /// map.save(&file)?;
    /// assert_eq!(gridhop_formats::load(&file)?.grid().cost((2, 1))?, 2.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The name has another extension, the file is one of the map's inputs or cannot be written,
    /// a start or goal is outside the grid, or a unit has its own costs among 256 kinds.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<()> {
        self.save_with(file, unwatched)
    }

    /// As [`save`](Self::save), with the `progress` of
    /// [`Loader::load_with`](crate::Loader::load_with).
    ///
    /// # Errors
    /// As [`save`](Self::save), or [`Cancelled`](crate::ErrorKind::Cancelled).
    pub fn save_with(
        &self,
        file: impl AsRef<Path>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<()> {
        Progress::watch(progress, |progress| self.write(file.as_ref(), progress))
    }

    fn write(&self, file: &Path, progress: Progress) -> Result<()> {
        if let Some(picture) = writer_for(file, "map", super::MAP_WRITERS)? {
            return self.write_by(picture, file, &(), progress);
        }
        // All are written out before any takes its name.
        let staged = self.write_files(file, progress, |path, fill| {
            atomic::stage(path, &self.inputs, progress, |out| fill(out))
        })?;
        staged.into_iter().rev().try_for_each(atomic::Staged::commit)
    }

    /// Has `place` take the map file, and then each array that belongs beside it.
    pub(crate) fn write_files<T>(
        &self,
        file: &Path,
        progress: Progress,
        place: impl Fn(&Path, &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<T>,
    ) -> Result<Vec<T>> {
        for &end in self.starts.iter().chain(&self.goals) {
            self.grid.size().index(end)?;
        }
        let beside = |ending| {
            let path = file.with_extension(ending);
            let name = path.file_name().and_then(|name| name.to_str()).map(string);
            let name = name.ok_or_else(|| Error::input("the name is not Unicode").in_file(file))?;
            Ok::<_, Error>((name, path))
        };
        let kinds = SavedKinds::of(self, progress)?;
        let cells = match &kinds {
            Some(kinds) if kinds.is_drawn() => Cells::DrawnKinds(kinds),
            Some(kinds) => Cells::KindsIn(kinds, beside("kinds.npy")?),
            None => match Alphabet::of(&self.grid, progress) {
                Some(alphabet) => Cells::DrawnCosts(alphabet),
                None => Cells::CostsIn(beside("costs.npy")?),
            },
        };
        let most_listed = FEW_SIDES.max(self.grid.size().cells() as usize / SIDE_BYTES);
        let has_many_sides = self.grid.closed_sides().nth(most_listed).is_some();
        let masks = has_many_sides.then(|| beside("closed.npy")).transpose()?;
        let heights = self.grid.slope().map(|_| beside("heights.npy")).transpose()?;
        let stage = |path, fill: &dyn Fn(&mut BufWriter<&mut dyn Write>) -> Result<()>| {
            place(path, &|out| {
                let mut out = BufWriter::new(out);
                fill(&mut out)?;
                Ok(out.flush()?)
            })
        };
        let mut staged = vec![stage(file, &|out| {
            self.write_rules(out, heights.as_ref())?;
            self.write_toml(out, &cells, masks.as_ref())?;
            self.write_units(out, kinds.as_ref())
        })?];
        match &cells {
            Cells::CostsIn((_, path)) => staged.push(stage(path, &|out| {
                Ok(npy::write_floats(out, self.grid.size(), self.grid.costs())?)
            })?),
            Cells::KindsIn(kinds, (_, path)) => {
                staged.push(stage(path, &|out| Ok(kinds.write_array(out)?))?);
            }
            Cells::DrawnCosts(_) | Cells::DrawnKinds(_) => {}
        }
        if let Some((_, path)) = &masks {
            staged.push(stage(path, &|out| npy::write_masks(out, &self.grid))?);
        }
        if let Some(((_, path), (_, heights))) = heights.as_ref().zip(self.grid.slope()) {
            staged.push(stage(path, &|out| {
                Ok(npy::write_floats(out, self.grid.size(), heights.iter().copied())?)
            })?);
        }
        Ok(staged)
    }

    fn write_rules(&self, out: &mut impl Write, heights: Option<&Beside>) -> io::Result<()> {
        let grid = &self.grid;
        let Rules { moves, diagonal, step, corners, wrap, .. } = grid.rules();
        let needs_version_2 = grid.units().len() > 0
            || moves == Moves::Sixteen
            || *grid.lengths() != Lengths::Cells
            || grid.slope().is_some()
            || grid.portals().any(|(_, portal)| portal.tags().next().is_some());
        let version = if needs_version_2 { 2 } else { 1 };
        writeln!(out, "version = {version}\nmoves = \"{moves}\"\ndiagonal = {diagonal:?}")?;
        writeln!(out, "step = \"{step}\"\ncorners = \"{corners}\"\nwrap = \"{wrap}\"")?;
        match grid.lengths() {
            Lengths::CellSize { width, height } => {
                writeln!(out, "cell_size = {:?}", [width, height])?;
            }
            Lengths::ByRow(rows) => {
                writeln!(out, "row_lengths = [")?;
                rows.iter().try_for_each(|row| writeln!(out, "  {row:?},"))?;
                writeln!(out, "]")?;
            }
            _ => {}
        }
        match grid.slope() {
            Some((Slope::Table(pairs), _)) => {
                let pairs: Vec<_> = pairs.iter().copied().map(<[f64; 2]>::from).collect();
                writeln!(out, "slope = {pairs:?}")?;
            }
            Some((rule, _)) => writeln!(out, "slope = \"{rule}\"")?,
            None => {}
        }
        heights.iter().try_for_each(|(name, _)| writeln!(out, "elevation = {name}"))
    }

    fn write_toml(
        &self,
        out: &mut impl Write,
        cells: &Cells,
        masks: Option<&Beside>,
    ) -> io::Result<()> {
        for (key, cells) in [("from", &self.starts), ("to", &self.goals)] {
            if !cells.is_empty() {
                write_cells(out, key, cells, |&cell| cell)?;
            }
        }
        masks.iter().try_for_each(|(name, _)| writeln!(out, "closed_masks = {name}"))?;
        match cells {
            Cells::DrawnCosts(alphabet) => alphabet.write(out, &self.grid)?,
            Cells::CostsIn((name, _)) => writeln!(out, "source = {name}\n\n[cells]\n\"0\" = 0")?,
            Cells::DrawnKinds(kinds) => kinds.write_floors(out)?,
            Cells::KindsIn(_, (name, _)) => writeln!(out, "source = {name}")?,
        }
        if let Cells::DrawnKinds(kinds) | Cells::KindsIn(kinds, _) = cells {
            kinds.write_tables(out)?;
        }
        self.grid.portals().try_for_each(|(_, portal)| write_portal(out, &portal))?;
        if masks.is_some() {
            return Ok(());
        }
        self.grid.closed_sides().try_for_each(|(at, side)| {
            writeln!(out, "\n[[closed]]\nat = [{at}]\nside = \"{side}\"")
        })
    }

    fn write_units(&self, out: &mut impl Write, kinds: Option<&SavedKinds>) -> Result<()> {
        self.grid.units().try_for_each(|unit| {
            writeln!(out, "\n[units.{}]\nsize = {}", string(unit.name()), unit.size())?;
            if !unit.without_names().is_empty() {
                writeln!(out, "without = {}", strings(unit.without_names()))?;
            }
            kinds.map_or(Ok(()), |kinds| kinds.write_unit_cells(out, unit))
        })
    }
}

/// A file beside the map file: its name as a TOML string, and its path.
type Beside = (String, PathBuf);

enum Cells<'a> {
    DrawnCosts(Alphabet),
    CostsIn(Beside),
    DrawnKinds(&'a SavedKinds<'a>),
    KindsIn(&'a SavedKinds<'a>, Beside),
}

/// The costs that have no usual character, each with the one that stands for it.
struct Alphabet(HashMap<u64, u8>);

impl Alphabet {
    /// `None` also if it is cancelled, which the next report repeats.
    fn of(grid: &Grid, progress: Progress) -> Option<Self> {
        let (mut chars, mut spare) = (HashMap::new(), SPARE_CHARS.bytes());
        for cost in grid.costs() {
            progress.tick(1).ok()?;
            if usual_char(cost).is_none()
                && let std::collections::hash_map::Entry::Vacant(entry) =
                    chars.entry(cost.to_bits())
            {
                entry.insert(if cost == 0.0 { b'0' } else { spare.next()? });
            }
        }
        Some(Self(chars))
    }

    fn write(&self, out: &mut impl Write, grid: &Grid) -> io::Result<()> {
        let byte = |cost: f64| usual_char(cost).unwrap_or_else(|| self.0[&cost.to_bits()]);
        write_floors(out, grid.size(), grid.costs().map(|cost| byte(cost).into()))?;
        if !self.0.is_empty() {
            writeln!(out, "\n[cells]")?;
        }
        let mut legend: Vec<_> = self.0.iter().collect();
        legend.sort_unstable();
        legend.iter().try_for_each(|&(&bits, &c)| {
            writeln!(out, "\"{}\" = {:?}", char::from(c), f64::from_bits(bits))
        })
    }
}

pub(super) fn write_floors(
    out: &mut impl Write,
    size: Size,
    mut cells: impl Iterator<Item = char>,
) -> io::Result<()> {
    out.write_all(b"floors = [")?;
    write_joined(out, ", ", 0..size.floors, |out, _| {
        out.write_all(b"\"\"\"\n")?;
        for _ in 0..size.height {
            cells.by_ref().take(size.width as usize).try_for_each(|c| match c {
                '"' | '\\' => out.write_all(&[b'\\', c as u8]),
                _ if c.is_ascii() => out.write_all(&[c as u8]),
                _ => write!(out, "{c}"),
            })?;
            out.write_all(b"\n")?;
        }
        out.write_all(b"\"\"\"")
    })?;
    writeln!(out, "]")
}

fn usual_char(cost: f64) -> Option<u8> {
    match cost {
        WALL => Some(b'#'),
        1.0 => Some(b'.'),
        2.0..=9.0 if f64::from(cost as u8) == cost => Some(b'0' + cost as u8),
        _ => None,
    }
}

fn write_portal(out: &mut impl Write, portal: &Portal) -> io::Result<()> {
    let kind = portal.kind();
    writeln!(out, "\n[[{}]]", if kind == PortalKind::Group { "groups" } else { "links" })?;
    if let Some(name) = portal.name() {
        writeln!(out, "name = {}", string(name))?;
    }
    if portal.tags().next().is_some() {
        writeln!(out, "tags = {}", strings(portal.tags()))?;
    }
    if portal.cost() != 0.0 {
        writeln!(out, "cost = {:?}", portal.cost())?;
    }
    match portal.cells() {
        [from, to] if kind != PortalKind::Group => writeln!(out, "from = [{from}]\nto = [{to}]")?,
        cells => write_cells(out, "cells", cells, |&cell| cell)?,
    }
    match kind {
        PortalKind::TwoWay => writeln!(out, "two_way = true"),
        PortalKind::Forced => writeln!(out, "forced = true"),
        _ => Ok(()),
    }
}

pub(super) fn write_cells<T>(
    out: &mut impl Write,
    key: &str,
    items: &[T],
    cell: fn(&T) -> Pos,
) -> io::Result<()> {
    write!(out, "{key} = [")?;
    write_joined(out, ",\n  ", items.chunks(8), |out, line| {
        write_joined(out, ", ", line, |out, item| write!(out, "[{}]", cell(item)))
    })?;
    writeln!(out, "]")
}
