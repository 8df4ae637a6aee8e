use super::{Game, Options};
use crate::testing::oracle::Oracle;
use crate::testing::random::Random;
use crate::{Corners, Lengths, Moves, Pos, Rules, Size, Source, WALL};

const SIDES: &[u32] = &[3, 8, 20, 45];

/// The moves that a line may make, the cost of each position, and the size of a cell.
struct Lines(Oracle, Vec<f64>, Size, [f64; 2]);

impl Lines {
    fn new(game: &Game, options: &Options, sources: &[Source], leaves: bool) -> Self {
        let mut rules = game.grid.rules();
        if rules.moves == Moves::Four {
            rules = rules.with_corners(Corners::Never);
        }
        let oracle =
            game.oracle_under(Rules { moves: Moves::Eight, ..rules }, options, sources, leaves);
        let cell_size = match *game.grid.lengths() {
            Lengths::CellSize { width, height } => [width, height],
            _ => [1.0; 2],
        };
        Self(oracle, game.positions(options, sources).0, game.grid.size(), cell_size)
    }

    /// Walks a line in pieces so short that none crosses a border.
    fn cost(&self, from: Pos, to: Pos) -> f64 {
        let [dx, dy] = [(from.x, to.x), (from.y, to.y)].map(|(a, b)| f64::from(b) - f64::from(a));
        let pieces = (2.0 * dx.abs().max(1.0) * dy.abs().max(1.0)) as u32;
        let (mut last, mut sum) = (from, 0.0);
        for share in (0..pieces).map(|piece| (f64::from(piece) + 0.5) / f64::from(pieces)) {
            let along = |first: u32, by: f64| (f64::from(first) + by * share).round() as u32;
            let cell = Pos { x: along(from.x, dx), y: along(from.y, dy), ..from };
            if !self.0.is_ground(cell) || cell != last && self.0.move_cost(last, cell, None) == WALL
            {
                return WALL;
            }
            (last, sum) = (cell, sum + self.1[self.2.index_of(cell)]);
        }
        if last == to {
            sum * (dx * self.3[0]).hypot(dy * self.3[1]) / f64::from(pieces)
        } else {
            WALL
        }
    }

    #[track_caller]
    fn check_stands_for(&self, stretch: &[Pos]) {
        let stepwise: f64 = stretch.windows(2).map(|pair| self.cost(pair[0], pair[1])).sum();
        let direct = self.cost(stretch[0], *stretch.last().unwrap());
        let is_sound = direct < WALL && direct <= stepwise * (1.0 + 1e-9);
        assert!(stretch.len() == 2 || is_sound, "{direct} for {stepwise} along {stretch:?}");
    }
}

fn square_game(random: &mut Random) -> Option<Game> {
    Some(Game::new(random, SIDES)).filter(|game| !game.grid.rules().moves.is_hex())
}

/// One in which lines have costs.
fn level_game(random: &mut Random) -> Option<Game> {
    let is_level = |game: &Game| {
        game.grid.slope().is_none() && !matches!(game.grid.lengths(), Lengths::ByRow(_))
    };
    square_game(random).filter(is_level)
}

#[test]
fn where_lines_have_no_cost_waypoints_are_the_turns() {
    let mut turns = 0;
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let grid = Game::new(&mut random, SIDES).grid;
        if grid.slope().is_none()
            || grid.rules().moves.is_hex()
            || grid.rules().wrap != crate::Wrap::None
        {
            continue;
        }
        let [from, to] = [(); 2].map(|()| random.pos(&grid));
        let outcome = grid.query().waypoints(true).path([from], [to]).unwrap();
        let Some(path) = outcome.path().filter(|path| path.jumps().is_empty()) else { continue };
        let way = |a: Pos, b: Pos| (b.x.wrapping_sub(a.x), b.y.wrapping_sub(a.y));
        for three in path.cells().windows(3) {
            let is_turn = way(three[0], three[1]) != way(three[1], three[2]);
            assert_eq!(path.waypoints().contains(&three[1]), is_turn);
            turns += u32::from(is_turn);
        }
    }
    assert!(turns > 10, "{turns}");
}

