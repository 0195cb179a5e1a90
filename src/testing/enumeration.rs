//! The chances of a roll, found by running the roller on each way that the dice can fall.

use std::collections::{BTreeMap, BinaryHeap};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Scripted, roll_once};
use crate::diagnostic::Result;
use crate::number::Number;
use crate::plan::Plan;

const MOST_WAYS: usize = 5000;
const NEGLIGIBLE: f64 = 1e-12;

/// A result's true chance is at least its chance here, and at most `unseen` more.
#[derive(Debug, PartialEq)]
pub struct Enumeration<T = Number> {
    pub chances: BTreeMap<T, f64>,
    /// The chance of the ways that were not tried. An endless chain always leaves some.
    pub unseen: f64,
}

impl<T: Ord> Enumeration<T> {
    pub fn chance(&self, result: T) -> f64 {
        self.chances.get(&result).copied().unwrap_or(0.0)
    }

    /// Whether so little was left out that agreeing with it means something.
    pub fn is_tight(&self) -> bool {
        self.unseen < 1e-4
    }
}

pub fn enumerated(plan: &Plan) -> Result<Enumeration> {
    enumerated_with(|dice| roll_once(plan, dice))
}

/// Tries the likeliest ways first. It is an error if one of them fails.
pub fn enumerated_with<T: Ord>(
    roll: impl Fn(Scripted<&mut dyn FnMut(i64, i64) -> i64>) -> Result<T>,
) -> Result<Enumeration<T>> {
    let mut chances = BTreeMap::new();
    // The first faces of the untried ways. The bits of positive floats sort as the floats do.
    let mut untried = BinaryHeap::from([(1f64.to_bits(), Vec::new())]);
    // Any fixed choice of the later faces would keep some chain going for ever.
    let mut generator = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..MOST_WAYS {
        let Some(&(bits, _)) = untried.peek() else { break };
        let (mut chance, mut thrown) = (f64::from_bits(bits), 0);
        if chance < NEGLIGIBLE {
            break;
        }
        let (_, mut faces) = untried.pop().unwrap();
        let mut next_face = |low: i64, high: i64| {
            if thrown == faces.len() {
                let face = generator.random_range(low..=high);
                chance /= (high - low + 1) as f64;
                let others = (low..=high).filter(|&other| other != face);
                untried.extend(others.map(|other| (chance.to_bits(), [&faces[..], &[other]].concat())));
                faces.push(face);
            }
            thrown += 1;
            faces[thrown - 1]
        };
        let result = roll(Scripted(&mut next_face))?;
        *chances.entry(result).or_default() += chance;
    }
    Ok(Enumeration { chances, unseen: untried.iter().map(|&(bits, _)| f64::from_bits(bits)).sum() })
}
