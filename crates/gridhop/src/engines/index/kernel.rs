//! Min-plus arithmetic on rows of distances.

use fearless_simd::{Level, Select, Simd, SimdBase, SimdMask};

use super::distance::Distance;
use crate::simd::vectorized;

/// The columns in a stripe. A question reads a stripe only if its least entries allow a better route.
pub(super) const STRIPE: usize = 32;

#[inline(always)]
pub(super) fn lower_by<S: Simd, T: Distance>(simd: S, out: &mut [T], lead: T, row: &[T]) {
    let lead = T::Vector::splat(simd, lead);
    for (out, row) in out.chunks_exact_mut(T::WIDTH).zip(row.chunks_exact(T::WIDTH)) {
        let through = T::plus_each(T::Vector::from_slice(simd, row), lead);
        through.min(T::Vector::from_slice(simd, out)).store_slice(out);
    }
}

/// Lowers `out` to `lead + row` wherever that is less, for each of `rows`. A short row leaves the rest alone.
pub(super) fn lower<'a, T: Distance>(out: &mut [T], rows: impl Iterator<Item = (T, &'a [T])>) {
    vectorized!(Level::new(), simd => for (lead, row) in rows {
        lower_by(simd, out, lead, row);
    });
}

/// The least in each column of some stripes of `labels`, each given as a lead to add and its start.
#[inline(always)]
pub(super) fn least_stripe<S: Simd, T: Distance>(
    simd: S,
    labels: &[T],
    reads: &[(T, usize)],
) -> [T; STRIPE] {
    let mut least = [T::NONE; STRIPE];
    for &(lead, start) in reads {
        lower_by(simd, &mut least, lead, &labels[start..][..STRIPE]);
    }
    least
}

/// The least of `a[i] + b[i]`.
pub(super) fn least_sum<T: Distance>(a: &[T], b: &[T]) -> T {
    vectorized!(Level::new(), simd => least_sum_with(simd, a, b))
}

#[inline(always)]
pub(super) fn least_sum_with<S: Simd, T: Distance>(simd: S, a: &[T], b: &[T]) -> T {
    let mut least = T::Vector::splat(simd, T::NONE);
    for (a, b) in a.chunks_exact(T::WIDTH).zip(b.chunks_exact(T::WIDTH)) {
        least =
            least.min(T::plus_each(T::Vector::from_slice(simd, a), T::Vector::from_slice(simd, b)));
    }
    least.reduce_min()
}

/// Writes to `out` the least of each `stripe` of `values`, for as many as it has room.
pub(super) fn least_of_each<T: Distance>(values: &[T], stripe: usize, out: &mut [T]) {
    vectorized!(Level::new(), simd => for (out, stripe) in out.iter_mut().zip(values.chunks(stripe)) {
        let mut least = T::Vector::splat(simd, T::NONE);
        for chunk in stripe.chunks_exact(T::WIDTH) {
            least = least.min(T::Vector::from_slice(simd, chunk));
        }
        *out = least.reduce_min();
    });
}

/// The greatest distance in `values` that is a route.
pub(super) fn peak<T: Distance>(values: &[T]) -> f64 {
    vectorized!(Level::new(), simd => {
        let zero = T::Vector::splat(simd, T::ZERO);
        let mut peak = zero;
        for chunk in values.chunks_exact(T::WIDTH) {
            let chunk = T::Vector::from_slice(simd, chunk);
            peak = peak.max(chunk.simd_eq(T::NONE).select(zero, chunk));
        }
        peak.reduce_max().widen()
    })
}

/// One round of Floyd and Warshall's method: lets every row pass through the vertex `pivot`,
/// which is both a row and a column.
pub(super) fn pass_through<T: Distance>(rows: &mut [T], stride: usize, pivot: usize) {
    let (above, rest) = rows.split_at_mut(pivot * stride);
    let (onward, below) = rest.split_at_mut(stride);
    vectorized!(Level::new(), simd => for part in [above, below] {
        for row in part.chunks_exact_mut(stride) {
            let lead = row[pivot];
            if lead != T::NONE {
                lower_by(simd, row, lead, onward);
            }
        }
    });
}

/// An edge between two rows of a table.
#[derive(Clone, Copy)]
pub(super) struct Edge<T> {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) cost: T,
    pub(super) mark: T,
}

/// Lowers the row of each edge's start to the edge's cost plus the row of its end until nothing
/// changes. Each column is thus a search of its own, and they all run side by side.
///
/// `marks` gets the mark of the edge that last lowered each entry. Following those never loops.
pub(super) fn settle<T: Distance>(
    costs: &mut [T],
    marks: &mut [T],
    stride: usize,
    edges: &[Edge<T>],
) {
    vectorized!(Level::new(), simd => for column in (0..stride.min(costs.len())).step_by(T::WIDTH) {
        // Edges come in the order of their starts. Sweeping to and fro carries a cost far in one round.
        let (costs, marks) = (&mut costs[column..], &mut marks[column..]);
        while sweep(simd, costs, marks, stride, edges.iter()) && sweep(simd, costs, marks, stride, edges.iter().rev()) {}
    });
}

/// Relaxes one vector's worth of columns along `edges`, and says whether any changed.
#[inline(always)]
fn sweep<'a, S: Simd, T: Distance>(
    simd: S,
    costs: &mut [T],
    marks: &mut [T],
    stride: usize,
    edges: impl Iterator<Item = &'a Edge<T>>,
) -> bool {
    let mut changed = <T::Vector<S> as SimdBase<S>>::Mask::splat(simd, false);
    for edge in edges {
        let onward = T::Vector::from_slice(simd, &costs[edge.to as usize * stride..][..T::WIDTH]);
        let own = edge.from as usize * stride..edge.from as usize * stride + T::WIDTH;
        let (cost, mark) = (&mut costs[own.clone()], &mut marks[own]);
        let old = T::Vector::from_slice(simd, cost);
        let new = old.min(T::plus_each(onward, T::Vector::splat(simd, edge.cost)));
        let lowered = new.simd_ne(old);
        new.store_slice(cost);
        lowered
            .select(T::Vector::splat(simd, edge.mark), T::Vector::from_slice(simd, mark))
            .store_slice(mark);
        changed |= lowered;
    }
    changed.any_true()
}

/// Lists the vertices of a cut that are worth going on from, as `(position in costs, cost)`.
///
/// `costs` are what it takes to reach a stretch of the cut. `ahead[i]` is the distance from vertex
/// `i - 1` to vertex `i`, and `back[i]` the reverse. A vertex that is reached as cheaply by way of
/// another adds nothing to what that other offers.
pub(super) fn thin<T: Distance>(costs: &[T], ahead: &[T], back: &[T], kept: &mut Vec<(u32, T)>) {
    kept.clear();
    kept.resize(costs.len(), (0, T::NONE));
    let (ahead, back) = (&ahead[..costs.len()], &back[..costs.len()]);
    let mut carried = T::NONE;
    for ((kept, &cost), &link) in kept.iter_mut().zip(costs).zip(ahead) {
        carried = carried.plus(link);
        kept.1 = if cost < carried { cost } else { T::NONE };
        carried = carried.least(cost);
    }
    let mut first = costs.len();
    carried = T::NONE;
    for at in (0..costs.len()).rev() {
        let cost = kept[at].1;
        kept[first - 1] = (at as u32, cost);
        first -= usize::from(cost < carried);
        carried = carried.least(cost).plus(back[at]);
    }
    kept.drain(..first);
}
