//! A pool's bounds and cost, from the bounds of its numbers.

use super::pool::Pool;
use super::{Bounds, Cost, Estimate};
use crate::number::Operator;
use crate::syntax::tree::{Action, Explosion, Modifier, Operand, Reroll, Shape, Sides};

pub struct PoolBounds {
    pub faces: Bounds,
    /// How many of the original dice can be left at the end.
    pub kept: Bounds,
    pub total: Bounds,
    /// Holds every number that the pool works with.
    pub working: Bounds,
}

impl PoolBounds {
    pub fn of(shape: &Shape, operand: impl Fn(Operand) -> Bounds) -> Self {
        let faces = match &shape.sides {
            Sides::Numbered(sides) => Bounds::new(1.0, operand(*sides).high.ceil().max(1.0), true),
            Sides::Fate => Bounds::new(-1.0, 1.0, true),
            Sides::Listed(faces) => faces
                .iter()
                .map(|&face| Bounds::exactly(face.into()))
                .reduce(Bounds::union)
                .unwrap_or(Bounds::ZERO),
        };
        let chain = Bounds::new(1.0, 1.0 + shape.explosion().map_or(0, Explosion::limit) as f64, true);
        let (mut die, dice_an_original) = match shape.explosion() {
            Some(Explosion::Compounded) => {
                (faces.apply(Operator::Multiply, chain), Bounds::exactly(1.into()))
            }
            _ => (faces, chain),
        };
        let mut kept = operand(shape.count).as_count();
        let mut working = die;
        for (step, partner) in shape.paired_steps() {
            let number = |modifier: &Modifier| modifier.operand.map_or(Bounds::exactly(1.into()), &operand);
            match step.action {
                Action::Keep(_) => {
                    let wanted = number(step).apply(Operator::Add, partner.map_or(Bounds::ZERO, number));
                    kept = kept.apply(Operator::Min, wanted).as_count();
                }
                Action::Drop(_) => kept = kept.apply(Operator::Subtract, number(step).as_count()).as_count(),
                Action::Filter(_) => kept.low = 0.0,
                Action::Change(operator) => die = die.apply(operator, number(step)),
                _ => die = Bounds::TRUTH,
            }
            working = working.union(die).union(number(step));
        }
        let total = die.apply(Operator::Multiply, kept.apply(Operator::Multiply, dice_an_original));
        Self { faces, kept, total, working: working.union(total) }
    }

    /// `pool` is there if the numbers are known already.
    pub fn cost(&self, shape: &Shape, count: Bounds, pool: Option<&Pool>) -> Cost {
        let sides =
            if let Sides::Listed(faces) = &shape.sides { faces.len() as f64 } else { self.faces.high + 2.0 };
        // For each throw, how many it takes to get one that stands, and one that does not explode.
        let (rerolls, explosions) = pool.map_or((sides, sides), |pool| {
            let all = pool.faces.count();
            let throws = |hits: u128| all as f64 / (all - hits).max(1) as f64;
            let rerolled = pool.reroll.as_ref().map_or(0, |(_, trigger)| pool.faces.count_in(trigger));
            let exploding = pool.explode.as_ref().map_or(0, |(_, trigger)| pool.faces.count_in(trigger));
            (throws(rerolled), throws((exploding + rerolled).min(all)))
        });
        let capped = |usual: f64, most: f64| Estimate { least: 1.0, usual: usual.min(most), most };
        let mut dice = Estimate::counting(count);
        match shape
            .modifiers
            .iter()
            .map(|modifier| modifier.action)
            .find(|action| matches!(action, Action::Reroll(_)))
        {
            // Seventy times the usual run of rerolls comes less than once in 10^30.
            Some(Action::Reroll(Reroll::UntilClear)) => dice = dice * capped(rerolls, 70.0 * rerolls),
            Some(_) => dice = dice * capped(rerolls, 2.0),
            None => {}
        }
        if let Some(explosion) = shape.explosion() {
            dice = dice * capped(explosions, 1.0 + explosion.limit() as f64);
        }
        let work_a_die = pool.map_or(1 + shape.steps().count() as u64, Pool::work_a_die);
        Cost { dice, work: dice * Estimate::exactly(work_a_die as f64) } + Cost::fixed(1.0)
    }
}
