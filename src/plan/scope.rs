//! The variables that a roll can use.

use std::collections::BTreeMap;

use super::Plan;
use crate::diagnostic::{Error, Span};
use crate::syntax::is_name_character;
use crate::text::suggestion;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("`{0}` has no value")]
    #[diagnostic(help("{1}"))]
    Unset(String, String),
    #[error("`{0}` is text, and cannot be used as a number")]
    #[diagnostic(help("use a column of numbers"))]
    Text(String),
}

/// The one rule for names: case does not matter, and all but letters and digits are alike. So
/// `@hit_points` finds the column `Hit points`.
pub fn variable_name(written: &str) -> String {
    written.to_lowercase().replace(|c| !is_name_character(c), "_")
}

/// A column of text has a name, and no plan.
#[derive(Clone, Debug, Default)]
pub struct Scope(BTreeMap<String, Option<Plan>>);

impl Scope {
    pub fn define(&mut self, name: &str, value: Option<Plan>) {
        self.0.insert(variable_name(name), value);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&variable_name(name))
    }

    /// `None` if nothing has that name.
    pub(super) fn find(&self, source: Option<&str>, name: &str, span: Span) -> Option<Result<Plan, Error>> {
        let qualified = source.and_then(|source| self.0.get(&variable_name(&format!("{source}:{name}"))));
        Some(match qualified.or_else(|| self.0.get(&variable_name(name)))? {
            Some(plan) => Ok(Plan { span, ..plan.clone() }),
            None => Err(Error::at(span, Problem::Text(name.into()))),
        })
    }

    pub(super) fn unset(&self, name: &str, span: Span) -> Error {
        let otherwise = format!("give it one with --set {name}=3, or in an earlier column of a sheet");
        let known = self.names().filter(|known| known.len() > 2);
        Error::at(span, Problem::Unset(name.into(), suggestion(name, known, otherwise)))
    }
}
