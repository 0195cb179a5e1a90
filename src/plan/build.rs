//! One plan node for each kind of expression.

use super::pool_checks::{Compared, check_enough_dice};
use super::{Bounds, Cost, Estimate, Link, Node, Plan, Recipe, Scope, constants, repeat_count};
use crate::diagnostic::{Error, Result, Span};
use crate::number::{Arithmetic, Comparison, Fault, Function, Number, Operator};
use crate::syntax::distribution::Family;
use crate::syntax::tree::{Aggregate, Expr, Infix, Kind, Term};

impl Plan {
    pub fn of(expr: &Expr, scope: &Scope) -> Result<Self> {
        let plan = Planner { scope, reachability: Reachability::Always }.plan(expr)?;
        plan.cost.check().map_err(|limit| Error::at(expr.span, limit))?;
        Ok(plan)
    }

    /// The index of one of the weights, each as likely as its weight.
    pub fn choice(weights: &[Expr], scope: &Scope, span: Span) -> Result<Self> {
        let planner = Planner { scope, reachability: Reachability::Always };
        planner.random(Recipe::Choice, planner.each(weights)?, span)
    }
}

/// Whether the roller gets to an expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reachability {
    Always,
    Sometimes,
    Never,
}

#[derive(Clone, Copy)]
struct Planner<'a> {
    scope: &'a Scope,
    reachability: Reachability,
}

fn total_cost<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Cost {
    plans.into_iter().map(|plan| plan.cost).sum()
}

fn any_decimal(plans: &[Plan]) -> bool {
    plans.iter().any(|plan| plan.decimal)
}

