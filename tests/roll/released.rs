//! Runs the commands of version 0.1.0's manual, in a copy of that version's example files.
//!
//! A seed may give other results in a later version, so only the shape of the output must match.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use crate::folder::{Folder, Run};

const MANUAL: &str = include_str!("../released/manual.txt");

#[derive(Debug, PartialEq)]
struct Cell {
    numbers: usize,
    has_text: bool,
}

fn cell_of(text: &str) -> Cell {
    let numbers = text.split_whitespace().filter(|word| word.parse::<f64>().is_ok()).count();
    Cell { numbers, has_text: text.split_whitespace().count() > numbers }
}

/// Cells stand between tabs or runs of spaces. Shown dice are left out, as explosions vary their number.
fn cells_of(line: &str) -> Vec<Cell> {
    let spaced = line.split(" [").next().unwrap().replace('\t', "  ");
    spaced.split("  ").filter(|text| !text.trim().is_empty()).map(cell_of).collect()
}

fn shape_of(output: &str) -> Vec<Vec<Cell>> {
    output.trim_end().lines().map(cells_of).collect()
}

#[test]
fn every_command_of_the_first_manual_keeps_the_shape_of_its_output() {
    let copy = |folder: Folder, path: PathBuf| {
        folder.and(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap())
    };
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/examples")).unwrap();
    let folder = files.map(|entry| entry.unwrap().path()).fold(Folder::empty(), copy);
    let mut examples = 0;
    for example in MANUAL.split("\n$ ").skip(1) {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let run = Run::of(folder.command("sh").args(["-c", command]));
        let printed = run.stdout + &run.stderr;
        assert_eq!(run.code == Some(0), !shown.starts_with("error"), "{command}\n{printed}");
        assert_eq!(shape_of(&printed), shape_of(shown), "{command}\n{printed}");
        examples += 1;
    }
    assert_eq!(examples, 39);
}
