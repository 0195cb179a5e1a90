//! A pool as it is written, and what its modifiers come to.
//!
//! [`Modifiers::push`] is the one place that gives a modifier its meaning and its defaults.

use std::sync::Arc;

use super::tree::Expr;
use crate::diagnostic::Span;
use crate::number::{Comparison, Operator};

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
    pub modifiers: Modifiers,
}

#[derive(Clone, Debug)]
pub enum Sides {
    Numbered(Operand),
    Fate,
    Listed(Arc<[i64]>),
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

/// Each die is rerolled, then exploded, and then the steps apply in order.
#[derive(Clone, Debug, Default)]
pub struct Modifiers {
    /// For messages, and for the checks on how a roll looks.
    pub written: Vec<Modifier>,
    pub reroll: Option<(Reroll, Vec<Test>)>,
    pub explode: Option<(Explosion, Vec<Test>)>,
    pub steps: Vec<(Step, Span)>,
}

/// How a die is compared, and with what.
pub type Test = (Comparison, Argument);

/// A modifier's number, or what stands in when it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Operand(Operand),
    Fixed(i64),
    LowestFace,
    HighestFace,
    HalfHighestFace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Keep { lowest: Argument, highest: Argument },
    Drop(End, Argument),
    Each(Rule, Argument),
}

/// What a step does to one die, given the step's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Filter(Comparison),
    Change(Operator),
    Count(Comparison),
}

impl Modifier {
    /// How a reroll, an explosion or a count compares a die with its number.
    pub fn test(&self) -> Comparison {
        let is_reroll = matches!(self.action, Action::Reroll(_));
        self.comparison.unwrap_or(if is_reroll { Comparison::Equal } else { Comparison::AtLeast })
    }

    pub fn throws_dice(&self) -> bool {
        matches!(self.action, Action::Reroll(_) | Action::Explode(_))
    }
}

impl Argument {
    pub const NONE: Self = Self::Fixed(0);
}

impl Modifiers {
    pub fn push(&mut self, modifier: Modifier) {
        self.written.push(modifier);
        let or = |default| modifier.operand.map_or(default, Argument::Operand);
        let number = or(Argument::Fixed(1));
        let step = match modifier.action {
            Action::Reroll(reroll) => {
                return self
                    .reroll
                    .get_or_insert((reroll, Vec::new()))
                    .1
                    .push((modifier.test(), or(Argument::LowestFace)));
            }
            Action::Explode(explosion) => {
                let test = (modifier.test(), or(Argument::HighestFace));
                return self.explode.get_or_insert((explosion, Vec::new())).1.push(test);
            }
            Action::Keep(end) => match (end, self.steps.last_mut()) {
                // One keep from each end makes one step.
                (End::Lowest, Some((Step::Keep { lowest: other @ Argument::NONE, .. }, span)))
                | (End::Highest, Some((Step::Keep { highest: other @ Argument::NONE, .. }, span))) => {
                    (*other, *span) = (number, span.to(modifier.span));
                    return;
                }
                (End::Lowest, _) => Step::Keep { lowest: number, highest: Argument::NONE },
                (End::Highest, _) => Step::Keep { lowest: Argument::NONE, highest: number },
            },
            Action::Drop(end) => Step::Drop(end, number),
            Action::Filter(how) => Step::Each(Rule::Filter(how), or(Argument::HalfHighestFace)),
            Action::Change(operator) => Step::Each(Rule::Change(operator), number),
            Action::Count => Step::Each(Rule::Count(modifier.test()), number),
        };
        self.steps.push((step, modifier.span));
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        self.steps.iter().map(|(step, _)| *step)
    }

    pub fn explosion(&self) -> Option<Explosion> {
        self.explode.as_ref().map(|(explosion, _)| *explosion)
    }

    /// Whether its explosions add dice of their own.
    pub fn adds_dice(&self) -> bool {
        matches!(self.explosion(), Some(Explosion::Once | Explosion::Chained))
    }

    pub fn is_counted(&self) -> bool {
        self.steps().any(|step| matches!(step, Step::Each(Rule::Count(_), _)))
    }
}

/// What can be told of a pool from the numbers that are written out.
impl Dice {
    pub fn written_count(&self) -> Option<i64> {
        self.operands[self.shape.count].written_number()
    }

    pub fn written_number(&self, modifier: &Modifier) -> Option<i64> {
        self.operands[modifier.operand?].written_number()
    }

    /// The most of the original dice that the modifiers before `offset` leave.
    pub fn written_kept(&self, offset: usize) -> Option<i64> {
        let number = |argument| match argument {
            Argument::Operand(operand) => self.operands[operand].written_number(),
            Argument::Fixed(number) => Some(number),
            _ => None,
        };
        let steps = self.shape.modifiers.steps.iter().take_while(|(_, span)| span.start < offset);
        steps.fold(self.written_count(), |there, (step, _)| match *step {
            Step::Keep { lowest, highest } => number(lowest)?.checked_add(number(highest)?),
            Step::Drop(_, dropped) => there?.checked_sub(number(dropped)?),
            Step::Each(..) => there,
        })
    }

    /// Whether just one die reaches the modifier.
    pub fn is_one_die(&self, modifier: &Modifier) -> bool {
        !self.shape.modifiers.adds_dice() && self.written_kept(modifier.span.start) == Some(1)
    }
}
