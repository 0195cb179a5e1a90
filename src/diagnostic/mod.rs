//! Errors, and the texts that they point into.

mod error;
mod source;
mod source_map;

pub use error::{Error, ErrorKind, Errors, Location, Result, Span};
pub use source::{Reader, Source};
pub use source_map::{Place, SourceMap};
