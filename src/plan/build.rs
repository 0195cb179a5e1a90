//! One plan node for each kind of expression.

use std::sync::Arc;

use super::expansion::Expansions;
use super::names::Local;
use super::pool_checks::{Compared, check_enough_dice};
use super::{
    Bounds, Cost, Estimate, Link, Node, Plan, Recipe, Resources, Rewording, Scope, check_distinct, constants,
    repeat_count,
};
use crate::diagnostic::{Error, Result, Span};
use crate::number::{Arithmetic, Comparison, Fault, Function, Number, Operator, Rounding};
use crate::syntax::distribution::Family;
use crate::syntax::tree::{Aggregate, Definition, Expr, Infix, Kind, Term};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("`{0}` is text, and cannot be used as a number")]
#[diagnostic(help("name the roll that it came from, and use that; text is compared with == or !="))]
struct TextAsNumber(String);

/// What a planner needs from the run that it plans for.
pub trait Environment {
    fn scope(&mut self) -> &mut Scope;
    fn resources(&mut self) -> &mut Resources;
    /// A draw from the table that a link names.
    fn draw(&mut self, link: &str, span: Span) -> Result<Plan>;
    fn definition(&mut self, name: &str, span: Span) -> Result<Arc<Definition>>;
    /// What reads a column of the row before, which is of the same kind as `first`.
    fn previous(&mut self, name: &str, first: &Plan, span: Span) -> Result<Plan>;
}

/// The environment of a roll that refers to nothing.
#[derive(Default)]
struct Empty(Scope, Resources);

impl Environment for Empty {
    fn scope(&mut self) -> &mut Scope {
        &mut self.0
    }

    fn resources(&mut self) -> &mut Resources {
        &mut self.1
    }

    fn draw(&mut self, _: &str, span: Span) -> Result<Plan> {
        Err(Error::plain("a link cannot stand here", "use dice").with_span(span))
    }

    fn previous(&mut self, _: &str, _: &Plan, span: Span) -> Result<Plan> {
        Err(Error::plain("`prev` cannot stand here", "use dice").with_span(span))
    }

    fn definition(&mut self, _: &str, span: Span) -> Result<Arc<Definition>> {
        Err(Error::plain("a named roll cannot stand here", "use dice").with_span(span))
    }
}

impl Plan {
    /// For a roll without variables or links.
    pub fn standalone(expr: &Expr) -> Result<Self> {
        let mut environment = Empty::default();
        let mut planner = Planner::new(&mut environment);
        planner.number(expr).and_then(|plan| planner.within_limits(plan))
    }
}

/// Whether the roller gets to an expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reachability {
    Always,
    Sometimes,
    Never,
}

pub struct Planner<'a> {
    pub(super) environment: &'a mut dyn Environment,
    pub(super) reachability: Reachability,
    pub(super) locals: Vec<Local>,
    pub(super) expansions: Expansions,
}

pub(super) fn total_cost<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Cost {
    plans.into_iter().map(|plan| plan.cost).sum()
}

pub(super) fn any_decimal(plans: &[Plan]) -> bool {
    plans.iter().any(|plan| plan.decimal)
}

impl<'a> Planner<'a> {
    pub fn new(environment: &'a mut dyn Environment) -> Self {
        Self {
            environment,
            reachability: Reachability::Always,
            locals: Vec::new(),
            expansions: Expansions::default(),
        }
    }

    /// Refuses a plan of which every result would pass a limit.
    pub fn within_limits(&mut self, plan: Plan) -> Result<Plan> {
        plan.cost.check(self.environment.resources().limits).map_err(|limit| Error::at(plan.span, limit))?;
        Ok(plan)
    }

    /// A number or a text.
    pub fn value(&mut self, expr: &Expr) -> Result<Plan> {
        self.deeper(expr.span, |planner| planner.node(expr))
    }

