//! Flags to settings, and what every run does around its writing.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use dicemaster::{ErrorKind, Format, Precision, Rounding, Seed, Settings};
use etcetera::BaseStrategy;

use super::flags::{CommonFlags, DefinitionFlags, RowFlags, RunFlags};
use super::notices;
use super::turn::{self, Output};

/// Where the user keeps named rolls for every run.
pub fn own_names() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("roll").join("names.roll"))
}

/// Reads a leading `~/`, where no shell has.
pub fn with_home(name: &str) -> PathBuf {
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| name.into())
}

impl CommonFlags {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = match (turn::settings(), self.seed.as_deref().map(Seed::new)) {
            (Some(mut settings), seed) => {
                settings.seed = seed.unwrap_or(settings.seed);
                settings
            }
            (None, seed) => Settings::new(seed.map_or_else(Seed::random, Ok)?),
        };
        settings.context.allow_disk();
        settings.context.own_names = own_names();
        self.variables.iter().try_for_each(|variable| settings.context.set(variable))?;
        settings.format = self.format.unwrap_or(settings.format);
        if self.round.is_some() || self.decimals.is_some() {
            let rounding = self.round.unwrap_or(Rounding::Nearest);
            settings.precision = Precision::fixed(self.decimals.unwrap_or(0), rounding)?;
        }
        if self.align && settings.format != Format::Text {
            let message =
                "--align pads text, and the other formats have no padding; leave out one of the two\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).into());
        }
        let is_on_screen = io::stdout().is_terminal();
        settings.align |= self.align || is_on_screen;
        settings.mark_naturals = is_on_screen;
        settings.jobs = self.jobs.or(settings.jobs);
        if !is_on_screen && turn::settings().is_none() && io::stderr().is_terminal() {
            settings.progress = Some(notices::progress);
        }
        settings.warning = Some(notices::warning);
        settings.notice = Some(notices::plain);
        Ok(settings)
    }

    /// Runs `write` on standard output, and then tells the seed if that is wanted.
    pub fn write(
        &self,
        settings: &Settings,
        write: impl FnOnce(&mut Output) -> dicemaster::Result<()>,
    ) -> Result<()> {
        notices::eaten_redirect();
        let outcome = write(&mut turn::output());
        notices::end_progress();
        let was_refused = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Refused);
        if settings.show && self.seed.is_none() && !was_refused && turn::settings().is_none() {
            notices::say(format_args!("to replay: --seed {}", settings.seed));
        }
        Ok(outcome?)
    }
}

impl DefinitionFlags {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        Ok(self.scripts.iter().try_for_each(|path| settings.context.add_definitions(path))?)
    }
}

impl RunFlags {
    pub fn apply(&self, settings: &mut Settings) {
        let number = self.times.as_deref().and_then(|times| times.parse().ok());
        settings.rolled_times = self.times.clone().filter(|_| number.is_none());
        (settings.times, settings.show) = (number.unwrap_or(1), self.show);
    }
}

impl RowFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.total = self.total;
    }
}
