//! One line of the prompt, run on a thread of its own so that Ctrl-C can leave it behind.
//!
//! The commands do not know of the prompt. They get their settings and their output from here.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, bail};
use dicemaster::Settings;

use super::log::Log;

thread_local! {
    static CURRENT: OnceCell<(Settings, Output)> = const { OnceCell::new() };
}

/// What this thread's command starts from, if it was typed at the prompt.
pub fn settings() -> Option<Settings> {
    CURRENT.with(|turn| turn.get().map(|(settings, _)| settings.clone()))
}

pub fn output() -> Output {
    CURRENT.with(|turn| turn.get().map(|(_, output)| output.clone())).unwrap_or_default()
}

/// Gives `None` if it is interrupted. The command then ends when it next writes.
pub fn run<T: Send + 'static>(
    settings: Settings,
    log: Option<Log>,
    interrupted: &AtomicBool,
    command: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<Option<T>> {
    /// As much as the main thread has.
    const STACK_BYTES: usize = 8 << 20;
    let output = Output { log, is_stopped: Arc::default() };
    let (is_stopped, (sender, outcome)) = (output.is_stopped.clone(), mpsc::channel());
    interrupted.store(false, Ordering::Relaxed);
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        CURRENT.with(|turn| {
            turn.get_or_init(|| (settings, output));
            sender.send(command()).ok()
        })
    })?;
    while !interrupted.load(Ordering::Relaxed) {
        match outcome.recv_timeout(Duration::from_millis(20)) {
            Ok(outcome) => return outcome.map(Some),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => bail!("the roll ended without a result"),
        }
    }
    is_stopped.store(true, Ordering::Relaxed);
    // This waits for a write that has begun.
    io::stdout().flush()?;
    Ok(None)
}

/// Standard output, and at the prompt its log.
#[derive(Clone, Default)]
pub struct Output {
    pub log: Option<Log>,
    is_stopped: Arc<AtomicBool>,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout().lock();
        if self.is_stopped.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        stdout.write_all(bytes)?;
        self.log.iter().try_for_each(|log| log.add(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
