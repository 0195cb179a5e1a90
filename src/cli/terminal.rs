//! Lines and single keys from the keyboard.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Cmd, ConditionalEventHandler, Config, Editor, Helper};
use rustyline::{CompletionType, history::FileHistory};
use rustyline::{Event, EventContext, EventHandler, KeyCode, KeyEvent, Modifiers, RepeatCount};

/// Why a question got no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoAnswer {
    #[error("Esc or Ctrl-C was pressed")]
    Escaped,
    #[error("the input has ended")]
    Ended,
}

pub struct Terminal<H: Helper = ()> {
    pub editor: Editor<H, FileHistory>,
}

impl<H: Helper> Terminal<H> {
    pub fn open() -> Result<Self> {
        /// How long an Esc waits to see whether it is the start of an arrow key.
        const ESCAPE_MILLISECONDS: u16 = 25;
        #[cfg(unix)]
        restore_when_killed()?;
        let is_typed = std::io::IsTerminal::is_terminal(&std::io::stdin());
        let config = Config::builder()
            .behavior(if is_typed { Behavior::PreferTerm } else { Behavior::Stdio })
            .keyseq_timeout(Some(ESCAPE_MILLISECONDS))
            .completion_type(CompletionType::List)
            .bracketed_paste(false)
            .max_history_size(1000)?;
        let mut editor = Editor::with_config(config.build())?;
        editor.bind_sequence(KeyEvent(KeyCode::Esc, Modifiers::NONE), Cmd::Interrupt);
        Ok(Self { editor })
    }

    /// Fails with [`NoAnswer`] if none is given.
    pub fn line(&mut self, question: &str) -> Result<String> {
        match self.editor.readline(question) {
            Ok(line) => Ok(line.trim().into()),
            Err(ReadlineError::Interrupted) => Err(NoAnswer::Escaped.into()),
            Err(ReadlineError::Eof) => Err(NoAnswer::Ended.into()),
            Err(failure) => Err(failure.into()),
        }
    }

    /// One key, in lower case. `None` for a key that is no character.
    pub fn key(&mut self, question: &str) -> Result<Option<char>> {
        let pressed = Arc::new(OnceLock::new());
        self.editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(OneKey(pressed.clone()))));
        let line = self.line(question);
        self.editor.unbind_sequence(Event::Any);
        // A dumb terminal has no single keys, and sends a line.
        Ok(line?.chars().next().or(pressed.get().copied()).map(|key| key.to_ascii_lowercase()))
    }
}

struct OneKey(Arc<OnceLock<char>>);

impl ConditionalEventHandler for OneKey {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        match *event.get(0)? {
            KeyEvent(KeyCode::Char('C' | 'D'), Modifiers::CTRL) => return Some(Cmd::EndOfFile),
            KeyEvent(KeyCode::Char('Z'), Modifiers::CTRL) => return None,
            KeyEvent(KeyCode::Char(key), Modifiers::NONE | Modifiers::SHIFT) => self.0.get_or_init(|| key),
            _ => return Some(Cmd::AcceptLine),
        };
        Some(Cmd::AcceptLine)
    }
}

/// The editor restores the terminal after each line, but cannot if the program is killed in one.
#[cfg(unix)]
fn restore_when_killed() -> Result<()> {
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};

    let Ok(modes) = tcgetattr(std::io::stdin()) else { return Ok(()) };
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGQUIT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // The program is ending, and can do nothing about a failure.
            let _ = tcsetattr(std::io::stdin(), OptionalActions::Now, &modes);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}
