//! The syntax tree.

use super::distribution::{Family, Parameter};
use crate::diagnostic::Span;
use crate::number::{Comparison, Function, Number, Operator, Rounding};

#[derive(Clone, Debug)]
pub struct Line {
    pub label: Option<Span>,
    pub rolls: Vec<LaidOut>,
}

/// `times#expr;columns x rows`
#[derive(Clone, Debug)]
pub struct LaidOut {
    pub times: Option<Expr>,
    pub expr: Expr,
    pub columns: Option<Expr>,
    pub rows: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number {
        value: Number,
        decimal_point: bool,
    },
    /// `@name`, or `<source:name:default>`, in lower case.
    Variable {
        source: Option<String>,
        name: String,
        default: Option<Box<Expr>>,
    },
    Dice(Box<Dice>),
    Group(Box<Expr>),
    Negative(Box<Expr>),
    /// Operators of one precedence, from left to right. Flat, so that length is not depth.
    Chain(Box<Expr>, Vec<(Infix, Expr)>),
    Call(Function, Vec<Expr>),
    Aggregate(Aggregate, Vec<Term>),
    /// The condition, then the value if it holds, then the value if not.
    If(Box<[Expr; 3]>),
    Switch {
        subject: Box<Expr>,
        cases: Vec<[Expr; 2]>,
        default: Box<Expr>,
    },
    Distribution(Family, Vec<(Parameter, Expr)>),
    /// Each value, then its weight.
    Weighted(Vec<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Arithmetic(Operator),
    /// Times, spelled with the letter.
    X,
    And,
    Or,
    Range,
}

/// The functions that take any number of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Min,
    Max,
    Sum,
    Average,
}

/// An argument that may stand for several: `times#value`.
#[derive(Clone, Debug)]
pub struct Term {
    pub times: Option<Expr>,
    pub value: Expr,
}

/// A pool. Its numbers are kept apart from its shape, which is the same for every result.
#[derive(Clone, Debug)]
pub struct Dice {
    pub shape: Shape,
    pub operands: Vec<Expr>,
}

/// An index into a pool's operands.
pub type Operand = usize;

#[derive(Clone, Debug)]
pub struct Shape {
    pub count: Operand,
    pub sides: Sides,
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Debug)]
pub enum Sides {
    Numbered(Operand),
    Fate,
    Listed(std::sync::Arc<[i64]>),
}

