//! The chance of each result of a plan: exact where that is affordable, and sampled elsewhere.

pub mod budget;
mod distribution;
mod float;
mod keep;
mod lattice;
mod median;
mod pool;
mod sample;
mod solve;
mod support;
#[cfg(test)]
mod tests;
mod variables;
pub mod weight;
mod whole;

use dashu_int::UBig;

use budget::{Budget, Unsolved, can_fail};
use float::Float;
pub use support::Support;

use crate::diagnostic::{Error, Result};
use crate::eval::Streams;
use crate::limits;
use crate::number::{Arithmetic, Number, Operator, Precision};
use crate::pipeline::Settings;
use crate::plan::Plan;
use crate::syntax::tree::Expr;
use crate::text::thousands;

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error(
        "exact odds may have at most {} outcomes and take at most {} steps",
        thousands(limits::OUTCOMES),
        thousands(limits::ODDS_WORK)
    )]
    #[diagnostic(help("leave out --exact, or roll fewer dice"))]
    TooCostly,
    #[error("a continuous roll has no exact odds")]
    #[diagnostic(help("leave out --exact to sample it"))]
    Continuous,
}

/// The chances of a roll.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Odds {
    /// How they were found.
    pub method: Method,
    /// In ascending order. For a sample, each different result that was seen.
    pub outcomes: Vec<Outcome>,
    /// The lowest result, or the lowest seen in a sample.
    pub min: Number,
    /// The highest result, or the highest seen in a sample.
    pub max: Number,
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The median, which is halfway between two results if half the chance lies on each side.
    pub median: Number,
    /// For `--exact`: the weight of each outcome, and their total.
    pub(crate) weights: Option<(Vec<UBig>, UBig)>,
    /// Whether a roll that never failed in a sample still might.
    pub(crate) may_fail: bool,
}

/// A result and its chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The result.
    pub value: Number,
    /// From 0 to 1. Below about 10⁻³⁰⁸ it reads 0, though the result is possible.
    pub probability: f64,
}

/// How odds were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// They were worked out.
    Exact,
    /// They were counted.
    Sampled {
        /// The size of the sample.
        rolls: u64,
    },
}

/// A roll, ready to be asked about.
pub struct Question {
    plan: Plan,
    /// The rolled variables that it uses, as its columns.
    variables: Vec<Plan>,
    precision: Precision,
}

impl Question {
    pub fn new(expr: &Expr, settings: &Settings) -> Result<Self> {
        let mut variables = Vec::new();
        let scope = settings.scope_with(|_, plan| {
            if plan.to_constant().is_some() {
                return Ok(plan);
            }
            if variables.len() == limits::NESTING {
                return Err(Error::new(limits::Limit::Nesting));
            }
            let column = Plan::column(variables.len(), plan.bounds);
            variables.push(plan);
            Ok(column)
        })?;
        let mut plan = Plan::of(expr, &scope)?;
        for plan in variables.iter_mut().chain([&mut plan]) {
            variables::treat_as_constants(plan);
        }
        for index in (0..variables.len()).rev() {
            if !variables[index + 1..].iter().chain([&plan]).any(|user| user.reads(&|column| column == index))
            {
                variables[index] = Plan::constant(Number::ZERO, plan.span);
            }
        }
        Ok(Self { plan, variables, precision: settings.precision })
    }

    /// Exact if it can be, and else sampled.
    pub fn odds(&self, streams: Streams) -> Result<Odds> {
        match solve::solve::<Float>(self, &mut Budget::new(limits::ODDS_WORK)) {
            Ok(distribution) => {
                let outcomes = distribution.chances();
                let exactly = || solve::solve::<UBig>(self, &mut Budget::new(limits::ODDS_WORK / 3)).ok();
                let median = match median::is_unclear(&outcomes).then(exactly).flatten() {
                    Some(exact) => median::of_weights(&exact),
                    None => median::of_chances(&outcomes),
                };
                Ok(Odds::new(outcomes, median, Method::Exact))
            }
            Err(Unsolved::TooCostly | Unsolved::Continuous) => sample::sample(self, streams),
            Err(stop) => Err(self.refusal(stop)),
        }
    }

    /// Exact, with whole-number weights.
    pub fn weighed_odds(&self) -> Result<Odds> {
        let distribution = solve::solve::<UBig>(self, &mut Budget::new(limits::ODDS_WORK))
            .map_err(|stop| self.refusal(stop))?;
        let odds = Odds::new(distribution.chances(), median::of_weights(&distribution), Method::Exact);
        let weights = distribution.outcomes.into_iter().map(|(_, weight)| weight).collect();
        Ok(Odds { weights: Some((weights, distribution.total)), ..odds })
    }

    /// The lowest and highest results, if they are quickly found.
    pub fn range(&self) -> Option<(Number, Number)> {
        let distribution = solve::solve::<Float>(self, &mut Budget::new(limits::ODDS_WORK / 10)).ok()?;
        Some((distribution.outcomes.first()?.0, distribution.outcomes.last()?.0))
    }

    fn refusal(&self, stop: Unsolved) -> Error {
        match stop {
            Unsolved::TooCostly => Error::at(self.plan.span, Problem::TooCostly),
            Unsolved::Continuous => Error::at(self.plan.span, Problem::Continuous),
            Unsolved::Fails(fault, span) => can_fail(Error::at(span.unwrap_or(self.plan.span), fault)),
        }
    }
}

impl Odds {
    /// A roll that cannot fail has at least one outcome, and its median lies among them.
    fn new(outcomes: Vec<Outcome>, median: Number, method: Method) -> Self {
        // Measuring from the median keeps the digits that a large constant would swallow.
        let centre = outcomes[outcomes.partition_point(|outcome| outcome.value < median)].value;
        let offset = |value: Number| difference(value, centre);
        let expected = |of: &dyn Fn(f64) -> f64| {
            outcomes.iter().map(|outcome| of(offset(outcome.value)) * outcome.probability).sum::<f64>()
        };
        let shift = expected(&|offset| offset);
        let sd = expected(&|offset| (offset - shift).powi(2)).sqrt();
        let mean = centre.to_f64() + without_noise(shift, expected(&f64::abs));
        let (min, max) = (outcomes[0].value, outcomes[outcomes.len() - 1].value);
        Self { method, min, max, mean, sd, median, outcomes, weights: None, may_fail: false }
    }
}

/// Subtracts exactly, unless the result is too large for that.
pub fn difference(left: Number, right: Number) -> f64 {
    left.apply(Operator::Subtract, right).map_or(left.to_f64() - right.to_f64(), Number::to_f64)
}

/// Rounds to 12 digits of `scale`, so that a mean of 7 is not 6.999999999999999.
fn without_noise(value: f64, scale: f64) -> f64 {
    let factor = 10f64.powf(11.0 - scale.log10().floor());
    if factor.is_finite() { (value * factor).round() / factor } else { value }
}
