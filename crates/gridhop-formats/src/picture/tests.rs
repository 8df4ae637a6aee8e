//! Pictures are read back: pixels from PNG, and text from SVG.

use std::io::Cursor;
use std::ops::ControlFlow;

use gridhop::{Grid, Moves, Portal, Pos, Rules, Side, WALL, Wrap};

use super::colour::{self, Colour};
use super::layout::Layout;
use super::scene::{Point, point};
use super::{Picture, svg};
use crate::Loader;
use crate::progress::{Progress, unwatched};

struct Pixels {
    layout: Layout,
    width: usize,
    height: usize,
    rgb: Vec<u8>,
}

impl Pixels {
    fn of(picture: &Picture<'_>) -> Self {
        let mut file = Vec::new();
        picture.write_png(&mut file).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut rgb).unwrap();
        let layout = Layout::new(picture.grid.size(), picture.grid.rules().moves);
        Self { layout, width: info.width as usize, height: info.height as usize, rgb }
    }

    fn at(&self, at: Point) -> Colour {
        let rgb = &self.rgb[(at.y as usize * self.width + at.x as usize) * 3..];
        Colour([rgb[0], rgb[1], rgb[2], u8::MAX])
    }

    /// The colour at an offset, in cells, from a cell's centre.
    fn near(&self, cell: impl Into<Pos>, dx: f32, dy: f32) -> Colour {
        self.at(self.layout.centre(cell.into()) + point(dx, dy) * self.layout.cell)
    }
}

fn svg_of(picture: &Picture<'_>) -> String {
    let mut file = Vec::new();
    picture.write_svg(&mut file).unwrap();
    String::from_utf8(file).unwrap()
}

#[test]
fn a_route_is_drawn_on_its_terrain_but_not_across_a_jump() {
    let map = Loader::new().read("S.a#a.E\n9......".as_bytes()).unwrap();
    let path = map.grid().path((0, 0), (6, 0)).unwrap().unwrap();
    let picture = Picture::from(&map).with_path(&path);
    let pixels = Pixels::of(&picture);
    assert_eq!(pixels.near((1, 0), 0.0, 0.0), colour::ROUTE);
    assert_eq!(pixels.near((3, 0), 0.0, 0.0), colour::WALL);
    assert_eq!(pixels.near((1, 1), 0.0, 0.0), colour::TERRAIN[0]);
    assert_eq!(pixels.near((0, 1), 0.0, 0.0), colour::TERRAIN[2]);
    assert!(svg_of(&picture).contains(">Cost 4, in 4 steps and 1 jump<"));
}

#[test]
fn a_wrapping_step_leaves_by_one_edge_and_enters_by_the_other() {
    let rules = Rules::default().with_wrap(Wrap::X);
    let grid = Grid::filled((7, 1), 1.0).unwrap().with_rules(rules).unwrap();
    let path = grid.path((1, 0), (5, 0)).unwrap().unwrap();
    let pixels = Pixels::of(&Picture::new(&grid).with_path(&path));
    assert_eq!(pixels.near((0, 0), -0.4, 0.0), colour::ROUTE);
    assert_eq!(pixels.near((6, 0), 0.4, 0.0), colour::ROUTE);
    assert_eq!(pixels.near((3, 0), 0.0, 0.0), colour::TERRAIN[0]);
}

#[test]
fn hexagons_touch_exactly_the_neighbours_that_the_rules_give() {
    for &moves in Moves::ALL.iter().filter(|moves| moves.is_hex()) {
        let grid = Grid::filled((5, 5), 1.0).unwrap().with_rules(Rules::new(moves)).unwrap();
        let layout = Layout::new(grid.size(), moves);
        for from in [Pos::new(2, 2, 0), Pos::new(1, 3, 0)] {
            for (to, cost) in grid.field_from([from]).unwrap().reached() {
                let apart = (layout.centre(to) - layout.centre(from)).length() / layout.cell;
                assert_eq!((apart - 1.0).abs() < 0.01, cost == 1.0, "{moves}: {from} to {to}");
            }
        }
    }
}

#[test]
fn a_field_tells_near_from_far_from_unreached_on_each_floor() {
    let mut grid = Grid::new((4, 1, 2), [1.0, 1.0, WALL, 1.0, 1.0, 1.0, 1.0, 1.0]).unwrap();
    grid.add_portal(Portal::link((1, 0, 0), (0, 0, 1))).unwrap();
    grid.set_closed((1, 0, 1), Side::South, true).unwrap();
    let field = grid.field_from([(0, 0)]).unwrap();
    let pixels = Pixels::of(&Picture::new(&grid).with_field(&field));
    let shown = [(0, 0, 0), (2, 0, 0), (3, 0, 0), (3, 0, 1)].map(|at| pixels.near(at, -0.4, 0.4));
    assert_eq!(shown, [colour::HEAT[0], colour::WALL, colour::UNREACHED, colour::HEAT[6]]);
    assert_eq!(pixels.near((1, 0, 1), 0.3, 0.49), colour::WALL);
}

