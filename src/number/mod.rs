//! Exact arithmetic: whole numbers and fractions of 64 bits, and floating point only where
//! nothing else will do.

mod angles;
mod decimal;
mod function;
mod operator;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::num::NonZeroI64;

use num_integer::Integer;

use crate::limits::Limit;
pub use angles::AngleFunction;
pub use decimal::{Decimal, Precision, Rounding};
pub use function::Function;
pub(crate) use operator::specialised;
pub use operator::{Arithmetic, Comparison, Operator};

/// What is wrong, and how to fix it.
pub type Cause = &'static [&'static str; 2];

/// Why a value could not be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, miette::Diagnostic)]
pub enum Fault {
    #[error("division by zero")]
    #[diagnostic(help("keep the divisor from 0, for example with max(1, …)"))]
    DivisionByZero,
    #[error("this number is too large")]
    #[diagnostic(help("numbers must stay within ±9,223,372,036,854,775,807"))]
    Overflow,
    #[error("this number needs floating point, and is too large to be right to its last digit there")]
    #[diagnostic(help("keep it within ±9,007,199,254,740,992"))]
    Inexact,
    #[error("{}", .0[0])]
    #[diagnostic(help("{}", _0[1]))]
    Impossible(Cause),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Limit(#[from] Limit),
}

/// A result: a whole number, an exact fraction, or a finite floating-point number.
#[derive(Clone, Copy, Debug)]
pub struct Number(Repr);

#[derive(Clone, Copy, Debug)]
enum Repr {
    /// The denominator is positive, and 1 just when the number is whole. Fractions are reduced
    /// only when they outgrow 64 bits, because reducing costs more than all the rest.
    Exact(i64, NonZeroI64),
    /// Never whole.
    Real(f64),
}

const UNIT: NonZeroI64 = NonZeroI64::new(1).unwrap();

impl Number {
    pub(crate) const ZERO: Self = Self::whole(0);
    pub(crate) const ONE: Self = Self::whole(1);
    /// Sorts below every number, and never comes out of a calculation.
    pub(crate) const LOWEST: Self = Self(Repr::Real(f64::NEG_INFINITY));

    /// Past this, floating point skips whole numbers.
    pub(crate) const LARGEST_REAL: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

    pub(crate) const fn whole(value: i64) -> Self {
        Self(Repr::Exact(value, UNIT))
    }

    #[inline]
    pub(crate) fn real(value: f64) -> Result<Self, Fault> {
        if value.abs() <= Self::LARGEST_REAL {
            let whole = value as i64;
            Ok(if whole as f64 == value { Self::whole(whole) } else { Self(Repr::Real(value)) })
        } else if value.is_nan() {
            Err(Fault::Impossible(&[
                "the result is not a number",
                "keep powers and roots to positive numbers",
            ]))
        } else if value.abs() < i64::MAX as f64 {
            Err(Fault::Inexact)
        } else {
            Err(Fault::Overflow)
        }
    }

    #[inline]
    pub(crate) fn fraction(numerator: i128, denominator: i128) -> Result<Self, Fault> {
        match (i64::try_from(numerator), i64::try_from(denominator).map(NonZeroI64::new)) {
            (Ok(above), Ok(Some(UNIT))) => Ok(Self::whole(above)),
            (Ok(above), Ok(Some(below))) if below.is_positive() => Ok(match above.div_rem(&below.get()) {
                (whole, 0) => Self::whole(whole),
                _ => Self(Repr::Exact(above, below)),
            }),
            _ => Self::reduced(numerator, denominator),
        }
    }

    #[cold]
    fn reduced(numerator: i128, denominator: i128) -> Result<Self, Fault> {
        if denominator == 0 {
            return Err(Fault::DivisionByZero);
        }
        let common = numerator.gcd(&denominator) * denominator.signum();
        let (above, below) = (numerator / common, denominator / common);
        match (i64::try_from(above), i64::try_from(below).map(NonZeroI64::new)) {
            (Ok(above), Ok(Some(below))) => Ok(Self(Repr::Exact(above, below))),
            _ if below == 1 => Err(Fault::Overflow),
            _ => Self::real(above as f64 / below as f64),
        }
    }

    /// The number, if it is whole.
    #[inline]
    pub fn to_i64(self) -> Option<i64> {
        match self.0 {
            Repr::Exact(value, UNIT) => Some(value),
            _ => None,
        }
    }

    /// The number in floating point.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.0 {
            Repr::Exact(above, below) => above as f64 / below.get() as f64,
            Repr::Real(value) => value,
        }
    }

    /// The number as a count of things, if it is one.
    pub(crate) fn to_count(self) -> Option<u64> {
        self.to_i64().and_then(|whole| u64::try_from(whole).ok())
    }

    /// Numerator and denominator in lowest terms, unless the number is floating point.
    pub(crate) fn to_fraction(self) -> Option<(i64, i64)> {
        let Repr::Exact(above, below) = self.0 else { return None };
        let common = (above % below.get()).gcd(&below.get());
        Some((above / common, below.get() / common))
    }

    #[inline]
    fn wide_fraction(self) -> Option<(i128, i128)> {
        let Repr::Exact(above, below) = self.0 else { return None };
        Some((above.into(), below.get().into()))
    }
}

/// A fractional `value` is exactly `mantissa / 2^shift`.
#[inline]
fn binary_fraction(value: f64) -> (i64, u32) {
    let bits = value.to_bits();
    let exponent = (bits >> 52) as u32 & 0x7ff;
    let mantissa = (bits & ((1 << 52) - 1)) as i64 | i64::from(exponent > 0) << 52;
    (if value < 0.0 { -mantissa } else { mantissa }, 1075u32.saturating_sub(exponent.max(1)))
}

/// Compares exactly: rounding either side would not be a total order.
fn compare_fraction(above: i64, below: NonZeroI64, real: f64) -> Ordering {
    if real.is_infinite() {
        return Ordering::Greater;
    }
    let (mantissa, shift) = binary_fraction(real);
    let scaled = i128::from(above).saturating_mul(2i128.saturating_pow(shift));
    scaled.cmp(&(i128::from(mantissa) * i128::from(below.get())))
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.0, other.0) {
            (Repr::Exact(a, b), Repr::Exact(c, d)) if b == d => a.cmp(&c),
            (Repr::Exact(a, b), Repr::Exact(c, d)) => {
                (i128::from(a) * i128::from(d.get())).cmp(&(i128::from(c) * i128::from(b.get())))
            }
            (Repr::Exact(a, b), Repr::Real(real)) => compare_fraction(a, b, real),
            (Repr::Real(real), Repr::Exact(a, b)) => compare_fraction(a, b, real).reverse(),
            (Repr::Real(left), Repr::Real(right)) => left.total_cmp(&right),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::whole(value)
    }
}
