//! The variables that a roll can use.

use std::collections::BTreeMap;

use super::Plan;
use crate::error::{Error, Span};
use crate::text::suggestion;

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("`{0}` has no value\n{1}")]
    Unset(String, String),
    #[error("`{0}` is text, and cannot be used as a number\nuse a column of numbers")]
    Text(String),
}

/// Names in lower case. A column of text has a name, and no plan.
#[derive(Clone, Debug, Default)]
pub struct Scope(BTreeMap<String, Option<Plan>>);

impl Scope {
    pub fn define(&mut self, name: &str, value: Option<Plan>) {
        self.0.insert(name.to_lowercase(), value);
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_lowercase())
    }

    /// `None` if nothing has that name.
    pub(super) fn find(&self, source: Option<&str>, name: &str, span: Span) -> Option<Result<Plan, Error>> {
        let qualified = source.and_then(|source| self.0.get(&format!("{source}:{name}")));
        Some(match qualified.or_else(|| self.0.get(name))? {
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