#[derive(Clone, Copy, Debug)]
pub struct Modifier {
    pub action: Action,
    pub spelling: &'static str,
    pub comparison: Option<Comparison>,
    pub operand: Option<Operand>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Reroll(Reroll),
    Explode(Explosion),
    Keep(End),
    Drop(End),
    /// Keeps the dice that compare so.
    Filter(Comparison),
    /// Works on each die: the bulk operators, and `min` and `max`.
    Change(Operator),
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroll {
    Once,
    UntilClear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explosion {
    Once,
    Chained,
    Compounded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Highest,
    Lowest,
}

impl Infix {
    /// For a link of a chain of arithmetic.
    pub fn operator(self) -> Operator {
        if let Self::Arithmetic(operator) = self { operator } else { Operator::Multiply }
    }
}

impl Modifier {
    /// How a reroll, an explosion or a count compares a die with its number.
    pub fn test(&self) -> Comparison {
        let is_reroll = matches!(self.action, Action::Reroll(_));
        self.comparison.unwrap_or(if is_reroll { Comparison::Equal } else { Comparison::AtLeast })
    }
}

impl Shape {
    /// The modifiers that apply from left to right, once the dice have landed.
    pub fn steps(&self) -> impl Iterator<Item = &Modifier> {
        self.modifiers.iter().filter(|step| !matches!(step.action, Action::Reroll(_) | Action::Explode(_)))
    }

    /// The same, each with the next one if the two together keep both ends.
    pub fn paired_steps(&self) -> impl Iterator<Item = (&Modifier, Option<&Modifier>)> {
        let mut steps = self.steps().peekable();
        std::iter::from_fn(move || {
            let step = steps.next()?;
            let is_other_end = |next: &&Modifier| matches!((step.action, next.action), (Action::Keep(one), Action::Keep(other)) if one != other);
            Some((step, steps.next_if(is_other_end)))
        })
    }

    /// Whether its explosions add dice of their own.
    pub fn adds_dice(&self) -> bool {
        matches!(self.explosion(), Some(Explosion::Once | Explosion::Chained))
    }

    pub fn explosion(&self) -> Option<Explosion> {
        self.modifiers.iter().find_map(|modifier| match modifier.action {
            Action::Explode(explosion) => Some(explosion),
            _ => None,
        })
    }
}

impl Dice {
    pub fn is_counted(&self) -> bool {
        self.shape.modifiers.iter().any(|modifier| modifier.action == Action::Count)
    }

    pub fn written_count(&self) -> Option<i64> {
        self.operands[self.shape.count].written_number()
    }

    pub fn written_number(&self, modifier: &Modifier) -> Option<i64> {
        self.operands[modifier.operand?].written_number()
    }

    /// The most of the original dice that the modifiers before `offset` leave, if that is written out.
    pub fn written_kept(&self, offset: usize) -> Option<i64> {
        let number = |step: &Modifier| step.operand.map_or(Some(1), |_| self.written_number(step));
        let steps = self.shape.paired_steps().take_while(|(step, _)| step.span.start < offset);
        steps.fold(self.written_count(), |there, (step, partner)| match step.action {
            Action::Keep(_) => number(step)?.checked_add(partner.map_or(Some(0), number)?),
            Action::Drop(_) => there?.checked_sub(number(step)?),
            _ => there,
        })
    }

    /// Whether just one die reaches the modifier.
    pub fn is_one_die(&self, modifier: &Modifier) -> bool {
        !self.shape.adds_dice() && self.written_kept(modifier.span.start) == Some(1)
    }
}

impl Expr {
    /// Its value, if it is a whole number that is written out.
    pub fn written_number(&self) -> Option<i64> {
        match &self.kind {
            Kind::Number { value, .. } => value.to_i64(),
            Kind::Negative(inner) => inner.written_number()?.checked_neg(),
            _ => None,
        }
    }

    /// Whether it may stand before `#`.
    pub fn can_be_a_count(&self) -> bool {
        matches!(self.kind, Kind::Number { .. } | Kind::Variable { .. } | Kind::Group(_))
    }

    /// The pool that it ends with.
    pub fn last_pool(&self) -> Option<&Dice> {
        match &self.kind {
            Kind::Dice(dice) => Some(dice),
            Kind::Negative(inner) => inner.last_pool(),
            Kind::Chain(_, links) => links.last()?.1.last_pool(),
            _ => None,
        }
    }

    pub fn whole(value: i64, span: Span) -> Self {
        Self { kind: Kind::Number { value: Number::whole(value), decimal_point: false }, span }
    }

    /// Holds when each of them does.
    pub fn all(conditions: Vec<Self>) -> Self {
        let both = |left: Self, right: Self| Self {
            span: left.span,
            kind: Kind::Chain(Box::new(left), vec![(Infix::And, right)]),
        };
        conditions.into_iter().reduce(both).unwrap_or(Self::whole(1, Span::default()))
    }

    pub fn rounded(self, places: u32, rounding: Rounding) -> Self {
        let span = self.span;
        let places = (places > 0).then(|| Self::whole(places.into(), span));
        Self { kind: Kind::Call(Function::Round(rounding), [self].into_iter().chain(places).collect()), span }
    }

    /// Visits the expressions directly inside this one, up to the first that fails.
    pub fn try_each_part<E>(&self, visit: impl FnMut(&Self) -> Result<(), E>) -> Result<(), E> {
        use std::iter::once;
        match &self.kind {
            Kind::Number { .. } => Ok(()),
            Kind::Variable { default, .. } => default.as_deref().into_iter().try_for_each(visit),
            Kind::Dice(dice) => dice.operands.iter().try_for_each(visit),
            Kind::Group(inner) | Kind::Negative(inner) => once(&**inner).try_for_each(visit),
            Kind::Chain(first, rest) => {
                once(&**first).chain(rest.iter().map(|link| &link.1)).try_for_each(visit)
            }
            Kind::Call(_, arguments) => arguments.iter().try_for_each(visit),
            Kind::Aggregate(_, terms) => {
                terms.iter().flat_map(|term| term.times.iter().chain([&term.value])).try_for_each(visit)
            }
            Kind::If(parts) => parts.iter().try_for_each(visit),
            Kind::Switch { subject, cases, default } => {
                once(&**subject).chain(cases.as_flattened()).chain([&**default]).try_for_each(visit)
            }
            Kind::Distribution(_, parameters) => parameters.iter().map(|given| &given.1).try_for_each(visit),
            Kind::Weighted(options) => options.as_flattened().iter().try_for_each(visit),
        }
    }

    /// Whether this expression, or any inside it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Kind) -> bool) -> bool {
        test(&self.kind)
            || self.try_each_part(|part| if part.contains(test) { Err(()) } else { Ok(()) }).is_err()
    }

    /// Whether it has dice or a distribution in it.
    pub fn is_random(&self) -> bool {
        self.contains(&|kind| matches!(kind, Kind::Dice(_) | Kind::Distribution(..) | Kind::Weighted(_)))
    }
}
