use gridhop_formats::{Loader, Meaning};
use serde_json::{Value, json};

use crate::{W, assert_fails, legend, rows};

fn costs(loader: &Loader, numbers: &[f64]) -> Vec<f64> {
    rows(&loader.array((numbers.len() as u32, 1), numbers.iter().copied()).unwrap()).concat()
}

#[test]
fn zero_and_negative_numbers_are_never_guessed() {
    for (number, flag) in [
        (0.0, "--cell 0=wall"),
        (-0.0, "--cell 0=1"),
        (-9999.0, "--cell=-9999=wall"),
        (-1.0, "--cell=-1=1 --cell 0..=wall"),
        (-W, "--cell=-inf=wall"),
        (1e16, "--cell 1e15..=wall"),
    ] {
        assert_fails(Loader::new().array((2, 1), [1.0, number]), &["at 1,0", flag]);
    }
    assert_fails(legend(&["..5=value"]).array((1, 1), [-2.0]), &["its own cost"]);
    assert_eq!(costs(&legend(&["0..=value"]), &[0.0, 2.0]), [0.0, 2.0]);
}

#[test]
fn no_data_stays_a_wall_under_a_range() {
    assert_eq!(costs(&legend(&["0..=2"]), &[f64::NAN, W, 7.0]), [W, W, 2.0]);
    assert_eq!(costs(&legend(&["nan=3", "inf=4"]), &[f64::NAN, W]), [3.0, 4.0]);
}

#[test]
fn each_value_of_a_portal_range_is_a_group() {
    let map = legend(&["2..9=portal"]).jump_cost(1.5).array((5, 1), [2., 3., 1., 3., 2.]).unwrap();
    let portals: Vec<_> = map.grid().portals().map(|(_, portal)| portal).collect();
    let found: Vec<_> =
        portals.iter().map(|p| (p.name().unwrap(), p.cost(), p.cells()[1].x)).collect();
    assert_eq!(found, [("2", 1.5, 4), ("3", 1.5, 3)]);
}

#[test]
fn the_legend_still_holds_among_thousands_of_values() {
    let mut numbers: Vec<f64> = (1..3000).map(|n| f64::from(n) / 64.0).collect();
    numbers.extend([70.1_f32.into(), 0.0, 99.0, 1e16, 0.001]);
    let loader = legend(&["0=2", "70.1=3", "99..=wall"]);
    assert_eq!(costs(&loader, &numbers)[2998..], [2999.0 / 64.0, 3.0, 2.0, W, W, 0.001]);
    numbers.push(-1.0);
    assert_fails(loader.array((3005, 1), numbers), &["-1 at 3004,0"]);
}

#[test]
fn bad_options_are_refused() {
    assert_fails(Loader::new().cell("ab", Meaning::Wall), &["\"ab\"", "a..z"]);
    assert_fails(Loader::new().cell("a", Meaning::Cost(-1.0)), &["0 to 1e15"]);
    assert_fails(Loader::new().jump_cost(f64::NAN).array((1, 1), [1.0]), &["jump cost"]);
    assert_fails(Loader::new().max_cells(3).array((2, 2), [1.0; 4]), &["--max-cells 4"]);
    assert_fails(Loader::new().array((2, 2), [1.0; 3]), &["3 cells"]);
    assert_fails(Loader::new().array((2, 2), [1.0; 5]), &["more"]);
}

#[test]
fn any_number_of_different_values_is_kept_exactly_and_counted() {
    let mut random = fastrand::Rng::with_seed(1);
    for kinds in [1, 200, 254, 255, 256, 257, 511, 513, 5000] {
        let pool: Vec<f64> =
            (0..kinds).map(|n| f64::from(n) * [1.0, 0.25][n as usize % 2]).collect();
        let numbers: Vec<f64> = (0..12_000)
            .map(|n| if n % 10 == 0 { W } else { pool[random.usize(..pool.len())] })
            .collect();
        let map = legend(&["0=0"]).array((12_000, 1), numbers.iter().copied()).unwrap();
        assert_eq!(rows(&map).concat(), numbers);
        let mut json = Vec::new();
        map.info().unwrap().write_json(&mut json).unwrap();
        let info: Value = serde_json::from_slice(&json).unwrap();
        let values = info["values"].as_array().unwrap();
        assert_eq!(values.iter().map(|row| row["count"].as_u64().unwrap()).sum::<u64>(), 12_000);
        assert_eq!(
            values.last(),
            Some(&json!({"value": "inf", "meaning": "wall", "cost": null, "count": 1200}))
        );
    }
}
