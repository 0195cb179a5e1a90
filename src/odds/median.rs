//! The median: halfway between two results if just half the chance lies on each side.

use dashu_int::UBig;

use super::spread::Spread;
use super::{Outcome, reaching};
use crate::number::{Arithmetic, Number, Operator};

fn halfway(lower: Number, upper: Number) -> Number {
    let middle = || {
        upper.apply(Operator::Subtract, lower)?.apply(Operator::Divide, 2.into())?.apply(Operator::Add, lower)
    };
    middle().unwrap_or(lower)
}

/// The outcomes at which the chances come to a half, as near as floating point can tell.
fn candidates(outcomes: &[Outcome]) -> &[Outcome] {
    const HALF: f64 = 0.5 - 1e-12;
    let place = |found: Option<&Outcome>| {
        outcomes.partition_point(|outcome| found.is_some_and(|found| outcome.value < found.value))
    };
    outcomes
        .get(place(reaching(outcomes.iter(), HALF))..=place(reaching(outcomes.iter().rev(), HALF)))
        .unwrap_or_default()
}

/// Between two humps, it is decided by chances too small to add to a half.
pub fn is_unclear(outcomes: &[Outcome]) -> bool {
    candidates(outcomes).len() > 2
}

pub fn roughly(outcomes: &[Outcome]) -> Number {
    match candidates(outcomes) {
        [lower, upper] => halfway(lower.value, upper.value),
        // The tails of two humps balance near the bottom of the valley.
        others => others
            .iter()
            .min_by(|one, other| one.probability.total_cmp(&other.probability))
            .map_or(Number::ZERO, |outcome| outcome.value),
    }
}

pub fn exactly(spread: &Spread<UBig>) -> Number {
    let mut twice_so_far = UBig::ZERO;
    let reaches_half = |(_, weight): &(Number, UBig)| {
        twice_so_far += weight * 2u8;
        twice_so_far >= spread.total
    };
    match spread.outcomes[spread.outcomes.iter().position(reaches_half).unwrap_or_default()..] {
        [(lower, _), (upper, _), ..] if twice_so_far == spread.total => halfway(lower, upper),
        [(median, _), ..] => median,
        [] => Number::ZERO,
    }
}
