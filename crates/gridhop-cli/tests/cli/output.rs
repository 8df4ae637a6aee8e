//! Output files: faults that show before the search, and signals while one is written.

use crate::Folder;

#[test]
fn a_bad_output_is_reported_before_the_search() {
    let folder = Folder::with(&[("map.csv", "1,1\n")]);
    for question in ["path map.csv --from 0,0 --to 1,0", "field map.csv --from 0,0"] {
        for (file, fault) in
            [("out.doc", ".png"), ("missing/out.csv", "os error 2"), ("map.csv", "is an input")]
        {
            let run = folder.run(&format!("{question} --stats -o {file}"));
            run.assert_refused(&[fault]);
            assert!(!run.err.contains("stats:"), "{}", run.err);
        }
        assert!(folder.run(&format!("{question} --stats -o out.csv")).err.contains("stats:"));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_command_and_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let folder =
        Folder::with(&[("map", &format!("{:.<1500}\n", "").repeat(1500)), ("o.png", "old")]);
    let files = || std::fs::read_dir(folder.0.path()).unwrap().count();
    // A test that runs in the background inherits an ignored SIGINT, so SIGTERM stands for all.
    for ignored in [false, true] {
        let trap = if ignored { "trap '' TERM;" } else { "" };
        let script = format!("{trap} exec \"$0\" field map --from 0,0 -o o.png");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_gridhop")]).current_dir(folder.0.path());
        let mut child = command.spawn().unwrap();
        while files() == 2 {
            assert_eq!(child.try_wait().unwrap(), None, "no temporary file was seen");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        #[allow(unsafe_code)]
        // SAFETY: the child has not been waited for, so the id is still its own.
        let sent = unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
        let status = child.wait().unwrap();
        assert_eq!((sent, files()), (0, 2));
        assert_eq!(status.signal(), (!ignored).then_some(libc::SIGTERM));
        let picture = std::fs::read(folder.0.path().join("o.png")).unwrap();
        assert_eq!(picture.starts_with(b"\x89PNG"), ignored);
    }
}
