//! Exact odds pay for each operation before they start on it.

use crate::error::{Error, Span};
use crate::number::Fault;

/// Why exact odds were given up.
#[derive(Debug)]
pub enum Stop {
    TooCostly,
    Continuous,
    /// The roll can fail, at this place if it is known yet.
    Fails(Fault, Option<Span>),
}

pub type Worked<T> = Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fails(fault, None)
    }
}

impl Stop {
    pub fn at(self, span: Span) -> Self {
        match self {
            Self::Fails(fault, None) => Self::Fails(fault, Some(span)),
            placed => placed,
        }
    }
}

pub fn can_fail(error: Error) -> Error {
    error.concerning("this roll can fail, so it has no odds").refused()
}

/// The steps that are left. One is about a nanosecond's work.
pub struct Budget(f64);

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self(steps as f64)
    }

    pub fn left(&self) -> u64 {
        self.0 as u64
    }

    pub fn spend(&mut self, steps: f64) -> Worked<()> {
        if steps > self.0 {
            return Err(Stop::TooCostly);
        }
        self.0 -= steps;
        Ok(())
    }

    /// Checks that a list of outcomes fits in memory for a while.
    pub fn afford(&mut self, outcomes: f64, words: f64) -> Worked<()> {
        const MOST_BYTES: f64 = (192 << 20) as f64;
        if bytes(outcomes, words) > MOST_BYTES { Err(Stop::TooCostly) } else { Ok(()) }
    }

    /// Pays for a list of outcomes whose weights have so many machine words. The price of a
    /// byte keeps all the lists that one budget can buy within half a gibibyte.
    pub fn hold(&mut self, outcomes: f64, words: f64) -> Worked<()> {
        const STEPS_A_BYTE: f64 = 6.0;
        self.spend(200.0 + bytes(outcomes, words) * STEPS_A_BYTE)
    }
}

/// The size of so many outcomes whose weights have so many machine words.
pub fn bytes(outcomes: f64, words: f64) -> f64 {
    outcomes * (24.0 + 8.0 * words)
}

pub fn check_outcomes(outcomes: f64) -> Worked<()> {
    if outcomes > crate::limits::OUTCOMES as f64 { Err(Stop::TooCostly) } else { Ok(()) }
}
