//! Refuses pools that can be rolled, but not as their writer is likely to mean them.

use super::pool_bounds::{self, PoolBounds};
use super::{Bounds, Plan};
use crate::diagnostic::{Error, Result};
use crate::number::Comparison;
use crate::syntax::pool::{Argument, Dice, Rule, Step};
use crate::syntax::tree::{Expr, Kind};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
enum Problem {
    #[error("this {0} {1} dice, but the pool has only {2}")]
    #[diagnostic(help("roll more dice, or use a smaller number"))]
    TooFewDice(&'static str, u64, u64),
    #[error("this could count the dice that are {test}, or compare their total")]
    #[diagnostic(help("write {counts} to count, or ({total}){test} to compare the total"))]
    CountOrTotal { counts: String, total: String, test: String },
}

/// Refuses to keep or drop more dice than the pool is written to have.
pub fn check_enough_dice(dice: &Dice, operands: &[Plan]) -> Result<()> {
    let Kind::Number { value, .. } = dice.operands[dice.shape.count].kind else { return Ok(()) };
    let Some(mut there) = value.to_count() else { return Ok(()) };
    let number = |argument| match argument {
        Argument::Operand(operand) => operands[operand].to_constant()?.to_count(),
        Argument::Fixed(number) => number.try_into().ok(),
        _ => None,
    };
    for &(step, span) in &dice.shape.modifiers.steps {
        let (verb, wanted) = match step {
            Step::Keep { lowest, highest } => {
                ("keeps", number(lowest).zip(number(highest)).map(|(low, high)| low + high))
            }
            Step::Drop(_, dropped) => ("drops", number(dropped)),
            Step::Each(Rule::Change(_), _) => continue,
            Step::Each(..) => break,
        };
        there = match (wanted, step) {
            (None, _) => break,
            (Some(wanted), _) if wanted > there => {
                return Err(Error::at(span, Problem::TooFewDice(verb, wanted, there)));
            }
            (Some(dropped), Step::Drop(..)) => there - dropped,
            (Some(kept), _) => kept,
        };
    }
    Ok(())
}

/// A comparison that directly follows a pool.
pub struct Compared<'a> {
    pub left: &'a Expr,
    pub dice: &'a Dice,
    pub how: Comparison,
    pub right: &'a Expr,
}

impl Compared<'_> {
    /// Refuses `10d10>=8`, which many players write for a count.
    pub fn check(&self, operands: &[Bounds], target: Bounds) -> Result<()> {
        let Self { left, dice, how, right } = self;
        let (shape, operand) = (&dice.shape, |index: usize| operands[index]);
        let faces = pool_bounds::faces(shape, operand);
        let kept =
            PoolBounds::new(faces, operand(shape.count).as_count()).after(&shape.modifiers, operand).count;
        let is_a_face = (!right.is_random() || target.low == target.high)
            && faces.low <= target.low
            && target.high <= faces.high;
        if !is_a_face || kept.high < 2.0 || shape.modifiers.is_counted() {
            return Ok(());
        }
        let brackets =
            if matches!(right.kind, Kind::Chain(..) | Kind::Call(..)) { ["(", ")"] } else { ["", ""] };
        let test = format!("{how}{}{right}{}", brackets[0], brackets[1]);
        // Roll20 counts so, and includes the number.
        let counts = match (how.inclusive(), right.written_number()) {
            (Some(inclusive), Some(number)) => {
                let strict = number.saturating_add(if *how == Comparison::Greater { 1 } else { -1 });
                format!("{dice}cs{inclusive}{number} or {dice}cs{inclusive}{strict}")
            }
            _ => format!("{dice}cs{test}"),
        };
        let problem = Problem::CountOrTotal { counts, total: left.to_string(), test };
        Err(Error::at(left.span.to(right.span), problem))
    }
}
