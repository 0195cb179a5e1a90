//! Each distribution against its distribution function, which is found here from its density.

use dicemaster::{Roll, Seed};

const DRAWS: usize = 60_000;

fn sorted_draws(notation: &str) -> Vec<f64> {
    let roll = Roll::parse(notation).unwrap();
    let mut draws: Vec<f64> =
        roll.results(&Seed::new("1")).take(DRAWS).map(|draw| draw.unwrap().to_f64()).collect();
    draws.sort_by(f64::total_cmp);
    draws
}

/// Kolmogorov's test, at a level that a fair sample fails about once in 100,000 times.
#[track_caller]
fn assert_fits(notation: &str, points: impl Iterator<Item = (f64, f64)> + Clone) {
    let (draws, total) = (sorted_draws(notation), points.clone().map(|(_, weight)| weight).sum::<f64>());
    let mut so_far = 0.0;
    for (value, weight) in points {
        so_far += weight / total;
        let seen = draws.partition_point(|&draw| draw <= value) as f64 / DRAWS as f64;
        assert!(
            (seen - so_far).abs() < 2.5 / (DRAWS as f64).sqrt(),
            "{notation} at {value}: {seen} against {so_far}"
        );
    }
}

#[track_caller]
fn assert_has_density(notation: &str, min: f64, max: f64, density: impl Fn(f64) -> f64) {
    let step = (max - min) / 20_000.0;
    assert_fits(
        notation,
        (1..=20_000).map(|slice| min + step * f64::from(slice)).map(|end| (end, density(end - step / 2.0))),
    );
    assert!(sorted_draws(notation).iter().all(|draw| (min..=max).contains(draw)), "{notation}");
}

fn bell(x: f64, mean: f64, deviation: f64) -> f64 {
    (-((x - mean) / deviation).powi(2) / 2.0).exp()
}

#[test]
fn continuous_distributions_have_their_densities() {
    assert_has_density("2.0~4", 2.0, 4.0, |_| 1.0);
    assert_has_density("normal(min=10, max=22)", 10.0, 22.0, |x| bell(x, 16.0, 2.0));
    assert_has_density("gaussian(min=0, max=3, mean=0.5, std_dev=2)", 0.0, 3.0, |x| bell(x, 0.5, 2.0));
    assert_has_density("log_normal(min=2, max=30, location=2, scale=0.8)", 2.0, 30.0, |x| {
        bell(x.ln(), 2.0, 0.8) / x
    });
    assert_has_density("log_normal(min=1, max=e^6)", 1.0, 6f64.exp(), |x| bell(x.ln(), 3.0, 1.0) / x);
    assert_has_density("triangle(min=10, max=100, mode=30)", 10.0, 100.0, |x| {
        ((x - 10.0) / 20.0).min((100.0 - x) / 70.0)
    });
    assert_has_density("beta(max=10, alpha=5)", 0.0, 10.0, |x| x.powi(4) * (10.0 - x));
    assert_has_density("beta(alpha=0.8, beta=3)", 0.0, 1.0, |x| x.powf(-0.2) * (1.0 - x).powi(2));
    assert_has_density("exponential(min=5, max=20, mean=10)", 5.0, 20.0, |x| (-x / 10.0).exp());
    assert_has_density("exponential(lambda=2)", 0.0, 20.0, |x| (-2.0 * x).exp());
}

#[test]
fn mean_deviation_and_skewness_are_the_true_moments() {
    let skewed = ("skew_normal(mean=50, std-dev=10, skewness=-0.7)", -0.7);
    for (notation, skewness) in [skewed, ("log_normal(mean=50, std-dev=10)", 0.608)] {
        let draws = sorted_draws(notation);
        let moment =
            |power| draws.iter().map(|draw| ((draw - 50.0) / 10.0).powi(power)).sum::<f64>() / DRAWS as f64;
        assert!(
            moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.03 && (moment(3) - skewness).abs() < 0.08,
            "{notation}"
        );
    }
}

#[test]
fn when_the_attempts_run_out_the_nearest_bound_stands() {
    assert!(
        sorted_draws("normal(min=0, max=1, mean=50, std-dev=1, max-attempts=2)")
            .iter()
            .all(|&draw| draw == 1.0)
    );
}

#[test]
fn binomials_fit_however_many_their_trials() {
    for (trials, probability) in [(10, 0.2f64), (400, 0.97), (1000, 0.0005), (1_000_000, 0.5)] {
        let next = |log_chance: &mut f64, successes: i32| {
            let ratio =
                f64::from(trials - successes) / f64::from(successes + 1) * probability / (1.0 - probability);
            Some((f64::from(successes), std::mem::replace(log_chance, *log_chance + ratio.ln()).exp()))
        };
        assert_fits(
            &format!("binomial({trials}, {probability})"),
            (0..=trials).scan(f64::from(trials) * (1.0 - probability).ln(), next),
        );
    }
    let poisson = [(0.0, 1.0), (1.0, 1.5), (2.0, 1.125), (3.0, 0.5625), (99.0, 0.2942)];
    assert_fits("binomial(10^16, 1.5/10^16)", poisson.into_iter());
    assert_fits("10^16-binomial(10^16, 1-1.5/10^16)", poisson.into_iter());
    assert!(sorted_draws("binomial(10^15, 0.5)").iter().all(|draw| (draw - 5e14).abs() < 1e8));
}

#[test]
fn weights_and_rolled_parameters_are_followed() {
    assert_fits(
        "weighted(10:0.7, 20:0, 50:1/4, 200:0.05)",
        [(10.0, 14.0), (20.0, 0.0), (50.0, 5.0), (200.0, 1.0)].into_iter(),
    );
    assert_fits("uniform(2, d3)", [(1.0, 0.0), (2.0, 5.0), (3.0, 1.0)].into_iter());
}
