//! The faces of a die, and sets of them. Ranges are intervals, never lists.

use std::sync::Arc;

use crate::number::{Comparison, Decimal, Number, Rounding};

#[derive(Clone, Debug)]
pub enum Faces {
    /// Both ends included.
    Range(i64, i64),
    Listed(Arc<[i64]>),
}

impl Faces {
    pub fn lowest(&self) -> i64 {
        match self {
            Self::Range(low, _) => *low,
            Self::Listed(faces) => faces.iter().copied().min().unwrap_or_default(),
        }
    }

    pub fn highest(&self) -> i64 {
        match self {
            Self::Range(_, high) => *high,
            Self::Listed(faces) => faces.iter().copied().max().unwrap_or_default(),
        }
    }

    pub fn count(&self) -> u128 {
        match self {
            Self::Range(low, high) => u128::from(high.abs_diff(*low)) + 1,
            Self::Listed(faces) => faces.len() as u128,
        }
    }

    pub fn count_in(&self, trigger: &Trigger) -> u128 {
        match self {
            Self::Range(..) => trigger.0.iter().map(|&(low, high)| Self::Range(low, high).count()).sum(),
            Self::Listed(faces) => faces.iter().filter(|&&face| trigger.holds(face)).count() as u128,
        }
    }

    pub fn each(&self) -> Box<dyn Iterator<Item = i64> + '_> {
        match self {
            Self::Range(low, high) => Box::new(*low..=*high),
            Self::Listed(faces) => Box::new(faces.iter().copied()),
        }
    }

    /// The interval of faces that compare so with `number`. Triggers never ask for `!=`.
    pub fn meeting(&self, comparison: Comparison, number: Number) -> Option<(i64, i64)> {
        let [floor, ceiling] =
            [Rounding::Down, Rounding::Up].map(|way| Decimal::rounded(number, 0, way).units);
        let (lowest, highest) = (i128::from(self.lowest()), i128::from(self.highest()));
        let (low, high) = match comparison {
            Comparison::Less => (lowest, ceiling - 1),
            Comparison::AtMost => (lowest, floor),
            Comparison::Equal | Comparison::Unequal => (ceiling, floor),
            Comparison::AtLeast => (ceiling, highest),
            Comparison::Greater => (floor + 1, highest),
        };
        let (low, high) = (low.max(lowest), high.min(highest));
        (low <= high).then_some((low as i64, high as i64))
    }
}

/// The faces that set off a reroll or an explosion: intervals, in order and apart.
#[derive(Clone, Debug, Default)]
pub struct Trigger(Vec<(i64, i64)>);

impl Trigger {
    pub fn new(mut intervals: Vec<(i64, i64)>) -> Self {
        intervals.sort_unstable();
        intervals.dedup_by(|next, merged| {
            let touches = next.0 <= merged.1.saturating_add(1);
            if touches {
                merged.1 = merged.1.max(next.1);
            }
            touches
        });
        Self(intervals)
    }

    pub fn intervals(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn holds(&self, face: i64) -> bool {
        self.0.get(self.0.partition_point(|&(_, high)| high < face)).is_some_and(|&(low, _)| low <= face)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new([&self.0[..], &other.0].concat())
    }
}
