//! Which values share a row, and each roll's chances in each row.

use std::ops::Range;

use super::honest_percent;
use crate::number::Number;
use crate::odds::{Odds, reaching};

/// The first and last value of a row.
pub type Group = (Number, Number);

/// A tail less likely than this is folded into one row.
const TAIL: f64 = 0.0005;

/// No more than `most` rows that cover every outcome of all the rolls.
pub fn groups(rolls: &[&Odds], most: usize) -> Vec<Group> {
    let mut values: Vec<Number> =
        rolls.iter().flat_map(|odds| odds.outcomes.iter().map(|outcome| outcome.value)).collect();
    values.sort();
    values.dedup();
    let ends = |group: &[Number]| Some((*group.first()?, *group.last()?));
    if values.len() <= most {
        return values.chunks(1).filter_map(ends).collect();
    }
    let low = rolls
        .iter()
        .filter_map(|odds| reaching(odds.outcomes.iter(), TAIL))
        .map(|outcome| outcome.value)
        .min();
    let high = rolls
        .iter()
        .filter_map(|odds| reaching(odds.outcomes.iter().rev(), TAIL))
        .map(|outcome| outcome.value)
        .max();
    let (rest, high_tail) = values.split_at(values.partition_point(|&value| Some(value) <= high));
    let (low_tail, middle) = rest.split_at(rest.partition_point(|&value| Some(value) < low));
    let room = most - usize::from(!low_tail.is_empty()) - usize::from(!high_tail.is_empty());
    let (first, last) = ends(middle).unwrap_or((Number::ZERO, Number::ZERO));
    let width = round_width((last.to_f64() - first.to_f64()) / (room - 2) as f64);
    let band = |value: &Number| (value.to_f64() / width - 1e-9).ceil();
    let bands = middle.chunk_by(|one, other| middle.len() > room && band(one) == band(other));
    [low_tail].into_iter().chain(bands).chain([high_tail]).filter_map(ends).collect()
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_width(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * power).into_iter().find(|&width| width >= least).unwrap_or(10.0 * power)
}

/// Running sums from both ends, since subtracting would lose the tails.
pub struct Cumulative<'a> {
    odds: &'a Odds,
    /// The chance of the outcomes before each index, and of those from it on.
    before: Vec<f64>,
    from: Vec<f64>,
}

impl<'a> Cumulative<'a> {
    pub fn new(odds: &'a Odds) -> Self {
        let (mut before, mut from) = (vec![0.0; odds.outcomes.len() + 1], vec![0.0; odds.outcomes.len() + 1]);
        for (index, outcome) in odds.outcomes.iter().enumerate() {
            before[index + 1] = before[index] + outcome.probability;
        }
        for (index, outcome) in odds.outcomes.iter().enumerate().rev() {
            from[index] = from[index + 1] + outcome.probability;
        }
        Self { odds, before, from }
    }

    /// The indexes of the outcomes in a group.
    pub fn within(&self, (first, last): Group) -> Range<usize> {
        let outcomes = &self.odds.outcomes;
        outcomes.partition_point(|outcome| outcome.value < first)
            ..outcomes.partition_point(|outcome| outcome.value <= last)
    }

    /// The outcomes that are in the range, at least its first, and at most its last.
    pub fn spans(&self, within: Range<usize>) -> [Range<usize>; 3] {
        [within.clone(), within.start..self.odds.outcomes.len(), 0..within.end]
    }

    pub fn chance(&self, outcomes: Range<usize>) -> f64 {
        match (outcomes.start == 0, outcomes.end == self.odds.outcomes.len()) {
            (true, true) => 1.0,
            (true, false) => self.before[outcomes.end].min(1.0),
            (false, true) => self.from[outcomes.start].min(1.0),
            _ => self.odds.outcomes[outcomes].iter().fold(0.0, |sum, outcome| sum + outcome.probability),
        }
    }

    pub fn percent(&self, outcomes: Range<usize>) -> String {
        honest_percent(
            self.chance(outcomes.clone()),
            !outcomes.is_empty(),
            outcomes.len() == self.odds.outcomes.len(),
        )
    }
}
