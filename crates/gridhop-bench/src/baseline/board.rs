//! A map as flat arrays, with each cell's open exits worked out beforehand.

use std::collections::HashMap;

use gridhop::{Grid, Moves, PortalKind, Pos, Size, Wrap};

use super::cost::Cost;

/// North, east, south and west in the order of `Side::bit`, then the diagonal after each.
const SQUARE: [(i64, i64); 8] =
    [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];
/// The neighbours in an even and in an odd row of the `hex-odd-r` layout.
const HEX: [[(i64, i64); 6]; 2] = [
    [(0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (-1, 1)],
    [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1)],
];

/// A node's word: its exits in the low byte, then its row of `offsets`, and this bit on top.
const HAS_JUMPS: u16 = 1 << 15;

/// Nodes are the cells, then a hub for each group, so that a group of k cells has 2k edges.
pub(super) struct Board<C: Cost> {
    pub(super) size: Size,
    pub(super) moves: Moves,
    pub(super) wraps: (bool, bool),
    pub(super) lengths: [C; 8],
    costs: Vec<C::Cell>,
    closed: Vec<u8>,
    words: Vec<u16>,
    /// What each exit adds to a cell's number, by its row's parity and the edges that it is on.
    offsets: [[u32; 8]; 32],
    jumps: HashMap<u32, Vec<(u32, C)>>,
}

impl<C: Cost> Board<C> {
    pub(super) fn new(grid: &Grid) -> Self {
        let (size, rules) = (grid.size(), grid.rules());
        assert!(matches!(rules.moves, Moves::Four | Moves::Eight | Moves::HexOddR));
        let mut lengths = [C::from_f64(1.0); 8];
        if rules.moves == Moves::Eight {
            lengths[4..].fill(C::from_f64(rules.diagonal));
        }
        let wraps = |axis| rules.wrap == axis || rules.wrap == Wrap::Both;
        let cells = size.cells() as usize;
        let mut board = Self {
            size,
            moves: rules.moves,
            wraps: (wraps(Wrap::X), wraps(Wrap::Y)),
            lengths,
            costs: grid.costs().map(C::cell).collect(),
            closed: vec![0; cells],
            words: vec![0; cells],
            offsets: [[0; 8]; 32],
            jumps: HashMap::new(),
        };
        for (pos, side) in grid.closed_sides() {
            let cell = board.node(pos) as usize;
            board.closed[cell] |= side.bit();
        }
        for cell in 0..cells {
            if board.costs[cell] != C::WALL {
                board.find_exits(size.pos(cell));
            }
        }
        board.add_portals(grid);
        board
    }

    fn add_portals(&mut self, grid: &Grid) {
        for (_, portal) in grid.portals() {
            let ends: Vec<u32> = portal.cells().iter().map(|&pos| self.node(pos)).collect();
            let cost = C::from_f64(portal.cost());
            if portal.kind() == PortalKind::Group {
                let hub = self.words.len() as u32;
                self.words.push(0);
                self.costs.push(C::cell(0.0));
                for end in ends {
                    self.add_jump(end, hub, cost);
                    self.add_jump(hub, end, C::zero());
                }
            } else {
                assert!(portal.kind() != PortalKind::Forced, "no workload has forced links");
                self.add_jump(ends[0], ends[1], cost);
                if portal.kind() == PortalKind::TwoWay {
                    self.add_jump(ends[1], ends[0], cost);
                }
            }
        }
    }

    fn add_jump(&mut self, from: u32, to: u32, cost: C) {
        self.words[from as usize] |= HAS_JUMPS;
        self.jumps.entry(from).or_default().push((to, cost));
    }

    pub(super) fn cells(&self) -> usize {
        self.size.cells() as usize
    }

    pub(super) fn nodes(&self) -> usize {
        self.words.len()
    }

    pub(super) fn node(&self, pos: Pos) -> u32 {
        (pos.floor * self.size.height + pos.y) * self.size.width + pos.x
    }

    pub(super) fn set_cost(&mut self, pos: Pos, cost: f64) {
        let cell = self.node(pos) as usize;
        let before = std::mem::replace(&mut self.costs[cell], C::cell(cost));
        if before == C::WALL || cost.is_infinite() {
            for step in SQUARE.into_iter().chain([(0, 0)]) {
                if let Some(near) = self.neighbour(pos, step) {
                    self.find_exits(near);
                }
            }
        }
    }

    fn neighbour(&self, pos: Pos, (dx, dy): (i64, i64)) -> Option<Pos> {
        let along = |at: u32, by: i64, length: u32, wraps: bool| {
            let (to, length) = (i64::from(at) + by, i64::from(length));
            if (0..length).contains(&to) {
                Some(to as u32)
            } else {
                wraps.then(|| to.rem_euclid(length) as u32)
            }
        };
        let x = along(pos.x, dx, self.size.width, self.wraps.0)?;
        Some(Pos::new(x, along(pos.y, dy, self.size.height, self.wraps.1)?, pos.floor))
    }

    /// Where a step leads, if no edge, wall or closed side is in its way.
    fn walk(&self, pos: Pos, exit: usize) -> Option<Pos> {
        let to = if self.moves.is_hex() {
            self.neighbour(pos, *HEX[pos.y as usize % 2].get(exit)?)?
        } else if exit < 4 {
            let open = self.closed[self.node(pos) as usize] & 1 << exit == 0;
            self.neighbour(pos, SQUARE[exit]).filter(|_| open)?
        } else if self.moves == Moves::Eight {
            let (first, second) = (exit - 4, (exit - 3) % 4);
            self.walk(self.walk(pos, first)?, second)?;
            self.walk(self.walk(pos, second)?, first)?
        } else {
            return None;
        };
        (self.costs[self.node(to) as usize] != C::WALL).then_some(to)
    }

    fn find_exits(&mut self, pos: Pos) {
        let Size { width, height, .. } = self.size;
        let staggered = self.moves.is_hex() && pos.y % 2 == 1;
        let marks = [staggered, pos.x == 0, pos.x == width - 1, pos.y == 0, pos.y == height - 1];
        let shape = marks.into_iter().fold(0, |shape, mark| shape << 1 | u16::from(mark));
        let cell = self.node(pos);
        let mut word = self.words[cell as usize] & HAS_JUMPS | shape << 8;
        for exit in 0..8 {
            if let Some(to) = self.walk(pos, exit) {
                word |= 1 << exit;
                self.offsets[usize::from(shape)][exit] = self.node(to).wrapping_sub(cell);
            }
        }
        self.words[cell as usize] = word;
    }

    /// The nodes one step or jump away, each with what it costs. Allocates nothing.
    #[inline]
    pub(super) fn successors(&self, node: u32) -> impl Iterator<Item = (u32, C)> + use<'_, C> {
        let word = self.words[node as usize];
        let offsets = &self.offsets[usize::from(word >> 8) % 32];
        let mut exits = word as u8;
        let mut jumps = if word & HAS_JUMPS == 0 { [].iter() } else { self.jumps[&node].iter() };
        std::iter::from_fn(move || {
            if exits == 0 {
                return jumps.find(|jump| self.costs[jump.0 as usize] != C::WALL).copied();
            }
            let exit = exits.trailing_zeros() as usize;
            exits &= exits - 1;
            let to = node.wrapping_add(offsets[exit]);
            Some((to, self.lengths[exit].into_cell(self.costs[to as usize])))
        })
    }
}
