use std::fmt;

/// A cell's position, counted from 0 at the top left.
///
/// Wherever one is expected, `(x, y)` and `(x, y, floor)` will do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
    /// The floor.
    pub floor: u32,
}

impl Pos {
    /// The position in column `x` and row `y` of a floor.
    pub const fn new(x: u32, y: u32, floor: u32) -> Self {
        Self { x, y, floor }
    }

    /// What sorts positions in the order of the cells.
    #[inline(always)]
    pub(crate) fn order(self) -> (u32, u32, u32) {
        (self.floor, self.y, self.x)
    }
}

impl From<(u32, u32)> for Pos {
    fn from((x, y): (u32, u32)) -> Self {
        Self::new(x, y, 0)
    }
}

impl From<(u32, u32, u32)> for Pos {
    fn from((x, y, floor): (u32, u32, u32)) -> Self {
        Self::new(x, y, floor)
    }
}

impl<P: Copy + Into<Pos>> From<&P> for Pos {
    fn from(pos: &P) -> Self {
        (*pos).into()
    }
}

impl fmt::Display for Pos {
    /// Writes `x,y`, or `x,y,floor` above floor 0.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.floor {
            0 => f.pad(&format!("{},{}", self.x, self.y)),
            floor => f.pad(&format!("{},{},{floor}", self.x, self.y)),
        }
    }
}

/// The size of a grid.
///
/// Wherever one is expected, `(width, height)` and `(width, height, floors)` will do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The number of floors.
    pub floors: u32,
}

impl Size {
    /// The size with these numbers of columns, rows and floors.
    pub const fn new(width: u32, height: u32, floors: u32) -> Self {
        Self { width, height, floors }
    }

    /// The number of cells.
    pub fn cells(self) -> u64 {
        (u64::from(self.width) * u64::from(self.height)).saturating_mul(self.floors.into())
    }

    /// Whether a position lies inside.
    #[inline]
    pub fn contains(self, pos: impl Into<Pos>) -> bool {
        let pos = pos.into();
        pos.x < self.width && pos.y < self.height && pos.floor < self.floors
    }

    /// The position at a place in the list of all cells: the inverse of [`index`](Self::index).
    #[inline]
    pub fn pos(self, index: usize) -> Pos {
        let (width, height) = (self.width.max(1) as usize, self.height.max(1) as usize);
        let row = index / width;
        Pos::new((index % width) as u32, (row % height) as u32, (row / height) as u32)
    }

    /// The positions at some indices. It divides only where the row changes.
    #[inline]
    pub(crate) fn positions(self, indices: &[u32]) -> impl Iterator<Item = Pos> {
        let (mut row, mut first) = (Pos::default(), 0);
        indices.iter().map(move |&index| {
            if index.wrapping_sub(first) >= self.width {
                row = self.pos(index as usize);
                first = index - row.x;
            }
            Pos { x: index - first, ..row }
        })
    }

    #[inline]
    pub(crate) fn index_of(self, pos: Pos) -> usize {
        (pos.floor as usize * self.height as usize + pos.y as usize) * self.width as usize
            + pos.x as usize
    }
}

impl From<(u32, u32)> for Size {
    fn from((width, height): (u32, u32)) -> Self {
        Self::new(width, height, 1)
    }
}

impl From<(u32, u32, u32)> for Size {
    fn from((width, height, floors): (u32, u32, u32)) -> Self {
        Self::new(width, height, floors)
    }
}

impl fmt::Display for Size {
    /// Writes `width×height`, or `width×height×floors` with several floors.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.floors {
            1 => f.pad(&format!("{}×{}", self.width, self.height)),
            floors => f.pad(&format!("{}×{}×{floors}", self.width, self.height)),
        }
    }
}
