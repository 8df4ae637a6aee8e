/// The cheapest cost from each of some points, a row each, to each of some others.
///
/// ```
/// use gridhop::{Grid, Pos};
///
/// let points = [(0, 0), (3, 0), (3, 4)].map(Pos::from);
/// let matrix = Grid::filled((5, 5), 1.0)?.matrix(&points, &points)?;
/// assert_eq!(matrix.get(0, 2), Some(7.0));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) costs: Vec<f64>,
}

impl Matrix {
    /// The number of points that routes lead from.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of points that routes lead to.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One cost, which is infinity where there is no route. `None` lies outside the matrix.
    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        (row < self.rows && column < self.columns).then(|| self.costs[row * self.columns + column])
    }

    /// All costs, row by row.
    pub fn costs(&self) -> &[f64] {
        &self.costs
    }

    /// Like [`costs`](Self::costs), by value.
    pub fn into_costs(self) -> Vec<f64> {
        self.costs
    }
}