    fn node(&mut self, expr: &Expr) -> Result<Plan> {
        let span = expr.span;
        match &expr.kind {
            Kind::Number { value, decimal_point } => {
                Ok(Plan::constant(*value, span).with_decimal(*decimal_point))
            }
            Kind::Variable { source: None, name, .. } if let Some(local) = self.find_local(name, span) => {
                Ok(local)
            }
            Kind::Variable { source, name, default } => {
                let (scope, only_set) = (self.environment.scope(), self.expansions.is_inside());
                let qualified = source
                    .as_ref()
                    .and_then(|source| scope.find(&format!("{source}:{name}"), only_set, span));
                match (qualified.or_else(|| scope.find(name, only_set, span)), default) {
                    (Some(found), _) => Ok(found),
                    (None, Some(default)) => self.value(default),
                    (None, None) => Err(self.environment.scope().unset(name, only_set, span)),
                }
            }
            Kind::Link(link) if self.mentions_local(link) => Err(Error::plain(
                "a link cannot use a name from inside brackets",
                "give the name at the start of the line, or in a sheet's column",
            )
            .with_span(span)),
            Kind::Link(link) => self.environment.draw(link, span),
            Kind::Group(inner) => self.value(inner).map(|plan| plan.spanning(span)),
            Kind::Negative(inner) => {
                let inner = self.number(inner)?;
                self.apply(Plan::constant(Number::ZERO, span), Operator::Subtract, inner)
            }
            Kind::Chain(first, links) => self.chain(first, links),
            Kind::Call(function, arguments) => {
                self.each(arguments).and_then(|arguments| self.call(*function, arguments, span))
            }
            Kind::Aggregate(aggregate, terms) => self.aggregate(*aggregate, terms, span),
            Kind::If(cases, default) => self.conditional(cases, default, span),
            Kind::Switch { subject, cases, default } => {
                let branches: Vec<_> = cases.iter().map(|[_, value]| value).chain([&**default]).collect();
                let subject = self.value(subject)?;
                let position = self.position(subject, cases.iter().map(|[key, _]| key), span)?;
                self.select(position, &branches, span, |planner, branch| planner.value(branch))
            }
            Kind::Pick(options) => {
                let chooser = self.random(
                    Recipe::Choice,
                    vec![Plan::constant(Number::ONE, span); options.len()],
                    span,
                )?;
                self.select(chooser, options, span, |planner, option| planner.value(option))
            }
            Kind::Let(bindings, body) => check_distinct(bindings).and_then(|()| self.named(bindings, body)),
            Kind::Use(name, arguments) => self.expand(name, arguments, span),
            Kind::Pool(terms) => self.join(terms, span),
            Kind::Modified(modified) => self.modified(modified, span),
            Kind::Ask(question, pool) => self.ask(*question, pool, span),
            Kind::Text(parts) => self.text(parts, span),
            Kind::Capital(text) => Ok(self.value(text)?.reworded(Rewording::Capital)),
            Kind::Signed(number) => self.signed(number, span),
            Kind::Unique(term) => self.unique(term, span),
            Kind::Previous(name, first) => {
                let first = self.value(first)?;
                let branches = [self.environment.previous(name, &first, span)?, first];
                let is_first = self.apply(
                    Plan::row_number(),
                    Operator::Compare(Comparison::Equal),
                    Plan::constant(Number::ONE, span),
                )?;
                self.select(is_first, &branches, span, |_, branch| Ok(branch.clone()))
            }
            Kind::Weighted(options) => {
                let chooser = self.choice(options.iter().map(|[_, weight]| weight), span)?;
                self.select(chooser, options, span, |planner, [value, _]| planner.value(value))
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
                let parameters = given.iter().map(|(parameter, _)| *parameter).collect();
                let recipe =
                    Recipe::draw(*family, parameters, &operands, self.environment.scope().fixed_columns);
                let plan = self.random(recipe, operands, span)?;
                let decimal = *family != Family::Binomial && !plan.bounds.whole;
                Ok(plan.with_decimal(decimal))
            }
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Plan> {
        self.number_or_pool(expr).map(Plan::without_dice)
    }

    /// The count of a term.
    pub(super) fn times(&mut self, times: Option<&Expr>, span: Span) -> Result<Plan> {
        times.map_or(Ok(Plan::constant(Number::ONE, span)), |times| self.number(times))
    }

    pub(super) fn number_or_pool(&mut self, expr: &Expr) -> Result<Plan> {
        match self.value(expr)? {
            text if text.is_text() => Err(Error::at(expr.span, TextAsNumber(expr.to_string()))),
            number => Ok(number),
        }
    }

    /// What stands between braces. Repeats have commas between them.
    pub fn term(&mut self, Term { times, value }: &Term) -> Result<Plan> {
        let Some(times) = times else { return self.value(value) };
        let separator = self.environment.resources().literal(", ");
        Ok(Plan::list(self.number(times)?, self.value(value)?, separator, times.span.to(value.span)))
    }

    pub fn rounded(&mut self, number: Plan, places: u32, rounding: Rounding) -> Result<Plan> {
        let span = number.span;
        let places = (places > 0).then(|| Plan::constant(i64::from(places).into(), span));
        self.call(Function::Round(rounding), [number].into_iter().chain(places).collect(), span)
    }

    pub(super) fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Plan>> {
        exprs.into_iter().map(|expr| self.number(expr)).collect()
    }

    /// A fault is refused now if the roller is at least this sure to get there. Otherwise it is
    /// planned, and raised only in a result that does get there.
    fn fail(&mut self, fault: Fault, span: Span, refused: Reachability) -> Result<Plan> {
        if self.reachability <= refused {
            return Err(Error::at(span, fault));
        }
        Ok(Plan { span, ..Plan::failing(fault) })
    }

    pub(super) fn fail_if_reachable(&mut self, fault: Fault, span: Span) -> Result<Plan> {
        self.fail(fault, span, Reachability::Sometimes)
    }

    fn folded(&mut self, value: Result<Number, Fault>, span: Span) -> Result<Plan> {
        value
            .map(|value| Plan::constant(value, span))
            .or_else(|fault| self.fail(fault, span, Reachability::Always))
    }

    fn chain(&mut self, first: &Expr, links: &[(Infix, Expr)]) -> Result<Plan> {
        if let Some((logic @ (Infix::And | Infix::Or), _)) = links.first() {
            let operands: Vec<_> =
                [first].into_iter().chain(links.iter().map(|(_, operand)| operand)).collect();
            return self.logic(*logic, &operands);
        }
        let start = self.value(first)?;
        match links {
            _ if !start.is_text() => {}
            [
                (
                    Infix::Arithmetic(Operator::Compare(how @ (Comparison::Equal | Comparison::Unequal))),
                    other,
                ),
            ] => {
                let span = first.span.to(other.span);
                let position = self.position(start, [other], span)?;
                return self.apply(position, Operator::Compare(*how), Plan::constant(Number::ZERO, span));
            }
            _ => return Err(Error::at(first.span, TextAsNumber(first.to_string()))),
        }
        let lefts = [first].into_iter().chain(links.iter().map(|(_, operand)| operand));
        lefts
            .zip(links)
            .try_for_each(|(left, (infix, right))| self.check_doubled_minus(left, *infix, right))?;
        links.iter().try_fold(start.without_dice(), |left, (infix, right)| {
            let operator = infix.operator();
            let operand = self.number(right)?;
            if let (Operator::Compare(how), Some(dice)) = (operator, first.last_pool()) {
                let operands = dice.operands.iter().map(|operand| self.outline(operand)).collect::<Vec<_>>();
                Compared { left: first, dice, how, right }.check(&operands, operand.bounds)?;
            }
            self.apply(left, operator, operand)
        })
    }

    /// The bounds of a pool's number. Planning nested dice again would double the work at each level.
    fn outline(&mut self, operand: &Expr) -> Bounds {
        let has_pool = operand.is_random() || operand.contains(&|kind| matches!(kind, Kind::Let(..)));
        let plan = (!has_pool).then(|| self.number(operand).ok()).flatten();
        plan.map_or(Bounds::ANY, |plan| plan.bounds)
    }

    pub fn apply(&mut self, left: Plan, operator: Operator, operand: Plan) -> Result<Plan> {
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

    pub(super) fn call(&mut self, function: Function, arguments: Vec<Plan>, span: Span) -> Result<Plan> {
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

    fn aggregate(&mut self, aggregate: Aggregate, terms: &[Term], span: Span) -> Result<Plan> {
        let values = terms.iter().map(|term| self.number_or_pool(&term.value)).collect::<Result<Vec<_>>>()?;
        self.check_not_one_pool(aggregate, terms, &values, span)?;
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
        let counts =
            terms.iter().map(|term| self.times(term.times.as_ref(), span)).collect::<Result<Vec<_>>>()?;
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

    pub(super) fn random(&mut self, recipe: Recipe, operands: Vec<Plan>, span: Span) -> Result<Plan> {
        let resolved = match constants(&operands).map(|numbers| recipe.resolve(&numbers)).transpose() {
            Ok(resolved) => resolved,
            Err(fault) => return self.fail_if_reachable(fault, span),
        };
        let (bounds, cost) = recipe.estimate(&operands, resolved.as_ref());
        let kind = recipe.kind(&operands);
        let plan = match resolved {
            Some(randomness) => Plan::new(Node::Random(Box::new(randomness)), span, bounds, cost),
            None => {
                let work = recipe.work(operands.len()) as f64;
                let cost = cost
                    + total_cost(&operands)
                    + Cost::of_work(Estimate { least: 0.0, usual: 1.0, most: work });
                Plan::new(Node::Computed(Box::new(recipe), operands), span, bounds, cost)
            }
        };
        Ok(Plan { kind, ..plan })
    }
}
