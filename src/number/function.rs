//! The functions that take numbers and roll nothing.

use super::{AngleFunction, Arithmetic, Decimal, Fault, Number, Operator, Rounding};
use crate::limits::{self, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// To a whole number, or to as many places as a second argument says.
    Round(Rounding),
    Abs,
    Sqrt,
    Log,
    Log10,
    Factorial,
    Angle(&'static AngleFunction),
    Not,
    /// Which of the later arguments is the first to equal the first one, from 0; if none does,
    /// how many they are. This is how `switch` chooses.
    Position,
}

impl Function {
    #[inline]
    pub fn call(self, x: Number, others: &[Number]) -> Result<Number, Fault> {
        match self {
            Self::Round(rounding) => match others.first() {
                Some(&places) => round_to_places(x, places, rounding),
                None => Decimal::rounded(x, 0, rounding).to_number(),
            },
            Self::Abs if x < Number::ZERO => Number::ZERO.apply(Operator::Subtract, x),
            Self::Abs => Ok(x),
            Self::Sqrt if x < Number::ZERO => Err(Fault::Impossible(&[
                "a negative number has no square root",
                "use abs(…) or max(0, …) inside it",
            ])),
            Self::Sqrt => x.power(Number::fraction(1, 2)?),
            Self::Log | Self::Log10 if x <= Number::ZERO => {
                Err(Fault::Impossible(&["only numbers above 0 have a logarithm", "use max(1, …) inside it"]))
            }
            Self::Log => Number::real(x.to_f64().ln()),
            Self::Log10 => Number::real(x.to_f64().log10()),
            Self::Factorial => factorial(x),
            Self::Angle(function) => function.call(x, others),
            Self::Not => Ok(Number::whole((x == Number::ZERO).into())),
            Self::Position => Ok(Number::whole(others.iter().take_while(|&&key| key != x).count() as i64)),
        }
    }
}

fn round_to_places(x: Number, places: Number, rounding: Rounding) -> Result<Number, Fault> {
    let allowed = |places: &i64| places.unsigned_abs() <= limits::PLACES.into();
    let places = places.to_i64().filter(allowed).ok_or(Limit::Places)?;
    if places >= 0 {
        return Decimal::rounded(x, places as u32, rounding).to_number();
    }
    let unit = Number::whole(10i64.pow(-places as u32));
    let units = Decimal::rounded(x.apply(Operator::Divide, unit)?, 0, rounding).to_number()?;
    units.apply(Operator::Multiply, unit)
}

fn factorial(x: Number) -> Result<Number, Fault> {
    let whole = x.to_i64().filter(|&whole| whole >= 0);
    let last = whole.ok_or(Fault::Impossible(&["fact takes a whole number, 0 or more", "round it first"]))?;
    (1..=last).try_fold(1, i64::checked_mul).map(Number::whole).ok_or(Fault::Overflow)
}
