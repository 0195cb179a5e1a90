//! The exact odds of each node of a plan.

use super::budget::{Budget, Solved, Unsolved, check_outcomes};
use super::distribution::{Distribution, Mixture};
use super::pool;
use super::weight::Weight;
use crate::limits;
use crate::number::{Arithmetic, Number, Operator};
use crate::plan::sampler::Sampler;
use crate::plan::{Column, Node, Plan, Program, Randomness, repeat_count};
use crate::syntax::tree::Aggregate;

pub fn solve<W: Weight>(program: &Program, budget: &mut Budget) -> Solved<Distribution<W>> {
    let (result, variables) = (&program.columns[program.last()], &program.columns[..program.last()]);
    if variables.len() > limits::NESTING {
        return Err(Unsolved::TooCostly);
    }
    let mut solver = Solver { budget, variables: Vec::new() };
    let distribution = solver.over_variables(&program.columns)?;
    match result.precision.places() {
        Some(_) => distribution.map(|value| result.precision.round(value), solver.budget),
        None => Ok(distribution),
    }
}

pub fn solve_plan<W: Weight>(plan: &Plan, budget: &mut Budget) -> Solved<Distribution<W>> {
    Solver { budget, variables: Vec::new() }.distribution(plan)
}

struct Solver<'a> {
    budget: &'a mut Budget,
    /// The values that the rolled variables are supposed to have.
    variables: Vec<Number>,
}

