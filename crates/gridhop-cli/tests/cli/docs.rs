//! The commands in the README and the docs work as written.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Folder;

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The arguments of each `gridhop` command in a page's shell blocks.
fn commands(page: &str) -> impl Iterator<Item = String> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.flat_map(str::lines).filter_map(|line| {
        let args = line.strip_prefix("gridhop ").or(line.strip_prefix("cargo run --release -- "))?;
        Some(args.split(" # ").next()?.replace('\'', "").replace(" < ", " "))
    })
}

#[test]
fn commands_on_bundled_maps_answer_and_others_lack_only_their_file() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Folder::with(&[]));
    fs::create_dir(folder.0.path().join("examples")).unwrap();
    for example in files_in(&root.join("examples")).filter(|file| file.is_file()) {
        let name = example.file_name().unwrap().to_str().unwrap();
        folder.write(&format!("examples/{name}"), fs::read(&example).unwrap());
    }
    let pages = files_in(&root.join("docs")).chain([root.join("README.md")]);
    let mut answered = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for args in commands(&fs::read_to_string(&page).unwrap()) {
            println!("{}: gridhop {args}", page.display());
            if args.contains("examples/") {
                folder.run(&args).answer();
                answered += 1;
            } else {
                folder.run(&args).assert_refused(&["os error 2"]);
            }
        }
    }
    assert!(answered >= 10, "only {answered} commands were found");
}
