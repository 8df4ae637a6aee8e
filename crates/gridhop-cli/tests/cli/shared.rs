//! Real maps with known answers, from `../shared/data` beside the repository.

use std::path::{Path, PathBuf};

use crate::{Folder, Run};

/// The questions taken from each scenario, evenly from short to long.
/// `GRIDHOP_ALL_SCENARIOS=1`, best with `--release`, takes all.
const SAMPLE: usize = 24;

fn data(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(folder)
}

#[test]
#[ignore = "needs ../shared"]
fn every_scenario_checks() {
    let folder = Folder::with(&[]);
    let files =
        ["movingai", "terrain"].map(|name| data(name).read_dir().unwrap()).into_iter().flatten();
    let files = files.map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        files.filter(|file| file.extension() == Some("scen".as_ref())).collect();
    assert!(scenarios.len() >= 14);
    for scenario in scenarios {
        let map = Some(scenario.with_extension("")).filter(|map| map.exists());
        let map = map.unwrap_or_else(|| scenario.with_extension("toml"));
        let text = std::fs::read_to_string(&scenario).unwrap();
        let all = std::env::var_os("GRIDHOP_ALL_SCENARIOS").is_some();
        let stride = if all { 1 } else { text.lines().count().div_ceil(SAMPLE) };
        let sample: Vec<&str> = text.lines().step_by(stride).collect();
        let run = Run::of(folder.command("batch --check").arg(map).arg("-"), &sample.join("\n"));
        assert!(
            run.status == 0 && run.out.lines().count() > SAMPLE / 2,
            "{scenario:?}: {}",
            run.err
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_tables_load() {
    let info = |file: &str, flags: &str| {
        Run::of(
            Folder::with(&[])
                .command(&format!("info --json {flags}"))
                .arg(data("tables").join(file)),
            "",
        )
    };
    let flags = "--cell=-1=1 --cell 0..=wall";
    info("map_FloorBlocks.csv", "").assert_refused(&[flags]);
    assert_eq!(info("map_FloorBlocks.csv", flags).json()["width"], 57);
    let array = "example_f64_big_endian_fortran.npy";
    info(array, "").assert_refused(&["--cell 0=wall"]);
    let answer = info(array, "--cell 0=wall").json();
    assert_eq!([&answer["width"], &answer["height"], &answer["floors"]], [4, 3, 2]);
}
