//! Refuses spellings that parse, but could mean two things.

use super::problem::Problem;
use super::tree::{Action, Explosion, Expr, Infix, Kind, Line, Modifier, Shape};
use crate::error::{Error, Result};

pub fn check_line(line: &Line) -> Result<()> {
    check_neighbours(line)?;
    line.rolls.iter().try_for_each(|roll| {
        roll.times.iter().chain([&roll.expr]).chain(&roll.columns).chain(&roll.rows).try_for_each(check)
    })
}

pub fn check_neighbours(line: &Line) -> Result<()> {
    match line.rolls.iter().find(|roll| line.rolls.len() > 1 && !roll.expr.is_random()) {
        Some(roll) => Err(Error::at(roll.expr.span, Problem::ConstantBesideRoll(roll.expr.to_string()))),
        None => Ok(()),
    }
}

pub fn check(expr: &Expr) -> Result<()> {
    match &expr.kind {
        Kind::Dice(dice) => check_modifiers(&dice.shape)?,
        Kind::Chain(first, links) => {
            let lefts = std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand));
            for (left, (infix, right)) in lefts.zip(links) {
                if *infix == Infix::X && matches!(left.kind, Kind::Number { .. }) && right.is_random() {
                    let problem =
                        Problem::NumberTimesDice { times: left.to_string(), dice: right.to_string() };
                    return Err(Error::at(left.span.to(right.span), problem));
                }
            }
        }
        _ => {}
    }
    expr.try_each_part(check)
}

fn check_modifiers(shape: &Shape) -> Result<()> {
    let refuse =
        |culprit: Option<&Modifier>, problem| culprit.map_or(Ok(()), |at| Err(Error::at(at.span, problem)));
    let doing =
        |test: fn(Action) -> bool| shape.modifiers.iter().filter(move |modifier| test(modifier.action));

    refuse(doing(|action| matches!(action, Action::Explode(_))).nth(1), Problem::TwoExplosions)?;
    let mut rerolls = doing(|action| matches!(action, Action::Reroll(_)));
    if let Some(first) = rerolls.next() {
        refuse(rerolls.find(|other| other.action != first.action), Problem::TwoRerolls)?;
    }
    if matches!(shape.explosion(), Some(Explosion::Once | Explosion::Chained)) {
        refuse(
            doing(|action| matches!(action, Action::Keep(_) | Action::Drop(_))).next(),
            Problem::ExplodeWithKeep,
        )?;
    }
    for (step, next) in shape.steps().zip(shape.steps().skip(1)) {
        match (step.action, next.action) {
            (Action::Count, _) => refuse(Some(next), Problem::AfterCount(next.spelling))?,
            (Action::Keep(one), Action::Keep(other)) if one != other => {
                refuse(
                    [step, next].into_iter().find(|keep| keep.spelling == "kl"),
                    Problem::KeepLowestBesideHighest,
                )?;
            }
            _ => {}
        }
    }
    Ok(())
}
