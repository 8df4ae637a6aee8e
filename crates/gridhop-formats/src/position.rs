//! Positions as people type them, in flags, points files and query files.

use gridhop::Pos;

use crate::decode::{is_blank, narrow};
use crate::error::{bad_input, quoted};
use crate::value::Number;
use crate::wording::phrase;
use crate::{Map, Result, Term};

impl Map {
    /// The cell that `x,y` or `x,y,floor` names.
    ///
    /// ```
    /// let map = gridhop_formats::Loader::new().read("...\n...".as_bytes())?;
    /// assert_eq!(map.position("2, 1")?, (2, 1).into());
    /// assert!(map.position("1,2").is_err());
    /// # Ok::<(), gridhop_formats::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text is not a position, or it lies outside the map.
    pub fn position(&self, text: &str) -> Result<Pos> {
        let narrowed: String = text.chars().map(narrow).collect();
        let inside = narrowed.trim_matches(|c| is_blank(c) || "()[]".contains(c));
        let numbers = inside.split(',').map(|part| part.trim_matches(is_blank).parse().ok());
        match numbers.collect::<Option<Vec<f64>>>() {
            Some(numbers) if matches!(numbers.len(), 2 | 3) => self.locate(&numbers),
            _ => Err(bad_input!("{} is not a position", quoted(text))
                .with_mend("write x,y or x,y,floor, as in 3,4")),
        }
    }

    /// The cell at x, y and perhaps a floor. Every position that a user types passes through here.
    pub(crate) fn locate(&self, numbers: &[f64]) -> Result<Pos> {
        self.cell_at(numbers).map_err(|error| match (self.georeference(), numbers) {
            (Some(place), &[x, y]) if !self.is_world && place.cell(x, y).is_some() => error
                .with_mend(phrase("if these are map coordinates, add ") + Term::option("world")),
            _ => error,
        })
    }

    fn cell_at(&self, numbers: &[f64]) -> Result<Pos> {
        let size = self.grid.size();
        let mut parts = [0; 3];
        let mut placed = 0;
        if let (Some(georeference), true, &[x, y, ..]) =
            (self.georeference(), self.is_world, numbers)
        {
            let cell = georeference.locate(x, y)?;
            (parts, placed) = ([cell.x, cell.y, 0], 2);
        }
        for (part, &number) in parts.iter_mut().zip(numbers).skip(placed) {
            *part = whole(number).ok_or_else(|| {
                let fault = if number.fract() == 0.0 {
                    "is outside"
                } else {
                    "is no column, row or floor of"
                };
                bad_input!("{} {fault} this {size} map", Number(number))
                    .with_mend("positions are whole numbers, counted from 0 at the top left")
            })?;
        }
        let pos = Pos::new(parts[0], parts[1], parts[2]);
        size.index(pos)?;
        Ok(pos)
    }
}

pub(crate) fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}
