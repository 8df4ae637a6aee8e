//! Long loads and saves tell their progress, and stop when asked.

use std::ops::ControlFlow::{Break, Continue};

use gridhop_formats::{ErrorKind, Loader};

#[test]
fn saving_and_loading_tell_their_progress_and_can_be_cancelled() {
    let text = ("123456789".repeat(70) + "\n").repeat(400);
    let map = Loader::new().read(text.as_bytes()).unwrap();
    let field = map.grid().field_from([(0, 0)]).unwrap();
    let loader = Loader::new().cell("0", "1".parse().unwrap()).unwrap().csv_labels(false, false);
    for name in ["f.npy", "f.csv", "f.asc", "f.tif", "m.toml"] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(name);
        let save = |progress: &mut dyn FnMut(u64, u64) -> _| match name {
            "m.toml" => map.save_with(&file, progress),
            _ => map.save_field_with(&file, &field, progress),
        };
        assert_eq!(save(&mut |_, _| Break(())).unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0, "{name}");
        save(&mut |_, _| Continue(())).unwrap();

        let mut told = Vec::new();
        let watch = |done, all| {
            told.push((done, all));
            Continue(())
        };
        loader.load_with(&file, watch).unwrap();
        assert!(told.len() > 3 && told.is_sorted(), "{name}: {told:?}");
        let idle = told.iter().filter(|(done, _)| *done == 0).count();
        assert!(name != "f.csv" || 2 * idle < told.len(), "{told:?}");
        assert_eq!(told.last().map(|(done, all)| all - done), Some(0));
        for last in (1..told.len()).step_by(told.len() / 4) {
            let mut calls = 0;
            let stop = |_, _| {
                calls += 1;
                if calls == last { Break(()) } else { Continue(()) }
            };
            assert_eq!(loader.load_with(&file, stop).unwrap_err().kind(), ErrorKind::Cancelled);
            assert_eq!(calls, last, "{name}: it is not called again");
        }
    }
}
