use gridhop::Wrap;
use gridhop_formats::{Format, Loader};

use crate::{W, assert_fails, legend, read, resaved, rows};

const LAKE: &str = "type octile\nheight 3\nwidth 4\nmap\n.GWW\nS.WW\n@OT.\n";

#[test]
fn every_saved_form_gives_the_same_map() {
    for bytes in resaved(LAKE) {
        let map = Loader::new().read(&bytes[..]).unwrap();
        assert_eq!(rows(&map), [[1.; 4], [1.; 4], [W, W, W, 1.]]);
        assert!(map.starts().is_empty() && map.goals().is_empty());
    }
}

#[test]
fn steps_stay_within_water_or_within_ground() {
    let cost = |loader: Loader, text: &str, from: (u32, u32), to: (u32, u32)| {
        loader.read(text.as_bytes()).unwrap().grid().path_cost(from, to).unwrap()
    };
    assert_eq!(cost(Loader::new(), LAKE, (2, 0), (3, 1)), Some(2_f64.sqrt()));
    assert_eq!(cost(Loader::new(), LAKE, (1, 0), (2, 0)), None);
    assert_eq!(cost(Loader::new(), LAKE, (3, 2), (3, 1)), None);
    assert_eq!(cost(Loader::new().wrap(Wrap::X), LAKE, (0, 0), (3, 0)), None);
    assert_eq!(cost(legend(&["W=2"]), LAKE, (1, 0), (2, 0)), Some(2.0));
    let corner = "type octile\nheight 2\nwidth 2\nmap\n.W\n..";
    assert_eq!(cost(Loader::new(), corner, (0, 0), (1, 1)), Some(2.0));
}

#[test]
fn a_header_is_held_to_its_map() {
    let refused = |from, to, parts: &[&str]| {
        assert_fails(read(Format::MovingAi, LAKE.replace(from, to)), parts);
    };
    refused("octile", "octile-corner", &["line 1", "octile-corner"]);
    refused("height 3", "height 4", &["3 of 4 rows"]);
    refused("height 3", "height 2", &["line 7"]);
    refused("height 3", "height 99999999999", &["over the limit"]);
    refused("width 4", "width 5", &["line 5", "length of 4"]);
    refused("@OT", "@#T", &["line 7, column 2", "--cell '#=wall'"]);
}
