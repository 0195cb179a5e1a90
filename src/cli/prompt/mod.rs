//! `roll -i`: a prompt for use at the table.

mod completion;
mod words;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use dicemaster::{ErrorKind, Settings};
use etcetera::BaseStrategy;

use super::flags::{Cli, Command, RollFlags};
use super::log::Log;
use super::rolls::with_conditions;
use super::terminal::{NoAnswer, Terminal};
use super::{arguments, dispatch, kind_of, notices, parse, print, turn};
use completion::Completion;

const HELP: &str = "\
2d20kh1+5              a roll, with no quotes; options such as -n 3 may follow
bow = d20+5            name a roll; then type bow, or bow;3
@last*2                use the result of the roll before
odds bow>=15           the exact chance
table loot.md gems     a roll on a table; sheet and the other commands work too
names                  the named rolls: your own, and the games
--help                 the notation and the options
Enter, Up, Tab         repeat the last line, recall earlier ones, complete
Ctrl-C                 stop a roll
quit or Ctrl-D         leave
";

struct Prompt {
    /// What every line starts from.
    settings: Settings,
    rows: Rows,
    /// The result of the roll before, as notation.
    last: Option<String>,
    has_own_last: bool,
    log: Option<Log>,
    interrupted: Arc<AtomicBool>,
}

/// The options of `roll -i` that hold for rolls, and not for the other commands.
#[derive(Clone)]
struct Rows {
    times: Option<String>,
    total: bool,
    sort: bool,
    conditions: Vec<String>,
}

pub fn run(flags: &RollFlags) -> Result<()> {
    let mut prompt = Prompt::open(flags)?;
    let mut terminal = Terminal::open()?;
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        signal_hook::flag::register(signal_hook::consts::SIGINT, prompt.interrupted.clone())?;
    }
    // Without a history the prompt still works, and the first run has none.
    let history = history_file();
    history.as_ref().and_then(|path| terminal.editor.load_history(path).ok());
    notices::say("Type a roll, `odds` and a roll, `help` or `quit`.");
    let mut before = String::new();
    loop {
        terminal.editor.set_helper(Some(Completion(prompt.settings.context.clone())));
        let line = match terminal.line("roll> ") {
            Err(error) if error.downcast_ref() == Some(&NoAnswer::Escaped) => continue,
            Err(error) if error.is::<NoAnswer>() => return Ok(()),
            Ok(line) if line.is_empty() && is_typed => before,
            line => line?,
        };
        if ["quit", "exit", "q"].contains(&&*line.to_lowercase()) {
            return Ok(());
        }
        if !line.is_empty() {
            terminal.editor.add_history_entry(&line)?;
            history.as_ref().and_then(|path| terminal.editor.append_history(path).ok());
            prompt.take(&line)?;
        }
        prompt.settings.seed.next_turn();
        before = line;
    }
}

impl Prompt {
    fn open(flags: &RollFlags) -> Result<Self> {
        let mut settings = flags.common.settings()?;
        flags.script.files.iter().try_for_each(|path| settings.context.add_definitions(path))?;
        settings.progress = None;
        let rows = Rows {
            times: flags.run.times.clone(),
            total: flags.rows.total,
            sort: flags.sort,
            conditions: flags.rows.conditions.clone(),
        };
        let log = flags.log.as_deref().map(Log::open).transpose()?;
        let mut names = flags.common.variables.iter().filter_map(|variable| variable.split('=').next());
        let has_own_last = names.any(|name| name.trim_matches([' ', '@']).eq_ignore_ascii_case("last"));
        Ok(Self { settings, rows, last: None, has_own_last, log, interrupted: Arc::default() })
    }

    /// Fails only if the output or the log is gone.
    fn take(&mut self, line: &str) -> Result<()> {
        self.log.iter().try_for_each(|log| log.add_typed(line))?;
        match self.answer(line.strip_prefix("roll ").unwrap_or(line).trim_start()) {
            Err(error) if kind_of(&error) != ErrorKind::Closed => {
                notices::error(&error);
                Ok(self.log.iter().try_for_each(|log| log.add(format!("{error}\n").as_bytes()))?)
            }
            outcome => outcome,
        }
    }

    fn answer(&mut self, line: &str) -> Result<()> {
        if ["help", "?", arguments::HELP].contains(&&*line.to_lowercase()) {
            return print(HELP);
        }
        if line.starts_with('#') || self.settings.context.define(line)? {
            return Ok(());
        }
        let Some(cli) = parse(words::arguments(line, &self.settings.context)?)? else { return Ok(()) };
        let mut settings = self.settings.clone();
        // It must not replace the user's own variable, or a sheet's column, of that name.
        let wants_last = !self.has_own_last && !matches!(cli.command, Some(Command::Sheet(_)));
        if let Some(last) = self.last.as_ref().filter(|_| wants_last) {
            settings.context.set(&format!("last={last}"))?;
        }
        let rows = self.rows.clone();
        let command = move || run_command(cli, &rows);
        match turn::run(settings, self.log.clone(), &self.interrupted, command)? {
            Some(last) => self.last = last.or(self.last.take()),
            None => {
                notices::say("\nStopped.");
                self.log.iter().try_for_each(|log| log.add(b"\nStopped.\n"))?;
            }
        }
        Ok(())
    }
}

/// Gives the last result, if it is a roll.
fn run_command(mut cli: Cli, rows: &Rows) -> Result<Option<String>> {
    let script = match &mut cli.command {
        None => Some(&mut cli.rolls.script),
        Some(Command::Odds(flags)) => Some(&mut flags.script),
        Some(_) => None,
    };
    // Standard input holds the prompt's own lines, and no script.
    if let Some(script) = script.filter(|script| script.is_empty()) {
        script.rolls.push(String::new());
    }
    ensure!(
        !cli.rolls.interactive,
        "this is the prompt already; to change its options, quit and start it again"
    );
    if cli.command.is_some() || cli.rolls.explain {
        return dispatch(cli).map(|()| None);
    }
    let mut flags = cli.rolls;
    (flags.run.show, flags.run.times) = (true, flags.run.times.or(rows.times.clone()));
    flags.rows.total |= rows.total;
    flags.sort |= rows.sort;
    flags.rows.conditions.extend_from_slice(&rows.conditions);
    let (script, mut settings) =
        (with_conditions(flags.script.read()?, &flags.rows.conditions), flags.settings()?);
    flags.common.write(&settings, |output| script.write(&settings, output))?;
    // The roll is worked out again, and its warnings have been given.
    settings.warning = None;
    Ok(script.last_result(&settings)?)
}

fn history_file() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    let folder = folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("roll");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}
