//! The leaves of a plan that roll something.

use super::distribution::{self, Distribution, Weights};
use super::pool::Pool;
use super::survey::Survey;
use super::{Bounds, Cost, Plan};
use crate::notation::distribution::{Family, Parameter};
use crate::notation::tree::Shape;
use crate::number::{Fault, Number};

#[derive(Clone, Debug)]
pub enum Randomness {
    Pool(Pool),
    Draw(Distribution),
}

/// Randomness that is waiting for its numbers.
#[derive(Clone, Debug)]
pub enum Recipe {
    Pool(Shape),
    Draw(distribution::Form),
    /// The index of one of the numbers, which are weights.
    Choice,
}

impl Recipe {
    pub fn draw(family: Family, parameters: Vec<Parameter>, operands: &[Plan]) -> Self {
        let decimal = operands.iter().any(|operand| operand.decimal);
        let rolled = operands.iter().any(|operand| operand.to_constant().is_none());
        Self::Draw(distribution::Form { family, parameters, decimal, rolled })
    }

    pub fn resolve(&self, numbers: &[Number]) -> Result<Randomness, Fault> {
        match self {
            Self::Pool(shape) => Pool::new(shape, numbers).map(Randomness::Pool),
            Self::Draw(form) => form.resolve(numbers),
            Self::Choice => {
                Weights::new(numbers).map(|weights| Randomness::Draw(Distribution::Choice(weights)))
            }
        }
    }

    /// The steps that it takes to resolve it once.
    pub fn steps(&self, numbers: usize) -> u64 {
        let listed = match self {
            Self::Pool(Shape { sides: crate::notation::tree::Sides::Listed(faces), .. }) => faces.len(),
            _ => 0,
        };
        (20 + 4 * numbers + listed * numbers) as u64
    }

    pub(super) fn survey(&self, operands: &[Plan], resolved: Option<&Randomness>) -> (Bounds, Cost) {
        match self {
            Self::Pool(shape) => {
                let survey = Survey::of(shape, |operand| operands[operand].bounds);
                let pool = resolved.and_then(|resolved| match resolved {
                    Randomness::Pool(pool) => Some(pool),
                    Randomness::Draw(_) => None,
                });
                (survey.total, survey.cost(shape, operands[shape.count].bounds, pool))
            }
            Self::Draw(form) => form.survey(operands),
            Self::Choice => {
                let last = operands.len().saturating_sub(1) as f64;
                (Bounds::new(0.0, last, true), Cost::steps(distribution::STEPS_A_DRAW as f64))
            }
        }
    }
}
