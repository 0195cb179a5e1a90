//! A pool's bounds and cost, from the bounds of its numbers.

use super::pool::Pool;
use super::{Bounds, Cost, Estimate};
use crate::number::Operator;
use crate::syntax::pool::{Argument, Explosion, Modifiers, Operand, Reroll, Rule, Shape, Sides, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolBounds {
    /// The value of one die.
    pub die: Bounds,
    /// How many dice there are.
    pub count: Bounds,
    /// Holds every number that the pool has worked with.
    widest: Bounds,
    /// How many dice it seldom has more than, however far they could explode.
    usual_count: f64,
}

pub fn faces(shape: &Shape, operand: impl Fn(Operand) -> Bounds) -> Bounds {
    match &shape.sides {
        Sides::Numbered(sides) => Bounds::new(1.0, operand(*sides).high.ceil().max(1.0), true),
        Sides::Fate => Bounds::new(-1.0, 1.0, true),
        Sides::Listed(faces) => faces
            .iter()
            .map(|&face| Bounds::exactly(face.into()))
            .reduce(Bounds::union)
            .unwrap_or(Bounds::ZERO),
    }
}

impl PoolBounds {
    pub fn new(die: Bounds, count: Bounds) -> Self {
        Self { die, count, widest: die, usual_count: count.high }
    }

    pub fn of(shape: &Shape, operand: impl Fn(Operand) -> Bounds) -> Self {
        let (faces, count) = (faces(shape, &operand), operand(shape.count).as_count());
        let explosion = shape.modifiers.explosion();
        let throws = Bounds::new(1.0, 1.0 + explosion.map_or(0, Explosion::limit) as f64, true);
        let thrown = match explosion {
            Some(Explosion::Compounded) => Self::new(faces.apply(Operator::Multiply, throws), count),
            _ => Self {
                usual_count: count.high * throws.high.min(3.0),
                ..Self::new(faces, count.apply(Operator::Multiply, throws))
            },
        };
        thrown.after(&shape.modifiers, operand)
    }

    /// What the steps leave of it.
    pub fn after(mut self, modifiers: &Modifiers, operand: impl Fn(Operand) -> Bounds) -> Self {
        for step in modifiers.steps() {
            let (Self { die, count, .. }, widest) = (self, &mut self.widest);
            let mut number = |argument| {
                let bounds = match argument {
                    Argument::Operand(index) => operand(index),
                    Argument::Fixed(number) => Bounds::exactly(number.into()),
                    _ => *widest,
                };
                *widest = widest.union(bounds);
                bounds
            };
            (self.die, self.count) = match step {
                Step::Keep { lowest, highest } => (
                    die,
                    count
                        .apply(Operator::Min, number(lowest).apply(Operator::Add, number(highest)))
                        .as_count(),
                ),
                Step::Drop(_, dropped) => {
                    (die, count.apply(Operator::Subtract, number(dropped).as_count()).as_count())
                }
                Step::Each(rule, argument) => match (rule, number(argument)) {
                    (Rule::Filter(_), _) => (die, Bounds { low: 0.0, ..count }),
                    (Rule::Change(operator), by) => (die.apply(operator, by), count),
                    (Rule::Count(_), _) => (Bounds::TRUTH, count),
                },
            };
            self.widest = self.widest.union(self.die);
        }
        self
    }

    pub fn repeated(self, times: Bounds) -> Self {
        let times = times.as_count();
        Self {
            count: self.count.apply(Operator::Multiply, times),
            usual_count: self.usual_count * times.high,
            widest: self.working(),
            ..self
        }
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            die: self.die.union(other.die),
            count: self.count.apply(Operator::Add, other.count),
            widest: self.working().union(other.working()),
            usual_count: self.usual_count + other.usual_count,
        }
    }

    /// How many dice there are to look at.
    pub fn size(self) -> Estimate {
        Estimate {
            least: self.count.low,
            usual: self.usual_count.min(self.count.high),
            most: self.count.high,
        }
    }

    pub fn total(self) -> Bounds {
        self.die.apply(Operator::Multiply, self.count)
    }

    /// Holds every number from the faces to the total.
    pub fn working(self) -> Bounds {
        self.widest.union(self.total())
    }
}

/// `pool` is there if the numbers are known already.
pub fn cost(shape: &Shape, operand: impl Fn(Operand) -> Bounds, pool: Option<&Pool>) -> Cost {
    let sides = if let Sides::Listed(faces) = &shape.sides {
        faces.len() as f64
    } else {
        faces(shape, &operand).high + 2.0
    };
    // For each throw, how many it takes to get one that stands, and one that does not explode.
    let (rerolls, explosions) = pool.map_or((sides, sides), |pool| {
        let all = pool.faces.count();
        let throws = |hits: u128| all as f64 / (all - hits).max(1) as f64;
        let rerolled = pool.reroll.as_ref().map_or(0, |(_, trigger)| pool.faces.count_in(trigger));
        let exploding = pool.explode.as_ref().map_or(0, |(_, trigger)| pool.faces.count_in(trigger));
        (throws(rerolled), throws((exploding + rerolled).min(all)))
    });
    let capped = |usual: f64, most: f64| Estimate { least: 1.0, usual: usual.min(most), most };
    let (mut dice, modifiers) = (Estimate::counting(operand(shape.count)), &shape.modifiers);
    match modifiers.reroll {
        // Seventy times the usual run of rerolls comes less than once in 10^30.
        Some((Reroll::UntilClear, _)) => dice = dice * capped(rerolls, 70.0 * rerolls),
        Some((Reroll::Once, _)) => dice = dice * capped(rerolls, 2.0),
        None => {}
    }
    if let Some(explosion) = modifiers.explosion() {
        dice = dice * capped(explosions, 1.0 + explosion.limit() as f64);
    }
    let work_a_die = pool.map_or(1 + modifiers.steps.len() as u64, Pool::work_a_die);
    Cost { dice, work: dice * Estimate::exactly(work_a_die as f64) } + Cost::fixed(1.0)
}
