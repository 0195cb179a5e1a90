//! The exact odds of each node of a plan.

use super::Question;
use super::budget::{Budget, Stop, Worked, check_outcomes};
use super::pool;
use super::spread::{Mixture, Spread};
use super::weight::Weight;
use crate::notation::tree::Gathering;
use crate::number::{Arithmetic, Number, Operator};
use crate::plan::distribution::Distribution;
use crate::plan::{Node, Plan, Randomness, repeat_count};

pub fn solve<W: Weight>(question: &Question, budget: &mut Budget) -> Worked<Spread<W>> {
    let mut solver = Solver { budget, variables: Vec::new() };
    let spread = solver.over_variables(question)?;
    match question.precision.places() {
        Some(_) => spread.map(|value| question.precision.round(value), solver.budget),
        None => Ok(spread),
    }
}

struct Solver<'a> {
    budget: &'a mut Budget,
    /// The values that the rolled variables are supposed to have.
    variables: Vec<Number>,
}

impl Solver<'_> {
    /// A variable has one value throughout a roll, so each of its values is a case of its own.
    fn over_variables<W: Weight>(&mut self, question: &Question) -> Worked<Spread<W>> {
        let Some(variable) = question.variables.get(self.variables.len()) else {
            return self.spread(&question.plan);
        };
        self.mixed(std::slice::from_ref(variable), |solver, value| {
            solver.variables.extend(value);
            let spread = solver.over_variables(question);
            solver.variables.pop();
            spread
        })
    }

    fn spread<W: Weight>(&mut self, plan: &Plan) -> Worked<Spread<W>> {
        self.budget.spend(100.0)?;
        self.node(&plan.node).map_err(|stop| stop.at(plan.span))
    }

    fn node<W: Weight>(&mut self, node: &Node) -> Worked<Spread<W>> {
        match node {
            Node::Constant(value) => Ok(Spread::certain(*value)),
            Node::Column(index) => Ok(Spread::certain(self.variables[*index])),
            Node::Fail(fault) => Err((*fault).into()),
            Node::Chain(first, links) => links.iter().try_fold(self.spread(first)?, |left, link| {
                left.combine(link.operator, &self.spread(&link.operand)?, self.budget)
            }),
            Node::Call(function, arguments) => {
                let mut outcomes = Vec::new();
                self.each_case(arguments, |solver, numbers, weight: W| {
                    solver.budget.spend(10.0 * function.steps() as f64)?;
                    solver.budget.afford(outcomes.len() as f64, weight.words())?;
                    outcomes.push((function.call(numbers[0], &numbers[1..])?, weight));
                    Ok(())
                })?;
                Spread::new(outcomes, self.budget)
            }
            Node::Select(chooser, branches) => self.mixed(std::slice::from_ref(chooser), |solver, index| {
                solver.spread(&branches[i64::from_number(index[0]) as usize])
            }),
            Node::Gather { gathering, counts, values, .. } => {
                self.mixed(counts, |solver, counts| solver.gather(*gathering, counts, values))
            }
            Node::Random(randomness) => self.random(randomness),
            Node::Computed(recipe, operands) => self.mixed(operands, |solver, numbers| {
                solver.budget.spend(10.0 * recipe.steps(numbers.len()) as f64)?;
                solver.random(&recipe.resolve(numbers)?)
            }),
        }
    }

    /// Visits every combination of the operands' outcomes, with its weight.
    fn each_case<W: Weight>(
        &mut self,
        operands: &[Plan],
        mut visit: impl FnMut(&mut Self, &[Number], W) -> Worked<()>,
    ) -> Worked<()> {
        let spreads = operands.iter().map(|operand| self.spread::<W>(operand)).collect::<Worked<Vec<_>>>()?;
        let cases: f64 = spreads.iter().map(|spread| spread.outcomes.len() as f64).product();
        let words: f64 = spreads.iter().map(|spread| spread.total.words()).sum();
        self.budget.spend(cases * (20.0 + spreads.len() as f64 * W::steps(words, words)))?;
        let mut places = vec![0; spreads.len()];
        loop {
            let case = || spreads.iter().zip(&places).map(|(spread, &place)| &spread.outcomes[place]);
            let weight = case().fold(W::one(), |product, (_, weight)| product.times(weight));
            visit(self, &case().map(|(value, _)| *value).collect::<Vec<_>>(), weight)?;
            let Some(turning) = (0..places.len()).rfind(|&at| places[at] + 1 < spreads[at].outcomes.len())
            else {
                return Ok(());
            };
            places[turning] += 1;
            places[turning + 1..].fill(0);
        }
    }

    /// A roll that depends on what the operands come to.
    fn mixed<W: Weight>(
        &mut self,
        operands: &[Plan],
        mut roll: impl FnMut(&mut Self, &[Number]) -> Worked<Spread<W>>,
    ) -> Worked<Spread<W>> {
        let mut mixture = Mixture::new();
        self.each_case(operands, |solver, numbers, weight| {
            let part = roll(solver, numbers)?;
            mixture.add(&weight, part, solver.budget)
        })?;
        mixture.finish(self.budget)
    }

    fn gather<W: Weight>(
        &mut self,
        gathering: Gathering,
        counts: &[Number],
        values: &[Plan],
    ) -> Worked<Spread<W>> {
        let (operator, mut repeats) = (gathering.operator(), 0);
        let mut gathered: Option<Spread<W>> = None;
        for (&count, value) in counts.iter().zip(values).filter(|(count, _)| **count != Number::ZERO) {
            let count = repeat_count(count)?;
            let part = self.spread(value)?.repeat(operator, count, self.budget)?;
            repeats += count as i64;
            gathered = Some(match gathered {
                Some(so_far) => so_far.combine(operator, &part, self.budget)?,
                None => part,
            });
        }
        match gathered {
            Some(sum) if gathering == Gathering::Average => {
                sum.map(|sum| sum.apply(Operator::Divide, repeats.into()), self.budget)
            }
            Some(gathered) => Ok(gathered),
            None => Ok(Spread::certain(gathering.of_nothing()?)),
        }
    }

    fn random<W: Weight>(&mut self, randomness: &Randomness) -> Worked<Spread<W>> {
        let weights: Vec<W> = match randomness {
            Randomness::Pool(pool) => return pool::spread(pool, self.budget),
            Randomness::Draw(Distribution::Certain(value)) => return Ok(Spread::certain(*value)),
            Randomness::Draw(Distribution::Continuous(_)) => return Err(Stop::Continuous),
            Randomness::Draw(Distribution::Choice(weights)) => weights.each().map(W::from).collect(),
            Randomness::Draw(Distribution::Binomial { trials, probability, .. }) => {
                let (hits, all) = probability.to_fraction().ok_or(Stop::Continuous)?;
                match (hits as u64, (all - hits) as u64) {
                    (0, _) => return Ok(Spread::certain(Number::ZERO)),
                    (_, 0) => return Ok(Spread::certain((*trials as i64).into())),
                    (hits, misses) => self.binomial(*trials, hits, misses)?,
                }
            }
        };
        Spread::new((0..).map(Number::whole).zip(weights).collect(), self.budget)
    }

    fn binomial<W: Weight>(&mut self, trials: u64, hits: u64, misses: u64) -> Worked<Vec<W>> {
        check_outcomes(trials as f64 + 1.0)?;
        self.budget.afford(trials as f64, W::from(hits + misses).words_of_power(trials))?;
        let mut weights = vec![W::from(misses).pow(trials)];
        for successes in 0..trials {
            weights.push(
                weights[successes as usize].scaled(trials - successes, successes + 1).scaled(hits, misses),
            );
        }
        Ok(weights)
    }
}
