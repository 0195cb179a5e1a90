//! `roll odds`

use serde_json::{Value, json};

use crate::folder::{assert_says, roll};

fn odds(arguments: &[&str]) -> Value {
    serde_json::from_str(&roll(&[&["odds", "--format", "json"], arguments].concat())).unwrap()
}

#[test]
fn json_lists_every_outcome_and_exact_adds_weights() {
    let outcome =
        |value, probability, weight| json!({"value": value, "probability": probability, "weight": weight});
    let expected = json!({
        "roll": "2d2", "method": "exact", "min": 2, "max": 4, "mean": 3.0, "sd": 0.5f64.sqrt(), "median": 3,
        "total_weight": "4", "outcomes": [outcome(2, 0.25, "1"), outcome(3, 0.5, "2"), outcome(4, 0.25, "1")],
    });
    assert_eq!(odds(&["2d2", "--exact"]), expected);
}

#[test]
fn a_rolled_variable_has_one_value_throughout_and_rounding_counts() {
    assert_eq!(odds(&["@x-@x", "--set", "x=d6"])["max"], 0);
    assert_eq!(odds(&["d4/2", "--round", "down"])["mean"], 1.0);
}

#[test]
fn a_sample_says_that_it_is_one() {
    assert_eq!(odds(&["random()", "--summary"])["method"], "sampled");
    assert_says(&roll(&["odds", "random()"]), &["sampled", "1,000,000 rolls", "±0.098%"]);
    assert_says(&roll(&["odds", "1/(d1000000000-1)", "--seed", "1"]), &["can fail"]);
}

#[test]
fn a_wide_roll_fits_a_screen_unless_all_is_asked_for() {
    for notation in ["100d100", "8d6!", "d1000/7"] {
        let picture = roll(&["odds", notation]);
        assert!(
            picture.lines().count() <= 46 && picture.lines().skip(1).all(|line| line.chars().count() <= 80),
            "{picture}"
        );
    }
    assert_eq!(roll(&["odds", "d1000", "--all"]).lines().count(), 1004);
}

#[test]
fn other_formats_list_every_value() {
    assert_eq!(
        roll(&["odds", "d2", "--format", "csv"]),
        "value,probability,at_least,at_most\n1,0.5,1.0,0.5\n2,0.5,0.5,1.0\n"
    );
    assert_says(&roll(&["odds", "-d2/10000000", "--format", "csv"]), &["\n-2e-7,"]);
    assert_eq!(roll(&["odds", "d500", "--format", "markdown"]).lines().count(), 502);
}

#[test]
fn only_what_is_certain_reads_as_certain() {
    assert_eq!(
        roll(&["odds", "(20d6)>20", "(2000d6)==2000", "d6>6"]),
        "(20d6)>20: >99.99%\n(2000d6)==2000: <1e-300%\nd6>6: 0%\n"
    );
}
