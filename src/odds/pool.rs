//! The odds of a pool: first of one die, then of all of them.

use super::budget::{Budget, Solved, check_outcomes};
use super::distribution::{Distribution, Mixture, Outcomes, or_else_if_costly};
use super::keep::{self, Kept};
use super::lattice::{Polynomial, Unit};
use super::weight::Weight;
use crate::limits::{self, Limit};
use crate::number::{Arithmetic, Fault, Number, Operator};
use crate::plan::faces::Trigger;
use crate::plan::pool::{Pool, Selection, Step};
use crate::syntax::pool::{Explosion, Reroll};

/// What steps without a selection make of a die. `LOWEST` if it leaves the pool.
fn after(steps: &[Step], die: Number) -> Result<Number, Fault> {
    steps.iter().try_fold(die, |die, step| match step {
        Step::Each(rule, number) => rule.apply(die, *number),
        Step::Select(_) => Ok(die),
    })
}

/// What such a die adds to the total.
fn worth(steps: &[Step], die: Number) -> Result<Number, Fault> {
    after(steps, die).map(|die| if die == Number::LOWEST { Number::ZERO } else { die })
}

pub fn distribution<W: Weight>(pool: &Pool, budget: &mut Budget) -> Solved<Distribution<W>> {
    match pool.count {
        0 => return Ok(Distribution::certain(Number::ZERO)),
        count if count > limits::DICE => return Err(Fault::Limit(Limit::Dice(limits::DICE)).into()),
        _ => {}
    }
    let throw = one_throw::<W>(pool, budget)?;
    budget.spend(throw.outcomes.len() as f64 * 20.0 * pool.work_a_die() as f64)?;
    let (die, steps) = match &pool.explode {
        None => (throw, &pool.steps[..]),
        Some((explosion @ Explosion::Compounded, trigger)) => {
            (exploded(&throw, *explosion, trigger, &[], budget)?, &pool.steps[..])
        }
        Some((explosion, trigger)) => (exploded(&throw, *explosion, trigger, &pool.steps, budget)?, &[][..]),
    };
    let is_selection = |step: &Step| matches!(step, Step::Select(_));
    let Some(first_selection) = steps.iter().position(is_selection) else {
        return die.map(|die| worth(steps, die), budget)?.repeat(Operator::Add, pool.count, budget);
    };
    let (before, rest) = steps.split_at(first_selection);
    let die = die.map(|die| after(before, die), budget)?;
    budget.afford(die.outcomes.len() as f64, die.total.words_of_power(pool.count))?;
    let (selections, later) = rest.split_at(rest.iter().take_while(|step| is_selection(step)).count());
    if later.iter().any(is_selection) {
        return keep::hand_by_hand(&die, pool.count, rest, budget);
    }
    let selections = selections
        .iter()
        .filter_map(|step| if let Step::Select(selection) = step { Some(*selection) } else { None });
    or_else_if_costly(selected(&die, pool.count, &selections.collect::<Vec<_>>(), later, budget), || {
        keep::hand_by_hand(&die, pool.count, rest, budget)
    })
}

/// One die after its rerolls.
fn one_throw<W: Weight>(pool: &Pool, budget: &mut Budget) -> Solved<Distribution<W>> {
    check_outcomes(pool.faces.count() as f64)?;
    let faces = pool.faces.count() as u64;
    let rerolled = pool.reroll.as_ref().map_or(0, |(_, trigger)| pool.faces.count_in(trigger) as u64);
    let ways = |face| match &pool.reroll {
        None => 1,
        Some((Reroll::UntilClear, trigger)) => u64::from(!trigger.holds(face)),
        Some((Reroll::Once, trigger)) => rerolled + if trigger.holds(face) { 0 } else { faces },
    };
    Distribution::new(pool.faces.each().map(|face| (face.into(), ways(face).into())).collect(), budget)
}

/// The worth of one original die together with all that it sets off.
fn exploded<W: Weight>(
    throw: &Distribution<W>,
    explosion: Explosion,
    trigger: &Trigger,
    steps: &[Step],
    budget: &mut Budget,
) -> Solved<Distribution<W>> {
    let [mut stopping, mut exploding]: [Outcomes<W>; 2] = Default::default();
    for (face, weight) in &throw.outcomes {
        let side = if trigger.holds(i64::from_number(*face)) { &mut exploding } else { &mut stopping };
        side.push((worth(steps, *face)?, weight.clone()));
    }
    let any = [&stopping[..], &exploding].concat();
    let unit = Unit::of(any.iter().map(|(value, _)| *value))?;
    let (stopping, exploding) = (Polynomial::of(&stopping, unit)?, Polynomial::of(&exploding, unit)?);
    // A chain that stops early stands for every way that the throws it did not need could fall.
    let (mut chain, mut early) = (Polynomial::term(0, W::one()), Polynomial::ZERO);
    for unneeded in (1..=explosion.limit()).rev() {
        early.add(&chain, 0, Some(&throw.total.pow(unneeded)), budget)?;
        chain = chain.times(&exploding, budget)?;
    }
    let mut all = chain.times(&Polynomial::of(&any, unit)?, budget)?;
    all.add(&early.times(&stopping, budget)?, 0, None, budget)?;
    Distribution::new(all.into_outcomes(unit)?, budget)
}

/// Selections in a row, and then steps on each die.
fn selected<W: Weight>(
    die: &Distribution<W>,
    count: u64,
    selections: &[Selection],
    later: &[Step],
    budget: &mut Budget,
) -> Solved<Distribution<W>> {
    let (absent, faces) =
        die.outcomes.split_at(die.outcomes.partition_point(|(face, _)| *face == Number::LOWEST));
    let worths = faces.iter().map(|(face, weight)| Ok((worth(later, *face)?, weight.clone())));
    let worths = worths.collect::<Solved<Outcomes<W>>>()?;
    let Some((_, absent)) = absent.first() else {
        return keep::total(&worths, &Kept::new(count, selections), budget);
    };
    if selections.iter().all(|selection| matches!(selection, Selection::Keep { lowest: 0, .. }))
        || worths.is_empty()
    {
        // A die that has left is then just the lowest face, and worth nothing.
        return keep::total(
            &[&[(Number::ZERO, absent.clone())], &worths[..]].concat(),
            &Kept::new(count, selections),
            budget,
        );
    }
    let (present, mut mixture) = (W::sum(faces.iter().map(|(_, weight)| weight)), Mixture::new());
    let mut choices = W::one();
    for left in 0..=count {
        let ways = choices.times(&present.pow(left)).times(&absent.pow(count - left));
        mixture.add(&ways, keep::total(&worths, &Kept::new(left, selections), budget)?, budget)?;
        choices = choices.scaled(count - left, left + 1);
    }
    mixture.finish(budget)
}
