//! Runs the examples in the manual, in a copy of `examples/`.
//!
//! In a `console` block each `$ ` line must succeed, or print an error that is shown. Any output
//! that is shown must be what it prints.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use crate::folder::{Folder, Run};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

#[test]
fn every_example_prints_what_the_manual_says() {
    let copy = |folder: Folder, path: PathBuf| {
        folder.and(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap())
    };
    let folder = files_in("examples").fold(Folder::empty(), copy);
    let mut examples = 0;
    for page in files_in("docs").chain(files_in("").filter(|path| path.ends_with("README.md"))) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = Run::of(folder.command("sh").args(["-c", command]));
            let printed = run.stdout + &run.stderr;
            assert_eq!(run.code == Some(0), !shown.starts_with("error"), "{page:?}: {command}\n{printed}");
            assert!(
                shown.is_empty() || printed.trim_end() == shown.trim_end(),
                "{page:?}: {command}\n{printed}"
            );
            examples += 1;
        }
    }
    assert!(examples > 30);
}
