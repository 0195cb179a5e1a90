//! Sends results to the screen, a printer or a file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use dicemaster::Script;

use super::Visit;
use crate::cli::notices::{self, say};

impl Visit<'_> {
    /// `command` is the command line that rolls the same, if the user is to be shown it.
    pub(super) fn deliver(&mut self, line: &str, command: Option<&str>) -> Result<()> {
        let script = Script::from(line);
        let tell = |redirection: &str| {
            command.inspect(|command| say(format_args!("From the command line: {command}{redirection}")));
        };
        match self.choose("Send to S screen, P printer or F file: ", "spf ")? {
            'f' => {
                let path = self.append(&script)?;
                tell(&format!(" >> '{}'", path.display().to_string().replace('\'', r"'\''")));
                return Ok(());
            }
            'p' => match self.print(&script) {
                Ok(()) => {
                    say("Sent to the printer.");
                    tell(" | lp");
                    return Ok(());
                }
                // The seed is the same, so the screen gets what the printer was given.
                Err(error) => notices::error(&error.context("could not print, so here are the results")),
            },
            _ => {}
        }
        script.write(&self.settings, &mut io::stdout())?;
        tell("");
        self.pause()
    }

    fn append(&mut self, script: &Script) -> Result<PathBuf> {
        let (path, mut file) = loop {
            let name = self.terminal.line("File name: ")?;
            let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
            let path = in_home.unwrap_or_else(|| name.into());
            match open_at_new_line(&path) {
                Ok(file) => break (path, file),
                Err(cause) => say(format_args!("Could not open that file: {cause}. Type another name.")),
            }
        };
        self.settings.align = false;
        script.write(&self.settings, &mut file)?;
        say(format_args!("Added to {}.", path.display()));
        Ok(path)
    }

    fn print(&self, script: &Script) -> Result<()> {
        let start =
            |program| Command::new(program).stdin(Stdio::piped()).spawn().map(|child| (program, child));
        let (program, mut spooler) =
            start("lp").or_else(|_| start("lpr")).context("neither lp nor lpr could be started")?;
        let written = spooler.stdin.take().map(|mut input| script.write(&self.settings, &mut input));
        let status = spooler.wait()?;
        ensure!(status.success(), "{program} failed ({status})");
        Ok(written.unwrap_or(Ok(()))?)
    }
}

/// A result that joined an unfinished last line would change the number there.
fn open_at_new_line(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
