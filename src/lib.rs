//! A mass dice roller: the library behind the `roll` command.

mod diagnostic;
mod draw;
mod eval;
mod limits;
mod number;
mod odds;
mod output;
mod pipeline;
mod plan;
mod roll;
mod script;
mod sheet;
mod syntax;
mod table;
mod template;
#[cfg(test)]
mod testing;
mod text;

pub use diagnostic::{Error, ErrorKind, Location, Result};
pub use draw::{Draw, Tables};
pub use eval::Seed;
pub use number::{Number, Precision, Rounding};
pub use odds::{Method, Odds, Outcome};
pub use output::Format;
pub use output::odds::{Extent, OddsView};
pub use pipeline::Settings;
pub use roll::Roll;
pub use script::Script;
pub use sheet::Sheet;
