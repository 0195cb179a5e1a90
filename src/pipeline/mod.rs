//! From batches to a run's output: threads, `--where`, `--sort`, and the settings behind them.

mod condition;
mod cursor;
pub mod grid;
pub mod records;
mod settings;
mod threads;

pub use condition::{Condition, Tally};
pub use cursor::Cursor;
pub use settings::Settings;
pub use threads::Output;
