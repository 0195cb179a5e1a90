//! All that goes to standard error. It is in colour on a terminal, unless `NO_COLOR` is set.

use std::fmt::Display;
use std::io::Write;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

static BAR: OnceLock<ProgressBar> = OnceLock::new();

pub fn say(line: impl Display) {
    let line = format!("{line}\n");
    // If standard error is gone, there is nobody left to tell. A broken log fails the next result.
    let _ = anstream::stderr().write_all(line.as_bytes());
    let _ = super::turn::output().log.map(|log| log.add(line.as_bytes()));
}

pub fn error(error: &anyhow::Error) {
    match (error.downcast_ref::<dicemaster::Error>(), error.downcast_ref::<clap::Error>()) {
        (Some(ours), _) => say(format_args!("{ours:#}")),
        (_, Some(usage)) => say(usage.render().ansi().to_string().trim_end()),
        _ => say(format_args!("{ERROR}error{ERROR:#}: {error:#}")),
    }
}

pub fn plain(text: &str) {
    say(format_args!("{text}"));
}

pub fn warning(text: &str) {
    say(format_args!("{WARNING}warning{WARNING:#}: {text}"));
}

/// The first report on the roll in hand. Its pace is measured from there.
#[derive(Clone, Copy)]
struct FirstReport {
    at: Instant,
    done: u64,
    total: u64,
}

/// `None` until there is a pace to go by.
fn time_left(done: u64, total: u64) -> Option<Duration> {
    static FIRST: Mutex<Option<FirstReport>> = Mutex::new(None);
    let mut first = FIRST.lock().ok()?;
    first.take_if(|first| first.total != total || first.done >= done);
    let first = first.get_or_insert_with(|| FirstReport { at: Instant::now(), done, total });
    let seconds_each = first.at.elapsed().as_secs_f64() / (done - first.done) as f64;
    Duration::try_from_secs_f64((seconds_each * total.saturating_sub(done) as f64).ceil()).ok()
}

/// Draws a bar, once the run has proved long.
pub fn progress(done: u64, total: u64) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    // The bar's own estimate would take all that was done before it appeared for an instant's work.
    let left = time_left(done, total);
    if START.elapsed() < Duration::from_millis(1500) {
        return;
    }
    let bar = BAR.get_or_init(|| {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%{msg}");
        ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    });
    bar.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
    bar.set_message(left.map(|left| format!(", {:#} left", HumanDuration(left))).unwrap_or_default());
}

pub fn end_progress() {
    BAR.get().inspect(|bar| bar.finish_and_clear());
}

/// Warns when the shell has taken the end of `12d10>>5` or `d20>=15` for the name of a file.
pub fn eaten_redirect() {
    #[cfg(target_os = "linux")]
    if let Ok(path) = std::fs::read_link("/proc/self/fd/1")
        && let Some(name) = path.file_name().and_then(|name| name.to_str())
        && let number = name.trim_start_matches('=').trim_start_matches(['-', '+'])
        && (name == "=" || number.split(['+', '*']).all(|part| part.parse::<u32>().is_ok()))
        && path.is_file()
    {
        warning(&format!(
            "the results are going to a file called `{name}`. If that was part of the roll, the shell took it: \
             put the roll in quotes, or see `roll init --help`"
        ));
    }
}
