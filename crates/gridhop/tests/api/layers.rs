//! Holds the library's source to its layers: see `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

/// The code of every module but the tests, without its comments.
fn read_modules(folder: &Path, parent: &Module, all: &mut BTreeMap<Module, String>) {
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let is_root = matches!(name, "mod" | "lib");
        let module = [parent.clone(), if is_root { vec![] } else { vec![name.into()] }].concat();
        if matches!(name, "tests" | "testing") {
        } else if file.is_dir() {
            read_modules(&file, &module, all);
        } else {
            let text = fs::read_to_string(file).unwrap();
            all.insert(module, text.lines().map(|line| line.split("//").next().unwrap()).collect());
        }
    }
}

/// The paths that begin with `root::`, with their braces multiplied out.
fn paths_from(root: &str, code: &str) -> Vec<Module> {
    let words =
        |text: &str| text.split("::").map(|word| word.trim().to_owned()).collect::<Module>();
    let mut paths = Vec::new();
    for rest in code.split(&format!("{root}::")).skip(1) {
        let end =
            rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(rest.len());
        match rest[end..].strip_prefix('{').and_then(|list| list.split_once(';')) {
            Some((list, _)) => {
                paths.extend(list.split(',').map(|item| {
                    words(&format!("{}{}", &rest[..end], item.trim_matches([' ', '}'])))
                }));
            }
            None => paths.push(words(&rest[..end])),
        }
    }
    paths
}

/// For each module, the others that it uses.
fn imports() -> BTreeMap<Module, (String, BTreeSet<Module>)> {
    let mut all = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &vec![], &mut all);
    let exports = all[&vec![]]
        .split("pub use ")
        .skip(1)
        .flat_map(|line| paths_from("@", &format!("@::{line}")));
    let exports: BTreeMap<_, _> =
        exports.map(|path| (path[path.len() - 1].clone(), path)).collect();
    let resolve = |mut path: Module| {
        path = exports.get(&path[0]).cloned().unwrap_or(path);
        while !all.contains_key(&path) {
            path.pop();
        }
        path
    };
    let of = |(module, code): (&Module, &String)| {
        let parent = &module[..module.len().saturating_sub(1)];
        let relative = paths_from("super", code).into_iter().map(|path| [parent, &path].concat());
        let used = paths_from("crate", code).into_iter().chain(relative).map(resolve).collect();
        (module.clone(), (code.clone(), used))
    };
    all.iter().map(of).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    // An import joins the two sibling modules that its ends lie in.
    let mut edges = BTreeSet::new();
    for (from, (_, used)) in imports() {
        for to in used {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            if shared < from.len().min(to.len()) {
                edges.insert((from[..=shared].join("::"), to[..=shared].join("::")));
            }
        }
    }
    assert!(edges.contains(&("plan".into(), "engines".into())) && edges.len() > 200);
    // Only a circle survives the removal of edges that lead to a dead end.
    for _ in 0..edges.len() {
        let sources: BTreeSet<_> = edges.iter().map(|(from, _)| from.clone()).collect();
        edges.retain(|(_, to)| sources.contains(to));
    }
    assert!(edges.is_empty(), "{edges:#?}");
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let layer = |module: &Module| match module.first().map(String::as_str) {
        Some("map") => 1,
        Some("steps") => 2,
        Some("engines") => 3,
        Some("plan") => 4,
        Some("field" | "grid" | "job" | "query" | "searcher") => 5,
        Some("internal") => 6,
        _ => 0,
    };
    for (module, (_, used)) in imports() {
        assert!(
            used.iter().all(|other| layer(other) <= layer(&module)),
            "{module:?} uses {used:?}"
        );
    }
}

#[test]
fn engines_know_the_rules_only_through_the_seam() {
    let engines = imports()
        .into_iter()
        .filter(|(module, _)| module.first().is_some_and(|top| top == "engines"));
    for (module, (code, used)) in engines {
        assert!(
            used.iter().all(|other| other.first().is_none_or(|top| top != "map")),
            "{module:?}"
        );
        for word in code.split(|c: char| !c.is_alphanumeric() && c != '_') {
            let is_rule =
                ["Rules", "Moves", "Corners", "Side", "PortalKind", "WALL_CODE"].contains(&word);
            assert!(!is_rule, "{module:?} names {word}");
        }
    }
}
