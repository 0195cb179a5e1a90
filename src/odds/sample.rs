//! Odds from many rolls, where they cannot be worked out.

use super::budget::can_fail;
use super::{Method, Odds, Outcome, Question, median};
use crate::diagnostic::{Error, Result};
use crate::eval::{Column, Lanes, Roller, Schedule, Streams};
use crate::number::Number;
use crate::pipeline::Cursor;
use crate::plan::{Cost, Plan};

const MOST_ROLLS: usize = 1_000_000;
const FEWEST_ROLLS: usize = 10;
const WORK: u64 = 300_000_000;

pub fn sample(question: &Question, streams: Streams) -> Result<Odds> {
    let plans = || question.variables.iter().chain([&question.plan]);
    let schedule = Schedule::of(plans().map(|plan| plan.cost).sum::<Cost>());
    let mut cursor = Cursor::scheduled(schedule, 0, |results| {
        Roller::for_batch(streams, results, None).batch(Vec::new(), |roller, rows, columns| {
            plans().try_for_each(|plan| {
                let values = roller.values(plan, Lanes { rows, inputs: columns })?;
                columns.push(Column::Numbers(values));
                Ok(())
            })
        })
    });
    let (mut values, mut work) = (Vec::new(), 0);
    while values.len() < MOST_ROLLS && (work < WORK || values.len() < FEWEST_ROLLS) {
        let (batch, rows) = cursor.take((MOST_ROLLS - values.len()) as u64).map_err(can_fail)?;
        work += batch.work_a_row * rows.len() as u64;
        let results = batch.columns[question.variables.len()].numbers();
        for row in rows {
            values.push(
                question.precision.round(results.get(row)).map_err(|fault| can_fail(Error::new(fault)))?,
            );
        }
    }
    values.sort_unstable();
    let mut odds = Odds::new(
        counted(&values),
        median::of_sample(&values),
        Method::Sampled { rolls: values.len() as u64 },
    );
    odds.may_fail = plans().any(Plan::may_fail);
    Ok(odds)
}

fn counted(sorted: &[Number]) -> Vec<Outcome> {
    let outcome =
        |same: &[Number]| Outcome { value: same[0], probability: same.len() as f64 / sorted.len() as f64 };
    sorted.chunk_by(|one, other| one == other).map(outcome).collect()
}
