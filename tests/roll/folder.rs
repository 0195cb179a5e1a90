//! Runs `roll` in a folder of its own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const ROLL: &str = env!("CARGO_BIN_EXE_roll");

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::empty().and(name, contents)
    }

    pub fn and(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[cfg(unix)]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// It finds `roll`, and keeps its settings and history in the folder.
    pub fn command(&self, program: &str) -> Command {
        let system = std::env::var_os("PATH").unwrap_or_default();
        let ours = [self.path("bin"), Path::new(ROLL).parent().unwrap().into()];
        let path: OsString =
            std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&system))).unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("PATH", path).env("HOME", self.path("")).env("TERM", "xterm");
        for variable in [
            "NO_COLOR",
            "CLICOLOR",
            "CLICOLOR_FORCE",
            "XDG_STATE_HOME",
            "XDG_DATA_HOME",
            "XDG_CONFIG_HOME",
            "ZDOTDIR",
        ] {
            command.env_remove(variable);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(ROLL).args(arguments))
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub fn output(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(0), "{arguments:?}: {}", run.stderr);
        run.stdout
    }

    /// The message of a run that must be refused.
    #[track_caller]
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!((run.code, &*run.stdout), (Some(2), ""), "{arguments:?}: {}", run.stderr);
        run.stderr
    }

    /// Checks that just these lines come up, each about as often as its weight says.
    #[track_caller]
    pub fn assert_shares(&self, arguments: &[&str], weights: &[(&str, u32)]) {
        const DRAWS: f64 = 30_000.0;
        let printed = self.output(&[arguments, &["-n", "30000", "--seed", "1"]].concat());
        let mut counts = BTreeMap::<&str, f64>::new();
        printed.lines().for_each(|line| *counts.entry(line).or_default() += 1.0);
        let expected = BTreeMap::from_iter(weights.iter().copied());
        assert_eq!(Vec::from_iter(counts.keys()), Vec::from_iter(expected.keys()), "{arguments:?}");
        for (line, weight) in &expected {
            let mean = DRAWS * f64::from(*weight) / f64::from(expected.values().sum::<u32>());
            assert!((counts[line] - mean).abs() <= 5.0 * mean.sqrt(), "{arguments:?}: {counts:?}");
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

#[track_caller]
pub fn roll(arguments: &[&str]) -> String {
    Folder::empty().output(arguments)
}

#[track_caller]
pub fn assert_says(message: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(message.contains(part), "no `{part}` in:\n{message}"));
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}