#[test]
fn a_line_is_clear_where_steps_lead_through_its_cells() {
    let mut counts = [0; 2];
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let Some(game) = square_game(&mut random) else { continue };
        let (options, from) = (game.options(&mut random), random.pos(&game.grid));
        let lines = Lines::new(&game, &options, &[from.into()], true);
        for to in random.positions(&game.grid, &[30]) {
            let is_clear = options.query(&game.grid).line_of_sight(from, to).unwrap();
            assert_eq!(is_clear, lines.cost(from, to) < WALL, "{from} to {to}");
            counts[usize::from(is_clear)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn waypoints_are_joined_by_clear_lines_that_are_no_dearer_than_the_route() {
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let Some(game) = level_game(&mut random) else { continue };
        let (options, [from, to]) =
            (game.options(&mut random), [(); 2].map(|()| random.pos(&game.grid)));
        let ask = |waypoints| options.query(&game.grid).waypoints(waypoints).path([from], [to]);
        let Some(path) = ask(true).unwrap().into_path() else { continue };
        let (cells, lines) = (path.cells(), Lines::new(&game, &options, &[from.into()], true));
        assert_eq!(cells, ask(false).unwrap().path().unwrap().cells());
        let place = |waypoint| cells.iter().position(|cell| cell == waypoint).unwrap();
        let places: Vec<_> = path.waypoints().iter().map(place).collect();
        assert!(places.is_sorted_by(|a, b| a < b));
        assert_eq!((places[0], places[places.len() - 1]), (0, cells.len() - 1));

        let reach = if game.grid.rules().moves == Moves::Sixteen { 2 } else { 1 };
        let is_cut = |end: usize| {
            let (a, b) = (cells[end - 1], cells[end]);
            let is_jump = path.jumps().iter().any(|jump| jump.index() == end);
            is_jump || a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) > reach
        };
        for pair in places.windows(2) {
            assert!(pair[1] == pair[0] + 1 || !(pair[0] + 1..=pair[1]).any(is_cut));
            lines.check_stands_for(&cells[pair[0]..=pair[1]]);
        }
        for three in places.windows(3).filter(|three| !is_cut(three[1]) && !is_cut(three[2])) {
            let [a, b, c] = [0, 1, 2].map(|n| cells[three[n]]);
            let by_way_of = lines.cost(a, b) + lines.cost(b, c);
            assert!(lines.cost(a, c) >= by_way_of * (1.0 - 1e-9), "{b} is a detour");
        }
    }
}

#[test]
fn a_fields_waypoint_lies_along_the_route_by_the_same_rule() {
    let mut far_ones = 0;
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let Some(game) = level_game(&mut random) else { continue };
        let (options, goals) = (game.options(&mut random), random.sources(&game.grid));
        let field = options.query(&game.grid).field_to(goals.clone()).unwrap();
        let lines = Lines::new(&game, &options, &goals, false);
        for pos in random.positions(&game.grid, &[10]) {
            let waypoint = field.waypoint(pos).unwrap();
            assert_eq!(waypoint.is_some(), field.next(pos).unwrap().is_some());
            let Some((waypoint, route)) = waypoint.zip(field.path(pos).unwrap()) else { continue };
            let steps = route.cells().iter().position(|&cell| cell == waypoint).unwrap();
            assert!(steps == 1 || route.jumps().iter().all(|jump| jump.index() > steps));
            lines.check_stands_for(&route.cells()[..=steps]);
            far_ones += usize::from(steps > 3);
        }
    }
    assert!(far_ones > 100, "{far_ones}");
}

#[test]
fn a_step_over_an_edge_keeps_its_ends_where_a_knight_would_join_them_too() {
    let rules = crate::Rules::new(Moves::Sixteen)
        .with_corners(crate::Corners::Always)
        .with_diagonal(1.0)
        .with_wrap(crate::Wrap::Y);
    let grid = crate::Grid::filled((9, 3), 1.0).unwrap().with_rules(rules).unwrap();
    let outcome = grid.query().waypoints(true).path([(0, 0)], [(8, 2)]).unwrap();
    let path = outcome.path().unwrap();
    let over_edge = path.cells().windows(2).find(|pair| pair[0].y != pair[1].y).unwrap();
    assert_eq!((over_edge[0].y, over_edge[1].y), (0, 2));
    assert!(over_edge.iter().all(|end| path.waypoints().contains(end)), "{:?}", path.waypoints());
}