impl Solver<'_> {
    /// A variable has one value throughout a roll, so each of its values is a case of its own.
    fn over_variables<W: Weight>(&mut self, columns: &[Column]) -> Solved<Distribution<W>> {
        let (index, variable, later) = (self.variables.len(), &columns[0].plan, &columns[1..]);
        if later.is_empty() {
            return self.distribution(variable);
        }
        let is_used = later.iter().any(|user| user.plan.reads(&|column| column == index));
        let unused = Plan::constant(Number::ZERO, variable.span);
        self.mixed(std::slice::from_ref(if is_used { variable } else { &unused }), |solver, value| {
            solver.variables.extend(value);
            let distribution = solver.over_variables(later);
            solver.variables.pop();
            distribution
        })
    }

    fn distribution<W: Weight>(&mut self, plan: &Plan) -> Solved<Distribution<W>> {
        self.budget.spend(100.0)?;
        self.node(&plan.node).map_err(|stop| stop.at(plan.span))
    }

    fn node<W: Weight>(&mut self, node: &Node) -> Solved<Distribution<W>> {
        match node {
            Node::Constant(value) => Ok(Distribution::certain(*value)),
            Node::Column(index) => Ok(Distribution::certain(self.variables[*index])),
            Node::RowNumber | Node::Row(..) | Node::Entry(..) | Node::Fill(_) | Node::List { .. } => {
                Err(Unsolved::TooCostly)
            }
            Node::Fail(fault) => Err((*fault).into()),
            Node::Chain(first, links) => links.iter().try_fold(self.distribution(first)?, |left, link| {
                left.combine(link.operator, &self.distribution(&link.operand)?, self.budget)
            }),
            Node::Call(function, arguments) => {
                let mut outcomes = Vec::new();
                self.each_case(arguments, |solver, numbers, weight: W| {
                    solver.budget.spend(10.0 * function.work() as f64)?;
                    solver.budget.afford(outcomes.len() as f64, weight.words())?;
                    outcomes.push((function.call(numbers[0], &numbers[1..])?, weight));
                    Ok(())
                })?;
                Distribution::new(outcomes, self.budget)
            }
            Node::Select(chooser, branches) => self.mixed(std::slice::from_ref(chooser), |solver, index| {
                solver.distribution(&branches[i64::from_number(index[0]) as usize])
            }),
            Node::Aggregate { aggregate, counts, values, .. } => {
                self.mixed(counts, |solver, counts| solver.aggregate(*aggregate, counts, values))
            }
            Node::Random(randomness) => self.random(randomness),
            Node::Computed(recipe, operands) => self.mixed(operands, |solver, numbers| {
                solver.budget.spend(10.0 * recipe.work(numbers.len()) as f64)?;
                solver.random(&recipe.resolve(numbers)?)
            }),
        }
    }

    /// Visits every combination of the operands' outcomes, with its weight.
    fn each_case<W: Weight>(
        &mut self,
        operands: &[Plan],
        mut visit: impl FnMut(&mut Self, &[Number], W) -> Solved<()>,
    ) -> Solved<()> {
        let distributions =
            operands.iter().map(|operand| self.distribution::<W>(operand)).collect::<Solved<Vec<_>>>()?;
        let cases: f64 =
            distributions.iter().map(|distribution| distribution.outcomes.len() as f64).product();
        let words: f64 = distributions.iter().map(|distribution| distribution.total.words()).sum();
        self.budget.spend(cases * (20.0 + distributions.len() as f64 * W::work(words, words)))?;
        let mut places = vec![0; distributions.len()];
        loop {
            let case = || {
                distributions.iter().zip(&places).map(|(distribution, &place)| &distribution.outcomes[place])
            };
            let weight = case().fold(W::one(), |product, (_, weight)| product.times(weight));
            visit(self, &case().map(|(value, _)| *value).collect::<Vec<_>>(), weight)?;
            let Some(turning) =
                (0..places.len()).rfind(|&at| places[at] + 1 < distributions[at].outcomes.len())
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
        mut roll: impl FnMut(&mut Self, &[Number]) -> Solved<Distribution<W>>,
    ) -> Solved<Distribution<W>> {
        let mut mixture = Mixture::new();
        self.each_case(operands, |solver, numbers, weight| {
            let part = roll(solver, numbers)?;
            mixture.add(&weight, part, solver.budget)
        })?;
        mixture.finish(self.budget)
    }

    fn aggregate<W: Weight>(
        &mut self,
        aggregate: Aggregate,
        counts: &[Number],
        values: &[Plan],
    ) -> Solved<Distribution<W>> {
        let (operator, mut repeats) = (aggregate.operator(), 0);
        let mut gathered: Option<Distribution<W>> = None;
        for (&count, value) in counts.iter().zip(values).filter(|(count, _)| **count != Number::ZERO) {
            let count = repeat_count(count)?;
            let part = self.distribution(value)?.repeat(operator, count, self.budget)?;
            repeats += count as i64;
            gathered = Some(match gathered {
                Some(so_far) => so_far.combine(operator, &part, self.budget)?,
                None => part,
            });
        }
        match gathered {
            Some(sum) if aggregate == Aggregate::Average => {
                sum.map(|sum| sum.apply(Operator::Divide, repeats.into()), self.budget)
            }
            Some(gathered) => Ok(gathered),
            None => Ok(Distribution::certain(aggregate.of_nothing()?)),
        }
    }

    fn random<W: Weight>(&mut self, randomness: &Randomness) -> Solved<Distribution<W>> {
        let weights: Vec<W> = match randomness {
            Randomness::Pool(pool) => return pool::distribution(pool, self.budget),
            Randomness::Draw(Sampler::Certain(value)) => return Ok(Distribution::certain(*value)),
            Randomness::Draw(Sampler::Continuous(_)) => return Err(Unsolved::Continuous),
            Randomness::Draw(Sampler::Choice(weights)) => weights.each().map(W::from).collect(),
            Randomness::Draw(Sampler::Binomial { trials, probability, .. }) => {
                let (hits, all) = probability.to_fraction().ok_or(Unsolved::Continuous)?;
                match (hits as u64, (all - hits) as u64) {
                    (0, _) => return Ok(Distribution::certain(Number::ZERO)),
                    (_, 0) => return Ok(Distribution::certain((*trials as i64).into())),
                    (hits, misses) => self.binomial(*trials, hits, misses)?,
                }
            }
        };
        Distribution::new((0..).map(Number::whole).zip(weights).collect(), self.budget)
    }

    fn binomial<W: Weight>(&mut self, trials: u64, hits: u64, misses: u64) -> Solved<Vec<W>> {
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
