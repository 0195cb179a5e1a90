//! Rounding to decimal places, done exactly.

use std::fmt;

use super::{Fault, Number, Repr, binary_fraction};
use crate::limits::{self, Limit};

/// Which way to round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Rounding {
    /// Towards minus infinity.
    Down,
    /// Towards plus infinity.
    Up,
    /// To the nearest, and halves away from zero.
    Nearest,
}

/// How results are rounded for printing. By default they are not: whole numbers print plainly,
/// and others to 4 places, or more to show 4 significant digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Precision(Option<(u32, Rounding)>);

impl Precision {
    /// Exactly this many places, padded with zeros.
    pub fn fixed(places: u32, rounding: Rounding) -> crate::diagnostic::Result<Self> {
        match places {
            0..=limits::PLACES => Ok(Self(Some((places, rounding)))),
            _ => Err(crate::diagnostic::Error::new(Limit::Places)),
        }
    }

    pub(crate) fn places(self) -> Option<(u32, Rounding)> {
        self.0
    }

    pub(crate) fn leaves_whole_numbers(self) -> bool {
        matches!(self.0, None | Some((0, _)))
    }

    /// Gives `take` the digits that the number is printed as.
    pub(crate) fn print(self, value: Number, take: impl FnOnce(&str)) {
        match (value.to_i64().filter(|_| self.leaves_whole_numbers()), self.0) {
            (Some(whole), _) => take(itoa::Buffer::new().format(whole)),
            (None, Some((places, rounding))) => take(&Decimal::rounded(value, places, rounding).to_string()),
            (None, None) => take(&value.to_string()),
        }
    }

    /// The value that totals, conditions and odds take a result to have.
    pub(crate) fn round(self, value: Number) -> Result<Number, Fault> {
        match (self.0, value.to_i64()) {
            (Some((places, rounding)), None) => Decimal::rounded(value, places, rounding).to_number(),
            _ => Ok(value),
        }
    }
}

/// `units / 10^places`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub units: i128,
    pub places: u32,
}

const POWERS_OF_TEN: [i64; limits::PLACES as usize + 1] = {
    let mut powers = [1; _];
    let mut places = 1;
    while places < powers.len() {
        powers[places] = powers[places - 1] * 10;
        places += 1;
    }
    powers
};

impl Decimal {
    /// Below this, four places show fewer than four significant digits.
    pub const FEWEST_USUAL_UNITS: u32 = 1001;

    /// `places` is within the limit, so the units fit.
    #[inline(always)]
    pub fn rounded(value: Number, places: u32, rounding: Rounding) -> Self {
        let scale = Self { units: 0, places }.scale().unsigned_abs();
        let scaled = |numerator: i64| u128::from(numerator.unsigned_abs()) * u128::from(scale);
        // The magnitude is cut off after adding this much of a unit, out of `whole`.
        let nudge = |negative: bool, whole: u128| match rounding {
            Rounding::Nearest => whole / 2,
            _ if negative == (rounding == Rounding::Down) => whole - 1,
            _ => 0,
        };
        let (negative, magnitude) = match value.0 {
            Repr::Exact(above, below) => {
                let below = below.get().unsigned_abs();
                let nudged = scaled(above) + nudge(above < 0, below.into());
                let narrow = u64::try_from(nudged).map(|nudged| (nudged / below).into());
                (above < 0, narrow.unwrap_or_else(|_| nudged / u128::from(below)))
            }
            Repr::Real(real)
                if rounding == Rounding::Nearest
                    && let Some(units) = Self::nearest_units(real, places) =>
            {
                return Self { units: units.into(), places };
            }
            Repr::Real(real) => {
                let (mantissa, shift) = binary_fraction(real);
                let shift = shift.min(120);
                (real < 0.0, (scaled(mantissa) + nudge(real < 0.0, 1 << shift)) >> shift)
            }
        };
        Self { units: if negative { -(magnitude as i128) } else { magnitude as i128 }, places }
    }

    /// A quick way to round a small number. `None` near a tie, where multiplying is too rough.
    #[inline(always)]
    pub fn nearest_units(real: f64, places: u32) -> Option<i32> {
        /// Adding this rounds to a whole number, and leaves that in the low bits.
        const WHOLE_MAKER: f64 = (3u64 << 51) as f64;
        let product = real * POWERS_OF_TEN[places as usize] as f64;
        let nearest = product + WHOLE_MAKER;
        let is_clear = (product.abs() < 1e9) & ((nearest - WHOLE_MAKER - product).abs() < 0.499_999);
        is_clear.then_some(nearest.to_bits() as i32)
    }

    /// Four places, or as many as four significant digits take; `None` past the limit.
    #[inline]
    pub fn significant(value: Number) -> Option<Self> {
        let usual = Self::rounded(value, 4, Rounding::Nearest);
        if usual.units.abs() >= Self::FEWEST_USUAL_UNITS.into() {
            return Some(usual);
        }
        let size = value.to_f64().abs();
        let enough = |&places: &u32| size == 0.0 || size * POWERS_OF_TEN[places as usize] as f64 >= 1000.0;
        (4..=limits::PLACES).find(enough).map(|places| Self::rounded(value, places, Rounding::Nearest))
    }

    #[inline(always)]
    pub fn scale(self) -> i64 {
        POWERS_OF_TEN[self.places as usize]
    }

    #[inline]
    pub fn to_number(self) -> Result<Number, Fault> {
        Number::fraction(self.units, self.scale().into())
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, scale) = (self.units.unsigned_abs(), self.scale() as u128);
        write!(out, "{}{}", if self.units < 0 { "-" } else { "" }, size / scale)?;
        match self.places as usize {
            0 => Ok(()),
            places => write!(out, ".{:0places$}", size % scale),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whole) = self.to_i64() {
            return whole.fmt(out);
        }
        let padded = match Decimal::significant(*self) {
            Some(decimal) => decimal.to_string(),
            None => format!("{:.1$}", self.to_f64(), (3.0 - self.to_f64().abs().log10().floor()) as usize),
        };
        out.pad(padded.trim_end_matches('0').trim_end_matches('.'))
    }
}
