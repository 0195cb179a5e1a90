//! The command line: flags, one file a command, and the terminal.

mod arguments;
mod fill;
mod flags;
mod hook;
mod manual;
mod menu;
mod names;
pub mod notices;
mod odds;
mod prompt;
mod rolls;
mod session;
mod sheet;
mod table;
mod terminal;

use std::io::{self, Write};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};
use dicemaster::ErrorKind;

use flags::{Cli, Command};

pub fn run() -> Result<()> {
    let mut grammar = Cli::command();
    let arguments = arguments::for_clap(&mut grammar, std::env::args_os());
    let matches = match grammar.try_get_matches_from_mut(arguments) {
        Err(help) if !help.use_stderr() => return Ok(help.print()?),
        matches => matches?,
    };
    let cli = Cli::from_arg_matches(&matches)?;
    match cli.command {
        None => rolls::run(&cli.rolls),
        Some(Command::Odds(flags)) => odds::run(&flags),
        Some(Command::Sheet(flags)) => sheet::run(&flags),
        Some(Command::Table(flags)) => table::run(&flags),
        Some(Command::Fill(flags)) => fill::run(&flags),
        Some(Command::Names(flags)) => names::run(&flags),
        Some(Command::Init(flags)) => print(&hook::run(&flags)),
        Some(Command::Man) => print(&manual::page()?),
    }
}

pub fn kind_of(error: &anyhow::Error) -> ErrorKind {
    match (error.downcast_ref::<dicemaster::Error>(), error.downcast_ref::<io::Error>()) {
        (Some(error), _) => error.kind(),
        (_, Some(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => ErrorKind::Closed,
        _ if error.is::<clap::Error>() => ErrorKind::Refused,
        _ => ErrorKind::Failed,
    }
}

/// Unlike `print!`, it does not panic at a closed pipe.
fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}
