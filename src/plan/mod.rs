//! Syntax tree to checked plan. The roller and the odds both work from the plan.
//!
//! Constants are folded, and each node's bounds and cost are worked out once, here.

mod bounds;
mod build;
mod cost;
pub mod faces;
pub mod pool;
mod pool_bounds;
mod pool_checks;
mod random;
pub mod sampler;
mod scope;

pub use bounds::Bounds;
pub use cost::{Cost, Estimate};
pub use random::{Randomness, Recipe};
pub use scope::{Scope, variable_name};

use crate::diagnostic::Span;
use crate::number::{Fault, Function, Number, Operator};
use crate::syntax::tree::Aggregate;

#[derive(Clone, Debug)]
pub struct Plan {
    pub node: Node,
    pub span: Span,
    pub bounds: Bounds,
    pub cost: Cost,
    /// Whether a decimal point went into it, which makes `~` continuous.
    pub decimal: bool,
}

#[derive(Clone, Debug)]
pub enum Node {
    Constant(Number),
    /// A variable that differs from result to result.
    Column(usize),
    /// A fault in a branch that may never be taken.
    Fail(Fault),
    Chain(Box<Plan>, Vec<Link>),
    Call(Function, Vec<Plan>),
    /// Each of the values is repeated as often as its count says.
    Aggregate {
        aggregate: Aggregate,
        counts: Vec<Plan>,
        values: Vec<Plan>,
        gathered: Bounds,
    },
    /// The first plan gives the index of the only branch that is rolled.
    Select(Box<Plan>, Vec<Plan>),
    Random(Box<Randomness>),
    /// Dice or a distribution whose own numbers are rolled first.
    Computed(Box<Recipe>, Vec<Plan>),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub operator: Operator,
    pub operand: Plan,
    /// The bounds of the chain up to here.
    pub bounds: Bounds,
}

impl Plan {
    fn new(node: Node, span: Span, bounds: Bounds, cost: Cost) -> Self {
        Self { node, span, bounds, cost, decimal: false }
    }

    pub fn constant(value: Number, span: Span) -> Self {
        Self::new(Node::Constant(value), span, Bounds::exactly(value), Cost::fixed(1.0))
    }

    pub fn column(index: usize, bounds: Bounds) -> Self {
        Self::new(Node::Column(index), Span::default(), bounds, Cost::fixed(1.0))
    }

    /// Takes in the brackets around it. Dice keep their own span, which is what `--show` lists.
    fn spanning(self, span: Span) -> Self {
        if matches!(self.node, Node::Random(_) | Node::Computed(..)) { self } else { Self { span, ..self } }
    }

    pub fn with_decimal(self, decimal: bool) -> Self {
        Self { decimal, ..self }
    }

    pub fn to_constant(&self) -> Option<Number> {
        match self.node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Whether it reads any of the columns that pass the test.
    pub fn reads(&self, test: &impl Fn(usize) -> bool) -> bool {
        self.has(&|node| matches!(node, Node::Column(index) if test(*index)))
    }

    /// Whether, going by bounds alone, it could divide by zero or take the root of a negative.
    pub fn may_fail(&self) -> bool {
        let may_be_zero = |Bounds { low, high, whole }| whole && low <= 0.0 && high >= 0.0;
        self.has(&|node| match node {
            Node::Chain(_, links) => links.iter().any(|link| {
                matches!(link.operator, Operator::Divide | Operator::Remainder)
                    && may_be_zero(link.operand.bounds)
            }),
            Node::Call(Function::Sqrt, arguments) => arguments[0].bounds.low < 0.0,
            Node::Call(Function::Log | Function::Log10, arguments) => {
                arguments[0].bounds.low < 0.0 || may_be_zero(arguments[0].bounds)
            }
            node => matches!(node, Node::Fail(_)),
        })
    }

    fn has(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|part| part.has(test));
        test(&self.node)
            || match &self.node {
                Node::Column(_) | Node::Constant(_) | Node::Fail(_) | Node::Random(_) => false,
                Node::Chain(first, links) => {
                    first.has(test) || links.iter().any(|link| link.operand.has(test))
                }
                Node::Call(_, parts) | Node::Computed(_, parts) => any(parts),
                Node::Aggregate { counts, values, .. } => any(counts) || any(values),
                Node::Select(chooser, branches) => chooser.has(test) || any(branches),
            }
    }
}

/// The values of the plans, if all are constant.
pub fn constants(plans: &[Plan]) -> Option<Vec<Number>> {
    plans.iter().map(Plan::to_constant).collect()
}

/// How often `times#…` repeats.
pub fn repeat_count(times: Number) -> Result<u64, Fault> {
    times.to_count().ok_or(Fault::Impossible(&[
        "a number of repeats, columns or rows must be whole, and 0 or more",
        "round it, as in max(0, floor(…))",
    ]))
}

impl Aggregate {
    pub fn operator(self) -> Operator {
        match self {
            Self::Min => Operator::Min,
            Self::Max => Operator::Max,
            Self::Sum | Self::Average => Operator::Add,
        }
    }

    /// The value when every repeat count is 0.
    pub fn of_nothing(self) -> Result<Number, Fault> {
        match self {
            Self::Sum => Ok(Number::ZERO),
            _ => Err(Fault::Impossible(&[
                "min, max and average need at least one value",
                "repeat it once or more",
            ])),
        }
    }
}
