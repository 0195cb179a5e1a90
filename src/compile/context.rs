//! What a roll can refer to.

use std::sync::Arc;

use crate::diagnostic::{Error, Reader, Result, Source, Span};
use crate::limits::Limits;
use crate::syntax::is_name_character;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("a variable is set as NAME=VALUE")]
#[diagnostic(help("write --set level=3"))]
struct BadAssignment;

/// The variables and the tables that rolls can use, and the limits that they must keep to.
///
/// By default `[[links]]` never reach the disk, unless they stand in a file that was opened from it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The limits on one result.
    pub limits: Limits,
    pub(crate) variables: Vec<Assignment>,
    pub(crate) files: Vec<Arc<Source>>,
    pub(crate) reaches_disk: bool,
    reader: Reader,
}

/// `NAME=VALUE`
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: String,
    pub source: Arc<Source>,
    /// Where the value starts.
    pub value: usize,
}

impl Context {
    /// Sets a variable, as `--set level=3` does. The value is notation, rolled once for a run.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let source = Arc::new(Source::typed(assignment));
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| is_name_character(c) || ":.- ".contains(c));
        let split =
            assignment.split_once('=').map(|(name, _)| (name.trim().trim_start_matches('@'), name.len() + 1));
        let Some((name, value)) = split.filter(|(name, _)| is_name(name)) else {
            let whole = Span { start: 0, end: assignment.len() };
            return Err(source.locate(Error::at(whole, BadAssignment)).concerning("--set"));
        };
        self.variables.push(Assignment { name: name.into(), source, value });
        Ok(())
    }

    /// Lets links reach this text as if it were the file of that name, such as `loot.md`.
    pub fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.files.push(self.reader.supplied(name, text)?.into());
        Ok(())
    }

    /// Lets links in any roll reach the files at or below the current folder.
    pub fn allow_disk(&mut self) {
        self.reaches_disk = true;
    }
}
