//! Budgets, and saved indexes.

use std::fs;

use crate::Folder;

/// A map of varied costs with a pair of portals, and questions about it.
fn folder() -> Folder {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut row = || (0..120).map(|_| rng.char('1'..='9')).chain(['\n']).collect::<String>();
    let map = (0..120).map(|_| row()).collect::<String>().replacen("99", "a9", 1);
    let map = format!("{}a\n", &map[..map.len() - 2]);
    let trips = "0,0,119,100\n5,110,117,2\n60,60,3,99\n";
    Folder::with(&[("map.txt", &map), ("trips", trips), ("stops", "0,0\n119,100\n")])
}

const QUESTIONS: [&str; 3] = [
    "path map.txt --from 0,119 --to 119,0 --json",
    "batch map.txt trips",
    "matrix map.txt --points stops",
];

/// A route is left out, as another of the same cost may come back.
fn costs(answer: &str) -> &str {
    answer.split("\"path\"").next().unwrap()
}

#[test]
fn a_saved_index_of_either_kind_serves_every_question() {
    let folder = folder();
    for (budget, built, engine) in [
        ("", "hub labels", "\nindex: "),
        ("--index-memory 1.5", "32 landmarks", "search by landmarks: "),
    ] {
        let report = folder.run(&format!("index map.txt -o saved {budget}")).answer();
        assert!(report.contains(&format!("s: {built}, ")), "{report}");
        for question in QUESTIONS {
            for options in ["", "--without a --avoid 1,60"] {
                let searched = folder.run(&format!("{question} {options}")).answer();
                let run = folder.run(&format!("{question} {options} --index-file saved --stats"));
                assert_eq!(costs(&run.out), costs(&searched));
                assert!(run.err.starts_with("stats") && !run.err.contains("built"), "{}", run.err);
                assert!(run.err.contains(engine) || !options.is_empty(), "{}", run.err);
            }
        }
    }
}

#[test]
fn a_file_that_does_not_suit_is_passed_over_with_a_note() {
    let folder = folder();
    folder.run("index map.txt -o saved").answer();
    let mut bytes = fs::read(folder.0.path().join("saved")).unwrap();
    folder.write("cut", &bytes[..bytes.len() / 2]);
    bytes[100_000] ^= 1;
    folder.write("damaged", &bytes);
    for (file, flags, reason) in [
        ("saved", "--moves 8", "other rules: give the map, the rules"),
        ("saved", "--jump-cost 3", "another map"),
        ("saved", "--index-memory 1", "the budget is 1 MiB: raise the budget"),
        ("cut", "", "cut short: build and save it again"),
        ("damaged", "", "damaged: build and save it again"),
        ("trips", "", "not an index: check the file's name"),
        ("missing", "", "(os error 2)): check the file's name"),
        (".", "", "check the file's name"),
    ] {
        for question in QUESTIONS {
            let run = folder.run(&format!("{question} {flags} --index-file {file}"));
            assert!(run.err.starts_with(&format!("note: {file}: ")), "{}", run.err);
            assert!(run.err.contains(reason), "{}", run.err);
            assert_eq!(run.answer(), folder.run(&format!("{question} {flags}")).answer());
        }
    }
}

#[test]
fn an_index_can_be_asked_for_within_any_budget() {
    let folder = folder();
    let searched = folder.run("batch map.txt trips").answer();
    for (budget, built) in [("1e30", "hub labels, "), ("0.5", " landmarks, "), ("0", "empty, ")] {
        let run = folder
            .run(&format!("batch map.txt trips --index always --index-memory {budget} --stats"));
        assert!(run.err.contains(built), "{}", run.err);
        assert_eq!(run.answer(), searched);
    }
    let run = folder.run("index map.txt -o saved --index-memory 0");
    assert!(run.err.contains("holds nothing"), "{}", run.err);
    for budget in ["-1", "nan", "2GB"] {
        let run = folder.run(&format!("index map.txt -o saved --index-memory {budget}"));
        run.assert_refused(&["--index-memory", "mebibytes"]);
    }
}

#[test]
fn neither_a_map_nor_an_index_is_replaced_by_an_output() {
    let folder = folder();
    folder.run("index map.txt -o map.txt").assert_refused(&["is an input"]);
    folder.run("index map.txt -o saved.json").answer();
    let run = folder.run("path map.txt --from 0,0 --to 9,9 --index-file saved.json -o saved.json");
    run.assert_refused(&["is an input"]);
}
