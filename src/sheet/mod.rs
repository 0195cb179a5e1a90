//! Named columns, rolled row by row: YAML or pairs → meanings → planned columns → rows.

mod columns;
mod formats;
mod rows;
mod yaml;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yaml::{Field, Node, Value};

use crate::diagnostic::{Error, Result, Span};
use crate::diagnostic::{Reader, Source};
use crate::pipeline::{Output, Settings};
use crate::syntax::distribution::Format;
use crate::text::nearest;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("a column is written as NAME=ROLL")]
    #[diagnostic(help("write hp=2d6+2"))]
    BadPair,
    #[error("a sheet is a map of names to rolls")]
    #[diagnostic(help("write one a line, with a space after the colon: `hp: 2d6+2`"))]
    NotAMap,
}

/// Named columns, of which later ones may use earlier ones as variables.
///
/// ```
/// use dicemaster::{Seed, Settings, Sheet};
///
/// let mut sheet = Sheet::default();
/// sheet.add_column("_die=d6")?;
/// sheet.add_column("nothing=@_die-@_die")?;
/// let mut printed = Vec::new();
/// sheet.write(&Settings::new(Seed::random()?), &mut printed)?;
/// assert_eq!(printed, b"nothing\n0\n");
/// # Ok::<(), dicemaster::Error>(())
/// ```
#[derive(Debug)]
pub struct Sheet {
    /// Whether a line of names comes first.
    pub header: bool,
    parts: Vec<Part>,
    reader: Reader,
}

/// The columns from one file, or from one pair.
#[derive(Debug)]
struct Part {
    /// What links are relative to.
    path: PathBuf,
    source: Arc<Source>,
    columns: Vec<Field>,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { header: true, parts: Vec::new(), reader: Reader::default() }
    }
}

impl Sheet {
    /// Adds the columns of a YAML file. `-` is standard input.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let source = Arc::new(self.reader.open(path)?);
        let node = yaml::read(&source)?;
        let columns = match node.value {
            Value::Map(ref entries) if is_one_format(entries) => {
                vec![Field { key: "value".into(), offset: node.offset, node }]
            }
            Value::Map(entries) if !entries.is_empty() => entries,
            _ => {
                let start = node.offset;
                return Err(source.locate(Error::at(Span { start, end: start + 1 }, Problem::NotAMap)));
            }
        };
        self.parts.push(Part { path: path.into(), source, columns });
        Ok(())
    }

    /// Adds a column that is written as `NAME=ROLL`, or as `NAME=TEXT`.
    pub fn add_column(&mut self, pair: &str) -> Result<()> {
        let source = Arc::new(Source::typed(pair));
        let is_name = |name: &str| !name.trim().is_empty() && !name.contains(['<', '>', '(', '!']);
        let Some((name, value)) = pair.split_once('=').filter(|(name, _)| is_name(name)) else {
            return Err(source.locate(Error::at(Span { start: 0, end: pair.len() }, Problem::BadPair)));
        };
        let node = Node { value: Value::Scalar(value.trim().into()), offset: name.len() + 1 };
        let columns = vec![Field { key: name.trim().into(), offset: 0, node }];
        self.parts.push(Part { path: PathBuf::new(), source, columns });
        Ok(())
    }

    /// Rolls `settings.times` rows and writes them. If any column is refused, nothing is written.
    pub fn write(&self, settings: &Settings, destination: &mut (dyn Write + Send)) -> Result<()> {
        let planned = columns::Planned::of(self, settings)?;
        Output::to(destination, settings, |output| planned.write(self.header, settings, output))
    }
}

/// Whether a file's `type` names a number format, or misspells one.
fn is_one_format(entries: &[Field]) -> bool {
    formats::entry(entries, "type")
        .map(formats::type_name)
        .is_some_and(|name| Format::named(name).is_some() || nearest(name, Format::names()).is_some())
}
