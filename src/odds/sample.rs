//! Odds from many rolls, where they cannot be worked out.

use super::budget::can_fail;
use super::{Method, Odds, Outcome, Question, median};
use crate::error::{Error, Result};
use crate::number::{Function, Number, Rounding};
use crate::plan::{Cost, Plan};
use crate::roll::{Column, Lanes, Roller, Schedule, Streams};
use crate::run::Cursor;

const MOST_ROLLS: usize = 1_000_000;
const FEWEST_ROLLS: usize = 10;
const STEPS: u64 = 300_000_000;
/// Past this many different fractions, near ones are counted together.
const MOST_FRACTIONS: usize = 5_000;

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
    let (mut values, mut steps) = (Vec::new(), 0);
    while values.len() < MOST_ROLLS && (steps < STEPS || values.len() < FEWEST_ROLLS) {
        let (batch, rows) = cursor.take((MOST_ROLLS - values.len()) as u64).map_err(can_fail)?;
        steps += batch.steps_a_row * rows.len() as u64;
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
    if odds.outcomes.len() > MOST_FRACTIONS && values.iter().any(|value| value.to_i64().is_none()) {
        // The middle sets the scale, so that one wild value does not blur all the rest.
        let range = values[values.len() * 999 / 1000].to_f64() - values[values.len() / 1000].to_f64();
        let places = Number::whole(((500.0 / range).log10().ceil() as i64).clamp(-18, 18));
        let near = |value: Number| Function::Round(Rounding::Nearest).call(value, &[places]).unwrap_or(value);
        values.iter_mut().for_each(|value| *value = near(*value).clamp(odds.min, odds.max));
        odds.outcomes = counted(&values);
    }
    Ok(odds)
}

fn counted(sorted: &[Number]) -> Vec<Outcome> {
    let outcome =
        |same: &[Number]| Outcome { value: same[0], probability: same.len() as f64 / sorted.len() as f64 };
    sorted.chunk_by(|one, other| one == other).map(outcome).collect()
}
