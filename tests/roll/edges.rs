//! Small rolls are worked out in 16 or 32 bits. Near the ends of those, they must agree with 128.

use std::collections::BTreeSet;

use dicemaster::{Roll, Script, Seed, Settings};

/// Numbers that reach the end of a narrow integer alone, doubled, tripled or squared, and their neighbours.
fn edges() -> impl Iterator<Item = i128> {
    let ends = [1i128 << 15, 1 << 16, 1 << 31, 1 << 32];
    let near = ends.into_iter().flat_map(|end| [end, end / 2, end / 3, end.isqrt()]);
    near.flat_map(|edge| edge - 1..=edge + 1)
        .flat_map(|edge| [edge, -edge])
        .collect::<BTreeSet<_>>()
        .into_iter()
}

/// A roll, and what it makes of three dice from the lowest to the highest.
type Case = (&'static str, fn([i128; 3]) -> i128);

/// `D` is a die with two faces. Just the expected results must be printed, and have odds.
fn check(cases: &[Case]) {
    for faces in edges().flat_map(|edge| [[edge, 1], [edge, -edge], [edge, edge - edge.signum()]]) {
        for (form, wide) in cases {
            let notation = form.replace('D', &format!("d[{},{}]", faces[0], faces[1]));
            let expected = BTreeSet::from_iter((0..8).map(|way| {
                let mut dice = [0, 1, 2].map(|die| faces[way >> die & 1]);
                dice.sort();
                wide(dice)
            }));
            if expected.iter().any(|&result| i64::try_from(result).is_err()) {
                assert!(Roll::parse(&notation).and_then(|roll| roll.odds()).is_err(), "{notation}");
                continue;
            }
            let mut printed = Vec::new();
            Script::from(&*format!("{notation};300"))
                .write(&Settings::new(Seed::new("1")), &mut printed)
                .unwrap();
            let printed = String::from_utf8(printed).unwrap();
            let rolled =
                BTreeSet::from_iter(printed.split_whitespace().map(|result| result.parse().unwrap()));
            assert_eq!(rolled, expected, "{notation}");
            let outcomes = Roll::parse(&notation).unwrap().odds().unwrap().outcomes;
            let listed = outcomes.iter().map(|outcome| i128::from(outcome.value.to_i64().unwrap()));
            assert_eq!(BTreeSet::from_iter(listed), expected, "odds of {notation}");
        }
    }
}

fn sum(dice: [i128; 3], each: fn(i128) -> i128) -> i128 {
    dice.into_iter().map(each).sum()
}

#[test]
fn faces_and_sums_never_wrap() {
    check(&[
        ("1D", |[a, ..]| a),
        ("2D", |[a, _, c]| a + c),
        ("3D", |[a, b, c]| a + b + c),
        ("sum(3#1D)", |[a, b, c]| a + b + c),
    ]);
}

#[test]
fn steps_on_each_die_never_wrap() {
    check(&[
        ("3D++1", |dice| sum(dice, |die| die + 1)),
        ("3D--1", |dice| sum(dice, |die| die - 1)),
        ("1D**-1", |[a, ..]| -a),
        ("3D**2//2", |dice| sum(dice, |die| die)),
        ("3D**3%%7", |dice| sum(dice, |die| die * 3 % 7)),
        ("3D++2max5", |dice| sum(dice, |die| (die + 2).min(5))),
        ("3D--2min5", |dice| sum(dice, |die| (die - 2).max(5))),
        ("3D%%65537", |dice| sum(dice, |die| die % 65537)),
    ]);
}

#[test]
fn keeps_and_filters_never_wrap() {
    check(&[
        ("3Dk1", |[.., c]| c),
        ("3Dkm1", |[a, ..]| a),
        ("3Dk2", |[_, b, c]| b + c),
        ("3Ddh1dl1", |[_, b, _]| b),
        ("3Dk1km1", |[a, _, c]| a + c),
        ("3D**-1k1", |[a, ..]| -a),
        ("3D--1<<0k1", |dice| dice.into_iter().map(|die| die - 1).filter(|&die| die <= 0).max().unwrap_or(0)),
        ("3D++1>>32768", |dice| sum(dice, |die| if die + 1 >= 32768 { die + 1 } else { 0 })),
        ("3D**2cs=65536", |dice| sum(dice, |die| (die == 32768).into())),
    ]);
}

#[test]
fn arithmetic_on_totals_never_wraps() {
    check(&[
        ("1D+1", |[a, ..]| a + 1),
        ("-1D-1", |[a, ..]| -a - 1),
        ("abs(1D)", |[a, ..]| a.abs()),
        ("1D*1D", |[a, _, c]| a * c),
        ("(1D)^2", |[a, ..]| a * a),
        ("floor(1D*2/-3)", |[a, ..]| (-2 * a).div_euclid(3)),
    ]);
}
