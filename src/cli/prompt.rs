//! `roll -i`: a prompt for use at the table.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use dicemaster::{ErrorKind, Script, Settings};
use etcetera::BaseStrategy;

use super::terminal::{NoAnswer, Terminal};
use super::{kind_of, menu, notices, odds};

pub fn run(mut settings: Settings, conditions: &[String]) -> Result<()> {
    settings.show = true;
    let mut terminal = Terminal::open()?;
    // Without a history the prompt still works, and the first run has none.
    let history = history_file();
    history.as_ref().and_then(|path| terminal.editor.load_history(path).ok());
    notices::say("Type a roll, `odds` and a roll, `help` or `quit`.");
    loop {
        let line = match terminal.line("roll> ") {
            Err(error) if error.downcast_ref() == Some(&NoAnswer::Escaped) => continue,
            Err(error) if error.is::<NoAnswer>() => break,
            line => line?,
        };
        if ["quit", "exit", "q"].contains(&&*line.to_lowercase()) {
            break;
        }
        terminal.editor.add_history_entry(&line)?;
        history.as_ref().and_then(|path| terminal.editor.append_history(path).ok());
        match answer(&line, &settings, conditions) {
            Err(error) if kind_of(&error) != ErrorKind::Closed => notices::error(&error),
            outcome => outcome?,
        }
        settings.seed.next_turn();
    }
    Ok(())
}

fn answer(line: &str, settings: &Settings, conditions: &[String]) -> Result<()> {
    let script = |line| super::rolls::with_conditions(Script::from(line), conditions);
    let line = line.strip_prefix("roll ").unwrap_or(line);
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    match &*word.to_lowercase() {
        _ if line.is_empty() || line.starts_with('#') => {}
        _ if line.split(" --").skip(1).any(|option| option.starts_with(char::is_alphabetic)) => {
            notices::say("Options go on the command line, as in `roll -i --total`.");
        }
        "help" | "?" | super::arguments::HELP => menu::help()?,
        "odds" => script(rest).write_odds(settings, odds::view_for_stdout(), &mut io::stdout())?,
        _ => script(line).write(settings, &mut io::stdout())?,
    }
    Ok(())
}

fn history_file() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    let folder = folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("roll");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}
