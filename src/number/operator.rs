//! What each operator does.

use num_integer::Roots;

use super::{Fault, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Comparison {
    /// `<=` for `<`, and `>=` for `>`.
    pub fn inclusive(self) -> Option<Self> {
        match self {
            Self::Less => Some(Self::AtMost),
            Self::Greater => Some(Self::AtLeast),
            _ => None,
        }
    }

    /// Free of branches, so that a loop over it vectorises.
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        let below = matches!(self, Self::Less | Self::AtMost | Self::Unequal);
        let level = matches!(self, Self::AtMost | Self::Equal | Self::AtLeast);
        let above = matches!(self, Self::Greater | Self::AtLeast | Self::Unequal);
        (below & (left < right)) | (level & (left == right)) | (above & (left > right))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Compare(Comparison),
}

/// Compiles `$body` once for each common operator, so that its loop holds no `match`.
macro_rules! specialised {
    ($operator:ident => $body:expr) => {
        specialised!($operator => $body; Add Subtract Multiply Divide Min Max)
    };
    ($operator:ident => $body:expr; $($name:ident)*) => {
        match $operator {
            $(Operator::$name => { let $operator = Operator::$name; $body })*
            Operator::Compare(how) => { let $operator = Operator::Compare(how); $body }
            _ => $body,
        }
    };
}
pub(crate) use specialised;

/// A type to calculate in. [`Number`] takes anything. The machine's integers are for work that
/// the plan has shown to stay whole and in range.
pub trait Arithmetic: Copy + Ord {
    /// Sorts below every value that the type is used for.
    const LOWEST: Self;

    fn from_whole(value: i64) -> Self;
    fn from_number(value: Number) -> Self;

    #[inline(always)]
    fn above(low: i64, offset: u64) -> Self {
        Self::from_whole(low.wrapping_add_unsigned(offset))
    }

    fn to_number(self) -> Number;
    fn apply(self, operator: Operator, right: Self) -> Result<Self, Fault>;
}

macro_rules! machine_arithmetic {
    ($($integer:ty)*) => {$(
        impl Arithmetic for $integer {
            const LOWEST: Self = Self::MIN;

            #[inline(always)]
            fn from_whole(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn above(low: i64, offset: u64) -> Self {
                (low as Self).wrapping_add(offset as Self)
            }

            #[inline(always)]
            fn from_number(value: Number) -> Self {
                value.to_i64().unwrap_or_default() as Self
            }

            #[inline(always)]
            fn to_number(self) -> Number {
                Number::whole(self.into())
            }

            #[inline(always)]
            fn apply(self, operator: Operator, right: Self) -> Result<Self, Fault> {
                Ok(match operator {
                    Operator::Add => self.wrapping_add(right),
                    Operator::Subtract => self.wrapping_sub(right),
                    Operator::Multiply => self.wrapping_mul(right),
                    Operator::Remainder if right != 0 => self.wrapping_rem(right),
                    Operator::Min => self.min(right),
                    Operator::Max => self.max(right),
                    Operator::Compare(how) => how.holds(self, right).into(),
                    _ => Self::from_number(self.to_number().apply(operator, right.to_number())?),
                })
            }
        }
    )*};
}
machine_arithmetic!(i16 i32 i64);

impl Arithmetic for Number {
    const LOWEST: Self = Self::LOWEST;

    #[inline(always)]
    fn from_whole(value: i64) -> Self {
        Self::whole(value)
    }

    #[inline(always)]
    fn from_number(value: Number) -> Self {
        value
    }

    #[inline(always)]
    fn to_number(self) -> Number {
        self
    }

    #[inline(always)]
    fn apply(self, operator: Operator, right: Self) -> Result<Self, Fault> {
        let exact = self.wide_fraction().zip(right.wide_fraction());
        let real = |operation: fn(f64, f64) -> f64| Self::real(operation(self.to_f64(), right.to_f64()));
        match (operator, exact) {
            (Operator::Add, Some(((a, b), (c, d)))) if b == d => Self::fraction(a + c, b),
            (Operator::Add, Some(((a, b), (c, d)))) => Self::fraction(a * d + c * b, b * d),
            (Operator::Subtract, Some(((a, b), (c, d)))) => Self::fraction(a * d - c * b, b * d),
            (Operator::Multiply, Some(((a, b), (c, d)))) => Self::fraction(a * c, b * d),
            (Operator::Divide | Operator::Remainder, Some((_, (0, _)))) => Err(Fault::DivisionByZero),
            (Operator::Divide, Some(((a, b), (c, d)))) => Self::fraction(a * d, b * c),
            (Operator::Remainder, Some(((a, b), (c, d)))) => Self::fraction(a * d % (c * b), b * d),
            (Operator::Divide | Operator::Remainder, None) if right == Self::ZERO => {
                Err(Fault::DivisionByZero)
            }
            (Operator::Add, None) => real(|x, y| x + y),
            (Operator::Subtract, None) => real(|x, y| x - y),
            (Operator::Multiply, None) => real(|x, y| x * y),
            (Operator::Divide, None) => real(|x, y| x / y),
            // The digits that floating point loses are the very ones that a remainder keeps.
            (Operator::Remainder, None) if Self::real(self.to_f64()).is_err() => Err(Fault::Inexact),
            (Operator::Remainder, None) => real(|x, y| x % y),
            (Operator::Power, _) => self.power(right),
            (Operator::Min, _) => Ok(self.min(right)),
            (Operator::Max, _) => Ok(self.max(right)),
            (Operator::Compare(how), _) => Ok(Self::whole(how.holds(self.cmp(&right) as i8, 0).into())),
        }
    }
}

impl Number {
    pub(super) fn power(self, exponent: Self) -> Result<Self, Fault> {
        if self == Self::ZERO && exponent < Self::ZERO {
            return Err(Fault::DivisionByZero);
        }
        self.exact_power(exponent).unwrap_or_else(|| Self::real(self.to_f64().powf(exponent.to_f64())))
    }

    /// Powers and roots that come out even stay exact: `floor(1000^(1/3))` is 10, not 9.
    fn exact_power(self, exponent: Self) -> Option<Result<Self, Fault>> {
        let (above, below) = self.to_fraction()?;
        let (power, degree) = exponent.to_fraction()?;
        let degree = u32::try_from(degree).ok().filter(|degree| above >= 0 || degree % 2 == 1)?;
        let raise = |base: i64| {
            let root = i128::from(base).nth_root(degree);
            // All that matters of a huge exponent is its parity: 0, 1 and -1 survive it.
            let times = power.unsigned_abs().min(128 + power.unsigned_abs() % 2) as u32;
            (root.checked_pow(degree)? == base.into())
                .then_some(root)?
                .checked_pow(times)
                .filter(|&raised| raised != i128::MIN)
        };
        let (above, below) = (raise(above)?, raise(below)?);
        Some(if power < 0 { Self::fraction(below, above) } else { Self::fraction(above, below) })
    }
}
