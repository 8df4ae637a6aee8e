//! Works out a branch's tables from its children's: the distances among its members and its border
//! by routes that stay inside its region.

use super::distance::{Distance, LANES_TO_A_CELL};
use super::encoding::Encoding;
use super::graph::Graph;
use super::kernel;
use super::leaf::Leaf;
use super::tree::{CutTree, Seat};
use crate::Result;
use crate::heading::Direction;
use crate::memory::try_filled;
use crate::progress::Ticker;

/// How a branch's rows are laid out: a column for each member, then one for each border vertex.
#[derive(Clone, Copy, Default)]
pub(super) struct Columns {
    pub(super) members: usize,
    pub(super) border: usize,
}

impl Columns {
    pub(super) fn of<T: Distance>(tree: &CutTree, id: u32) -> Self {
        let node = tree.node(id);
        if tree.is_leaf(id) {
            return Self::default();
        }
        Self { members: T::padded(node.members.len()), border: T::padded(node.border.len()) }
    }

    pub(super) fn stride(self) -> usize {
        self.members + self.border
    }
}

/// The distances between a branch's members and its members and border, before they go to their pools.
#[derive(Clone, Default)]
pub(super) struct Reach<T> {
    /// For each direction, a row for each member.
    pub(super) rows: Vec<T>,
    /// For each direction and member, the distance to it from the member before.
    pub(super) links: Vec<T>,
}

/// The part for one direction of a list that has both.
#[inline(always)]
pub(super) fn half<T>(list: &[T], direction: Direction) -> &[T] {
    let (forward, backward) = list.split_at(list.len() / 2);
    if direction == Direction::Forward { forward } else { backward }
}

/// All that elimination learns of a node.
#[derive(Clone, Default)]
pub(super) struct Eliminated<T: Copy> {
    /// A leaf has the first of these, and a branch the second.
    pub(super) leaf: Leaf<T>,
    pub(super) reach: Reach<T>,
    /// From each border vertex to each other, through the region: all that the parent needs.
    pub(super) crossings: Vec<T>,
    /// No route that the node knows of is longer.
    pub(super) peak: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Eliminator<'a> {
    pub(super) graph: Graph<'a>,
    pub(super) tree: &'a CutTree,
    pub(super) encoding: Encoding,
}

impl Eliminator<'_> {
    /// Joins the children's crossings and the node's own edges in one dense matrix, and closes that over its members.
    pub(super) fn branch<T: Distance>(
        self,
        id: u32,
        children: &[(u32, &[T])],
        ticker: &mut Ticker,
    ) -> Result<Eliminated<T>> {
        let node = self.tree.node(id);
        let columns = Columns::of::<T>(self.tree, id);
        let (count, stride) = (node.members.len(), columns.stride());
        let mut matrix = self.assemble(id, columns, children)?;
        let (members, border) = matrix.split_at_mut(count * stride);
        for pivot in 0..count {
            ticker.tick(count * stride / LANES_TO_A_CELL)?;
            kernel::pass_through(members, stride, pivot);
        }

        let mut reach = Reach {
            rows: try_filled(T::NONE, 2 * count * stride)?,
            links: try_filled(T::NONE, 2 * columns.members)?,
        };
        let (outward, inward) = reach.rows.split_at_mut(count * stride);
        let (ahead, back) = reach.links.split_at_mut(columns.members);
        outward.copy_from_slice(members);
        for slot in 1..count {
            ahead[slot] = members[(slot - 1) * stride + slot];
            back[slot] = members[slot * stride + slot - 1];
        }

        let mut crossings = Vec::new();
        crossings.try_reserve_exact(node.border.len() * columns.border)?;
        let mut kept = Vec::new();
        for from in 0..node.border.len() {
            ticker.tick(count * stride / LANES_TO_A_CELL)?;
            let row = &mut border[from * stride..][..stride];
            kernel::thin(&row[..count], ahead, back, &mut kept);
            kernel::lower(
                row,
                kept.iter()
                    .map(|&(slot, cost)| (cost, &members[slot as usize * stride..][..stride])),
            );
            crossings.extend_from_slice(&row[columns.members..]);
        }
        transpose(members, count, inward, 0, stride, count);
        transpose(border, node.border.len(), inward, columns.members, stride, count);
        let peak = kernel::peak(&matrix);
        Ok(Eliminated { reach, crossings, peak, leaf: Leaf::default() })
    }

    /// The matrix of a node's members and then its border, with what is known before any route passes a member.
    fn assemble<T: Distance>(
        self,
        id: u32,
        columns: Columns,
        children: &[(u32, &[T])],
    ) -> Result<Vec<T>> {
        let node = self.tree.node(id);
        let (count, stride) = (node.members.len(), columns.stride());
        let locate = |seat: Seat| {
            if seat.node == id {
                (seat.slot as usize, seat.slot as usize)
            } else {
                let at = node.position(seat);
                (count + at, columns.members + at)
            }
        };
        let mut matrix = try_filled(T::NONE, (count + node.border.len()) * stride)?;
        for &(child, crossings) in children {
            let columns_of: Vec<_> =
                self.tree.node(child).border.iter().map(|&seat| locate(seat)).collect();
            let width = T::padded(columns_of.len());
            for (from, &(row, _)) in columns_of.iter().enumerate() {
                let row = &mut matrix[row * stride..][..stride];
                for (&(_, column), &cost) in columns_of.iter().zip(&crossings[from * width..]) {
                    row[column] = row[column].least(cost);
                }
            }
        }
        for direction in Direction::BOTH {
            self.tree.edges(self.graph, id, direction, |own, other, cost| {
                let (from, to) =
                    if direction == Direction::Forward { (own, other) } else { (other, own) };
                let entry = &mut matrix[locate(from).0 * stride + locate(to).1];
                *entry = entry.least(self.encoding.encode(cost));
            });
        }
        for slot in 0..count {
            matrix[slot * stride + slot] = T::ZERO;
        }
        Ok(matrix)
    }
}

/// Copies the first `count` columns of `height` rows of `from` to the rows of `to`, from its column `first` on.
fn transpose<T: Distance>(
    from: &[T],
    height: usize,
    to: &mut [T],
    first: usize,
    stride: usize,
    count: usize,
) {
    // A batch of rows at a time stays in the cache.
    for top in (0..height).step_by(32) {
        let stripe = &from[top * stride..height.min(top + 32) * stride];
        for slot in 0..count {
            for (to, row) in
                to[slot * stride + first + top..].iter_mut().zip(stripe.chunks_exact(stride))
            {
                *to = row[slot];
            }
        }
    }
}