impl Planner<'_> {
    fn plan(self, expr: &Expr) -> Result<Plan> {
        let span = expr.span;
        match &expr.kind {
            Kind::Number { value, decimal_point } => {
                Ok(Plan::constant(*value, span).with_decimal(*decimal_point))
            }
            Kind::Variable { source, name, default } => {
                match (self.scope.find(source.as_deref(), name, span), default) {
                    (Some(found), _) => found,
                    (None, Some(default)) => self.plan(default),
                    (None, None) => Err(self.scope.unset(name, span)),
                }
            }
            Kind::Group(inner) => self.plan(inner).map(|plan| plan.spanning(span)),
            Kind::Negative(inner) => {
                self.apply(Plan::constant(Number::ZERO, span), Operator::Subtract, self.plan(inner)?)
            }
            Kind::Chain(first, links) => self.chain(first, links),
            Kind::Call(function, arguments) => self.call(*function, self.each(arguments)?, span),
            Kind::Aggregate(aggregate, terms) => self.aggregate(*aggregate, terms, span),
            Kind::If(parts) => {
                let [condition, yes, no] = &**parts;
                self.select(self.truth(self.plan(condition)?)?, &[no, yes], span, |planner, branch| {
                    planner.plan(branch)
                })
            }
            Kind::Switch { subject, cases, default } => {
                let compared = self.each([&**subject].into_iter().chain(cases.iter().map(|[key, _]| key)))?;
                let branches: Vec<_> = cases.iter().map(|[_, value]| value).chain([&**default]).collect();
                self.select(
                    self.call(Function::Position, compared, span)?,
                    &branches,
                    span,
                    |planner, branch| planner.plan(branch),
                )
            }
            Kind::Weighted(options) => {
                let chooser =
                    self.random(Recipe::Choice, self.each(options.iter().map(|[_, weight]| weight))?, span)?;
                self.select(chooser, options, span, |planner, [value, _]| planner.plan(value))
            }
            Kind::Dice(dice) => {
                let operands = self.each(&dice.operands)?;
                if self.reachability < Reachability::Never {
                    check_enough_dice(dice, &operands)?;
                }
                self.random(Recipe::Pool(dice.shape.clone()), operands, span)
            }
            Kind::Distribution(family, given) => {
                let operands = self.each(given.iter().map(|(_, value)| value))?;
                let recipe =
                    Recipe::draw(*family, given.iter().map(|(parameter, _)| *parameter).collect(), &operands);
                let plan = self.random(recipe, operands, span)?;
                let decimal = *family != Family::Binomial && !plan.bounds.whole;
                Ok(plan.with_decimal(decimal))
            }
        }
    }

    fn each<'e>(self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Plan>> {
        exprs.into_iter().map(|expr| self.plan(expr)).collect()
    }

    /// Refuses a fault that is at most `refused` out of reachability. Any other waits for the roller.
    fn fail(self, fault: Fault, span: Span, refused: Reachability) -> Result<Plan> {
        if self.reachability <= refused {
            return Err(Error::at(span, fault));
        }
        Ok(Plan::new(Node::Fail(fault), span, Bounds::ZERO, Cost::fixed(1.0)))
    }

    fn fail_if_reachable(self, fault: Fault, span: Span) -> Result<Plan> {
        self.fail(fault, span, Reachability::Sometimes)
    }

    fn folded(self, value: Result<Number, Fault>, span: Span) -> Result<Plan> {
        value.map_or_else(
            |fault| self.fail(fault, span, Reachability::Always),
            |value| Ok(Plan::constant(value, span)),
        )
    }

    fn chain(self, first: &Expr, links: &[(Infix, Expr)]) -> Result<Plan> {
        if let Some((logic @ (Infix::And | Infix::Or), _)) = links.first() {
            let operands: Vec<_> =
                [first].into_iter().chain(links.iter().map(|(_, operand)| operand)).collect();
            return self.logic(*logic, &operands);
        }
        links.iter().try_fold(self.plan(first)?, |left, (infix, right)| {
            let operator = infix.operator();
            let operand = self.plan(right)?;
            if let (Operator::Compare(how), Some(dice)) = (operator, first.last_pool()) {
                let operands = dice.operands.iter().map(|operand| self.outline(operand)).collect::<Vec<_>>();
                Compared { left: first, dice, how, right }.check(&operands, operand.bounds)?;
            }
            self.apply(left, operator, operand)
        })
    }

    /// The bounds of a pool's number. Planning nested dice again would double the work at each level.
    fn outline(self, operand: &Expr) -> Bounds {
        let plan = (!operand.is_random()).then(|| self.plan(operand).ok()).flatten();
        plan.map_or(Bounds::ANY, |plan| plan.bounds)
    }

    fn apply(self, left: Plan, operator: Operator, operand: Plan) -> Result<Plan> {
        let span = left.span.to(operand.span);
        let decimal = !matches!(operator, Operator::Compare(_)) && (left.decimal || operand.decimal);
        match (left.to_constant(), operator, operand.to_constant()) {
            (Some(left), _, Some(right)) => {
                return Ok(self.folded(left.apply(operator, right), span)?.with_decimal(decimal));
            }
            (_, Operator::Divide | Operator::Remainder, Some(zero)) if zero == Number::ZERO => {
                return self.folded(Err(Fault::DivisionByZero), span);
            }
            _ => {}
        }
        let bounds = left.bounds.apply(operator, operand.bounds);
        let cost = left.cost + operand.cost + Cost::fixed(operator.work() as f64);
        let (first, mut links) = match left.node {
            Node::Chain(first, links) => (first, links),
            _ => (Box::new(left), Vec::new()),
        };
        links.push(Link { operator, operand, bounds });
        Ok(Plan::new(Node::Chain(first, links), span, bounds, cost).with_decimal(decimal))
    }

    /// 1 for anything but 0.
    fn truth(self, plan: Plan) -> Result<Plan> {
        if plan.bounds.union(Bounds::TRUTH) == Bounds::TRUTH {
            return Ok(plan.with_decimal(false));
        }
        let zero = Plan::constant(Number::ZERO, plan.span);
        self.apply(plan, Operator::Compare(Comparison::Unequal), zero)
    }

    /// Splits a chain of `&&` or `||` in halves, so that its length does not become depth.
    fn logic(self, logic: Infix, operands: &[&Expr]) -> Result<Plan> {
        if let [only] = operands {
            return self.truth(self.plan(only)?);
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let span = left[0].span.to(right[right.len() - 1].span);
        self.select(self.logic(logic, left)?, &[false, true], span, |planner, &holds| {
            match logic == Infix::And {
                undecided if undecided == holds => planner.logic(logic, right),
                _ => Ok(Plan::constant(i64::from(holds).into(), span)),
            }
        })
    }

    fn select<Branch>(
        self,
        chooser: Plan,
        branches: &[Branch],
        span: Span,
        plan: impl Fn(Self, &Branch) -> Result<Plan>,
    ) -> Result<Plan> {
        let chosen = chooser.to_constant().and_then(Number::to_count).map(|index| index as usize);
        let reachability = |index| match chosen {
            Some(chosen) if chosen == index => self.reachability,
            Some(_) => Reachability::Never,
            None => self.reachability.max(Reachability::Sometimes),
        };
        let plans = branches
            .iter()
            .enumerate()
            .map(|(index, branch)| plan(Self { reachability: reachability(index), ..self }, branch));
        let mut branches = plans.collect::<Result<Vec<_>>>()?;
        if let Some(chosen) = chosen {
            return Ok(branches.swap_remove(chosen));
        }
        let bounds =
            branches.iter().map(|branch| branch.bounds).reduce(Bounds::union).unwrap_or(Bounds::ZERO);
        let cost = branches.iter().map(|branch| branch.cost).reduce(Cost::either).unwrap_or_default();
        let (cost, decimal) = (chooser.cost + cost + Cost::fixed(1.0), any_decimal(&branches));
        Ok(Plan::new(Node::Select(Box::new(chooser), branches), span, bounds, cost).with_decimal(decimal))
    }

    fn call(self, function: Function, arguments: Vec<Plan>, span: Span) -> Result<Plan> {
        let makes_whole = matches!(
            (function, arguments.len()),
            (Function::Round(_), 1) | (Function::Not | Function::Position, _)
        );
        let decimal = any_decimal(&arguments) && !makes_whole;
        if let Some([x, others @ ..]) = constants(&arguments).as_deref() {
            return Ok(self.folded(function.call(*x, others), span)?.with_decimal(decimal));
        }
        let bounds = arguments[0].bounds.call(function, arguments.len() - 1);
        let cost = total_cost(&arguments) + Cost::fixed(function.work() as f64);
        Ok(Plan::new(Node::Call(function, arguments), span, bounds, cost).with_decimal(decimal))
    }

    fn aggregate(self, aggregate: Aggregate, terms: &[Term], span: Span) -> Result<Plan> {
        let values = self.each(terms.iter().map(|term| &term.value))?;
        let operator = aggregate.operator();
        if terms.iter().all(|term| term.times.is_none()) {
            let mut values = values.into_iter();
            let first = values.next().unwrap_or_else(|| Plan::constant(Number::ZERO, span));
            let gathered = values.try_fold(first, |left, value| self.apply(left, operator, value))?;
            let gathered = match aggregate {
                Aggregate::Average => {
                    self.apply(gathered, Operator::Divide, Plan::constant((terms.len() as i64).into(), span))?
                }
                _ => gathered,
            };
            return Ok(gathered.spanning(span));
        }
        let count = |term: &Term| {
            term.times.as_ref().map_or(Ok(Plan::constant(Number::ONE, span)), |times| self.plan(times))
        };
        let counts = terms.iter().map(count).collect::<Result<Vec<_>>>()?;
        if counts.iter().all(|count| count.to_constant() == Some(Number::ZERO)) {
            return self.folded(aggregate.of_nothing(), span);
        }
        let mut cost = total_cost(&counts);
        let mut sum = Bounds::ZERO;
        for (count, value) in counts.iter().zip(&values) {
            if let Some(Err(fault)) = count.to_constant().map(repeat_count) {
                return self.fail_if_reachable(fault, count.span);
            }
            let dice = Estimate::exactly(f64::from(value.cost.stands_for_a_die()));
            cost = cost
                + (value.cost + Cost { dice, work: Estimate::exactly(1.0) })
                    * Estimate::counting(count.bounds);
            sum = sum.apply(Operator::Add, value.bounds.apply(Operator::Multiply, count.bounds.as_count()));
        }
        let any = values.iter().map(|value| value.bounds).reduce(Bounds::union).unwrap_or(Bounds::ZERO);
        let (gathered, bounds) = match aggregate {
            Aggregate::Sum => (sum.union(any), sum),
            Aggregate::Average => (sum.union(any), Bounds::new(any.low, any.high, false)),
            Aggregate::Min | Aggregate::Max => (any, any),
        };
        let decimal = any_decimal(&values);
        Ok(Plan::new(Node::Aggregate { aggregate, counts, values, gathered }, span, bounds, cost)
            .with_decimal(decimal))
    }

    fn random(self, recipe: Recipe, operands: Vec<Plan>, span: Span) -> Result<Plan> {
        let resolved = match constants(&operands).map(|numbers| recipe.resolve(&numbers)).transpose() {
            Ok(resolved) => resolved,
            Err(fault) => return self.fail_if_reachable(fault, span),
        };
        let (bounds, cost) = recipe.estimate(&operands, resolved.as_ref());
        Ok(match resolved {
            Some(randomness) => Plan::new(Node::Random(Box::new(randomness)), span, bounds, cost),
            None => {
                let work = recipe.work(operands.len()) as f64;
                let cost = cost
                    + total_cost(&operands)
                    + Cost::of_work(Estimate { least: 0.0, usual: 1.0, most: work });
                Plan::new(Node::Computed(Box::new(recipe), operands), span, bounds, cost)
            }
        })
    }
}
