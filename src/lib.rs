//! A mass dice roller: the library behind the `roll` command.

mod clippings;
mod error;
mod input;
mod limits;
mod notation;
mod number;
mod odds;
mod output;
mod plan;
mod roll;
mod run;
mod script;
mod sheet;
mod single;
mod table;
mod tables;
mod template;
#[cfg(test)]
mod testing;
mod text;

pub use error::{Error, ErrorKind, Result};
pub use number::{Number, Precision, Rounding};
pub use odds::report::{Extent, OddsView};
pub use odds::{Method, Odds, Outcome};
pub use output::Format;
pub use roll::Seed;
pub use run::Settings;
pub use script::Script;
pub use sheet::Sheet;
pub use single::Roll;
pub use tables::{Draw, Tables};
