//! Random rolls with names, pools and text.

use proptest::prelude::*;
use proptest::sample::select;

/// Rolls with few outcomes, in which two pools and a number have names.
pub fn named_rolls() -> impl Strategy<Value = String> {
    with_names(numbers())
}

/// The same, but they give text or compare it.
pub fn worded_rolls() -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        r#""{A} and {B}""#,
        r#""{A}{B}""#,
        r#"if(A,"yes",B,"Yes","no")"#,
        r#"if((A)>2,B,"miss")"#,
        r#"switch(A,1,"one",2,"{B}","1")"#,
        r#"pick("a",A,"{B}!")"#,
        r#"weighted("a":1,"b{A}":2,"a":1)"#,
        r#""{2#(A)}""#,
        r#"("{A}" as w, if(@w=="{B}","same {@w}",@w))"#,
        r#"(pick("x","Y") as w, switch(@w,"X",A,"y","{@w}{B}","never"))"#,
    ];
    with_names((select(FORMS), numbers(), numbers()).prop_map(filled))
}

fn filled((form, a, b): (&str, String, String)) -> String {
    form.replace('B', &b).replace('A', &a)
}

/// Gives the names that the body uses. Each may be made of those before it.
fn with_names(body: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    const FIRST: &[&str] = &[
        "3d3",
        "2d4",
        "4d2",
        "3dF",
        "3d3k2",
        "3d3>>2",
        "2d3e",
        "2d3ro1",
        "(d3-1)d3",
        "2d[1,2,2,5]",
        "3d3**-1",
        "2d4%%3",
        "pool(d2,d3,d4)",
        "pool(2#d2+d2)",
        "pool((d2)#d3,2)",
        "pool(3d2k2,d3)",
        "pool(2d2e)dl1",
        "pool(2d3>>2,d2)",
    ];
    const SECOND: &[&str] = &[
        "2d2",
        "d3",
        "@p",
        "@p k2",
        "@p ge2",
        "pool(@p,d3)",
        "pool(@p)++1",
        "pool(@p k1,@p)",
        "(count(@p))d2k1",
    ];
    const NUMBER: &[&str] = &["d2", "d3-1", "count(@q)", "@p cs>=2", "pick(0,2)"];
    (select(FIRST), select(SECOND), select(NUMBER), body).prop_map(|(first, second, number, body)| {
        [("n", number), ("q", second), ("p", first)].iter().fold(body, |rest, (name, value)| {
            if rest.contains(&format!("@{name}")) { format!("{value} as {name}, {rest}") } else { rest }
        })
    })
}

/// One question about the names.
fn questions() -> impl Strategy<Value = String> {
    const POOLS: &[&str] =
        &["@p", "@p", "@p", "@q", "pool(@p,@q)", "pool(@p,2)", "pool(@q)**-1", "pool(@p)%%2"];
    const STEPS: &[&str] = &[
        "", "", "", " k1", " k2", " km1", " k1km1", " dl1", " dh1", " k2dh1", " ge2", " le2", " ge2km1",
        " k2le2", " min2", " max2k2", " k(@n)", " dl(@n)", " ge(@n)", " k(d2)",
    ];
    const QUESTIONS: &[&str] = &[
        "P",
        "P",
        "P cs>=2",
        "P cs=1",
        "P cs>(@n)",
        "count(P)",
        "largest_set(P)",
        "sets(P)",
        "longest_run(P)",
    ];
    (select(POOLS), select(STEPS), select(QUESTIONS))
        .prop_map(|(pool, steps, question)| question.replace('P', &format!("{pool}{steps}")))
}

fn numbers() -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "(A)+(B)",
        "(A)-(B)",
        "d2*3-(A)+1-(B)",
        "2*(A)*(B)+d2",
        "(A)/(B)",
        "(A)==(B)",
        "(A)&&(B)",
        "max(A,B,0)",
        "sum(2#(A))",
        "max(2#(A)+d2)",
        "sum((@n)#(A))",
        "if(A,B,d2)",
        "if((A)>2,1,(B)>1,@n,d2==1,7,9)",
        "switch(A,1,B,2,5,0)",
        "pick(A,B)",
        "pool((A),(B),d2)k2",
        "sets(pool(2#(A)+d2,(B)))",
        "((A) as x, @x*@x-(B))",
        "(pool(@p k1,d2) as p, (@p k1)+(A))",
        "sum(2#(d2 as x, @x*(A)-@x))",
    ];
    prop_oneof![5 => questions(), 1 => Just("@n".to_string())]
        .prop_recursive(2, 4, 2, |inner| (select(FORMS), inner.clone(), inner).prop_map(filled))
}