#[test]
fn a_large_map_is_averaged_down_with_its_parts_in_place() {
    let costs = (0..5000 * 60).map(|index| if index % 5000 < 2500 { 1.0 } else { WALL });
    let grid = Grid::new((5000, 60), costs).unwrap();
    let pixels = Pixels::of(&Picture::new(&grid));
    assert!(pixels.width < 2400 && pixels.height < 400);
    assert_eq!(pixels.near((2490, 30), 0.0, 0.0), colour::TERRAIN[0]);
    assert_eq!(pixels.near((2510, 30), 0.0, 0.0), colour::WALL);
}

#[test]
fn any_shape_gives_a_picture_of_bounded_size() {
    let sizes =
        [(1, 1, 1), (1, 90_000, 1), (90_000, 1, 2), (1, 1, 20_000), (9000, 1, 37), (2, 3, 36)];
    for (size, cost) in sizes.into_iter().zip([WALL, 0.0, 1e15, 1e-300, 1.0, 2.0]) {
        for moves in [Moves::Eight, Moves::HexEvenQ] {
            let grid = Grid::filled(size, cost).unwrap().with_rules(Rules::new(moves)).unwrap();
            let field = grid.field_to([(0, 0)]).unwrap();
            let outcome = grid.query().path([(0, 0)], [(size.0 - 1, size.1 - 1)]).unwrap();
            let picture = Picture::new(&grid).with_field(&field).with_outcome(&outcome);
            let drawn = Progress::watch(unwatched, |progress| {
                let scene = picture.scene(progress)?;
                assert!(scene.width.max(scene.height) < 6000, "{size:?}");
                svg::write(&scene, std::io::sink())
            });
            drawn.unwrap();
        }
    }
}

#[test]
fn a_name_stays_text_in_svg() {
    let mut grid = Grid::filled((3, 1), 1.0).unwrap();
    grid.add_portal(Portal::group([(0, 0), (2, 0)]).with_name("<a>&\0\u{ffff}")).unwrap();
    let svg = svg_of(&Picture::new(&grid).with_title("</text><script>"));
    assert!(svg.contains(">&lt;a&gt;&amp;\u{fffd}\u{fffd}<"));
    assert!(svg.contains(">&lt;/text&gt;&lt;script&gt;<"));
}

#[test]
fn what_does_not_fit_the_grid_is_an_error() {
    let (small, large) = (Grid::filled((2, 2), 1.0).unwrap(), Grid::filled((3, 3), 1.0).unwrap());
    let path = large.path((0, 0), (2, 2)).unwrap().unwrap();
    let field = large.field_from([(0, 0)]).unwrap();
    let empty = Picture::new(&small);
    for picture in [
        empty.clone().with_path(&path),
        empty.clone().with_field(&field),
        empty.with_goals([(5, 0)]),
    ] {
        assert!(picture.write_png(std::io::sink()).is_err());
    }
}

#[test]
fn drawing_reports_its_way_to_the_end_and_stops_at_any_report() {
    let grid = Grid::filled((70_000, 2), 1.0).unwrap();
    let path = grid.path((0, 0), (69_999, 1)).unwrap().unwrap();
    let picture = Picture::new(&grid).with_path(&path);
    for svg in [false, true] {
        let draw = |last: usize| {
            let mut reports = Vec::new();
            let progress = |done, total| {
                reports.push((done, total));
                if reports.len() == last {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let out = std::io::sink();
            let result = if svg {
                picture.write_svg_with(out, progress)
            } else {
                picture.write_png_with(out, progress)
            };
            (result.is_ok(), reports)
        };
        let (finished, all) = draw(usize::MAX);
        let (done, total) = all[all.len() - 1];
        assert!(finished && all.is_sorted() && done == total);
        for last in [1, 6, all.len() / 2, all.len() - 1] {
            assert_eq!(draw(last), (false, all[..last].to_vec()));
        }
    }
}

#[test]
fn a_field_on_very_long_rows_keeps_its_cells_in_place() {
    let grid = Grid::filled((150_000, 2), 1.0).unwrap();
    let field = grid.query().max_cost(10_000.0).field_from([(140_000, 1)]).unwrap();
    let pixels = Pixels::of(&Picture::new(&grid).with_field(&field));
    assert_eq!(pixels.near((140_000, 1), 0.0, 0.0), colour::HEAT[0]);
    assert_eq!(pixels.near((120_000, 1), 0.0, 0.0), colour::UNREACHED);
}
