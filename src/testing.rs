//! What the unit tests share.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rand_chacha::ChaCha8Rng;

use crate::error::Result;
use crate::notation::parse_expression;
use crate::number::{Arithmetic, Number};
use crate::plan::{Plan, Scope};
use crate::roll::{Batch, Roller, Source};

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

impl<F: FnMut(i64, i64) -> i64> Source for Scripted<F> {
    fn throw<V: Arithmetic>(&mut self, low: i64, high: i64, dice: &mut [V]) {
        dice.fill_with(|| V::from_whole(self.0(low, high)));
    }

    fn generator(&mut self) -> &mut ChaCha8Rng {
        unimplemented!("distributions cannot be scripted")
    }
}

pub fn roll_once(plan: &Plan, source: impl Source) -> Result<Number> {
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

/// Rolls with few outcomes and no endless chains. Some of them are refused.
pub fn small_rolls() -> impl Strategy<Value = String> {
    let dice = select(
        &["d4", "2d3", "3d3", "4d2", "3dF", "2d[1,1,5]", "3d[-2,0,3]", "(d3)d2", "2d(d3)", "(d3-1)d3"][..],
    );
    let landing = select(&["", "", "", "e", "e2", "ro", "ro>=2", "ro1ro2"][..]);
    let step = select(
        &[
            "k1", "k2", "km1", "k1km1", "dl1", "dh1", "k(d2)", ">>2", "<<1", "min2", "max2", "++1", "--2",
            "**-1", "//2", "%%2",
        ][..],
    );
    let count = select(&["", "", "", "cs2", "cs<=1", "cs!=1"][..]);
    let pool = (dice, landing, prop::collection::vec(step, 0..4), count)
        .prop_map(|(dice, landing, steps, count)| format!("{dice}{landing}{}{count}", steps.concat()));
    let simple =
        select(&["2", "0", "1.5", "d2", "(-1~1)", "weighted(1:2,d2:1,7:0)"][..]).prop_map(String::from);
    prop_oneof![3 => pool, 2 => simple].prop_recursive(2, 4, 2, |inner| {
        let forms = &[
            "A+B",
            "A-(B)",
            "(A)*(B)",
            "(A)/(B)",
            "(A)%3",
            "(A)^2",
            "(A)>=(B)",
            "(A)==(B)",
            "(A)&&(B)",
            "(A)||(B)",
            "-(A)",
            "floor((A)/2)",
            "abs(A)",
            "not(A)",
            "if(A,B,3)",
            "switch(A,1,B,2,5,0)",
            "max(A,B)",
            "min(2#A)",
            "sum((d2)#A)",
            "average(2#A,1)",
        ];
        (select(&forms[..]), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('B', &b).replace('A', &a))
    })
}
