//! Random rolls for property tests.

use proptest::prelude::*;
use proptest::sample::select;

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
