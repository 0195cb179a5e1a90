//! A pool with all its numbers known, and what each modifier does.

use super::Bounds;
use super::faces::{Faces, Trigger};
use super::pool_bounds::PoolBounds;
use crate::limits;
use crate::number::{Arithmetic, Cause, Comparison, Fault, Number, Operator};
use crate::syntax::tree::{Action, End, Explosion, Modifier, Reroll, Shape, Sides};

#[derive(Clone, Debug)]
pub struct Pool {
    pub count: u64,
    pub faces: Faces,
    pub reroll: Option<(Reroll, Trigger)>,
    pub explode: Option<(Explosion, Trigger)>,
    pub steps: Vec<Step>,
    /// Holds every number that the pool works with, from faces to total.
    pub working: Bounds,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Select(Selection),
    Each(Rule, Number),
}

#[derive(Clone, Copy, Debug)]
pub enum Selection {
    Keep { lowest: u64, highest: u64 },
    Drop(End, u64),
}

/// What a step does to one die, given the step's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Filter(Comparison),
    Change(Operator),
    Count(Comparison),
}

impl Selection {
    /// How many of `dice` dice stay at the low end, and how many at the high end.
    pub fn ends(self, dice: usize) -> (usize, usize) {
        let at_most = |wanted: u64, there: usize| wanted.min(there as u64) as usize;
        match self {
            Self::Keep { lowest, highest } => {
                let low = at_most(lowest, dice);
                (low, at_most(highest, dice - low))
            }
            Self::Drop(End::Lowest, dropped) => (0, dice - at_most(dropped, dice)),
            Self::Drop(End::Highest, dropped) => (dice - at_most(dropped, dice), 0),
        }
    }
}

impl Rule {
    /// A die that has left the pool is `LOWEST`.
    #[inline(always)]
    pub fn apply<V: Arithmetic>(self, die: V, number: V) -> Result<V, Fault> {
        let after = match self {
            _ if die == V::LOWEST => die,
            Self::Filter(how) if how.holds(die, number) => die,
            Self::Filter(_) => V::LOWEST,
            Self::Change(operator) => die.apply(operator, number)?,
            Self::Count(how) => die.apply(Operator::Compare(how), number)?,
        };
        Ok(after)
    }
}

impl Explosion {
    /// The most dice that one original die can add.
    pub fn limit(self) -> u64 {
        if self == Self::Once { 1 } else { limits::EXPLOSIONS }
    }
}

const BAD_COUNT: Cause =
    &["the number of dice must be whole, and 0 or more", "round it, as in (max(0, floor(…)))d6"];
const BAD_SIDES: Cause = &[
    "a die needs a whole number of sides, 1 or more",
    "write d6, or round the sides, as in d(max(1, floor(…)))",
];
const BAD_KEEP: Cause = &[
    "the number of dice to keep or drop must be whole, and 0 or more",
    "round it, as in k(max(0, floor(…)))",
];
const ENDLESS_REROLL: Cause = &[
    "every face is rerolled, so this pool can never stop",
    "leave a face that stands, or reroll just once with ro",
];
const ENDLESS_EXPLOSION: Cause = &[
    "every face explodes, so this pool can never stop",
    "leave a face that does not, or explode just once with e",
];

impl Pool {
    /// One die that shows any whole number from `low` to `high`.
    pub fn between(low: i64, high: i64) -> Self {
        let working = Bounds::new(low as f64, high as f64, true);
        Self {
            count: 1,
            faces: Faces::Range(low, high),
            reroll: None,
            explode: None,
            steps: Vec::new(),
            working,
        }
    }

