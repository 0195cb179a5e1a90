#![no_main]

mod common;

use common::{Head, render, settings};
use dicemaster::{OddsView, Roll, Script};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, Ok(text))) = input.split_first().map(|(first, rest)| (first, str::from_utf8(rest)))
    else {
        return;
    };
    let (script, mut settings) = (Script::from(text), settings(options));
    // A script with a layout may rightly run for ever.
    let Ok(roll) = Roll::parse(text) else { return render(script.explain(&settings)) };
    if text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > 2) {
        settings.times = 1;
    }
    settings.sort = options & 8 > 0;
    render(script.write(&settings, &mut Head::default()));
    if options & 128 > 0 {
        let mut view = OddsView::default();
        view.exact = options & 16 > 0;
        render(script.write_odds(&settings, view, &mut Head::default()));
    } else if options == 0
        && let Ok(odds) = roll.odds()
        && odds.texts.is_none()
        && odds.method == dicemaster::Method::Exact
    {
        for result in roll.results(&settings.seed).take(100).flatten() {
            let is_near = |value: f64| (value - result.to_f64()).abs() <= 1e-9 * value.abs().max(1.0);
            assert!(
                odds.outcomes.iter().any(|outcome| is_near(outcome.value.to_f64())),
                "{result} is not among the odds"
            );
        }
    }
});
