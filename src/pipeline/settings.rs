//! Everything about a run but what is rolled.

use std::num::NonZeroUsize;

use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result, Span};
use crate::eval::trace::Detail;
use crate::eval::{self, Purpose, Seed};
use crate::number::Precision;
use crate::output::Format;
use crate::plan::{Plan, Scope};
use crate::syntax::{is_name_character, parse_expression};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("a variable is set as NAME=VALUE")]
#[diagnostic(help("write --set level=3"))]
struct BadAssignment;

/// How to roll and how to write. Start from [`Settings::new`], and change the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Decides every result.
    pub seed: Seed,
    /// Variables, each as `NAME=VALUE`. A value is notation, worked out once for the run.
    pub variables: Vec<String>,
    /// How many times to roll.
    pub times: u64,
    /// A row is rolled again until all of this notation holds.
    pub conditions: Vec<String>,
    /// The format of the output.
    pub format: Format,
    /// How results are rounded.
    pub precision: Precision,
    /// Whether the dice behind each result are written.
    pub show: bool,
    /// Whether each row is sorted from high to low.
    pub sort: bool,
    /// Whether sums are written.
    pub total: bool,
    /// Whether text is padded into columns.
    pub align: bool,
    /// The most threads to use. `None` for one on each core.
    pub jobs: Option<NonZeroUsize>,
    /// Is told, often, how many of a roll's results are done, and out of how many.
    pub progress: Option<fn(u64, u64)>,
    /// Is told of anything that is odd, but no reason to stop.
    pub warning: Option<fn(&str)>,
}

impl Settings {
    /// One roll, as plain text.
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            variables: Vec::new(),
            times: 1,
            conditions: Vec::new(),
            format: Format::default(),
            precision: Precision::default(),
            show: false,
            sort: false,
            total: false,
            align: false,
            jobs: None,
            progress: None,
            warning: None,
        }
    }

    pub(crate) fn warn(&self, warning: &str) {
        self.warning.inspect(|tell| tell(&crate::text::shortened(warning, 400)));
    }

    pub(crate) fn detail(&self) -> Option<Detail> {
        self.show.then(|| self.format.detail())
    }

    pub(crate) fn is_aligned(&self) -> bool {
        self.align && self.format == Format::Text
    }

    /// The variables, each rolled once.
    pub(crate) fn scope(&self) -> Result<Scope> {
        self.scope_with(|index, plan| {
            let value = eval::once(&plan, || self.seed.streams(index as u64, Purpose::Variable).at(0))?;
            Ok(Plan::constant(value, plan.span))
        })
    }

    /// The variables, each as `settle` makes it from its plan.
    pub(crate) fn scope_with(&self, mut settle: impl FnMut(usize, Plan) -> Result<Plan>) -> Result<Scope> {
        let mut scope = Scope::default();
        for (index, assignment) in self.variables.iter().enumerate() {
            let mut define = || {
                let is_name = |name: &str| {
                    !name.is_empty() && name.chars().all(|c| is_name_character(c) || ":.- ".contains(c))
                };
                let split = assignment
                    .split_once('=')
                    .map(|(name, value)| (name.trim().trim_start_matches('@'), value));
                let whole = Span { start: 0, end: assignment.len() };
                let (name, value) =
                    split.filter(|(name, _)| is_name(name)).ok_or_else(|| Error::at(whole, BadAssignment))?;
                let plan = Plan::of(&parse_expression(value, assignment.len() - value.len())?, &scope)?;
                let decimal = plan.decimal;
                scope.define(name, Some(settle(index, plan)?.with_decimal(decimal)));
                Ok(())
            };
            define().map_err(|error: Error| {
                Source::typed(assignment).locate(error).concerning("--set").refused()
            })?;
        }
        Ok(scope)
    }
}
