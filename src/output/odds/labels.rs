//! Values written for people, with enough places to tell them apart.

use crate::limits;
use crate::number::{Decimal, Number, Rounding};

#[derive(Clone, Copy)]
pub enum Digits {
    Usual,
    Places(u32),
    All,
}

impl Digits {
    /// The fewest with which no two of these ascending values read alike.
    pub fn telling_apart(values: impl IntoIterator<Item = Number>) -> Self {
        let mut values: Vec<Number> = values.into_iter().collect();
        values.dedup();
        if values.iter().all(|value| value.to_i64().is_some()) {
            return Self::Usual;
        }
        let is_enough =
            |digits: &Self| values.windows(2).all(|pair| digits.label(pair[0]) != digits.label(pair[1]));
        let mut shorter = [Self::Usual].into_iter().chain((5..=limits::PLACES).map(Self::Places));
        shorter.find(is_enough).unwrap_or(Self::All)
    }

    pub fn label(self, value: Number) -> String {
        match (self, value.to_i64()) {
            (Self::Usual, _) | (_, Some(_)) => value.to_string(),
            (Self::Places(places), None) => {
                let padded = Decimal::rounded(value, places, Rounding::Nearest).to_string();
                padded.trim_end_matches('0').trim_end_matches('.').into()
            }
            (Self::All, None) => value.to_f64().to_string(),
        }
    }
}
