//! Which values share a row.

use crate::number::{Arithmetic, Fault, Function, Number, Operator, Rounding};
use crate::odds::{Method, Odds, Outcome, difference};

/// A tail less likely than this is folded into one row.
const TAIL: f64 = 0.0005;
/// Past this many different fractions in a sample, single values mean nothing.
const MOST_FRACTIONS: usize = 5_000;
/// The most rows that such a sample is listed in.
pub const CONTINUOUS_ROWS: usize = 2_500;

/// The values of one row.
#[derive(Clone, Copy)]
pub struct Group {
    pub from: Number,
    /// For a continuous roll, where the next group starts. Else the same as `last`.
    pub to: Number,
    /// The highest result in it.
    pub last: Number,
}

impl Group {
    pub fn single(value: Number) -> Self {
        Self { from: value, to: value, last: value }
    }
}

pub fn is_continuous(odds: &Odds) -> bool {
    odds.method != Method::Exact
        && odds.outcomes.len() > MOST_FRACTIONS
        && odds.outcomes.iter().any(|outcome| outcome.value.to_i64().is_none())
}

/// No more than `most` rows, which is 20 or more, that cover every outcome of all the rolls.
pub fn groups(rolls: &[&Odds], most: usize) -> Vec<Group> {
    let mut values: Vec<Number> =
        rolls.iter().flat_map(|odds| odds.outcomes.iter().map(|outcome| outcome.value)).collect();
    values.sort();
    values.dedup();
    let low = rolls.iter().filter_map(|odds| end_of_tail(odds.outcomes.iter())).min();
    let high = rolls.iter().filter_map(|odds| end_of_tail(odds.outcomes.iter().rev())).max();
    let Some((low, high)) = low.zip(high).filter(|_| values.len() > most) else {
        return values.into_iter().map(Group::single).collect();
    };
    let first = values.partition_point(|&value| value < low);
    let end = values.partition_point(|&value| value <= high);
    let starts = if end - first <= most - 2 {
        values[first..].iter().take(end - first + 1).copied().collect()
    } else {
        // Two rows are for the tails, and two for rounding the ends outwards.
        round_starts(low, high, most - 4)
    };
    split(&values, &starts, rolls.iter().any(|odds| is_continuous(odds)))
}

/// The value at which the chances, added in this order, stop being a tail.
fn end_of_tail<'a>(mut outcomes: impl Iterator<Item = &'a Outcome>) -> Option<Number> {
    let mut so_far = 0.0;
    outcomes.find_map(|outcome| {
        so_far += outcome.probability;
        (so_far >= TAIL).then_some(outcome.value)
    })
}

/// Evenly spaced round numbers from `low` or below to just past `high`, without any that overflow.
fn round_starts(low: Number, high: Number, steps: usize) -> Vec<Number> {
    let start = |index: i64| {
        let width = round_width(difference(high, low) / steps as f64)?;
        let first = Function::Round(Rounding::Down).call(low.apply(Operator::Divide, width)?, &[])?;
        first.apply(Operator::Add, index.into())?.apply(Operator::Multiply, width)
    };
    let mut starts: Vec<Number> = (0..steps as i64 + 3).flat_map(start).collect();
    starts.truncate(starts.partition_point(|&start| start <= high) + 1);
    starts
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_width(least: f64) -> Result<Number, Fault> {
    let power = Number::whole(10).apply(Operator::Power, Number::real(least.log10().floor())?)?;
    let step = match least / power.to_f64() {
        ..=1.0 => 1,
        ..=2.0 => 2,
        ..=5.0 => 5,
        _ => 10,
    };
    power.apply(Operator::Multiply, step.into())
}

/// A group for the values below the first start, and one from each start on. Empty ones are left out.
fn split(values: &[Number], starts: &[Number], is_continuous: bool) -> Vec<Group> {
    let [min, .., max] = *values else { return values.iter().copied().map(Group::single).collect() };
    let lows = [min].into_iter().chain(starts.iter().map(|&start| start.max(min)));
    let highs = starts.iter().copied().map(Some).chain([None]);
    let group = |(from, next): (Number, Option<Number>)| {
        let rest = &values[values.partition_point(|&value| value < from)..];
        match rest[..rest.partition_point(|&value| next.is_none_or(|next| value < next))] {
            [] => None,
            [.., last] if is_continuous => {
                Some(Group { from, to: next.map_or(max, |next| next.min(max)), last })
            }
            [only] => Some(Group::single(only)),
            [.., last] => Some(Group { from, to: last, last }),
        }
    };
    lows.zip(highs).filter_map(group).collect()
}
