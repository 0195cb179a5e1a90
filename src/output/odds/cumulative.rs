//! A roll's chance of being in a group, at least in it, and at most in it.

use std::ops::Range;

use super::Measure;
use super::chance::honest_percent;
use super::groups::Group;
use crate::odds::{Method, Odds};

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
    pub fn within(&self, Group { from, last, .. }: Group) -> Range<usize> {
        let outcomes = &self.odds.outcomes;
        outcomes.partition_point(|outcome| outcome.value < from)
            ..outcomes.partition_point(|outcome| outcome.value <= last)
    }

    /// The outcomes that are in a group, at least its first, or at most its last.
    pub fn span(&self, group: Group, measure: Measure) -> Range<usize> {
        let within = self.within(group);
        match measure {
            Measure::Chance => within,
            Measure::AtLeast => within.start..self.odds.outcomes.len(),
            Measure::AtMost => 0..within.end,
        }
    }

    pub fn chance(&self, outcomes: Range<usize>) -> f64 {
        let sum = match (outcomes.start == 0, outcomes.end == self.odds.outcomes.len()) {
            (true, true) => 1.0,
            (true, false) => self.before[outcomes.end].min(1.0),
            (false, true) => self.from[outcomes.start].min(1.0),
            _ => self.odds.outcomes[outcomes].iter().fold(0.0, |sum, outcome| sum + outcome.probability),
        };
        match self.odds.method {
            Method::Exact => sum,
            // It is a whole number of rolls, which adding up has blurred.
            Method::Sampled { rolls } => (sum * rolls as f64).round() / rolls as f64,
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
