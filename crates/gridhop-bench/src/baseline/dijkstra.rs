//! The baseline of fields: Dijkstra's search over a flat array, with a binary heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::Board;
use super::cost::Cost;

/// Every node's cost from the nearest source.
pub(super) fn field<C: Cost>(board: &Board<C>, sources: impl IntoIterator<Item = u32>) -> Vec<C> {
    let mut costs = vec![C::NO_ROUTE; board.nodes()];
    let mut heap = BinaryHeap::new();
    for source in sources {
        costs[source as usize] = C::zero();
        heap.push(Reverse(C::zero().entry(source)));
    }
    while let Some(Reverse(entry)) = heap.pop() {
        let (cost, node) = C::split(entry);
        if cost > costs[node as usize] {
            continue;
        }
        for (next, step) in board.successors(node) {
            let cost = cost + step;
            if cost < costs[next as usize] {
                costs[next as usize] = cost;
                heap.push(Reverse(cost.entry(next)));
            }
        }
    }
    costs
}