    pub fn new(shape: &Shape, operands: &[Number]) -> Result<Self, Fault> {
        let count = operands[shape.count].to_count().ok_or(Fault::Impossible(BAD_COUNT))?;
        let faces = match &shape.sides {
            Sides::Numbered(sides) => {
                let sides = operands[*sides].to_i64().filter(|&sides| sides > 0);
                Faces::Range(1, sides.ok_or(Fault::Impossible(BAD_SIDES))?)
            }
            Sides::Fate => Faces::Range(-1, 1),
            Sides::Listed(faces) => Faces::Listed(faces.clone()),
        };
        let written = Written { faces: &faces, operands };
        let reroll = written.trigger(shape, |action| match action {
            Action::Reroll(reroll) => Some(reroll),
            _ => None,
        });
        let explode = written.trigger(shape, |action| match action {
            Action::Explode(explosion) => Some(explosion),
            _ => None,
        });
        let steps = shape
            .paired_steps()
            .map(|(step, partner)| written.step(step, partner))
            .collect::<Result<_, _>>()?;
        let working = PoolBounds::of(shape, |operand| Bounds::exactly(operands[operand])).working;
        let pool = Self { count, faces, reroll, explode, steps, working };
        pool.check_that_it_stops()?;
        Ok(pool)
    }

    fn check_that_it_stops(&self) -> Result<(), Fault> {
        let is_every_face = |trigger: &Trigger| self.faces.count_in(trigger) == self.faces.count();
        let never_shown = match &self.reroll {
            Some((Reroll::UntilClear, trigger)) if is_every_face(trigger) => {
                return Err(Fault::Impossible(ENDLESS_REROLL));
            }
            Some((Reroll::UntilClear, trigger)) => trigger,
            _ => &Trigger::default(),
        };
        match &self.explode {
            Some((Explosion::Chained | Explosion::Compounded, trigger))
                if is_every_face(&trigger.union(never_shown)) =>
            {
                Err(Fault::Impossible(ENDLESS_EXPLOSION))
            }
            _ => Ok(()),
        }
    }

    /// The steps that each die counts for.
    pub fn work_a_die(&self) -> u64 {
        let steps = |step: &Step| match step {
            Step::Each(Rule::Change(operator), _) => operator.work(),
            _ => 1,
        };
        1 + self.steps.iter().map(steps).sum::<u64>()
    }
}

/// Reads modifiers, and supplies what they leave out.
struct Written<'a> {
    faces: &'a Faces,
    operands: &'a [Number],
}

impl Written<'_> {
    fn number(&self, modifier: &Modifier) -> Number {
        let implied = || match modifier.action {
            Action::Reroll(_) => self.faces.lowest(),
            Action::Explode(_) => self.faces.highest(),
            Action::Filter(_) => self.faces.highest().div_euclid(2),
            _ => 1,
        };
        modifier.operand.map_or_else(|| implied().into(), |operand| self.operands[operand])
    }

    /// Joins all the modifiers of one kind. `None` if no face meets them.
    fn trigger<Kind>(&self, shape: &Shape, kind: fn(Action) -> Option<Kind>) -> Option<(Kind, Trigger)> {
        let modifiers = || shape.modifiers.iter().filter(|modifier| kind(modifier.action).is_some());
        let first = kind(modifiers().next()?.action)?;
        let met =
            modifiers().filter_map(|modifier| self.faces.meeting(modifier.test(), self.number(modifier)));
        let trigger = Trigger::new(met.collect());
        (self.faces.count_in(&trigger) > 0).then_some((first, trigger))
    }

    fn step(&self, modifier: &Modifier, partner: Option<&Modifier>) -> Result<Step, Fault> {
        let dice = |modifier| self.number(modifier).to_count().ok_or(Fault::Impossible(BAD_KEEP));
        let kept_at = |end| {
            let keep =
                [Some(modifier), partner].into_iter().flatten().find(|keep| keep.action == Action::Keep(end));
            keep.map_or(Ok(0), dice)
        };
        let number = self.number(modifier);
        Ok(match modifier.action {
            Action::Drop(end) => Step::Select(Selection::Drop(end, dice(modifier)?)),
            Action::Filter(how) => Step::Each(Rule::Filter(how), number),
            Action::Change(Operator::Divide | Operator::Remainder) if number == Number::ZERO => {
                return Err(Fault::DivisionByZero);
            }
            Action::Change(operator) => Step::Each(Rule::Change(operator), number),
            Action::Count => Step::Each(Rule::Count(modifier.test()), number),
            _ => Step::Select(Selection::Keep {
                lowest: kept_at(End::Lowest)?,
                highest: kept_at(End::Highest)?,
            }),
        })
    }
}
