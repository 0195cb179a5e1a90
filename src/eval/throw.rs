//! Throws a pool's dice, with their rerolls and explosions, and has them scored.

use super::evaluate::Site;
use super::hands::Width;
use super::positions::positions;
use super::scoring::{apply_steps, fold, score, total};
use super::trace::Log;
use super::{DiceSource, Lanes, Roller, Values};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::number::{Arithmetic, Fault, Number, Operator};
use crate::plan::Bounds;
use crate::plan::faces::{Faces, Trigger};
use crate::plan::pool::Pool;
use crate::syntax::pool::{Explosion, Reroll};

/// Which of the original dice each new one belongs to. `None` for the originals themselves.
type Origins<'a> = Option<&'a [u32]>;

struct Thrown<V> {
    dice: Vec<V>,
    /// For each die that an explosion added, the original that it comes from.
    origins: Vec<u32>,
    added: Vec<V>,
    log: Log,
}

impl<S: DiceSource> Roller<'_, S> {
    pub(super) fn pool<V: Arithmetic>(
        &mut self,
        pool: &Pool,
        span: Span,
        lanes: Lanes,
    ) -> Result<Values, Limit>
    where
        Values: From<Vec<V>>,
    {
        let Thrown { mut dice, origins, mut added, log } = self.throw_pool::<V>(pool, lanes)?;
        let mut fail = self.failing(span, lanes);
        let is_compounded = matches!(pool.explode, Some((Explosion::Compounded, _)));
        if is_compounded {
            add_to_origins(&mut dice, &origins, &added, &mut fail);
        }
        score(&mut dice, lanes.len(), &pool.steps, &mut fail);
        if !is_compounded && !added.is_empty() {
            // Nothing is kept or dropped from such a pool, so each die is still in its place.
            score(&mut added, origins.len(), &pool.steps, &mut |at, fault| fail(origins[at] as usize, fault));
            add_to_origins(&mut dice, &origins, &added, &mut fail);
        }
        let totals = fold(dice, lanes.len(), Operator::Add, &mut fail).into();
        drop(fail);
        self.trace_pool(pool, span, lanes, log, &totals);
        Ok(totals)
    }

    /// The dice that the pool keeps. Those that `!` adds go below each lane's own.
    pub(super) fn pool_dice<V: Width>(
        &mut self,
        pool: &Pool,
        span: Span,
        lanes: Lanes,
    ) -> Result<Vec<V>, Limit> {
        let Thrown { mut dice, origins, added, log } = self.throw_pool::<V>(pool, lanes)?;
        let (is_traced, width, mut fail) = (self.trace.is_some(), lanes.len(), self.failing(span, lanes));
        if matches!(pool.explode, Some((Explosion::Compounded, _))) {
            add_to_origins(&mut dice, &origins, &added, &mut fail);
        } else if !added.is_empty() {
            let mut free = vec![dice.len(); width];
            for (origin, die) in origins.into_iter().zip(added) {
                let lane = (origin % width as u32) as usize;
                dice.resize(dice.len().max(free[lane] + width), V::LOWEST);
                dice[free[lane] + lane] = die;
                free[lane] += width;
            }
        }
        // Nothing is kept or dropped from dice that `!` adds, so their gaps do not matter.
        apply_steps(&mut dice, width, &pool.steps, false, &mut fail);
        let totals = is_traced.then(|| V::to_values(&total(dice.clone(), width, &mut fail)));
        drop(fail);
        totals
            .into_iter()
            .zip([log])
            .for_each(|(totals, log)| self.trace_pool(pool, span, lanes, log, &totals));
        Ok(dice)
    }

    fn failing(&mut self, span: Span, lanes: Lanes) -> impl FnMut(usize, Fault) -> Number {
        self.stand_in(Site { span, bounds: Bounds::ZERO, lanes })
    }

    fn throw_pool<V: Arithmetic>(&mut self, pool: &Pool, lanes: Lanes) -> Result<Thrown<V>, Limit> {
        let mut log = Log::new(self.trace.as_ref().is_some_and(|trace| trace.lists(pool.count)));
        let originals = usize::try_from(pool.count.saturating_mul(lanes.len() as u64)).unwrap_or(usize::MAX);
        let dice = self.land::<V>(pool, originals, None, &mut log)?;
        let (origins, added) = self.explode(pool, &dice, &mut log)?;
        Ok(Thrown { dice, origins, added, log })
    }

    /// The dice that explosions add, and which original die each comes from.
    fn explode<V: Arithmetic>(
        &mut self,
        pool: &Pool,
        dice: &[V],
        log: &mut Log,
    ) -> Result<(Vec<u32>, Vec<V>), Limit> {
        let Some((explosion, trigger)) = &pool.explode else { return Ok((Vec::new(), Vec::new())) };
        let (mut origins, mut added) = (hits(dice, trigger), Vec::new());
        for round in 1..=explosion.limit() {
            let first = added.len();
            if first == origins.len() {
                break;
            }
            let fresh = self.land::<V>(pool, origins.len() - first, Some(&origins[first..]), log)?;
            if round < explosion.limit() {
                let again: Vec<u32> =
                    hits(&fresh, trigger).into_iter().map(|hit| origins[first + hit as usize]).collect();
                origins.extend(again);
            }
            added.extend(fresh);
        }
        Ok((origins, added))
    }

    /// Throws dice, and throws again those that are rerolled.
    fn land<V: Arithmetic>(
        &mut self,
        pool: &Pool,
        count: usize,
        origins: Origins,
        log: &mut Log,
    ) -> Result<Vec<V>, Limit> {
        let origin = |position: u32| origins.map_or(position, |origins| origins[position as usize]);
        let mut dice = self.throw::<V>(pool, count)?;
        if let Some((reroll, trigger)) = &pool.reroll {
            let mut pending = hits(&dice, trigger);
            while !pending.is_empty() {
                log.note(true, pending.iter().map(|&position| (origin(position), dice[position as usize])));
                let fresh = self.throw(pool, pending.len())?;
                pending.iter().zip(&fresh).for_each(|(&position, &die)| dice[position as usize] = die);
                pending = match reroll {
                    Reroll::Once => break,
                    Reroll::UntilClear => {
                        hits(&fresh, trigger).into_iter().map(|hit| pending[hit as usize]).collect()
                    }
                };
            }
        }
        log.note(false, (0..count as u32).map(origin).zip(dice.iter().copied()));
        Ok(dice)
    }

    fn throw<V: Arithmetic>(&mut self, pool: &Pool, count: usize) -> Result<Vec<V>, Limit> {
        self.spend(count as u64, pool.work_a_die().saturating_mul(count as u64))?;
        Ok(match &pool.faces {
            Faces::Range(low, high) => {
                let mut dice = vec![V::from_whole(0); count];
                self.source.throw(*low, *high, &mut dice);
                dice
            }
            Faces::Listed(faces) => {
                let mut indexes = vec![0i32; count];
                self.source.throw(0, faces.len() as i64 - 1, &mut indexes);
                indexes.into_iter().map(|index| V::from_whole(faces[index as usize])).collect()
            }
        })
    }
}

fn add_to_origins<V: Arithmetic>(
    dice: &mut [V],
    origins: &[u32],
    added: &[V],
    mut fail: impl FnMut(usize, Fault) -> Number,
) {
    for (&origin, &extra) in origins.iter().zip(added) {
        let die = &mut dice[origin as usize];
        *die = die
            .apply(Operator::Add, extra)
            .unwrap_or_else(|fault| V::from_number(fail(origin as usize, fault)));
    }
}

/// The positions of the dice that meet the trigger.
fn hits<V: Arithmetic>(dice: &[V], trigger: &Trigger) -> Vec<u32> {
    match *trigger.intervals() {
        [(low, high)] => {
            let (low, high) = (V::from_whole(low), V::from_whole(high));
            positions(dice, move |die| (low <= die) & (die <= high))
        }
        _ => positions(dice, |die| trigger.holds(i64::from_number(die.to_number()))),
    }
}
