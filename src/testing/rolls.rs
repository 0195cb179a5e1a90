//! Random rolls for property tests.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::{Enumeration, enumerated, named_rolls, plan, seeded};
use crate::diagnostic::Result;

/// Checks a property of random rolls, given the enumeration of each.
/// They may fail only by dividing by zero, and most must give a tight enumeration to compare with.
pub fn check_rolls(cases: u32, property: impl Fn(&str, &Result<Enumeration>)) {
    let kinds = [
        (finite_rolls().boxed(), cases),
        (endless_rolls().boxed(), cases / 4),
        (named_rolls().boxed(), cases),
    ];
    for (rolls, cases) in kinds {
        let compared = Cell::new(0);
        let outcome = TestRunner::new(seeded(cases)).run(&rolls, |roll| {
            let enumeration = plan(&roll).map(|plan| enumerated(&plan));
            if let Err(error) | Ok(Err(error)) = &enumeration {
                assert!(error.to_string().contains("division by zero"), "{error}");
            }
            if let Ok(enumeration) = enumeration {
                property(&roll, &enumeration);
                compared.set(compared.get() + u32::from(enumeration.is_ok_and(|found| found.is_tight())));
            }
            Ok(())
        });
        outcome.unwrap();
        assert!(compared.get() * 4 >= cases * 3, "only {} of {cases} rolls were compared", compared.get());
    }
}

/// Steps that change each die and keep them all.
fn changes() -> impl Strategy<Value = String> {
    let change = select(&["min2", "max2", "++1", "--(d2)", "**-1", "//2", "%%2"][..]);
    prop::collection::vec(change, 0..2).prop_map(|changes| changes.concat())
}

/// Pools with their modifiers in an order that is never refused.
fn pools(
    dice: &'static [&'static str],
    landings: &'static [&'static str],
    keeps: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let filter = select(&["", "", "", ">>2", "<<1"][..]);
    let count = select(&["", "", "", "", " cs=2", " cs<=1", " cs!=1"][..]);
    (select(dice), select(landings), changes(), filter, select(keeps), changes(), count).prop_map(
        |(dice, landing, before, filter, keep, after, count)| {
            format!("{dice}{landing}{before}{filter}{keep}{after}{count}")
        },
    )
}

/// One pool that explodes or rerolls without end, alone or in a little arithmetic.
fn endless_rolls() -> impl Strategy<Value = String> {
    let pool = prop_oneof![
        pools(&["d3", "d4", "2d4", "d[1,2,2,5]", "(d2)d4"], &["!", "!", "ei=1", "!r1", "!ro1"], &[""]),
        pools(&["2d4", "2d[1,2,2,5]"], &["!!", "!!", "ec=1", "!!r1"], &["", "k1", "km1", "dl1"]),
        pools(&["2d3", "2d4", "2dF", "2d[1,2,2,5]"], &["r", "r1", "r=1"], &["", "k1", "km1", "dh1"]),
        pools(&["d5", "d6"], &["!5", "!!>=4", "r1r2", "r<3", "r1e"], &[""]),
    ];
    let forms = &["A", "A", "(A)+d2", "-(A)", "(A)%3", "(A)>=4", "floor((A)/2)", "if(d2-1,A,3)", "min(A,5)"];
    (select(&forms[..]), pool).prop_map(|(form, pool)| form.replace('A', &pool))
}

/// Rolls with few outcomes.
fn finite_rolls() -> impl Strategy<Value = String> {
    const DICE: &[&str] =
        &["2d3", "3d3", "4d2", "3dF", "2d[1,1,5]", "3d[-2,0,3]", "(d3)d2", "2d(d2+1)", "(d3-1)d3"];
    const KEEPS: &[&str] = &["", "k1", "k2", "km1", "k1km1", "dl1", "dh1", "k(d2)"];
    let pool = prop_oneof![
        3 => pools(DICE, &["", "", "", "ro", "ro1"], KEEPS),
        1 => pools(&["d4", "2d3", "(d2)d3"], &["", "e", "e2", "ro>=2", "ro1ro2", "ro1e"], &[""]),
    ];
    let simple =
        select(&["2", "0", "1.5", "d2", "(-1~1)", "weighted(1:2,d2:1,7:0)"][..]).prop_map(String::from);
    prop_oneof![3 => pool, 2 => simple].prop_recursive(2, 4, 2, |inner| {
        let forms = &[
            "(A)+B",
            "(A)-(B)",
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
