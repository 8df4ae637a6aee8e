//! Reads a route back from labels, in an order that depends on the labels alone.

use super::labels::Labels;
use super::lane::{Lane, Scale};
use crate::error::try_push;
use crate::grid::portals::StoredPortal;
use crate::grid::view::{Direction, Heading, Hop, View};
use crate::{Path, Pos, Result, Source};

/// A move that may have given a cell its label.
#[derive(Clone, Copy)]
struct Move<'a> {
    from: Pos,
    cost: f64,
    portal: Option<&'a StoredPortal>,
}

pub(super) struct Tracer<'a, L> {
    pub(super) view: View<'a>,
    pub(super) labels: &'a mut Labels<L>,
    pub(super) scale: Scale,
    pub(super) starts: &'a [Source],
}

impl<'a, L: Lane> Tracer<'a, L> {
    /// The route to a cell that a forward search has reached.
    pub(super) fn route_to(&mut self, end: Pos) -> Result<Path> {
        let mut path = Path::starting_at(end, 0.0);
        let (mut pos, mut label, mut heading) = (end, self.labels.get(end), Heading::ALL[0]);
        let end_label = label;
        let starting_cost = loop {
            if let Some(cost) = self.starting_cost(pos, label) {
                break cost;
            }
            // Keeping the heading where it can, the route runs in straight stretches.
            let mut headings = [heading].into_iter().chain(self.view.headings().iter().copied());
            let downhill = headings.find_map(|candidate| {
                let earlier = self.labels.get(self.view.neighbour(pos, candidate)?);
                let (from, cost) = self
                    .view
                    .step(pos, candidate, Direction::Backward)
                    .filter(|_| earlier < label)?;
                (earlier + L::from_cost(cost, self.scale) <= label)
                    .then_some((candidate, from, cost, earlier))
            });
            if let Some((chosen, from, cost, earlier)) = downhill {
                try_push(&mut path.cells, from)?;
                (pos, label, heading, path.cost) = (from, earlier, chosen, path.cost + cost);
                continue;
            }
            for Move { from, cost, portal } in self.off_plateau(pos, label)? {
                match portal {
                    Some(portal) => path.push_jump(from, portal),
                    None => try_push(&mut path.cells, from)?,
                }
                (pos, path.cost) = (from, path.cost + cost);
            }
            label = self.labels.get(pos);
        };
        path.reverse();
        let summed = path.cost + starting_cost;
        path.cost = if self.scale.is_exact() { end_label.to_cost(self.scale) } else { summed };
        Ok(path)
    }

    #[inline(always)]
    fn starting_cost(&self, pos: Pos, label: L) -> Option<f64> {
        Source::cost_at(self.starts, pos).filter(|&cost| L::starting(cost, self.scale) <= label)
    }

    /// The fewest moves back to a start or to a lower label.
    ///
    /// Free moves join cells of one label, among which going downhill would loop or stall.
    fn off_plateau(&mut self, first: Pos, label: L) -> Result<Vec<Move<'a>>> {
        // Each move found, with the place in this list of the one that it continues.
        let mut found = vec![(Move { from: first, cost: 0.0, portal: None }, 0)];
        self.mark(first);
        let (mut next, mut moves) = (0, Vec::new());
        loop {
            let pos = found[next].0.from;
            if self.labels.get(pos) < label || self.starting_cost(pos, label).is_some() {
                break;
            }
            self.moves_to(pos, label, &mut moves);
            for arrival in moves.drain(..) {
                if self.labels.get(arrival.from) < label || self.mark(arrival.from) {
                    try_push(&mut found, (arrival, next))?;
                }
            }
            // Every label came by some move, so the list cannot run out.
            next += 1;
        }
        while next != 0 {
            try_push(&mut moves, found[next].0)?;
            next = found[next].1;
        }
        moves.reverse();
        Ok(moves)
    }

    /// Collects the moves that bring `pos` this label or a lower one.
    fn moves_to(&self, pos: Pos, label: L, moves: &mut Vec<Move<'a>>) {
        let steps = self.view.steps(pos, Direction::Backward);
        let steps = steps.map(|(_, from, cost)| Move { from, cost, portal: None });
        let jumps = self.view.hops(pos, Direction::Backward).filter_map(|(portal, hop)| {
            let from = match hop {
                Hop::To(from) => from,
                Hop::Group => self.labels.hubs.get(portal.id.slot)?.entry,
            };
            Some(Move { from, cost: portal.cost, portal: Some(portal) })
        });
        moves.extend(steps.chain(jumps).filter(|arrival| {
            self.labels.get(arrival.from) + L::from_cost(arrival.cost, self.scale) <= label
        }));
    }

    /// Marks a reached cell, and says whether that is new.
    fn mark(&mut self, pos: Pos) -> bool {
        let tile = self.labels.tile_mut(self.labels.slot_at(pos));
        let new = tile.traced & pos.bit() == 0;
        tile.traced |= pos.bit();
        new
    }
}
