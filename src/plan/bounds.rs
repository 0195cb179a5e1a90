//! What can be known of a value before it is rolled. Bounds may be too wide, never too narrow.

use crate::number::{Function, Number, Operator, Rounding};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
    pub whole: bool,
}

const LARGEST: f64 = i64::MAX as f64;

impl Bounds {
    pub const ANY: Self = Self { low: -LARGEST, high: LARGEST, whole: false };
    pub const ZERO: Self = Self { low: 0.0, high: 0.0, whole: true };
    pub const TRUTH: Self = Self { low: 0.0, high: 1.0, whole: true };

    /// Widens the ends by more than floating point can have narrowed them.
    pub fn new(low: f64, high: f64, whole: bool) -> Self {
        let slack = |end: f64| if whole && end.abs() < 1e15 { 0.0 } else { end.abs().min(LARGEST) * 1e-13 };
        let hold = |end: f64, otherwise| if end.is_nan() { otherwise } else { end.clamp(-LARGEST, LARGEST) };
        Self { low: hold(low - slack(low), -LARGEST), high: hold(high + slack(high), LARGEST), whole }
    }

    pub fn exactly(value: Number) -> Self {
        Self::new(value.to_f64(), value.to_f64(), value.to_i64().is_some())
    }

    /// Some value within the bounds, to go on with after a fault.
    pub fn example(self) -> Number {
        Number::whole(0f64.max(self.low).min(self.high).round() as i64)
    }

    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    /// Whether `i16` holds it, with `i16::MIN` to spare.
    pub fn is_tiny(self) -> bool {
        self.whole && self.magnitude() <= i16::MAX.into()
    }

    /// Whether `i32` holds it, with `i32::MIN` to spare.
    pub fn is_small(self) -> bool {
        self.whole && self.magnitude() <= i32::MAX.into()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            whole: self.whole && other.whole,
        }
    }

    /// The part of it that can be a number of things.
    pub fn as_count(self) -> Self {
        Self { low: self.low.max(0.0).floor(), high: self.high.max(0.0).ceil(), whole: true }
    }

    pub fn apply(self, operator: Operator, right: Self) -> Self {
        let whole = self.whole && right.whole;
        let corners = |operation: fn(f64, f64) -> f64, whole| {
            let ends = [self.low, self.high].map(|x| [right.low, right.high].map(|y| operation(x, y)));
            let extreme = |pick: fn(f64, f64) -> f64| ends.into_iter().flatten().fold(f64::NAN, pick);
            Self::new(extreme(f64::min), extreme(f64::max), whole)
        };
        let either_sign = |size: f64, whole| Self::new(-size, size, whole);
        match operator {
            Operator::Add => Self::new(self.low + right.low, self.high + right.high, whole),
            Operator::Subtract => Self::new(self.low - right.high, self.high - right.low, whole),
            Operator::Multiply => corners(|x, y| x * y, whole),
            Operator::Min => corners(f64::min, whole),
            Operator::Max => corners(f64::max, whole),
            Operator::Compare(_) => Self::TRUTH,
            Operator::Divide if right.low > 0.0 || right.high < 0.0 => corners(|x, y| x / y, false),
            Operator::Divide if right.whole => either_sign(self.magnitude(), false),
            Operator::Remainder => {
                let size = right.magnitude();
                Self::new(self.low.clamp(-size, 0.0), self.high.clamp(0.0, size), whole)
            }
            Operator::Power if right.low >= 0.0 => {
                let size = self.magnitude().max(1.0).powf(right.high) * (1.0 + 1e-12);
                Self::new(if self.low < 0.0 { -size.ceil() } else { 0.0 }, size.ceil(), whole)
            }
            Operator::Divide | Operator::Power => Self::ANY,
        }
    }

    /// The bounds of a function of this and of so many other arguments.
    pub fn call(self, function: Function, others: usize) -> Self {
        match function {
            Function::Round(_) if others == 0 => Self::new(self.low.floor(), self.high.ceil(), true),
            // Only a sheet's conditions round up or down to places, and never to tens.
            Function::Round(Rounding::Up | Rounding::Down) => {
                Self::new(self.low.floor(), self.high.ceil(), self.whole)
            }
            Function::Round(_) => Self::new(-2.0 * self.magnitude(), 2.0 * self.magnitude(), self.whole),
            Function::Abs => Self::new(0.0, self.magnitude(), self.whole),
            Function::Sqrt => Self::new(0.0, self.magnitude().sqrt(), false),
            Function::Log | Function::Log10 => Self::new(-750.0, 50.0, false),
            Function::Factorial => Self::new(1.0, LARGEST, true),
            Function::Angle(function) => Self::new(-function.magnitude, function.magnitude, false),
            Function::Not => Self::TRUTH,
            Function::Position => Self::new(0.0, others as f64, true),
        }
    }
}
