//! Draws from distributions.

use multiversion::multiversion;
use rand::{Rng, RngExt};
use rand_distr::weighted::WeightedAliasIndex;
use rand_distr::{Distribution as _, Exp1};

use super::positions::positions;
use super::{DiceSource, Lanes, Roller, Values};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::number::Number;
use crate::plan::sampler::{Continuous, Curve, Sampler, Successes, WORK_A_DRAW, Weights};

impl<S: DiceSource> Roller<'_, S> {
    pub(super) fn draw(&mut self, distribution: &Sampler, span: Span, lanes: Lanes) -> Result<Values, Limit> {
        self.spend(0, WORK_A_DRAW * lanes.len() as u64)?;
        let values = match distribution {
            Sampler::Certain(value) => Values::filled(*value, lanes.len()),
            Sampler::Choice(weights) => return Ok(self.choose(weights, lanes.len()).into()),
            Sampler::Binomial { trials, probability, sampler } => {
                binomial(*trials, probability.to_f64(), sampler, lanes.len(), self.source.generator())
            }
            Sampler::Continuous(continuous) => {
                let mut reals = self.within_range(continuous, lanes.len())?;
                let is_huge = |real: f64| !(-Number::LARGEST_REAL..Number::LARGEST_REAL).contains(&real);
                for position in positions(&reals, is_huge) {
                    if let Err(fault) = Number::real(reals[position as usize]) {
                        self.fail_at(lanes.batch_row(position as usize), span, fault);
                        reals[position as usize] = 0.0;
                    }
                }
                Values::Reals(reals)
            }
        };
        self.trace_draws(span, lanes, &values);
        Ok(values)
    }

    fn choose(&mut self, weights: &Weights, count: usize) -> Vec<i32> {
        if weights.total() > count as i64 {
            let mut numbers = vec![0i64; count];
            self.source.throw(1, weights.total(), &mut numbers);
            return numbers.into_iter().map(|number| weights.option_at(number) as i32).collect();
        }
        let options =
            weights.each().zip(0..).flat_map(|(weight, option)| std::iter::repeat_n(option, weight as usize));
        let (options, mut numbers): (Vec<i32>, _) = (options.collect(), vec![0i32; count]);
        self.source.throw(0, weights.total() - 1, &mut numbers);
        numbers.iter_mut().for_each(|number| *number = options[*number as usize]);
        numbers
    }

    fn within_range(&mut self, continuous: &Continuous, count: usize) -> Result<Vec<f64>, Limit> {
        let Continuous { min, max, attempts, .. } = *continuous;
        let is_outside = move |value: f64| (value < min) | (value > max);
        let mut values = vec![0.0; count];
        fill(&mut values, continuous, self.source.generator());
        for position in positions(&values, is_outside) {
            let value = &mut values[position as usize..=position as usize];
            for _ in 1..attempts {
                self.spend(0, WORK_A_DRAW)?;
                fill(value, continuous, self.source.generator());
                if !is_outside(value[0]) {
                    break;
                }
            }
            value[0] = value[0].max(min).min(max);
        }
        Ok(values)
    }
}

fn fill(values: &mut [f64], continuous: &Continuous, generator: &mut impl Rng) {
    let Continuous { ref curve, min, max, .. } = *continuous;
    match curve {
        Curve::Flat => from_words(values, generator, move |word| min + (max - min) * share(word)),
        Curve::Normal(normal) => values.fill_with(|| normal.sample(generator)),
        Curve::SkewNormal(skewed) => values.fill_with(|| skewed.sample(generator)),
        Curve::LogNormal(log_normal) => values.fill_with(|| log_normal.sample(generator)),
        // A blend of the lower and the higher of two flat draws needs no root and no branch.
        Curve::Triangle { mode } => from_words(values, generator, move |word| {
            let (one, other) = (share(word >> 32 << 32), share(word << 32));
            let (lower, higher) =
                (if one < other { one } else { other }, if one < other { other } else { one });
            min + (max - mode) * lower + (mode - min) * higher
        }),
        Curve::Beta(beta) => values.fill_with(|| min + (max - min) * beta.sample(generator)),
        Curve::GammaShare([own, other]) => values.fill_with(|| {
            let own = own.sample(generator);
            min + (max - min) * (own / (own + other.sample(generator)))
        }),
        Curve::Exponential { mean } => {
            // It has no memory, so wrapping it around the range cuts it to the range exactly.
            let (start, length) = (min.max(0.0), max - min.max(0.0));
            values.fill_with(|| match mean * generator.sample::<f64, _>(Exp1) {
                excess if excess < length => start + excess,
                // Over so short a range the curve is flat, and wrapping would leave too few digits.
                _ if length < mean * 1e-7 => start + length * generator.random::<f64>(),
                excess => start + excess % length,
            });
        }
    }
}

/// Taking all the random words first lets the rest vectorise.
#[multiversion(targets("x86_64+avx2"))]
fn from_words(values: &mut [f64], generator: &mut impl Rng, value: impl Fn(u64) -> f64) {
    let mut words = vec![0u64; values.len()];
    generator.fill(&mut words[..]);
    for (place, &word) in values.iter_mut().zip(&words) {
        *place = value(word);
    }
}

/// From 0 up to 1: the word's highest bits, as the fraction of a number from 1 up to 2.
fn share(word: u64) -> f64 {
    f64::from_bits(1f64.to_bits() | word >> 12) - 1.0
}

/// Many draws are quicker from a table of the chances, where that is short.
fn binomial(
    trials: u64,
    probability: f64,
    sampler: &Successes,
    count: usize,
    generator: &mut impl Rng,
) -> Values {
    let (mean, failure) = (trials as f64 * probability, 1.0 - probability);
    // Less than one draw in 10^20 lies further out.
    let reach = 10.0 * (mean * failure).sqrt() + 35.0;
    let (lowest, highest) = ((mean - reach).max(0.0) as u64, ((mean + reach) as u64).min(trials));
    let next = |chance: &mut f64, successes: u64| {
        let ratio = (trials - successes) as f64 / (successes + 1) as f64 * (probability / failure);
        Some(std::mem::replace(chance, *chance * ratio))
    };
    let is_short = highest.saturating_sub(lowest) < count as u64 / 4
        && highest < 1 << 30
        && (0.001..0.999).contains(&probability);
    match is_short.then(|| WeightedAliasIndex::new((lowest..=highest).scan(1e-30, next).collect())) {
        Some(Ok(table)) => {
            Values::Small((0..count).map(|_| lowest as i32 + table.sample(generator) as i32).collect())
        }
        _ => {
            let draw = |_| match sampler {
                Successes::Common(successes) => successes.sample(generator),
                Successes::Rare(successes) => trials.min(successes.sample(generator) as u64),
                Successes::NearlyAll(failures) => trials.saturating_sub(failures.sample(generator) as u64),
            };
            Values::Any((0..count).map(draw).map(|successes| Number::whole(successes as i64)).collect())
        }
    }
}
