//! `--where`: keeps the rows for which a condition holds.

use super::Settings;
use crate::diagnostic::Source;
use crate::diagnostic::{Error, Result};
use crate::eval::{Batch, Purpose, Roller, Streams};
use crate::limits::{self, Limit};
use crate::number::Number;
use crate::plan::{Plan, Scope};
use crate::syntax::parse_expression;
use crate::syntax::tree::Expr;
use crate::text::thousands;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("no row met the condition in {} tries, and a row may take at most {} steps of work", thousands(*.0), thousands(limits::WORK))]
#[diagnostic(help("ask for something likelier"))]
struct NeverMet(u64);

pub struct Condition {
    source: Source,
    pub plan: Plan,
    streams: Streams,
}

/// How far a run has got with a condition.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub tried: u64,
    pub kept: u64,
    /// Since the last row that was kept.
    misses: u64,
    work: u64,
}

impl Tally {
    pub fn all_kept(rows: u64) -> Self {
        Self { tried: rows, kept: rows, ..Self::default() }
    }
}

impl Condition {
    /// The run's condition, if it has one, for its roll of this number.
    pub fn new(settings: &Settings, scope: &Scope, roll: u64) -> Result<Option<Self>> {
        if settings.conditions.is_empty() {
            return Ok(None);
        }
        let source = Source::typed(settings.conditions.join("\n"));
        let starts = settings
            .conditions
            .iter()
            .scan(0, |next, text| Some(std::mem::replace(next, *next + text.len() + 1)));
        let exprs = settings.conditions.iter().zip(starts).map(|(text, start)| parse_expression(text, start));
        let plan = exprs.collect::<Result<_>>().and_then(|exprs| Plan::of(&Expr::all(exprs), scope));
        let plan = plan.map_err(|error| explain(&source, error))?;
        Ok(Some(Self { source, plan, streams: settings.seed.streams(roll, Purpose::Condition) }))
    }

    /// The rows to keep. `variables` ends at the row, if any, where the run must stop.
    pub fn keep(&self, variables: &mut Batch, tally: &mut Tally) -> Vec<u32> {
        /// What it costs to try a row at all, and to start on a batch of them.
        const WORK_A_TRY: u64 = 4;
        const WORK_A_BATCH: u64 = 100;
        if variables.len == 0 {
            return Vec::new();
        }
        let (roller, count) =
            (Roller::new(self.streams.at(tally.tried), variables.len, None), variables.columns.len());
        let mut tested = roller.column(&self.plan, std::mem::take(&mut variables.columns));
        if let Some(fault) = tested.fault {
            variables.fail_at(tested.len, explain(&self.source, fault));
        }
        let verdicts = tested.columns.split_off(count).pop();
        variables.columns = tested.columns;
        tally.work += WORK_A_BATCH;
        let mut kept = Vec::new();
        for (row, verdict) in
            verdicts.iter().flat_map(|column| column.numbers().iter()).take(variables.len).enumerate()
        {
            tally.tried += 1;
            tally.misses += 1;
            tally.work += variables.work_a_row + tested.work_a_row + WORK_A_TRY;
            if tally.work > limits::WORK {
                let error = if tally.misses > 1 {
                    Error::new(NeverMet(tally.misses))
                } else {
                    Error::new(Limit::Work)
                };
                variables.fail_at(row, error.concerning("--where").failed());
                break;
            }
            if verdict != Number::ZERO {
                kept.push(row as u32);
                *tally = Tally { tried: tally.tried, kept: tally.kept + 1, ..Tally::default() };
            }
        }
        kept
    }
}

fn explain(source: &Source, error: Error) -> Error {
    source.locate(error).concerning("--where")
}
