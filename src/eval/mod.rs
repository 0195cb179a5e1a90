//! The one evaluator. Each node of a plan gives a whole column of results at once.
//!
//! A fault in one result does not stop the others: it is noted, a stand-in value goes on in
//! its place, and the batch ends before that result. Only passing a limit stops the work.

mod batch;
mod dice_source;
mod draw;
mod evaluate;
mod groups;
mod positions;
pub mod scoring;
mod tabulate;
#[cfg(test)]
mod tests;
mod throw;
pub mod trace;
mod values;

use std::ops::Range;

use rand_chacha::ChaCha8Rng;

pub use batch::{Batch, Column, Schedule};
pub use dice_source::{DiceSource, Purpose, Seed, Streams};
pub use groups::positions_by_index;
use trace::{Detail, Trace};
pub use values::{Total, Values};

use crate::diagnostic::{Error, Result, Span};
use crate::limits::{self, Limit};
use crate::number::Number;
use crate::plan::Plan;

/// The results that a node is asked for.
#[derive(Clone, Copy)]
pub struct Lanes<'a> {
    /// For each, the row of the batch that it goes into. Repeats put several in one row.
    pub rows: &'a [u32],
    /// The variables, by row.
    pub inputs: &'a [Column<'a>],
}

impl Lanes<'_> {
    pub fn len(self) -> usize {
        self.rows.len()
    }

    pub fn rows_at(self, positions: &[u32]) -> Vec<u32> {
        positions.iter().map(|&position| self.rows[position as usize]).collect()
    }
}

/// Rolls one batch.
pub struct Roller<S = ChaCha8Rng> {
    source: S,
    size: u64,
    dice: u64,
    work: u64,
    /// The first row that failed, and why.
    fault: Option<(u32, Error)>,
    trace: Option<Trace>,
}

impl Roller {
    /// For these results, which are one batch of a schedule.
    pub fn for_batch(streams: Streams, results: Range<u64>, detail: Option<Detail>) -> Self {
        Self::new(streams.at(results.start), (results.end - results.start) as usize, detail)
    }
}

impl<S: DiceSource> Roller<S> {
    /// With a `detail`, it keeps a record of the dice.
    pub fn new(source: S, size: usize, detail: Option<Detail>) -> Self {
        Self {
            source,
            size: size as u64,
            dice: 0,
            work: 0,
            fault: None,
            trace: detail.map(|detail| Trace::new(detail, size)),
        }
    }

    /// Runs `roll` on every row. It adds columns to those that it is given.
    pub fn batch<'a>(
        mut self,
        mut columns: Vec<Column<'a>>,
        roll: impl FnOnce(&mut Self, &[u32], &mut Vec<Column<'a>>) -> Result<()>,
    ) -> Batch<'a> {
        let rows: Vec<u32> = (0..self.size as u32).collect();
        if let Err(limit) = roll(&mut self, &rows, &mut columns) {
            self.fail(0, || limit);
        }
        let (len, fault) = self.fault.map(|(row, fault)| (row as usize, fault.failed())).unzip();
        Batch {
            columns,
            len: len.unwrap_or(rows.len()),
            fault,
            work_a_row: self.work.div_ceil(self.size.max(1)),
        }
    }

    /// A batch that has one more column: the plan's.
    pub fn column<'a>(self, plan: &Plan, inputs: Vec<Column<'a>>) -> Batch<'a> {
        self.batch(inputs, |roller, rows, columns| {
            let values = roller.values(plan, Lanes { rows, inputs: columns })?;
            columns.push(Column::Numbers(values));
            Ok(())
        })
    }

    pub fn fail(&mut self, row: u32, error: impl FnOnce() -> Error) {
        if self.fault.as_ref().is_none_or(|(first, _)| row < *first) {
            self.fault = Some((row, error()));
        }
    }

    fn fail_at(&mut self, row: u32, span: Span, problem: impl miette::Diagnostic) {
        self.fail(row, || Error::at(span, problem));
    }

    /// Runs `roll`, and passes whatever newly goes wrong in it through `explain`.
    pub fn explaining<T>(
        &mut self,
        explain: impl Fn(Error) -> Error,
        roll: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let before = self.fault.as_ref().map(|(row, _)| *row);
        let outcome = roll(self);
        if let Some((row, error)) = self.fault.take_if(|(row, _)| before != Some(*row)) {
            self.fault = Some((row, explain(error)));
        }
        outcome.map_err(explain)
    }

    /// Counts work before it is done. The schedule gives a batch of its own to any result that
    /// could pass a limit.
    pub fn spend(&mut self, dice: u64, work: u64) -> Result<(), Limit> {
        self.dice = self.dice.saturating_add(dice);
        self.work = self.work.saturating_add(work);
        match self.size {
            rows if self.dice > rows * limits::DICE => Err(Limit::Dice),
            rows if self.work > rows * limits::WORK => Err(Limit::Work),
            _ => Ok(()),
        }
    }

    /// Starts on another result of the same row: dice are counted anew, and steps are not.
    pub fn next_result(&mut self) {
        self.dice = 0;
    }

    /// What has been rolled since it was last asked, if it keeps a trace.
    pub fn take_trace(&mut self) -> Option<Trace> {
        self.trace.as_mut().map(Trace::take)
    }

    /// Runs `roll` without keeping a record of it.
    pub fn untraced<T>(&mut self, roll: impl FnOnce(&mut Self) -> T) -> T {
        let trace = self.trace.take();
        let outcome = roll(self);
        self.trace = trace;
        outcome
    }
}

/// One result of a plan that has no columns in it.
pub fn once(plan: &Plan, stream: impl FnOnce() -> ChaCha8Rng) -> Result<Number> {
    plan.to_constant().map_or_else(
        || match Roller::new(stream(), 1, None).column(plan, Vec::new()) {
            Batch { fault: Some(fault), .. } => Err(fault),
            batch => Ok(batch.columns[0].numbers().get(0)),
        },
        Ok,
    )
}
