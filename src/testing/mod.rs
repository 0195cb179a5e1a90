//! What the unit tests share.

mod rolls;

use proptest::test_runner::{Config, RngSeed};
use rand_chacha::ChaCha8Rng;
pub use rolls::*;

use crate::diagnostic::Result;
use crate::eval::{Batch, DiceSource, Roller};
use crate::number::{Arithmetic, Number};
use crate::plan::{Plan, Scope};
use crate::syntax::parse_expression;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1991), failure_persistence: None, ..Config::default() }
}

pub fn plan(notation: &str) -> Result<Plan> {
    Plan::of(&parse_expression(notation, 0)?, &Scope::default())
}

pub fn constant(notation: &str) -> Result<Number> {
    Ok(plan(notation)?.to_constant().expect("a constant"))
}

/// Dice whose faces a function chooses, given the lowest and the highest.
pub struct Scripted<F>(pub F);

impl<F: FnMut(i64, i64) -> i64> DiceSource for Scripted<F> {
    fn throw<V: Arithmetic>(&mut self, low: i64, high: i64, dice: &mut [V]) {
        dice.fill_with(|| V::from_whole(self.0(low, high)));
    }

    fn generator(&mut self) -> &mut ChaCha8Rng {
        unimplemented!("distributions cannot be scripted")
    }
}

pub fn roll_once(plan: &Plan, source: impl DiceSource) -> Result<Number> {
    match Roller::new(source, 1, None).column(plan, Vec::new()) {
        Batch { fault: Some(fault), .. } => Err(fault),
        batch => Ok(batch.columns[0].numbers().get(0)),
    }
}

/// Every result and its chance, from running the roller on every way that the dice can fall.
/// `None` if those are too many, and an error if any of them fails.
pub fn enumerated(plan: &Plan) -> Option<Result<Vec<(Number, f64)>>> {
    let mut chances = std::collections::BTreeMap::<Number, f64>::new();
    // For each die thrown: its face, and its highest one.
    let mut faces: Vec<(i64, i64)> = Vec::new();
    for _ in 0..20_000 {
        let (mut thrown, mut chance) = (0, 1.0);
        let next_face = |low, high| {
            faces.extend((thrown == faces.len()).then_some((low, high)));
            (thrown, chance) = (thrown + 1, chance / (high - low + 1) as f64);
            faces[thrown - 1].0
        };
        match roll_once(plan, Scripted(next_face)) {
            Ok(result) => *chances.entry(result).or_default() += chance,
            Err(fault) => return Some(Err(fault)),
        }
        while faces.pop_if(|(face, high)| face == high).is_some() {}
        let Some((face, _)) = faces.last_mut() else { return Some(Ok(chances.into_iter().collect())) };
        *face += 1;
    }
    None
}
