//! How much work one result takes.

use std::iter::Sum;
use std::ops::{Add, Mul};

use super::Bounds;
use crate::limits::{Limit, Limits};
use crate::number::{Function, Operator};

/// `least` decides what is refused at once, `usual` how many results are rolled together, and
/// `most` whether each must be counted on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub least: f64,
    pub usual: f64,
    pub most: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub dice: Estimate,
    pub work: Estimate,
}

/// Far past every limit, and small enough that no product of two is infinite.
const ENDLESS: f64 = 1e30;

impl Estimate {
    pub const NONE: Self = Self { least: 0.0, usual: 0.0, most: 0.0 };
    pub const UNKNOWN: Self = Self { least: 0.0, usual: ENDLESS, most: ENDLESS };

    pub fn exactly(amount: f64) -> Self {
        Self { least: amount, usual: amount, most: amount }
    }

    pub fn counting(bounds: Bounds) -> Self {
        let Bounds { low, high, .. } = bounds.as_count();
        Self { least: low, usual: high, most: high }
    }

    fn zip(self, other: Self, join: fn(f64, f64) -> f64) -> Self {
        let join = |one, other| join(one, other).min(ENDLESS);
        let (least, usual) = (join(self.least, other.least), join(self.usual, other.usual));
        Self { least, usual, most: join(self.most, other.most) }
    }

    fn either(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), ..self.zip(other, f64::max) }
    }
}

impl Mul for Estimate {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.zip(other, f64::mul)
    }
}

impl Cost {
    pub fn fixed(work: f64) -> Self {
        Self::of_work(Estimate::exactly(work))
    }

    pub fn of_work(work: Estimate) -> Self {
        Self { dice: Estimate::default(), work }
    }

    /// The cost of doing one or the other.
    pub fn either(self, other: Self) -> Self {
        Self { dice: self.dice.either(other.dice), work: self.work.either(other.work) }
    }

    /// Whether it may throw no dice. Each repeat of it then counts as one, so that repeats have a limit.
    pub fn stands_for_a_die(self) -> bool {
        self.dice.least < 1.0
    }

    /// How many results are quick to roll, to see how wide they are.
    pub fn sample_size(self) -> u64 {
        ((1 << 20) as f64 / (self.work.usual + 50.0)) as u64
    }

    /// The limit that every result would pass.
    pub fn check(self, limits: Limits) -> Result<(), Limit> {
        limits.check(self.dice.least, self.work.least)
    }

    pub fn may_pass(self, limits: Limits) -> bool {
        limits.check(self.dice.most, self.work.most).is_err()
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { dice: self.dice.zip(other.dice, f64::add), work: self.work.zip(other.work, f64::add) }
    }
}

impl Mul<Estimate> for Cost {
    type Output = Self;

    fn mul(self, times: Estimate) -> Self {
        Self { dice: self.dice * times, work: self.work * times }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}

impl Operator {
    /// The work that it counts for.
    pub fn work(self) -> u64 {
        match self {
            Self::Power => 20,
            Self::Divide | Self::Remainder => 3,
            _ => 1,
        }
    }
}

impl Function {
    /// The work that it counts for.
    pub fn work(self) -> u64 {
        match self {
            Self::Not | Self::Abs | Self::Position => 1,
            Self::Round(_) => 3,
            _ => 20,
        }
    }
}
