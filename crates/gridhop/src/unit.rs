use std::collections::BTreeMap;

/// The cells along a side of the largest unit.
pub(crate) const MOST_SIZE: u32 = 16;

/// A sort of walker: what each kind of cell costs it, its size, and the portals that it cannot use.
///
/// Add it to a grid, and [name it](crate::Query::unit) in questions. Every edit of the grid reaches
/// all its units.
///
/// ```
/// use gridhop::{Grid, Unit, WALL};
///
/// let (grass, water) = (0, 1);
/// let mut grid = Grid::from_codes((3, 1), vec![grass, water, grass], &[1.0, WALL])?;
/// grid.add_unit(Unit::new("duck").with_cost(water, 2.0))?;
/// assert_eq!(grid.path_cost((0, 0), (2, 0))?, None);
/// assert_eq!(grid.query().unit("duck").path_cost([(0, 0)], [(2, 0)])?, Some(3.0));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Unit {
    pub(crate) name: String,
    pub(crate) size: u32,
    pub(crate) costs: BTreeMap<u8, f64>,
    /// Sorted.
    pub(crate) without: Vec<String>,
}

impl Unit {
    /// A unit of one cell that pays what the grid says and uses every portal.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), size: 1, costs: BTreeMap::new(), without: Vec::new() }
    }

    /// Makes it cover `size`×`size` cells, from 1 to 16. Its position is the top left one.
    ///
    /// A position costs the most of the cells that it covers. It is a wall if one of them is, or lies
    /// outside the grid, or if a thin wall runs between two. It has each side closed that any of
    /// them has. Portals, starts and goals go by the position alone.
    #[must_use]
    pub fn with_size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    /// Gives it its own cost, or [`WALL`](crate::WALL), for a [kind](crate::Grid::from_codes) of cell.
    #[must_use]
    pub fn with_cost(mut self, kind: u8, cost: f64) -> Self {
        self.costs.insert(kind, cost);
        self
    }

    /// Bars it from the portals that have this name or tag, now or later.
    #[must_use]
    pub fn without(mut self, name: impl Into<String>) -> Self {
        let name = name.into();
        if let Err(place) = self.without.binary_search(&name) {
            self.without.insert(place, name);
        }
        self
    }

    /// The name by which questions choose it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cells along each of its sides.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Each kind for which it has its own cost, with that cost.
    pub fn costs(&self) -> impl Iterator<Item = (u8, f64)> {
        self.costs.iter().map(|(&kind, &cost)| (kind, cost))
    }

    /// The names and tags of the portals that it cannot use, in sorted order.
    pub fn without_names(&self) -> &[String] {
        &self.without
    }
}
