//! Draws from distributions.

use rand::{Rng, RngExt};
use rand_distr::{Distribution as _, Exp1};

use super::{Lanes, Roller, Source, Values};
use crate::error::Span;
use crate::limits::Limit;
use crate::number::Number;
use crate::plan::distribution::{Continuous, Curve, Distribution, STEPS_A_DRAW};

impl<S: Source> Roller<S> {
    pub(super) fn draw(
        &mut self,
        distribution: &Distribution,
        span: Span,
        lanes: Lanes,
    ) -> Result<Values, Limit> {
        self.spend(0, STEPS_A_DRAW * lanes.len() as u64)?;
        let values = match distribution {
            Distribution::Certain(value) => Values::filled(*value, lanes.len()),
            Distribution::Choice(weights) => {
                let mut numbers = vec![0i64; lanes.len()];
                self.source.throw(1, weights.total(), &mut numbers);
                return Ok(Values::Small(
                    numbers.into_iter().map(|number| weights.option_at(number) as i32).collect(),
                ));
            }
            Distribution::Binomial { sampler, .. } => {
                let draws = sampler.sample_iter(self.source.generator()).take(lanes.len());
                Values::Any(draws.map(|successes| Number::whole(successes as i64)).collect())
            }
            Distribution::Continuous(continuous) => {
                let mut values = Vec::with_capacity(lanes.len());
                for &row in lanes.rows {
                    values.push(Number::real(self.within_range(continuous)?).unwrap_or_else(|fault| {
                        self.fail_at(row, span, fault);
                        Number::ZERO
                    }));
                }
                Values::Any(values)
            }
        };
        self.record_draws(span, lanes, &values);
        Ok(values)
    }

    #[inline]
    fn within_range(&mut self, continuous: &Continuous) -> Result<f64, Limit> {
        let Continuous { min, max, attempts, .. } = *continuous;
        for attempt in 1.. {
            let value = sample(continuous, self.source.generator());
            if (min..=max).contains(&value) || attempt == attempts {
                return Ok(value.max(min).min(max));
            }
            self.spend(0, STEPS_A_DRAW)?;
        }
        Err(Limit::Steps)
    }
}

#[inline]
fn sample(&Continuous { ref curve, min, max, .. }: &Continuous, generator: &mut impl Rng) -> f64 {
    match curve {
        Curve::Flat => min + (max - min) * generator.random::<f64>(),
        Curve::Normal(normal) => normal.sample(generator),
        Curve::SkewNormal(skewed) => skewed.sample(generator),
        Curve::LogNormal(log_normal) => log_normal.sample(generator),
        Curve::Triangle(triangle) => triangle.sample(generator),
        Curve::Beta(beta) => min + (max - min) * beta.sample(generator),
        Curve::Exponential { mean } => {
            // It has no memory, so wrapping it around the range cuts it to the range exactly.
            let (start, length) = (min.max(0.0), max - min.max(0.0));
            let excess = mean * generator.sample::<f64, _>(Exp1);
            match length {
                _ if excess < length => start + excess,
                // So little of so wide a curve is flat, and wrapping would leave too few digits.
                _ if length < mean * 1e-7 => start + length * generator.random::<f64>(),
                _ => start + excess % length,
            }
        }
    }
}
